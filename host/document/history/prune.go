package history

import (
	"slices"
	"time"

	"github.com/crafthost/crafthost/host/store"
)

// uploadGrace keeps a blob that an editor has uploaded and not yet used.
const uploadGrace = 24 * time.Hour

// Pruning deletes a page's history before a version, but for one older version.
type Pruning struct {
	PageID string
	Before int64
	// Spared is an older version to keep, or 0.
	Spared int64
}

// Roots lists the versions that need a checkpoint of their own before the rest can go.
func (p Pruning) Roots(tx *store.Tx) []int64 {
	roots := store.Column[int64](tx.Query(`SELECT version FROM checkpoints WHERE page_id = $1 AND version > $2 AND base_version < $2`, p.PageID, p.Before))
	if p.Spared != 0 && p.Spared < p.Before {
		roots = append(roots, p.Spared)
	}
	roots = append(roots, p.Before)
	slices.Sort(roots)
	return roots
}

// Delete stores standalone checkpoints for the Roots, and deletes what came before, proposals included.
// The blobs are those that the roots refer to. It returns the number of revisions deleted.
func (p Pruning) Delete(tx *store.Tx, roots []Checkpoint, blobs map[string]bool) int64 {
	for _, root := range roots {
		root.Store(tx, p.PageID)
	}
	tx.Exec(`DELETE FROM checkpoints WHERE page_id = $1 AND version < $2 AND version <> $3`, p.PageID, p.Before, p.Spared)
	tx.Exec(`DELETE FROM proposals WHERE page_id = $1 AND base_version < $2`, p.PageID, p.Before)
	tx.Exec(`DELETE FROM held_upgrades WHERE page_id = $1 AND version < $2`, p.PageID, p.Before)
	for _, hash := range store.Column[string](tx.Query(`SELECT hash FROM blobs WHERE page_id = $1 AND referenced_by < $2
		AND (referenced_by > 0 OR stored_at < $3)`, p.PageID, p.Before, tx.Now().Add(-uploadGrace))) {
		if !blobs[hash] {
			tx.Exec(`DELETE FROM blobs WHERE page_id = $1 AND hash = $2`, p.PageID, hash)
		}
	}
	return tx.Change(`DELETE FROM revisions WHERE page_id = $1 AND version < $2 AND version <> $3`, p.PageID, p.Before, p.Spared)
}
