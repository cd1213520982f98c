// Package panel runs pages of panels: their definitions, the pushes that fill them,
// who sees what, and what they set off.
// It knows no kind of panel. A package declares each kind, and checks and draws its payloads.
package panel

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/store"
)

// Service is a host's pages of panels.
type Service struct {
	store        *store.Store
	path         fence.Path
	applications *application.Registry
	routines     *routine.Service
	door         *access.Door
	answers      answers
	reads        paidReads
	declared     sync.Map // pin → []craftpkg.Operation
}

// NewService returns a Service.
func NewService(
	path fence.Path, applications *application.Registry, routines *routine.Service, door *access.Door,
) *Service {
	return &Service{store: path.Store, path: path, applications: applications, routines: routines, door: door}
}

// Kind is a kind of panel that an installed package declares.
type Kind struct {
	Kind          string            `json:"kind"`
	ApplicationID string            `json:"application_id"`
	Description   string            `json:"description"`
	Schema        json.RawMessage   `json:"schema" jsonschema:"the JSON Schema of its payload"`
	Examples      []json.RawMessage `json:"examples,omitempty"`
}

// Kinds lists the kinds to any member. Where two applications declare one, the first to be installed has it.
func (s *Service) Kinds(ctx context.Context, caller access.Caller) ([]Kind, error) {
	type installed struct{ id, pin string }
	applications, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]installed, error) {
		_, err := access.Identify(tx, caller)
		return store.All(tx.Query(`SELECT a.id, a.default_pin FROM applications a
			ORDER BY (SELECT MIN(installed_at) FROM packages WHERE application_id = a.id), a.id`),
			func(a *installed) []any { return []any{&a.id, &a.pin} }), err
	})
	kinds := []Kind{}
	for _, a := range applications {
		for _, panel := range s.declaredBy(a.id, a.pin) {
			if !slices.ContainsFunc(kinds, func(k Kind) bool { return k.Kind == panel.Kind }) {
				kinds = append(kinds, Kind{panel.Kind, a.id, panel.Description, panel.Schema, panel.Examples})
			}
		}
	}
	return kinds, err
}

// declaredBy gives nothing for a damaged package, which must not stop pages that do not use it.
// The list of applications reports it.
func (s *Service) declaredBy(id, pin string) []craftpkg.Operation {
	if panels, known := s.declared.Load(pin); known {
		return panels.([]craftpkg.Operation)
	}
	manifest, err := s.applications.Manifest(id, pin)
	if err != nil {
		return nil
	}
	s.declared.Store(pin, manifest.Panels)
	return manifest.Panels
}
