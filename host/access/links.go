package access

import (
	"context"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// An invitation or reset link opens an account to whoever holds it, and its issuer has seen it.
// So it works only while that account has no role that its issuer could not give.

func addLink(tx *store.Tx, issuerID, userID string, expiresAt clock.Time) (code string) {
	code = NewSecret(kindLink)
	credential{kind: kindLink, userID: userID, issuedBy: issuerID, expiresAt: expiresAt}.insert(tx, code)
	return code
}

// issueLink makes a reset link, in place of every other link to the account.
func issueLink(tx *store.Tx, issuerID, userID string) (code string) {
	revokeCredentials(tx, `user_id = $1 AND kind = 'link'`, userID)
	return addLink(tx, issuerID, userID, tx.Now().Add(resetLifetime))
}

// revokeLinksBeyondIssuers ends the links to a workspace's members whose issuers could not give them their roles.
// It looks at those whose column, user_id or issued_by, names the user, and returns when the last would have expired.
func revokeLinksBeyondIssuers(tx *store.Tx, workspaceID, column, userID string) (expiry clock.Time) {
	type link struct {
		id               string
		expiresAt        clock.Time
		role, issuerRole Role
	}
	links := store.All(tx.Query(`SELECT c.id, c.expires_at, holder.role, COALESCE(m.role, '') FROM credentials c
		JOIN members holder ON holder.user_id = c.user_id AND holder.workspace_id = $2
		LEFT JOIN members m ON m.user_id = c.issued_by AND m.workspace_id = $2 AND NOT m.suspended
		WHERE c.`+column+` = $1 AND c.kind = 'link' AND c.issued_by <> c.user_id`, userID, workspaceID),
		func(l *link) []any { return []any{&l.id, &l.expiresAt, &l.role, &l.issuerRole} })
	for _, l := range links {
		if !l.issuerRole.manages(l.role) {
			revokeCredentials(tx, `id = $1`, l.id)
			expiry = max(expiry, l.expiresAt)
		}
	}
	return expiry
}

// revokeLinksOfIssuer follows someone's loss of a role, so that no link that they kept gives it back.
func revokeLinksOfIssuer(tx *store.Tx, workspaceID, issuerID string) {
	revokeLinksBeyondIssuers(tx, workspaceID, "issued_by", issuerID)
}

// renewLinks follows a promotion. If that ends a link, it returns the code of one that lasts as long.
func (p Person) renewLinks(tx *store.Tx, promoted MemberInfo) (code string) {
	expiry := revokeLinksBeyondIssuers(tx, p.WorkspaceID, "user_id", promoted.ID)
	if expiry <= tx.Now() || !p.governs(tx, promoted.ID) {
		return ""
	}
	return addLink(tx, p.UserID, promoted.ID, expiry)
}

// Invitee is whose account a link opens.
type Invitee struct {
	Email string `json:"email"`
	id    string
}

func findInvitee(tx *store.Tx, code string) (invitee Invitee, err error) {
	live := tx.Query(`SELECT u.id, u.email FROM credentials c JOIN users u ON u.id = c.user_id
		WHERE c.secret_hash = $1 AND c.kind = 'link' AND c.expires_at > $2`, HashSecret(code), tx.Now()).
		First(&invitee.id, &invitee.Email)
	if !live {
		return Invitee{}, errDeadLink
	}
	return invitee, nil
}

// CheckLink says whose account a link opens without spending it, so that nobody chooses a password in vain.
func (d *Door) CheckLink(ctx context.Context, address, code string) (Invitee, error) {
	if d.PasswordsOff {
		return Invitee{}, errPasswordsOff
	}
	if err := d.byAddress.spend(address, d.store.Now()); err != nil {
		return Invitee{}, err
	}
	return store.Reading(ctx, d.store, func(tx *store.Tx) (Invitee, error) { return findInvitee(tx, code) })
}
