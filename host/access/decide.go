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

// Right is something that a person may do with a page.
type Right uint16

// The rights. Those from Edit on also need the scope pages:write.
const (
	Reach        Right = 1 << iota // know that the page exists
	Preview                        // read the shared version
	Observe                        // see who holds the lease
	ReadPrivate                    // read the latest content and history
	ReadOriginal                   // download the original upload
	Oversee                        // see the grants
	Export                         // take content out as a file
	Edit
	Fill    // give an empty page its document
	Approve // send the commands that need the right approve
	Run     // send the commands that need the right run
	Share   // choose the shared version
	Manage  // issue grants; transfer, compact, upgrade or delete the page
	Publish // make public links to a page of panels

	readerRights = Reach | Preview | Observe
	editorRights = readerRights | ReadPrivate | Export | Edit
	writeRights  = Edit | Fill | Approve | Run | Share | Manage | Publish
)

var refusals = map[Right]string{
	Preview:      "you may not read this page's shared version",
	Observe:      "you need a read or write grant to open this document",
	ReadPrivate:  "you reach only this page's shared version",
	ReadOriginal: "only the page owner may download the original upload",
	Oversee:      "only the page owner or a workspace admin may see this",
	Export:       "you may not export this document",
	Approve:      "you need an approve grant on this document",
	Run:          "you need a run grant on this document",
	Edit:         "you may not edit this page",
	Fill:         "only the page owner may give it its first document",
	Share:        "only the page owner may share a version",
	Manage:       "only the page owner or a workspace admin may do this",
	Publish:      "only the person who owns a page of panels, or a workspace admin, may do this",
}

var rightsOfLevel = map[Level]Right{
	LevelProduce: Reach,
	LevelComment: Reach | Preview,
	LevelRead:    readerRights,
	LevelWrite:   editorRights,
}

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
	// EditorSince is when a write grant reached this person, or 0.
	EditorSince clock.Time
	// ByRole is set when only an admin's role opens the private content. Such reads are journalled.
	ByRole bool
	rights Right
	crews  CrewSet
}

// ErrNoPage is the one answer for a page that is missing and for one that the caller cannot reach.
var ErrNoPage = problem.NotFound("there is no such page")

const (
	selectPage = `SELECT id, slug, COALESCE(owner_user_id, ''), COALESCE(owner_crew_id, ''), definition_seq <> 0, reserved_for FROM pages `
	pageByID   = selectPage + `WHERE workspace_id = $1 AND id = $2 AND deleted_at = 0`
)

// Decide says whether the caller has a right on a page, named by slug or as @id.
func Decide(tx *store.Tx, caller Caller, page string, right Right) (Decision, error) {
	if id, byID := strings.CutPrefix(page, "@"); byID {
		return decide(tx, caller, right, pageByID, id)
	}
	return decide(tx, caller, right, selectPage+`WHERE workspace_id = $1 AND slug = $2 AND deleted_at = 0`, page)
}

// DecideDeleted says whether the caller may recover the latest deleted page of that slug or @id.
func DecideDeleted(tx *store.Tx, caller Caller, page string) (Decision, error) {
	decision, err := decide(tx, caller, Reach, selectPage+
		`WHERE workspace_id = $1 AND $2 IN (slug, '@' || id) AND deleted_at <> 0 ORDER BY deleted_at DESC`, page)
	if err != nil {
		return Decision{}, err
	}
	if !decision.Can(Oversee) {
		return Decision{}, ErrNoPage
	}
	return decision, decision.Require(Manage)
}

func decide(tx *store.Tx, caller Caller, right Right, findPage, page string) (Decision, error) {
	if caller.host {
		host := Person{UserID: audit.System, scopes: allScopes, WorkspaceID: caller.workspace, Role: Admin}
		return host.decide(tx, right, findPage, page)
	}
	person, err := Enter(tx, caller, Browse)
	if errors.Is(err, errNoWorkspace) {
		err = ErrNoPage
	}
	if err != nil {
		return Decision{}, err
	}
	decision, err := person.decide(tx, right, findPage, page)
	if err == nil && person.Task != nil {
		return decision.lend(right)
	}
	return decision, err
}

