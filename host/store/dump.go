package store

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pressly/goose/v3"

	"github.com/crafthost/crafthost/host/store/clock"
)

// Dump is one consistent view of a whole database.
type Dump struct {
	*Tx
	Schema int64
	Tables []Table
}

// ReadWhole runs work on a database that it opens itself. It neither migrates nor writes, and makes no server wait.
func ReadWhole(location string, work func(Dump) error) error {
	open, opening := openPostgres, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`
	if !IsPostgres(location) {
		if _, err := os.Stat(location); err != nil {
			return fmt.Errorf("there is no database: %w", err)
		}
		open, opening = openSQLite, `BEGIN`
	}
	db, err := open(location)
	if err != nil {
		return err
	}
	defer db.Close()
	return transact(db, opening, clock.System{}, func(tx *Tx) error { return dump(tx, IsPostgres(location), work) })
}

// Whole turns work on a Dump into work for Read.
func (s *Store) Whole(work func(Dump) error) func(*Tx) error {
	return func(tx *Tx) error { return dump(tx, s.Shared(), work) }
}

// withoutTimeouts lifts, for one transaction, the limits that an operator has set with requests in mind.
const withoutTimeouts = `SELECT set_config(name, '0', TRUE) FROM pg_settings
	WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')`

func dump(tx *Tx, postgres bool, work func(Dump) error) (err error) {
	if postgres {
		tx.Exec(withoutTimeouts)
	}
	switch names := tableNames(tx, postgres); {
	case slices.Contains(names, unfinished):
		return errUnfinished
	case !slices.Contains(names, goose.DefaultTablename):
		return errors.New("no host has used this database")
	}
	d := Dump{Tx: tx, Schema: schemaOf(tx)}
	if d.Tables, err = tablesAt(d.Schema); err != nil {
		return err
	}
	return work(d)
}

// field is one column of the row in hand.
type field interface {
	sql.Scanner
	driver.Valuer
}

// columnTypes are those that mean the same on both databases: how to read one, and whether a value fits it.
var columnTypes = map[string]struct {
	newField func() field
	fits     func(any) bool
}{
	"BIGINT":  {newField[int64], isA[int64]},
	"BOOLEAN": {newField[bool], isA[bool]},
	"TEXT":    {newField[string], isA[string]},
	"BYTEA":   {newField[[]byte], isA[[]byte]},
}

func newField[T any]() field { return new(sql.Null[T]) }

func isA[T any](value any) bool {
	_, is := value.(T)
	return is || value == nil
}

// Each gives every row of a table to visit, one at a time, as nil, int64, bool, string and []byte.
func (d Dump) Each(table Table, visit func(row []any) error) (err error) {
	fields, row := make([]any, len(table.Columns)), make([]any, len(table.Columns))
	for i, name := range table.types {
		columnType, known := columnTypes[name]
		if !known {
			return fmt.Errorf("%s.%s has the type %s, which cannot be dumped", table.Name, table.Columns[i], name)
		}
		fields[i] = columnType.newField()
	}
	d.Query(`SELECT `+quoted(table.Columns...)+` FROM `+quoted(table.Name)).While(func() bool {
		for i := range fields {
			row[i], _ = fields[i].(field).Value() // These four types are values already.
		}
		err = visit(row)
		return err == nil
	}, fields...)
	return cmp.Or(err, d.err)
}
