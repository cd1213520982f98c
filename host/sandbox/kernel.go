package sandbox

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	extism "github.com/extism/go-sdk"

	"github.com/crafthost/crafthost/abi"
)

// Extism's kernel is not metered, and it trusts block headers that lie in the
// memory which guests write to: one bad store could make it spin for ever. So
// a module's imports of extismModule go to this guard, which lets a guest
// write only inside the blocks that it has allocated.
const (
	extismModule = "extism:host/env"
	guardModule  = "crafthost:extism"
)

const (
	maxVariableBytes = 1 << 20
	// variableOverhead is charged for each variable, so that empty ones count too.
	variableOverhead = 64
	maxBlockBytes    = 2 * abi.MaxFrameBytes
	// infoLevel is the lowest level that guests are told to log, as Extism numbers them.
	infoLevel = 2
)

type kernelState struct {
	plugin *extism.CurrentPlugin
	memory *linearMemory
	ready  bool

	inputLength uint64
	output      []byte
	blocks      []block // by offset

	variables     map[string][]byte
	variableBytes int
}

type block struct{ offset, length uint64 }

var extismImports = map[string]hostFunction{
	"alloc":         kernel("l", "l", func(g *guest, args []uint64) uint64 { return g.allocate(args[0]) }),
	"free":          kernelAction("l", func(g *guest, args []uint64) { g.free(args[0]) }),
	"length":        kernel("l", "l", (*guest).blockLength),
	"length_unsafe": kernel("l", "l", (*guest).blockLength),
	"load_u8":       kernel("l", "i", func(g *guest, args []uint64) uint64 { return uint64(g.kernel.bytes(args[0], 1)[0]) }),
	"load_u64":      kernel("l", "l", func(g *guest, args []uint64) uint64 { return binary.LittleEndian.Uint64(g.kernel.bytes(args[0], 8)) }),
	"store_u8":      kernelAction("li", func(g *guest, args []uint64) { g.kernel.writable(args[0], 1)[0] = byte(args[1]) }),
	"store_u64":     kernelAction("ll", func(g *guest, args []uint64) { binary.LittleEndian.PutUint64(g.kernel.writable(args[0], 8), args[1]) }),

	"input_length": kernel("", "l", func(g *guest, _ []uint64) uint64 { return g.kernel.inputLength }),
	"input_offset": {signature("", "l"), func(ctx context.Context, _ *guest, stack []uint64) { stack[0] = inputOffset(ctx) }},
	"input_load_u8": {signature("l", "i"), func(ctx context.Context, g *guest, stack []uint64) {
		stack[0] = uint64(within(g.kernel.input(ctx), stack[0], 1)[0])
	}},
	"input_load_u64": {signature("l", "l"), func(ctx context.Context, g *guest, stack []uint64) {
		stack[0] = binary.LittleEndian.Uint64(within(g.kernel.input(ctx), stack[0], 8))
	}},
	"output_set": kernelAction("ll", (*guest).setOutput),
	"error_set":  kernelAction("l", (*guest).setError),

	"var_get":    kernel("l", "l", (*guest).getVariable),
	"var_set":    kernelAction("ll", (*guest).setVariable),
	"config_get": kernel("l", "l", func(g *guest, args []uint64) uint64 { g.free(args[0]); return 0 }),

	"get_log_level": kernel("", "i", func(*guest, []uint64) uint64 { return infoLevel }),
	"log_trace":     kernelAction("l", (*guest).logBlock),
	"log_debug":     kernelAction("l", (*guest).logBlock),
	"log_info":      kernelAction("l", (*guest).logBlock),
	"log_warn":      kernelAction("l", (*guest).logBlock),
	"log_error":     kernelAction("l", (*guest).logBlock),

	"http_request":     kernel("ll", "l", noNetwork),
	"http_status_code": kernel("", "i", noNetwork),
	"http_headers":     kernel("", "l", noNetwork),
}

func kernel(params, results string, run func(g *guest, args []uint64) uint64) hostFunction {
	return hostFunction{signature(params, results), func(_ context.Context, g *guest, stack []uint64) { stack[0] = run(g, stack) }}
}

func kernelAction(params string, run func(g *guest, args []uint64)) hostFunction {
	return hostFunction{signature(params, ""), func(_ context.Context, g *guest, stack []uint64) { run(g, stack) }}
}

func noNetwork(*guest, []uint64) uint64 {
	panic(faultf(FaultTrap, "tried to use the network, which no application has"))
}

