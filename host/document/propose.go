package document

import (
	"context"
	"errors"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// A document's proposals have limits of their own, so that an agent cannot use up a person's room for history.
const (
	maxOpenProposals = 16
	maxProposalBytes = 64 << 20
)

// Offer is an agent's commands for a person to decide on.
type Offer struct {
	RequestID, Summary string
	Base               int64
	Commands           []byte
}

// proposing is an offer on its way through the fences.
type proposing struct {
	*Service
	*gate
	offer    Offer
	proposal history.Proposal
	commands history.Checkpoint
	// stale lists the other open proposals that the head has left behind.
	stale []history.Proposal
}

var errProposedBefore = errors.New("the request has made its proposal already")

// Propose keeps an agent's commands, if they can be carried out on the head. The document and its lease are untouched.
func (s *Service) Propose(ctx context.Context, ref lease.Ref, offer Offer) (history.Proposal, error) {
	p := &proposing{Service: s, gate: gateFor(ref, application.Draining, access.Edit), offer: offer}
	change := fence.Change[passed, history.Proposal]{Check: p.check, Prepare: p.prepare, Commit: p.commit}
	made, err := change.Run(ctx, s.path)
	if errors.Is(err, errProposedBefore) {
		return p.proposal, nil
	}
	return made, err
}

func (p *proposing) check(tx *store.Tx) (passed, error) {
	at, err := p.gate.check(tx)
	if err != nil {
		return at, err
	}
	base, err := findVersion(tx, at.Handle, p.offer.Base)
	if err != nil {
		return at, err
	}
	p.offer.Base = base.Version
	for _, made := range p.made(tx, at.Handle) {
		p.proposal = made
		return at, errProposedBefore
	}
	return at, nil
}

func (p *proposing) made(tx *store.Tx, at lease.Handle) []history.Proposal {
	return history.Proposals(tx, at.PageID, `o.task_id = $2 AND o.request_id = $3`, at.TaskID(), p.offer.RequestID)
}

func (p *proposing) prepare(ctx context.Context, at passed) error {
	b, err := readEdit(p.offer.Commands)
	if err != nil {
		return err
	}
	others, err := store.Reading(ctx, p.store, func(tx *store.Tx) ([]history.Proposal, error) {
		return history.OpenProposals(tx, at.PageID), nil
	})
	if err != nil {
		return err
	}
	now := application.NewMoment(p.store.Now())
	p.proposal = history.Proposal{
		ID: store.NewID("ncp"), TaskID: at.TaskID(), RequestID: p.offer.RequestID, Summary: p.offer.Summary,
		BaseVersion: lease.Number(p.offer.Base), Actor: new(at.Actor()), Seed: now.Seed, CreatedAt: p.store.Now(),
	}
	return p.withHead(ctx, at.Handle, func(doc *opened) error {
		p.commands = history.Standalone(doc.engine.Pin, b.text)
		p.proposal.Mandate, err = p.carryMandate(ctx, at.Handle, doc, at.Task, p.offer.Base)
		if err != nil {
			return err
		}
		if err := p.rehearse(ctx, at.Handle, doc, p.proposal, b); err != nil {
			return err
		}
		p.stale, err = p.findStale(ctx, at.Handle, doc, others)
		return err
	})
}

// superseded is who decides that a proposal can no longer be accepted.
const superseded = "system:superseded"

func (p *proposing) commit(tx *store.Tx, at passed) (history.Proposal, error) {
	for _, other := range p.stale {
		other.Decide(tx, at.PageID, history.Stale, superseded)
	}
	if len(history.OpenProposalIDs(tx, at.PageID, 0)) >= maxOpenProposals {
		return history.Proposal{}, problem.New(http.StatusTooManyRequests, "too_many_proposals",
			"this document has the limit of %d open proposals", maxOpenProposals)
	}
	if history.ProposalBytes(tx, at.PageID)+p.commands.Size() > maxProposalBytes {
		return history.Proposal{}, problem.New(http.StatusRequestEntityTooLarge, "proposal_allowance_full",
			"this document's proposals have reached their limit of %d MiB; `crafthost doc compact` deletes old ones",
			maxProposalBytes>>20)
	}
	p.proposal.Insert(tx, at.PageID, p.commands)
	at.Record(tx, "proposal.created", audit.Detail{"id": p.proposal.ID, "base": p.offer.Base})
	return p.made(tx, at.Handle)[0], nil
}

var errNoChange = abi.Refuse(abi.Invalid, "these commands change nothing, so there is nothing to propose")

// rehearse runs a proposal's commands on an instance, and takes them back.
func (s *Service) rehearse(ctx context.Context, at lease.Handle, doc *opened, p history.Proposal, b batch) error {
	_, err := s.applyProposal(ctx, at, doc, p, b, p.Moment())
	if err == nil {
		doc.rollBack()
	}
	return err
}

// applyProposal rebases a proposal's commands on an instance, and runs them as its agent and within its mandate.
func (s *Service) applyProposal(
	ctx context.Context, at lease.Handle, doc *opened, p history.Proposal, b batch, now abi.Moment,
) (_ *draft, err error) {
	e := &edit{batch: b, actor: *p.Actor, now: now, rebase: true, proposal: p.ID}
	if at.Task == nil {
		e.actor.AcceptedBy = at.UserID
	}
	e.since, err = s.editsSinceContent(ctx, at, int64(p.BaseVersion), doc)
	if err != nil {
		return nil, err
	}
	// The mandate starts from the same version as the commands, which may be a later one that repeats their base.
	e.task = &access.Task{Mandate: p.Mandate, Base: doc.version}
	if len(e.since) > 0 {
		e.task.Base = e.since[0].Previous
	}
	e.rights, err = b.rights(doc.engine.Manifest, &e.actor)
	if err != nil {
		return nil, err
	}
	d, err := s.apply(ctx, at, doc, e)
	if err != nil {
		return nil, err
	}
	if d.revision == nil {
		d.undo()
		return nil, errNoChange
	}
	d.revision.TaskID = p.TaskID
	return d, nil
}

// editsSinceContent is editsSince, except that a version which only repeats the base's content counts as the base.
func (s *Service) editsSinceContent(ctx context.Context, at lease.Handle, base int64, doc *opened) ([]history.Revision, error) {
	// Whoever may see a proposal may have it rebased, and an agent has others' checked that it cannot see.
	at.HistoryFrom = 0
	since, err := s.changesSince(ctx, at, base, doc.version, anyLag)
	last := lastWhole(since)
	if err != nil || last < 0 {
		return since, err
	}
	pin, hash, err := s.contentAt(ctx, at, base)
	if err != nil {
		return nil, err
	}
	if pin != since[last].Pin || hash != since[last].Hash {
		return nil, refuseReplaced(since[last], doc.version)
	}
	return since[last+1:], nil
}

// contentAt returns the pin of a version, and the hash of its native bytes.
func (s *Service) contentAt(ctx context.Context, at lease.Handle, version int64) (pin, hash string, err error) {
	revision, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Revision, error) {
		return findVersion(tx, at, version)
	})
	if err != nil || revision.Kind != history.Edit {
		return revision.Pin, revision.Hash, err
	}
	native, err := s.native(ctx, at, version)
	return revision.Pin, history.ContentHash(native), err
}
