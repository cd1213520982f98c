package document

import (
	"context"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// Upgrade moves a document to a newer pin, or to its application's default, as a new version.
// The old engine writes the head's native bytes and the new one reads them; no command crosses over.
func (s *Service) Upgrade(ctx context.Context, ref lease.Ref, pin string, dryRun bool) (Receipt, error) {
	// The notes quote the document.
	if _, err := s.authorize(ctx, ref, access.Manage, "upgrade"); err != nil {
		return Receipt{}, err
	}
	w := s.upgrading(ref, pin)
	w.dryRun = dryRun
	return s.run(ctx, w)
}

func (s *Service) upgrading(ref lease.Ref, pin string) *write {
	ref.Leaving = true
	w := &write{Request: Request{Ref: ref}, right: access.Manage}
	w.prepare = func(ctx context.Context, at lease.Handle) (*draft, error) {
		target, err := store.Reading(ctx, s.store, func(tx *store.Tx) (string, error) {
			if pin == "" {
				return application.Default(tx, at.Content.ApplicationID)
			}
			return application.FindVersion(tx, at.Content.ApplicationID, pin)
		})
		if err != nil {
			return nil, err
		}
		d := &draft{}
		if target != at.Content.Pin {
			if d, err = s.migrate(ctx, at, target); err != nil {
				return nil, err
			}
		}
		d.parent = at.Content.Version
		return d, nil
	}
	return w
}

func (s *Service) migrate(ctx context.Context, at lease.Handle, target string) (*draft, error) {
	migration, err := store.Reading(ctx, s.store, func(tx *store.Tx) (abi.Migration, error) { return planMigration(tx, at, target) })
	if err != nil {
		return nil, err
	}
	old, err := s.native(ctx, at, at.Content.Version)
	if err != nil {
		return nil, err
	}
	shown, drawn := s.shownText(ctx, at)
	var w whole
	w.opened, err = s.start(ctx, at.Content.ApplicationID, target, sandbox.Replay, func(o *opened) error {
		reply, err := o.adopt(migration, old, s.blobReader(ctx, at.PageID))
		if err != nil {
			return err
		}
		w.refersTo, w.effects.Notes = reply.Blobs, reply.Notes
		w.native, err = o.snapshot()
		return err
	})
	if err != nil {
		return nil, err
	}
	if drawn && w.engine.Manifest.Has(abi.Render) && len(differences(w.effects.Notes)) == 0 {
		w.effects.Notes = append(w.effects.Notes, compareShown(shown, w.opened)...)
	}
	return s.draftOf(ctx, at, history.Upgrade, application.NewMoment(s.store.Now()), w)
}

// planMigration gives the new engine the head's own moment, so that the passing of time makes no difference.
func planMigration(tx *store.Tx, at lease.Handle, target string) (abi.Migration, error) {
	from, to := application.VersionOf(tx, at.Content.Pin), application.VersionOf(tx, target)
	if application.Older(to, from) {
		return abi.Migration{}, problem.Conflict("not_newer",
			"the document is on %s %s, which is newer than %s; to go back, restore a version from before its upgrade", at.Content.ApplicationID, from, to)
	}
	head, _ := history.Find(tx, at.PageID, at.Content.Version)
	return abi.Migration{Moment: head.Moment, From: from}, nil
}

// adopt takes in the native bytes of an older package.
func (o *opened) adopt(migration abi.Migration, native []byte, blob func(string) ([]byte, error)) (abi.Opened, error) {
	if o.engine.Manifest.Has(abi.Migrate) {
		return o.instance.Migrate(migration, native, blob)
	}
	return o.instance.Open(native)
}
