package document

import (
	"context"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// Upgrade moves a document to a newer pin, or to its application's default, as a new version.
// The old engine writes the head's native bytes and the new one reads them; no command crosses over.
func (s *Service) Upgrade(ctx context.Context, ref lease.Ref, pin string, dryRun bool) (Receipt, error) {
	// The notes quote the document.
	at, err := s.authorize(ctx, ref, access.Manage, "upgrade")
	if err != nil {
		return Receipt{}, err
	}
	w := upgradeOf(ref)
	prepare := func(ctx context.Context, at lease.Handle) (*draft, error) { return s.draftUpgrade(ctx, at, pin) }
	var result outcome
	if dryRun {
		result.Receipt, err = s.dryRun(ctx, w.gate, prepare)
	} else {
		result, err = s.run(ctx, w, prepare)
	}
	if !at.Can(access.ReadPrivate) {
		return withoutQuotes(result.Receipt, err)
	}
	return result.Receipt, err
}

// withoutQuotes is for someone who manages a document and may not read it.
func withoutQuotes(receipt Receipt, err error) (Receipt, error) {
	const hidden = "only those who may read the document can see the details"
	for i, note := range receipt.Notes {
		receipt.Notes[i] = abi.Note{Kind: note.Kind, Message: hidden}
	}
	refusal := problem.Of(err)
	if refusal != nil && (refusal.Status == http.StatusUnprocessableEntity || strings.HasPrefix(refusal.Code, "engine_") || refusal.Code == string(abi.TooLarge)) {
		err = problem.New(refusal.Status, refusal.Code, "the new package cannot take this document; %s", hidden)
	}
	return receipt, err
}

func upgradeOf(ref lease.Ref) *write {
	ref.Leaving = true
	return &write{gate: Request{Ref: ref}.leaseGate(access.Manage, "")}
}

// dryRun returns the receipt that a draft would get, with the version that it leaves as it was.
func (s *Service) dryRun(ctx context.Context, g *gate, prepare drafter) (Receipt, error) {
	var d *draft
	receipt, err := fence.Change[passed, Receipt]{
		Check: g.check,
		Prepare: func(ctx context.Context, at passed) (err error) {
			d, err = prepare(ctx, at.Handle)
			return err
		},
		Commit: func(_ *store.Tx, at passed) (Receipt, error) { return d.preview(at.Handle), nil },
	}.Run(ctx, s.path)
	s.settle(d, outcome{}, err)
	return receipt, err
}

// draftUpgrade moves the head to a pin or, given "", to the application's default.
func (s *Service) draftUpgrade(ctx context.Context, at lease.Handle, pin string) (*draft, error) {
	target, err := store.Reading(ctx, s.store, func(tx *store.Tx) (string, error) {
		if pin == "" {
			return application.Default(tx, at.Content.ApplicationID)
		}
		return application.FindVersion(tx, at.Content.ApplicationID, pin)
	})
	d := &draft{}
	if err == nil && target != at.Content.Pin {
		d, err = s.migrate(ctx, at, target)
	}
	if err != nil {
		return nil, err
	}
	d.parent = at.Content.Version
	return d, nil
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
	shown, notDrawn := s.shownText(ctx, at)
	w := new(whole)
	w.opened, err = s.start(ctx, at, target, sandbox.Replay, func(o *opened) error {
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
	if w.engine.Manifest.Has(abi.Render) && len(differences(w.effects.Notes)) == 0 {
		w.effects.Notes = append(w.effects.Notes, compareShown(shown, notDrawn, w.opened)...)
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
func (o *opened) adopt(migration abi.Migration, native []byte, blob sandbox.Reader) (abi.Opened, error) {
	if o.engine.Manifest.Has(abi.Migrate) {
		return o.instance.Migrate(migration, native, blob)
	}
	return o.instance.Open(native)
}
