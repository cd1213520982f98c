package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/crafthost/crafthost/host/store/clock"
)

// Both databases take the rows in one transaction, and check foreign keys once at its end, so that no order matters.
// Each table is emptied first, in case a migration has put rows in it.

// copyToSQLite leaves out the write-ahead log meanwhile, which would write every page twice.
func copyToSQLite(db *sql.DB, tables []Table, source Source) error {
	if _, err := db.Exec(`PRAGMA journal_mode = DELETE; PRAGMA cache_size = -32768`); err != nil {
		return err
	}
	err := withoutForeignKeys(db, func(tx *Tx) error {
		err := copyTables(tables, source, func(table Table, next func() ([]any, error)) error {
			tx.Exec(`DELETE FROM ` + quoted(table.Name))
			values := `?` + strings.Repeat(`, ?`, len(table.Columns)-1)
			insert := `INSERT INTO ` + quoted(table.Name) + ` (` + quoted(table.Columns...) + `) VALUES (` + values + `)`
			for tx.err == nil {
				row, err := next()
				if row == nil || err != nil {
					return err
				}
				// The values are plain already, so this skips what Exec would do to each.
				tx.err = tx.connection.queue(statement{insert, row})
			}
			return tx.err
		})
		var table, parent string
		if err == nil && tx.Query(`SELECT "table", parent FROM pragma_foreign_key_check`).First(&table, &parent) {
			return fmt.Errorf("a row of the table %s refers to one that %s lacks", table, parent)
		}
		return err
	})
	_, resetting := db.Exec(`PRAGMA journal_mode = WAL`)
	return cmp.Or(err, resetting)
}

// withoutForeignKeys runs a transaction on a SQLite pool of one connection.
func withoutForeignKeys(db *sql.DB, work func(*Tx) error) error {
	if _, err := db.Exec(`PRAGMA foreign_keys = OFF`); err != nil {
		return err
	}
	err := transact(db, `BEGIN`, clock.System{}, work)
	_, resetting := db.Exec(`PRAGMA foreign_keys = ON`)
	return cmp.Or(err, resetting)
}

// foreignKeys gives the statements that drop the foreign keys, and those that add them again.
const foreignKeys = `SELECT string_agg(format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname), ';'),
		string_agg(format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)), ';' ORDER BY oid)
	FROM pg_constraint WHERE contype = 'f' AND connamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())`

func copyToPostgres(db *sql.DB, tables []Table, source Source) error {
	ctx := context.Background()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		return pgx.BeginFunc(ctx, driverConn.(*stdlib.Conn).Conn(), func(tx pgx.Tx) error {
			var drop, add string
			err := tx.QueryRow(ctx, foreignKeys).Scan(&drop, &add)
			if err == nil {
				_, err = tx.Exec(ctx, withoutTimeouts+`;`+drop)
			}
			if err == nil {
				err = copyTables(tables, source, func(table Table, next func() ([]any, error)) error {
					return copyIn(ctx, tx, table, next)
				})
			}
			if err == nil {
				_, err = tx.Exec(ctx, add)
			}
			return err
		})
	})
}

// copyIn also gives the planner its figures, which a host would otherwise start without.
func copyIn(ctx context.Context, tx pgx.Tx, table Table, next func() ([]any, error)) error {
	_, err := tx.Exec(ctx, `TRUNCATE `+quoted(table.Name))
	if err == nil {
		_, err = tx.CopyFrom(ctx, pgx.Identifier{table.Name}, table.Columns, pgx.CopyFromFunc(next))
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Where != "" {
		return fmt.Errorf("%w (%s)", err, refusal.Where)
	}
	if err == nil {
		_, err = tx.Exec(ctx, `ANALYZE `+quoted(table.Name))
	}
	return err
}
