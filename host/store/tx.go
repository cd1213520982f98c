package store

import (
	"cmp"
	"crypto/rand"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Tx is one piece of work inside a transaction. Its first SQL failure is
// remembered: later statements do nothing, and Read or Write returns that
// failure whatever the work concluded.
type Tx struct {
	transaction
	now         clock.Time
	err         error
	wrote       bool
	onlyContent bool
	addsContent bool
	scanning    bool
	notices     []notice
}

// Now is the calendar time at which the work began.
func (tx *Tx) Now() clock.Time { return tx.now }

// LeaseTime reads the lease clock, which counts suspend and never steps back.
func (tx *Tx) LeaseTime() clock.Time { return tx.leaseOrigin.Add(tx.store.clock.Steady()) }

// Exec runs a statement that writes. Its arguments must not change until the work ends.
func (tx *Tx) Exec(query string, args ...any) {
	if s, ok := tx.statement(query, args); ok {
		tx.wrote, tx.err = true, tx.connection.queue(s)
	}
}

// Change is Exec that returns the number of rows changed, which costs a round trip on PostgreSQL.
func (tx *Tx) Change(query string, args ...any) (rows int64) {
	if s, ok := tx.statement(query, args); ok {
		tx.wrote = true
		rows, tx.err = tx.connection.change(s)
	}
	return rows
}

var (
	errNotText = problem.BadRequest("a text in this request has a NUL character, or is not UTF-8")
	errNested  = errors.New("a statement ran while another's rows were being read")
)

// statement holds SQLite to what PostgreSQL accepts, and gives both the same plain values.
func (tx *Tx) statement(query string, args []any) (s statement, ok bool) {
	s = statement{query, make([]any, len(args))}
	if tx.scanning && tx.err == nil {
		tx.err = s.blame(errNested)
	}
	for i := 0; i < len(args) && tx.err == nil; i++ {
		s.args[i], tx.err = driver.DefaultParameterConverter.ConvertValue(args[i])
		if text, isText := s.args[i].(string); isText && (strings.IndexByte(text, 0) >= 0 || !utf8.ValidString(text)) {
			tx.err = errNotText
		}
	}
	return s, tx.err == nil
}

// Query describes a SELECT. Statements that write go through Exec or Change.
func (tx *Tx) Query(query string, args ...any) Rows { return Rows{tx, query, args} }

// Rows is a SELECT that has not run yet.
type Rows struct {
	tx    *Tx
	query string
	args  []any
}

// First scans the first row, and reports whether there was one.
func (r Rows) First(columns ...any) (found bool) {
	r.While(func() bool { found = true; return false }, columns...)
	return found
}

// Exists reports whether a query of one column has a row.
func (r Rows) Exists() bool { return r.First(new(any)) }

// While scans each row into columns and calls more, until it returns false. More must not run a statement.
func (r Rows) While(more func() bool, columns ...any) {
	if s, ok := r.tx.statement(r.query, r.args); ok {
		r.tx.scanning = true
		err := r.tx.connection.query(s, columns, more)
		r.tx.scanning, r.tx.err = false, cmp.Or(r.tx.err, err)
	}
}

// All scans every row into the columns of a T. The result is never nil.
func All[T any](r Rows, columns func(*T) []any) []T {
	all := []T{}
	var row, blank T
	r.While(func() bool {
		all, row = append(all, row), blank
		return true
	}, columns(&row)...)
	return all
}

// Column returns every value of a query of one column.
func Column[T any](r Rows) []T { return All(r, func(value *T) []any { return []any{value} }) }

// run turns a panic into a failure, so that one piece of work cannot end the writer.
func (tx *Tx) run(work func(*Tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil && tx.err == nil {
			tx.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if tx.err == nil {
			tx.err = tx.connection.flush()
		}
		if tx.err != nil {
			err = explain(tx.err)
		}
	}()
	return work(tx)
}

// JSON is an argument or a column that is stored as JSON text. To scan, Of must be a pointer.
type JSON struct{ Of any }

// Value implements driver.Valuer.
func (j JSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.Of)
	return string(text), err
}

// Scan implements sql.Scanner.
func (j JSON) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("expected JSON text, found %T", column)
	}
	return json.Unmarshal([]byte(text), j.Of)
}

// NewID returns a random identifier of 130 bits that starts with prefix.
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }
