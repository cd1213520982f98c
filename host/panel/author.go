package panel

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
)

// authoring runs work in a transaction, with the kinds that it may use.
func authoring[T any](
	ctx context.Context, s *Service, caller access.Caller, work func(*store.Tx, []Kind) (T, error),
) (none T, err error) {
	kinds, err := s.Kinds(ctx, caller)
	if err != nil {
		return none, err
	}
	return store.Writing(ctx, s.store, func(tx *store.Tx) (T, error) { return work(tx, kinds) })
}

// Draft describes a new page. Without panels it is an empty personal page, ready for a document.
type Draft struct {
	page.Spec
	Owner  definition.Ref     `json:"owner,omitempty" jsonschema:"crew/SLUG, to make it that crew's page and not your own"`
	Panels []definition.Panel `json:"panels,omitempty"`
}

// Create makes a page.
func (s *Service) Create(ctx context.Context, caller access.Caller, draft Draft) (Page, error) {
	return authoring(ctx, s, caller, func(tx *store.Tx, kinds []Kind) (Page, error) {
		return draft.create(tx, caller, kinds)
	})
}

func (d Draft) create(tx *store.Tx, caller access.Caller, kinds []Kind) (Page, error) {
	decision, err := d.Plan(tx, caller)
	if err == nil && d.Owner != "" {
		decision.OwnerID = ""
		decision.OwnerCrewID, err = d.owningCrew(tx, decision.Person)
	}
	if err != nil {
		return Page{}, err
	}
	d.Insert(tx, decision)
	if len(d.Panels) > 0 {
		_, err := save(tx, decision, kinds, definition.Page{Name: d.Name, Description: d.Description, Panels: d.Panels})
		if err != nil {
			return Page{}, err
		}
	}
	return showChanged(tx, caller, decision.PageID)
}

// showChanged decides again, since rights differ once a page holds panels or belongs to a crew.
func showChanged(tx *store.Tx, caller access.Caller, pageID string) (Page, error) {
	decision, err := access.Decide(tx, caller, "@"+pageID, access.Reach)
	if err != nil {
		return Page{}, err
	}
	return show(tx, readerOf(tx, decision)), nil
}

func (d Draft) owningCrew(tx *store.Tx, person access.Person) (string, error) {
	if d.Owner.Kind() != definition.Crew || len(d.Panels) == 0 {
		return "", problem.BadRequest("owner must be crew/SLUG, and only a page of panels can have one")
	}
	crewID, err := person.FindCrew(tx, d.Owner.Name())
	if err != nil {
		return "", problem.BadRequest("owner: %v", err)
	}
	if !person.CrewSet(tx).Includes(crewID) {
		return "", problem.Forbidden("only a member of %s or an admin may create a page for it", d.Owner)
	}
	return crewID, nil
}

// Change alters a page. What is left out stays as it is.
type Change struct {
	Slug        string             `json:"slug,omitempty" jsonschema:"it cannot change, so it must be the page's own"`
	Name        string             `json:"name,omitempty" jsonschema:"a new display name"`
	Description *string            `json:"description,omitempty" jsonschema:"a new description"`
	Panels      []definition.Panel `json:"panels,omitempty" jsonschema:"replaces them all; one that keeps its id, kind and crew keeps its data"`
	BaseVersion int64              `json:"base_version,omitempty" jsonschema:"refuse unless this is still the page's version"`
}

// Update saves a new version of a page of panels, or gives an empty page its panels.
// Any other change is a renaming, which it leaves to the package page.
func (s *Service) Update(ctx context.Context, caller access.Caller, name string, change Change) (Page, error) {
	return authoring(ctx, s, caller, func(tx *store.Tx, kinds []Kind) (Page, error) {
		decision, err := access.Decide(tx, caller, name, access.Edit)
		if err != nil {
			return Page{}, err
		}
		current := page.Outline(tx, decision.PageID)
		if err := change.check(decision, current); err != nil {
			return Page{}, err
		}
		name, description := cmp.Or(change.Name, current.Name), *cmp.Or(change.Description, &current.Description)
		switch {
		case change.Panels != nil:
			_, err = save(tx, decision, kinds,
				definition.Page{Name: name, Description: description, Panels: change.Panels})
		case decision.HasPanels:
			err = renameDefinition(tx, decision, current.Version, name, description)
		default:
			err = page.Rename(tx, decision, name, description)
		}
		if err != nil {
			return Page{}, err
		}
		return showChanged(tx, caller, decision.PageID)
	})
}

func (c Change) check(decision access.Decision, current page.Summary) error {
	switch {
	case c.Panels != nil && !decision.HasPanels && !decision.Can(access.Fill):
		return decision.Require(access.Fill)
	case c.Slug != "" && c.Slug != decision.Slug:
		return problem.BadRequest("the definition is for %.70q, but this page is %s, and a slug cannot change",
			c.Slug, decision.Slug)
	case c.Panels != nil && (current.ApplicationID != "" || decision.ReservedFor != ""):
		return problem.Conflict("conflict", "this page is for a document, so it cannot hold panels")
	case c.BaseVersion != 0 && c.BaseVersion != current.Version:
		return problem.Conflict("precondition_failed",
			"the page is at version %d, not %d; read it again", current.Version, c.BaseVersion)
	}
	return nil
}

// Export bundles a page's definition, for those who may edit it.
func Export(tx *store.Tx, caller access.Caller, name string) (definition.Bundle, error) {
	source, err := Source(tx, caller, name, 0)
	return definition.Export(source.Named, tx.Now()), err
}

// Shipment is a bundle, and how it fits into this workspace.
type Shipment struct {
	definition.Bundle
	Slug  string            `json:"slug,omitempty" jsonschema:"the new page's slug; the bundle's when left out"`
	Owner definition.Ref    `json:"owner,omitempty" jsonschema:"crew/SLUG, to make it that crew's page and not your own"`
	Bind  map[string]string `json:"bind,omitempty" jsonschema:"what to use here in place of each reference"`
}

// Import makes a page from a bundle, or refuses and names every reference that it could not resolve.
func (s *Service) Import(ctx context.Context, caller access.Caller, shipment Shipment) (Page, error) {
	bound, unfit := shipment.Bundle.Bind(shipment.Bind)
	draft := Draft{Owner: shipment.Owner, Panels: bound.Panels}
	draft.Slug, draft.Name, draft.Description = cmp.Or(shipment.Slug, bound.Slug), bound.Name, bound.Description
	return authoring(ctx, s, caller, func(tx *store.Tx, kinds []Kind) (Page, error) {
		person, err := access.Enter(tx, caller, access.Create)
		if err := cmp.Or(err, unfit); err != nil {
			return Page{}, err
		}
		if _, missing := resolve(tx, person, &bound.Page); len(missing) > 0 {
			return Page{}, problem.New(http.StatusUnprocessableEntity, "unbound_references",
				"this workspace has no %s; bind each to one that it has, as --bind %s=%s/SLUG",
				strings.Join(missing, ", "), missing[0], definition.Ref(missing[0]).Kind()).With("unresolved", missing)
		}
		return draft.create(tx, caller, kinds)
	})
}
