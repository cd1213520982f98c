package panel

import (
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/library/inbox"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxRunsPerHour bounds each automatic trigger, so that routines which feed each other cannot loop freely.
const maxRunsPerHour = 60

const causeRefresh = "refresh"

// run describes a run of a routine that the panel sets off. Its RoutineID is empty if the routine is gone.
func (r *row) run(tx *store.Tx, slug, cause, which string) routine.Run {
	found, _ := routine.Find(tx, r.workspaceID, slug)
	produces := store.Column[string](tx.Query(`SELECT name FROM panels WHERE page_id = $1 AND routine_id = $2
		ORDER BY place`, r.pageID, found.ID))
	return routine.Run{
		Message: routine.Message{Routine: slug, Cause: cause, Page: r.pageSlug, Panel: r.ID, Produces: produces},
		ActorID: audit.System, PageID: r.pageID, PanelID: r.key, RoutineID: found.ID,
		Trigger: cause + " " + r.key + " " + which,
	}
}

// setOff starts a routine, unless the same trigger's last run has yet to be sent, and so will answer for this one too.
func (r *row) setOff(tx *store.Tx, slug, cause, reason string) {
	if slug == "" {
		return
	}
	run := r.run(tx, slug, cause, slug+" "+reason)
	run.Reason = reason
	switch recent := run.Recent(tx); {
	case recent.Unsent > 0:
	case recent.All >= maxRunsPerHour:
		r.record(tx, audit.System, "routine.skipped", audit.Detail{"routine": slug, "cause": cause})
		r.post("pages.routine_failed",
			fmt.Sprintf("The routine %s was not run, because it has reached the limit of %d runs an hour.",
				slug, maxRunsPerHour)).ToOwner(tx)
	default:
		run.Enqueue(tx)
	}
}

func (r *row) post(kind, message string) inbox.Post {
	return inbox.Post{
		WorkspaceID: r.workspaceID, PageID: r.pageID, Panel: r.ID, Kind: kind, ActorID: audit.System, Message: message,
	}
}

// refresh runs the producer of each panel that waits for an event, and of those that are named.
func refresh(tx *store.Tx, panels []row, event string, named ...string) {
	for i := range panels {
		if panel := &panels[i]; panel.Refresh == event || slices.Contains(named, panel.ID) {
			panel.setOff(tx, producingRoutine(&panel.Panel), causeRefresh, event)
		}
	}
}

// holding is a gate whose condition has held since some push.
type holding struct {
	Since clock.Time `json:"since"`
	Fired bool       `json:"fired,omitempty"`
}

// sense moves the panel's gates on by one payload.
// A gate fires once, and is armed again by a payload that does not meet it.
// Unless the panel was fresh until now, nobody knows that a condition held meanwhile, so its wait starts over.
func (r *row) sense(tx *store.Tx, payload []byte, unbroken bool) {
	if r.pulse.Failure != "" {
		return
	}
	before, writes := r.gates, []string(nil)
	r.gates = map[string]holding{}
	for i, gate := range r.Wake {
		if condition, _ := definition.ParseCondition(gate.When); !condition.Holds(payload) {
			continue
		}
		key := definition.Key(gate)
		state, held := before[key]
		if !held || !unbroken {
			state.Since = tx.Now()
		}
		if !state.Fired && tx.Now().Sub(state.Since) >= gate.Hold() {
			state.Fired, writes = true, append(writes, gate.Writes)
			r.fire(tx, i, gate)
		}
		r.gates[key] = state
	}
	if writes != nil {
		refresh(tx, rowsOf(tx, r.pageID), definition.OnWake, writes...)
	}
}

func (r *row) fire(tx *store.Tx, place int, gate definition.Gate) {
	r.record(tx, audit.System, "page.wake.fired", audit.Detail{"gate": place, "seq": r.seq})
	if gate.Agent != "" {
		r.post("pages.wake", "The panel meets its condition: "+gate.When).ToCrew(tx, gate.Agent.Name())
	}
	r.setOff(tx, gate.Routine, "wake", gate.When)
}
