package document

import (
	"cmp"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// outcome is how a commit's transaction ended.
type outcome struct {
	Receipt
	// fresh is set when the draft became a version, and overtaken when it must be worked out again.
	fresh, overtaken bool
	at               lease.Handle
	stamp            store.Stamp
}

// commit checks every fence again, with those that come after the engine, and stores the draft.
func (w *write) commit(tx *store.Tx, d *draft) (result outcome, err error) {
	at, err := w.pass(tx)
	if err != nil || at.repeat != nil {
		result.Receipt, err = at.answer(err)
		return result, err
	}
	if err := w.checkBase(at.Content); err != nil {
		return result, err
	}
	if at.waits {
		return result, errReserved
	}
	if d.parent != 0 && d.parent != at.Content.Version || d.checkpoint != nil && !d.checkpoint.BaseExists(tx, at.PageID) {
		w.reserve(tx, at.PageID)
		return outcome{overtaken: true}, nil
	}
	if w.live {
		result.at, result.stamp = at.Handle, tx.OnlyContent()
	}
	result.Receipt, err = w.record(tx, at, d)
	result.fresh = !result.Unchanged
	return result, err
}

// record passes the quota fence, and writes the revision, its receipt and its journal entry.
func (w *write) record(tx *store.Tx, at passed, d *draft) (Receipt, error) {
	if d.revision == nil {
		at.passage.Commit(tx)
		made := attempt{version: at.Content.Version, unchanged: true, result: string(d.result)}
		w.recordAttempt(tx, at.Handle, made)
		return w.receiptOf(tx, at.Handle, made), nil
	}
	if w.Leaving {
		if err := application.RequireUnrevoked(tx, d.revision.Pin); err != nil {
			return Receipt{}, err
		}
	}
	if d.alongside != nil {
		if err := d.alongside(tx, at.Handle); err != nil {
			return Receipt{}, err
		}
	}
	w.birth.begin(tx, at.Handle)
	revision := w.stamp(*d.revision, at.Handle)
	if err := d.store(tx, at.PageID, revision); err != nil {
		return Receipt{}, err
	}
	if revision.Version == 1 {
		tx.Exec(`INSERT INTO documents (page_id, application_id, pin, head, epoch, edited_at) VALUES ($1, $2, $3, 1, $4, $5)`,
			at.PageID, at.Content.ApplicationID, revision.Pin, revision.Epoch, tx.Now())
	} else {
		// What the host does by itself must not bring a document to the top of the library.
		tx.Exec(`UPDATE documents SET pin = $2, head = $3, epoch = $4, edited_at = CASE WHEN $6 THEN edited_at ELSE $5 END, reserved_until = 0
			WHERE page_id = $1`, at.PageID, revision.Pin, revision.Version, revision.Epoch, tx.Now(), at.UserID == audit.System)
	}
	if revision.Pin != at.Content.Pin {
		tx.Exec(`DELETE FROM held_upgrades WHERE page_id = $1`, at.PageID)
	}
	at.passage.Commit(tx)
	w.recordAttempt(tx, at.Handle, attempt{version: revision.Version})
	at.Record(tx, "document."+string(revision.Kind), audit.Detail{"version": revision.Version, "hash": revision.Hash})
	w.birth.finish(tx, at.Handle)
	tx.Announce(at.PageID, "")
	return newReceipt(at.Handle, revision), nil
}

// stamp gives a revision its place in history and its author.
func (w *write) stamp(r history.Revision, at lease.Handle) history.Revision {
	r.Version, r.Epoch = max(at.Content.NextVersion, 1), at.Content.Epoch
	r.Previous = at.Content.Version
	if r.Kind == history.Upgrade || r.Version == 1 {
		r.Epoch++
	}
	r.ActorID, r.TaskID, r.SessionID = at.UserID, cmp.Or(r.TaskID, at.TaskID()), w.session(at)
	r.AttemptID, r.Fingerprint = w.Attempt, w.fingerprint
	return r
}

// store passes the quota fence and writes the draft as the given revision.
func (d *draft) store(tx *store.Tx, pageID string, revision history.Revision) error {
	blobs, size := d.blobs.Missing(tx, pageID)
	if size += revision.Size(); d.checkpoint != nil {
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
