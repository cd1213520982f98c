package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"github.com/crafthost/crafthost/host/store/clock"
)

// Inspection is one consistent look at a database that may have any schema, or none.
type Inspection struct {
	*Tx
	// Schema is the database's, or 0 if it has none, and Known the latest of this release.
	Schema, Known int64
	postgres      bool
}

// Inspect runs work on a database without creating, migrating or writing to it. A host may be using it meanwhile.
func Inspect(location string, work func(Inspection) error) error {
	connection, release, err := connectToInspect(location)
	if err != nil {
		return err
	}
	defer release()
	look := Inspection{Known: latestSchema(), postgres: IsPostgres(location)}
	versions := `SELECT 1 FROM sqlite_schema WHERE name = 'goose_db_version'`
	if look.postgres {
		versions = `SELECT 1 WHERE to_regclass('goose_db_version') IS NOT NULL`
	}
	look.Tx = transaction{connection: connection, store: &Store{clock: clock.System{}}}.newTx()
	return look.run(func(tx *Tx) error {
		if tx.Query(versions).Exists() {
			tx.Query(`SELECT COALESCE(MAX(version_id), 0) FROM goose_db_version`).First(&look.Schema)
		}
		if tx.err != nil {
			return tx.err
		}
		return work(look)
	})
}

// connectToInspect returns a connection inside a transaction that only reads.
func connectToInspect(location string) (c connection, release func(), err error) {
	if IsPostgres(location) {
		postgres := &postgresConnection{queued: []statement{{text: `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`}}}
		postgres.servers, err = newCluster(location)
		if err == nil {
			postgres.conn, err = postgres.servers.dial(context.Background())
		}
		return postgres, postgres.close, err
	}
	db, err := openSQLiteToRead(location)
	if err != nil {
		return nil, nil, err
	}
	if c, err = connectSQLite(db, false); err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return c, func() { c.close(); _ = db.Close() }, c.queue(statement{text: `BEGIN`})
}

func openSQLiteToRead(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	settings := "?mode=ro&_busy_timeout=10000"
	// With no log, no host has it open, and even a reader would leave one behind.
	if _, err := os.Stat(path + "-wal"); err != nil {
		settings += "&immutable=1"
	}
	return sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+settings)
}

// Damage returns what SQLite's own checks find, which reads the whole file.
// PostgreSQL checks its pages as it reads them.
func (i Inspection) Damage() []string {
	if i.postgres {
		return nil
	}
	found := Column[string](i.Query(`SELECT integrity_check FROM pragma_integrity_check
		WHERE integrity_check <> 'ok' LIMIT 5`))
	orphans := Column[string](i.Query(`SELECT DISTINCT 'a row of ' || "table" || ' refers to a missing row of ' || parent
			FROM pragma_foreign_key_check LIMIT 5`))
	return append(found, orphans...)
}

// UnsafeSettings names those of PostgreSQL that are off, though a commit needs them to survive a loss of power.
func (i Inspection) UnsafeSettings() []string {
	if !i.postgres {
		return nil
	}
	return Column[string](i.Query(`SELECT name FROM pg_settings
		WHERE name IN ('fsync', 'full_page_writes') AND setting = 'off' ORDER BY name`))
}

// Clock returns the database's calendar time, which for SQLite is this machine's.
func (i Inspection) Clock() clock.Time {
	now := i.store.Now()
	if i.postgres {
		i.Query(`SELECT ` + databaseTime).First(&now)
	}
	return now
}