func inputOffset(ctx context.Context) uint64 {
	offset, _ := ctx.Value(extism.InputOffsetKey("inputOffset")).(uint64)
	return offset
}

// begin forgets the last call's blocks, as the kernel is about to.
func (k *kernelState) begin(inputLength int) {
	k.inputLength, k.output, k.blocks = uint64(inputLength), nil, nil
}

func (k *kernelState) bytes(offset, length uint64) []byte {
	return within(k.memory.region.Bytes(), offset, length)
}

func (k *kernelState) input(ctx context.Context) []byte {
	return k.bytes(inputOffset(ctx), k.inputLength)
}

func (k *kernelState) find(offset uint64) (place int, found bool) {
	return slices.BinarySearchFunc(k.blocks, offset, func(b block, offset uint64) int { return cmp.Compare(b.offset, offset) })
}

func (k *kernelState) writable(offset, length uint64) []byte {
	part := k.bytes(offset, length)
	place, found := k.find(offset)
	if !found {
		place--
	}
	if place < 0 || offset+length > k.blocks[place].offset+k.blocks[place].length {
		panic(faultf(FaultTrap, "wrote outside its blocks of Extism memory"))
	}
	return part
}

// enterKernel precedes each walk of the kernel's list of blocks.
func (g *guest) enterKernel() *extism.CurrentPlugin {
	if !g.kernel.ready {
		panic(faultf(FaultTrap, "used Extism memory in its start function"))
	}
	g.checkDeadline()
	return g.kernel.plugin
}

func (g *guest) allocate(length uint64) uint64 {
	if length > maxBlockBytes {
		panic(faultf(FaultMemory, "asked for a block of Extism memory larger than the limit of %s", sizeText(maxBlockBytes)))
	}
	offset, err := g.enterKernel().Alloc(length)
	if err != nil {
		panic(err)
	}
	if offset != 0 {
		place, _ := g.kernel.find(offset)
		g.kernel.blocks = slices.Insert(g.kernel.blocks, place, block{offset, length})
	}
	return offset
}

func (g *guest) free(offset uint64) {
	place, found := g.kernel.find(offset)
	if !found {
		return
	}
	g.kernel.blocks = slices.Delete(g.kernel.blocks, place, place+1)
	if err := g.enterKernel().Free(offset); err != nil {
		panic(err)
	}
}

func (g *guest) blockLength(args []uint64) uint64 {
	length, err := g.enterKernel().Length(args[0])
	if err != nil {
		panic(err)
	}
	return length
}

// consume passes a block's content to use, and frees it.
func (g *guest) consume(offset uint64, use func(content []byte)) {
	use(g.kernel.bytes(offset, g.blockLength([]uint64{offset})))
	g.free(offset)
}

func (g *guest) setOutput(args []uint64) {
	g.checkReply(args[1])
	g.chargeReply(int64(args[1]))
	g.kernel.output = g.kernel.bytes(args[0], args[1])
}

func (g *guest) setError(args []uint64) {
	if args[0] != 0 {
		g.logBlock(args)
		panic(faultf(FaultTrap, "reported an error of its own"))
	}
}

func (g *guest) logBlock(args []uint64) {
	g.consume(args[0], g.call.log.write)
	g.call.log.write([]byte{'\n'})
}

func (g *guest) getVariable(args []uint64) uint64 {
	var value []byte
	g.consume(args[0], func(name []byte) { value = g.kernel.variables[string(name)] })
	offset := g.allocate(uint64(len(value)))
	copy(g.kernel.bytes(offset, uint64(len(value))), value)
	return offset
}

func (g *guest) setVariable(args []uint64) {
	k := &g.kernel
	g.consume(args[0], func(name []byte) {
		if old, found := k.variables[string(name)]; found {
			k.variableBytes -= variableOverhead + len(name) + len(old)
			delete(k.variables, string(name))
		}
		if args[1] == 0 {
			return
		}
		g.consume(args[1], func(value []byte) {
			k.variableBytes += variableOverhead + len(name) + len(value)
			if k.variableBytes > maxVariableBytes {
				panic(faultf(FaultMemory, "keeps more than the limit of %s in Extism variables", sizeText(maxVariableBytes)))
			}
			if k.variables == nil {
				k.variables = map[string][]byte{}
			}
			k.variables[string(name)] = slices.Clone(value)
		})
	})
}
