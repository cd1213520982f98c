package routine

import "github.com/crafthost/crafthost/host/store"

// A held run is pending with no next attempt, so it never falls due.
const (
	heldNote = "it is held after a restore, until an admin resumes the outbox"
	hold     = `UPDATE routine_runs SET next_attempt_at = 0, last_error = $1 WHERE finished_at = 0`
	drop     = `UPDATE routine_runs SET state = 'failed', next_attempt_at = 0, finished_at = $1, last_error = $2 WHERE finished_at = 0`
)

// Hold holds the runs that a restore has brought back, and fails those that would send an agent a task that it has ended.
func Hold(tx *store.Tx) {
	tx.Exec(drop+` AND trigger_key IN (SELECT id FROM tasks)`, tx.Now(), "a restore ended its task")
	tx.Exec(hold, heldNote)
}

// DropHeld fails every held run, and counts them.
func DropHeld(tx *store.Tx) int64 {
	return tx.Change(drop, tx.Now(), "an admin dropped it after a restore")
}

// Release makes every held run due.
func Release(tx *store.Tx) {
	tx.Exec(`UPDATE routine_runs SET next_attempt_at = $1, last_error = '' WHERE finished_at = 0`, tx.Now())
	tx.Announce(outboxTopic, "")
}
