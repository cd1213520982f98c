package access

import (
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Registry is a kind of named subject that admins keep in a workspace.
type Registry struct {
	noun, table string
	// panelColumn is where a panel names such a subject.
	panelColumn string
}

// The registries.
var (
	Crews  = Registry{SubjectCrew, "crews", "crew_id"}
	Agents = Registry{SubjectAgent, "agents", "agent_id"}
)

// Subject is a crew or a registered agent.
type Subject struct {
	ID        string     `json:"id"`
	Slug      string     `json:"slug"`
	Name      string     `json:"name"`
	CreatedAt clock.Time `json:"created_at"`
	Members   []string   `json:"members,omitempty" jsonschema:"a crew's members, by email"`
	Panels    []string   `json:"panels,omitempty" jsonschema:"for admins: the panels that fail without it, as PAGE/PANEL"`
}

// Add registers a subject.
func (r Registry) Add(tx *store.Tx, caller Caller, naming Naming) (Subject, error) {
	admin, err := Enter(tx, caller, Administer)
	if err != nil {
		return Subject{}, err
	}
	if naming, err = naming.Checked(); err != nil {
		return Subject{}, err
	}
	if _, err := r.find(tx, admin, naming.Slug); err == nil {
		return Subject{}, problem.Conflict("slug_taken", "the %s %s exists already", r.noun, naming.Slug)
	}
	subject := Subject{ID: store.NewID(r.noun), Slug: naming.Slug, Name: naming.Name, CreatedAt: tx.Now()}
	tx.Exec(`INSERT INTO `+r.table+` (id, workspace_id, slug, name, created_at) VALUES ($1, $2, $3, $4, $5)`,
		subject.ID, admin.WorkspaceID, subject.Slug, subject.Name, subject.CreatedAt)
	admin.Record(tx, r.noun+".created", audit.Detail{"id": subject.ID, "slug": subject.Slug})
	return subject, nil
}

// List returns the workspace's subjects of this kind.
func (r Registry) List(tx *store.Tx, caller Caller) ([]Subject, error) {
	person, err := Enter(tx, caller, Browse)
	if err != nil {
		return nil, err
	}
	subjects := store.All(tx.Query(`SELECT id, slug, name, created_at FROM `+r.table+` WHERE workspace_id = $1 ORDER BY slug`, person.WorkspaceID),
		func(s *Subject) []any { return []any{&s.ID, &s.Slug, &s.Name, &s.CreatedAt} })
	for i := range subjects {
		subjects[i].Members = store.Column[string](tx.Query(`SELECT u.email FROM crew_members c JOIN users u ON u.id = c.user_id
			WHERE c.crew_id = $1 ORDER BY u.email`, subjects[i].ID))
	}
	if _, notAdmin := Enter(tx, caller, Administer); notAdmin == nil {
		panels := r.panelsBySubject(tx, person.WorkspaceID)
		for i := range subjects {
			subjects[i].Panels = panels[subjects[i].ID]
		}
	}
	return subjects, nil
}

func (r Registry) panelsBySubject(tx *store.Tx, workspaceID string) map[string][]string {
	panels := map[string][]string{}
	var subjectID, panel string
	tx.Query(`SELECT COALESCE(n.`+r.panelColumn+`, ''), p.slug || '/' || n.name FROM panels n JOIN pages p ON p.id = n.page_id
		WHERE p.workspace_id = $1 AND p.deleted_at = 0 ORDER BY p.slug, n.place`, workspaceID).While(func() bool {
		panels[subjectID] = append(panels[subjectID], panel)
		return true
	}, &subjectID, &panel)
	return panels
}

// Remove deletes a subject and every grant to it.
func (r Registry) Remove(tx *store.Tx, caller Caller, reference string) error {
	admin, id, err := r.administer(tx, caller, reference)
	if err == nil {
		err = checkOwnsNoPages(tx, id)
	}
	if err != nil {
		return err
	}
	admin.removeGrantsTo(tx, id)
	revokeCredentials(tx, `id IN (SELECT credential_id FROM tasks WHERE agent_id = $1)`, id)
	tx.Exec(`DELETE FROM `+r.table+` WHERE id = $1`, id)
	admin.Record(tx, r.noun+".removed", audit.Detail{"id": id})
	return nil
}

// SetCrewMember puts a member of the workspace into a crew, or takes them out.
func SetCrewMember(tx *store.Tx, caller Caller, crew, user string, belongs bool) error {
	admin, crewID, err := Crews.administer(tx, caller, crew)
	if err != nil {
		return err
	}
	member, err := admin.FindMember(tx, user)
	if err != nil {
		return err
	}
	action, statement := "crew.member_added", `INSERT INTO crew_members (crew_id, user_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	if !belongs {
		action, statement = "crew.member_removed", `DELETE FROM crew_members WHERE crew_id = $1 AND user_id = $2`
	}
	if tx.Change(statement, crewID, member.ID) > 0 {
		if belongs {
			startHistory(tx, admin.WorkspaceID, member.ID, crewID)
		}
		admin.Record(tx, action, audit.Detail{"crew_id": crewID, "user_id": member.ID})
		personChanged(tx, admin.WorkspaceID, member.ID)
	}
	return nil
}

func (r Registry) administer(tx *store.Tx, caller Caller, reference string) (admin Person, id string, err error) {
	if admin, err = Enter(tx, caller, Administer); err == nil {
		id, err = r.find(tx, admin, reference)
	}
	return admin, id, err
}

func (r Registry) find(tx *store.Tx, person Person, reference string) (id string, err error) {
	if !tx.Query(`SELECT id FROM `+r.table+` WHERE workspace_id = $1 AND $2 IN (id, slug) ORDER BY created_at`, person.WorkspaceID, reference).First(&id) {
		return "", problem.NotFound("this workspace has no %s %.80q", r.noun, reference)
	}
	return id, nil
}
