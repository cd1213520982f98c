package document

import (
	"context"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/problem"
	"github.com/crafthost/crafthost/host/view"
)

// View is an engine's drawing of a version, checked and written out by the host.
type View struct {
	Version lease.Number `json:"version"`
	HTML    string       `json:"html" jsonschema:"a fragment with no script and nothing that loads"`
}

// Render draws a version, or with 0, the head.
func (s *Service) Render(ctx context.Context, visit lease.Visit, version int64) (View, error) {
	at, revision, err := s.readVersion(ctx, visit, version, "view")
	if err != nil {
		return View{}, err
	}
	return s.draw(ctx, at, revision, render)
}

// RenderShared draws the shared version.
func (s *Service) RenderShared(ctx context.Context, visit lease.Visit) (View, error) {
	at, revision, err := s.readShared(ctx, visit)
	if err != nil {
		return View{}, err
	}
	return s.drawShared(ctx, at, revision)
}

// drawShared keeps its drawing, which every reader asks for and every picture is checked against.
func (s *Service) drawShared(ctx context.Context, at lease.Visitor, revision history.Revision) (View, error) {
	if html := s.drawings.find(at.PageID, revision.Version); html != nil && !at.Content.Revoked {
		return View{Version: lease.Number(revision.Version), HTML: string(html)}, nil
	}
	drawn, err := s.draw(ctx, at, revision, render)
	if err == nil {
		s.drawings.keep(at.PageID, revision.Version, []byte(drawn.HTML))
	}
	return drawn, err
}

func render(o *opened) ([]byte, error) { return o.instance.Render(abi.Rendering{}, nil) }

// Diff draws what changed from one version to a later one, or with 0, to the head.
func (s *Service) Diff(ctx context.Context, visit lease.Visit, from, to int64) (View, error) {
	at, newer, err := s.readVersion(ctx, visit, to, "diff")
	if err != nil {
		return View{}, err
	}
	if from > newer.Version {
		return View{}, problem.BadRequest("from must not be later than version %d", newer.Version)
	}
	if _, _, err := s.readVersion(ctx, visit.Pinned(at), from, "diff"); err != nil {
		return View{}, err
	}
	older, err := s.native(ctx, at, from)
	if err != nil {
		return View{}, application.Explain(err)
	}
	return s.draw(ctx, at, newer, func(o *opened) ([]byte, error) { return o.instance.Diff(older) })
}

func (s *Service) draw(ctx context.Context, at lease.Visitor, revision history.Revision, call func(*opened) ([]byte, error)) (View, error) {
	var tree []byte
	if err := s.withVersion(ctx, at, revision.Version, func(o *opened) (err error) {
		tree, err = call(o)
		return err
	}); err != nil {
		return View{}, application.Explain(err)
	}
	html, err := view.HTML(tree)
	return View{Version: lease.Number(revision.Version), HTML: html}, err
}
