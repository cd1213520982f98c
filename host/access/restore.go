package access

import (
	"slices"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// OwnHost lets through only a caller who may read everything in every workspace, as a backup does.
func OwnHost(tx *store.Tx, caller Caller) (Person, error) {
	person, err := Identify(tx, caller)
	if err != nil {
		return Person{}, err
	}
	owner, err := person.enter("", AdministerHost)
	lacksScope := slices.ContainsFunc(allScopes, func(scope Scope) bool { return !person.scopes.allow(scope) })
	if err != nil || owner.Role != Owner || lacksScope || person.confinedTo != "" || person.kind == kindSignIn {
		return Person{}, problem.Forbidden("only an OWNER of the host's first workspace may do this, " +
			"with an API token that has every scope and is not confined to one workspace")
	}
	return owner, nil
}

// Restored ends every session, and every credential but API tokens. It adds token as the new data folder's
// admin-token, and returns whose that is: the owner who had the last one, if they still are one.
func Restored(tx *store.Tx, token string) (email string, err error) {
	revokeCredentials(tx, `kind NOT IN ('token', 'operator')`)
	tx.Exec(`UPDATE sessions SET retired = TRUE WHERE NOT retired`)
	var userID string
	if !tx.Query(`SELECT u.id, u.email FROM members m JOIN workspaces w ON w.id = m.workspace_id
		JOIN users u ON u.id = m.user_id WHERE w.home AND m.role = 'OWNER'
		ORDER BY m.suspended, NOT EXISTS (SELECT 1 FROM credentials c WHERE c.user_id = u.id AND c.kind = 'operator'),
			m.joined_at`).First(&userID, &email) {
		return "", problem.NotFound("the host's first workspace has no OWNER")
	}
	credential{kind: kindOperator, userID: userID, name: "admin-token", scopes: allScopes}.insert(tx, token)
	return email, nil
}
