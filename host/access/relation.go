package access

import (
	"fmt"
	"strings"

	"github.com/crafthost/crafthost/host/store"
)

// This file is the one place that says who has which right on which page or folder, and by what source.
// All its SQL speaks of a page p, live or deleted, and an active member m of the page's workspace.
// It is a join and not a union of the sources, which measures slower on both databases.

// Source is one way in which a member comes to have rights on a page. Its fields, but for the name, are SQL.
type Source struct {
	name string
	// from is set when the source can reach a member several times, with a row of this table for each.
	from   string
	when   string
	rights string
	// origin is the subject, the level and the folder through which it reaches them.
	origin string
	// pages selects the id of every page on which it may reach them, from an index.
	pages string
}

// The sources.
var (
	ByOwnership = Source{
		name:   "owner",
		when:   `COALESCE(p.owner_user_id, '') = m.user_id`,
		rights: withinRole(ownerGift.sql(), moveRights),
		origin: `'', '', ''`,
		pages:  `SELECT id FROM pages WHERE workspace_id = m.workspace_id AND owner_user_id = m.user_id`,
	}
	ByOwningCrew = Source{
		name:   "owning_crew",
		when:   inCrew(`p.owner_crew_id`),
		rights: withinRole(owningCrewGift.sql(), 0),
		origin: `p.owner_crew_id, '', ''`,
		pages:  `SELECT id FROM pages WHERE owner_crew_id IN (` + crewsOfMember + `)`,
	}
	ByAdminRole = Source{
		name:   "admin",
		when:   isAdmin,
		rights: adminGift.sql(),
		origin: `'', '', ''`,
		pages:  `SELECT id FROM pages WHERE workspace_id = m.workspace_id AND ` + isAdmin,
	}
	byPanel = Source{
		name: "panel",
		when: `p.definition_seq <> 0 AND EXISTS (SELECT 1 FROM panels n JOIN crew_members c ON c.crew_id = n.crew_id
			WHERE n.page_id = p.id AND c.user_id = m.user_id)`,
		rights: panelGift.sql(),
		origin: `'', '', ''`,
		pages:  `SELECT page_id FROM panels WHERE crew_id IN (` + crewsOfMember + `)`,
	}
	byGrant = Source{
		name:   "grant",
		from:   `grants g`,
		when:   `g.page_id = p.id AND g.retired_at = 0 AND ` + namesMember(`g.subject_id`),
		rights: grantRights(`g.level`, levels),
		origin: `g.subject_id, g.level, ''`,
		pages:  `SELECT page_id FROM grants WHERE subject_id IN (` + subjectsOfMember + `)`,
	}
	byFolder = Source{
		name:   "folder",
		from:   `inherited_grants i`,
		when:   `i.page_id = p.id AND ` + namesMember(`i.subject_id`),
		rights: grantRights(`i.level`, folderLevels),
		origin: `i.subject_id, i.level, i.folder_id`,
		pages:  `SELECT page_id FROM inherited_grants WHERE subject_id IN (` + subjectsOfMember + `)`,
	}

	// The cheapest come first, since a condition stops at the first that holds.
	sources = []Source{ByAdminRole, ByOwnership, byFolder, byGrant, ByOwningCrew, byPanel}
)

const (
	isAdmin          = `m.role IN ('OWNER', 'ADMIN')`
	crewsOfMember    = `SELECT crew_id FROM crew_members WHERE user_id = m.user_id`
	subjectsOfMember = crewsOfMember + ` UNION ALL SELECT m.user_id UNION ALL SELECT m.workspace_id`
)

func inCrew(crewID string) string {
	return `EXISTS (SELECT 1 FROM crew_members c WHERE c.user_id = m.user_id AND c.crew_id = ` + crewID + `)`
}

// namesMember is true of a grant's subject that is the member, their workspace or a crew of theirs.
func namesMember(subjectID string) string {
	return `(` + subjectID + ` IN (m.user_id, m.workspace_id) OR ` + inCrew(subjectID) + `)`
}

