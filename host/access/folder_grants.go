package access

import (
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxFolderGrants bounds the work of passing a folder's grants down. A crew stands for any number of people.
const maxFolderGrants = 100

// FolderGrant lets a subject do something with all that a folder holds. It outlasts its issuer's rights.
type FolderGrant struct {
	SubjectType string      `json:"subject_type"`
	Subject     string      `json:"subject"`
	SubjectID   string      `json:"subject_id"`
	Level       Level       `json:"level" jsonschema:"a level of a page's grant, or own for a folder's owner"`
	GrantedBy   string      `json:"granted_by"`
	GrantedAt   clock.Time  `json:"granted_at"`
	Inherited   bool        `json:"inherited,omitempty" jsonschema:"it is the grant of a folder above"`
	From        *FolderName `json:"from,omitempty" jsonschema:"that folder, if you reach it"`
	folderID    string
}

// FolderGrants is the grants that a folder passes down.
type FolderGrants struct {
	Folder  string        `json:"folder"`
	Grants  []FolderGrant `json:"grants"`
	Changed int           `json:"changed,omitempty"`
}

func findFolderGrants(tx *store.Tx, condition string, args ...any) []FolderGrant {
	return store.All(tx.Query(`SELECT fg.folder_id, fg.subject_type, COALESCE(u.email, c.slug, w.slug, ''),
			fg.subject_id, fg.level, COALESCE(issuer.email, issuer.name), fg.granted_at
		FROM folder_grants fg JOIN folders f ON f.id = fg.folder_id JOIN users issuer ON issuer.id = fg.granted_by
		LEFT JOIN users u ON u.id = fg.subject_id LEFT JOIN crews c ON c.id = fg.subject_id
		LEFT JOIN workspaces w ON w.id = fg.subject_id
		WHERE `+condition+` ORDER BY fg.level <> 'own', fg.granted_at, 3, fg.level, f.slug`, args...),
		func(g *FolderGrant) []any {
			return []any{&g.folderID, &g.SubjectType, &g.Subject, &g.SubjectID, &g.Level, &g.GrantedBy, &g.GrantedAt}
		})
}

func (d FolderDecision) grants(tx *store.Tx, changed int) FolderGrants {
	grants := findFolderGrants(tx, `f.id IN (SELECT above_id FROM folder_paths WHERE folder_id = $1)`, d.FolderID)
	names := d.FolderNames()
	for i, g := range grants {
		if g.folderID != d.FolderID {
			grants[i].Inherited, grants[i].From = true, names.Of(tx, g.folderID)
		}
	}
	return FolderGrants{Folder: d.Slug, Grants: grants, Changed: changed}
}

// ListFolderGrants returns the grants of a folder and of those above it, to its owner or an admin.
func ListFolderGrants(tx *store.Tx, caller Caller, folder string) (FolderGrants, error) {
	d, err := DecideFolder(tx, caller, folder, Oversee)
	if err != nil {
		return FolderGrants{}, err
	}
	return d.grants(tx, 0), nil
}

// IssueFolderGrant adds a grant. One that is there already stays as it is.
func IssueFolderGrant(tx *store.Tx, caller Caller, folder string, request GrantRequest) (FolderGrants, error) {
	d, g, err := resolveFolderGrant(tx, caller, folder, request)
	if err != nil {
		return FolderGrants{}, err
	}
	if g.SubjectType == SubjectAgent || g.Level == LevelProduce {
		return FolderGrants{}, problem.BadRequest("agents and the level produce are granted on a page, not on a folder")
	}
	if err := g.checkLevel(); err != nil {
		return FolderGrants{}, err
	}
	var others int
	tx.Query(`SELECT COUNT(*) FROM folder_grants WHERE folder_id = $1 AND level <> 'own'
		AND NOT (subject_id = $2 AND level = $3)`, d.FolderID, g.SubjectID, g.Level).First(&others)
	if others >= maxFolderGrants {
		return FolderGrants{}, problem.Conflict("too_many_grants",
			"the folder has the limit of %d grants; put people into a crew, and grant that", maxFolderGrants)
	}
	if !d.insertGrant(tx, g) {
		return d.grants(tx, 0), nil
	}
	d.Record(tx, "folder.grant_added", folderGrantDetail(d.FolderID, g.SubjectID, g.Level))
	return d.grants(tx, 1), nil
}

// insertGrant reports whether the grant is new.
func (d FolderDecision) insertGrant(tx *store.Tx, g Grant) bool {
	added := tx.Change(`INSERT INTO folder_grants (folder_id, subject_type, subject_id, level, granted_by, granted_at)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		d.FolderID, g.SubjectType, g.SubjectID, g.Level, d.UserID, tx.Now())
	if added > 0 {
		FolderChanged(tx, d.WorkspaceID, d.FolderID)
	}
	return added > 0
}

// RevokeFolderGrant removes one level of a subject's grants, or all of them.
func RevokeFolderGrant(tx *store.Tx, caller Caller, folder string, request GrantRequest) (FolderGrants, error) {
	d, g, err := resolveFolderGrant(tx, caller, folder, request)
	if err != nil {
		return FolderGrants{}, err
	}
	removed := d.removeFolderGrants(tx, `f.id = $1 AND fg.subject_id = $2 AND $3 IN ('', fg.level)
		AND fg.level <> 'own'`, d.FolderID, g.SubjectID, g.Level)
	if removed == 0 {
		return FolderGrants{}, problem.NotFound("there is no such grant on this folder itself")
	}
	return d.grants(tx, removed), nil
}

func (p Person) removeFolderGrants(tx *store.Tx, condition string, args ...any) int {
	grants := findFolderGrants(tx, condition, args...)
	for _, g := range grants {
		tx.Exec(`DELETE FROM folder_grants WHERE folder_id = $1 AND subject_id = $2 AND level = $3`,
			g.folderID, g.SubjectID, g.Level)
		FolderChanged(tx, p.WorkspaceID, g.folderID)
		p.Record(tx, "folder.grant_removed", folderGrantDetail(g.folderID, g.SubjectID, g.Level))
	}
	return len(grants)
}

func resolveFolderGrant(tx *store.Tx, caller Caller, folder string, r GrantRequest) (FolderDecision, Grant, error) {
	d, err := DecideFolder(tx, caller, folder, Manage)
	if err != nil {
		return d, Grant{}, err
	}
	g, err := d.grantFor(tx, r)
	return d, g, err
}

func folderGrantDetail(folderID, subjectID string, level Level) audit.Detail {
	return audit.Detail{"folder_id": folderID, "subject_id": subjectID, "level": level}
}
