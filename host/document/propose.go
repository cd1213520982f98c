package document

import (
	"cmp"
	"context"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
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

// Propose runs an agent's commands on the version that it read, and keeps the result. The document and its lease are untouched.
func (s *Service) Propose(ctx context.Context, ref lease.Ref, offer Offer) (history.Proposal, error) {
	var at lease.Handle
	var base history.Revision
	enter := func(tx *store.Tx) (_ []history.Proposal, err error) {
		if at, err = ref.Enter(tx, application.Draining, access.Edit); err == nil {
			base, err = findVersion(tx, at, offer.Base)
			offer.Base = base.Version
		}
		return history.Proposals(tx, at.PageID, `o.task_id = $2 AND o.request_id = $3`, at.TaskID(), offer.RequestID), err
	}
	made, err := store.Reading(ctx, s.store, enter)
	if err != nil || len(made) > 0 {
		return first(made), err
	}
	proposal := history.Proposal{ID: store.NewID("ncp"), TaskID: at.TaskID(), RequestID: offer.RequestID, Summary: offer.Summary, BaseVersion: lease.Number(offer.Base), Pin: base.Pin}
	candidate, err := s.candidate(ctx, at, offer, &proposal)
	if err != nil {
		return history.Proposal{}, application.Explain(err)
	}
	head, err := s.headFor(ctx, at, proposal)
	if err != nil {
		return history.Proposal{}, err
	}
	if !head.fits(proposal) {
		return history.Proposal{}, outdated(head.version, "the content has changed since version %d, so nobody could accept this", offer.Base)
	}
	return store.Writing(ctx, s.store, func(tx *store.Tx) (history.Proposal, error) {
		if made, err := enter(tx); err != nil || len(made) > 0 {
			return first(made), err
		}
		if err := makeRoom(tx, at, head, candidate); err != nil {
			return history.Proposal{}, err
		}
		proposal.Insert(tx, at.PageID, candidate)
		at.Record(tx, "proposal.created", audit.Detail{"id": proposal.ID, "base": offer.Base})
		made, err := enter(tx)
		return first(made), err
	})
}

func first[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[0]
	}
	return item
}

// candidate works in an instance of its own, and notes in the proposal what it started from.
func (s *Service) candidate(ctx context.Context, at lease.Handle, offer Offer, proposal *history.Proposal) (none history.Checkpoint, err error) {
	batch, err := readBatch(offer.Commands)
	if err != nil {
		return none, err
	}
	base, err := s.native(ctx, at, offer.Base)
	if err != nil {
		return none, err
	}
	proposal.BaseHash = history.ContentHash(base)
	o, _, err := s.open(ctx, at.Content.ApplicationID, stored{history.Checkpoint{Version: offer.Base, Pin: proposal.Pin}, base})
	if err != nil {
		return none, err
	}
	defer o.instance.Close()
	o.instance.SetPurpose(sandbox.Live)
	if err := cmp.Or(batch.checkKinds(at, o.engine.Manifest), s.checkBasis(ctx, at, o, nil)); err != nil {
		return none, err
	}
	applied, err := o.instance.Apply(application.NewMoment(s.store.Now()), batch.text)
	if err = cmp.Or(err, checkMandate(at.Task, applied)); err != nil {
		return none, err
	}
	if len(applied.Written) == 0 {
		return none, abi.Refuse(abi.Invalid, "these commands change nothing, so there is nothing to propose")
	}
	native, err := o.snapshot()
	return history.Standalone(proposal.Pin, native), err
}

// content identifies the head by what it holds, because a version that only repeats another is no change.
type content struct {
	version   int64
	pin, hash string
}

// headFor takes a snapshot only if the head has moved since the proposal's base, whose hash is known.
func (s *Service) headFor(ctx context.Context, at lease.Handle, p history.Proposal) (content, error) {
	if int64(p.BaseVersion) == at.Content.Version {
		return content{at.Content.Version, p.Pin, p.BaseHash}, nil
	}
	native, err := s.native(ctx, at, at.Content.Version)
	return content{at.Content.Version, at.Content.Pin, history.ContentHash(native)}, application.Explain(err)
}

func (c content) fits(p history.Proposal) bool { return p.Pin == c.pin && p.BaseHash == c.hash }

// superseded is who decides that a proposal can no longer be accepted.
const superseded = "system:superseded"

func makeRoom(tx *store.Tx, at lease.Handle, head content, candidate history.Checkpoint) error {
	open := 0
	for _, other := range history.OpenProposals(tx, at.PageID) {
		if head.fits(other) || int64(other.BaseVersion) > head.version {
			open++
		} else {
			other.Decide(tx, at.PageID, history.Stale, superseded)
		}
	}
	if open >= maxOpenProposals {
		return problem.New(http.StatusTooManyRequests, "too_many_proposals", "this document has the limit of %d open proposals", maxOpenProposals)
	}
	if history.ProposalBytes(tx, at.PageID)+candidate.Size() > maxProposalBytes {
		return problem.New(http.StatusRequestEntityTooLarge, "proposal_allowance_full",
			"this document's proposals have reached their limit of %d MiB; `crafthost doc compact` deletes old ones", maxProposalBytes>>20)
	}
	return nil
}