func byKindOfPage(document, governed, panels any) string {
	return fmt.Sprintf(`CASE WHEN p.definition_seq <> 0 THEN %v
		WHEN (SELECT governed FROM documents WHERE page_id = p.id) THEN %v ELSE %v END`, panels, governed, document)
}

func (g gift) sql() string {
	if g == everywhere(g.document) {
		return fmt.Sprint(g.document)
	}
	return byKindOfPage(g.document, g.governed, g.panels)
}

// grantRights picks the rights of a grant by its level. To a VIEWER, a grant to edit is a read grant.
func grantRights(level string, gifts []levelGift) string {
	byLevel := func(rights func(gift) Right) string {
		cases := fmt.Sprintf(`WHEN %s IN %s AND m.role = 'VIEWER' THEN %d`, level, editingLevels, readRights)
		for _, l := range gifts {
			cases += fmt.Sprintf(` WHEN %s = '%s' THEN %d`, level, l.level, rights(l.gift))
		}
		return `CASE ` + cases + ` END`
	}
	return withinRole(byKindOfPage(
		byLevel(func(g gift) Right { return g.document }),
		byLevel(func(g gift) Right { return g.governed }),
		byLevel(func(g gift) Right { return g.panels })), 0)
}

// withinRole takes from a VIEWER every right that changes anything, but for those that they keep.
func withinRole(rights string, kept Right) string {
	return fmt.Sprintf(`((%s) & CASE WHEN m.role = 'VIEWER' THEN %d ELSE -1 END)`, rights, ^changeRights|kept)
}

// reaches is true when the source gives the member anything, in a row that also meets a condition.
func (s Source) reaches(condition string) string {
	if s.from == "" {
		return `(` + s.when + ` AND ` + condition + `)`
	}
	return `EXISTS (SELECT 1 FROM ` + s.from + ` WHERE ` + s.when + ` AND ` + condition + `)`
}

// holds is true when any source gives the member a right. It is never NULL, so it can be negated.
func holds(right Right) string {
	var ways []string
	for _, s := range sources {
		gives := fmt.Sprintf(`%s & %d <> 0`, s.rights, right)
		if right == Reach {
			gives = `TRUE` // Every source gives it.
		}
		ways = append(ways, s.reaches(gives))
	}
	return `(` + strings.Join(ways, ` OR `) + `)`
}

// selectHoldings selects more columns and then a holding, in a row for each pair of an own and an inherited grant
// that reach the member, or in one row if none does.
func selectHoldings(columns string) string {
	given := func(s Source) string { return `CASE WHEN ` + s.when + ` THEN ` + s.rights + ` ELSE 0 END` }
	var lasting []string
	for _, s := range sources {
		if s.from == "" && s != ByAdminRole {
			lasting = append(lasting, given(s))
		}
	}
	ownColumns, ownJoin := byGrant.joined("g")
	inheritedColumns, inheritedJoin := byFolder.joined("i")
	// A column with no name is named by its whole text, which SQLite's driver copies at every query.
	return `SELECT ` + columns + `, ` + strings.Join(lasting, ` | `) + ` AS by_page,
			` + given(ByAdminRole) + ` AS by_role, ` + ownColumns + `, ` + inheritedColumns + `
		FROM pages p ` + ownJoin + ` ` + inheritedJoin
}

// joined returns the columns of a heldGrant, and their join, for a source whose table has an alias.
// History starts where the grant reached the member, which may be later than where it reached the page.
func (s Source) joined(alias string) (columns, join string) {
	named := strings.NewReplacer("{g}", alias, "{l}", "late_"+alias).Replace
	columns = named(`CASE WHEN {g}.level IS NULL THEN 0 ELSE ` + s.rights + ` END AS {g}_rights,
		CASE WHEN {l}.history_from > {g}.history_from THEN {l}.history_from
			ELSE COALESCE({g}.history_from, 0) END AS {g}_oldest,
		CASE WHEN {l}.reached_at > {g}.granted_at THEN {l}.reached_at
			ELSE COALESCE({g}.granted_at, 0) END AS {g}_since`)
	join = named(`LEFT JOIN ` + s.from + ` ON ` + s.when + `
		LEFT JOIN late_grantees {l} ON {l}.page_id = {g}.page_id AND {l}.subject_id = {g}.subject_id
			AND {l}.level = {g}.level AND {l}.user_id = m.user_id`)
	return columns, join
}

