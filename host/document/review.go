package document

import (
	"context"
	"errors"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/sandbox/view"
	"github.com/crafthost/crafthost/host/store"
)

// mayReadProposal is true of a proposal o for someone whose history starts at the version $2 and the time $3.
// One that was turned down before then is as private as the earlier versions are, though it is on that very version.
const mayReadProposal = `(o.base_version > $2 OR o.base_version = $2 AND (o.state = 'open' OR o.decided_at >= $3))`

// Proposals lists those that the caller may read. One that can no longer be carried out on the head shows as stale.
func (s *Service) Proposals(ctx context.Context, ref lease.Ref) (proposals []history.Proposal, err error) {
	at, err := s.read(ctx, ref, access.ReadPrivate, "proposals", func(tx *store.Tx, at lease.Handle) error {
		proposals = history.Proposals(tx, at.PageID, mayReadProposal, at.HistoryFrom, at.HistorySince)
		return nil
	})
	isBehind := func(p history.Proposal) bool {
		return p.State == history.Open && int64(p.BaseVersion) != at.Content.Version
	}
	if err != nil || at.Content.Revoked || !slices.ContainsFunc(proposals, isBehind) {
		return proposals, err
	}
	var stale []history.Proposal
	err = s.withHead(ctx, at, func(doc *opened) (err error) {
		stale, err = s.findStale(ctx, at, doc, proposals)
		return err
	})
	for i, proposal := range proposals {
		if slices.ContainsFunc(stale, func(other history.Proposal) bool { return other.ID == proposal.ID }) {
			proposals[i].State = history.Stale
		}
	}
	return proposals, application.Explain(err)
}

// findStale returns the open proposals that cannot be carried out on the head.
func (s *Service) findStale(ctx context.Context, at lease.Handle, doc *opened, proposals []history.Proposal) (stale []history.Proposal, err error) {
	for _, p := range proposals {
		if p.State != history.Open || int64(p.BaseVersion) >= doc.version {
			continue
		}
		err := s.checkFresh(ctx, at, doc, p)
		_, failed := errors.AsType[*sandbox.Fault](err)
		switch {
		case isStale(err):
			stale = append(stale, p)
		case failed:
			// The instance is gone. One proposal that the engine cannot run must not hide the rest, or stop new ones.
			return stale, nil
		case err != nil && !isForbidden(err):
			return nil, err
		}
	}
	return stale, nil
}

func (s *Service) checkFresh(ctx context.Context, at lease.Handle, doc *opened, p history.Proposal) error {
	if p.HoldsNative() {
		return checkSameContent(doc, p)
	}
	b, err := s.commandsOf(ctx, p)
	if err != nil {
		return err
	}
	return s.rehearse(ctx, at, doc, p, b)
}

// isStale tells a proposal that the head has left behind from a failure that may pass.
func isStale(err error) bool {
	_, refused := errors.AsType[*abi.Refusal](err)
	return refused && !isForbidden(err) || problem.Is(err, preconditionFailed) || problem.Is(err, outOfMandate)
}

// isForbidden is true of an engine's refusal that another person might not get.
func isForbidden(err error) bool {
	refusal, refused := errors.AsType[*abi.Refusal](err)
	return refused && refusal.Code == abi.Forbidden
}

func findProposal(tx *store.Tx, at lease.Handle, id string) (history.Proposal, error) {
	found := history.Proposals(tx, at.PageID, mayReadProposal+` AND o.id = $4`, at.HistoryFrom, at.HistorySince, id)
	if len(found) == 0 {
		return history.Proposal{}, problem.NotFound("this document has no such proposal")
	}
	return found[0], nil
}

func (s *Service) readProposal(ctx context.Context, ref lease.Ref, id string) (at lease.Handle, p history.Proposal, err error) {
	at, err = s.read(ctx, ref, access.ReadPrivate, "proposal", func(tx *store.Tx, at lease.Handle) (err error) {
		p, err = findProposal(tx, at, id)
		return err
	})
	return at, p, err
}

// contentOf returns the commands, or the native bytes, that a proposal holds.
func (s *Service) contentOf(ctx context.Context, p history.Proposal) ([]byte, error) {
	chain, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Chain, error) { return p.Content(tx), nil })
	if err != nil {
		return nil, err
	}
	return chain.Native()
}

