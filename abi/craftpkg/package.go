package craftpkg

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// Package is a whole package in memory. One that New or Read returned has passed every rule.
type Package struct {
	Pin      string
	Manifest *Manifest
	// Files holds every file by its path, manifest.json included.
	Files map[string][]byte
}

// Module returns the WebAssembly module.
func (p *Package) Module() []byte { return p.Files[ModuleName] }

// ReadFile returns one of the package's files.
func (p *Package) ReadFile(path string) ([]byte, error) {
	content, listed := p.Files[path]
	if !listed {
		return nil, fs.ErrNotExist
	}
	return content, nil
}

// New makes a package of the files, which include engine.wasm and any editor
// under editor/. It works out Files and Editor, and writes both manifests.
func New(manifest Manifest, files map[string][]byte) (*Package, error) {
	pkg := &Package{Files: map[string][]byte{}}
	manifest.Files, manifest.Editor = nil, ""
	add := func(path string, content []byte) {
		pkg.Files[path] = content
		manifest.Files = append(manifest.Files, File{Path: path, Size: int64(len(content)), SHA256: digestOf(content)})
	}
	for path, content := range files {
		if path == ManifestName || path == EditorManifestName {
			return nil, Problems{{path, "is written when the package is made; give this file another name"}}
		}
		add(path, content)
	}
	if bundle := editorFiles(manifest.Files); len(bundle) > 0 {
		encoded, err := encodeManifest(editorManifest{ABI: abi.Version, Files: bundle})
		if err != nil {
			return nil, err
		}
		add(EditorManifestName, encoded)
		manifest.Editor = digestOf(encoded)
	}
	slices.SortFunc(manifest.Files, byPath)
	encoded, err := encodeManifest(manifest)
	if err != nil {
		return nil, err
	}
	pkg.Manifest, err = ParseManifest(encoded)
	if err != nil {
		return nil, err
	}
	pkg.Files[ManifestName], pkg.Pin = encoded, Pin(encoded)
	return pkg, nil
}

// Check applies every rule again. Whatever stores a package calls it, since the fields can be changed.
func (p *Package) Check() error {
	manifest, err := ParseManifest(p.Files[ManifestName])
	if err != nil {
		return fmt.Errorf("%s: %w", ManifestName, err)
	}
	if p.Pin != Pin(p.Files[ManifestName]) || !reflect.DeepEqual(manifest, p.Manifest) {
		return errors.New("the package's pin or description no longer matches its " + ManifestName)
	}
	checker := NewChecker(manifest)
	for _, path := range slices.Sorted(maps.Keys(p.Files)) {
		if path == ManifestName {
			continue
		}
		if file, ok := checker.Admit(path, 0, int64(len(p.Files[path]))); ok {
			checker.content(file, p.Files[path])
		}
	}
	return checker.Finish().Err()
}

// content judges the bytes of an admitted file.
func (c *Checker) content(file File, content []byte) {
	err := file.CheckContent(content)
	if err == nil && file.Path == EditorManifestName {
		err = checkEditorManifest(content, c.manifest)
	}
	c.Report(file.Path, err)
}
