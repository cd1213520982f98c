// Package access knows people, credentials, crews, agents and grants, and gives
// the one answer to "may they?": Enter for a workspace, and Decide for a page.
// Deciding, listing, retiring and notifying all read the one relation in relation.go.
// Every answer is read inside the transaction that relies on it.
package access

import (
	"encoding/hex"
	"net/http"
	"slices"

	"github.com/minio/sha256-simd"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Caller is what a request claims: a credential, and perhaps a workspace.
type Caller struct {
	secretHash, workspace string
	agent, host           bool
}

// NewCaller returns the claim of a secret in a workspace, which is an id, a slug or empty.
func NewCaller(secret, workspace string) Caller {
	return Caller{secretHash: HashSecret(secret), workspace: workspace}
}

// HostCaller returns the claim of the host itself, which may do with a workspace's pages what an admin may.
func HostCaller(workspaceID string) Caller { return Caller{workspace: workspaceID, host: true} }

// HashSecret returns the form in which a random secret is stored.
func HashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Role is a person's rank in a workspace.
type Role string

// The roles.
const (
	Owner  Role = "OWNER"
	Admin  Role = "ADMIN"
	Member Role = "MEMBER"
	Viewer Role = "VIEWER"
)

var ranks = []Role{Viewer, Member, Admin, Owner}

func (r Role) atLeast(other Role) bool { return slices.Index(ranks, r) >= slices.Index(ranks, other) }

// Person is who stands behind a live credential.
type Person struct {
	UserID string
	// WorkspaceID and Role are empty until the person has entered a workspace.
	WorkspaceID      string
	Role             Role
	CredentialID     string
	CredentialExpiry clock.Time
	// Task is set when an agent is acting for the person.
	Task   *Task
	kind   string
	scopes Scopes
	// confinedTo is the only workspace in which the credential works, if there is one.
	confinedTo  string
	memberships []membership
}

type membership struct {
	workspaceID, slug string
	role              Role
	home, suspended   bool
}

var errUnauthenticated = problem.New(http.StatusUnauthorized, "unauthenticated",
	"the token or sign-in is missing, wrong, expired or revoked")

// Identify finds the person behind the caller's credential.
func Identify(tx *store.Tx, caller Caller) (Person, error) {
	var p Person
	var m membership
	tx.Query(`SELECT c.id, c.kind, c.user_id, c.scopes, c.expires_at, c.workspace_id,
			COALESCE(w.id, ''), COALESCE(w.slug, ''), COALESCE(w.home, FALSE), COALESCE(m.role, ''),
			COALESCE(m.suspended, FALSE)
		FROM credentials c
		LEFT JOIN members m ON m.user_id = c.user_id AND (c.workspace_id = '' OR c.workspace_id = m.workspace_id)
		LEFT JOIN workspaces w ON w.id = m.workspace_id
		WHERE c.secret_hash = $1 AND c.kind <> 'link'`, caller.secretHash).While(func() bool {
		if m.workspaceID != "" {
			p.memberships = append(p.memberships, m)
		}
		return true
	}, &p.CredentialID, &p.kind, &p.UserID, &p.scopes, &p.CredentialExpiry, &p.confinedTo,
		&m.workspaceID, &m.slug, &m.home, &m.role, &m.suspended)
	if p.UserID == "" || p.CredentialExpiry != 0 && p.CredentialExpiry <= tx.Now() {
		return Person{}, errUnauthenticated
	}
	if err := p.bindTask(tx, caller); err != nil {
		return Person{}, err
	}
	return p, nil
}

// Need is what a caller wants to do in a workspace.
type Need struct {
	role  Role
	scope Scope
	home  bool
}

// The needs.
var (
	Browse         = Need{role: Viewer, scope: ScopeRead}
	Withdraw       = Need{role: Viewer, scope: ScopeWrite} // take back what one gave out
	Create         = Need{role: Member, scope: ScopeWrite}
	Administer     = Need{role: Admin, scope: ScopeAdmin}
	AdministerHost = Need{role: Admin, scope: ScopeAdmin, home: true}
)

var errNoWorkspace = problem.NotFound("you belong to no such workspace")

// Enter places the caller in the workspace that they name, or in their only one.
func Enter(tx *store.Tx, caller Caller, need Need) (Person, error) {
	person, err := Identify(tx, caller)
	if err != nil {
		return Person{}, err
	}
	return person.enter(caller.workspace, need)
}

func (p Person) enter(workspace string, need Need) (Person, error) {
	if workspace == "" && !need.home && len(p.memberships) > 1 {
		return Person{}, problem.BadRequest("you belong to several workspaces: " +
			"name one with workspace_id, or --workspace")
	}
	at := slices.IndexFunc(p.memberships, func(m membership) bool {
		if need.home {
			return m.home
		}
		return workspace == "" || workspace == m.workspaceID || workspace == m.slug
	})
	if need.home && (at < 0 || !p.memberships[at].role.atLeast(need.role)) {
		return Person{}, problem.Forbidden("only an OWNER or ADMIN of the host's first workspace may do this")
	}
	if at < 0 {
		return Person{}, errNoWorkspace
	}
	m := p.memberships[at]
	if m.suspended {
		return Person{}, problem.New(http.StatusForbidden, "suspended", "you are suspended from this workspace")
	}
	if !m.role.atLeast(need.role) {
		return Person{}, problem.Forbidden("this needs the role %s or higher, and yours is %s", need.role, m.role)
	}
	p.WorkspaceID, p.Role = m.workspaceID, m.role
	return p, p.scopes.require(need.scope)
}

// Meets refuses unless the person, with this credential, meets a need in the workspace that they have entered.
func (p Person) Meets(need Need) error {
	_, err := p.enter(p.WorkspaceID, need)
	return err
}

// Record journals what the person did in their workspace.
func (p Person) Record(tx *store.Tx, action string, detail audit.Detail) {
	audit.Record(tx, p.source(), action, detail)
}

func (p Person) source() audit.Source {
	return audit.Source{WorkspaceID: p.WorkspaceID, ActorID: p.UserID}
}

// recordEverywhere journals a change to the account in each workspace that its credential reaches.
func (p Person) recordEverywhere(tx *store.Tx, action string, detail audit.Detail) {
	for _, m := range p.memberships {
		audit.Record(tx, audit.Source{WorkspaceID: m.workspaceID, ActorID: p.UserID}, action, detail)
	}
}

// In returns the same credential's claim in one workspace.
func (c Caller) In(workspaceID string) Caller {
	c.workspace = workspaceID
	return c
}
