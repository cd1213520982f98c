package api

import (
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs and outputs of the routes about public links.
type (
	// NewLink asks for a public link.
	NewLink struct {
		OnPage
		panel.Publication
	}
	// PublicPage is what a public link shows: panels, or a document.
	PublicPage struct {
		panel.PublicPage
		Document *PublicDocument `json:"document,omitempty"`
	}
	// Unlocking offers a link's password.
	Unlocking struct {
		OnSecret
		Password string `json:"password"`
	}
)

// The routes about public links.
var (
	PublishPage = define("publishPage", "POST /pages/{page}/public",
		"Make an expiring link to a page's public panels, or to a document's cleaned shared version", creates,
		func(c *call, in NewLink) (panel.Link, error) {
			link, err := c.Panels.Publish(c, c.caller, in.Page, in.Publication, func(visit panel.Visit) error {
				// The owner, and not a visitor, should be the one to learn that it cannot be shown.
				_, err := c.Documents.OpenPublic(c, visit.Publisher, visit.LinkID)
				return err
			})
			link.URL = "/p/" + link.Token
			return link, err
		})

	ListLinks = define("listLinks", "GET /pages/{page}/public", "List a page's public links", plain, readingPage(panel.ListLinks))

	RevokeLink = define("revokeLink", "DELETE /pages/{page}/public/{id}", "End a public link", plain,
		writing(func(tx *store.Tx, c *call, in OnItem) (panel.Revoked, error) {
			return panel.RevokeLink(tx, c.caller, in.Page, in.ID)
		}))

	ViewPublic = define("viewPublic", "GET /public/pages/{token}", "Show what a public link shows", route.Spec{Public: true},
		func(c *call, in OnSecret) (PublicPage, error) { return c.viewPublic(in.Token, nil) })

	UnlockPublic = define("unlockPublic", "POST /public/pages/{token}/unlock", "Show what a public link with a password shows", route.Spec{Public: true},
		func(c *call, in Unlocking) (PublicPage, error) { return c.viewPublic(in.Token, &in.Password) })
)

func (c *call) publicRequest(token string) panel.PublicRequest {
	c.writer.Header().Set("X-Robots-Tag", "noindex, nofollow")
	c.writer.Header().Set("Referrer-Policy", "no-referrer")
	return panel.PublicRequest{Token: token, Address: c.address()}
}

func (c *call) viewPublic(token string, password *string) (shown PublicPage, err error) {
	request := c.publicRequest(token)
	request.Password = password
	shown.PublicPage, err = c.Panels.View(c, request)
	if err == nil && shown.Visit != nil {
		shown.Document, err = c.showDocument(*shown.Visit)
	}
	return shown, err
}
