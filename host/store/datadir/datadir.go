// Package datadir names the files in a host's data folder, for the server and for clients on its machine.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/internal/wholefile"
)

// Default is the folder of a server and its clients when none is named.
const Default Dir = "data"

// The files in the folder.
const (
	Database     = "crafthost.db"
	AdminToken   = "admin-token"
	ServerURL    = "server-url"
	CompiledCode = "compiled"
	DatabaseURL  = "database-url"
	lockFile     = "server.lock"
)

// Dir is the path of a data folder.
type Dir string

// Path returns the path of a file in the folder.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// Read returns the one line in a file.
func (d Dir) Read(name string) (string, error) {
	content, err := os.ReadFile(d.Path(name))
	return strings.TrimSpace(string(content)), err
}

// Write replaces a file with one line that only the server's user can read.
func (d Dir) Write(name, line string) error {
	return wholefile.Write(d.Path(name), []byte(line+"\n"), 0o600)
}

// Claim creates the folder and keeps every other server out of it, until release is called or the process ends.
func (d Dir) Claim() (release func() error, err error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	// A client holds the lock for an instant when it looks for a server.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	lock := flock.New(d.Path(lockFile))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another server is using the data folder %s", d)
	} else if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	forgetURL := func() error { return os.RemoveAll(d.Path(ServerURL)) }
	release = func() error { return errors.Join(forgetURL(), lock.Close()) }
	if err := forgetURL(); err != nil {
		return nil, errors.Join(err, release())
	}
	return release, nil
}

// IsServed reports whether a server has claimed the folder. It may still be starting.
func (d Dir) IsServed() bool {
	lock := flock.New(d.Path(lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Database returns where the folder's database is: at the URL that is named, at the one
// that it remembers, or in its own SQLite file.
func (d Dir) Database(named string) (location string, err error) {
	if named == "" {
		location, err = d.Read(DatabaseURL)
		if errors.Is(err, fs.ErrNotExist) {
			return d.Path(Database), nil
		}
		return location, err
	}
	if !store.IsPostgres(named) {
		return "", errors.New("--database takes a postgres:// URL; without it, the data folder holds a SQLite database")
	}
	if _, err := os.Stat(d.Path(Database)); err == nil {
		return "", fmt.Errorf("the data folder %s has a SQLite database; to move it to PostgreSQL, "+
			"run `crafthost backup` and then `crafthost restore --database` with a new folder", d)
	}
	return named, nil
}

// RememberDatabase makes a URL the folder's database, so that a later command never starts an empty one in its place.
func (d Dir) RememberDatabase(named string) error {
	if named == "" {
		return nil
	}
	return d.Write(DatabaseURL, named)
}
