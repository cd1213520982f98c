package soak

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store/datadir"
)

// backups runs `crafthost backup`, reading the database itself and asking the server in turn.
type backups struct {
	host   *host
	folder string
	// witness is a document that changes meanwhile.
	witness api.OnPage
	// written is the last backup that succeeded, and tried a later one that did not. Each is forgotten once it is checked.
	written, tried            *backupFile
	begun, succeeded, checked int
}

type backupFile struct {
	path string
	// least is the witness's version before the backup began.
	least lease.Number
}

func (b *backups) step(ctx context.Context, c caller) error {
	status, err := call(c, api.DocumentStatus, b.witness)
	if err != nil {
		return err
	}
	b.begun++
	b.tried = &backupFile{filepath.Join(b.folder, fmt.Sprint(b.begun, ".backup")), status.Version}
	source := []string{"--data", string(b.host.data)}
	if b.begun%2 == 0 {
		source = []string{"--server", c.Server}
	}
	if err := run(ctx, []string{"CRAFTHOST_TOKEN=" + c.Token}, append([]string{"backup", b.tried.path}, source...)...); err != nil {
		return err
	}
	if b.written != nil {
		err = os.Remove(b.written.path)
	}
	b.written, b.tried = b.tried, nil
	b.succeeded++
	return err
}

// checkSurvived wants a backup that was cut off to be absent, or as good as any.
func (b *backups) checkSurvived(c caller) {
	if b.tried != nil {
		if _, err := os.Stat(b.tried.path); err == nil {
			b.restore(b.tried, func(caller) {})
		}
	}
	if b.written != nil {
		b.restore(b.written, func(caller) {})
	}
	b.written, b.tried = nil, nil
	pkgtest.Expect(c.t, os.RemoveAll(b.folder))
}

func (b *backups) checkWhole(caller) string {
	return fmt.Sprintf("%d backups written, %d restored and served", b.succeeded, b.checked)
}

// restore serves a backup from a new folder for as long as it takes to inspect it.
func (b *backups) restore(file *backupFile, inspect func(caller)) {
	t := b.host.t
	restored := newHost(t, t.TempDir())
	defer os.RemoveAll(string(restored.data))
	defer restored.kill()
	pkgtest.Expect(t, run(t.Context(), nil, "restore", file.path, "--data", string(restored.data)))
	pkgtest.Expect(t, os.Symlink(b.host.data.Path(datadir.CompiledCode), restored.data.Path(datadir.CompiledCode)))
	restored.token = b.host.token
	c := restored.start().owner()
	if head := must(c, api.DocumentStatus, b.witness).Version; head < file.least {
		t.Fatalf("a backup that began after version %d has version %d", file.least, head)
	}
	c.verifyPackages()
	c.verifyJournal()
	inspect(c)
	b.checked++
}
