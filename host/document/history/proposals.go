package history

import (
	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// The states of a proposal.
const (
	Open     = "open"
	Accepted = "accepted"
	Rejected = "rejected"
	Stale    = "stale"
)

// Proposal is commands that an agent offers. They are no part of history until a person accepts them.
type Proposal struct {
	ID          string       `json:"id"`
	State       string       `json:"state" jsonschema:"open, accepted, rejected, or stale once it clashes with a later version"`
	Summary     string       `json:"summary"`
	BaseVersion lease.Number `json:"base_version"`
	ContentHash string       `json:"content_hash" jsonschema:"of its commands"`
	AgentID     string       `json:"agent_id"`
	AgentName   string       `json:"agent_name"`
	TaskID      string       `json:"run_id"`
	HumanID     string       `json:"human_id"`
	HumanName   string       `json:"human_name"`
	CreatedAt   clock.Time   `json:"created_at"`
	DecidedAt   clock.Time   `json:"decided_at,omitempty"`
	DecidedBy   string       `json:"decided_by,omitempty"`
	RequestID   string       `json:"-"`
	Pin         string       `json:"-"`
	// Its commands run as Actor, with Seed, and within its task's Mandate as that lay at BaseVersion.
	Actor   *abi.Actor   `json:"-"`
	Seed    int64        `json:"-"`
	Mandate []abi.Region `json:"-"`
	// BaseHash is that of the content that a proposal of native bytes was made on.
	BaseHash string `json:"-"`
}

// HoldsNative reports whether the proposal is native bytes, as in a database of schema 8, and not commands.
func (p Proposal) HoldsNative() bool { return p.Actor == nil }

// Moment is that in which the proposal is drawn, so that every drawing on one version is the same.
func (p Proposal) Moment() abi.Moment { return abi.Moment{Time: int64(p.CreatedAt), Seed: p.Seed} }

// Proposals lists those of a page that meet a condition on o, whose arguments start at $2. The open ones come first, oldest first, and then the latest others.
func Proposals(tx *store.Tx, pageID, condition string, args ...any) []Proposal {
	return store.All(tx.Query(`SELECT o.id, o.state, o.summary, o.base_version, o.content_hash, t.agent_id, t.agent_name, t.id, u.id, u.name,
			o.created_at, o.decided_at, o.decided_by, o.request_id, o.pin, o.base_hash, o.actor, o.seed, o.mandate
		FROM proposals o JOIN tasks t ON t.id = o.task_id JOIN users u ON u.id = t.user_id WHERE o.page_id = $1 AND `+condition+`
		ORDER BY o.state <> 'open', CASE WHEN o.state = 'open' THEN o.created_at ELSE -o.created_at END, o.id LIMIT 50`, append([]any{pageID}, args...)...),
		func(p *Proposal) []any {
			return []any{
				&p.ID, &p.State, &p.Summary, &p.BaseVersion, &p.ContentHash, &p.AgentID, &p.AgentName, &p.TaskID, &p.HumanID, &p.HumanName,
				&p.CreatedAt, &p.DecidedAt, &p.DecidedBy, &p.RequestID, &p.Pin, &p.BaseHash,
				store.JSON{Of: &p.Actor}, &p.Seed, store.JSON{Of: &p.Mandate},
			}
		})
}

// OpenProposals lists those that wait for a decision.
func OpenProposals(tx *store.Tx, pageID string) []Proposal {
	return Proposals(tx, pageID, `o.state = 'open'`)
}

// OpenProposalIDs lists the open proposals that were made on a version, or on a later one.
func OpenProposalIDs(tx *store.Tx, pageID string, from int64) []string {
	return store.Column[string](tx.Query(`SELECT id FROM proposals
		WHERE page_id = $1 AND state = 'open' AND base_version >= $2 ORDER BY id`, pageID, from))
}

// ProposalBytes adds up what a page's proposals hold, whatever their state.
func ProposalBytes(tx *store.Tx, pageID string) (size int64) {
	tx.Query(`SELECT COALESCE(SUM(size), 0) FROM proposals WHERE page_id = $1`, pageID).First(&size)
	return size
}

// Insert stores an open proposal, whose commands are compressed as a standalone checkpoint.
func (p Proposal) Insert(tx *store.Tx, pageID string, commands Checkpoint) {
	tx.Exec(`INSERT INTO proposals (id, page_id, task_id, request_id, summary, pin, base_version, base_hash,
			content_hash, state, created_at, size, data, actor, seed, mandate)
		VALUES ($1, $2, $3, $4, $5, $6, $7, '', $8, 'open', $9, $10, $11, $12, $13, $14)`,
		p.ID, pageID, p.TaskID, p.RequestID, p.Summary, commands.Pin, p.BaseVersion,
		commands.Hash, p.CreatedAt, commands.Size(), commands.data, store.JSON{Of: p.Actor}, p.Seed,
		store.JSON{Of: p.Mandate})
	tx.Announce(pageID, "")
}

// Decide closes an open proposal, and reports whether it was open.
func (p *Proposal) Decide(tx *store.Tx, pageID, state, by string) bool {
	p.State, p.DecidedAt, p.DecidedBy = state, tx.Now(), by
	tx.Announce(pageID, "")
	return tx.Change(`UPDATE proposals SET state = $2, decided_at = $3, decided_by = $4 WHERE id = $1 AND state = 'open'`, p.ID, state, p.DecidedAt, by) > 0
}

// Content reads what the proposal offers.
func (p Proposal) Content(tx *store.Tx) Chain {
	var data []byte
	tx.Query(`SELECT data FROM proposals WHERE id = $1`, p.ID).First(&data)
	return Chain{Checkpoint: Checkpoint{Version: int64(p.BaseVersion), Pin: p.Pin, Hash: p.ContentHash}, deltas: [][]byte{data}}
}
