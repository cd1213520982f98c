package craftpkgtool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"go.yaml.in/yaml/v4"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/internal/yamlfile"
)

// ProjectName is the file that describes an application's sources.
const ProjectName = "craftpkg.yaml"

// defaultBudgets stand in for those that a project leaves out.
var defaultBudgets = craftpkg.Budgets{MemoryMiB: 256, CallMillis: 2000, BulkMillis: 60_000}

// sources are the fields of craftpkg.yaml that the manifest does not have. Paths are relative to its folder.
type sources struct {
	// Main is the Go main package.
	Main string `json:"main"`
	// Module is a ready module, in place of Main.
	Module string `json:"module"`
	// Editor is the folder of the editor's index.html.
	Editor string `json:"editor"`
	// EditorEntry is a script in Editor to bundle. The folder's other files are then its sources.
	EditorEntry string `json:"editor_entry"`
	// Files lists further files and folders to pack, under the same paths.
	Files []string `json:"files"`
	// Definitions is a place for YAML anchors, and is otherwise ignored.
	Definitions json.RawMessage `json:"definitions"`
}

// project is a craftpkg.yaml that has been read.
type project struct {
	dir      string
	root     *yaml.Node
	sources  sources
	manifest craftpkg.Manifest
}

func readProject(dir string) (*project, error) {
	p := &project{dir: dir, manifest: craftpkg.Manifest{ABI: abi.Version, Transfer: abi.TransferStdio, Budgets: defaultBudgets}}
	content, err := readLimited(p.path(), craftpkg.MaxManifestBytes)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s does not exist; name the folder that holds the application's %s", p.path(), ProjectName)
	} else if err != nil {
		return nil, err
	}
	if err := p.decode(content); err != nil {
		return nil, p.locate(err)
	}
	return p, nil
}

func (p *project) path() string { return filepath.Join(p.dir, ProjectName) }

// decode goes by way of JSON, so that the manifest's own types define the fields.
func (p *project) decode(content []byte) (err error) {
	if p.root, err = parseYAML(content); err != nil {
		return err
	}
	var fields map[string]any
	if err := p.root.Decode(&fields); err != nil { // Also refuses repeated keys and runaway aliases.
		return err
	}
	if err := checkShape(p.root).Err(); err != nil {
		return err
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fields); err != nil {
		return fmt.Errorf("a value has no form in JSON: %w", err)
	}
	manifest := struct {
		*craftpkg.Manifest
		Files json.RawMessage `json:"files"` // These are sources. The build lists the manifest's own.
	}{Manifest: &p.manifest}
	return errors.Join(json.Unmarshal(encoded.Bytes(), &manifest), json.Unmarshal(encoded.Bytes(), &p.sources))
}

const maxKeys = 1024

func parseYAML(content []byte) (*yaml.Node, error) {
	root, err := yamlfile.Parse(content, maxKeys)
	switch {
	case errors.Is(err, yamlfile.ErrEmpty):
		return nil, fmt.Errorf("%w; it needs id, name, version and capabilities", err)
	case err != nil:
		return nil, err
	case root.Kind != yaml.MappingNode:
		return nil, errors.New("it must hold fields, such as `id: notes`")
	}
	markText(root)
	return root, nil
}

// markText makes text of what JSON can hold only as text: keys, and dates.
func markText(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0 && child.ShortTag() != yamlfile.MergeTag
		if child.Kind == yaml.ScalarNode && (isKey || child.ShortTag() == "!!timestamp") {
			child.Tag = "!!str"
		}
		markText(child)
	}
}

// locate puts craftpkg.yaml's path in front of an error, and the line in front of each problem with a field.
func (p *project) locate(err error) error {
	problems, ok := errors.AsType[craftpkg.Problems](err)
	if !ok {
		return fmt.Errorf("%s: %w", p.path(), yamlfile.Explain(err))
	}
	var located craftpkg.Problems
	for _, problem := range problems {
		place := p.path()
		if line := yamlfile.LineOf(p.root, problem.Where); line > 0 {
			place = fmt.Sprintf("%s:%d", place, line)
		}
		located.Add(place, "%s", problem)
	}
	return located
}
