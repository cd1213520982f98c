package document

import (
	"context"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox/view"
)

// View is an engine's drawing of a version, checked and written out by the host.
type View struct {
	Version lease.Number `json:"version"`
	HTML    string       `json:"html" jsonschema:"a fragment with no script and nothing that loads"`
}

// Render draws a version, or with 0, the head.
func (s *Service) Render(ctx context.Context, ref lease.Ref, version int64) (View, error) {
	at, revision, err := s.readVersion(ctx, ref, version, "view")
	if err != nil {
		return View{}, err
	}
	return s.draw(ctx, at, revision, render)
}

func render(o *opened) ([]byte, error) { return o.instance.Render(abi.Rendering{}, nil) }

// Diff draws what changed from one version to a later one, or with 0, to the head.
func (s *Service) Diff(ctx context.Context, ref lease.Ref, from, to int64) (View, error) {
	at, newer, err := s.readVersion(ctx, ref, to, "diff")
	if err != nil {
		return View{}, err
	}
	if from > newer.Version {
		return View{}, problem.BadRequest("from must not be later than version %d", newer.Version)
	}
	_, base, err := s.readVersion(ctx, ref.Pinned(at), from, "diff")
	if err != nil {
		return View{}, err
	}
	older, err := s.native(ctx, at, base.Version)
	if err != nil {
		return View{}, application.Explain(err)
	}
	return s.draw(ctx, at, newer, func(o *opened) ([]byte, error) { return o.instance.Diff(older) })
}

func (s *Service) draw(ctx context.Context, at lease.Handle, revision history.Revision, call func(*opened) ([]byte, error)) (View, error) {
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

// Text is a page of a version's searchable text.
type Text struct {
	Version  lease.Number  `json:"version"`
	Passages []abi.Passage `json:"passages"`
	Next     string        `json:"next,omitempty" jsonschema:"give this as from, with the same version, for the next page"`
}

// Text returns the passages of a version, or with 0 of the head, from where an earlier page ended.
func (s *Service) Text(ctx context.Context, ref lease.Ref, version int64, from string) (Text, error) {
	at, revision, err := s.readVersion(ctx, ref, version, "text")
	if err != nil {
		return Text{}, err
	}
	text := Text{Version: lease.Number(revision.Version)}
	err = s.withVersion(ctx, at, revision.Version, func(o *opened) (err error) {
		text.Passages, text.Next, err = o.instance.Passages(from)
		return err
	})
	if text.Passages == nil {
		text.Passages = []abi.Passage{}
	}
	return text, application.Explain(err)
}
