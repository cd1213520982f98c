//go:build unix

package server_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// littered returns a folder of files, beside entries with an extension that are no files.
func littered(t *testing.T, extension string, files map[string][]byte) string {
	folder := t.TempDir()
	entry := func(name string) string { return filepath.Join(folder, name+extension) }
	pkgtest.Expect(t, pkgtest.WriteFiles(folder, files))
	pkgtest.Expect(t, os.Mkdir(entry("folder"), 0o700))
	pkgtest.Expect(t, os.Symlink("nowhere", entry("dangling")))
	pkgtest.Expect(t, os.Symlink(entry("loop"), entry("loop")))
	pkgtest.Expect(t, syscall.Mkfifo(entry("pipe"), 0o600))
	return folder
}

func TestStrayEntriesInFoldersAreSkipped(t *testing.T) {
	t.Parallel()
	notes, log := hosttest.Notes(t), new(lines)
	manifest := *notes.Manifest
	manifest.Version = "9.0.0"
	hollow, err := craftpkg.New(manifest, map[string][]byte{craftpkg.ModuleName: []byte("\x00asm\x01\x00\x00\x00")})
	pkgtest.Expect(t, err)
	archive := pkgtest.Bytes(t, notes)
	h := hosttest.New(t, notes, hollow)
	h.Config.Log = server.Logging{}.To(log)
	h.Config.Packages = littered(t, ".craftpkg", map[string][]byte{
		"._notes.craftpkg": []byte("\x00\x05\x16\x07"), "cut.craftpkg": archive[:len(archive)/2], "empty.craftpkg": {},
		"hollow.craftpkg": pkgtest.Bytes(t, hollow), "notes.craftpkg": archive,
	})
	h.Run()
	h.Owner.Do("GET /applications", nil).Has("0.default_pin", notes.Pin, "0.packages.#", 1)
	for _, name := range []string{"._notes", "cut", "empty", "hollow", "folder", "dangling", "loop", "pipe"} {
		log.await(t, name+".craftpkg")
	}

	samples := littered(t, ".txt", map[string][]byte{"._z.txt": {0}, "bad.page.yaml": {0}, "z.txt": []byte("a=b")})
	pkgtest.Expect(t, h.AddSamples(t.Context(), samples), "bad.page.yaml", "dangling.txt", "loop.txt", "pipe.txt")
	h.Owner.Do("GET /pages/z/craft/export?fileName=a.txt", nil).Holds("a=b\n")
}
