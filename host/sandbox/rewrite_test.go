package sandbox_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/sandbox/internal/goflow"
	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

var workoutModule = goGuest("workout")

var exercises = []string{"sum", "trees", "reflect", "tokens", "maps", "deflate", "regexp", "panics", "goroutines", "tangle", "structs"}

func exercise(name string, size int) []byte {
	return fmt.Appendf(nil, `{"kind":%q,"size":%d}`, name, size)
}

func openWorkout(t testing.TB) *sandbox.Instance {
	return openNotes(must(newSandbox(t, sandbox.Config{}).Load(manifestOf(abi.TransferStdio, abi.Open, abi.Query), workoutModule())), "")
}

func TestNearlyEveryGoFunctionIsRestructured(t *testing.T) {
	if !strings.HasPrefix(runtime.Version(), "go1.26") {
		t.Skip("this release's modules are left as they are")
	}
	module := must(wasm.Parse(notesModule()))
	countTables := func() (count int) {
		for i := range module.Functions {
			for s := module.Scan(&module.Functions[i]); s.Next(); {
				if s.Op == wasm.BrTable {
					count++
				}
			}
		}
		return count
	}
	before := countTables()
	if goflow.Apply(module); countTables() > before/50 {
		t.Errorf("%d of %d dispatch tables are left", countTables(), before)
	}
}

func TestRewrittenGoComputesWhatTheOriginalDoes(t *testing.T) {
	t.Parallel()
	ctx, input, output := t.Context(), new(bytes.Buffer), new(bytes.Buffer)
	plain := wazero.NewRuntime(ctx)
	defer plain.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, plain)
	config := wazero.NewModuleConfig().WithStartFunctions("_initialize").WithStdin(input).WithStdout(output)
	original := must(plain.InstantiateWithConfig(ctx, workoutModule(), config))
	ask := func(call abi.Call, body []byte) string {
		input.Write(frame("{}", string(body)))
		must(original.ExportedFunction(call.ExportName()).Call(ctx))
		return string(must(abi.ReadFrame(output)).Body)
	}
	ask(abi.Open, nil)
	rewritten := openWorkout(t)
	for _, size := range []int{1, 27, 1000, 30_001} {
		for _, name := range exercises {
			wantText(t, must(rewritten.Query(exercise(name, size))), ask(abi.Query, exercise(name, size)))
		}
	}
	// No environment, no arguments, a false year and no files, after a sleep of an hour that took no time.
	wantText(t, must(rewritten.Query(exercise("world", 1))), `"0 0 1970 true"`)
}
