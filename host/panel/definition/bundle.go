package definition

import (
	"maps"
	"slices"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store/clock"
)

// BundleFormat names the one form of a Bundle.
const BundleFormat = "crewship-page-bundle/v1"

// Named is a definition with the address that it asks for.
type Named struct {
	Slug string `json:"slug,omitempty"`
	Page `yaml:",inline"`
}

// Bundle is a definition that can move to another workspace. It holds no ids and no data.
type Bundle struct {
	Format     string          `json:"format"`
	Page       Named           `json:"page"`
	References []Reference     `json:"references,omitempty" jsonschema:"all that the page names outside itself"`
	Metadata   *BundleMetadata `json:"metadata,omitempty"`
}

// Reference is something that a bundle needs from its workspace.
type Reference struct {
	Ref      Ref      `json:"ref"`
	Kind     string   `json:"kind"`
	Bindable bool     `json:"bindable" jsonschema:"an import needs it to exist, or to be bound to one that does"`
	UsedBy   []string `json:"used_by" yaml:"used_by"`
}

// BundleMetadata describes an export.
type BundleMetadata struct {
	ExportedAt clock.Time `json:"exported_at" yaml:"exported_at"`
	PanelCount int        `json:"panel_count" yaml:"panel_count"`
}

// Export bundles a definition.
func Export(page Named, now clock.Time) Bundle {
	page.unpublish()
	return Bundle{Format: BundleFormat, Page: page, References: page.References(), Metadata: &BundleMetadata{now, len(page.Panels)}}
}

// unpublish leaves it to someone in the next workspace to look at each panel and mark it.
func (p *Page) unpublish() {
	for i := range p.Panels {
		p.Panels[i].Public = false
	}
}

// References lists what the page names outside itself, in order.
func (p *Page) References() (references []Reference) {
	users := map[Ref][]string{}
	for _, panel := range p.Panels {
		for _, ref := range panel.Refs() {
			users[ref] = slices.Compact(append(users[ref], panel.ID))
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(users)) {
		references = append(references, Reference{Ref: ref, Kind: ref.Kind(), Bindable: ref.Registered(), UsedBy: users[ref]})
	}
	return references
}

// Bind returns the bundle's definition with references replaced.
func (b Bundle) Bind(bindings map[string]string) (Named, error) {
	if b.Format != BundleFormat {
		return Named{}, problem.BadRequest("format must be %s, not %.60q", BundleFormat, b.Format)
	}
	if err := b.Page.Check(); err != nil {
		return Named{}, err
	}
	used := b.Page.References()
	for _, from := range slices.Sorted(maps.Keys(bindings)) {
		if !slices.ContainsFunc(used, func(r Reference) bool { return r.Ref == Ref(from) }) {
			return Named{}, problem.BadRequest("bind names %.80q, which the bundle does not use", from)
		}
		if to := Ref(bindings[from]); to.Kind() != Ref(from).Kind() || to.Name() == "" {
			return Named{}, problem.BadRequest("%s must be bound to %s/NAME, not to %.80q", from, Ref(from).Kind(), to)
		}
	}
	for i := range b.Page.Panels {
		b.Page.Panels[i].Rebind(func(ref Ref) Ref {
			if to, bound := bindings[string(ref)]; bound {
				return Ref(to)
			}
			return ref
		})
	}
	b.Page.unpublish()
	return b.Page, nil
}
