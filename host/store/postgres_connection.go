package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// silenceLimit ends a connection whose server neither answers nor hangs up.
	silenceLimit = time.Minute
	// maxQueued bounds the statements that wait to share a round trip.
	maxQueued = 64
)

// postgresConnection sends writes together with the next statement whose answer is needed,
// and connects again when a transaction begins.
type postgresConnection struct {
	servers *cluster
	// host is this process's name in notices, and is set only on the writer.
	host   string
	conn   *pgx.Conn
	queued []statement
}

func (c *postgresConnection) begin() (now clocks, err error) {
	open := c.beginReading
	if c.host != "" {
		open = c.beginWriting
	}
	if c.conn != nil && c.servers.isReplaced(c.conn.PgConn()) {
		hangUp(c.conn)
	}
	if c.conn != nil && !c.conn.IsClosed() {
		now, err = open()
		if !errors.Is(err, errUnreachable) {
			return now, err
		}
	}
	if c.conn, err = c.servers.dial(context.Background()); err != nil {
		return now, err
	}
	return open()
}

const databaseTime = `(EXTRACT(EPOCH FROM clock_timestamp()) * 1000)::BIGINT`

func (c *postgresConnection) beginReading() (now clocks, err error) {
	c.queued = append(c.queued, statement{text: `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`})
	err = c.query(statement{text: `SELECT wall, GREATEST(wall, seen) + COALESCE(ahead, 0)
		FROM (SELECT ` + databaseTime + ` AS wall) now LEFT JOIN lease_clock ON TRUE`},
		[]any{&now.wall, &now.lease}, func() bool { return true })
	return now, err
}

func (c *postgresConnection) queue(s statement) error {
	c.queued = append(c.queued, s)
	if len(c.queued) < maxQueued {
		return nil
	}
	return c.flush()
}

func (c *postgresConnection) flush() error {
	if len(c.queued) == 0 {
		return nil
	}
	last := c.queued[len(c.queued)-1]
	c.queued = c.queued[:len(c.queued)-1]
	_, err := c.change(last)
	return err
}

func (c *postgresConnection) change(s statement) (rows int64, err error) {
	err = c.exchange(s, func(results pgx.BatchResults, _ *time.Timer) error {
		tag, err := results.Exec()
		rows = tag.RowsAffected()
		return err
	})
	return rows, err
}

func (c *postgresConnection) query(s statement, columns []any, more func() bool) error {
	return c.exchange(s, func(results pgx.BatchResults, silence *time.Timer) error {
		rows, err := results.Query()
		if err != nil {
			return err
		}
		defer rows.Close()
		return scanRows(rows, columns, func() bool {
			silence.Stop()
			defer silence.Reset(silenceLimit)
			return more()
		})
	})
}

// exchange makes one round trip of the queued statements and last, whose answer it gives to read.
func (c *postgresConnection) exchange(last statement, read func(pgx.BatchResults, *time.Timer) error) (err error) {
	queued := c.queued
	c.queued = nil
	var batch pgx.Batch
	for _, s := range append(slices.Clip(queued), last) {
		batch.Queue(s.text, s.args...)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	silence := time.AfterFunc(silenceLimit, cancel)
	defer silence.Stop()
	results := c.conn.SendBatch(ctx, &batch)
	defer func() {
		if closing := results.Close(); err == nil {
			err = last.blame(closing)
		}
		if err != nil && c.conn.IsClosed() {
			err = fmt.Errorf("%w: %w", errUnreachable, err)
		}
	}()
	for _, s := range queued {
		if _, err := results.Exec(); err != nil {
			return s.blame(err)
		}
	}
	return last.blame(read(results, silence))
}

func (c *postgresConnection) commit(notices []notice) error {
	shared := slices.DeleteFunc(slices.Clone(notices), func(n notice) bool { return n.local })
	if len(shared) > 0 {
		c.queued = append(c.queued, broadcast(c.host, shared))
	}
	return c.exchange(statement{text: `COMMIT`}, func(results pgx.BatchResults, _ *time.Timer) error {
		// To a transaction that has failed, PostgreSQL answers ROLLBACK and no error.
		tag, err := results.Exec()
		if err == nil && tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return err
	})
}

// rollBack fails only with the connection, and that ends the transaction too.
func (c *postgresConnection) rollBack() {
	c.queued = nil
	if c.conn != nil {
		_, _ = c.change(statement{text: `ROLLBACK`})
	}
}

func (c *postgresConnection) close() {
	if c.conn != nil {
		hangUp(c.conn)
	}
}

func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = conn.Close(ctx)
}
