package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/crafthost/crafthost/host/store/clock"
)

//go:embed migrations/*.sql
var migrations embed.FS

// FirstSchema is the number of the first migration, and the schema of the first release.
const FirstSchema = 8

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
	provider, err := newProvider(dialect, db)
	if err != nil {
		return err
	}
	return work(db, provider)
}

// migrate brings a database up to date, unless its schema is unknown or a restore has yet to finish it.
func migrate(db *sql.DB, provider *goose.Provider) error {
	_, postgres := db.Driver().(*stdlib.Driver)
	if err := transact(db, `BEGIN`, clock.System{}, func(tx *Tx) error {
		if slices.Contains(tableNames(tx, postgres), unfinished) {
			return errUnfinished
		}
		return nil
	}); err != nil {
		return err
	}
	return upgrade(provider)
}

func upgrade(provider *goose.Provider) error {
	ctx := context.Background()
	current, _, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the database's version: %w", err)
	}
	if err := requireKnown("the database", current); err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}
