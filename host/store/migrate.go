package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// latestSchema is the number of the last migration.
var latestSchema = sync.OnceValue(func() (latest int64) {
	files, _ := migrations.ReadDir("migrations") // They are embedded.
	latest, _ = goose.NumericComponent(files[len(files)-1].Name())
	return latest
})

// withSchema opens a database for work on its schema, which no other host does meanwhile.
func withSchema(location string, work func(*sql.DB, *goose.Provider) error) (err error) {
	open, dialect := openSQLite, goose.DialectSQLite3
	if IsPostgres(location) {
		open, dialect = openPostgres, goose.DialectPostgres
	}
	db, err := open(location)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if dialect == goose.DialectPostgres {
		if _, err := db.Exec(`SELECT pg_advisory_lock(` + writeLock + `)`); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files)
	if err != nil {
		return err
	}
	return work(db, provider)
}

func migrate(_ *sql.DB, provider *goose.Provider) error {
	ctx := context.Background()
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the database's version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema %d, from a newer release; this one knows up to %d", current, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}
