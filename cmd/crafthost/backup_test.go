package main

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// largeBackup returns one that is larger than a pipe and a reader's buffers together.
func largeBackup(t *testing.T) []byte {
	old, err := os.Open("../../testdata/formats/format-1.backup")
	pkgtest.Expect(t, err)
	defer old.Close()
	data := datadir.Dir(t.TempDir())
	_, err = backup.Restore(t.Context(), old, backup.Target{Data: data, Clock: clock.System{}})
	pkgtest.Expect(t, err)
	s, err := store.Open(data.Path(datadir.Database), clock.System{})
	pkgtest.Expect(t, err)
	defer s.Close()
	noise, _ := io.ReadAll(io.LimitReader(rand.Reader, 1<<20))
	pkgtest.Expect(t, s.Write(t.Context(), func(tx *store.Tx) error {
		tx.Exec(`UPDATE proposals SET data = $1`, noise)
		return nil
	}))
	file, err := exec.Command("crafthost", "backup", "-", "--data", string(data)).Output()
	pkgtest.Expect(t, err)
	return file
}

func expectRefusal(t *testing.T, want string, args ...string) {
	t.Helper()
	if said, err := exec.Command("crafthost", args...).CombinedOutput(); err == nil || !bytes.Contains(said, []byte(want)) {
		t.Fatalf("%s gave %v, want %q in: %s", args[0], err, want, said)
	}
}

func TestAKilledRestoreIsNotServedAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	postgres, err := storetest.NewServer("fsync=off")
	pkgtest.Expect(t, err)
	defer postgres.Close()
	file := largeBackup(t)
	for _, database := range []string{"", postgres.URL("postgres")} {
		data := filepath.Join(t.TempDir(), "data")
		arguments := []string{"restore", "-", "--data", data, "--database", database}
		killed := exec.Command("crafthost", arguments...)
		in, err := killed.StdinPipe()
		pkgtest.Expect(t, err)
		pkgtest.Expect(t, killed.Start())
		_, err = in.Write(file[:len(file)-100])
		pkgtest.Expect(t, err)
		pkgtest.Expect(t, killed.Process.Kill())
		pkgtest.Expect(t, killed.Wait(), "killed")

		expectRefusal(t, "did not finish", "serve", "--data", data, "--listen", "127.0.0.1:0")
		again := exec.Command("crafthost", arguments...)
		again.Stdin = bytes.NewReader(file)
		if said, err := again.CombinedOutput(); err != nil || !bytes.Contains(said, []byte("writer@example.com")) {
			t.Fatalf("the second restore gave %v: %s", err, said)
		}
	}
}

func TestACutStreamNeverTakesABackupsPlace(t *testing.T) {
	t.Parallel()
	file := largeBackup(t)
	// A proxy can end an answer early as if nothing were wrong.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(file[:len(file)/2]) }))
	defer proxy.Close()
	folder := t.TempDir()
	earlier := filepath.Join(folder, "earlier.backup")
	pkgtest.Expect(t, os.WriteFile(earlier, file, 0o600))
	expectRefusal(t, "cut short", "backup", earlier, "--replace", "--server", proxy.URL)
	expectRefusal(t, "cut short", "backup", filepath.Join(folder, "new.backup"), "--server", proxy.URL)
	entries, _ := os.ReadDir(folder)
	if kept, _ := os.ReadFile(earlier); len(entries) != 1 || !bytes.Equal(kept, file) {
		t.Errorf("the folder has %v, and the earlier backup %d of its %d bytes", entries, len(kept), len(file))
	}
}
