package meter_test

import (
	"context"
	"flag"
	"hash/crc32"
	"testing"

	"github.com/tetratelabs/wazero"
	"pgregory.net/rapid"

	"github.com/crafthost/crafthost/host/sandbox/internal/meter"
	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// outcome is all that can be seen of a run. After a trap the instance is thrown away, so nothing else counts.
type outcome struct {
	trapped        bool
	result, global uint64
	memory         uint32
}

// run calls the export "main", giving it this much fuel at a time.
func run(t rapid.TB, binary []byte, fuel int32) (seen outcome, refuels int) {
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	defer runtime.Close(ctx)
	for module, function := range map[string]any{
		meter.RefuelModule: func() int32 { refuels++; return fuel },
		"host":             func(value int32) int32 { return value*31 + 7 },
	} {
		if _, err := runtime.NewHostModuleBuilder(module).NewFunctionBuilder().WithFunc(function).Export(meter.RefuelName).Instantiate(ctx); err != nil {
			t.Fatal(err)
		}
	}
	compiled, err := runtime.CompileModule(ctx, binary)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig())
	if err != nil {
		return outcome{trapped: true}, refuels
	}
	results, err := instance.ExportedFunction("main").Call(ctx, 5)
	if err != nil {
		return outcome{trapped: true}, refuels
	}
	memory, _ := instance.Memory().Read(0, instance.Memory().Size())
	return outcome{false, uint64(uint32(results[0])), instance.ExportedGlobal("global").Get(), crc32.ChecksumIEEE(memory)}, refuels
}

func metered(t rapid.TB, binary []byte) []byte {
	module, err := wasm.Parse(binary)
	if err == nil {
		err = module.CheckCode()
	}
	if err != nil {
		t.Fatal(err)
	}
	meter.Apply(module)
	return module.Encode()
}

func TestMeteredModuleComputesWhatTheOriginalDoes(t *testing.T) {
	finished := 0
	rapid.Check(t, func(t *rapid.T) {
		original := drawModule(t).Encode()
		want, _ := run(t, original, 0)
		got, refuels := run(t, metered(t, original), rapid.SampledFrom([]int32{1, 3, 1 << 15}).Draw(t, "fuel"))
		if got != want || refuels == 0 {
			t.Fatalf("got %+v after %d refuels, want %+v", got, refuels, want)
		}
		if !want.trapped {
			finished++
		}
	})
	if finished < 50 {
		t.Errorf("only %d programs ran to their end", finished)
	}
}

func TestBulkInstructionsKeepTheirMeaning(t *testing.T) {
	const piece = 1 << 20
	for _, length := range []int32{0, 17, piece, piece + 1, 2*piece + 77, memoryBytes - 5, memoryBytes, -1} {
		for _, addresses := range [][2]int32{{5, 0}, {0, 5}, {3, piece + 9}, {piece + 9, 3}, {memoryBytes - 20, 0}, {-8, 0}} {
			operands := wasm.Code(nil).Const(addresses[0]).Const(addresses[1]).Const(length).Const(0).Op(wasm.I32Add)
			for _, instruction := range []wasm.Code{wasm.Code(nil).Op(wasm.MemoryFill, 0), wasm.Code(nil).Op(wasm.MemoryCopy, 0, 0)} {
				original := moduleOf(append(append(scribble(), operands...), instruction...).Const(0)).Encode()
				want, _ := run(t, original, 0)
				if got, _ := run(t, metered(t, original), 1000); got != want {
					t.Errorf("%x of %d bytes at %v: got %+v, want %+v", instruction, length, addresses, got, want)
				}
			}
		}
	}
}

// Each case does about a hundred thousand instructions' work, and so must be checked about a hundred times.
// With one unit of fuel, every second check refuels.
func TestNoPathAvoidsTheChecks(t *testing.T) {
	var empty wasm.Code
	nops := func(c wasm.Code, count int) wasm.Code {
		for range count {
			c = c.Op(wasm.Nop)
		}
		return c
	}
	// The long stretch is never run, and is where a count in the order of the code would put every check.
	skipping := func(before, after wasm.Code) (c wasm.Code) {
		for range 200 {
			c = append(nops(append(nops(c, 500), before...), 1030), after...)
		}
		return c
	}
	block, end := empty.Op(wasm.Block, wasm.EmptyBlock), empty.Op(wasm.End)
	for name, code := range map[string]wasm.Code{
		"straight": nops(nil, 100_000),
		"br":       skipping(block.Op(wasm.Br, 0), end),
		"br_if":    skipping(empty.Op(wasm.Block, wasm.EmptyBlock).Const(1).Op(wasm.BrIf, 0), end),
		"br_table": skipping(empty.Op(wasm.Block, wasm.EmptyBlock).Const(1).Table([]uint32{0, 0}), end),
		"if":       skipping(empty.Const(0).Op(wasm.If, wasm.EmptyBlock), end),
		"else":     skipping(empty.Const(1).Op(wasm.If, wasm.EmptyBlock).Op(wasm.Else), end),
	} {
		if _, refuels := run(t, metered(t, moduleOf(code.Const(0)).Encode()), 1); 2*refuels < 95 {
			t.Errorf("%s: only %d checks", name, 2*refuels)
		}
	}
	fill := empty.Const(0).Const(0).Const(memoryBytes).Op(wasm.MemoryFill, 0).Const(0)
	if _, refuels := run(t, metered(t, moduleOf(fill).Encode()), 1<<14); refuels < memoryBytes>>20 {
		t.Errorf("one fill of %d MiB was checked %d times", memoryBytes>>20, refuels)
	}
}
