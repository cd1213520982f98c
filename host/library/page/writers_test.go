package page_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestNoOtherPackageWritesThePagesTable(t *testing.T) {
	writes := regexp.MustCompile(`\b(UPDATE|INSERT\s+INTO|DELETE\s+FROM)\s+"?pages\b`)
	host := os.DirFS("../..")
	var writers []string
	err := fs.WalkDir(host, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(host, name)
		if writes.Match(source) {
			writers = append(writers, path.Dir(name))
		}
		return err
	})
	writers = slices.Compact(writers)
	if err != nil || !slices.Equal(writers, []string{"library/page"}) {
		t.Errorf("the table pages is written by %v (%v)", writers, err)
	}
}
