package history

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// HostName is the author of the versions that the host makes by itself.
const HostName = "Crafthost"

// maxStretchBytes bounds the commands and effects that one read of the log holds.
const maxStretchBytes = 8 << 20

const (
	revisionColumns = `SELECT r.version, r.version - 1 - r.skipped, r.kind, r.pin, r.epoch, r.actor_id, COALESCE(u.name, '` + HostName + `'),
		r.task_id, COALESCE(t.agent_id, ''), COALESCE(t.agent_name, ''),
		r.session_id, r.attempt_id, r.fingerprint, r.hash, r.created_at, r.seed, r.effects, `
	fromRevisions = ` FROM revisions r LEFT JOIN users u ON u.id = r.actor_id LEFT JOIN tasks t ON t.id = r.task_id
		WHERE r.page_id = $1 AND r.version BETWEEN $2 AND $3`
	inOrder = ` ORDER BY r.version`
)

// Span is the versions from First to Last, at most Limit of them.
type Span struct {
	PageID             string
	First, Last, Limit int64
}

// WithCommands returns the span's first revisions: fewer than Limit if they are large, but at least one.
func (s Span) WithCommands(tx *store.Tx) []Revision {
	return s.read(tx, revisionColumns+`r.commands`+fromRevisions+inOrder+` LIMIT $4`)
}

// Oldest is WithCommands without the commands.
func (s Span) Oldest(tx *store.Tx) []Revision {
	return s.read(tx, revisionColumns+`NULL`+fromRevisions+inOrder+` LIMIT $4`)
}

// Newest is Oldest from the other end.
func (s Span) Newest(tx *store.Tx) []Revision {
	return s.read(tx, revisionColumns+`NULL`+fromRevisions+inOrder+` DESC LIMIT $4`)
}

// Rearranging is Oldest for the revisions that may have put content elsewhere.
func (s Span) Rearranging(tx *store.Tx) []Revision {
	return s.read(tx, revisionColumns+`NULL`+fromRevisions+` AND r.rearranges`+inOrder+` LIMIT $4`)
}

// WithCommands reads the revision again, with its commands.
func (r Revision) WithCommands(tx *store.Tx, pageID string) Revision {
	for _, revision := range (Span{pageID, r.Version, r.Version, 1}).WithCommands(tx) {
		return revision
	}
	return r
}

// Find returns one revision, without its commands.
func Find(tx *store.Tx, pageID string, version int64) (Revision, bool) {
	for _, revision := range (Span{pageID, version, version, 1}).Oldest(tx) {
		return revision, true
	}
	return Revision{}, false
}

// After returns the revision that follows a number, without its commands.
func After(tx *store.Tx, pageID string, version int64) (Revision, bool) {
	for _, revision := range (Span{pageID, version + 1, math.MaxInt64, 1}).Oldest(tx) {
		return revision, true
	}
	return Revision{}, false
}

// Follows reports whether the revision comes straight after a version. Callers count back by one,
// so the number before a revision always stands for its previous version.
func (r *Revision) Follows(version int64) bool {
	return version == r.Previous || version == r.Version-1
}

func (s Span) read(tx *store.Tx, query string) (revisions []Revision) {
	var r Revision
	held := 0
	tx.Query(query, s.PageID, s.First, s.Last, s.Limit).While(func() bool {
		revisions = append(revisions, r)
		held += len(r.effects) + len(r.stored)
		return held < maxStretchBytes
	}, &r.Version, &r.Previous, &r.Kind, &r.Pin, &r.Epoch, &r.ActorID, &r.ActorName, &r.TaskID, &r.AgentID, &r.AgentName,
		&r.SessionID, &r.AttemptID, &r.Fingerprint, &r.Hash,
		&r.Moment.Time, &r.Moment.Seed, effectsColumn{&r}, &r.stored)
	return revisions
}

// effectsColumn keeps the stored text beside what it decodes to, because the hash covers the text.
type effectsColumn struct{ revision *Revision }

func (c effectsColumn) Scan(column any) error {
	text, _ := column.(string)
	c.revision.effects, c.revision.Effects = []byte(text), Effects{}
	if err := json.Unmarshal(c.revision.effects, &c.revision.Effects); err != nil {
		return fmt.Errorf("the effects of version %d: %w", c.revision.Version, err)
	}
	return nil
}

// LatestUpload returns the newest revision that was converted from a file.
func LatestUpload(tx *store.Tx, pageID string) (Revision, bool) {
	for _, version := range store.Column[int64](tx.Query(`SELECT version FROM revisions
		WHERE page_id = $1 AND kind IN ('create', 'import') ORDER BY version DESC`, pageID)) {
		if revision, _ := Find(tx, pageID, version); revision.Effects.Upload != nil {
			return revision, true
		}
	}
	return Revision{}, false
}

// UsedBytes adds up what a page's history is charged.
func UsedBytes(tx *store.Tx, pageID string) (used int64) {
	tx.Query(`SELECT (SELECT COALESCE(SUM(size), 0) FROM revisions WHERE page_id = $1)
		+ (SELECT COALESCE(SUM(size), 0) FROM checkpoints WHERE page_id = $1)
		+ (SELECT COALESCE(SUM(size), 0) FROM blobs WHERE page_id = $1)`, pageID).First(&used)
	return used
}

// LastWhole returns the newest version at or before this one that replaced the whole document, or 0 if none is kept.
func LastWhole(tx *store.Tx, pageID string, version int64) (found int64) {
	// As a join, SQLite may walk the revisions, which are many more.
	tx.Query(`SELECT c.version FROM checkpoints c WHERE c.page_id = $1 AND c.version <= $2
		AND (SELECT r.kind FROM revisions r WHERE r.page_id = c.page_id AND r.version = c.version) <> 'edit' ORDER BY c.version DESC LIMIT 1`, pageID, version).First(&found)
	return found
}

// FirstSince returns the oldest version made at or after a time, or else the head.
func FirstSince(tx *store.Tx, pageID string, since clock.Time, head int64) (found int64) {
	tx.Query(`SELECT COALESCE(MIN(version), $3) FROM revisions WHERE page_id = $1 AND created_at >= $2`, pageID, since, head).First(&found)
	return found
}
