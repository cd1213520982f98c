package document

import (
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// Share chooses the version that readers see, or with 0 the head, and returns it. They get its cleaned copy, unless withConcealed.
// An editor does so under its lease and base; a one-shot command writes no content and needs neither.
func (s *Service) Share(ctx context.Context, r Request, version int64, withConcealed bool) (lease.Number, error) {
	g := gateFor(r.Ref, application.Draining, access.Share)
	if r.Binding != nil {
		g = r.leaseGate(access.Share, "")
	}
	var revision history.Revision
	return fence.Change[passed, lease.Number]{
		Check: func(tx *store.Tx) (passed, error) {
			at, err := g.check(tx)
			if err == nil {
				err = g.checkBase(at.Content)
			}
			if err == nil {
				revision, err = findVersion(tx, at.Handle, version)
			}
			return at, err
		},
		Prepare: func(ctx context.Context, at passed) error {
			version = revision.Version
			// The owner, and not a reader, should be the one to learn that it cannot be cleaned.
			_, err := s.copyToShare(ctx, at.Handle, revision, withConcealed)
			return err
		},
		Commit: func(tx *store.Tx, at passed) (lease.Number, error) {
			setShared(tx, at.Handle, version, withConcealed, "document.shared")
			return lease.Number(version), nil
		},
	}.Run(ctx, s.path)
}

// Unshare leaves readers no version to see. Taking something back is allowed in every mode.
func (s *Service) Unshare(ctx context.Context, ref lease.Ref) error {
	_, err := fence.Change[passed, struct{}]{
		Check: gateFor(ref, application.Closed, access.Share).check,
		Commit: func(tx *store.Tx, at passed) (struct{}, error) {
			if at.Content.SharedVersion != 0 {
				setShared(tx, at.Handle, 0, false, "document.unshared")
			}
			return struct{}{}, nil
		},
	}.Run(ctx, s.path)
	return err
}

func setShared(tx *store.Tx, at lease.Handle, version int64, withConcealed bool, action string) {
	tx.Exec(`UPDATE documents SET shared_version = $2, shares_concealed = $3 WHERE page_id = $1`, at.PageID, version, withConcealed)
	detail := audit.Detail{"version": version}
	if withConcealed {
		detail["with_concealed"] = true
	}
	at.Record(tx, action, detail)
}
