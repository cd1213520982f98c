// Package audit keeps the journal: one hash chain for each page and one for
// each workspace, written in the same transaction as what they record.
// Entries name people by id alone, so that erasing a person breaks no chain.
package audit

import (
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/minio/sha256-simd"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// System is the actor of what the host does by itself, or at its operator's command.
const System = "system"

// Source says who acted, and where. Without a page, the entry joins the workspace's chain.
type Source struct{ WorkspaceID, PageID, ActorID string }

// Detail holds an entry's particulars. It never holds content, secrets or personal data.
type Detail map[string]any

// Entry is one link of a chain.
type Entry struct {
	Chain       string            `json:"chain" jsonschema:"the id of the page or workspace"`
	Seq         int64             `json:"seq"`
	At          clock.Time        `json:"at"`
	ActorID     string            `json:"actor_id"`
	Actor       string            `json:"actor" jsonschema:"the actor's current name; not part of the hash"`
	Action      string            `json:"action"`
	Detail      json.RawMessage   `json:"detail"`
	Hash        string            `json:"hash"`
	Page        string            `json:"page,omitempty" jsonschema:"its page's name, or the slug of one that is gone; not part of the hash"`
	PageDeleted bool              `json:"page_deleted,omitempty"`
	Names       map[string]string `json:"names,omitempty" jsonschema:"the name behind each id in detail; not part of the hash"`
}

// PageEntries is the topic on which this host announces the id of each page that it has journalled something about.
const PageEntries = "journal"

// Record appends an entry.
func Record(tx *store.Tx, source Source, action string, detail Detail) {
	entry := Entry{Chain: source.PageID, At: tx.Now(), ActorID: source.ActorID, Action: action, Detail: json.RawMessage("{}")}
	if entry.Chain == "" {
		entry.Chain = source.WorkspaceID
	} else {
		tx.AnnounceHere(PageEntries, source.PageID)
	}
	if detail != nil {
		var err error
		if entry.Detail, err = json.Marshal(detail); err != nil {
			panic(err) // A detail is plain data.
		}
	}
	var previous string
	started := tx.Query(`SELECT length, hash FROM audit_chains WHERE chain = $1`, entry.Chain).First(&entry.Seq, &previous)
	entry.Seq++
	entry.Hash = entry.link(source.WorkspaceID, previous)
	tx.Exec(`INSERT INTO audit_entries (chain, seq, workspace_id, recorded_at, actor_id, action, detail, hash)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		entry.Chain, entry.Seq, source.WorkspaceID, entry.At, entry.ActorID, action, string(entry.Detail), entry.Hash)
	if started {
		tx.Exec(`UPDATE audit_chains SET length = $2, hash = $3 WHERE chain = $1`, entry.Chain, entry.Seq, entry.Hash)
	} else {
		tx.Exec(`INSERT INTO audit_chains (chain, workspace_id, length, hash) VALUES ($1, $2, 1, $3)`, entry.Chain, source.WorkspaceID, entry.Hash)
	}
}

func (e *Entry) link(workspaceID, previous string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s\n%d\n%d\n%s\n%s\n%s",
		previous, workspaceID, e.Chain, e.Seq, int64(e.At), e.ActorID, e.Action, e.Detail))
	return hex.EncodeToString(sum[:])
}
