package access

import (
	"errors"
	"maps"
	"strings"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Decision is what one person may do with one page.
type Decision struct {
	Person
	// The page's owner is either a person or a crew.
	PageID, Slug, OwnerID, OwnerCrewID string
	// HasPanels is set for a page of panels, which never holds a document.
	HasPanels bool
	// ReservedFor is the only application whose document the page may hold, if there is one.
	ReservedFor string
	// HistoryFrom is the oldest version that this person may read.
	HistoryFrom int64
	// HistorySince is when a grant opened the latest version to this person, or 0.
	HistorySince clock.Time
	// ByRole is set when only an admin's role opens the private content. Such reads are journalled.
	ByRole bool
	rights Right
}

// ErrNoPage is the one answer for a page that is missing and for one that the caller cannot reach.
var ErrNoPage = problem.NotFound("there is no such page")

// The queries of a person's rights on the page $4.
var (
	rightsBySlug    = selectRights(`p.slug = $4 AND p.deleted_at = 0`)
	rightsByID      = selectRights(`p.id = $4 AND p.deleted_at = 0`)
	rightsOnDeleted = selectRights(`p.id = $4`)
)

func selectRights(page string) string {
	const columns = `p.id, p.slug, COALESCE(p.owner_user_id, ''), COALESCE(p.owner_crew_id, ''),
		p.definition_seq <> 0, p.reserved_for`
	return forPerson(selectHoldings(columns) + ` WHERE p.workspace_id = m.workspace_id AND ` + page)
}

// Decide says whether the caller has a right on a page, named by slug or as @id.
func Decide(tx *store.Tx, caller Caller, page string, right Right) (Decision, error) {
	person, err := enterForPage(tx, caller)
	if err != nil {
		return Decision{}, err
	}
	if id, byID := strings.CutPrefix(page, "@"); byID {
		return person.decide(tx, rightsByID, id, right)
	}
	return person.decide(tx, rightsBySlug, page, right)
}

// DecideDeleted says whether the caller may recover the latest deleted page of that slug or @id.
func DecideDeleted(tx *store.Tx, caller Caller, page string) (Decision, error) {
	person, err := enterForPage(tx, caller)
	if err != nil {
		return Decision{}, err
	}
	var id string
	tx.Query(`SELECT id FROM pages WHERE workspace_id = $1 AND $2 IN (slug, '@' || id) AND deleted_at <> 0
		ORDER BY deleted_at DESC`, person.WorkspaceID, page).First(&id)
	decision, err := person.decide(tx, rightsOnDeleted, id, Oversee)
	if err != nil {
		return Decision{}, ErrNoPage
	}
	return decision, decision.Require(Manage)
}

// DecideFor is Decide for what speaks in a person's name while they are away, such as a public link.
func DecideFor(tx *store.Tx, userID, pageID string, right Right) (Decision, error) {
	person := Person{UserID: userID, scopes: allScopes}
	tx.Query(`SELECT m.workspace_id, m.role FROM pages p JOIN `+activeMembers+`
		WHERE m.user_id = $1 AND p.id = $2`, userID, pageID).First(&person.WorkspaceID, &person.Role)
	return person.decide(tx, rightsByID, pageID, right)
}

func enterForPage(tx *store.Tx, caller Caller) (Person, error) {
	if caller.host {
		return Person{UserID: audit.System, WorkspaceID: caller.workspace, Role: Admin, scopes: allScopes}, nil
	}
	person, err := Enter(tx, caller, Browse)
	if errors.Is(err, errNoWorkspace) {
		return Person{}, ErrNoPage
	}
	return person, err
}

func (p Person) decide(tx *store.Tx, query, page string, right Right) (Decision, error) {
	d := Decision{Person: p}
	var h holding
	columns := []any{&d.PageID, &d.Slug, &d.OwnerID, &d.OwnerCrewID, &d.HasPanels, &d.ReservedFor}
	tx.Query(query, p.Arguments(page)...).While(func() bool {
		d.add(Right(h.byPage), 0, 0)
		for _, g := range [...]heldGrant{h.own, h.inherited} {
			d.add(Right(g.rights), g.historyFrom, clock.Time(g.reachedAt))
		}
		return true
	}, append(columns, h.columns()...)...)
	// The role opens all of history, but only to someone who has no other way in.
	d.ByRole = d.rights&ReadPrivate == 0 && Right(h.byRole)&ReadPrivate != 0
	d.rights |= Right(h.byRole)
	if p.Task != nil {
		d.lend()
	}
	if d.rights == 0 {
		return Decision{}, ErrNoPage
	}
	return d, d.Require(right)
}

// add joins one more source to those before it. History starts with the earliest that opens the latest version.
func (d *Decision) add(rights Right, historyFrom int64, since clock.Time) {
	switch {
	case rights&ReadPrivate == 0:
	case d.rights&ReadPrivate == 0:
		d.HistoryFrom, d.HistorySince = historyFrom, since
	default:
		d.HistoryFrom, d.HistorySince = min(d.HistoryFrom, historyFrom), min(d.HistorySince, since)
	}
	d.rights |= rights
}

// OwnerOf returns the decision on a page that a person, who entered with Create, is about to make.
func (p Person) OwnerOf(pageID, slug, reservedFor string) Decision {
	return Decision{
		Person: p, PageID: pageID, Slug: slug, OwnerID: p.UserID, ReservedFor: reservedFor, rights: ownerGift.document,
	}
}

// Can reports whether the person, with this credential, has the right.
func (d Decision) Can(right Right) bool { return d.rights&right != 0 && d.Require(right) == nil }

var errNotLatest = problem.Forbidden("%s", refusals[ReadPrivate])

// LacksLatest reports whether a refusal is for want of ReadPrivate.
func LacksLatest(refusal error) bool { return errors.Is(refusal, errNotLatest) }

// Require refuses unless the person, with this credential, has the right.
func (d Decision) Require(right Right) error {
	if d.rights&right == 0 && right == ReadPrivate {
		return errNotLatest
	}
	if d.rights&right == 0 {
		return problem.Forbidden("%s", refusals[right])
	}
	if right&changeRights != 0 {
		return d.scopes.require(ScopeWrite)
	}
	return nil
}

// Record journals what the person did with the page.
func (d Decision) Record(tx *store.Tx, action string, detail audit.Detail) {
	if d.Task != nil {
		byAgent := audit.Detail{"agent_id": d.Task.AgentID, "run_id": d.Task.ID}
		maps.Copy(byAgent, detail)
		detail = byAgent
	}
	audit.Record(tx, audit.Source{WorkspaceID: d.WorkspaceID, PageID: d.PageID, ActorID: d.UserID}, action, detail)
}
