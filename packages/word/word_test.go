package main

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/sandbox/view"
	"github.com/crafthost/crafthost/packages/word/internal/edit"
	"github.com/crafthost/crafthost/packages/word/internal/query"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start builds the package, and returns an instance of it in the real sandbox.
func start(t testing.TB) (*craftpkg.Manifest, *sandbox.Engine) {
	pkg := must(craftpkgtool.Build(t.Context(), "."))
	box := must(sandbox.New(sandbox.Config{}))
	t.Cleanup(func() { _ = box.Close() })
	return pkg.Manifest, must(box.LoadPackage(pkg))
}

func importInto(instance *sandbox.Instance, format string, file []byte) map[string][]byte {
	_, blobs, err := instance.Import(abi.Conversion{Format: format}, file)
	return must(blobs, err)
}

func exportFrom(instance *sandbox.Instance, format string, blobs map[string][]byte) []byte {
	file, _, err := instance.Export(abi.Conversion{Format: format}, func(hash string) ([]byte, error) { return blobs[hash], nil })
	return must(file, err)
}

func TestInTheSandbox(t *testing.T) {
	manifest, engine := start(t)
	t.Run("a document's life", func(t *testing.T) { testLife(t, engine) })
	t.Run("the manifest's examples", func(t *testing.T) { testExamples(t, manifest, must(engine.Instance(sandbox.Live))) })
}

func testLife(t *testing.T, engine *sandbox.Engine) {
	const picture = "![Dot](data:image/gif;base64,R0lGODlhAQABAAAAADs=)"
	first, second := must(engine.Instance(sandbox.Live)), must(engine.Instance(sandbox.Live))
	blobs := importInto(first, "md", []byte("# Plan\n\n"+picture+" Hello"))
	older := must(first.Snapshot())
	batch := []byte(`[{"kind":"caret.docEnd"},{"kind":"text.insert","text":" world"}]`)
	must(first.Apply(abi.Moment{Seed: 1}, batch))
	if err := first.Rollback(); err != nil || !bytes.Equal(must(first.Snapshot()), older) {
		t.Fatalf("the rollback left other bytes, or %v", err)
	}
	must(first.Apply(abi.Moment{Seed: 1}, batch))
	newer := must(first.Snapshot())
	if importInto(second, "docx", exportFrom(first, "docx", blobs)); !bytes.Equal(must(second.Snapshot()), newer) {
		t.Error("the document changed on its way through a .docx file")
	}
	must(second.Migrate(abi.Migration{From: "0.1.0"}, newer, nil))
	if got := string(exportFrom(second, "md", blobs)); got != "# Plan\n\n"+picture+" Hello world\n" {
		t.Errorf("exported %q", got)
	}
	if passages, _, err := second.Passages(""); len(passages) != 2 || passages[1].Text != "Hello world\nDot" {
		t.Errorf("the passages are %q, or %v", passages, err)
	}
	shown := must(view.HTML(must(second.Render(abi.Rendering{}, nil)))) + must(view.HTML(must(second.Diff(older))))
	if !strings.Contains(shown, `alt="Dot"`) || !strings.Contains(shown, "<ins> world</ins>") {
		t.Errorf("drew %s", shown)
	}
}

// exampleDocument has the blocks that the manifest's examples name.
var exampleDocument = `{"format":"crafthost.word","version":1,"doc":{"type":"doc","content":[
{"type":"paragraph","attrs":{"id":"1A2B3C4D"},"content":[
 {"type":"text","text":"Dear you, you must pay in thirty days.","marks":[{"type":"insertion"}]},
 {"type":"image","attrs":{"width":1,"height":1,"mediaType":"image/png","blob":"` + strings.Repeat("0", 64) + `"}}]},
{"type":"paragraph","attrs":{"id":"5E6F7A8B"}},
{"type":"table","attrs":{"id":"2B3C4D5E"},"content":[
 {"type":"tableRow","attrs":{"id":"r1"},"content":[
  {"type":"tableCell","attrs":{"id":"c1"},"content":[{"type":"paragraph","attrs":{"id":"p1"}}]},
  {"type":"tableCell","attrs":{"id":"c2"},"content":[{"type":"paragraph","attrs":{"id":"p2"}}]}]},
 {"type":"tableRow","attrs":{"id":"r2"},"content":[
  {"type":"tableCell","attrs":{"id":"c3"},"content":[{"type":"paragraph","attrs":{"id":"p3"}}]},
  {"type":"tableCell","attrs":{"id":"c4"},"content":[{"type":"paragraph","attrs":{"id":"p4"}}]}]}]}]},
"stories":[{"type":"comment","attrs":{"id":"3C4D5E6F"},"content":[{"type":"paragraph","attrs":{"id":"p5"}}]}]}`

func testExamples(t *testing.T, manifest *craftpkg.Manifest, instance *sandbox.Instance) {
	run := func(operations []craftpkg.Operation, handled []string, call func(request string) error) {
		var declared []string
		for _, operation := range operations {
			declared = append(declared, operation.Kind)
			for _, example := range operation.Examples {
				must(instance.Open([]byte(exampleDocument)))
				request := strings.Replace(`{"kind":"`+operation.Kind+`",`+string(example[1:]), ",}", "}", 1)
				if err := call(request); err != nil {
					t.Errorf("%s: %v", request, err)
				}
			}
		}
		if slices.Sort(declared); !slices.Equal(declared, handled) {
			t.Errorf("the manifest declares %v, and the engine handles %v", declared, handled)
		}
	}
	run(manifest.Commands, slices.Sorted(maps.Keys(edit.Commands)), func(request string) error {
		_, err := instance.Apply(abi.Moment{}, []byte("["+request+"]"))
		return err
	})
	run(manifest.Queries, slices.Sorted(maps.Keys(query.Queries)), func(request string) error {
		_, err := instance.Query([]byte(request))
		return err
	})
}
