package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/crafthost/crafthost/host/store/clock"
)

// Table is a table as the migrations define it, which is the same on either database.
type Table struct {
	Name    string
	Columns []string
	types   []string
}

// tablesAt lists a schema's tables by name. It runs the migrations on a database in memory,
// so that no table of ours is missed, and none that an operator has put beside them is taken.
func tablesAt(schema int64) (tables []Table, err error) {
	if schema == 0 {
		return nil, nil
	}
	if err := requireKnown("the database", schema); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	provider, err := newProvider(goose.DialectSQLite3, db)
	if err == nil {
		_, err = provider.UpTo(context.Background(), schema)
	}
	if err != nil {
		return nil, err
	}
	err = transact(db, `BEGIN`, clock.System{}, func(tx *Tx) error {
		for _, name := range tableNames(tx, false) {
			if name == goose.DefaultTablename {
				continue
			}
			tables = append(tables, Table{
				Name:    name,
				Columns: Column[string](tx.Query(`SELECT name FROM pragma_table_info($1) ORDER BY cid`, name)),
				types:   Column[string](tx.Query(`SELECT type FROM pragma_table_info($1) ORDER BY cid`, name)),
			})
		}
		return nil
	})
	return tables, err
}

func newProvider(dialect goose.Dialect, db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, db, files)
}

// requireKnown accepts 0, the schema of an empty database.
func requireKnown(what string, schema int64) error {
	switch {
	case schema > latestSchema():
		return fmt.Errorf("%s has schema %d, from a newer release; this one knows up to %d", what, schema,
			latestSchema())
	case schema != 0 && schema < FirstSchema:
		return fmt.Errorf("%s has schema %d, from a build before the first release; "+
			"let the first release bring it to schema %d first", what, schema, FirstSchema)
	}
	return nil
}

// tableNames lists the tables that a database really has.
func tableNames(tx *Tx, postgres bool) []string {
	if postgres {
		return Column[string](tx.Query(`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()
			ORDER BY tablename`))
	}
	return Column[string](tx.Query(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
		ORDER BY name`))
}

func schemaOf(tx *Tx) (schema int64) {
	tx.Query(`SELECT MAX(version_id) FROM goose_db_version`).First(&schema)
	return schema
}

// quoted lists identifiers.
func quoted(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }

// transact runs one transaction on either database, without a Store's readers, writer or notices.
func transact(db *sql.DB, opening string, now clock.Clock, work func(*Tx) error) error {
	conn, err := db.Conn(context.Background())
	if err != nil {
		return err
	}
	c := &sqlConnection{conn: conn, opening: opening, statements: map[string]*sql.Stmt{}}
	defer c.close()
	t, err := (&Store{clock: now}).begin(c)
	if err == nil {
		err = t.newTx().run(work)
	}
	if err == nil {
		err = c.commit(nil)
	}
	if err != nil {
		c.rollBack()
	}
	return err
}

// unfinished is a table that is there from the first commit of a Load to its last.
const unfinished = "unfinished_restore"

var errUnfinished = errors.New("a restore into this database did not finish; run `crafthost restore` again")
