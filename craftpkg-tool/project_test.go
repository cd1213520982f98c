package craftpkgtool_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

const project = `id: notes
name: Notes
version: 1.0.0
module: ready.wasm
capabilities: [render]
panels:
  - kind: note
    description: |
      One line,
      and another.
    schema: {type: string}
    examples:
      - Buy milk
`

func buildProject(t *testing.T, text string) (*craftpkg.Package, error) {
	dir := t.TempDir()
	pkgtest.Expect(t, pkgtest.WriteFiles(dir, map[string][]byte{
		craftpkgtool.ProjectName: []byte(text), "ready.wasm": pkgtest.Module(), "schema.json": []byte("{}"),
	}))
	return craftpkgtool.Build(t.Context(), dir)
}

func TestMistakesAreLocated(t *testing.T) {
	aliasBomb := "definitions:\n  - &a0 [x]\n"
	for i := range 40 {
		aliasBomb += fmt.Sprintf("  - &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ old, new, want string }{
		{project, "# nothing\n", "craftpkg.yaml: it is empty"},
		{project, "- a\n", "it must hold fields"},
		{"  - kind", "\t- kind", "craftpkg.yaml: line 7: found a tab"},
		{"module:", "---\nmodule:", "line 4: a second YAML document"},
		{"name: Notes", "id: other", `craftpkg.yaml: line 2: mapping key "id" already defined`},
		{"name:", "title:", "craftpkg.yaml:2: title: unknown field; the fields here are abi, budgets,"},
		{"name:", "Name:", "craftpkg.yaml:2: Name: unknown field"},
		{"name:", "files: [{path: a}]\nname:", "craftpkg.yaml:2: files[0]: must be text"},
		{"name:", "files: [schema.json, fonts]\nname:", "craftpkg.yaml:2: files[1]: fonts does not exist"},
		{"name:", "files: [../a]\nname:", `files[0]: "../a" is not a file or folder inside the project`},
		{"name:", "files: [.]\nname:", `files[0]: "." is not a file or folder inside the project`},
		{"name:", "files: [editor/a.js]\nname:", "files[0]: the build itself writes editor"},
		{"name:", "governed: true\nname:", `craftpkg.yaml:2: governed: needs`},
		{"    schema:", "    right: view\n    schema:", "craftpkg.yaml:11: panels[0].right: belongs only with a command or a query"},
		{"examples:", "example:", "craftpkg.yaml:12: panels[0].example: unknown field"},
		{"name:", "budgets: {<<: {memory: 1}}\nname:", "craftpkg.yaml:2: budgets.memory: unknown field"},
		{"name:", "budgets: {call_ms: 2s}\nname:", "craftpkg.yaml:2: budgets.call_ms: must be a whole number"},
		{"[render]", "render", "craftpkg.yaml:5: capabilities: must be a list"},
		{"1.0.0", "1.0", "craftpkg.yaml:3: version: must be text"},
		{"1.0.0", "v1.0.0", `craftpkg.yaml:3: version: "v1.0.0" is not valid`},
		{"id: notes\n", "", "craftpkg.yaml: id: is missing"},
		{"id:", "abi: 2\nid:", "craftpkg.yaml:1: abi: unknown ABI version 2"},
		{"[render]", "[render, apply]", `craftpkg.yaml:5: capabilities[1]: "apply" needs "open"`},
		{"[render]", "[render, open]", "the export craft_open is missing"},
		{"    schema: {type: string}\n", "", "craftpkg.yaml:7: panels[0].schema: must be a JSON Schema object"},
		{"type: string", "type: text", "craftpkg.yaml:11: panels[0].schema: is not a valid JSON Schema for note"},
		{"type: string", "$ref: schema.json", "a schema may refer only to its own parts"},
		{"type: string", "maximum: .inf", "has no form in JSON"},
		{"Buy milk", "7", "craftpkg.yaml:13: panels[0].examples[0]: does not match the schema of note: got number, want string"},
		{"ready.wasm", "absent.wasm", "craftpkg.yaml:4: module: open "},
		{"ready.wasm", "schema.json", "engine.wasm is refused"},
		{"module: ready.wasm", "", "has no Go files; name the Go main package"},
		{"module:", "main: .\nmodule:", "craftpkg.yaml:4: main: cannot go with module"},
		{"module: ready.wasm", "toolchain: go1", "craftpkg.yaml:4: toolchain: is recorded by the build"},
		{"type: string", strings.Repeat("a: 1, ", 1025), "line 11: the mapping has more than the limit of 1024 keys"},
		{"panels:", aliasBomb + "panels:", "excessive aliasing"},
		{"panels:", "budgets: &b {<<: *b}\npanels:", "cyclic merge alias"},
		{"panels:", "budgets: {call_ms: 0}\n<<: {budgets: &b {<<: *b}}\npanels:", "budgets.call_ms: is 0"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := buildProject(t, strings.Replace(project, c.old, c.new, 1))
			pkgtest.Expect(t, err, c.want)
		})
	}
}

func TestHowTheFileWasSavedLeavesThePin(t *testing.T) {
	plain, err := buildProject(t, project)
	pkgtest.Expect(t, err)
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(project, "\n", "\r\n"),
		"---\n# A comment\n" + project + "---\n",
		strings.TrimPrefix(project, "id: notes\n") + `"id": 'notes'`,
	} {
		if pkg, err := buildProject(t, text); err != nil || pkg.Pin != plain.Pin {
			t.Errorf("another pin, or %v, for %q", err, text)
		}
	}
}

func TestVerifyChecksExamples(t *testing.T) {
	pkg, err := buildProject(t, project)
	pkgtest.Expect(t, err)
	pkg.Manifest.Panels[0].Examples[0] = []byte("7")
	pkg, err = craftpkg.New(*pkg.Manifest, map[string][]byte{craftpkg.ModuleName: pkg.Module()})
	pkgtest.Expect(t, err)
	_, err = craftpkgtool.Verify(pkgtest.Archive(t, pkg))
	pkgtest.Expect(t, err, "panels[0].examples[0]: does not match")
}
