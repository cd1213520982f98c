package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/sandbox"
)

var moment = abi.Moment{Time: 1710504000000, Seed: 7}

var compiled struct {
	sync.Once
	engine *sandbox.Engine
	box    *sandbox.Sandbox
	err    error
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// start returns a metered instance of the real package, under the default budgets.
func start(t testing.TB) *sandbox.Instance {
	t.Helper()
	pkg := pkgtest.Build(t, ".")
	compiled.Do(func() {
		compiled.box = must(sandbox.New(sandbox.Config{}))
		compiled.engine = must(compiled.box.LoadPackage(pkg))
	})
	instance := must(compiled.engine.Instance(sandbox.Live))
	t.Cleanup(instance.Close)
	return instance
}

func load(t testing.TB, instance *sandbox.Instance, file []byte) {
	t.Helper()
	if _, _, err := instance.Import(abi.Conversion{Moment: moment, Format: "csv"}, file); err != nil {
		t.Fatal(err)
	}
}

func withKind(kind string, fields json.RawMessage) string {
	return strings.Replace(fmt.Sprintf(`{"kind":%q,%s`, kind, fields[1:]), ",}", "}", 1)
}

const examplesWorkbook = `[
	{"kind":"range.set","sheet":"Sheet1","cell":"A1","inputs":[["Item","Price","Total"],["Tea",3,"=B2*Rate"],["Milk",8,"=B3*Rate"]]},
	{"kind":"sheet.add","name":"Other"},
	{"kind":"table.set","sheet":"Other","name":"Sales","range":"A1:B3"},
	{"kind":"name.set","name":"Rate","formula":"=2"}]`

func TestEveryDeclaredOperationRunsItsExamples(t *testing.T) {
	instance, manifest := start(t), pkgtest.Build(t, ".").Manifest
	must(instance.Open(nil))
	must(instance.Apply(moment, []byte(examplesWorkbook)))
	before := must(instance.Snapshot())
	for _, command := range manifest.Commands {
		for _, example := range command.Examples {
			if _, err := instance.Apply(moment, []byte("["+withKind(command.Kind, example)+"]")); err != nil {
				t.Errorf("%s: %v", example, err)
			} else if err := instance.Rollback(); err != nil || !bytes.Equal(must(instance.Snapshot()), before) {
				t.Errorf("%s was not rolled back: %v", example, err)
			}
		}
	}
	for _, query := range manifest.Queries {
		for _, example := range query.Examples {
			if answer, err := instance.Query([]byte(withKind(query.Kind, example))); err != nil || !json.Valid(answer) {
				t.Errorf("%s: %v %s", example, err, answer)
			}
		}
	}
}

func set(cell, input string) []byte {
	return fmt.Appendf(nil, `[{"kind":"cell.set","sheet":"Sheet1","cell":%q,"input":%q}]`, cell, input)
}

func textOf(instance *sandbox.Instance, cell string) string {
	var answer struct{ Text string }
	must(0, json.Unmarshal(must(instance.Query(fmt.Appendf(nil, `{"kind":"cell.get","cell":%q}`, cell))), &answer))
	return answer.Text
}

func TestTheDeepestFormulasFitTheSandbox(t *testing.T) {
	instance := start(t)
	// Each cell reads the one below from a thousand calls deep.
	const deep = `"=LET(f,LAMBDA(f,n,IF(n=1000,A%d*0+1,f(f,n+1))),f(f,0))"`
	var file []byte
	for row := 2; row <= 100; row++ {
		file = fmt.Appendf(file, deep+"\n", row)
	}
	load(t, instance, file)
	must(instance.Apply(moment, set("B1", "=A1"+strings.Repeat("+1", 4000))))
	if got := textOf(instance, "B1"); got != "4001" {
		t.Errorf("B1 is %s", got)
	}
	for _, input := range []string{"=SEQUENCE(1000000000)", "=SEQUENCE(100000,10000)"} {
		must(instance.Apply(moment, set("C1", input)))
		if got := textOf(instance, "C1"); got != "#NUM!" {
			t.Errorf("%s gave %s", input, got)
		}
	}
}

func TestAMillionCellsFitTheDefaultBudgets(t *testing.T) {
	instance := start(t)
	load(t, instance, ledger(1_000_000).file)
	applied := must(instance.Apply(moment, set("G1", "3")))
	native := must(instance.Snapshot())
	if int64(len(native)) > applied.Size || applied.Size > abi.MaxNativeBytes {
		t.Errorf("the snapshot has %d bytes, and its bound is %d", len(native), applied.Size)
	}
	must(instance.Open(native))
	total := 0
	for row := 1; row <= 200_000; row++ {
		total += row * (row % 97) * 3
	}
	if got := must(instance.Query([]byte(`{"kind":"range.get","range":"D200000"}`))); !bytes.Contains(got, fmt.Appendf(nil, "[[%d]]", total)) {
		t.Errorf("got %s, want %d", got, total)
	}
}
