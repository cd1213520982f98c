package document

import (
	"context"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox/view"
	"github.com/crafthost/crafthost/host/store"
)

// mayReadProposal is true of a proposal o for someone whose history starts at the version $2 and the time $3.
// One that was turned down before then is as private as the earlier versions are, though it is on that very version.
const mayReadProposal = `(o.base_version > $2 OR o.base_version = $2 AND (o.state = 'open' OR o.decided_at >= $3))`

// Proposals lists those that the caller may read. One whose base content is no longer the head's shows as stale.
func (s *Service) Proposals(ctx context.Context, ref lease.Ref) (proposals []history.Proposal, err error) {
	at, err := s.read(ctx, ref, access.ReadPrivate, "proposals", func(tx *store.Tx, at lease.Handle) error {
		proposals = history.Proposals(tx, at.PageID, mayReadProposal, at.HistoryFrom, at.EditorSince)
		return nil
	})
	behind := func(p history.Proposal) bool {
		return p.State == history.Open && int64(p.BaseVersion) != at.Content.Version
	}
	firstBehind := slices.IndexFunc(proposals, behind)
	if err != nil || firstBehind < 0 {
		return proposals, err
	}
	head, err := s.headFor(ctx, at, proposals[firstBehind])
	for i, proposal := range proposals {
		if behind(proposal) && !head.fits(proposal) {
			proposals[i].State = history.Stale
		}
	}
	return proposals, err
}

func findProposal(tx *store.Tx, at lease.Handle, id string) (history.Proposal, error) {
	found := history.Proposals(tx, at.PageID, mayReadProposal+` AND o.id = $4`, at.HistoryFrom, at.EditorSince, id)
	if len(found) == 0 {
		return history.Proposal{}, problem.NotFound("this document has no such proposal")
	}
	return found[0], nil
}

// Candidate is a proposal with the native bytes that it offers.
type Candidate struct {
	Proposal    history.Proposal `json:"proposal"`
	Bytes       []byte           `json:"bytes"`
	ContentHash string           `json:"content_hash"`
	EnginePin   string           `json:"engine_pin"`
	at          lease.Handle
}

// Candidate reads one proposal.
func (s *Service) Candidate(ctx context.Context, ref lease.Ref, id string) (c Candidate, err error) {
	var chain history.Chain
	if c.at, err = s.read(ctx, ref, access.ReadPrivate, "proposal", func(tx *store.Tx, at lease.Handle) (err error) {
		c.Proposal, err = findProposal(tx, at, id)
		chain = c.Proposal.Candidate(tx)
		return err
	}); err != nil {
		return c, err
	}
	c.ContentHash, c.EnginePin = chain.Hash, chain.Pin
	c.Bytes, err = chain.Native()
	return c, err
}

func (s *Service) openCandidate(ctx context.Context, c Candidate) (w whole, err error) {
	w.native = c.Bytes
	w.opened, w.refersTo, err = s.open(ctx, c.at.Content.ApplicationID, stored{history.Checkpoint{Pin: c.EnginePin}, c.Bytes})
	return w, err
}

// Compare has the engine draw what a proposal changes in the version that it was made on.
func (s *Service) Compare(ctx context.Context, ref lease.Ref, id string) (drawn View, err error) {
	defer func() { err = application.Explain(err) }()
	c, err := s.Candidate(ctx, ref, id)
	if err != nil {
		return drawn, err
	}
	base, err := s.native(ctx, c.at, int64(c.Proposal.BaseVersion))
	if err != nil {
		return drawn, err
	}
	w, err := s.openCandidate(ctx, c)
	if err != nil {
		return drawn, err
	}
	defer w.instance.Close()
	tree, err := w.instance.Diff(base)
	if drawn.Version = c.Proposal.BaseVersion; err == nil {
		drawn.HTML, err = view.HTML(tree)
	}
	return drawn, err
}

// Acceptance is a proposal that has become a version.
type Acceptance struct {
	Proposal history.Proposal `json:"proposal"`
	Receipt  Receipt          `json:"receipt"`
}

var errStale = problem.Conflict(history.Stale, "the document has changed since this was proposed, so it can no longer be accepted")

func refuseDecided(p history.Proposal) error {
	if p.State == history.Stale {
		return errStale
	}
	return problem.Conflict("already_decided", "this proposal has been decided already")
}

// Accept saves a proposal as the caller's own version, if the head still holds what it was made on. It is never rebased.
func (s *Service) Accept(ctx context.Context, r Request, id string) (result Acceptance, err error) {
	w := &write{Request: r, right: access.Edit, onAnyHead: true}
	w.prepare = func(ctx context.Context, at lease.Handle) (*draft, error) {
		c, err := s.acceptable(ctx, w.Ref, at, id)
		if err != nil {
			return nil, err
		}
		opened, err := s.openCandidate(ctx, c)
		if err != nil {
			return nil, err
		}
		d, err := s.draftOf(ctx, at, history.Save, application.NewMoment(s.store.Now()), opened)
		if err != nil {
			return nil, err
		}
		d.parent, d.revision.TaskID = at.Content.Version, c.Proposal.TaskID
		d.alongside = func(tx *store.Tx, at lease.Handle) error {
			result.Proposal = c.Proposal
			return decide(tx, at, &result.Proposal, history.Accepted)
		}
		return d, nil
	}
	result.Receipt, err = s.run(ctx, w)
	return result, err
}

// acceptable marks a proposal stale when the content has moved on.
func (s *Service) acceptable(ctx context.Context, ref lease.Ref, at lease.Handle, id string) (Candidate, error) {
	c, err := s.Candidate(ctx, ref, id)
	if err != nil {
		return c, err
	}
	if c.Proposal.State != history.Open {
		return c, refuseDecided(c.Proposal)
	}
	head, err := s.headFor(ctx, at, c.Proposal)
	if err != nil || head.fits(c.Proposal) {
		return c, err
	}
	if err := s.store.Write(ctx, func(tx *store.Tx) error {
		c.Proposal.Decide(tx, at.PageID, history.Stale, superseded)
		return nil
	}); err != nil {
		return c, err
	}
	return c, errStale
}

// Reject closes a proposal. It changes no content, so it needs no lease.
func (s *Service) Reject(ctx context.Context, ref lease.Ref, id string) (history.Proposal, error) {
	return store.Writing(ctx, s.store, func(tx *store.Tx) (proposal history.Proposal, err error) {
		at, err := ref.Enter(tx, application.Closed, access.Edit)
		if err == nil {
			proposal, err = findProposal(tx, at, id)
		}
		if err == nil {
			err = decide(tx, at, &proposal, history.Rejected)
		}
		return proposal, err
	})
}

func decide(tx *store.Tx, at lease.Handle, proposal *history.Proposal, state string) error {
	if at.Task != nil {
		return problem.Forbidden("only a person decides on a proposal")
	}
	if before := *proposal; !proposal.Decide(tx, at.PageID, state, at.UserID) {
		return refuseDecided(before)
	}
	at.Record(tx, "proposal."+state, audit.Detail{"id": proposal.ID})
	return nil
}
