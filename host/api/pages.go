package api

import (
	"net/http"
	"strconv"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/draftkey"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs of the routes about pages.
type (
	// PageChange alters a page.
	PageChange struct {
		OnPage
		panel.Change
	}
	// Archiving is a step in archiving a page, or in bringing it back.
	Archiving struct {
		OnPage
		page.Review
	}
	// Recovery brings back a deleted page.
	Recovery struct {
		OnPage
		As string `json:"as,omitempty" jsonschema:"a new slug, if the old one has been taken"`
	}
	// GrantChange issues or revokes a grant.
	GrantChange struct {
		OnPage
		access.GrantRequest
	}
	// AccessQuestion asks for a stretch of the people who reach a page.
	AccessQuestion struct {
		OnPage
		page.Window
	}
	// DraftKeyRequest is one operation on a draft's key.
	DraftKeyRequest struct {
		OnPage
		draftkey.Request
	}
)

// The routes about pages and their grants.
var (
	ListPages = define("listPages", "GET /pages", "List the pages that you reach", plain,
		reading(func(tx *store.Tx, c *call, in page.Filter) ([]page.Listed, error) {
			pages, total, err := page.List(tx, c.caller, in)
			if err == nil && !in.Uncounted {
				c.writer.Header().Set("X-Total-Count", strconv.Itoa(total))
			}
			return pages, err
		}))

	CreatePage = define("createPage", "POST /pages", "Create a page of panels, or an empty personal page", route.Spec{Status: http.StatusCreated, Limit: definitionBodyLimit},
		func(c *call, in panel.Draft) (panel.Page, error) { return c.Panels.Create(c, c.caller, in) })

	GetPage = define("getPage", "GET /pages/{page}", "Describe a page, with the panels that you may see", route.Spec{Frequent: true},
		reading(func(tx *store.Tx, c *call, in OnPage) (panel.Page, error) { return c.Panels.Get(tx, c.caller, in.Page) }))

	UpdatePage = define("updatePage", "PATCH /pages/{page}", "Rename a page, or replace its panels", route.Spec{Limit: definitionBodyLimit},
		func(c *call, in PageChange) (panel.Page, error) {
			return c.Panels.Update(c, c.caller, in.Page, in.Change)
		})

	ArchivePage   = define("archivePage", "POST /pages/{page}/archive", "Take a page out of the usual listings", plain, archiving(true))
	UnarchivePage = define("unarchivePage", "POST /pages/{page}/unarchive", "Put an archived page back into the listings", plain, archiving(false))

	DeletePage = define("deletePage", "DELETE /pages/{page}", "Delete a page; it can be recovered for 30 days", plain,
		doing(func(tx *store.Tx, c *call, in OnPage) error { return page.Delete(tx, c.caller, in.Page) }))

	RecoverPage = define("recoverPage", "POST /pages/{page}/recover", "Bring back a deleted page", plain,
		writing(func(tx *store.Tx, c *call, in Recovery) (page.Summary, error) {
			return page.Recover(tx, c.caller, in.Page, in.As)
		}))

	PurgePage = define("purgePage", "POST /pages/{page}/purge", "Delete a deleted page for good, to free its bytes", plain,
		writing(func(tx *store.Tx, c *call, in OnPage) (page.Purged, error) { return page.Purge(tx, c.caller, in.Page) }))

	TransferPages = define("transferPages", "POST /transfers", "Give one page, or all of someone's, a new owner", plain, submitting(page.Transfer))

	PageAccess = define("pageAccess", "GET /pages/{page}/access", "List who has which right on a page, and from where",
		plain, reading(func(tx *store.Tx, c *call, in AccessQuestion) (page.Access, error) {
			return page.AccessTo(tx, c.caller, in.Page, in.Window)
		}))

	NoteVisit = define("noteVisit", "PUT /pages/{page}/opened", "Put a page first among those that you last opened", plain,
		doing(func(tx *store.Tx, c *call, in OnPage) error { return page.NoteVisit(tx, c.caller, in.Page) }))

	ListGrants = define("listGrants", "GET /pages/{page}/grants", "List a page's grants", plain, readingPage(access.ListGrants))

	IssueGrant = define("issueGrant", "PUT /pages/{page}/grants", "Let a person, crew, agent or the whole workspace use a page", plain,
		writing(func(tx *store.Tx, c *call, in GrantChange) (access.Grants, error) {
			return access.IssueGrant(tx, c.caller, in.Page, in.GrantRequest)
		}))

	RevokeGrant = define("revokeGrant", "DELETE /pages/{page}/grants", "Take a grant back", plain,
		writing(func(tx *store.Tx, c *call, in GrantChange) (access.Grants, error) {
			return access.RevokeGrant(tx, c.caller, in.Page, in.GrantRequest)
		}))

	DraftKey = define("draftKey", "POST /pages/{page}/draft-key", "Wrap or unwrap the key of a local draft, or check that you still reach its page", plain,
		reading(func(tx *store.Tx, c *call, in DraftKeyRequest) (draftkey.Answer, error) {
			return c.DraftKeys.Do(tx, c.caller, in.Page, in.Request)
		}))
)

// readingPage is reading for work that takes the caller and a page.
func readingPage[Out any](work func(*store.Tx, access.Caller, string) (Out, error)) func(*call, OnPage) (Out, error) {
	return reading(func(tx *store.Tx, c *call, in OnPage) (Out, error) { return work(tx, c.caller, in.Page) })
}

func archiving(archived bool) func(*call, Archiving) (page.Reviewed, error) {
	return writing(func(tx *store.Tx, c *call, in Archiving) (page.Reviewed, error) {
		return page.Archive(tx, c.caller, in.Page, archived, in.Review)
	})
}
