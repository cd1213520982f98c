// Package craftpkgtool does the work of the craftpkg command: it builds, checks and pins packages.
package craftpkgtool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox"
)

// Build makes and checks the package of the project in dir. It writes nothing there.
func Build(ctx context.Context, dir string) (*craftpkg.Package, error) {
	p, err := readProject(dir)
	if err != nil {
		return nil, err
	}
	return p.build(ctx)
}

// BuildEngine is Build without an editor that must be bundled, whose libraries need not be installed.
func BuildEngine(ctx context.Context, dir string) (*craftpkg.Package, error) {
	p, err := readProject(dir)
	if err != nil {
		return nil, err
	}
	if p.sources.EditorEntry != "" {
		p.sources.Editor, p.sources.EditorEntry = "", ""
	}
	return p.build(ctx)
}

func (p *project) build(ctx context.Context) (_ *craftpkg.Package, err error) {
	files := map[string][]byte{craftpkg.ModuleName: nil}
	// A trial without the module reports mistakes before the slow compile.
	if err := p.check(files); err != nil {
		return nil, p.locate(err)
	}
	if files[craftpkg.ModuleName], err = p.module(ctx); err != nil {
		return nil, err
	}
	pkg, err := craftpkg.New(p.manifest, files)
	if err != nil {
		return nil, p.locate(err)
	}
	if err := sandbox.Inspect(pkg.Manifest, pkg.Module()); errors.Is(err, sandbox.ErrMissingExport) {
		return nil, p.locate(craftpkg.Problems{{Where: "capabilities", Cause: fmt.Sprintf("%v\n%s", err, p.exportAdvice())}})
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", p.path(), err)
	}
	return pkg, nil
}

func (p *project) exportAdvice() string {
	if p.sources.Module == "" {
		return "import github.com/crafthost/crafthost/abi/guest, which has every export, and call guest.Register from an init function"
	}
	return fmt.Sprintf("%s must export craft_ready, and craft_NAME for each capability; add the function, or take the capability out", p.sources.Module)
}

// check adds the editor and the further files to files, and checks everything but the module.
func (p *project) check(files map[string][]byte) error {
	var problems craftpkg.Problems
	if p.sources.Module != "" && p.sources.Main != "" {
		problems.Add("main", "cannot go with module; name a Go package or a ready module")
	}
	if p.sources.Module == "" && p.manifest.Toolchain != "" {
		problems.Add("toolchain", "is recorded by the build for Go; set it only with module")
	}
	if p.sources.EditorEntry != "" {
		if err := bundleEditor(p.resolve(p.sources.Editor), p.sources.EditorEntry, files); err != nil {
			problems.Add("editor_entry", "%v", err)
		}
	} else if p.sources.Editor != "" {
		if err := readEditor(p.resolve(p.sources.Editor), files); err != nil {
			problems.Add("editor", "%v", err)
		}
	}
	for i, name := range p.sources.Files {
		if err := readFiles(p.dir, name, files); err != nil {
			problems.Add(fmt.Sprintf("files[%d]", i), "%v", err)
		}
	}
	if len(problems) > 0 {
		return problems
	}
	trial, err := craftpkg.New(p.manifest, files)
	if err != nil {
		return err
	}
	return checkSchemas(trial.Manifest)
}

func (p *project) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dir, path)
}

func (p *project) module(ctx context.Context) (module []byte, err error) {
	if p.sources.Module != "" {
		if module, err = readLimited(p.resolve(p.sources.Module), craftpkg.MaxFileBytes); err != nil {
			return nil, p.locate(craftpkg.Problems{{Where: "module", Cause: fmt.Sprintf("%v; build the module first", err)}})
		}
		return module, nil
	}
	main := p.resolve(cmp.Or(p.sources.Main, "."))
	if sources, _ := fs.Glob(os.DirFS(main), "*.go"); len(sources) == 0 {
		cause := fmt.Sprintf("%s has no Go files; name the Go main package with `main:`, or a ready module with `module:`", main)
		return nil, p.locate(craftpkg.Problems{{Where: "main", Cause: cause}})
	}
	module, p.manifest.Toolchain, err = CompileGo(ctx, main)
	return module, err
}
