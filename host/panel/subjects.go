package panel

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/inbox"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// Subject is a crew or a registered agent, with the panels that depend on it.
type Subject struct {
	access.Subject
	Panels []string `json:"panels,omitempty" jsonschema:"for admins: the panels that fail without it, as PAGE/PANEL"`
}

// ListCrews returns the workspace's crews.
func ListCrews(tx *store.Tx, caller access.Caller) ([]Subject, error) {
	return listSubjects(tx, caller, access.Crews, "crew_id")
}

// ListAgents returns the workspace's registered agents.
func ListAgents(tx *store.Tx, caller access.Caller) ([]Subject, error) {
	return listSubjects(tx, caller, access.Agents, "agent_id")
}

func listSubjects(tx *store.Tx, caller access.Caller, registry access.Registry, column string) ([]Subject, error) {
	listed, err := registry.List(tx, caller)
	if err != nil {
		return nil, err
	}
	panels := map[string][]string{}
	if admin, notAdmin := access.Enter(tx, caller, access.Administer); notAdmin == nil {
		var subjectID, panel string
		tx.Query(`SELECT COALESCE(n.`+column+`, ''), p.slug || '/' || n.name
			FROM panels n JOIN pages p ON p.id = n.page_id
			WHERE p.workspace_id = $1 AND p.deleted_at = 0 ORDER BY p.slug, n.place`,
			admin.WorkspaceID).While(func() bool {
			panels[subjectID] = append(panels[subjectID], panel)
			return true
		}, &subjectID, &panel)
	}
	subjects := make([]Subject, len(listed))
	for i, subject := range listed {
		subjects[i] = Subject{subject, panels[subject.ID]}
	}
	return subjects, nil
}

// HandOverToCrews is the access.HandOver that gives each of a leaver's pages of panels to
// the crew with the most panels on it, or else to a crew of theirs.
func HandOverToCrews(tx *store.Tx, admin access.Person, leaverID string) {
	pageIDs := store.Column[string](tx.Query(`SELECT id FROM pages
		WHERE workspace_id = $1 AND owner_user_id = $2 AND definition_seq <> 0 AND deleted_at = 0`,
		admin.WorkspaceID, leaverID))
	for _, pageID := range pageIDs {
		var crewID, slug string
		found := tx.Query(`SELECT c.id, c.slug FROM crews c WHERE c.workspace_id = $1
			AND (c.id IN (SELECT crew_id FROM panels WHERE page_id = $2)
				OR c.id IN (SELECT crew_id FROM crew_members WHERE user_id = $3))
			ORDER BY (SELECT COUNT(*) FROM panels WHERE page_id = $2 AND crew_id = c.id) DESC, c.slug`,
			admin.WorkspaceID, pageID, leaverID).First(&crewID, &slug)
		if !found {
			continue
		}
		page.GiveToCrew(tx, access.Decision{Person: admin, PageID: pageID, OwnerID: leaverID}, crewID)
		inbox.Post{
			WorkspaceID: admin.WorkspaceID, PageID: pageID, Kind: "pages.transferred", ActorID: admin.UserID,
			Message: "The page's owner left, so it now belongs to the crew " + slug + ".",
		}.ToAdmins(tx)
	}
}
