package store

import (
	"errors"
	"time"

	"github.com/crafthost/crafthost/host/api/problem"
)

const (
	// writeLock is the key of the advisory lock that gives hosts their turns to write. It spells "crft".
	writeLock = `1668441716`
	// turnLimit is how long a group waits for its turn.
	turnLimit = 30 * time.Second
)

// advanceClocks adds each step back of the database's calendar to the lease clock's lead over it.
const advanceClocks = `INSERT INTO lease_clock AS c (id, seen, ahead) VALUES (1, ` + databaseTime + `, 0)
	ON CONFLICT (id) DO UPDATE SET seen = excluded.seen, ahead = c.ahead + GREATEST(c.seen - excluded.seen, 0)
	RETURNING seen, seen + ahead, (SELECT MAX(version_id) FROM goose_db_version)`

// evictStalled ends the transaction of a host that has stopped in its turn, because it is paused or cut off.
// Nothing of it was acknowledged. A migration holds the lock between transactions too, and is never this silent.
const evictStalled = `SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
	WHERE locktype = 'advisory' AND objid = ` + writeLock + ` AND granted AND datname = current_database()
	AND wait_event_type = 'Client' AND state_change < clock_timestamp() - INTERVAL '5 seconds'`

var errNoTurn = errors.New("another host has kept the turn to write")

// beginWriting waits for this host's turn. Each statement after that sees all that the others committed.
func (c *postgresConnection) beginWriting() (now clocks, err error) {
	for started := time.Now(); time.Since(started) < turnLimit; {
		var schema int64
		c.queued = append(c.queued,
			statement{text: `BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE`},
			statement{text: `SELECT set_config('lock_timeout', '1s', TRUE), pg_advisory_xact_lock(` + writeLock + `), set_config('lock_timeout', '0', TRUE)`})
		err = c.query(statement{text: advanceClocks}, []any{&now.wall, &now.lease, &schema}, func() bool {
			return true
		})
		if err == nil && schema > latestSchema() {
			err = problem.Unavailable("host_outdated",
				"a newer release has upgraded the database; this host must be upgraded before it can write")
		}
		if !hasState(err, lockNotAvailable) {
			return now, err
		}
		c.rollBack()
		if _, err := c.change(statement{text: evictStalled}); err != nil {
			return now, err
		}
	}
	return now, errNoTurn
}
