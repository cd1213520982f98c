package access

import (
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Registry is a kind of named subject that admins keep in a workspace.
type Registry struct{ noun, table string }

// The registries.
var (
	Crews  = Registry{SubjectCrew, "crews"}
	Agents = Registry{SubjectAgent, "agents"}
)

// Subject is a crew or a registered agent.
type Subject struct {
	ID        string     `json:"id"`
	Slug      string     `json:"slug"`
	Name      string     `json:"name"`
	CreatedAt clock.Time `json:"created_at"`
	Members   []string   `json:"members,omitempty" jsonschema:"a crew's members, by email"`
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
	subjects := store.All(tx.Query(`SELECT id, slug, name, created_at FROM `+r.table+` WHERE workspace_id = $1
		ORDER BY slug`, person.WorkspaceID),
		func(s *Subject) []any { return []any{&s.ID, &s.Slug, &s.Name, &s.CreatedAt} })
	for i := range subjects {
		subjects[i].Members = store.Column[string](tx.Query(`SELECT u.email
			FROM crew_members c JOIN users u ON u.id = c.user_id
			WHERE c.crew_id = $1 ORDER BY u.email`, subjects[i].ID))
	}
	return subjects, nil
}

// Remove deletes a subject and every grant to it.
func (r Registry) Remove(tx *store.Tx, caller Caller, reference string) error {
	admin, id, err := r.administer(tx, caller, reference)
	if err == nil {
		err = admin.checkOwnsNothing(tx, id)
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

func (p Person) checkOwnsNothing(tx *store.Tx, crewID string) error {
	var slug string
	if tx.Query(`SELECT slug FROM pages WHERE owner_crew_id = $1 AND deleted_at = 0 ORDER BY slug`,
		crewID).First(&slug) {
		return problem.Conflict("page_ownership_transfer_required",
			"the crew still owns pages, such as %s; hand them over with `crafthost page transfer`", slug)
	}
	if folders := p.OwnedFolders(tx, crewID); len(folders) > 0 {
		return problem.Conflict("page_ownership_transfer_required",
			"the crew still owns folders, such as %s; hand them over with `crafthost folder transfer`", folders[0])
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
	if !tx.Query(`SELECT id FROM `+r.table+` WHERE workspace_id = $1 AND $2 IN (id, slug) ORDER BY created_at`,
		person.WorkspaceID, reference).First(&id) {
		return "", problem.NotFound("this workspace has no %s %.80q", r.noun, reference)
	}
	return id, nil
}

// FindCrew returns the id of a crew, named by its slug or id.
func (p Person) FindCrew(tx *store.Tx, crew string) (string, error) { return Crews.find(tx, p, crew) }

// FindAgent returns the id of an agent, named by its slug or id.
func (p Person) FindAgent(tx *store.Tx, agent string) (string, error) {
	return Agents.find(tx, p, agent)
}
