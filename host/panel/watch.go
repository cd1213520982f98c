package panel

import (
	"context"
	"fmt"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/store"
)

// NoteLapses reports each panel that has turned stale or failed, or has recovered, with no push to show it.
// A panel's state never waits for this; only the notices and on_failure do.
func (s *Service) NoteLapses(ctx context.Context) error {
	keys, err := store.Reading(ctx, s.store, func(tx *store.Tx) (keys []string, _ error) {
		var pulse page.Pulse
		var key string
		var lapsed bool
		tx.Query(`SELECT `+page.PulseColumns+`, n.id, n.lapsed FROM panels n JOIN pages p ON p.id = n.page_id
			WHERE p.deleted_at = 0`).While(func() bool {
			if lapses(pulse.State(tx.Now())) != lapsed {
				keys = append(keys, key)
			}
			return true
		}, pulse.Columns(&key, &lapsed)...)
		return keys, nil
	})
	// One at a time, so that edits can commit in between.
	for ; len(keys) > 0 && err == nil; keys = keys[1:] {
		err = s.store.Write(ctx, func(tx *store.Tx) error {
			for _, panel := range rows(tx, `n.id = $1`, keys[0]) {
				panel.noteLapse(tx)
			}
			return nil
		})
	}
	return err
}

func lapses(state page.State) bool { return state == page.Stale || state == page.Failed }

// noteLapse acts once when a lapse begins, and once when it ends.
func (r *row) noteLapse(tx *store.Tx) {
	state := r.pulse.State(tx.Now())
	if lapses(state) == r.lapsed {
		return
	}
	tx.Exec(`UPDATE panels SET lapsed = $2 WHERE id = $1`, r.key, !r.lapsed)
	tx.Announce(r.pageID, r.ID)
	if r.lapsed {
		r.record(tx, audit.System, "page.panel.recovered", audit.Detail{})
		return
	}
	r.record(tx, audit.System, "page.panel."+string(state), audit.Detail{})
	message := "The panel is stale: no data came within its SLA."
	if state == page.Failed {
		message = "The panel has failed: " + reasonOf(&r.Panel, &r.pulse) + "."
	}
	r.post("pages.stale", message).ToOwner(tx)
	if r.OnFailure == nil {
		return
	}
	if r.OnFailure.Issue != "" {
		r.post("pages.issue", message).ToCrew(tx, r.OnFailure.Issue.Name())
	}
	r.setOff(tx, r.OnFailure.Routine, "failure", string(state))
}

// RunFailed tells a page's owner that a run could not be delivered. A panel that was waiting for that run has failed.
func RunFailed(tx *store.Tx, run routine.Run) {
	failure := fmt.Sprintf("routine %s could not be run: %s", run.Routine, run.LastError)
	for _, panel := range rows(tx, `n.id = $1`, run.PanelID) {
		panel.post("pages.routine_failed", "The "+failure+".").ToOwner(tx)
		if run.Cause == causeRefresh && panel.pulse.ProducedAt < run.CreatedAt {
			panel.pulse.Failure = "the " + failure
			tx.Exec(`UPDATE panels SET failure = $2 WHERE id = $1`, panel.key, panel.pulse.Failure)
			panel.noteLapse(tx)
		}
	}
}
