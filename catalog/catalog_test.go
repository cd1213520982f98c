package catalog_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

func load(t *testing.T, files []string, environment ...string) *catalog.Trust {
	t.Helper()
	trust, err := catalog.Load(files, pkgtest.Environment(environment...))
	pkgtest.Expect(t, err)
	return trust
}

func TestWhereTrustComesFrom(t *testing.T) {
	release, operator, replacement := pkgtest.Small(t, "notes", "1.0.0", nil), pkgtest.Small(t, "notes", "2.0.0", nil), pkgtest.Small(t, "notes", "3.0.0", nil)
	expect := func(trust *catalog.Trust, want string) {
		t.Helper()
		var got []string
		for _, pkg := range []*craftpkg.Package{release, operator, replacement} {
			pinned, found := trust.Lookup("notes", pkg.Pin)
			if err := trust.Check(pkg.Pin, pkg.Manifest); found == errors.Is(err, catalog.ErrUnpinned) {
				t.Fatalf("Lookup says %v, and Check %v", found, err)
			}
			if found {
				got = append(got, fmt.Sprint(pkg.Manifest.Version, " ", filepath.Base(pinned.Source), " ", pinned.Development))
			}
		}
		if strings.Join(got, ", ") != want || len(trust.Entries()) != len(got) {
			t.Fatalf("got %q of %d entries, want %q", got, len(trust.Entries()), want)
		}
	}
	expect(load(t, nil), "")
	expect(load(t, nil, catalog.MirrorVariable, "https://example.com"), "")

	content, err := os.ReadFile(pkgtest.Catalog(t, release))
	pkgtest.Expect(t, err)
	catalog.BuildIn(t, content)
	files := []string{pkgtest.Catalog(t, operator)}
	expect(load(t, nil), "1.0.0 built-in false")
	expect(load(t, []string{pkgtest.Catalog(t, release)}), "1.0.0 built-in false")
	expect(load(t, files), "1.0.0 built-in false, 2.0.0 catalog.json true")
	expect(load(t, files, catalog.PinsVariable, " notes="+replacement.Pin+",\n"), "2.0.0 catalog.json true, 3.0.0 CRAFTHOST_COMPONENT_PINS true")
}

func TestBadSettingsStopTheLoad(t *testing.T) {
	for _, c := range [][3]string{
		{catalog.PinsVariable, "notes", "takes APPLICATION=PIN"},
		{catalog.PinsVariable, "notes=abc", `"abc" is not a SHA-256`},
		{catalog.MirrorVariable, "example.com/packages", "CRAFTHOST_COMPONENT_URL is not an http"},
	} {
		_, err := catalog.Load(nil, pkgtest.Environment(c[0], c[1]))
		pkgtest.Expect(t, err, c[2])
	}
	_, err := catalog.Load([]string{filepath.Join(t.TempDir(), "absent.json")}, pkgtest.Environment())
	pkgtest.Expect(t, err, "absent.json")
}

func TestNewest(t *testing.T) {
	rebuilt := pkgtest.Small(t, "notes", "1.10.0", map[string][]byte{"a": nil})
	trust := pkgtest.Trust(t, pkgtest.Small(t, "notes", "1.10.0", nil), rebuilt,
		pkgtest.Small(t, "notes", "1.10.0-rc.1", nil), pkgtest.Small(t, "notes", "1.9.0", nil), pkgtest.Small(t, "other", "9.0.0", nil))
	if newest, _ := trust.Newest("notes"); newest.Pin != rebuilt.Pin {
		t.Errorf("got %+v", newest)
	}
	if _, found := trust.Newest("absent"); found {
		t.Error("found an application that is not listed")
	}
	if newest, _ := load(t, nil, catalog.PinsVariable, "notes="+rebuilt.Pin).Newest("notes"); newest.Pin != rebuilt.Pin {
		t.Errorf("with no version, got %+v", newest)
	}
}

func TestURLs(t *testing.T) {
	entry := catalog.Entry{Application: "notes", Pin: "abc"}
	_, err := load(t, nil).URLs(entry)
	pkgtest.Expect(t, err, "install --file notes.craftpkg", catalog.MirrorVariable)
	entry.URL = "https://example.com/n"
	for mirror, want := range map[string][]string{
		"":                       {entry.URL},
		"https://example.org/m/": {"https://example.org/m/abc.craftpkg", "https://example.org/m/notes.craftpkg"},
	} {
		if got, err := load(t, nil, catalog.MirrorVariable, mirror).URLs(entry); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAddingAgainKeepsTheAddress(t *testing.T) {
	entry := catalog.EntryOf(pkgtest.Small(t, "notes", "1.0.0", nil))
	published := entry
	published.URL = "https://example.com/n"
	pins := catalog.New()
	pins.Add(published)
	pins.Add(entry)
	content, err := pins.Encode()
	pkgtest.Expect(t, err)
	read, err := catalog.Parse(append([]byte("\ufeff"), content...))
	if err != nil || !reflect.DeepEqual(read.Packages, []catalog.Entry{published}) {
		t.Fatalf("got %+v, %v", read, err)
	}
}

var listed = `{"application": "notes", "version": "1.0.0", "pin": "` + strings.Repeat("0", 64) + `"`

func TestBadCatalogs(t *testing.T) {
	of := func(entries string) string { return `{"catalog": 1, "packages": [` + entries + `]}` }
	for content, want := range map[string]string{
		``:                                   "not a catalog in JSON",
		of("") + "\n{}":                      "not a catalog in JSON: line 2",
		of(`], "revoked": [], "Revoked": [`): `"revoked" appears twice`,
		`{"catalog": 2, "new": 1}`:           "this release reads format 1",
		of(listed + `, "revoked": true}`):    `unknown field "revoked"`,
		of(listed + `, "url": "a/b"}`):       "packages[0].url: is not an http",
		of(listed + "}," + listed + "}"):     "packages[1].pin: is listed twice",
		of(`{"application": "../a"}`):        "3 problems",
	} {
		_, err := catalog.Parse([]byte(content))
		pkgtest.Expect(t, err, want)
	}
}
