package store

import (
	"context"
	"database/sql"
	"errors"
)

// sqlConnection is one of database/sql: SQLite's, or either database's outside a Store.
// It keeps its statements prepared, because SQLite's driver has no cache.
type sqlConnection struct {
	conn       *sql.Conn
	opening    string
	statements map[string]*sql.Stmt
}

// maxStatements bounds those that are kept, since each mix of a listing's filters is a statement of its own.
const maxStatements = 400

func connectSQLite(db *sql.DB, writes bool) (connection, error) {
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	c := &sqlConnection{conn: conn, opening: `BEGIN`, statements: map[string]*sql.Stmt{}}
	setUp := `PRAGMA query_only = ON`
	if writes {
		c.opening, setUp = `BEGIN IMMEDIATE`, `PRAGMA cache_size = -16384`
	}
	if err := c.queue(statement{text: setUp}); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

func (c *sqlConnection) prepared(text string) (*sql.Stmt, error) {
	if prepared, found := c.statements[text]; found {
		return prepared, nil
	}
	if len(c.statements) == maxStatements {
		c.closeStatements()
	}
	prepared, err := c.conn.PrepareContext(context.Background(), text) //nolint:sqlclosecheck // close does.
	if err == nil {
		c.statements[text] = prepared
	}
	return prepared, err
}

func (c *sqlConnection) begin() (clocks, error) {
	return clocks{}, c.queue(statement{text: c.opening})
}

func (c *sqlConnection) queue(s statement) error {
	_, err := c.change(s)
	return err
}

func (*sqlConnection) flush() error { return nil }

func (c *sqlConnection) change(s statement) (int64, error) {
	prepared, err := c.prepared(s.text) //nolint:sqlclosecheck // close does.
	if err != nil {
		return 0, s.blame(err)
	}
	result, err := prepared.Exec(s.args...)
	if err != nil {
		return 0, s.blame(err)
	}
	return result.RowsAffected()
}

func (c *sqlConnection) query(s statement, columns []any, more func() bool) error {
	prepared, err := c.prepared(s.text) //nolint:sqlclosecheck // close does.
	if err != nil {
		return s.blame(err)
	}
	rows, err := prepared.Query(s.args...) //nolint:rowserrcheck // scanRows does.
	if err != nil {
		return s.blame(err)
	}
	defer func() { _ = rows.Close() }()
	return s.blame(scanRows(rows, columns, more))
}

func (c *sqlConnection) commit([]notice) error { return c.queue(statement{text: `COMMIT`}) }

// rollBack fails only when SQLite has already ended the transaction.
func (c *sqlConnection) rollBack() { _ = c.queue(statement{text: `ROLLBACK`}) }

func (c *sqlConnection) closeStatements() {
	for _, prepared := range c.statements {
		_ = prepared.Close()
	}
	clear(c.statements)
}

func (c *sqlConnection) close() {
	c.closeStatements()
	_ = c.conn.Close()
}
