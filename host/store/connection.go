package store

import (
	"fmt"
	"strings"

	"github.com/crafthost/crafthost/host/store/clock"
)

// connection runs one transaction at a time on either database. Its statements
// are never cancelled for a caller: an interrupted one can end the transaction unseen.
type connection interface {
	// begin starts a transaction. The writer's excludes every other writer, on any host.
	begin() (clocks, error)
	// queue may hold the statement back, to send it with the next. Its failure is then that one's.
	queue(statement) error
	flush() error
	change(statement) (rows int64, err error)
	query(s statement, columns []any, more func() bool) error
	// commit tells the other hosts of the notices too.
	commit([]notice) error
	rollBack()
	close()
}

// clocks is a database's own time, and zero for one that has none.
type clocks struct{ wall, lease clock.Time }

type statement struct {
	text string
	args []any
}

// blame names the statement in its error, without its arguments.
func (s statement) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%.60s: %w", strings.Join(strings.Fields(s.text), " "), err)
}

type cursor interface {
	Next() bool
	Scan(columns ...any) error
	Err() error
}

func scanRows(rows cursor, columns []any, more func() bool) error {
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil || !more() {
			return err
		}
	}
	return rows.Err()
}
