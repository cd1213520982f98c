package backup

import (
	"net/url"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Access is what a restore brings back. Any of it may have been taken away since the backup.
type Access struct {
	People   []Entry `json:"people"`
	Crews    []Entry `json:"crews"`
	Tokens   []Entry `json:"tokens"`
	Grants   []Entry `json:"grants"`
	Links    []Entry `json:"links"`
	Webhooks []Entry `json:"webhooks"`
	Routines []Entry `json:"routines"`
	Packages []Entry `json:"packages"`
}

// Entry says who has what, and gives the id by which it is taken away. It holds no secret.
type Entry struct {
	// Workspace is a slug, and empty for what reaches all of them.
	Workspace string     `json:"workspace,omitempty"`
	Who       string     `json:"who"`
	What      string     `json:"what"`
	ID        string     `json:"id"`
	ExpiresAt clock.Time `json:"expires_at,omitempty"`
}

const (
	// person names the user u.
	person = `COALESCE(u.email, u.name)`
	// pageName names the page p. A deleted page can be brought back with its access, so it is listed too.
	pageName = `p.slug || CASE WHEN p.deleted_at = 0 THEN '' ELSE ' (deleted)' END`
)

func listAccess(tx *store.Tx) Access {
	list := func(query string, args ...any) []Entry {
		return store.All(tx.Query(query+` ORDER BY 1, 2, 3, 4`, args...), func(e *Entry) []any {
			return []any{&e.Workspace, &e.Who, &e.What, &e.ID, &e.ExpiresAt}
		})
	}
	a := Access{
		People: list(`SELECT w.slug, ` + person + `, m.role || CASE WHEN m.suspended THEN ' (suspended)' ELSE '' END, u.id, 0
			FROM members m JOIN users u ON u.id = m.user_id JOIN workspaces w ON w.id = m.workspace_id`),
		Crews: list(`SELECT w.slug, ` + person + `, c.slug, c.id, 0
			FROM crew_members m JOIN users u ON u.id = m.user_id JOIN crews c ON c.id = m.crew_id
			JOIN workspaces w ON w.id = c.workspace_id`),
		Tokens: list(`SELECT COALESCE(w.slug, ''), `+person+`, c.name || ' (' || c.scopes || ')', c.id, c.expires_at
			FROM credentials c JOIN users u ON u.id = c.user_id LEFT JOIN workspaces w ON w.id = c.workspace_id
			WHERE c.expires_at = 0 OR c.expires_at > $1`, tx.Now()),
		Grants: list(`SELECT w.slug, g.subject_type || '/' || COALESCE(` + person + `, c.slug, a.slug, w.slug), g.level || ' on ' || ` + pageName + `, g.subject_id, 0
			FROM grants g JOIN pages p ON p.id = g.page_id JOIN workspaces w ON w.id = p.workspace_id
			LEFT JOIN users u ON u.id = g.subject_id
			LEFT JOIN crews c ON c.id = g.subject_id LEFT JOIN agents a ON a.id = g.subject_id WHERE g.retired_at = 0
			UNION ALL SELECT w.slug, g.subject_type || '/' || COALESCE(` + person + `, c.slug, w.slug),
				g.level || ' on the folder ' || f.slug, g.subject_id, 0
			FROM folder_grants g JOIN folders f ON f.id = g.folder_id JOIN workspaces w ON w.id = f.workspace_id
			LEFT JOIN users u ON u.id = g.subject_id LEFT JOIN crews c ON c.id = g.subject_id`),
		Links: list(`SELECT w.slug, `+person+`, `+pageName+`, l.id, l.expires_at
			FROM public_links l JOIN users u ON u.id = l.created_by JOIN pages p ON p.id = l.page_id
			JOIN workspaces w ON w.id = p.workspace_id
			WHERE l.revoked_at = 0 AND l.expires_at > $1`, tx.Now()),
		Webhooks: list(`SELECT w.slug, ` + person + `, h.name || ' to ' || n.name || ' on ' || ` + pageName + `, h.id, 0
			FROM panel_webhooks h JOIN users u ON u.id = h.created_by JOIN panels n ON n.id = h.panel_id
			JOIN pages p ON p.id = n.page_id
			JOIN workspaces w ON w.id = p.workspace_id WHERE h.revoked_at = 0`),
		Routines: list(`SELECT w.slug, r.slug, r.url, r.id, 0 FROM routines r
			JOIN workspaces w ON w.id = r.workspace_id`),
		Packages: list(`SELECT '', application_id, version || CASE WHEN pin IN (SELECT pin FROM revocations) THEN ' (revoked)' ELSE '' END, pin, 0 FROM packages`),
	}
	for i := range a.Routines {
		a.Routines[i].What = originOf(a.Routines[i].What)
	}
	return a
}

// originOf leaves out the parts of an address that can hold a secret.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
