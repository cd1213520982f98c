package page

import (
	"cmp"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// RecoveryPeriod is how long a deleted page can be recovered.
const RecoveryPeriod = 30 * 24 * time.Hour

// Delete hides a page and frees its slug. Its history stays, and counts against the quota, for RecoveryPeriod.
func Delete(tx *store.Tx, caller access.Caller, page string) error {
	decision, err := access.Decide(tx, caller, page, access.Manage)
	if err != nil {
		return err
	}
	tx.Exec(`UPDATE pages SET deleted_at = $2 WHERE id = $1`, decision.PageID, tx.Now())
	decision.Record(tx, "page.deleted", nil)
	access.PageChanged(tx, decision.WorkspaceID, decision.PageID)
	return nil
}

// Recover brings a deleted page back, under a new slug if one is given.
// The caller becomes its owner if that person has left, or that crew is gone.
func Recover(tx *store.Tx, caller access.Caller, page, slug string) (Summary, error) {
	decision, err := access.DecideDeleted(tx, caller, page)
	if err != nil {
		return Summary{}, err
	}
	if tx.Now().Sub(Outline(tx, decision.PageID).DeletedAt) >= RecoveryPeriod {
		return Summary{}, access.ErrNoPage
	}
	slug = cmp.Or(slug, decision.Slug)
	if err := cmp.Or(access.CheckSlug("slug", slug), checkSlugFree(tx, decision.WorkspaceID, slug)); err != nil {
		return Summary{}, err
	}
	tx.Exec(`UPDATE pages SET deleted_at = 0, slug = $2 WHERE id = $1`, decision.PageID, slug)
	decision.Record(tx, "page.recovered", audit.Detail{"slug": slug})
	if _, err := decision.FindMember(tx, decision.OwnerID); err != nil && decision.OwnerCrewID == "" {
		handOver(tx, decision, access.Holder{UserID: decision.UserID})
	}
	return summaryOf(tx, decision), nil
}

// PurgeOne destroys one page whose recovery period has ended, and reports whether there was one.
func PurgeOne(tx *store.Tx) bool {
	source := audit.Source{ActorID: audit.System}
	if !tx.Query(`SELECT id, workspace_id FROM pages WHERE deleted_at BETWEEN 1 AND $1`, tx.Now().Add(-RecoveryPeriod)).
		First(&source.PageID, &source.WorkspaceID) {
		return false
	}
	destroy(tx, source)
	return true
}

// Purged is a page that was deleted for good.
type Purged struct {
	ID         string      `json:"id"`
	Slug       string      `json:"slug"`
	FreedBytes quota.Bytes `json:"freed_bytes"`
}

// Purge destroys a deleted page before its recovery period ends, and frees its bytes.
func Purge(tx *store.Tx, caller access.Caller, page string) (Purged, error) {
	decision, err := access.DecideDeleted(tx, caller, page)
	if err != nil {
		if _, notLive := access.Decide(tx, caller, page, access.Manage); notLive == nil {
			err = problem.Conflict("not_deleted", "only a deleted page can be deleted for good; delete it first")
		}
		return Purged{}, err
	}
	purged := Purged{ID: decision.PageID, Slug: decision.Slug, FreedBytes: quota.Of(tx, decision.PageID).UsedBytes}
	destroy(tx, audit.Source{WorkspaceID: decision.WorkspaceID, PageID: decision.PageID, ActorID: decision.UserID})
	return purged, nil
}

func destroy(tx *store.Tx, source audit.Source) {
	quota.Settle(tx, source.PageID, 0)
	tx.Exec(`DELETE FROM pages WHERE id = $1`, source.PageID)
	audit.Record(tx, source, "page.purged", nil)
}
