package access

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// The kinds of credential.
const (
	kindToken    = "token"
	kindOperator = "operator" // the token in the data folder
	kindTask     = "task"     // an agent's, for one run on one page
	kindSignIn   = "signin"
	kindLink     = "link" // sets a password once, and opens nothing else
)

const (
	maxTokens        = 200
	maxTokenLifetime = 3650 // days
)

// NewSecret returns 130 random bits behind a prefix that secret scanners can find.
func NewSecret(kind string) string { return "crafthost_" + kind + "_" + rand.Text() }

type credential struct {
	kind, userID, workspaceID, name string
	scopes                          Scopes
	expiresAt                       clock.Time
	// issuedBy is set for a link.
	issuedBy string
}

func (c credential) insert(tx *store.Tx, secret string) (id string) {
	id = store.NewID("crd")
	tx.Exec(`INSERT INTO credentials
			(id, secret_hash, kind, user_id, workspace_id, name, scopes, created_at, expires_at, issued_by)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		id, HashSecret(secret), c.kind, c.userID, c.workspaceID, c.name,
		c.scopes.String(), tx.Now(), c.expiresAt, c.issuedBy)
	return id
}

// revokeCredentials also ends the tasks that they started, and the sessions of them all.
func revokeCredentials(tx *store.Tx, condition string, args ...any) {
	condition = `(` + condition + `) OR parent_id IN (SELECT id FROM credentials WHERE ` + condition + `)`
	retireSessions(tx, `credential_id IN (SELECT id FROM credentials WHERE `+condition+`)`, args...)
	tx.Exec(`DELETE FROM credentials WHERE `+condition, args...)
}

// ForgetExpired deletes credentials that can no longer be used.
func ForgetExpired(tx *store.Tx) { revokeCredentials(tx, `expires_at BETWEEN 1 AND $1`, tx.Now()) }

// TokenInfo describes an API token. Its secret is shown once, when it is made.
type TokenInfo struct {
	ID          string     `json:"id"`
	Name        string     `json:"name"`
	Scopes      Scopes     `json:"scopes"`
	WorkspaceID string     `json:"workspace_id,omitempty" jsonschema:"the only workspace in which it works"`
	CreatedAt   clock.Time `json:"created_at"`
	ExpiresAt   clock.Time `json:"expires_at,omitempty"`
	Token       string     `json:"token,omitempty"`
}

// TokenRequest asks for an API token. It can never do more, or last longer, than the token that asks.
type TokenRequest struct {
	Name          string `json:"name"`
	Scopes        Scopes `json:"scopes,omitempty" jsonschema:"any of pages:read, pages:write, account and admin; pages:read and pages:write when left out"`
	ExpiresInDays int64  `json:"expires_in_days,omitempty" jsonschema:"days until it expires; never when left out"`
}

func ownAccount(tx *store.Tx, caller Caller) (Person, error) {
	person, err := Identify(tx, caller)
	if err != nil {
		return person, err
	}
	return person, person.scopes.require(ScopeAccount)
}

// CreateToken issues an API token for the caller.
func CreateToken(tx *store.Tx, caller Caller, request TokenRequest) (TokenInfo, error) {
	person, err := ownAccount(tx, caller)
	if err != nil {
		return TokenInfo{}, err
	}
	if len(request.Scopes) == 0 {
		request.Scopes = Scopes{ScopeRead, ScopeWrite}
	}
	if err := request.check(person); err != nil {
		return TokenInfo{}, err
	}
	if len(findTokens(tx, person.UserID, person.confinedTo)) >= maxTokens {
		return TokenInfo{}, problem.Conflict("too_many_tokens",
			"you have the limit of %d tokens; revoke one first", maxTokens)
	}
	token := TokenInfo{
		Name: request.Name, Scopes: slices.Compact(slices.Sorted(slices.Values(request.Scopes))),
		WorkspaceID: person.confinedTo, CreatedAt: tx.Now(), Token: NewSecret(kindToken),
	}
	if request.ExpiresInDays > 0 {
		token.ExpiresAt = tx.Now().Add(time.Duration(request.ExpiresInDays) * 24 * time.Hour)
	}
	if person.CredentialExpiry != 0 && person.kind != kindSignIn {
		token.ExpiresAt = min(cmp.Or(token.ExpiresAt, person.CredentialExpiry), person.CredentialExpiry)
	}
	token.ID = credential{
		kind: kindToken, userID: person.UserID, workspaceID: token.WorkspaceID,
		name: token.Name, scopes: token.Scopes, expiresAt: token.ExpiresAt,
	}.insert(tx, token.Token)
	person.recordEverywhere(tx, "token.created", audit.Detail{"id": token.ID, "scopes": token.Scopes})
	return token, nil
}

func (r TokenRequest) check(person Person) error {
	for _, scope := range r.Scopes {
		if !slices.Contains(allScopes, scope) {
			return problem.BadRequest("scopes must be among %s; %.40q is not", allScopes, scope)
		}
		if err := person.scopes.require(scope); err != nil {
			return err
		}
	}
	if r.ExpiresInDays < 0 || r.ExpiresInDays > maxTokenLifetime {
		return problem.BadRequest("expires_in_days must be from 1 to %d", maxTokenLifetime)
	}
	return CheckName("name", r.Name)
}

// ListTokens returns the caller's tokens or, to an admin, a member's.
func ListTokens(tx *store.Tx, caller Caller, user string) ([]TokenInfo, error) {
	_, tokens, err := tokensInReach(tx, caller, user)
	return tokens, err
}

// RevokeToken ends one of the tokens that ListTokens shows, and every session that it opened.
func RevokeToken(tx *store.Tx, caller Caller, user, id string) error {
	record, tokens, err := tokensInReach(tx, caller, user)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(tokens, func(t TokenInfo) bool { return t.ID == id }) {
		return problem.NotFound("there is no token with the id %.60q", id)
	}
	revokeCredentials(tx, `id = $1`, id)
	record(tx, "token.revoked", audit.Detail{"id": id})
	return nil
}

// tokensInReach leaves out those that also work where the caller has no say.
func tokensInReach(
	tx *store.Tx, caller Caller, user string,
) (record func(*store.Tx, string, audit.Detail), tokens []TokenInfo, err error) {
	if user == "" {
		person, err := ownAccount(tx, caller)
		return person.recordEverywhere, findTokens(tx, person.UserID, person.confinedTo), err
	}
	admin, member, err := manageMember(tx, caller, user)
	if err != nil {
		return nil, nil, err
	}
	if admin.governs(tx, member.ID) {
		return admin.Record, findTokens(tx, member.ID, ""), nil
	}
	return admin.Record, findTokens(tx, member.ID, admin.WorkspaceID), nil
}

// findTokens lists a user's tokens that are confined to a workspace or, without one, all of them.
func findTokens(tx *store.Tx, userID, workspaceID string) []TokenInfo {
	return store.All(tx.Query(`SELECT id, name, scopes, workspace_id, created_at, expires_at FROM credentials
		WHERE user_id = $1 AND kind IN ('token', 'operator') AND $2 IN ('', workspace_id) ORDER BY created_at, id`,
		userID, workspaceID),
		func(t *TokenInfo) []any {
			return []any{&t.ID, &t.Name, &t.Scopes, &t.WorkspaceID, &t.CreatedAt, &t.ExpiresAt}
		})
}
