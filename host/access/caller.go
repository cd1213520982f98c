// Package access knows people, credentials, crews, agents and grants, and gives
// the one answer to "may they?": Enter for a workspace, and Decide for a page.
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

// Account is a person behind a live credential.
type Account struct {
	UserID           string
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

var errUnauthenticated = problem.New(http.StatusUnauthorized, "unauthenticated", "the token or sign-in is missing, wrong, expired or revoked")

// Identify finds the person behind the caller's credential.
func Identify(tx *store.Tx, caller Caller) (Account, error) {
	var a Account
	var m membership
	tx.Query(`SELECT c.id, c.kind, c.user_id, c.scopes, c.expires_at, c.workspace_id,
			COALESCE(w.id, ''), COALESCE(w.slug, ''), COALESCE(w.home, FALSE), COALESCE(m.role, ''), COALESCE(m.suspended, FALSE)
		FROM credentials c
		LEFT JOIN members m ON m.user_id = c.user_id AND (c.workspace_id = '' OR c.workspace_id = m.workspace_id)
		LEFT JOIN workspaces w ON w.id = m.workspace_id
		WHERE c.secret_hash = $1 AND c.kind <> 'link'`, caller.secretHash).While(func() bool {
		if m.workspaceID != "" {
			a.memberships = append(a.memberships, m)
		}
		return true
	}, &a.CredentialID, &a.kind, &a.UserID, &a.scopes, &a.CredentialExpiry, &a.confinedTo, &m.workspaceID, &m.slug, &m.home, &m.role, &m.suspended)
	if a.UserID == "" || a.CredentialExpiry != 0 && a.CredentialExpiry <= tx.Now() {
		return Account{}, errUnauthenticated
	}
	if err := a.bindTask(tx, caller); err != nil {
		return Account{}, err
	}
	return a, nil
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
	Create         = Need{role: Member, scope: ScopeWrite}
	Administer     = Need{role: Admin, scope: ScopeAdmin}
	AdministerHost = Need{role: Admin, scope: ScopeAdmin, home: true}
)

// Person is an account inside one workspace.
type Person struct {
	Account
	WorkspaceID string
	Role        Role
}

var errNoWorkspace = problem.NotFound("you belong to no such workspace")

// Enter places the caller in the workspace that they name, or in their only one.
func Enter(tx *store.Tx, caller Caller, need Need) (Person, error) {
	account, err := Identify(tx, caller)
	if err != nil {
		return Person{}, err
	}
	return account.enter(caller.workspace, need)
}

func (a Account) enter(workspace string, need Need) (Person, error) {
	if workspace == "" && !need.home && len(a.memberships) > 1 {
		return Person{}, problem.BadRequest("you belong to several workspaces: name one with workspace_id, or --workspace")
	}
	at := slices.IndexFunc(a.memberships, func(m membership) bool {
		if need.home {
			return m.home
		}
		return workspace == "" || workspace == m.workspaceID || workspace == m.slug
	})
	if need.home && (at < 0 || !a.memberships[at].role.atLeast(need.role)) {
		return Person{}, problem.Forbidden("only an OWNER or ADMIN of the host's first workspace may do this")
	}
	if at < 0 {
		return Person{}, errNoWorkspace
	}
	m := a.memberships[at]
	if m.suspended {
		return Person{}, problem.New(http.StatusForbidden, "suspended", "you are suspended from this workspace")
	}
	if !m.role.atLeast(need.role) {
		return Person{}, problem.Forbidden("this needs the role %s or higher, and yours is %s", need.role, m.role)
	}
	return Person{Account: a, WorkspaceID: m.workspaceID, Role: m.role}, a.scopes.require(need.scope)
}

// Record journals what the person did in their workspace.
func (p Person) Record(tx *store.Tx, action string, detail audit.Detail) {
	audit.Record(tx, p.source(), action, detail)
}

func (p Person) source() audit.Source {
	return audit.Source{WorkspaceID: p.WorkspaceID, ActorID: p.UserID}
}

// record journals a change to the account in each workspace that its credential reaches.
func (a Account) record(tx *store.Tx, action string, detail audit.Detail) {
	for _, m := range a.memberships {
		Person{Account: a, WorkspaceID: m.workspaceID}.Record(tx, action, detail)
	}
}

// In returns the same credential's claim in one workspace.
func (c Caller) In(workspaceID string) Caller {
	c.workspace = workspaceID
	return c
}