func (p Person) decide(tx *store.Tx, right Right, findPage, page string) (Decision, error) {
	s := Decision{Person: p}
	if !tx.Query(findPage, p.WorkspaceID, page).First(&s.PageID, &s.Slug, &s.OwnerID, &s.OwnerCrewID, &s.HasPanels, &s.ReservedFor) {
		return Decision{}, ErrNoPage
	}
	if s.HasPanels {
		return s.onPanels(tx, right)
	}
	if s.OwnerID == s.UserID {
		return s.asOwner(right)
	}
	s.rights, s.HistoryFrom, s.EditorSince = s.granted(tx)
	if s.Role.atLeast(Admin) {
		s.ByRole = s.rights&ReadPrivate == 0
		s.rights |= readerRights | ReadPrivate | Export | Oversee | Manage
	}
	if !s.Can(Reach) {
		return Decision{}, ErrNoPage
	}
	return s, s.Require(right)
}

// granted returns the rights that grants give the person, and the version and time at which they became an editor.
func (s Decision) granted(tx *store.Tx) (rights Right, historyFrom int64, since clock.Time) {
	var level Level
	var issued, joined int64
	var issuedAt, joinedAt clock.Time
	tx.Query(`SELECT g.level, g.history_from, g.granted_at, COALESCE(l.history_from, 0), COALESCE(l.reached_at, 0)
		FROM grants g LEFT JOIN late_editors l ON l.page_id = g.page_id AND l.subject_id = g.subject_id AND l.user_id = $1
		WHERE g.page_id = $3 AND `+grantNamesPerson, s.UserID, s.WorkspaceID, s.PageID).While(func() bool {
		if level == LevelWrite && s.Role == Viewer {
			level = LevelRead
		}
		from, at := max(issued, joined), max(issuedAt, joinedAt)
		if level == LevelWrite && rights&Edit == 0 {
			historyFrom, since = from, at
		} else if level == LevelWrite {
			historyFrom, since = min(historyFrom, from), min(since, at)
		}
		rights |= rightsOfLevel[level]
		return true
	}, &level, &issued, &issuedAt, &joined, &joinedAt)
	return rights, historyFrom, since
}

// grantNamesPerson is true of a live grant g to the user $1 of the workspace $2.
const grantNamesPerson = `g.retired_at = 0
	AND (g.subject_id IN ($1, $2) OR g.subject_id IN (SELECT crew_id FROM crew_members WHERE user_id = $1))`

// ReachablePages is a condition on pages p, true of those that the person reaches. ReachArguments gives its $1 to $3.
const ReachablePages = `p.workspace_id = $2 AND ($3 OR ` + ownsPage + `
	OR p.deleted_at = 0 AND (` + hasPanelOnPage + ` OR EXISTS (SELECT 1 FROM grants g WHERE g.page_id = p.id AND ` + grantNamesPerson + `)))`

// ReachArguments returns the arguments of ReachablePages, followed by more.
func (p Person) ReachArguments(more ...any) []any {
	return append([]any{p.UserID, p.WorkspaceID, p.Role.atLeast(Admin)}, more...)
}

// OwnerOf returns the person's standing on a page that they are about to create.
func (p Person) OwnerOf(pageID, slug, reservedFor string) (Decision, error) {
	return Decision{Person: p, PageID: pageID, Slug: slug, OwnerID: p.UserID, ReservedFor: reservedFor}.asOwner(Edit)
}

func (s Decision) asOwner(right Right) (Decision, error) {
	s.rights = readerRights | ReadPrivate | Export | ReadOriginal | Oversee
	if s.Role.atLeast(Member) {
		s.rights |= writeRights
	}
	return s, s.Require(right)
}

// Can reports whether the person, with this credential, has the right.
func (s Decision) Can(right Right) bool { return s.rights&right != 0 && s.Require(right) == nil }

// Require refuses unless the person, with this credential, has the right.
func (s Decision) Require(right Right) error {
	if s.rights&right == 0 {
		return problem.Forbidden("%s", refusals[right])
	}
	if right&writeRights != 0 {
		return s.scopes.require(ScopeWrite)
	}
	return nil
}

// Record journals what the person did with the page.
func (s Decision) Record(tx *store.Tx, action string, detail audit.Detail) {
	if s.Task != nil {
		byAgent := audit.Detail{"agent_id": s.Task.AgentID, "run_id": s.Task.ID}
		maps.Copy(byAgent, detail)
		detail = byAgent
	}
	audit.Record(tx, audit.Source{WorkspaceID: s.WorkspaceID, PageID: s.PageID, ActorID: s.UserID}, action, detail)
}
