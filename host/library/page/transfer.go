package page

import (
	"cmp"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Handover names the pages to give to a new owner: one, or all of someone's.
type Handover struct {
	Page string `json:"page,omitempty" jsonschema:"the page's slug or @id"`
	From string `json:"from,omitempty" jsonschema:"hand over every page and folder that this member owns"`
	To   string `json:"to" jsonschema:"the new owner's email or id, or crew/SLUG"`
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
	to, unfit := person.FindHolder(tx, handover.To)
	moved := []Summary{}
	for _, page := range pages {
		decision, err := access.Decide(tx, caller, page, access.Manage)
		if err == nil && decision.HasPanels {
			// Otherwise a member of the owning crew could take the page, and with it the right to publish.
			err = decision.Require(access.Publish)
		}
		if err := cmp.Or(err, unfit); err != nil {
			return nil, err
		}
		if to.UserID != decision.OwnerID || to.CrewID != decision.OwnerCrewID {
			handOver(tx, decision, to)
		}
		moved = append(moved, summaryOf(tx, decision))
	}
	if unfit != nil || handover.From == "" {
		return moved, unfit
	}
	return moved, handOverFolders(tx, person, handover.From, to)
}

func handOverFolders(tx *store.Tx, person access.Person, from string, to access.Holder) error {
	leaver, err := person.FindMember(tx, from)
	if err != nil {
		return err
	}
	for _, slug := range person.OwnedFolders(tx, leaver.ID) {
		folder, err := person.DecideFolder(tx, slug, access.Manage)
		if err != nil {
			return err
		}
		folder.HandOver(tx, to)
	}
	return nil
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
	handOver(tx, manager, access.Holder{CrewID: crewID})
}

func handOver(tx *store.Tx, decision access.Decision, to access.Holder) {
	tx.Exec(`UPDATE pages SET owner_user_id = NULLIF($2, ''), owner_crew_id = NULLIF($3, ''),
		updated_at = $4, revision = revision + 1 WHERE id = $1`, decision.PageID, to.UserID, to.CrewID, tx.Now())
	decision.Record(tx, "page.transferred",
		audit.Detail{"from": decision.OwnerID + decision.OwnerCrewID, "to": to.UserID + to.CrewID})
	access.PageChanged(tx, decision.WorkspaceID, decision.PageID)
}
