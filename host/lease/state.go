package lease

import (
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Duration is how long the exclusive lease lasts without a renewal.
const Duration = 15 * time.Second

// The codes of a refusal by this fence.
const (
	Held  = "lease_held"
	Stale = "stale_generation"
)

// The kinds of holder.
const (
	human = "human"
	agent = "agent"
)

// state is a page's row in leases, read with its holder.
type state struct {
	generation int64
	sessionID  string
	secretHash string
	holder     Holder
	// personID is the holder, or the person whom an agent holds it for.
	personID  string
	abandoned bool
	// remaining is positive only while the holder's admission is live and the lease has not lapsed.
	remaining time.Duration
}

func readState(tx *store.Tx, pageID string) state {
	s := state{holder: Holder{Kind: human}}
	var renewedAt clock.Time
	tx.Query(`SELECT l.generation, l.session_id, l.renewed_at, l.abandoned,
			COALESCE(s.secret_hash, ''), COALESCE(u.id, ''),
			COALESCE(t.agent_name, u.name, ''), COALESCE(t.agent_id, ''), COALESCE(t.id, '')
		FROM leases l LEFT JOIN sessions s ON s.id = l.session_id AND NOT s.retired AND s.expires_at > $2
		LEFT JOIN users u ON u.id = s.user_id LEFT JOIN tasks t ON t.id = s.id WHERE l.page_id = $1`, pageID, tx.Now()).
		First(&s.generation, &s.sessionID, &renewedAt, &s.abandoned, &s.secretHash, &s.personID, &s.holder.DisplayName,
			&s.holder.AgentID, &s.holder.RunID)
	s.holder.ActorID = s.personID
	if s.holder.AgentID != "" {
		s.holder.Kind, s.holder.ActorID = agent, agent+":"+s.holder.AgentID
	}
	if s.personID != "" {
		s.remaining = renewedAt.Add(Duration).Sub(tx.LeaseTime())
	}
	return s
}

func (s state) live() bool { return s.remaining > 0 }

func (s state) heldBy(sessionID string) bool { return s.live() && s.sessionID == sessionID }

func (s state) refuseOthers() *problem.Problem {
	return problem.Conflict(Held,
		"%s is editing this document; try again when they have finished", s.holder.DisplayName).
		With("holder", s.holder).With("holder_kind", s.holder.Kind)
}

// requireHolder refuses unless this admission holds this generation now.
func (s state) requireHolder(sessionID string, generation int64) error {
	switch {
	case s.heldBy(sessionID) && s.generation == generation:
		return nil
	case s.live() && s.sessionID != sessionID:
		return s.refuseOthers()
	}
	return problem.Conflict(Stale,
		"this admission does not hold generation %d of the lease; "+
			"acquire it again and read the latest version", generation)
}

// Holder is who holds the lease, or asks for it.
type Holder struct {
	ActorID     string `json:"actor_id"`
	DisplayName string `json:"display_name"`
	Kind        string `json:"kind" jsonschema:"human or agent"`
	AgentID     string `json:"agent_id,omitempty"`
	RunID       string `json:"run_id,omitempty"`
}

// HandoffRequest is someone's wish to be given the lease.
type HandoffRequest struct {
	RequestID string `json:"request_id"`
	Holder
}

// Status is the lease as one admission sees it.
type Status struct {
	Holder               *Holder          `json:"holder"`
	Mine                 bool             `json:"mine"`
	Generation           *Number          `json:"generation" jsonschema:"null before the first acquisition"`
	ExpiresAt            *clock.Time      `json:"expires_at"`
	AcquiredAt           *clock.Time      `json:"acquired_at" jsonschema:"not recorded, so always null"`
	CanEdit              bool             `json:"can_edit"`
	CanWrite             bool             `json:"can_write" jsonschema:"can_edit, and this admission holds the lease"`
	CanShare             bool             `json:"can_share"`
	CanStopAgent         bool             `json:"can_stop_agent"`
	HandoffRequestedKind *string          `json:"handoff_requested_kind"`
	HandoffRequestedBy   []HandoffRequest `json:"handoff_requested_by" jsonschema:"listed only for the holder"`
	TurnedOff            application.Mode `json:"turned_off,omitempty" jsonschema:"draining or closed, unless the application is on"`
}

// Status reads the lease.
func (h Handle) Status(tx *store.Tx) Status {
	s := readState(tx, h.PageID)
	status := Status{
		Mine: s.heldBy(h.SessionID), CanEdit: h.Can(access.Edit), CanShare: h.Can(access.Share),
		HandoffRequestedBy: []HandoffRequest{},
	}
	status.TurnedOff = h.turnedOff(tx)
	status.CanWrite = status.Mine && status.CanEdit
	if s.generation > 0 {
		status.Generation = new(Number(s.generation))
	}
	if s.live() {
		status.Holder, status.ExpiresAt = &s.holder, new(tx.Now().Add(s.remaining))
		status.CanStopAgent = s.holder.Kind == agent && s.personID == h.UserID && h.Task == nil && status.CanEdit
	}
	if status.Mine {
		status.HandoffRequestedBy = store.All(tx.Query(`SELECT r.id, u.id, u.name, 'human' FROM `+liveRequests+`
			ORDER BY r.created_at, r.id`, h.PageID, tx.Now()),
			func(r *HandoffRequest) []any { return []any{&r.RequestID, &r.ActorID, &r.DisplayName, &r.Kind} })
	}
	if len(status.HandoffRequestedBy) > 0 {
		status.HandoffRequestedKind = new(human)
	}
	return status
}

// liveRequests are the handoff requests r on page $1 whose admissions s are live at $2.
const liveRequests = `handoff_requests r JOIN sessions s ON s.id = r.session_id JOIN users u ON u.id = s.user_id
	WHERE r.page_id = $1 AND NOT s.retired AND s.expires_at > $2`
