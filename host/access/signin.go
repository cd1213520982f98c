package access

import (
	"context"
	"net/http"
	"time"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	signInLifetime     = 14 * 24 * time.Hour
	invitationLifetime = 7 * 24 * time.Hour
	resetLifetime      = 24 * time.Hour
)

var (
	errWrongPassword = problem.New(http.StatusUnauthorized, "wrong_password", "the email or password is wrong")
	errDeadLink      = problem.New(http.StatusUnauthorized, "dead_link",
		"this link is wrong, used or expired; ask an admin for a new one")
)

// Door is where people prove who they are without a credential.
type Door struct {
	// PasswordsOff leaves an identity provider as the only way to sign in.
	PasswordsOff bool
	store        *store.Store
	byAccount    *throttle
	byAddress    *throttle
}

// NewDoor returns a Door that allows 5 tries at an account and then one a minute,
// and 30 tries from a network address and then one every 2 seconds.
func NewDoor(s *store.Store) *Door {
	return &Door{store: s, byAccount: newThrottle(5, time.Minute), byAddress: newThrottle(30, 2*time.Second)}
}

// SignIn is a browser's credential.
type SignIn struct {
	Secret    string
	ExpiresAt clock.Time
}

// SignIn checks a password.
func (d *Door) SignIn(ctx context.Context, address, email, password string) (SignIn, error) {
	userID, stored, err := d.prove(ctx, address, foldEmail(email), password)
	if err != nil {
		return SignIn{}, err
	}
	return store.Writing(ctx, d.store, func(tx *store.Tx) (SignIn, error) {
		if !tx.Query(`SELECT 1 FROM users WHERE id = $1 AND password_hash = $2`, userID, stored).Exists() {
			return SignIn{}, errWrongPassword
		}
		return startSignIn(tx, userID, "account.signed_in")
	})
}

func (d *Door) prove(ctx context.Context, address, email, password string) (userID, stored string, err error) {
	if d.PasswordsOff {
		return "", "", errPasswordsOff
	}
	account := HashSecret(email)
	if err := d.spendTry(address, account); err != nil {
		return "", "", err
	}
	if err := d.store.Read(ctx, func(tx *store.Tx) error {
		tx.Query(`SELECT id, password_hash FROM users WHERE email = $1`, email).First(&userID, &stored)
		return nil
	}); err != nil {
		return "", "", err
	}
	matches, err := passwordMatches(ctx, password, stored)
	if err == nil && !matches {
		err = errWrongPassword
	}
	if err == nil {
		d.byAccount.forget(account)
	}
	return userID, stored, err
}

func (d *Door) spendTry(address, account string) error {
	if err := d.byAddress.spend(address, d.store.Now()); err != nil {
		return err
	}
	return d.byAccount.spend(account, d.store.Now())
}

// Redeem spends an invitation or reset link: it sets the password and signs the person in.
func (d *Door) Redeem(ctx context.Context, address, code, password string) (SignIn, error) {
	if d.PasswordsOff {
		return SignIn{}, errPasswordsOff
	}
	if err := d.byAddress.spend(address, d.store.Now()); err != nil {
		return SignIn{}, err
	}
	hash, err := hashNewPassword(ctx, password)
	if err != nil {
		return SignIn{}, err
	}
	return store.Writing(ctx, d.store, func(tx *store.Tx) (SignIn, error) {
		invitee, err := findInvitee(tx, code)
		if err != nil {
			return SignIn{}, err
		}
		d.byAccount.forget(HashSecret(invitee.Email))
		setPassword(tx, invitee.id, hash, "")
		return startSignIn(tx, invitee.id, "account.link_redeemed")
	})
}

