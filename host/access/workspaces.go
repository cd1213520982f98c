package access

import (
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Workspace is a workspace as one of its members sees it.
type Workspace struct {
	ID            string `json:"id"`
	Slug          string `json:"slug"`
	Name          string `json:"name"`
	Role          Role   `json:"role"`
	Suspended     bool   `json:"suspended,omitempty"`
	AgentsEnabled bool   `json:"agents_enabled"`
}

// ListWorkspaces returns those that the caller's credential reaches, oldest first.
func ListWorkspaces(tx *store.Tx, caller Caller) ([]Workspace, error) {
	person, err := Identify(tx, caller)
	if err != nil {
		return nil, err
	}
	return store.All(tx.Query(`SELECT w.id, w.slug, w.name, m.role, m.suspended, w.agents_enabled
		FROM members m JOIN workspaces w ON w.id = m.workspace_id
		WHERE m.user_id = $1 AND $2 IN ('', w.id) ORDER BY w.home DESC, w.created_at, w.slug`,
		person.UserID, person.confinedTo),
		func(w *Workspace) []any {
			return []any{&w.ID, &w.Slug, &w.Name, &w.Role, &w.Suspended, &w.AgentsEnabled}
		}), nil
}

// CreateWorkspace makes a workspace that the caller, a host administrator, owns.
func CreateWorkspace(tx *store.Tx, caller Caller, naming Naming) (Workspace, error) {
	admin, err := Enter(tx, caller, AdministerHost)
	if err != nil {
		return Workspace{}, err
	}
	if naming, err = naming.Checked(); err != nil {
		return Workspace{}, err
	}
	if tx.Query(`SELECT 1 FROM workspaces WHERE $1 IN (id, slug)`, naming.Slug).Exists() {
		return Workspace{}, problem.Conflict("slug_taken", "the workspace %s exists already", naming.Slug)
	}
	return insertWorkspace(tx, naming, admin.UserID, false), nil
}

func insertWorkspace(tx *store.Tx, naming Naming, ownerID string, home bool) Workspace {
	w := Workspace{ID: store.NewID("wks"), Slug: naming.Slug, Name: naming.Name, Role: Owner}
	tx.Exec(`INSERT INTO workspaces (id, slug, name, home, created_at) VALUES ($1, $2, $3, $4, $5)`,
		w.ID, w.Slug, w.Name, home, tx.Now())
	insertMember(tx, w.ID, ownerID, Owner)
	audit.Record(tx, audit.Source{WorkspaceID: w.ID, ActorID: ownerID},
		"workspace.created", audit.Detail{"slug": w.Slug})
	return w
}

// RecordForHost journals what the host did at its operator's command.
func RecordForHost(tx *store.Tx, action string, detail audit.Detail) {
	source := audit.Source{ActorID: audit.System}
	tx.Query(`SELECT id FROM workspaces WHERE home`).First(&source.WorkspaceID)
	audit.Record(tx, source, action, detail)
}

// OwnerKeys are an owner's ways in, shown once.
type OwnerKeys struct {
	Email    string `json:"email"`
	Token    string `json:"token"`
	LinkCode string `json:"-"`
}

// IsEmpty reports whether the host has yet to be founded.
func IsEmpty(tx *store.Tx) bool { return !tx.Query(`SELECT 1 FROM workspaces`).Exists() }

// Found creates the first workspace and its owner, whose API token is the given secret.
func Found(tx *store.Tx, email, token string) (OwnerKeys, error) {
	userID, err := insertUser(tx, foldEmail(email), "")
	if err != nil {
		return OwnerKeys{}, err
	}
	insertWorkspace(tx, Naming{Slug: "main", Name: "Main"}, userID, true)
	return issueOwnerKeys(tx, userID, foldEmail(email), token), nil
}

// RecoverOwner gives an owner of the first workspace a new token and link, in
// place of those that the operator had. It asks for no credential: only someone
// who can open the database can call it. An empty email means the earliest owner.
func RecoverOwner(tx *store.Tx, email, token string) (OwnerKeys, error) {
	var userID, workspaceID string
	if !tx.Query(`SELECT u.id, u.email, w.id
		FROM members m JOIN workspaces w ON w.id = m.workspace_id JOIN users u ON u.id = m.user_id
		WHERE w.home AND m.role = 'OWNER' AND $1 IN ('', u.email) ORDER BY m.suspended, m.joined_at`,
		foldEmail(email)).First(&userID, &email, &workspaceID) {
		return OwnerKeys{}, problem.NotFound("%.80q is not an OWNER of the host's first workspace", email)
	}
	tx.Exec(`UPDATE members SET suspended = FALSE WHERE user_id = $1 AND workspace_id = $2`, userID, workspaceID)
	revokeCredentials(tx, `kind = 'operator'`)
	RecordForHost(tx, "member.recovered", audit.Detail{"user_id": userID})
	return issueOwnerKeys(tx, userID, email, token), nil
}

func issueOwnerKeys(tx *store.Tx, userID, email, token string) OwnerKeys {
	credential{kind: kindOperator, userID: userID, name: "admin-token", scopes: allScopes}.insert(tx, token)
	return OwnerKeys{Email: email, Token: token, LinkCode: issueLink(tx, userID, userID)}
}
