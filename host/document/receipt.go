package document

import (
	"encoding/json"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
)

// Receipt proves that a change is durable.
type Receipt struct {
	PageID        string          `json:"pageId"`
	ApplicationID string          `json:"applicationId"`
	EnginePin     string          `json:"enginePin,omitempty"`
	Version       lease.Number    `json:"version"`
	Epoch         int64           `json:"epoch,omitempty"`
	AttemptID     string          `json:"attemptId,omitempty"`
	Hash          string          `json:"hash,omitempty" jsonschema:"the revision's hash; left out once compaction has deleted the revision"`
	Unchanged     bool            `json:"unchanged,omitempty" jsonschema:"nothing differed from the head, so no version was made"`
	Durability    string          `json:"durability,omitempty" jsonschema:"node: synced to the host's disk; left out of a dry run"`
	Moves         []abi.Move      `json:"moves,omitempty" jsonschema:"where content went, in order"`
	Written       []abi.Region    `json:"written,omitempty"`
	Changed       []abi.Region    `json:"changed,omitempty"`
	Notes         []abi.Note      `json:"notes,omitempty" jsonschema:"what a conversion dropped, or found different"`
	Rebased       json.RawMessage `json:"rebased,omitempty" jsonschema:"the commands as they were run, if a rebase rewrote them"`
	Outdates      []string        `json:"-"`
	// Result is the engine's own, and means nothing to the host.
	Result json.RawMessage `json:"result,omitempty" jsonschema:"what the application has to say about an edit"`
}

// Durable is the durability of every commit.
const Durable = "node"

func newReceipt(at lease.Handle, r history.Revision) Receipt {
	receipt := Receipt{
		PageID: at.PageID, ApplicationID: at.Content.ApplicationID, EnginePin: r.Pin,
		Version: lease.Number(r.Version), Epoch: r.Epoch, AttemptID: r.AttemptID, Hash: r.Hash, Durability: Durable,
		Moves: r.Effects.Moves, Written: r.Effects.Written, Changed: r.Effects.Changed,
		Outdates: r.Effects.Outdates, Notes: r.Effects.Notes, Result: r.Effects.Result,
	}
	if r.Effects.Rebased {
		receipt.Rebased, _ = r.Commands() // The receipt stands even if they are damaged, which verify reports.
	}
	return receipt
}

// preview is the receipt of a dry run, which names the version that it left as it was.
func (d *draft) preview(at lease.Handle) Receipt {
	receipt := Receipt{PageID: at.PageID, ApplicationID: at.Content.ApplicationID, EnginePin: at.Content.Pin, Unchanged: true}
	if d.revision != nil {
		receipt = newReceipt(at, *d.revision)
	}
	receipt.Version, receipt.Durability = lease.Number(at.Content.Version), ""
	return receipt
}

// Binding is an editor's statement of which document, engine and admission it is writing for.
type Binding struct {
	WorkspaceID   string `json:"workspaceId"`
	PageID        string `json:"pageId"`
	ApplicationID string `json:"applicationId"`
	EnginePin     string `json:"enginePin"`
	SessionID     string `json:"sessionId"`
}

func (b *Binding) checkIdentity(at lease.Handle) error {
	switch {
	case b == nil:
		return nil
	case b.WorkspaceID != at.WorkspaceID:
		return mismatch("workspaceId")
	case b.PageID != at.PageID:
		return mismatch("pageId")
	case b.ApplicationID != at.Content.ApplicationID:
		return mismatch("applicationId")
	case b.SessionID != at.SessionID:
		return mismatch("sessionId")
	}
	return nil
}

// checkEngine stands apart because a receipt stays good after an upgrade.
func (b *Binding) checkEngine(at lease.Handle) error {
	if b != nil && b.EnginePin != at.Content.Pin {
		return mismatch("enginePin")
	}
	return nil
}

func mismatch(field string) error {
	return problem.Conflict("binding_mismatch", "%s is not that of this document and admission; read the document again", field)
}
