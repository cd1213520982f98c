package access

import (
	"slices"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// The kinds of subject that a grant can name.
const (
	SubjectUser      = "user"
	SubjectCrew      = "crew"
	SubjectAgent     = "agent"
	SubjectWorkspace = "workspace"
)

const maxGrantPanels = 24

// Grant lets a subject do something with a page.
type Grant struct {
	SubjectType string     `json:"subject_type"`
	Subject     string     `json:"subject"`
	SubjectID   string     `json:"subject_id"`
	Level       Level      `json:"level"`
	Panels      []string   `json:"panels,omitempty"`
	GrantedBy   string     `json:"granted_by"`
	GrantedByID string     `json:"granted_by_user_id"`
	GrantedAt   clock.Time `json:"granted_at"`
	Live        bool       `json:"live" jsonschema:"false once its issuer could no longer issue it"`
	pageID      string
}

// Grants is a page's grants.
type Grants struct {
	Page    string  `json:"page"`
	Grants  []Grant `json:"grants"`
	Changed int     `json:"changed,omitempty"`
}

// GrantRequest names a grant to issue or revoke.
type GrantRequest struct {
	SubjectType string   `json:"subject_type" jsonschema:"user, crew, agent or workspace"`
	Subject     string   `json:"subject,omitempty" jsonschema:"an email, slug or id; not needed for the workspace"`
	Level       Level    `json:"level,omitempty" jsonschema:"produce, comment, read, view, export, approve, run or write; a revocation without one takes every level"`
	Panels      []string `json:"panels,omitempty" jsonschema:"the panels that a produce grant covers; all when left out"`
}

func findGrants(tx *store.Tx, condition string, args ...any) []Grant {
	return store.All(tx.Query(`SELECT g.page_id, g.subject_type, COALESCE(u.email, c.slug, a.slug, w.slug, ''),
			g.subject_id, g.level, g.panels, COALESCE(issuer.email, issuer.name),
			g.granted_by, g.granted_at, g.retired_at = 0
		FROM grants g JOIN pages p ON p.id = g.page_id JOIN users issuer ON issuer.id = g.granted_by
		LEFT JOIN users u ON u.id = g.subject_id LEFT JOIN crews c ON c.id = g.subject_id
		LEFT JOIN agents a ON a.id = g.subject_id LEFT JOIN workspaces w ON w.id = g.subject_id
		WHERE `+condition+` ORDER BY g.granted_at, g.subject_id, g.level`, args...), func(g *Grant) []any {
		return []any{
			&g.pageID, &g.SubjectType, &g.Subject, &g.SubjectID, &g.Level, store.JSON{Of: &g.Panels},
			&g.GrantedBy, &g.GrantedByID, &g.GrantedAt, &g.Live,
		}
	})
}

func (d Decision) grants(tx *store.Tx, changed int) Grants {
	return Grants{Page: d.Slug, Grants: findGrants(tx, `g.page_id = $1`, d.PageID), Changed: changed}
}

// ListGrants returns a page's grants to its owner or an admin.
func ListGrants(tx *store.Tx, caller Caller, page string) (Grants, error) {
	d, err := Decide(tx, caller, page, Oversee)
	if err != nil {
		return Grants{}, err
	}
	return d.grants(tx, 0), nil
}

// IssueGrant adds a grant, or anchors an existing one to the caller.
func IssueGrant(tx *store.Tx, caller Caller, page string, request GrantRequest) (Grants, error) {
	d, g, err := resolveGrant(tx, caller, page, request)
	if err != nil {
		return Grants{}, err
	}
	if err := g.checkLevel(); err != nil {
		return Grants{}, err
	}
	held := findGrants(tx, `g.page_id = $1 AND g.subject_id = $2 AND g.level = $3 AND g.retired_at = 0`,
		d.PageID, g.SubjectID, g.Level)
	// Issuing a live grant again takes none of its history away.
	tx.Exec(`INSERT INTO grants (page_id, subject_type, subject_id, level, panels, granted_by, granted_at, history_from)
		VALUES ($1, $2, $3, $4, $5, $6, $7, COALESCE((SELECT head FROM documents WHERE page_id = $1), 0))
		ON CONFLICT (page_id, subject_type, subject_id, level)
		DO UPDATE SET panels = $5, granted_by = $6, granted_at = $7, retired_at = 0,
			history_from = CASE WHEN grants.retired_at = 0 THEN grants.history_from ELSE excluded.history_from END`,
		d.PageID, g.SubjectType, g.SubjectID, g.Level, store.JSON{Of: g.Panels}, d.UserID, tx.Now())
	if len(held) > 0 && slices.Equal(held[0].Panels, g.Panels) {
		d.Record(tx, "page.grant_added", g.detail())
	} else {
		g.announce(tx, d.source(), "page.grant_added")
	}
	return d.grants(tx, 1), nil
}

// RevokeGrant removes one level of a subject's grants, or all of them.
func RevokeGrant(tx *store.Tx, caller Caller, page string, request GrantRequest) (Grants, error) {
	d, g, err := resolveGrant(tx, caller, page, request)
	if err != nil {
		return Grants{}, err
	}
	removed := d.removeGrants(tx, `g.page_id = $1 AND g.subject_id = $2 AND $3 IN ('', g.level)`,
		d.PageID, g.SubjectID, g.Level)
	if removed == 0 {
		return Grants{}, problem.NotFound("there is no such grant on this page")
	}
	return d.grants(tx, removed), nil
}

func (p Person) removeGrants(tx *store.Tx, condition string, args ...any) int {
	grants := findGrants(tx, condition, args...)
	for _, g := range grants {
		g.announce(tx, p.source(), "page.grant_removed")
		tx.Exec(`DELETE FROM grants WHERE page_id = $1 AND subject_id = $2 AND level = $3`,
			g.pageID, g.SubjectID, g.Level)
	}
	return len(grants)
}

// removeGrantsTo goes before the removal of a subject from the workspace.
func (p Person) removeGrantsTo(tx *store.Tx, subjectID string) {
	p.removeGrants(tx, `g.subject_id = $1 AND p.workspace_id = $2`, subjectID, p.WorkspaceID)
	p.removeFolderGrants(tx, `fg.subject_id = $1 AND f.workspace_id = $2`, subjectID, p.WorkspaceID)
}

func resolveGrant(tx *store.Tx, caller Caller, page string, request GrantRequest) (Decision, Grant, error) {
	d, err := Decide(tx, caller, page, Manage)
	if err != nil {
		return d, Grant{}, err
	}
	g, err := d.grantFor(tx, request)
	g.pageID = d.PageID
	return d, g, err
}

// grantFor finds the subject that a request names.
func (p Person) grantFor(tx *store.Tx, request GrantRequest) (g Grant, err error) {
	if request.Level != "" && !request.Level.known() {
		return g, problem.BadRequest("level must be one of %s, not %.40q", levelNames(), request.Level)
	}
	g = Grant{SubjectType: request.SubjectType, Level: request.Level, Panels: request.Panels}
	switch request.SubjectType {
	case SubjectUser:
		var member MemberInfo
		member, err = p.FindMember(tx, request.Subject)
		g.SubjectID = member.ID
	case SubjectCrew:
		g.SubjectID, err = Crews.find(tx, p, request.Subject)
	case SubjectAgent:
		g.SubjectID, err = Agents.find(tx, p, request.Subject)
	case SubjectWorkspace:
		g.SubjectID = p.WorkspaceID
	default:
		err = problem.BadRequest("subject_type must be user, crew, agent or workspace, not %.40q", request.SubjectType)
	}
	return g, err
}

func (g Grant) checkLevel() error {
	switch {
	case g.Level == "":
		return problem.BadRequest("level is required: one of %s", levelNames())
	case g.SubjectType == SubjectAgent && slices.Contains([]Level{LevelComment, LevelApprove, LevelRun}, g.Level):
		return problem.BadRequest("level %s is for people, not for agents", g.Level)
	case len(g.Panels) > 0 && g.Level != LevelProduce:
		return problem.BadRequest("panels belongs only with the level produce")
	case len(g.Panels) > maxGrantPanels:
		return problem.BadRequest("panels lists more than the limit of %d", maxGrantPanels)
	}
	for _, panel := range g.Panels {
		if err := CheckSlug("panels", panel); err != nil {
			return err
		}
	}
	return nil
}

// announce journals a change to a grant, and ends the editors of those whom it reaches.
// So it comes after a grant begins, and before one ends.
func (g Grant) announce(tx *store.Tx, source audit.Source, action string) {
	source.PageID = g.pageID
	audit.Record(tx, source, action, g.detail())
	grantsChanged(tx, g.pageID, grantees(tx, g.pageID, g.SubjectID))
}

func (g Grant) detail() audit.Detail {
	detail := audit.Detail{"subject_type": g.SubjectType, "subject_id": g.SubjectID, "level": g.Level}
	if len(g.Panels) > 0 {
		detail["panels"] = g.Panels
	}
	return detail
}

// GrantedPanels returns the Panels of each live produce grant that reaches the person on this page.
func (d Decision) GrantedPanels(tx *store.Tx) [][]string {
	return store.All(tx.Query(selectGrantedPanels, d.UserID, d.WorkspaceID, d.PageID),
		func(panels *[]string) []any { return []any{store.JSON{Of: panels}} })
}

var selectGrantedPanels = forPerson(`SELECT g.panels FROM pages p JOIN grants g ON ` + byGrant.when + `
	WHERE p.id = $3 AND g.level = 'produce'`)

// HasEditors reports whether the page has a live write grant.
func (d Decision) HasEditors(tx *store.Tx) bool {
	return tx.Query(`SELECT 1 FROM grants WHERE page_id = $1 AND level = 'write' AND retired_at = 0`, d.PageID).Exists()
}
