package access

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crafthost/crafthost/host/store"
)

// Holding is all that one active member may do with a page, and why.
type Holding struct {
	ID          string   `json:"id"`
	Email       string   `json:"email"`
	Name        string   `json:"name"`
	Role        Role     `json:"role"`
	Permissions []string `json:"effective_permissions"`
	Sources     []Origin `json:"sources"`
	rights      Right
}

// Origin is one source of a person's rights.
type Origin struct {
	Kind        string      `json:"kind" jsonschema:"owner, owning_crew, admin, panel, grant or folder"`
	Through     string      `json:"through,omitempty" jsonschema:"crew/SLUG or workspace, unless it names the person"`
	Level       Level       `json:"level,omitempty" jsonschema:"a grant's level, or own for a folder's owner"`
	Folder      *FolderName `json:"folder,omitempty" jsonschema:"the folder that gives it, if you reach that"`
	Permissions []string    `json:"permissions"`
	folderID    string
}

// holdings reads the relation for one page, by the id of each person who reaches it.
func holdings(tx *store.Tx, pageID string) map[string]Holding {
	all := map[string]Holding{}
	for _, s := range sources {
		from := `pages p JOIN ` + activeMembers + ` JOIN users u ON u.id = m.user_id`
		if s.from != "" {
			from += ` CROSS JOIN ` + s.from
		}
		var h Holding
		var subjectID, crew, workspaceID string
		origin := Origin{Kind: s.name}
		tx.Query(`WITH held (id, email, name, role, workspace_id, rights, subject_id, level, folder_id) AS (
				SELECT u.id, u.email, u.name, m.role, m.workspace_id, `+s.rights+`, `+s.origin+`
				FROM `+from+` WHERE p.id = $1 AND `+s.when+`)
			SELECT held.*, COALESCE(c.slug, '') AS crew FROM held LEFT JOIN crews c ON c.id = held.subject_id
			ORDER BY crew, level, subject_id, folder_id`, pageID).While(func() bool {
			origin.Through, origin.Permissions = "", h.rights.Names()
			if crew != "" {
				origin.Through = "crew/" + crew
			} else if subjectID == workspaceID {
				origin.Through = SubjectWorkspace
			}
			h.Sources = append(all[h.ID].Sources, origin)
			h.rights |= all[h.ID].rights
			h.Permissions = h.rights.Names()
			all[h.ID] = h
			return true
		}, &h.ID, &h.Email, &h.Name, &h.Role, &workspaceID, (*int64)(&h.rights),
			&subjectID, &origin.Level, &origin.folderID, &crew)
	}
	return all
}

// Holdings says who has which right on the page, and from where, by email.
func (d Decision) Holdings(tx *store.Tx) ([]Holding, error) {
	if err := d.Require(Oversee); err != nil {
		return nil, err
	}
	all := slices.Collect(maps.Values(holdings(tx, d.PageID)))
	slices.SortFunc(all, func(a, b Holding) int { return cmp.Compare(a.Email, b.Email) })
	names := d.FolderNames()
	for _, h := range all {
		for i, origin := range h.Sources {
			h.Sources[i].Folder = names.Of(tx, origin.folderID)
		}
	}
	return all, nil
}
