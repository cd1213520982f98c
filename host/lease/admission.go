package lease

import (
	"errors"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	// sessionLifetime bounds a shared session, and an admission that is not reauthorised.
	sessionLifetime = 12 * time.Hour
	// maxAdmissions is how many one person keeps on one page; a new one displaces the oldest.
	maxAdmissions = 128
	// keptAfterExpiry lets a late request learn that its session expired.
	keptAfterExpiry = 24 * time.Hour
)

// Availability says what the caller can do with a page's document.
type Availability struct {
	Enabled        bool `json:"enabled" jsonschema:"the caller may open an admission"`
	CanEdit        bool `json:"can_edit"`
	PreviewEnabled bool `json:"preview_enabled"`
	AgentsEnabled  bool `json:"agents_enabled"`
}

// Availability reports nothing available for a page that is missing, hidden or empty.
func (r Ref) Availability(tx *store.Tx) (Availability, error) {
	handle, err := r.glance(tx)
	return Availability{
		Enabled: handle.Can(access.Observe), CanEdit: handle.Can(access.Edit),
		PreviewEnabled: handle.Can(access.Preview),
		AgentsEnabled:  handle.AgentsEnabled(tx),
	}, err
}

// Reach says which of a document's content the caller may read.
type Reach struct {
	ApplicationID string           `json:"applicationId,omitempty"`
	Latest        bool             `json:"latest"`
	Preview       bool             `json:"preview"`
	SharedVersion Number           `json:"sharedVersion,omitempty"`
	TurnedOff     application.Mode `json:"turnedOff,omitempty" jsonschema:"draining or closed, unless the application is on"`
	// SharesConcealed tells an open editor that the same version has become another copy.
	SharesConcealed bool `json:"sharesConcealed,omitempty"`
}

// Reach reports none for a page that is missing, hidden or empty.
func (r Ref) Reach(tx *store.Tx) (Reach, error) {
	handle, err := r.glance(tx)
	if !handle.Can(access.Preview) {
		return Reach{}, err
	}
	reach := Reach{
		ApplicationID: handle.Content.ApplicationID,
		Latest:        handle.Can(access.ReadPrivate), Preview: true, SharedVersion: Number(handle.Content.SharedVersion),
	}
	reach.SharesConcealed = handle.Content.SharesConcealed
	reach.TurnedOff = handle.turnedOff(tx)
	return reach, err
}

// turnedOff returns the application's mode, or nothing while it is open.
func (h Handle) turnedOff(tx *store.Tx) application.Mode {
	if mode := h.Content.Switch.Mode(tx.Now()); mode != application.Open {
		return mode
	}
	return ""
}

// glance gives a handle with no rights in place of a 404.
func (r Ref) glance(tx *store.Tx) (Handle, error) {
	handle, err := r.Enter(tx, application.Closed, access.Reach)
	if errors.Is(err, access.ErrNoPage) || errors.Is(err, page.ErrEmpty) {
		return Handle{}, nil
	}
	return handle, err
}

// Admission is one connection to a document. Its token is shown once.
type Admission struct {
	Token         string `json:"session_token" jsonschema:"the secret to send as X-Craft-Session"`
	SessionID     string `json:"session_id" jsonschema:"the admission's public id"`
	ApplicationID string `json:"application_id"`
	PageID        string `json:"page_id"`
}

// Admit opens an admission.
func (r Ref) Admit(tx *store.Tx) (Admission, error) {
	handle, err := r.Enter(tx, application.Closed, access.Observe)
	if err != nil {
		return Admission{}, err
	}
	return handle.admit(tx), nil
}

// AdmitHolder opens an admission that holds the lease of a document made in the same transaction.
func (h Handle) AdmitHolder(tx *store.Tx) (Admission, Status) {
	admission := h.admit(tx)
	h.SessionID = admission.SessionID
	h.grant(tx, h.SessionID)
	return admission, h.Status(tx)
}

func (h Handle) admit(tx *store.Tx) Admission {
	a := Admission{
		Token: access.NewSecret("admission"), SessionID: store.NewID("cs"), ApplicationID: h.Content.ApplicationID,
		PageID: h.PageID,
	}
	tx.Exec(`DELETE FROM sessions
		WHERE id IN (SELECT id FROM sessions WHERE page_id = $1 AND user_id = $2 AND NOT shared
		AND id NOT IN (SELECT session_id FROM leases WHERE page_id = $1 UNION SELECT id FROM tasks WHERE page_id = $1)
		ORDER BY retired, expires_at DESC LIMIT $3 OFFSET $3)`,
		h.PageID, h.UserID, maxAdmissions)
	h.insertSession(tx, a.SessionID, access.HashSecret(a.Token), h.Expiry(tx.Now().Add(sessionLifetime)))
	return a
}

// AdmitTask opens the admission of an agent, whose secret is also its credential's.
func (h Handle) AdmitTask(tx *store.Tx, taskID, secret, credentialID string, expiresAt clock.Time) {
	h.CredentialID = credentialID
	h.insertSession(tx, taskID, access.HashSecret(secret), expiresAt)
}

// insertSession stores an admission, or without a secret, a shared session.
func (h Handle) insertSession(tx *store.Tx, id, secretHash string, expiresAt clock.Time) {
	tx.Exec(`INSERT INTO sessions
			(id, shared, secret_hash, page_id, user_id, credential_id, epoch, created_at, expires_at)
		VALUES ($1, $2, NULLIF($3, ''), $4, $5, $6, $7, $8, $9)`,
		id, secretHash == "", secretHash, h.PageID, h.UserID, h.CredentialID, h.Content.Epoch, tx.Now(), expiresAt)
}

// Expiry keeps a session from outliving its credential.
func (h Handle) Expiry(wanted clock.Time) clock.Time {
	if h.CredentialExpiry != 0 {
		return min(wanted, h.CredentialExpiry)
	}
	return wanted
}

// Reauthorize extends a live admission, and reports whether its expiry moved.
func (r Ref) Reauthorize(tx *store.Tx) (bool, error) {
	handle, err := r.Enter(tx, application.Closed, access.Observe)
	if err != nil {
		return false, err
	}
	return extendSession(tx, handle.SessionID, handle.Expiry(tx.Now().Add(sessionLifetime))), nil
}

func extendSession(tx *store.Tx, id string, expiresAt clock.Time) bool {
	return tx.Change(`UPDATE sessions SET expires_at = $2 WHERE id = $1 AND expires_at < $2`, id, expiresAt) > 0
}

// ForgetExpired deletes sessions that ended more than a day ago.
func ForgetExpired(tx *store.Tx) {
	tx.Exec(`DELETE FROM sessions WHERE expires_at < $1`, tx.Now().Add(-keptAfterExpiry))
}
