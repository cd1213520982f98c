package panel

import (
	"net/http"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// A page of panels is not private, as a document is. Admins run it, a crew can own it, and the
// crew of each panel reaches it. No right on the page opens a panel: only being in its crew does.

// reader is a decision on a page of panels, with the crews whose panels the person sees.
type reader struct {
	access.Decision
	crews access.CrewSet
}

func readerOf(tx *store.Tx, decision access.Decision) reader {
	return reader{decision, decision.CrewSet(tx)}
}

var errNoPanels = problem.New(http.StatusNotFound, "no_panels", "this page holds no panels")

// enter is access.Decide for a page that must hold panels.
func enter(tx *store.Tx, caller access.Caller, page string, right access.Right) (access.Decision, error) {
	decision, err := access.Decide(tx, caller, page, access.Reach)
	if err != nil {
		return decision, err
	}
	if !decision.HasPanels {
		return decision, errNoPanels
	}
	return decision, decision.Require(right)
}

// sees reports whether the person may see the panels of a crew. To anyone else they are sealed.
func (r reader) sees(crewID string) bool { return r.crews.Includes(crewID) }

// mayAct refuses a VIEWER, and a credential that only reads.
func mayAct(decision access.Decision) error { return decision.Meets(access.Create) }

// mayProduce refuses unless a produce grant covers the panel. Where the page leaves
// a panel's producer to its managers, as it does a script, they need no grant.
func mayProduce(tx *store.Tx, decision access.Decision, panel *row) error {
	if err := mayAct(decision); err != nil {
		return err
	}
	if !panel.Producer.Registered() && decision.Can(access.Manage) {
		return nil
	}
	for _, covered := range decision.GrantedPanels(tx) {
		if len(covered) == 0 || slices.Contains(covered, panel.ID) {
			return nil
		}
	}
	return problem.Forbidden("you are not the producer of the panel %s; the page's owner can grant you produce on it",
		panel.ID)
}
