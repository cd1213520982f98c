package access

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Identity is whom an identity provider vouches for.
type Identity struct {
	Issuer, Subject string
	// VerifiedEmail is empty unless the provider has verified it.
	VerifiedEmail string
	// EmailFailure is why the provider could not be asked for it. Only a first sign-in needs one.
	EmailFailure error
}

var (
	errUnverifiedEmail = problem.New(http.StatusForbidden, "email_unverified",
		"the identity provider gave no verified email")
	errNoMember      = problem.New(http.StatusForbidden, "not_a_member", "no active member has this email")
	errOtherIdentity = problem.New(http.StatusForbidden, "other_identity",
		"the member with this email is bound to someone else at the provider")
	errPasswordsOff = problem.New(http.StatusForbidden, "passwords_off",
		"this host takes no passwords; sign in to its web app through the identity provider")
)

// SignInAs signs in whom vouch returns. It asks only within the address's allowance of tries.
func (d *Door) SignInAs(ctx context.Context, address string, vouch func() (Identity, error)) (SignIn, error) {
	if err := d.byAddress.spend(address, d.store.Now()); err != nil {
		return SignIn{}, err
	}
	identity, err := vouch()
	if err != nil {
		return SignIn{}, err
	}
	return store.Writing(ctx, d.store, func(tx *store.Tx) (SignIn, error) {
		var userID string
		if tx.Query(`SELECT user_id FROM identities WHERE issuer = $1 AND subject = $2`,
			identity.Issuer, identity.Subject).First(&userID) {
			return startSignIn(tx, userID, "account.signed_in_by_provider")
		}
		userID, err := identity.bind(tx)
		if err != nil {
			return SignIn{}, err
		}
		return startSignIn(tx, userID, "account.identity_bound")
	})
}

// bind ties an identity to the member who has its email.
func (i Identity) bind(tx *store.Tx) (userID string, err error) {
	if i.VerifiedEmail == "" {
		return "", cmp.Or[error](i.EmailFailure, errUnverifiedEmail)
	}
	// The Kelvin sign and the dotted capital I fold to ASCII letters, and so into another person's address.
	if strings.ContainsAny(i.VerifiedEmail, "\u212a\u0130") ||
		!tx.Query(`SELECT u.id FROM users u JOIN members m ON m.user_id = u.id WHERE u.email = $1 AND NOT m.suspended`,
			foldEmail(i.VerifiedEmail)).First(&userID) {
		return "", errNoMember
	}
	if tx.Query(`SELECT 1 FROM identities WHERE user_id = $1 AND issuer = $2`, userID, i.Issuer).Exists() {
		return "", errOtherIdentity
	}
	tx.Exec(`INSERT INTO identities (issuer, subject, user_id) VALUES ($1, $2, $3)`, i.Issuer, i.Subject, userID)
	// Their invitation has done its work, and must not stay a second way in.
	revokeCredentials(tx, `user_id = $1 AND kind = 'link'`, userID)
	return userID, nil
}

func forgetIdentities(tx *store.Tx, userID string) {
	tx.Exec(`DELETE FROM identities WHERE user_id = $1`, userID)
}
