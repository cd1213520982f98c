// Package craftpkg defines the .craftpkg format: a zstd tar whose first entry,
// manifest.json, lists every other file with its size and SHA-256.
package craftpkg

import (
	"encoding/json"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// Names with a fixed meaning inside a package.
const (
	ManifestName       = "manifest.json"
	ModuleName         = "engine.wasm"
	EditorFolder       = "editor/"
	EditorManifestName = EditorFolder + ManifestName
	EditorIndexName    = EditorFolder + "index.html"
)

// Extension ends the usual name of an archive. A reader takes any name.
const Extension = ".craftpkg"

// Manifest describes one version of one application. The SHA-256 of its bytes is the package's pin.
type Manifest struct {
	ABI         int    `json:"abi"`
	ID          string `json:"id"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
	// Toolchain records what built the module, such as "go1.26.8".
	Toolchain    string       `json:"toolchain,omitempty"`
	Transfer     abi.Transfer `json:"transfer"`
	Capabilities []abi.Call   `json:"capabilities"`
	Commands     []Operation  `json:"commands,omitempty"`
	Queries      []Operation  `json:"queries,omitempty"`
	Panels       []Operation  `json:"panels,omitempty"`
	Formats      []Format     `json:"formats,omitempty"`
	Budgets      Budgets      `json:"budgets"`
	// Governed documents change only by commands and upgrades, and an admin's role does not open them.
	Governed bool `json:"governed,omitempty"`
	// Editor is the bundle digest: the SHA-256 of editor/manifest.json. It is empty without an editor.
	Editor string `json:"editor,omitempty"`
	Files  []File `json:"files"`
}

// Operation declares a kind of command, query or panel.
type Operation struct {
	Kind        string `json:"kind"`
	Description string `json:"description"`
	// Schema is the JSON Schema of the operation's fields other than "kind", or of a panel's payload.
	Schema json.RawMessage `json:"schema"`
	// Agent offers the operation to agents.
	Agent bool `json:"agent,omitempty"`
	// Right is what a caller needs. Without it, a command needs write and a query view.
	Right abi.Right `json:"right,omitempty"`
	// Examples are values that Schema accepts.
	Examples []json.RawMessage `json:"examples,omitempty"`
}

// Format declares a foreign file format.
type Format struct {
	ID         string   `json:"id"`
	Extensions []string `json:"extensions"` // lower case, with the dot
	// Unlisted are those of Extensions that are never offered: the engine takes them only to say what to do instead.
	Unlisted  []string `json:"unlisted,omitempty"`
	MediaType string   `json:"media_type"`
	Import    bool     `json:"import,omitempty"`
	Export    bool     `json:"export,omitempty"`
	Options   []Option `json:"options,omitempty"`
}

// Option declares a setting of an import or export. The command line offers it as --NAME.
type Option struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Only is "import" or "export" if the option means nothing in the other direction.
	Only string `json:"only,omitempty"`
	// Choices are what a form offers. The engine may take other values too.
	Choices []Choice `json:"choices,omitempty"`
}

// Choice is a value of an Option, and what people see for it.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Budgets is what the application asks for. A host gives the lesser of this and its own limit.
type Budgets struct {
	MemoryMiB int `json:"memory_mib"`
	// CallMillis bounds apply, rollback and query.
	CallMillis int `json:"call_ms"`
	// BulkMillis bounds the calls that handle a whole document.
	BulkMillis int `json:"bulk_ms"`
}

// File is one entry of the archive.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Has reports whether the application declares the call.
func (m *Manifest) Has(call abi.Call) bool { return slices.Contains(m.Capabilities, call) }

// File returns the listed file with this path.
func (m *Manifest) File(path string) (File, bool) {
	for _, file := range m.Files {
		if file.Path == path {
			return file, true
		}
	}
	return File{}, false
}
