package document

import (
	"context"
	"errors"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/sandbox"
)

// Edit applies a JSON array of commands as one revision.
func (s *Service) Edit(ctx context.Context, r Request, commands []byte) (Receipt, error) {
	b, err := readEdit(commands)
	if err != nil {
		return Receipt{}, err
	}
	if r.Rebase && r.Base == 0 {
		return Receipt{}, problem.BadRequest("rebase needs the version that the commands were made on, as baseVersion (--base)")
	}
	if err := r.requireBase(); err != nil {
		return Receipt{}, err
	}
	key := checkKey{r.Ref, r.Claim}
	w := &write{gate: r.leaseGate(anyCommand, r.fingerprintOf("edit", history.Digest(b.text)))}
	w.checked = s.lastChecks.find(s.store, key)
	if w.checked != nil {
		w.Ref = w.Pinned(w.checked.Handle)
	}
	var t turn
	defer s.endTurn(&t)
	result, err := s.run(ctx, w, func(ctx context.Context, at lease.Handle) (*draft, error) {
		doc, err := s.awaitTurn(ctx, &t, at)
		if err != nil {
			return nil, err
		}
		return s.draftEdit(ctx, at, doc, r, b)
	})
	if err == nil && result.fresh && result.at.Task == nil {
		s.lastChecks.keep(result.stamp, key, result.at)
	}
	return result.Receipt, err
}

func (s *Service) draftEdit(ctx context.Context, at lease.Handle, doc *opened, r Request, b batch) (*draft, error) {
	e := &edit{batch: b, actor: at.Actor(), task: at.Task, now: application.NewMoment(s.store.Now()), rebase: r.Rebase}
	rights, err := b.rights(doc.engine.Manifest, &e.actor)
	if err != nil {
		return nil, err
	}
	e.rights = rights
	if err := s.checkReads(ctx, at, doc, r.ReadSet); err != nil {
		return nil, err
	}
	if r.mayLag() && r.Base != doc.version {
		if err := r.checkBase(page.Content{Version: doc.version, Epoch: at.Content.Epoch}); err != nil {
			return nil, err
		}
		e.since, err = s.editsSince(ctx, at, r.Base, doc.version, r.lagLimit())
		e.session = r.session(at)
	}
	if err != nil {
		return nil, err
	}
	d, err := s.apply(ctx, at, doc, e)
	if err == nil {
		d.sender = &e.actor
	}
	return d, err
}

// edit is a batch, with all that decides what it may do.
type edit struct {
	batch batch
	actor abi.Actor
	// rights are those that the commands needed as they were sent.
	rights []abi.Right
	// task, unless it is nil, holds the commands to its mandate.
	task *access.Task
	now  abi.Moment
	// since is the edits after the batch's base, oldest first. Those of session are its author's own.
	since   []history.Revision
	session string
	rebase  bool
	// proposal is the id of the proposal that the commands come from, if they do.
	proposal string
}

// apply runs an edit on an instance that holds the head. Unless it fails, the caller commits the draft or rolls it back.
func (s *Service) apply(ctx context.Context, at lease.Handle, doc *opened, e *edit) (*draft, error) {
	mandate, err := s.carryMandate(ctx, at, doc, e.task, doc.version)
	if err != nil {
		return nil, err
	}
	// The engine decides what clashes if it rebases. Otherwise the host compares regions with the others' edits.
	b := e.batch
	var others []history.Revision
	if e.rebase && len(e.since) > 0 && doc.engine.Manifest.Has(abi.Rebase) {
		b, err = doc.rebase(e)
	} else {
		others = e.others()
	}
	if err != nil {
		return nil, err
	}
	d := &draft{parent: doc.version}
	if b.count == 0 {
		return d, nil
	}
	actor, started := sandbox.EncodeActor(e.actor), time.Now()
	applied, err := doc.instance.ApplyAs(actor, e.now, b.text)
	if _, refused := errors.AsType[*abi.Refusal](err); refused {
		return nil, blameRearrangement(err, others, doc.version)
	} else if err != nil {
		return nil, err
	}
	doc.replayCost += time.Since(started)
	if applied.Aimed == nil && !applied.Empty() && len(others) > 0 && b.setsSeveral() {
		applied.Aimed, err = s.findAim(ctx, at, others[0].Previous, e)
	}
	if err != nil {
		doc.rollBack()
		return nil, err
	}
	if err := doc.accept(applied, mandate, others); err != nil {
		return nil, err
	}
	d.edited, d.refersTo, d.result = doc, applied.Blobs, applied.Result
	if !applied.Empty() {
		effects := history.Effects{Actor: []byte(actor), Rebased: !b.equals(e.batch), Proposal: e.proposal}
		d.revision = new(history.NewEdit(doc.engine.Pin, e.now, b.text, applied, effects))
	}
	return d, nil
}

// accept checks an applied batch's mandate, regions and size, and rolls it back if it cannot stand.
func (o *opened) accept(applied abi.Applied, mandate []abi.Region, others []history.Revision) error {
	var conflicts []Conflict
	err := checkMandate(mandate, applied)
	if err == nil {
		conflicts, err = overlaps(applied, others, o.version)
	}
	if err == nil && len(conflicts) == 0 && applied.Size > abi.MaxNativeBytes {
		// The engine's figure is only a bound.
		_, err = o.snapshot()
	}
	if err != nil || len(conflicts) > 0 {
		o.rollBack()
	}
	if len(conflicts) > 0 {
		return o.refuseConflicts(conflicts)
	}
	return err
}
