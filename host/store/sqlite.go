package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Settings is the query string that configures every SQLite connection.
const Settings = "_busy_timeout=10000&_foreign_keys=1&_journal_mode=WAL&_synchronous=FULL" +
	"&_pragma=fullfsync(1)&_pragma=secure_delete(FAST)&_pragma=temp_store(MEMORY)" +
	"&_pragma=journal_size_limit(67108864)&_pragma=wal_autocheckpoint(4000)"

// Where fdatasync is missing, commits use fsync, which is as safe.
func init() { _, _ = sqlite.Fdatasync(true) }

func openSQLite(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite gives its other files the permissions of this one.
	// Opening one that exists could drop this process's locks on it.
	if created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = created.Close() // Nothing was written.
	}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+Settings)
	if err != nil {
		return nil, err
	}
	// The driver ignores SQLite's answer when it asks for WAL.
	var mode string
	if err = db.QueryRow(`PRAGMA journal_mode`).Scan(&mode); err == nil && mode != "wal" {
		err = errors.New("its file system does not support a write-ahead log")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the database %s: %w", path, err), db.Close())
	}
	return db, nil
}

// IsDiskFull reports whether a database, or any other file, could not be written for lack of room.
func IsDiskFull(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		// The second is a failure to grow the log's index.
		return failure.Code()&0xff == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE
	}
	return hasState(err, diskFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
