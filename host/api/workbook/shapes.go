package workbook

import (
	"encoding/json"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api"
)

// The inputs of the workbook routes.
type (
	// Mutation names a change and what it was made on.
	Mutation struct {
		MutationID string `json:"mutation_id"`
		BaseRev    *int64 `json:"base_rev"`
		Generation *int64 `json:"generation" jsonschema:"the document's epoch; 0 for an empty page"`
	}
	// ImportRequest replaces a workbook.
	ImportRequest struct {
		api.OnPage
		Mutation
		MandateID string `json:"mandate_id,omitempty" jsonschema:"accepted and not used: a person needs no mandate"`
		Command   struct {
			Kind     string          `json:"kind" jsonschema:"import"`
			Snapshot json.RawMessage `json:"snapshot"`
		} `json:"command"`
	}
	// EditRequest is one batch from an editor session.
	EditRequest struct {
		api.OnPage
		SessionID string `json:"session_id"`
		Mutation
		Ops json.RawMessage `json:"ops" jsonschema:"an array of at most 10000 commands"`
	}
	// NewEditor names a member who may edit.
	NewEditor struct {
		api.OnPage
		Editor  string `json:"editor" jsonschema:"the member's email or id"`
		Publish bool   `json:"publish,omitempty" jsonschema:"accepted and not needed"`
	}
)

// The outputs of the workbook routes.
type (
	// EmptyPage is a page that waits for its workbook.
	EmptyPage struct {
		PageID string `json:"page_id"`
		Slug   string `json:"slug"`
		Name   string `json:"name"`
	}
	// Head is the head of a workbook.
	Head struct {
		PageID       string          `json:"page_id"`
		Rev          int64           `json:"rev"`
		Generation   int64           `json:"generation"`
		StructureRev int64           `json:"structure_rev" jsonschema:"the latest revision that replaced the whole workbook"`
		Snapshot     json.RawMessage `json:"snapshot"`
	}
	// Receipt proves that a mutation is durable.
	Receipt struct {
		PageID     string          `json:"page_id"`
		MutationID string          `json:"mutation_id"`
		Rev        int64           `json:"rev"`
		Generation int64           `json:"generation"`
		Hash       string          `json:"hash"`
		Unchanged  bool            `json:"unchanged,omitempty"`
		Durability string          `json:"durability"`
		Effects    []abi.Region    `json:"effects" jsonschema:"what was written, without what was recalculated"`
		Result     json.RawMessage `json:"result,omitempty" jsonschema:"the cells that break a rule, or came out as errors"`
	}
	// OperationStatus is a receipt, and where the workbook stands now.
	OperationStatus struct {
		Receipt    Receipt `json:"receipt"`
		Delivery   string  `json:"delivery"`
		HeadRev    int64   `json:"head_rev"`
		Generation int64   `json:"generation"`
	}
	// ClosedSession confirms the end of an editor session.
	ClosedSession struct {
		SessionID string `json:"session_id"`
		Closed    bool   `json:"closed"`
	}
	// Cell is what was typed into one cell.
	Cell struct {
		Sheet string `json:"sheet"`
		Cell  string `json:"cell"`
		Input string `json:"input"`
	}
	// CellConflict is a cell that another writer changed.
	CellConflict struct {
		Cell
		Rev        int64  `json:"rev"`
		ActorLabel string `json:"actor_label"`
	}
	// Commit is one revision in the feed.
	Commit struct {
		Rev        int64  `json:"rev"`
		Kind       string `json:"kind" jsonschema:"cells, or snapshot: read the workbook again"`
		ActorLabel string `json:"actor_label"`
		Own        bool   `json:"own"`
		SessionID  string `json:"session_id,omitempty"`
		MutationID string `json:"mutation_id,omitempty"`
		Ops        []Cell `json:"ops,omitempty"`
	}
	// Feed is a stretch of revisions.
	Feed struct {
		HeadRev    int64    `json:"head_rev"`
		Generation int64    `json:"generation"`
		MinSince   int64    `json:"min_since"`
		Commits    []Commit `json:"commits"`
	}
	// Shared is the result of naming an editor.
	Shared struct {
		Page            string `json:"page"`
		Editor          string `json:"editor"`
		EditorUserID    string `json:"editor_user_id"`
		Published       bool   `json:"published" jsonschema:"the workbook had no other editor"`
		PublishedRev    int64  `json:"published_rev" jsonschema:"where this editor's history starts"`
		RevokedMandates int64  `json:"revoked_mandates" jsonschema:"always 0: sharing revokes nothing"`
	}
)
