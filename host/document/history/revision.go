// Package history stores what documents have been: a log of revisions,
// checkpoints of native bytes, and blobs. It keeps no rules about who may write.
package history

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/minio/sha256-simd"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Kind says how a revision came about. All but Edit replace the whole document, and have a checkpoint.
type Kind string

// The kinds.
const (
	Create  Kind = "create"
	Edit    Kind = "edit"
	Save    Kind = "save"
	Import  Kind = "import"
	Restore Kind = "restore"
	Upgrade Kind = "upgrade"
)

const (
	// rowOverhead is charged for each revision, for its row, receipt and journal entry.
	rowOverhead = 512
	// Commands shorter than this are stored as they are.
	compressFrom = 512
)

// Revision is one version of a document.
type Revision struct {
	Version int64
	// Previous is the version that it follows. Numbers lie unused in between only where a backup was restored.
	Previous  int64
	Kind      Kind
	Pin       string
	Epoch     int64
	ActorID   string
	ActorName string
	// TaskID is the task that wrote the revision for its actor, or that proposed it.
	TaskID, AgentID, AgentName string
	SessionID                  string
	AttemptID                  string
	Fingerprint                string
	// Hash covers the native bytes or, for an Edit, its moment, commands and effects.
	Hash    string
	Moment  abi.Moment
	Effects Effects
	// stored is the commands as the database holds them.
	stored  []byte
	effects []byte
}

// Effects is what a revision did.
type Effects struct {
	// Actor is who the engine was told had sent an Edit, as the JSON text that it got.
	Actor json.RawMessage `json:"actor,omitempty"`
	// Rebased is set when an Edit's commands are not those that were sent.
	Rebased bool `json:"rebased,omitempty"`
	// Proposal is the id of the proposal that an Edit carries out.
	Proposal string       `json:"proposal,omitempty"`
	Moves    []abi.Move   `json:"moves,omitempty"`
	Written  []abi.Region `json:"written,omitempty"`
	Changed  []abi.Region `json:"changed,omitempty"`
	Outdates []string     `json:"outdates,omitempty"`
	Notes    []abi.Note   `json:"notes,omitempty"`
	// Result is what the engine gave the caller of an Edit.
	Result json.RawMessage `json:"result,omitempty"`
	// RestoredFrom is the version that a Restore repeats.
	RestoredFrom int64   `json:"restored_from,omitempty"`
	Upload       *Upload `json:"upload,omitempty"`
}

// Outdated returns the scopes in which only a rebase can tell what an older batch's addresses now mean.
func Outdated(moves []abi.Move, outdates []string) (scopes []string) {
	for _, region := range abi.Touched(moves) {
		scopes = append(scopes, region.Scope)
	}
	return append(scopes, outdates...)
}

// Upload is the file that a revision was converted from, kept as a blob.
type Upload struct {
	Name string `json:"name"`
	Blob string `json:"blob"`
}

// Digest returns the SHA-256 of content in hexadecimal.
func Digest(content ...[]byte) string {
	hash := sha256.New()
	for _, part := range content {
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// ContentHash returns the hash of native bytes, as receipts give it.
func ContentHash(native []byte) string { return "sha256:" + Digest(native) }

// NewEdit returns the revision of a batch that an engine has applied. It adds the engine's report to effects.
func NewEdit(pin string, now abi.Moment, batch []byte, applied abi.Applied, effects Effects) Revision {
	r := Revision{Kind: Edit, Pin: pin, Moment: now, stored: batch}
	effects.Moves, effects.Written, effects.Changed = applied.Moves, applied.Written, applied.Changed
	effects.Outdates, effects.Result = applied.Outdates, applied.Result
	r.setEffects(effects)
	if len(batch) >= compressFrom {
		r.stored = encoder().EncodeAll(batch, nil)
	}
	r.Hash = r.editHash(batch)
	return r
}

// NewWhole returns a revision that replaces the document with a checkpoint.
func NewWhole(kind Kind, now abi.Moment, checkpoint Checkpoint, effects Effects) Revision {
	r := Revision{Kind: kind, Pin: checkpoint.Pin, Moment: now, Hash: checkpoint.Hash}
	r.setEffects(effects)
	return r
}

func (r *Revision) setEffects(effects Effects) {
	r.Effects = effects
	r.effects, _ = json.Marshal(effects) // Plain data always encodes.
}

func (r *Revision) editHash(batch []byte) string {
	return "sha256:" + Digest(fmt.Appendf(nil, "%d\n%d\n%s\n", r.Moment.Time, r.Moment.Seed, r.effects), batch)
}

// Author names who wrote the revision.
func (r *Revision) Author() string {
	switch {
	case r.TaskID == "":
		return r.ActorName
	case r.Kind == Edit && r.Effects.Proposal == "":
		return fmt.Sprintf("%s (an agent, for %s)", r.AgentName, r.ActorName)
	}
	return fmt.Sprintf("%s (proposed by %s)", r.ActorName, r.AgentName)
}

// At is when the revision was made.
func (r *Revision) At() clock.Time { return clock.Time(r.Moment.Time) }

// Size is what the revision is charged, without its checkpoint and blobs.
func (r *Revision) Size() int64 { return int64(rowOverhead + len(r.stored) + len(r.effects)) }

// Commands returns an Edit's batch, checked against its hash.
func (r *Revision) Commands() (batch []byte, err error) {
	batch = r.stored
	if !bytes.HasPrefix(batch, []byte("[")) {
		batch, err = decoder().DecodeAll(r.stored, nil)
	}
	if err != nil || r.editHash(batch) != r.Hash {
		return nil, Damaged(r.Version, "its commands do not match their hash")
	}
	return batch, nil
}

// Damaged reports stored history that cannot be trusted.
func Damaged(version int64, format string, args ...any) error {
	return problem.New(http.StatusInternalServerError, "history_damaged", "version %d is damaged: %s", version, fmt.Sprintf(format, args...))
}

// rearranges reports whether the revision may have put content elsewhere.
func (r *Revision) rearranges() bool {
	isWholeScope := func(region abi.Region) bool { return region.Box == nil }
	return r.Kind != Edit || len(r.Effects.Moves) > 0 || slices.ContainsFunc(r.Effects.Written, isWholeScope)
}

// Insert appends the revision to a page's log.
func (r *Revision) Insert(tx *store.Tx, pageID string) {
	tx.Exec(`INSERT INTO revisions (page_id, version, kind, pin, epoch, actor_id, session_id, attempt_id, fingerprint,
			hash, created_at, seed, size, effects, commands, task_id, skipped, rearranges)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)`,
		pageID, r.Version, r.Kind, r.Pin, r.Epoch, r.ActorID, r.SessionID, r.AttemptID, r.Fingerprint,
		r.Hash, r.Moment.Time, r.Moment.Seed, r.Size(), string(r.effects), r.stored, r.TaskID,
		r.Version-1-r.Previous, r.rearranges())
}
