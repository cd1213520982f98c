package document

import (
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// Share chooses the version that readers see, or with 0 the head, and returns it. They get its cleaned copy, unless withConcealed.
// An editor does so under its lease and base; a one-shot command writes no content and needs neither.
func (s *Service) Share(ctx context.Context, r Request, version int64, withConcealed bool) (lease.Number, error) {
	var at lease.Handle
	var revision history.Revision
	find := func(tx *store.Tx) (err error) {
		at, err = r.enterToShare(tx)
		if err == nil {
			revision, err = findVersion(tx, at, version)
		}
		return err
	}
	if err := s.store.Read(ctx, find); err != nil {
		return 0, err
	}
	// The owner, and not a reader, should be the one to learn that it cannot be cleaned.
	if _, err := s.copyToShare(ctx, at, revision, withConcealed); err != nil {
		return 0, err
	}
	r.Ref, version = r.Pinned(at), revision.Version
	return lease.Number(version), s.store.Write(ctx, func(tx *store.Tx) error {
		if err := find(tx); err != nil {
			return err
		}
		setShared(tx, at, version, withConcealed, "document.shared")
		return nil
	})
}

func (r Request) enterToShare(tx *store.Tx) (lease.Handle, error) {
	if r.Binding == nil {
		return r.Enter(tx, application.Draining, access.Share)
	}
	at, err := (&write{Request: r, right: access.Share}).pass(tx)
	if err == nil {
		err = r.checkBase(at.Content)
	}
	return at.Handle, err
}

// Unshare leaves readers no version to see. Taking something back is allowed in every mode.
func (s *Service) Unshare(ctx context.Context, ref lease.Ref) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		at, err := ref.Enter(tx, application.Closed, access.Share)
		if err == nil && at.Content.SharedVersion != 0 {
			setShared(tx, at, 0, false, "document.unshared")
		}
		return err
	})
}

func setShared(tx *store.Tx, at lease.Handle, version int64, withConcealed bool, action string) {
	tx.Exec(`UPDATE documents SET shared_version = $2, shares_concealed = $3 WHERE page_id = $1`, at.PageID, version, withConcealed)
	detail := audit.Detail{"version": version}
	if withConcealed {
		detail["with_concealed"] = true
	}
	at.Record(tx, action, detail)
}
