package page

import (
	"cmp"
	"strings"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
)

// RecoveryPeriod is how long a deleted page can be recovered.
const RecoveryPeriod = 30 * 24 * time.Hour

// Delete hides a page and frees its slug. Its history stays, and counts against the quota, for RecoveryPeriod.
func Delete(tx *store.Tx, caller access.Caller, page string) error {
	decision, err := access.Decide(tx, caller, page, access.Manage)
	if err != nil {
		return err
	}
	tx.Exec(`UPDATE pages SET deleted_at = $2 WHERE id = $1`, decision.PageID, tx.Now())
	decision.Record(tx, "page.deleted", nil)
	access.PageChanged(tx, decision)
	return nil
}

// Recover brings a deleted page back, under a new slug if one is given.
// The caller becomes its owner if that person has left, or that crew is gone.
func Recover(tx *store.Tx, caller access.Caller, page, slug string) (Summary, error) {
	decision, err := access.DecideDeleted(tx, caller, page)
	if err != nil {
		return Summary{}, err
	}
	if tx.Now().Sub(Outline(tx, decision.PageID).DeletedAt) >= RecoveryPeriod {
		return Summary{}, access.ErrNoPage
	}
	slug = cmp.Or(slug, decision.Slug)
	if err := cmp.Or(access.CheckSlug("slug", slug), checkSlugFree(tx, decision.WorkspaceID, slug)); err != nil {
		return Summary{}, err
	}
	tx.Exec(`UPDATE pages SET deleted_at = 0, slug = $2 WHERE id = $1`, decision.PageID, slug)
	decision.Record(tx, "page.recovered", audit.Detail{"slug": slug})
	if _, err := decision.FindMember(tx, decision.OwnerID); err != nil && decision.OwnerCrewID == "" {
		handOver(tx, decision, heir{userID: decision.UserID})
	}
	return summaryOf(tx, decision), nil
}

// PurgeOne destroys one page whose recovery period has ended, and reports whether there was one.
func PurgeOne(tx *store.Tx) bool {
	source := audit.Source{ActorID: audit.System}
	if !tx.Query(`SELECT id, workspace_id FROM pages WHERE deleted_at BETWEEN 1 AND $1`, tx.Now().Add(-RecoveryPeriod)).
		First(&source.PageID, &source.WorkspaceID) {
		return false
	}
	destroy(tx, source)
	return true
}

// Purged is a page that was deleted for good.
type Purged struct {
	ID         string      `json:"id"`
	Slug       string      `json:"slug"`
	FreedBytes quota.Bytes `json:"freed_bytes"`
}

// Purge destroys a deleted page before its recovery period ends, and frees its bytes.
func Purge(tx *store.Tx, caller access.Caller, page string) (Purged, error) {
	decision, err := access.DecideDeleted(tx, caller, page)
	if err != nil {
		if _, notLive := access.Decide(tx, caller, page, access.Manage); notLive == nil {
			err = problem.Conflict("not_deleted", "only a deleted page can be deleted for good; delete it first")
		}
		return Purged{}, err
	}
	purged := Purged{ID: decision.PageID, Slug: decision.Slug, FreedBytes: quota.Of(tx, decision.PageID).UsedBytes}
	destroy(tx, audit.Source{WorkspaceID: decision.WorkspaceID, PageID: decision.PageID, ActorID: decision.UserID})
	return purged, nil
}

func destroy(tx *store.Tx, source audit.Source) {
	quota.Settle(tx, source.PageID, 0)
	tx.Exec(`DELETE FROM pages WHERE id = $1`, source.PageID)
	audit.Record(tx, source, "page.purged", nil)
}

// Handover names the pages to give to a new owner: one, or all of someone's.
type Handover struct {
	Page string `json:"page,omitempty" jsonschema:"the page's slug or @id"`
	From string `json:"from,omitempty" jsonschema:"hand over every page that this member owns"`
	To   string `json:"to" jsonschema:"the new owner's email or id, or for a page of panels, crew/SLUG"`
}

// heir is a page's next owner: a person or a crew.
type heir struct {
	userID, crewID string
	// unfit says why they can own no page, if that is so.
	unfit error
}

func findHeir(tx *store.Tx, person access.Person, name string) (h heir, err error) {
	if crew, isCrew := strings.CutPrefix(name, "crew/"); isCrew {
		h.crewID, err = person.FindCrew(tx, crew)
		return h, err
	}
	member, err := person.FindMember(tx, name)
	if h.userID = member.ID; !member.CanOwn() {
		h.unfit = problem.BadRequest("%s is suspended or a VIEWER, and cannot own a page", member.Email)
	}
	return h, err
}

func (h heir) check(decision access.Decision) error {
	switch {
	case h.crewID != "" && !decision.HasPanels:
		return problem.BadRequest("a crew can own only a page of panels, and %s is not one", decision.Slug)
	case decision.HasPanels:
		// Otherwise a member of the owning crew could take the page, and with it the right to publish.
		return cmp.Or(decision.Require(access.Publish), h.unfit)
	}
	return h.unfit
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
	heir, err := findHeir(tx, person, handover.To)
	if err != nil {
		return nil, err
	}
	moved := []Summary{}
	for _, page := range pages {
		decision, err := access.Decide(tx, caller, page, access.Manage)
		if err != nil {
			return nil, err
		}
		if err := heir.check(decision); err != nil {
			return nil, err
		}
		if heir.userID != decision.OwnerID || heir.crewID != decision.OwnerCrewID {
			handOver(tx, decision, heir)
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
	return store.Column[string](tx.Query(`SELECT p.slug FROM pages p WHERE `+access.ReachablePages+`
		AND p.owner_user_id = $4 AND p.deleted_at = 0 ORDER BY p.slug`, person.ReachArguments(leaver.ID)...)), err
}

func handOver(tx *store.Tx, decision access.Decision, to heir) {
	tx.Exec(`UPDATE pages SET owner_user_id = NULLIF($2, ''), owner_crew_id = NULLIF($3, ''), updated_at = $4, revision = revision + 1 WHERE id = $1`,
		decision.PageID, to.userID, to.crewID, tx.Now())
	decision.Record(tx, "page.transferred", audit.Detail{"from": decision.OwnerID + decision.OwnerCrewID, "to": to.userID + to.crewID})
	access.PageChanged(tx, decision)
}
