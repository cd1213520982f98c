package sandbox_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/sandbox"
)

// ledger has enough rows to make the guest collect garbage and grow its stack.
func ledger() []byte {
	file := []byte("item,count,price,day,total,running,label,rank\n")
	for row := 2; row <= 600; row++ {
		file = fmt.Appendf(file, `Item %[2]d,%[3]d,%[4]d.25,2027-01-%02[5]d,=B%[1]d*C%[1]d^0.5,=SUM(E$2:E%[1]d),`+
			`"=UPPER(A%[1]d)&TEXT(D%[1]d+RAND(),""ddd hh:mm"")","=COUNTIF(B:B,"">""&B%[1]d)/MOD(B%[1]d,7)"`+"\n",
			row, row%37, row*row%101, row%89, row%28+1)
	}
	return file
}

func TestApplicationsAnswerTheSameWithoutTheRewrite(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		application, format, rich string
		file                      []byte
	}{
		{"sheet", "csv", "xlsx", ledger()},
		{"word", "md", "docx", bytes.Repeat(must(os.ReadFile("../../samples/welcome.md")), 20)},
	} {
		t.Run(test.application, func(t *testing.T) {
			t.Parallel()
			pkg := pkgtest.Build(t, "../../packages/"+test.application)
			var log bytes.Buffer
			box := newSandbox(t, sandbox.Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
			rewritten := must(box.LoadPackage(pkg))
			if log.Len() > 0 {
				t.Fatalf("%s\n%s", &log, whatToCheck)
			}
			plain := must(box.LoadWithFiles(pkg.Manifest, fromAnotherGo(pkg.Module()), pkg.ReadFile))
			if !strings.Contains(log.String(), "built with go1.99") {
				t.Fatalf("the rewrite is not reported to be off: %q", &log)
			}

			both := pair{t, [2]*sandbox.Instance{openNotes(rewritten, ""), openNotes(plain, "")}, map[string][]byte{}}
			both.importFile(test.format, test.file)
			both.exportAll(pkg.Manifest)
			both.tryExamples(pkg.Manifest)
			both.importFile(test.rich, both.exportAll(pkg.Manifest)[test.rich])
			both.exportAll(pkg.Manifest)
		})
	}
}

// pair is one document in two instances.
type pair struct {
	*testing.T
	instances [2]*sandbox.Instance
	blobs     map[string][]byte
}

var someMoment = abi.Moment{Time: 1_800_000_000_000, Seed: 7}

// compare makes a call on both. It returns the answer, or nil if both refused.
func (p pair) compare(what string, call func(*sandbox.Instance) ([]byte, error)) []byte {
	p.Helper()
	got, gotErr := call(p.instances[0])
	want, wantErr := call(p.instances[1])
	if !bytes.Equal(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
		p.Fatalf("%s gives %.300q, %v with the rewrite, and %.300q, %v without", what, got, gotErr, want, wantErr)
	}
	if _, refused := errors.AsType[*abi.Refusal](gotErr); refused {
		return nil
	}
	pkgtest.Expect(p, gotErr)
	return got
}

func (p pair) require(what string, call func(*sandbox.Instance) ([]byte, error)) {
	p.Helper()
	answer := p.compare(what, call)
	if len(answer) == 0 {
		p.Fatalf("%s is refused, or empty", what)
	}
}

func (p pair) importFile(format string, file []byte) {
	p.require("importing "+format, func(i *sandbox.Instance) ([]byte, error) {
		opened, blobs, err := i.Import(abi.Conversion{Moment: someMoment, Format: format}, file)
		maps.Copy(p.blobs, blobs)
		return must(json.Marshal(opened)), err
	})
}

func (p pair) blob(hash string) ([]byte, error) { return p.blobs[hash], nil }

// exportAll compares every form of the document, and returns its files by their formats.
func (p pair) exportAll(manifest *craftpkg.Manifest) map[string][]byte {
	p.require("the snapshot", (*sandbox.Instance).Snapshot)
	p.require("the view", func(i *sandbox.Instance) ([]byte, error) { return i.Render(abi.Rendering{}, nil) })
	files := map[string][]byte{}
	for _, format := range manifest.Formats {
		if !format.Export {
			continue
		}
		files[format.ID] = p.compare("exporting "+format.ID, func(i *sandbox.Instance) ([]byte, error) {
			file, _, err := i.Export(abi.Conversion{Moment: someMoment, Format: format.ID}, p.blob)
			return file, err
		})
	}
	return files
}

// tryExamples sends the manifest's examples. Some need another document, and are refused.
func (p pair) tryExamples(manifest *craftpkg.Manifest) {
	accepted := func(operations []craftpkg.Operation, send func(*sandbox.Instance, []byte) ([]byte, error)) (count int) {
		for _, operation := range operations {
			for _, example := range operation.Examples {
				fields := map[string]any{"kind": operation.Kind}
				pkgtest.Expect(p, json.Unmarshal(example, &fields))
				message := must(json.Marshal(fields))
				if p.compare(string(message), func(i *sandbox.Instance) ([]byte, error) { return send(i, message) }) != nil {
					count++
				}
			}
		}
		return count
	}
	commands := accepted(manifest.Commands, func(i *sandbox.Instance, command []byte) ([]byte, error) {
		applied, err := i.Apply(someMoment, fmt.Appendf(nil, "[%s]", command))
		return append(must(json.Marshal(applied)), applied.Result...), err
	})
	queries := accepted(manifest.Queries, (*sandbox.Instance).Query)
	p.Logf("%d commands and %d queries were accepted", commands, queries)
	if commands < 8 || queries < 3 {
		p.Error("too few to show anything")
	}
}