func (s *Service) commandsOf(ctx context.Context, p history.Proposal) (batch, error) {
	commands, err := s.contentOf(ctx, p)
	if err != nil {
		return batch{}, err
	}
	return readBatch(commands)
}

// trial is an instance of its own that holds what a proposal makes of one version.
type trial struct {
	*opened
	// before is that version's native bytes, and commands what was run on it.
	before, commands []byte
	onHead           bool
}

// tryOut carries an open proposal out on the head. One that is stale or decided is shown on its own base.
func (s *Service) tryOut(ctx context.Context, at lease.Handle, p history.Proposal) (*trial, error) {
	if p.State == history.Open {
		head, err := s.native(ctx, at, at.Content.Version)
		if err != nil {
			return nil, err
		}
		t, err := s.tryOn(ctx, at, p, stored{history.Checkpoint{Version: at.Content.Version, Pin: at.Content.Pin}, head})
		if err == nil {
			t.onHead = true
		}
		if !isStale(err) {
			return t, err
		}
	}
	base, err := s.native(ctx, at, int64(p.BaseVersion))
	if err != nil {
		return nil, err
	}
	return s.tryOn(ctx, at, p, stored{history.Checkpoint{Version: int64(p.BaseVersion), Pin: p.Pin}, base})
}

func (s *Service) tryOn(ctx context.Context, at lease.Handle, p history.Proposal, version stored) (*trial, error) {
	if p.HoldsNative() {
		return s.tryNativeOn(ctx, at, p, version)
	}
	b, err := s.commandsOf(ctx, p)
	if err != nil {
		return nil, err
	}
	o, _, err := s.open(ctx, at, version)
	if err != nil {
		return nil, err
	}
	d, err := s.applyProposal(ctx, at, o, p, b, p.Moment())
	t := &trial{opened: o, before: version.native}
	if err == nil {
		t.commands, err = d.revision.Commands()
	}
	if err != nil {
		o.instance.Close()
		return nil, err
	}
	return t, nil
}

// draw returns the view tree of what the proposal changes, and a digest of it and of the commands.
func (t *trial) draw() (tree []byte, drawn string, err error) {
	tree, err = t.instance.Diff(t.before)
	return tree, history.Digest(t.commands, tree), err
}

// Candidate is a proposal with the native bytes that accepting it would give.
type Candidate struct {
	Proposal    history.Proposal `json:"proposal"`
	Bytes       []byte           `json:"bytes"`
	ContentHash string           `json:"content_hash"`
	EnginePin   string           `json:"engine_pin"`
}

// Candidate reads one proposal.
func (s *Service) Candidate(ctx context.Context, ref lease.Ref, id string) (c Candidate, err error) {
	defer func() { err = application.Explain(err) }()
	at, p, err := s.readProposal(ctx, ref, id)
	if err != nil {
		return c, err
	}
	if err := at.Require(access.Export); err != nil {
		return c, err
	}
	t, err := s.tryOut(ctx, at, p)
	if err != nil {
		return c, err
	}
	defer t.instance.Close()
	native, err := t.snapshot()
	return Candidate{Proposal: p, Bytes: native, ContentHash: history.ContentHash(native), EnginePin: t.engine.Pin}, err
}

// Review is a drawing of what a proposal changes in one version.
type Review struct {
	View
	Drawn string `json:"drawn,omitempty" jsonschema:"give this when accepting, to commit only what was drawn; left out once it cannot be accepted"`
}

// Review has the engine draw what a proposal changes.
func (s *Service) Review(ctx context.Context, ref lease.Ref, id string) (review Review, err error) {
	defer func() { err = application.Explain(err) }()
	at, p, err := s.readProposal(ctx, ref, id)
	if err != nil {
		return review, err
	}
	t, err := s.tryOut(ctx, at, p)
	if err != nil {
		return review, err
	}
	defer t.instance.Close()
	tree, drawn, err := t.draw()
	if err != nil {
		return review, err
	}
	if t.onHead {
		review.Drawn = drawn
	}
	review.Version = lease.Number(t.version)
	review.HTML, err = view.HTML(tree)
	return review, err
}
