package document

import (
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// birth is what a document's first write has in place of a document. Its methods do nothing on nil.
type birth struct {
	applicationID string
	// page is made in the same commit. Without it, the write's own page must be empty.
	page *page.Spec
	// then runs in the commit, after the first version is written.
	then func(*store.Tx, lease.Handle)
}

func (b *birth) enter(tx *store.Tx, ref lease.Ref) (at lease.Handle, err error) {
	if b.page != nil {
		at.Decision, err = b.page.Plan(tx, ref.Caller)
	} else if at.Decision, err = access.Decide(tx, ref.Caller, ref.Page, access.Edit); err == nil {
		at.Content = page.ContentOf(tx, at.PageID)
	}
	if err != nil || at.Content.Version != 0 {
		return at, err
	}
	if at.OwnerID != at.UserID {
		return at, problem.Forbidden("only the page owner may give it its document")
	}
	at.Content.ApplicationID = b.applicationID
	at.Content.Pin, err = application.Default(tx, b.applicationID)
	return at, err
}

func (b *birth) checkEmpty(at lease.Handle) error {
	if at.Content.Version != 0 {
		return outdated(at.Content.Version, "this page holds a document already")
	}
	if at.HasPanels {
		return problem.Conflict("conflict", "this page holds panels")
	}
	if at.ReservedFor != "" && at.ReservedFor != b.applicationID {
		return problem.Conflict("conflict", "this page was made for the application %s", at.ReservedFor)
	}
	return nil
}

func (b *birth) begin(tx *store.Tx, at lease.Handle) {
	if b != nil && b.page != nil {
		b.page.Insert(tx, at.Decision)
	}
}

func (b *birth) finish(tx *store.Tx, at lease.Handle) {
	if b != nil && b.then != nil {
		at.Content = page.ContentOf(tx, at.PageID)
		b.then(tx, at)
	}
}

func (s *Service) bear(ctx context.Context, r Request, b *birth, source Source) (Receipt, error) {
	return s.run(ctx, &write{Request: r, birth: b, fingerprint: source.fingerprint(r), prepare: s.fromSource(history.Create, source)})
}

// Create makes a page and its document in one commit.
func (s *Service) Create(ctx context.Context, caller access.Caller, spec page.Spec, applicationID string, source Source) (Receipt, error) {
	return s.bear(ctx, Request{Ref: lease.Ref{Caller: caller}}, &birth{applicationID: applicationID, page: &spec}, source)
}

// Fill gives an empty page its document.
func (s *Service) Fill(ctx context.Context, r Request, applicationID string, source Source) (Receipt, error) {
	return s.bear(ctx, r, &birth{applicationID: applicationID}, source)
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
	b := &birth{applicationID: applicationID, then: func(tx *store.Tx, at lease.Handle) { result.Admission, result.Lease = at.AdmitHolder(tx) }}
	receipt, err := s.bear(ctx, Request{Ref: ref}, b, Source{Content: native})
	if err != nil {
		return Initialized{}, err
	}
	result.Version, result.Generation, result.EnginePin = receipt.Version, *result.Lease.Generation, receipt.EnginePin
	return result, nil
}
