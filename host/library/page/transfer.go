package page

import (
	"cmp"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Handover names the pages to give to a new owner: one, or all of someone's.
type Handover struct {
	Page string `json:"page,omitempty" jsonschema:"the page's slug or @id"`
	From string `json:"from,omitempty" jsonschema:"hand over every page that this member owns"`
	To   string `json:"to" jsonschema:"the new owner's email or id, or for a page of panels, crew/SLUG"`
}

// newOwner is a page's next owner: a person or a crew.
type newOwner struct {
	userID, crewID string
	// unfit says why they can own no page, if that is so.
	unfit error
}

func findOwner(tx *store.Tx, person access.Person, name string) (o newOwner, err error) {
	if crew, isCrew := strings.CutPrefix(name, "crew/"); isCrew {
		o.crewID, err = person.FindCrew(tx, crew)
		return o, err
	}
	member, err := person.FindMember(tx, name)
	o.userID = member.ID
	if !member.CanOwn() {
		o.unfit = problem.BadRequest("%s is suspended or a VIEWER, and cannot own a page", member.Email)
	}
	return o, err
}

func (o newOwner) check(decision access.Decision) error {
	switch {
	case o.crewID != "" && !decision.HasPanels:
		return problem.BadRequest("a crew can own only a page of panels, and %s is not one", decision.Slug)
	case decision.HasPanels:
		// Otherwise a member of the owning crew could take the page, and with it the right to publish.
		return cmp.Or(decision.Require(access.Publish), o.unfit)
	}
	return o.unfit
}

// Transfer gives pages a new owner. Grants that the old owner issued end, unless that person is an admin.
func Transfer(tx *store.Tx, caller access.Caller, handover Handover) ([]Summary, error) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err != nil {
		return nil, err
	}
	pages, err := handover.pages(tx, person)
	if err != nil {
		return nil, err
	}
	to, err := findOwner(tx, person, handover.To)
	if err != nil {
		return nil, err
	}
	moved := []Summary{}
	for _, page := range pages {
		decision, err := access.Decide(tx, caller, page, access.Manage)
		if err != nil {
			return nil, err
		}
		if err := to.check(decision); err != nil {
			return nil, err
		}
		if to.userID != decision.OwnerID || to.crewID != decision.OwnerCrewID {
			handOver(tx, decision, to)
		}
		moved = append(moved, summaryOf(tx, decision))
	}
	return moved, nil
}

func (h Handover) pages(tx *store.Tx, person access.Person) ([]string, error) {
	if (h.Page == "") == (h.From == "") {
		return nil, problem.BadRequest("give either page or from")
	}
	if h.Page != "" {
		return []string{h.Page}, nil
	}
	leaver, err := person.FindMember(tx, h.From)
	return store.Column[string](tx.Query(`SELECT p.slug FROM pages p WHERE `+reached+` AND p.owner_user_id = $4
		ORDER BY p.slug`, person.Arguments(leaver.ID)...)), err
}

// GiveToCrew makes a crew the owner of a page that the person manages.
func GiveToCrew(tx *store.Tx, manager access.Decision, crewID string) {
	handOver(tx, manager, newOwner{crewID: crewID})
}

func handOver(tx *store.Tx, decision access.Decision, to newOwner) {
	tx.Exec(`UPDATE pages SET owner_user_id = NULLIF($2, ''), owner_crew_id = NULLIF($3, ''),
		updated_at = $4, revision = revision + 1 WHERE id = $1`, decision.PageID, to.userID, to.crewID, tx.Now())
	decision.Record(tx, "page.transferred",
		audit.Detail{"from": decision.OwnerID + decision.OwnerCrewID, "to": to.userID + to.crewID})
	access.PageChanged(tx, decision.WorkspaceID, decision.PageID)
}
