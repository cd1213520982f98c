package document

import (
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// creation is a document's first version, on its way through the fences. It has no lease and no head to pass.
type creation struct {
	gate
	applicationID string
	// page, unless it is nil, is made in the same commit. Otherwise the request's page must be empty.
	page *page.Spec
	// holder, unless it is nil, gets an admission that holds the new document's lease.
	holder *Initialized
}

// Create makes a page and its document in one commit.
func (s *Service) Create(ctx context.Context, caller access.Caller, spec page.Spec, applicationID string, source Source) (Receipt, error) {
	c := creation{applicationID: applicationID, page: &spec}
	return s.create(ctx, c, Request{Ref: lease.Ref{Caller: caller}}, source)
}

// Fill gives an empty page its document.
func (s *Service) Fill(ctx context.Context, r Request, applicationID string, source Source) (Receipt, error) {
	return s.create(ctx, creation{applicationID: applicationID}, r, source)
}

// Initialized is a new document, with the admission that holds its lease.
type Initialized struct {
	lease.Admission
	Version    lease.Number `json:"version"`
	Generation lease.Number `json:"generation"`
	EnginePin  string       `json:"enginePin"`
	Lease      lease.Status `json:"lease"`
}

// Initialize is Fill for an editor, which gets the lease in the same commit.
func (s *Service) Initialize(ctx context.Context, ref lease.Ref, applicationID string, native []byte) (Initialized, error) {
	var result Initialized
	c := creation{applicationID: applicationID, holder: &result}
	receipt, err := s.create(ctx, c, Request{Ref: ref}, Source{Content: native})
	if err != nil {
		return Initialized{}, err
	}
	result.Version, result.Generation, result.EnginePin = receipt.Version, *result.Lease.Generation, receipt.EnginePin
	return result, nil
}

func (s *Service) create(ctx context.Context, c creation, r Request, source Source) (Receipt, error) {
	c.Request, c.fingerprint = r, source.fingerprint(r)
	if err := c.checkAttemptID(); err != nil {
		return Receipt{}, err
	}
	var d *draft
	receipt, err := fence.Change[passed, Receipt]{
		Check: c.check,
		Prepare: func(ctx context.Context, at passed) (err error) {
			d, err = s.draftSource(ctx, at.Handle, history.Create, source)
			return err
		},
		Commit: func(tx *store.Tx, at passed) (Receipt, error) {
			// A new page gets its id only here.
			d.whole.instance.SetNames(s.nameReader(at.Handle))
			return c.commit(tx, at, d)
		},
	}.Run(ctx, s.path)
	s.settle(d, outcome{Receipt: receipt, fresh: true}, err)
	return orRepeat(receipt, err)
}

func (c *creation) check(tx *store.Tx) (at passed, err error) {
	at.Handle, err = c.enter(tx)
	if err != nil {
		return at, err
	}
	if err := c.checkRepeat(tx, at.Handle); err != nil {
		return at, err
	}
	switch {
	case at.Content.Version != 0:
		return at, outdated(at.Content.Version, "this page holds a document already")
	case at.HasPanels:
		return at, problem.Conflict("conflict", "this page holds panels")
	case at.ReservedFor != "" && at.ReservedFor != c.applicationID:
		return at, problem.Conflict("conflict", "this page was made for the application %s", at.ReservedFor)
	}
	return at, nil
}

func (c *creation) enter(tx *store.Tx) (at lease.Handle, err error) {
	if c.page != nil {
		at.Decision, err = c.page.Plan(tx, c.Caller)
	} else {
		at.Decision, err = access.Decide(tx, c.Caller, c.Page, access.Edit)
		at.Content = page.ContentOf(tx, at.PageID)
	}
	if err != nil || at.Content.Version != 0 {
		return at, err
	}
	if err := at.Require(access.Fill); err != nil {
		return at, err
	}
	at.Content.ApplicationID = c.applicationID
	at.Content.Pin, err = application.Default(tx, c.applicationID)
	return at, err
}

func (c *creation) commit(tx *store.Tx, at passed, d *draft) (Receipt, error) {
	if err := c.checkBase(at.Content); err != nil {
		return Receipt{}, err
	}
	if c.page != nil {
		c.page.Insert(tx, at.Decision)
	}
	receipt, err := c.record(tx, at, d)
	if err == nil && c.holder != nil {
		at.Content = page.ContentOf(tx, at.PageID)
		c.holder.Admission, c.holder.Lease = at.AdmitHolder(tx)
	}
	return receipt, err
}
