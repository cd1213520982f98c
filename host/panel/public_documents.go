package panel

import (
	"context"
	"crypto/subtle"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// A document's public links are kept, limited and journalled as those of panels are. What they show is not known here.

// Visit is a working link to a document.
type Visit struct {
	Publisher access.Decision
	LinkID    string
	// Pass stands for the link's password, if it has one, so that an editor's many requests need not each try that.
	Pass string
}

func (o opening) visit() Visit {
	visit := Visit{Publisher: o.publisher.Decision, LinkID: o.ID}
	if o.HasPassword {
		// The stored hash has a salt that no visitor learns.
		visit.Pass = access.HashSecret("pass " + o.ID + " " + o.passwordHash)
	}
	return visit
}

// Follow checks a further request through a document's link. One for the whole document spends a view,
// and any other a part of one.
func (s *Service) Follow(ctx context.Context, r PublicRequest, pass string, whole bool) (Visit, error) {
	o, err := store.Reading(ctx, s.store, r.open)
	if err != nil {
		return Visit{}, err
	}
	visit := o.visit()
	switch {
	case o.HasPassword && subtle.ConstantTimeCompare([]byte(pass), []byte(visit.Pass)) != 1:
		return Visit{}, errNeedsPassword
	case o.publisher.HasPanels:
		return Visit{}, problem.NotFound("this link shows panels, and no document")
	case whole:
		err = s.spendView(ctx, r, o.ID)
	default:
		err = s.spendRead(ctx, r, o.ID)
	}
	return visit, err
}

// checkPublishable refuses a page without panels that a link could not show.
func checkPublishable(tx *store.Tx, pageID string) error {
	content := page.ContentOf(tx, pageID)
	switch {
	case content.Version == 0:
		return errNoPanels
	case content.Governed:
		return problem.Conflict("governed", "a governed document cannot have a public link")
	case content.SharedVersion == 0:
		return problem.Conflict("not_shared",
			"a link shows the shared version, and there is none; run `crafthost doc share` first")
	}
	return nil
}
