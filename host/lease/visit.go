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

// Visit is a caller's approach to a document.
type Visit struct {
	Caller access.Caller
	Page   string
	// Admission is the secret of the caller's admission, on routes that need one.
	Admission string
	// Application, when it is set, is the only one whose documents the visit finds.
	Application string
	// Leaving lets past a revoked pin the writes that can move a document off it.
	Leaving bool
}

// Visitor is a Visit that has passed the application's mode and the caller's authority.
type Visitor struct {
	access.Standing
	Content page.Content
	// SessionID is the admission's public id, if there is one.
	SessionID string
}

var errNotAdmitted = problem.New(http.StatusForbidden, "not_admitted",
	"X-Craft-Session is missing, or names no live admission of this credential to this page; open a new one")

// Enter checks the first two fences: the application's mode, and authority.
// Reach comes before both, so that a refusal never reveals a hidden page.
func (v Visit) Enter(tx *store.Tx, mode application.Mode, right access.Right) (Visitor, error) {
	standing, err := access.Decide(tx, v.Caller, v.Page, access.Reach)
	if err != nil {
		return Visitor{}, err
	}
	content := page.ContentOf(tx, standing.PageID)
	if content.Version == 0 {
		return Visitor{}, page.ErrEmpty
	}
	if v.Application != "" && v.Application != content.ApplicationID {
		return Visitor{}, problem.NotFound("this page holds a %s document, not a %s", content.ApplicationID, v.Application)
	}
	if err := content.Switch.Require(content.ApplicationID, mode, tx.Now()); err != nil {
		return Visitor{}, err
	}
	if content.Revoked && mode != application.Closed && !v.Leaving {
		return Visitor{}, application.RequireUnrevoked(tx, content.Pin)
	}
	if err := standing.Require(right); err != nil {
		return Visitor{}, err
	}
	visitor := Visitor{Standing: standing, Content: content}
	if v.Admission != "" && !tx.Query(`SELECT id FROM sessions
		WHERE secret_hash = $1 AND page_id = $2 AND credential_id = $3 AND NOT retired AND expires_at > $4`,
		access.HashSecret(v.Admission), standing.PageID, standing.CredentialID, tx.Now()).First(&visitor.SessionID) {
		return Visitor{}, errNotAdmitted
	}
	return visitor, nil
}

// Pinned returns the same visit to the page that the visitor reached, whatever later becomes of its slug.
func (v Visit) Pinned(visitor Visitor) Visit {
	v.Caller, v.Page = v.Caller.In(visitor.WorkspaceID), "@"+visitor.PageID
	return v
}
