package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/pressly/goose/v3"

	"github.com/crafthost/crafthost/host/store/clock"
)

// Source is a whole database to load. It is asked for its tables in the order of Dump.Tables.
type Source interface {
	// Begin moves on to a table.
	Begin(Table) error
	// Row returns the table's next row, or an empty one after its last.
	Row() ([]any, error)
	// End says whether all that came before can be relied on.
	End() error
}

// TablesOf lists the tables of a backup's schema, and refuses a schema that this release does not know.
func TablesOf(schema int64) ([]Table, error) {
	if err := requireKnown("the backup", schema); err != nil {
		return nil, err
	}
	return tablesAt(schema)
}

// Load fills an empty database at a schema, migrates it and runs finish. Until that has committed, Open refuses
// the database and another Load starts over. A failure leaves it empty.
func Load(location string, schema int64, source Source, now clock.Clock, finish func(*Tx) error) error {
	return explain(withSchema(location, func(db *sql.DB, provider *goose.Provider) error {
		db.SetMaxOpenConns(1)
		l := loader{db: db, provider: provider, postgres: IsPostgres(location), clock: now}
		if err := l.unguarded(l.claim); err != nil {
			return err
		}
		err := l.fill(schema, source)
		if err == nil {
			err = l.transact(func(tx *Tx) error {
				tx.Exec(`DROP TABLE ` + unfinished)
				return finish(tx)
			})
		}
		if err != nil {
			_ = l.unguarded(l.discard) // What this leaves is still marked as unfinished.
		}
		return err
	}))
}

type loader struct {
	db       *sql.DB
	provider *goose.Provider
	postgres bool
	clock    clock.Clock
}

func (l loader) transact(work func(*Tx) error) error { return transact(l.db, `BEGIN`, l.clock, work) }

// unguarded is transact without SQLite's foreign keys, which would make a drop cascade.
func (l loader) unguarded(work func(*Tx) error) error {
	if l.postgres {
		return l.transact(work)
	}
	return withoutForeignKeys(l.db, work)
}

func (l loader) claim(tx *Tx) error {
	if err := l.discard(tx); err != nil {
		return err
	}
	if names := tableNames(tx, l.postgres); len(names) > 0 {
		return fmt.Errorf("the database is not empty: it has the table %s; a restore fills only a new or empty one",
			names[0])
	}
	tx.Exec(`CREATE TABLE ` + unfinished + ` (id BIGINT)`)
	return nil
}

// discard drops what an unfinished Load has made, and nothing else.
func (l loader) discard(tx *Tx) error {
	names, made := tableNames(tx, l.postgres), []string{unfinished}
	if !slices.Contains(names, unfinished) {
		return nil
	}
	if slices.Contains(names, goose.DefaultTablename) {
		tables, err := tablesAt(schemaOf(tx))
		if err != nil {
			return err
		}
		made = append(made, goose.DefaultTablename)
		for _, table := range tables {
			made = append(made, table.Name)
		}
	}
	if l.postgres {
		tx.Exec(`DROP TABLE ` + quoted(made...))
		return nil
	}
	for _, name := range made {
		tx.Exec(`DROP TABLE ` + quoted(name))
	}
	return nil
}

func (l loader) fill(schema int64, source Source) error {
	tables, err := TablesOf(schema)
	if err == nil {
		_, err = l.provider.UpTo(context.Background(), schema)
	}
	if err != nil {
		return err
	}
	copyAll := copyToSQLite
	if l.postgres {
		copyAll = copyToPostgres
	}
	if err := copyAll(l.db, tables, source); err != nil {
		return err
	}
	return upgrade(l.provider)
}

// copyTables hands each table's rows to insert, through a function that gives nil after the last.
func copyTables(tables []Table, source Source, insert func(table Table, next func() ([]any, error)) error) error {
	for _, table := range tables {
		if err := source.Begin(table); err != nil {
			return err
		}
		// The driver reports a failure of its source as one of its own.
		var unreadable error
		err := insert(table, func() (row []any, _ error) {
			row, unreadable = source.Row()
			if unreadable != nil || len(row) == 0 {
				return nil, unreadable
			}
			unreadable = table.check(row)
			return row, unreadable
		})
		if unreadable != nil {
			return unreadable
		} else if err != nil {
			return fmt.Errorf("load the table %s: %w", table.Name, err)
		}
	}
	return source.End()
}

// Check reads a source to its end, and loads nothing.
func Check(tables []Table, source Source) error {
	return copyTables(tables, source, func(_ Table, next func() ([]any, error)) error {
		for {
			if row, err := next(); row == nil || err != nil {
				return err
			}
		}
	})
}

var errWrongRow = errors.New("a row does not fit its columns")

func (t Table) check(row []any) error {
	if !slices.EqualFunc(t.types, row, func(name string, value any) bool { return columnTypes[name].fits(value) }) {
		return fmt.Errorf("the table %s: %w", t.Name, errWrongRow)
	}
	return nil
}
