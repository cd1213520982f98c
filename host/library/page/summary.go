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
	Revision      int64      `json:"pages_version" jsonschema:"advances when the definition, name, owner, folder or archive state changes"`
	CreatedByTest bool       `json:"created_by_test,omitempty"`
	Archived      bool       `json:"archived,omitempty"`
	ArchivedAt    clock.Time `json:"archived_at,omitempty"`
	CreatedAt     clock.Time `json:"created_at"`
	UpdatedAt     clock.Time `json:"updated_at"`
	DeletedAt     clock.Time `json:"deleted_at,omitempty"`
}

const (
	summaryColumns = `p.id, p.slug, p.name, p.description,
		COALESCE('user/' || u.id, 'crew/' || crew.slug, ''), COALESCE(u.name, crew.name, ''),
		COALESCE(d.application_id, ''), p.definition_seq, p.revision, p.test_item, p.archived_at <> 0, p.archived_at,
		p.created_at, ` + updated + `, p.deleted_at`
	summaryTables = `pages p LEFT JOIN users u ON u.id = p.owner_user_id
		LEFT JOIN crews crew ON crew.id = p.owner_crew_id` + withDocument
)

func (s *Summary) columns() []any {
	return []any{
		&s.ID, &s.Slug, &s.Name, &s.Description, &s.Owner, &s.OwnerName, &s.ApplicationID, &s.Version, &s.Revision,
		&s.CreatedByTest, &s.Archived, &s.ArchivedAt, &s.CreatedAt, &s.UpdatedAt, &s.DeletedAt,
	}
}

// summaries leaves each Rollup empty.
func summaries(tx *store.Tx, condition string, args ...any) []Summary {
	return store.All(tx.Query(`SELECT `+summaryColumns+` FROM `+summaryTables+` WHERE `+condition, args...),
		(*Summary).columns)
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
		summary.Rollup = rollupOf(tx, decision.CrewSet(tx), decision.PageID)
	}
	return summary
}

func rollupOf(tx *store.Tx, crews access.CrewSet, pageID string) (rollup Rollup) {
	var pulse Pulse
	tx.Query(`SELECT `+PulseColumns+` FROM panels n WHERE n.page_id = $1`, pageID).While(func() bool {
		rollup.Add(&pulse, crews.Includes(pulse.CrewID), tx.Now())
		return true
	}, pulse.Columns()...)
	return rollup
}
