// Package hold keeps a restored host's public links, webhooks and outbox still until an admin has looked at them.
// A backup may bring back what has since been revoked or delivered, and a copy must not act as the original.
package hold

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Status is the hold, and what it covers in all workspaces.
type Status struct {
	Held       bool       `json:"held"`
	RestoredAt clock.Time `json:"restored_at,omitempty"`
	BackedUpAt clock.Time `json:"backed_up_at,omitempty"`
	Links      int64      `json:"links" jsonschema:"public links that are neither revoked nor expired"`
	Webhooks   int64      `json:"webhooks"`
	Runs       int64      `json:"runs" jsonschema:"runs of routines that wait in the outbox"`
}

var errHeld = problem.Unavailable("held",
	"this host was restored from a backup, so its public links and webhooks are paused until an admin resumes them")

// Require refuses while the host is held. It comes before any token is looked up, so that it says nothing about one.
func Require(tx *store.Tx) error {
	if tx.Query(`SELECT 1 FROM holds`).Exists() {
		return errHeld
	}
	return nil
}

// Place starts the hold.
func Place(tx *store.Tx, backedUpAt clock.Time) {
	tx.Exec(`DELETE FROM holds`)
	tx.Exec(`INSERT INTO holds (restored_at, backed_up_at) VALUES ($1, $2)`, tx.Now(), backedUpAt)
	routine.Hold(tx)
}

// Find reads the hold.
func Find(tx *store.Tx) (s Status) {
	s.Held = tx.Query(`SELECT restored_at, backed_up_at FROM holds`).First(&s.RestoredAt, &s.BackedUpAt)
	tx.Query(`SELECT (SELECT COUNT(*) FROM public_links WHERE revoked_at = 0 AND expires_at > $1),
		(SELECT COUNT(*) FROM panel_webhooks WHERE revoked_at = 0), (SELECT COUNT(*) FROM routine_runs WHERE finished_at = 0)`, tx.Now()).
		First(&s.Links, &s.Webhooks, &s.Runs)
	return s
}

// Show is Find for an admin of the host.
func Show(tx *store.Tx, caller access.Caller) (Status, error) {
	if _, err := access.Enter(tx, caller, access.AdministerHost); err != nil {
		return Status{}, err
	}
	return Find(tx), nil
}

// Resumption says what becomes of the outbox.
type Resumption struct {
	DropRuns bool `json:"drop_runs,omitempty" jsonschema:"fail the runs that wait in the outbox, in place of sending them"`
}

// Resume ends the hold. With none in place it changes nothing.
func Resume(tx *store.Tx, caller access.Caller, r Resumption) (Status, error) {
	admin, err := access.Enter(tx, caller, access.AdministerHost)
	if err != nil {
		return Status{}, err
	}
	if tx.Change(`DELETE FROM holds`) > 0 {
		var dropped int64
		if r.DropRuns {
			dropped = routine.DropHeld(tx)
		}
		routine.Release(tx)
		admin.Record(tx, "host.resumed", audit.Detail{"dropped_runs": dropped})
	}
	return Find(tx), nil
}
