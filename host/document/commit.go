package document

import (
	"cmp"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// outcome is how a commit's transaction ended.
type outcome struct {
	Receipt
	// fresh is set when the draft became a version, and overtaken when it must be worked out again.
	fresh, overtaken bool
	// An edit's commit passed the fences as at, when the database had this stamp.
	at    *passed
	stamp store.Stamp
}

// commit passes the fences that come after the engine, and stores the draft.
func (w *write) commit(tx *store.Tx, at passed, d *draft) (result outcome, err error) {
	if err := w.checkBase(at.Content); err != nil {
		return result, err
	}
	if d.isOvertaken(tx, at.Handle) {
		w.reserve(tx, at.PageID)
		return outcome{overtaken: true}, nil
	}
	if d.edited != nil {
		result.at, result.stamp = new(at), tx.OnlyContent()
	}
	if d.revision == nil {
		result.Receipt = w.recordUnchanged(tx, at, d)
		return result, nil
	}
	if w.Leaving {
		err = application.RequireUnrevoked(tx, d.revision.Pin)
	}
	if err == nil && d.alongside != nil {
		err = d.alongside(tx, at.Handle)
	}
	if err != nil {
		return outcome{}, err
	}
	result.fresh = true
	result.Receipt, err = w.record(tx, at, d)
	return result, err
}

// isOvertaken reports whether something that the draft was worked out from has changed.
func (d *draft) isOvertaken(tx *store.Tx, at lease.Handle) bool {
	return d.parent != 0 && d.parent != at.Content.Version ||
		d.checkpoint != nil && !d.checkpoint.BaseExists(tx, at.PageID) ||
		d.sender != nil && !d.sender.Equal(at.Actor())
}

func (g *gate) recordUnchanged(tx *store.Tx, at passed, d *draft) Receipt {
	at.passage.Commit(tx)
	made := attempt{version: at.Content.Version, unchanged: true, result: string(d.result)}
	g.recordAttempt(tx, at.Handle, made)
	return g.receiptOf(tx, at.Handle, made)
}

// record passes the quota fence, and writes the revision, its receipt and its journal entry.
func (g *gate) record(tx *store.Tx, at passed, d *draft) (Receipt, error) {
	revision := g.stamp(*d.revision, at.Handle)
	if err := d.store(tx, at.PageID, revision); err != nil {
		return Receipt{}, err
	}
	moveHead(tx, at.Handle, revision)
	if d.governed {
		tx.Exec(`UPDATE documents SET governed = TRUE WHERE page_id = $1`, at.PageID)
	}
	at.passage.Commit(tx)
	g.recordAttempt(tx, at.Handle, attempt{version: revision.Version})
	at.Record(tx, "document."+string(revision.Kind), audit.Detail{"version": revision.Version, "hash": revision.Hash})
	tx.Announce(at.PageID, "")
	return newReceipt(at.Handle, revision), nil
}

func moveHead(tx *store.Tx, at lease.Handle, revision history.Revision) {
	if at.Content.Version == 0 {
		tx.Exec(`INSERT INTO documents (page_id, application_id, pin, head, epoch, edited_at) VALUES ($1, $2, $3, 1, $4, $5)`,
			at.PageID, at.Content.ApplicationID, revision.Pin, revision.Epoch, tx.Now())
		page.Filled(tx, at.PageID)
		return
	}
	// What the host does by itself must not bring a document to the top of the library.
	tx.Exec(`UPDATE documents SET pin = $2, head = $3, epoch = $4, reserved_until = 0,
		edited_at = CASE WHEN $6 THEN edited_at ELSE $5 END WHERE page_id = $1`,
		at.PageID, revision.Pin, revision.Version, revision.Epoch, tx.Now(), at.UserID == audit.System)
	if revision.Pin != at.Content.Pin {
		tx.Exec(`DELETE FROM held_upgrades WHERE page_id = $1`, at.PageID)
	}
}

// stamp gives a revision its place in history and its author.
func (g *gate) stamp(r history.Revision, at lease.Handle) history.Revision {
	r.Version, r.Previous, r.Epoch = max(at.Content.NextVersion, 1), at.Content.Version, at.Content.Epoch
	if r.Kind == history.Upgrade || r.Version == 1 {
		r.Epoch++
	}
	r.ActorID, r.TaskID = at.UserID, cmp.Or(r.TaskID, at.TaskID())
	r.AttemptID, r.Fingerprint = g.Attempt, g.fingerprint
	// No editor has seen a proposal's commands, not even that of the person who accepts them.
	if r.Effects.Proposal == "" {
		r.SessionID = g.session(at)
	}
	return r
}

// store passes the quota fence and writes the draft as the given revision.
func (d *draft) store(tx *store.Tx, pageID string, revision history.Revision) error {
	blobs, size := d.blobs.Missing(tx, pageID)
	size += revision.Size()
	if d.checkpoint != nil {
		size += d.checkpoint.Size()
	}
	if err := quota.Charge(tx, pageID, size); err != nil {
		return err
	}
	blobs.Insert(tx, pageID)
	revision.Insert(tx, pageID)
	if d.checkpoint != nil {
		d.checkpoint.Version = revision.Version
		d.checkpoint.Store(tx, pageID)
	}
	return history.Refer(tx, pageID, revision.Version, d.refersTo)
}
