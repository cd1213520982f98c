package document

import (
	"context"

	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
)

// A database of schema 8 holds its proposals as native bytes. Those cannot be rebased,
// so they stand only while the head has the content that they were made on.

func checkSameContent(doc *opened, p history.Proposal) error {
	if int64(p.BaseVersion) == doc.version {
		return nil
	}
	head, err := doc.snapshot()
	if err != nil {
		return err
	}
	return checkMadeOn(p, stored{history.Checkpoint{Version: doc.version, Pin: doc.engine.Pin}, head})
}

func checkMadeOn(p history.Proposal, version stored) error {
	isSame := version.Pin == p.Pin && history.ContentHash(version.native) == p.BaseHash
	if int64(p.BaseVersion) != version.Version && !isSame {
		return outdated(version.Version, "its content is no longer that of version %d", p.BaseVersion)
	}
	return nil
}

func (s *Service) openNativeProposal(ctx context.Context, at lease.Handle, p history.Proposal) (*whole, error) {
	native, err := s.contentOf(ctx, p)
	if err != nil {
		return nil, err
	}
	return s.openWhole(ctx, at, stored{history.Checkpoint{Pin: p.Pin}, native})
}

func (s *Service) tryNativeOn(ctx context.Context, at lease.Handle, p history.Proposal, version stored) (*trial, error) {
	if err := checkMadeOn(p, version); err != nil {
		return nil, err
	}
	w, err := s.openNativeProposal(ctx, at, p)
	if err != nil {
		return nil, err
	}
	w.version = version.Version
	return &trial{opened: w.opened, before: version.native}, nil
}

func (s *Service) draftNativeProposal(ctx context.Context, at lease.Handle, doc *opened, p history.Proposal) (*draft, error) {
	if err := checkSameContent(doc, p); err != nil {
		return nil, err
	}
	w, err := s.openNativeProposal(ctx, at, p)
	if err != nil {
		return nil, err
	}
	d, err := s.draftOf(ctx, at, history.Save, application.NewMoment(s.store.Now()), w)
	if err != nil {
		return nil, err
	}
	d.parent, d.revision.TaskID = doc.version, p.TaskID
	return d, nil
}
