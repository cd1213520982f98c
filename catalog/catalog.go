// Package catalog says which packages are trusted, by pin, and where they are published.
package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// Version is the format of the catalogs that this release reads and writes.
const Version = 1

// MaxBytes is the size of the largest catalog.
const MaxBytes = 16 << 20

// Catalog is a list of pinned packages.
type Catalog struct {
	Version int `json:"catalog"`
	// Name tells a host's signed catalogs apart, so that each is compared with its own predecessor.
	Name     string       `json:"name,omitempty"`
	Packages []Entry      `json:"packages"`
	Revoked  []Revocation `json:"revoked,omitempty"`
}

// Entry pins one package. Only Application and Pin decide trust; the rest lets a person review a change of pins.
type Entry struct {
	Application string `json:"application"`
	// Version is empty for a pin that came from the environment.
	Version string `json:"version"`
	Pin     string `json:"pin"`
	// URL is where the archive is published, if anywhere.
	URL          string           `json:"url,omitempty"`
	Toolchain    string           `json:"toolchain,omitempty"`
	Capabilities []abi.Call       `json:"capabilities,omitempty"`
	Budgets      craftpkg.Budgets `json:"budgets,omitzero"`
	Governed     bool             `json:"governed,omitempty"`
	// Rights holds those that the manifest names, under keys such as "command card.remove".
	Rights map[string]abi.Right `json:"rights,omitempty"`
	// Module is the SHA-256 of engine.wasm.
	Module string `json:"module,omitempty"`
	// Editor is the bundle digest.
	Editor string `json:"editor,omitempty"`
}

// EntryOf describes a package.
func EntryOf(pkg *craftpkg.Package) Entry {
	manifest := pkg.Manifest
	module, _ := manifest.File(craftpkg.ModuleName)
	return Entry{
		Application: manifest.ID, Version: manifest.Version, Pin: pkg.Pin, Toolchain: manifest.Toolchain,
		Capabilities: manifest.Capabilities, Budgets: manifest.Budgets, Module: module.SHA256, Editor: manifest.Editor,
		Governed: manifest.Governed, Rights: rightsOf(manifest),
	}
}

func rightsOf(manifest *craftpkg.Manifest) (rights map[string]abi.Right) {
	declared := map[string][]craftpkg.Operation{"command": manifest.Commands, "query": manifest.Queries}
	for noun, operations := range declared {
		for _, operation := range operations {
			if operation.Right == "" {
				continue
			}
			if rights == nil {
				rights = map[string]abi.Right{}
			}
			rights[noun+" "+operation.Kind] = operation.Right
		}
	}
	return rights
}

// New returns an empty catalog.
func New() *Catalog { return &Catalog{Version: Version, Packages: []Entry{}} }

// ReadFile reads and checks the catalog in a file.
func ReadFile(path string) (*Catalog, error) {
	file, err := Open(path, nil)
	return file.Catalog, err
}

// readBounded stops just past MaxBytes.
func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// Parse reads and checks a catalog. It refuses unknown fields, since one from a later release could withdraw trust.
func Parse(content []byte) (*Catalog, error) {
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	var format struct {
		Version int `json:"catalog"`
	}
	if err := json.Unmarshal(content, &format); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(content[:syntax.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("it is not a catalog in JSON: %w", err)
	}
	if format.Version != Version {
		return nil, fmt.Errorf(`its "catalog" field is %d or missing, and this release reads format %d`, format.Version, Version)
	}
	catalog := New()
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(catalog); err != nil {
		return nil, err
	}
	return catalog, cmp.Or(checkRepeats(content), catalog.check())
}

// checkRepeats refuses a second "revoked", say, which encoding/json would let replace the first, in any case.
func checkRepeats(content []byte) error {
	r, seen := jsonio.NewReader(content), map[string]bool{}
	for r.Object(); r.Member(); r.Raw() {
		name := strings.ToLower(string(r.Key()))
		if seen[name] {
			return fmt.Errorf("the field %q appears twice", name)
		}
		seen[name] = true
	}
	return r.End()
}

func (c *Catalog) check() error {
	var problems craftpkg.Problems
	pins := map[string]bool{}
	for i, entry := range c.Packages {
		note := func(field string, err error) {
			if err != nil {
				problems.Add(fmt.Sprintf("packages[%d].%s", i, field), "%v", err)
			}
		}
		note("application", craftpkg.CheckID(entry.Application))
		note("version", craftpkg.CheckVersion(entry.Version))
		note("pin", craftpkg.CheckDigest(entry.Pin))
		if pins[entry.Pin] {
			note("pin", errors.New("is listed twice"))
		}
		pins[entry.Pin] = true
		if entry.URL != "" {
			_, err := ParseAddress(entry.URL)
			note("url", err)
		}
	}
	for i, revocation := range c.Revoked {
		if err := craftpkg.CheckDigest(revocation.Pin); err != nil {
			problems.Add(fmt.Sprintf("revoked[%d].pin", i), "%v", err)
		}
	}
	return problems.Err()
}

// ParseAddress reads the address of a mirror or an archive. Its error leaves the address out, as it may hold a password.
func ParseAddress(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("is not an http:// or https:// address")
	}
	return parsed, nil
}

// Add pins a package as the latest build of its version, and drops no other pin.
// A pin that is there already keeps its URL unless entry has one.
func (c *Catalog) Add(entry Entry) {
	if i := slices.IndexFunc(c.Packages, func(e Entry) bool { return e.Pin == entry.Pin }); i >= 0 {
		entry.URL = cmp.Or(entry.URL, c.Packages[i].URL)
		c.Packages = slices.Delete(c.Packages, i, i+1)
	}
	c.Packages = append(c.Packages, entry)
	slices.SortStableFunc(c.Packages, func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Application, b.Application), compareVersions(a, b))
	})
}

// Encode returns the catalog's file, laid out for review.
func (c *Catalog) Encode() ([]byte, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	content, err := json.MarshalIndent(c, "", "  ")
	return append(content, '\n'), err
}

func compareVersions(a, b Entry) int { return semver.Compare("v"+a.Version, "v"+b.Version) }
