package page

import (
	"fmt"
	"time"

	"github.com/crafthost/crafthost/host/store/clock"
)

// State says how far a panel's data can be trusted. It is worked out at each read, and never stored.
type State string

// The states.
const (
	Fresh         State = "fresh"
	Stale         State = "stale"
	Failed        State = "failed"
	NeverProduced State = "never_produced"
)

// Pulse is what a panel's state follows from.
type Pulse struct {
	// CrewID is empty once the crew is gone.
	CrewID       string
	ProducerGone bool
	// Failure says why the producer's last push or run failed, if it did.
	Failure    string
	ProducedAt clock.Time
	SLASeconds int64
}

const producerGone = `n.registered AND n.routine_id IS NULL AND n.agent_id IS NULL`

// PulseColumns selects the Pulse of a panel n.
const PulseColumns = `COALESCE(n.crew_id, ''), ` + producerGone + `, n.failure, n.produced_at, n.sla_seconds`

// Columns returns the places for PulseColumns, followed by more.
func (p *Pulse) Columns(more ...any) []any {
	return append([]any{&p.CrewID, &p.ProducerGone, &p.Failure, &p.ProducedAt, &p.SLASeconds}, more...)
}

// State returns the state at a moment.
func (p *Pulse) State(now clock.Time) State {
	switch {
	case p.CrewID == "" || p.ProducerGone || p.Failure != "":
		return Failed
	case p.ProducedAt == 0:
		return NeverProduced
	case p.FreshFor(now) <= 0:
		return Stale
	}
	return Fresh
}

// stateAt is State in SQL, for a panel n.
func stateAt(now string) string {
	return fmt.Sprintf(`CASE WHEN n.crew_id IS NULL OR %s OR n.failure <> '' THEN '%s' WHEN n.produced_at = 0 THEN '%s'
		WHEN n.produced_at + n.sla_seconds * 1000 <= %s THEN '%s' ELSE '%s' END`,
		producerGone, Failed, NeverProduced, now, Stale, Fresh)
}

// FreshFor returns the time until the newest data is as old as the SLA.
func (p *Pulse) FreshFor(now clock.Time) time.Duration {
	return time.Duration(p.SLASeconds)*time.Second - now.Sub(p.ProducedAt)
}

// Rollup sums up a page's panels. A sealed one is counted, but its state and times are left out.
type Rollup struct {
	PanelCount     int        `json:"panel_count"`
	PanelStates    Counts     `json:"panel_states"`
	State          State      `json:"state,omitempty" jsonschema:"the worst of failed, stale, never_produced and fresh"`
	LastProducedAt clock.Time `json:"last_produced_at,omitempty" jsonschema:"the latest push, which updated_at leaves out"`
}

// Counts is how many panels are in each state.
type Counts struct {
	Fresh         int `json:"fresh"`
	Stale         int `json:"stale"`
	Failed        int `json:"failed"`
	NeverProduced int `json:"never_produced"`
}

var worstFirst = []State{Failed, Stale, NeverProduced, Fresh}

func (c *Counts) of(state State) *int {
	switch state {
	case Failed:
		return &c.Failed
	case Stale:
		return &c.Stale
	case NeverProduced:
		return &c.NeverProduced
	}
	return &c.Fresh
}

// Add counts one panel.
func (r *Rollup) Add(pulse *Pulse, visible bool, now clock.Time) {
	r.PanelCount++
	if !visible {
		return
	}
	*r.PanelStates.of(pulse.State(now))++
	r.LastProducedAt = max(r.LastProducedAt, pulse.ProducedAt)
	for _, r.State = range worstFirst {
		if *r.PanelStates.of(r.State) > 0 {
			return
		}
	}
}
