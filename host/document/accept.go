package document

import (
	"context"
	"errors"
	"strings"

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

// Acceptance is a proposal that has become a version.
type Acceptance struct {
	Proposal history.Proposal `json:"proposal"`
	Receipt  Receipt          `json:"receipt"`
}

var (
	errStale = problem.Conflict(history.Stale,
		"the document has changed since this was proposed, so it can no longer be accepted")
	errDecided     = problem.Conflict("already_decided", "this proposal has been decided already")
	errReviewAgain = problem.Conflict("review_again",
		"the document has changed, and this proposal would no longer do what was drawn; look at it again")
)

// Accept commits a proposal, rebased on the head, as the caller's own version.
// Unless drawn is empty, it does so only if its review would still be drawn the same.
func (s *Service) Accept(ctx context.Context, r Request, id, drawn string) (Acceptance, error) {
	var p history.Proposal
	var t turn
	defer s.endTurn(&t)
	w := &write{gate: r.leaseGate(access.Edit, "")}
	result, err := s.run(ctx, w, func(ctx context.Context, at lease.Handle) (*draft, error) {
		doc, err := s.awaitTurn(ctx, &t, at)
		if err != nil {
			return nil, err
		}
		// In the turn, nobody on this host is accepting it too.
		_, p, err = s.readProposal(ctx, w.Ref, id)
		if err != nil {
			return nil, err
		}
		d, err := s.draftAcceptance(ctx, at, doc, p, drawn)
		if isStale(err) {
			return nil, s.markStale(ctx, at, p, err)
		} else if err != nil {
			return nil, err
		}
		d.sender = new(at.Actor())
		open := p
		d.alongside = func(tx *store.Tx, at lease.Handle) (err error) {
			p, err = decide(tx, at, open, history.Accepted)
			return err
		}
		return d, nil
	})
	return Acceptance{Proposal: p, Receipt: result.Receipt}, err
}

func (s *Service) draftAcceptance(ctx context.Context, at lease.Handle, doc *opened, p history.Proposal, drawn string) (*draft, error) {
	if p.State != history.Open {
		return nil, refuseDecided(p)
	}
	if drawn != "" {
		if err := s.checkDrawn(ctx, at, doc, p, drawn); err != nil {
			return nil, err
		}
	}
	if p.HoldsNative() {
		return s.draftNativeProposal(ctx, at, doc, p)
	}
	b, err := s.commandsOf(ctx, p)
	if err != nil {
		return nil, err
	}
	// Nobody gains a right by accepting what an agent offers.
	if _, err := b.rights(doc.engine.Manifest, new(at.Actor())); err != nil && p.Pin == doc.engine.Pin {
		return nil, err
	}
	now := application.NewMoment(s.store.Now())
	now.Seed = p.Seed
	return s.applyProposal(ctx, at, doc, p, b, now)
}

func (s *Service) checkDrawn(ctx context.Context, at lease.Handle, doc *opened, p history.Proposal, drawn string) error {
	head, err := doc.snapshot()
	if err != nil {
		return err
	}
	t, err := s.tryOn(ctx, at, p, stored{history.Checkpoint{Version: doc.version, Pin: doc.engine.Pin}, head})
	if err != nil {
		return err
	}
	defer t.instance.Close()
	_, drawnNow, err := t.draw()
	// A drawing that the engine refuses to make says nothing against the proposal itself.
	_, refused := errors.AsType[*abi.Refusal](err)
	if refused || err == nil && drawnNow != drawn {
		return errReviewAgain
	}
	return err
}

// markStale closes a proposal that the head has left behind, and returns the refusal that says why.
func (s *Service) markStale(ctx context.Context, at lease.Handle, p history.Proposal, cause error) error {
	err := s.store.Write(ctx, func(tx *store.Tx) error {
		p.Decide(tx, at.PageID, history.Stale, superseded)
		return nil
	})
	if err != nil {
		return err
	}
	return problem.Conflict(history.Stale, "%v: %s", errStale, strings.TrimPrefix(cause.Error(), "conflict: "))
}

func refuseDecided(p history.Proposal) error {
	if p.State == history.Stale {
		return errStale
	}
	return errDecided
}

// Reject closes a proposal. It changes no content, so it needs no lease.
func (s *Service) Reject(ctx context.Context, ref lease.Ref, id string) (history.Proposal, error) {
	return fence.Change[passed, history.Proposal]{
		Check: gateFor(ref, application.Closed, access.Edit).check,
		Commit: func(tx *store.Tx, at passed) (history.Proposal, error) {
			p, err := findProposal(tx, at.Handle, id)
			if err != nil {
				return p, err
			}
			return decide(tx, at.Handle, p, history.Rejected)
		},
	}.Run(ctx, s.path)
}

func decide(tx *store.Tx, at lease.Handle, p history.Proposal, state string) (history.Proposal, error) {
	if at.Task != nil {
		return p, problem.Forbidden("only a person decides on a proposal")
	}
	decided := p
	if !decided.Decide(tx, at.PageID, state, at.UserID) {
		return p, refuseDecided(p)
	}
	at.Record(tx, "proposal."+state, audit.Detail{"id": p.ID})
	return decided, nil
}
