package lease

import (
	"math"
	"net/http"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	sharedIdleLimit = 15 * time.Minute
	// A session is extended only when less than this remains, so that most edits write nothing for it.
	sharedRenewBelow  = 10 * time.Minute
	maxSharedSessions = 32
)

var (
	errNoSession      = problem.NotFound("you have no such editor session on this page")
	errSessionExpired = problem.Conflict("editor_session_expired", "this editor session has ended; open a new one")
)

// SharedSession is one editor among many, whose edits conflict by region.
type SharedSession struct {
	ID        string
	ExpiresAt clock.Time
	createdAt clock.Time
	Handle    Handle
}

// OpenShared starts a shared session or, given the id of a live one, keeps it alive.
func (r Ref) OpenShared(tx *store.Tx, id string) (SharedSession, error) {
	mode := application.Open
	if id != "" {
		mode = application.Draining
	}
	handle, err := r.Enter(tx, mode, access.Edit)
	if err != nil {
		return SharedSession{}, err
	}
	if id != "" {
		session, err := handle.sharedSession(tx, id)
		if err == nil {
			session.touch(tx)
		}
		return session, err
	}
	var count int
	var firstExpiry clock.Time
	tx.Query(`SELECT COUNT(*), COALESCE(MIN(expires_at), 0) FROM sessions
		WHERE page_id = $1 AND user_id = $2 AND shared AND NOT retired AND epoch = $3 AND expires_at > $4`,
		handle.PageID, handle.UserID, handle.Content.Epoch, tx.Now()).First(&count, &firstExpiry)
	if count >= maxSharedSessions {
		return SharedSession{}, problem.New(http.StatusTooManyRequests, "too_many_editor_sessions",
			"you have the limit of %d editor sessions on this page", maxSharedSessions).
			With(problem.RetryAfter, int(math.Ceil(firstExpiry.Sub(tx.Now()).Seconds())))
	}
	session := SharedSession{
		ID: store.NewID("ws"), ExpiresAt: handle.Expiry(tx.Now().Add(sharedIdleLimit)), Handle: handle,
	}
	handle.insertSession(tx, session.ID, "", session.ExpiresAt)
	return session, nil
}

// CloseShared ends one of the caller's shared sessions, whichever of their credentials opened it.
func (r Ref) CloseShared(tx *store.Tx, id string) error {
	handle, err := r.Enter(tx, application.Closed, access.Edit)
	if err != nil {
		return err
	}
	closed := tx.Change(`UPDATE sessions SET retired = TRUE WHERE id = $1 AND page_id = $2 AND user_id = $3 AND shared`,
		id, handle.PageID, handle.UserID)
	if closed == 0 {
		return errNoSession
	}
	return nil
}

func (h Handle) sharedSession(tx *store.Tx, id string) (SharedSession, error) {
	session := SharedSession{ID: id, Handle: h}
	var usable bool
	if !tx.Query(`SELECT created_at, expires_at, NOT retired AND credential_id = $4 AND epoch = $5 FROM sessions
		WHERE id = $1 AND page_id = $2 AND user_id = $3 AND shared`,
		id, h.PageID, h.UserID, h.CredentialID, h.Content.Epoch).
		First(&session.createdAt, &session.ExpiresAt, &usable) {
		return SharedSession{}, errNoSession
	}
	if !usable || session.ExpiresAt <= tx.Now() {
		return SharedSession{}, errSessionExpired
	}
	return session, nil
}

func (s *SharedSession) touch(tx *store.Tx) {
	if s.ExpiresAt.Sub(tx.Now()) < sharedRenewBelow {
		wanted := min(tx.Now().Add(sharedIdleLimit), s.createdAt.Add(sessionLifetime))
		s.ExpiresAt = max(s.ExpiresAt, s.Handle.Expiry(wanted))
		extendSession(tx, s.ID, s.ExpiresAt)
	}
}
