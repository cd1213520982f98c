package access

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/host/store"
)

// Shift is how a move changes one person's access: their rights on a page, or their levels on a folder.
type Shift struct {
	ID     string   `json:"id"`
	Email  string   `json:"email"`
	Name   string   `json:"name"`
	Before []string `json:"before"`
	After  []string `json:"after"`
	Gains  []string `json:"gains"`
	Loses  []string `json:"loses"`
}

// Audience is each person's access at one moment, by their id.
type Audience map[string]Holding

// Audience returns the rights on the page.
func (d Decision) Audience(tx *store.Tx) Audience { return holdings(tx, d.PageID) }

// Audience returns the levels that the folder passes down.
func (d FolderDecision) Audience(tx *store.Tx) Audience {
	audience := Audience{}
	var h Holding
	var level string
	tx.Query(`SELECT DISTINCT u.id, u.email, u.name,
			CASE WHEN fg.level IN `+editingLevels+` AND m.role = 'VIEWER' THEN 'read' ELSE fg.level END AS counts_as
		FROM folders f JOIN members m ON m.workspace_id = f.workspace_id AND NOT m.suspended
		JOIN users u ON u.id = m.user_id CROSS JOIN `+folderGrantOfMember+` AND f.id = $1 ORDER BY counts_as`,
		d.FolderID).While(func() bool {
		h.Permissions = append(audience[h.ID].Permissions, level)
		audience[h.ID] = h
		return true
	}, &h.ID, &h.Email, &h.Name, &level)
	return audience
}

// ShiftsTo lists the people whose access differs in a later audience, by email.
func (a Audience) ShiftsTo(later Audience) []Shift {
	without := func(all, some []string) []string {
		return slices.DeleteFunc(append([]string{}, all...), func(name string) bool { return slices.Contains(some, name) })
	}
	shifts := []Shift{}
	compare := func(h Holding) {
		before, after := a[h.ID].Permissions, later[h.ID].Permissions
		if !slices.Equal(before, after) {
			shifts = append(shifts, Shift{
				ID: h.ID, Email: h.Email, Name: h.Name, Before: without(before, nil), After: without(after, nil),
				Gains: without(after, before), Loses: without(before, after),
			})
		}
	}
	for _, h := range a {
		compare(h)
	}
	for id, h := range later {
		if _, compared := a[id]; !compared {
			compare(h)
		}
	}
	slices.SortFunc(shifts, func(a, b Shift) int { return cmp.Compare(a.Email, b.Email) })
	return shifts
}
