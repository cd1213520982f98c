// Package lease is the fence that says who may write to a document now.
//
// The exclusive lease belongs to one admission at a time, and its generation
// in the database is what keeps two writers apart. Shared sessions write side
// by side, and one-shot commands borrow the lease inside their own commit;
// both wait for nobody, and yield to an exclusive holder.
package lease

import (
	"net/http"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// Ref names a document, and the caller who asks for it.
type Ref struct {
	Caller access.Caller
	Page   string
	// Admission is the secret of the caller's admission, on routes that need one.
	Admission string
	// Application, when it is set, is the only one whose documents the Ref finds.
	Application string
	// Leaving lets past a revoked pin the writes that can move a document off it.
	Leaving bool
}

// Handle is a Ref that has passed the application's mode and the caller's authority.
type Handle struct {
	access.Decision
	Content page.Content
	// SessionID is the admission's public id, if there is one.
	SessionID string
}

var errNotAdmitted = problem.New(http.StatusForbidden, "not_admitted",
	"X-Craft-Session is missing, or names no live admission of this credential to this page; open a new one")

// Enter checks the first two fences: the application's mode, and authority.
// Reach comes before both, so that a refusal never reveals a hidden page.
func (r Ref) Enter(tx *store.Tx, mode application.Mode, right access.Right) (Handle, error) {
	decision, err := access.Decide(tx, r.Caller, r.Page, access.Reach)
	if err != nil {
		return Handle{}, err
	}
	content := page.ContentOf(tx, decision.PageID)
	if content.Version == 0 {
		return Handle{}, page.ErrEmpty
	}
	if r.Application != "" && r.Application != content.ApplicationID {
		return Handle{}, problem.NotFound("this page holds a %s document, not a %s",
			content.ApplicationID, r.Application)
	}
	if err := content.Switch.Require(content.ApplicationID, mode, tx.Now()); err != nil {
		return Handle{}, err
	}
	if content.Revoked && mode != application.Closed && !r.Leaving {
		return Handle{}, application.RequireUnrevoked(tx, content.Pin)
	}
	if err := decision.Require(right); err != nil {
		return Handle{}, err
	}
	handle := Handle{Decision: decision, Content: content}
	if r.Admission != "" && !tx.Query(`SELECT id FROM sessions
		WHERE secret_hash = $1 AND page_id = $2 AND credential_id = $3 AND NOT retired AND expires_at > $4`,
		access.HashSecret(r.Admission), decision.PageID, decision.CredentialID, tx.Now()).First(&handle.SessionID) {
		return Handle{}, errNotAdmitted
	}
	return handle, nil
}

// Pinned names the page that the handle is on, whatever later becomes of its slug.
func (r Ref) Pinned(handle Handle) Ref {
	r.Caller, r.Page = r.Caller.In(handle.WorkspaceID), "@"+handle.PageID
	return r
}
