package sandbox_test

import (
	"bytes"
	"fmt"
	"slices"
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

const whatToCheck = `Go modules that this toolchain builds would run at about half speed. For a new release of Go:
1. Compare its cmd/internal/obj/wasm and cmd/compile/internal/wasm with the last one's, and follow any change
   in goflow: the shapes in goflow.go and recognise.go, the frames in frame.go, and the accesses in bounds.go.
2. Let goflow.Apply accept the release beside the earlier ones, whose packages are still in use, and name it in SPEC.md.
3. Run the tests of this file and of applications_test.go, and then make bench.`

func TestNearlyEveryGoFunctionIsRestructured(t *testing.T) {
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
	warning := goflow.Apply(module)
	if warning != "" {
		t.Fatalf("goflow does not recognise a module: %s.\n%s", warning, whatToCheck)
	}
	if after := countTables(); after > before/50 {
		t.Errorf("%d of %d dispatch tables are left.\n%s", after, before, whatToCheck)
	}
}

// fromAnotherGo returns the module with an unknown release in its producers section, which turns the rewrite off.
func fromAnotherGo(module []byte) []byte {
	other := slices.Clone(module)
	producers := other[bytes.Index(other, must(wasm.Parse(module)).Producers):]
	copy(producers[bytes.Index(producers, []byte("go1.")):], "go1.99")
	return other
}

func TestGoThatIsNotRecognisedIsReported(t *testing.T) {
	reshaped := must(wasm.Parse(notesModule()))
	for i := range reshaped.Functions {
		reshaped.Functions[i].Code = slices.Concat(wasm.Code(nil).Op(wasm.Nop), reshaped.Functions[i].Code)
	}
	if warning := goflow.Apply(reshaped); !strings.HasPrefix(warning, "only 0 of its") {
		t.Errorf("functions of another shape give the warning %q", warning)
	}
	notGo := must(wasm.Parse(notesModule()))
	notGo.Producers = []byte("Rust")
	if warning := goflow.Apply(notGo); warning != "" {
		t.Errorf("another language's module gives the warning %q", warning)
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
