package page

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Summary is what everyone who reaches a page may know of it.
type Summary struct {
	ID            string `json:"id"`
	Slug          string `json:"slug"`
	Name          string `json:"name"`
	Description   string `json:"description"`
	Owner         string `json:"owner" jsonschema:"user/ID or crew/SLUG"`
	OwnerName     string `json:"owner_name"`
	ApplicationID string `json:"application_id,omitempty" jsonschema:"left out unless the page holds a document"`
	Rollup
	Version       int64      `json:"version,omitempty" jsonschema:"the version of its panels' definition"`
	Revision      int64      `json:"pages_version" jsonschema:"advances when the definition, name, owner or archive state changes"`
	CreatedByTest bool       `json:"created_by_test,omitempty"`
	Archived      bool       `json:"archived,omitempty"`
	ArchivedAt    clock.Time `json:"archived_at,omitempty"`
	CreatedAt     clock.Time `json:"created_at"`
	UpdatedAt     clock.Time `json:"updated_at"`
	DeletedAt     clock.Time `json:"deleted_at,omitempty"`
}

// summaries leaves each Rollup empty.
func summaries(tx *store.Tx, condition string, args ...any) []Summary {
	return store.All(tx.Query(`SELECT p.id, p.slug, p.name, p.description,
			COALESCE('user/' || u.id, 'crew/' || c.slug, ''), COALESCE(u.name, c.name, ''),
			COALESCE(d.application_id, ''), p.definition_seq, p.revision, p.test_item,
			p.archived_at <> 0, p.archived_at,
			p.created_at, COALESCE(d.edited_at, p.updated_at) AS updated, p.deleted_at
		FROM pages p LEFT JOIN users u ON u.id = p.owner_user_id LEFT JOIN crews c ON c.id = p.owner_crew_id
		LEFT JOIN documents d ON d.page_id = p.id
		WHERE `+condition, args...), func(s *Summary) []any {
		return []any{
			&s.ID, &s.Slug, &s.Name, &s.Description, &s.Owner, &s.OwnerName, &s.ApplicationID, &s.Version, &s.Revision,
			&s.CreatedByTest, &s.Archived, &s.ArchivedAt, &s.CreatedAt, &s.UpdatedAt, &s.DeletedAt,
		}
	})
}

// Outline is a page's Summary without its Rollup.
func Outline(tx *store.Tx, pageID string) Summary {
	if found := summaries(tx, `p.id = $1`, pageID); len(found) > 0 {
		return found[0]
	}
	return Summary{}
}

func summaryOf(tx *store.Tx, decision access.Decision) Summary {
	summary := Outline(tx, decision.PageID)
	if decision.HasPanels {
		summary.Rollup = rollups(tx, decision.Person, `p.id = $1`, decision.PageID)[decision.PageID]
	}
	return summary
}

func rollups(tx *store.Tx, person access.Person, condition string, args ...any) map[string]Rollup {
	byPage, crews := map[string]Rollup{}, person.CrewSet(tx)
	var pulse Pulse
	var pageID string
	tx.Query(`SELECT `+PulseColumns+`, p.id FROM pages p JOIN panels n ON n.page_id = p.id WHERE `+condition,
		args...).While(func() bool {
		rollup := byPage[pageID]
		rollup.Add(&pulse, crews.Includes(pulse.CrewID), tx.Now())
		byPage[pageID] = rollup
		return true
	}, pulse.Columns(&pageID)...)
	return byPage
}