// ChangePassword replaces the caller's password and ends their other sign-ins.
func (d *Door) ChangePassword(ctx context.Context, caller Caller, address, current, next string) error {
	email, err := store.Reading(ctx, d.store, func(tx *store.Tx) (email string, err error) {
		person, err := ownAccount(tx, caller)
		tx.Query(`SELECT email FROM users WHERE id = $1`, person.UserID).First(&email)
		return email, err
	})
	if err != nil {
		return err
	}
	if _, _, err := d.prove(ctx, address, email, current); problem.Is(err, errWrongPassword.Code) {
		return problem.Forbidden("the current password is wrong")
	} else if err != nil {
		return err
	}
	hash, err := hashNewPassword(ctx, next)
	if err != nil {
		return err
	}
	return d.store.Write(ctx, func(tx *store.Tx) error {
		person, err := ownAccount(tx, caller)
		if err == nil {
			setPassword(tx, person.UserID, hash, person.CredentialID)
			person.recordEverywhere(tx, "account.password_changed", nil)
		}
		return err
	})
}

// SignOut ends the caller's sign-in.
func SignOut(tx *store.Tx, caller Caller) error {
	person, err := Identify(tx, caller)
	if err != nil {
		return err
	}
	if person.kind != kindSignIn {
		return problem.BadRequest("an API token is not a sign-in; end it with `crafthost tokens revoke`")
	}
	revokeCredentials(tx, `id = $1`, person.CredentialID)
	return nil
}

// ResetPassword returns the code of a link with which a member chooses a new password.
// It also frees their account to be bound to an identity again.
func ResetPassword(tx *store.Tx, caller Caller, user string) (linkCode string, err error) {
	admin, member, err := manageMember(tx, caller, user)
	if err != nil {
		return "", err
	}
	if !admin.governs(tx, member.ID) {
		return "", problem.Forbidden("the account of %s reaches further than this credential does, "+
			"so it cannot reset their password", member.Email)
	}
	forgetIdentities(tx, member.ID)
	admin.Record(tx, "member.reset_issued", audit.Detail{"user_id": member.ID})
	return issueLink(tx, admin.UserID, member.ID), nil
}

// Profile is the person behind a credential.
type Profile struct {
	ID              string `json:"id"`
	Email           string `json:"email"`
	Name            string `json:"name"`
	Scopes          Scopes `json:"scopes"`
	AdministersHost bool   `json:"administers_host,omitempty"`
}

// ProfileOf says who the caller is.
func ProfileOf(tx *store.Tx, caller Caller) (Profile, error) {
	person, err := Identify(tx, caller)
	_, notAdmin := person.enter("", AdministerHost)
	profile := Profile{ID: person.UserID, Scopes: person.scopes, AdministersHost: notAdmin == nil}
	tx.Query(`SELECT email, name FROM users WHERE id = $1`, person.UserID).First(&profile.Email, &profile.Name)
	return profile, err
}

func setPassword(tx *store.Tx, userID, hash, keptCredentialID string) {
	tx.Exec(`UPDATE users SET password_hash = $2 WHERE id = $1`, userID, hash)
	revokeCredentials(tx, `user_id = $1 AND kind IN ('link', 'signin') AND id <> $2`, userID, keptCredentialID)
}

func startSignIn(tx *store.Tx, userID, action string) (SignIn, error) {
	signIn := SignIn{Secret: NewSecret(kindSignIn), ExpiresAt: tx.Now().Add(signInLifetime)}
	c := credential{kind: kindSignIn, userID: userID, scopes: allScopes, expiresAt: signIn.ExpiresAt}
	c.insert(tx, signIn.Secret)
	person, err := Identify(tx, NewCaller(signIn.Secret, ""))
	person.recordEverywhere(tx, action, nil)
	return signIn, err
}

// Screen refuses a credential that is not live.
func (d *Door) Screen(ctx context.Context, caller Caller) (Person, error) {
	return store.Reading(ctx, d.store, func(tx *store.Tx) (Person, error) { return Identify(tx, caller) })
}

// MayReport bounds how much of a page's journal one person's refused requests can fill.
func (d *Door) MayReport(source audit.Source) bool {
	return d.byAddress.spend(source.ActorID+" "+source.PageID, d.store.Now()) == nil
}