// holding is a row of selectHoldings.
type holding struct {
	// Rights that come with the page itself, and by an admin's role.
	byPage, byRole int64
	own, inherited heldGrant
}

type heldGrant struct{ rights, historyFrom, reachedAt int64 }

func (h *holding) columns() []any {
	return []any{
		&h.byPage, &h.byRole, &h.own.rights, &h.own.historyFrom, &h.own.reachedAt,
		&h.inherited.rights, &h.inherited.historyFrom, &h.inherited.reachedAt,
	}
}

// folderGrantOfMember is true of a grant fg that reaches the member, on a folder f or above it.
var folderGrantOfMember = `folder_paths a JOIN folder_grants fg ON fg.folder_id = a.above_id
	WHERE a.folder_id = f.id AND ` + namesMember(`fg.subject_id`)

// holdsOnFolder is true when the member has a right on a folder f.
func holdsOnFolder(right Right) string {
	rights := fmt.Sprintf(`CASE fg.level WHEN '%s' THEN %d WHEN '%s' THEN %d ELSE %d END`,
		levelOwn, folderOwnerRights, LevelWrite, folderWriterRights, Reach)
	return fmt.Sprintf(`(%s OR EXISTS (SELECT 1 FROM %s AND %s & %d <> 0))`,
		isAdmin, folderGrantOfMember, withinRole(rights, 0), right)
}

// forPerson makes SQL speak of a person who has entered a workspace, in place of m. That saves reading
// their membership again, and uses the role that their credential carries, which for an agent is never an admin's.
var forPerson = strings.NewReplacer("m.user_id", "$1", "m.workspace_id", "$2", "m.role", "$3").Replace

// Arguments returns the $1 to $3 of a query about the person's rights, followed by more.
func (p Person) Arguments(more ...any) []any {
	return append([]any{p.UserID, p.WorkspaceID, string(p.Role)}, more...)
}

// Holds returns a condition on a page p, true if a person has a right on it. Person.Arguments gives its $1 to $3.
func Holds(right Right) string {
	return forPerson(`p.workspace_id = m.workspace_id AND ` + holds(right))
}

// HoldsOnFolder is Holds for a folder f.
func HoldsOnFolder(right Right) string {
	return forPerson(`f.workspace_id = m.workspace_id AND ` + holdsOnFolder(right))
}

// SeesCrew returns a condition that is true of the crews in a person's CrewSet.
func SeesCrew(crewID string) string { return forPerson(`(` + isAdmin + ` OR ` + inCrew(crewID) + `)`) }

// SharedWithPerson is true of a page p that a person does not own, and has a grant on, its own or a folder's.
var SharedWithPerson = forPerson(`NOT ` + ByOwnership.when + `
	AND (` + byFolder.reaches(`TRUE`) + ` OR ` + byGrant.reaches(`TRUE`) + `)`)

// MayReach selects the ids of the pages that a person reaches, and perhaps of a few more. It gives no right:
// it saves asking Holds about every page of a workspace.
var MayReach = func() string {
	var selects []string
	for _, s := range sources {
		selects = append(selects, s.pages)
	}
	return forPerson(strings.Join(selects, ` UNION ALL `))
}()

// activeMembers joins m to p.
const activeMembers = `members m ON m.workspace_id = p.workspace_id AND NOT m.suspended`

// People returns the ids of those whom the source gives rights on a page.
func (s Source) People(tx *store.Tx, pageID string) []string { return s.people(tx, pageID, `TRUE`) }

// people is People for the source's rows that meet a condition, whose arguments start at $2.
func (s Source) people(tx *store.Tx, pageID, condition string, args ...any) []string {
	return store.Column[string](tx.Query(`SELECT m.user_id FROM pages p JOIN `+activeMembers+`
		WHERE p.id = $1 AND `+s.reaches(condition), append([]any{pageID}, args...)...))
}
