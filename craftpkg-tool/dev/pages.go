package dev

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
)

const (
	documentSlug = "draft"
	panelsSlug   = "examples"
	crewSlug     = "authors"

	// pushRate lets every rebuild push every example again.
	pushRate   = 60_000
	exampleSLA = 24 * 60 * 60
)

func firstPage(m *craftpkg.Manifest) string {
	if m.Has(abi.Open) {
		return documentSlug
	}
	return panelsSlug
}

// prepare gives a new host its owner's password, and what a page of panels needs.
func (h *host) prepare(ctx context.Context) error {
	if _, err := h.Door.Redeem(ctx, "", h.FirstOwner.LinkCode, h.key); err != nil {
		return err
	}
	return h.Store.Write(ctx, func(tx *store.Tx) error {
		if _, err := access.Crews.Add(tx, h.owner, access.Naming{Slug: crewSlug}); err != nil {
			return err
		}
		_, err := panel.SetLimits(tx, h.owner, panel.Limits{PanelRate: pushRate, PanelBurst: pushRate, WorkspaceRate: pushRate})
		return err
	})
}

func (h *host) list(ctx context.Context, filter page.Filter) ([]page.Listed, error) {
	return store.Reading(ctx, h.Store, func(tx *store.Tx) ([]page.Listed, error) {
		pages, _, err := page.List(tx, h.owner, filter)
		return pages, err
	})
}

// moveDocuments upgrades every document to the new build, which makes their editors reload. It starts one if there is none.
func (h *host) moveDocuments(ctx context.Context, m *craftpkg.Manifest) error {
	if !m.Has(abi.Open) {
		return nil
	}
	documents, err := h.list(ctx, page.Filter{Kind: []string{m.ID}})
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		_, err := h.Documents.Create(ctx, h.owner, page.Spec{Naming: access.Naming{Slug: documentSlug, Name: m.Name}}, m.ID, document.Source{})
		return err
	}
	failures := h.Store.Write(ctx, func(tx *store.Tx) error {
		lease.ReleaseAll(tx)
		return nil
	})
	for _, d := range documents {
		if _, err := h.Documents.Upgrade(ctx, lease.Ref{Caller: h.owner, Page: d.Slug}, "", false); err != nil {
			failures = errors.Join(failures, fmt.Errorf("the document %s stays on an earlier build: %w", d.Slug, err))
		}
	}
	return failures
}

// showPanels gives each example of each kind a panel, and draws it with the new build.
func (h *host) showPanels(ctx context.Context, m *craftpkg.Manifest) (failures error) {
	panels, payloads := examplePanels(m)
	if len(panels) == 0 {
		return nil
	}
	if err := h.savePanels(ctx, m.Name, panels); err != nil {
		return err
	}
	for i, p := range panels {
		if _, err := h.Panels.Push(ctx, h.owner, panel.Address{Page: panelsSlug, Panel: p.ID}, panel.Push{Payload: payloads[i]}); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", p.Title, err))
		}
	}
	return failures
}

func (h *host) savePanels(ctx context.Context, name string, panels []definition.Panel) error {
	_, err := h.Panels.Update(ctx, h.owner, panelsSlug, panel.Change{Name: name, Panels: panels})
	if refusal := problem.Of(err); refusal != nil && refusal.Status == http.StatusNotFound {
		_, err = h.Panels.Create(ctx, h.owner, panel.Draft{Spec: page.Spec{Naming: access.Naming{Slug: panelsSlug, Name: name}}, Panels: panels})
	}
	return err
}

func examplePanels(m *craftpkg.Manifest) (panels []definition.Panel, payloads [][]byte) {
	for _, kind := range m.Panels {
		for i, example := range kind.Examples {
			payloads = append(payloads, example)
			panels = append(panels, definition.Panel{
				ID: fmt.Sprintf("example-%d", len(panels)+1), Schema: kind.Kind, Title: fmt.Sprintf("%s, example %d", kind.Kind, i+1),
				Owner: definition.Crew + "/" + crewSlug, Producer: "script/craftpkg", SLASeconds: exampleSLA, Span: definition.Columns / 2,
			})
		}
	}
	return panels[:min(len(panels), definition.MaxPanels)], payloads
}
