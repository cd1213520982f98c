package sandbox

import (
	"context"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// program is a compiled module, linked for one transfer.
type program interface {
	// start instantiates the module on g's memories, and runs its start function.
	start(ctx context.Context, g *guest) (process, error)
	Close(ctx context.Context) error
}

// process is an instantiated module.
type process interface {
	// call runs an export on the guest's request and leaves its reply there.
	call(ctx context.Context, export string) (status uint32, err error)
	Close(ctx context.Context) error
}

// stdioProgram runs on wazero without Extism's kernel, which it would not use
// and whose set-up costs more than a whole small call.
type stdioProgram struct {
	wazero.Runtime
	module wazero.CompiledModule
}

func compileStdio(ctx context.Context, config wazero.RuntimeConfig, module []byte) (_ program, err error) {
	p := &stdioProgram{Runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	defer func() {
		if err != nil {
			_ = p.Close(ctx) // The first error is the one to report.
		}
	}()
	for moduleName, functions := range linkedImports() {
		builder := p.NewHostModuleBuilder(moduleName)
		for name, function := range functions {
			params, results := function.types()
			builder.NewFunctionBuilder().WithGoFunction(function, params, results).Export(name)
		}
		_, err = builder.Instantiate(ctx)
		if err != nil {
			return nil, err
		}
	}
	p.module, err = p.CompileModule(ctx, module)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *stdioProgram) start(ctx context.Context, g *guest) (process, error) {
	ctx = experimental.WithMemoryAllocator(showingStack(ctx), g.allocator())
	module, err := p.InstantiateModule(ctx, p.module, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, err
	}
	return &stdioProcess{Module: module, guest: g, functions: map[string]function{}}, nil
}

type stdioProcess struct {
	api.Module
	guest     *guest
	functions map[string]function
	results   [1]uint64
}

// function is an export, ready to be called again.
type function struct {
	api.Function
	stack nativeStack
}

func (p *stdioProcess) call(ctx context.Context, export string) (uint32, error) {
	f, kept := p.functions[export]
	if !kept {
		f.Function = p.ExportedFunction(export)
		f.stack = stackOf(f.Function)
		p.functions[export] = f
	}
	p.guest.call.stack, p.results[0] = f.stack, 0
	err := f.CallWithStack(ctx, p.results[:])
	if f.stack.size() > smallStack {
		delete(p.functions, export)
	}
	return uint32(p.results[0]), err
}
