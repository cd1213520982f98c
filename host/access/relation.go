package access

import (
	"fmt"
	"strings"

	"github.com/crafthost/crafthost/host/store"
)

// This file is the one place that says who has which right on which page, and by what source.
// All its SQL speaks of a page p, live or deleted, and an active member m of the page's workspace.
// It is a join and not a union of the sources, which measures slower on both databases.

// Source is one way in which a member comes to have rights on a page. Its fields are SQL.
type Source struct {
	// from is set when the source can reach a member several times, with a row of this table for each.
	from   string
	when   string
	rights string
}

// The sources.
var (
	ByOwnership = Source{
		when:   `p.owner_user_id = m.user_id`,
		rights: ownerGift.sql(),
	}
	ByOwningCrew = Source{
		when:   inCrew(`p.owner_crew_id`),
		rights: owningCrewGift.sql(),
	}
	ByAdminRole = Source{
		when:   `m.role IN ('OWNER', 'ADMIN')`,
		rights: adminGift.sql(),
	}
	byPanel = Source{
		when: `p.definition_seq <> 0 AND EXISTS (SELECT 1 FROM panels n JOIN crew_members c ON c.crew_id = n.crew_id
			WHERE n.page_id = p.id AND c.user_id = m.user_id)`,
		rights: panelGift.sql(),
	}
	byGrant = Source{
		from: `grants g`,
		when: `g.page_id = p.id AND g.retired_at = 0
			AND (g.subject_id IN (m.user_id, m.workspace_id) OR ` + inCrew(`g.subject_id`) + `)`,
		rights: byKindOfPage(
			byLevel(func(g gift) Right { return g.document }),
			byLevel(func(g gift) Right { return g.governed }),
			byLevel(func(g gift) Right { return g.panels })),
	}

	// The cheapest come first, since a condition stops at the first that holds.
	sources = []Source{ByAdminRole, ByOwnership, ByOwningCrew, byPanel, byGrant}
)

func inCrew(crewID string) string {
	return `EXISTS (SELECT 1 FROM crew_members c WHERE c.user_id = m.user_id AND c.crew_id = ` + crewID + `)`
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

// byLevel picks the rights of the grant g. To a VIEWER, a write grant is a read grant.
func byLevel(rights func(gift) Right) string {
	cases := fmt.Sprintf(`WHEN g.level = 'write' AND m.role = 'VIEWER' THEN %d`, readRights)
	for _, l := range levels {
		cases += fmt.Sprintf(` WHEN g.level = '%s' THEN %d`, l.level, rights(l.gift))
	}
	return `CASE ` + cases + ` END`
}

// withinRole takes from a VIEWER every right that changes anything.
func withinRole(rights string) string {
	return fmt.Sprintf(`((%s) & CASE WHEN m.role = 'VIEWER' THEN %d ELSE -1 END)`, rights, ^changeRights)
}

// reaches is true when the source gives the member anything, in a row that also meets a condition.
func (s Source) reaches(condition string) string {
	if s.from == "" {
		return `(` + s.when + ` AND ` + condition + `)`
	}
	return `EXISTS (SELECT 1 FROM ` + s.from + ` WHERE ` + s.when + ` AND ` + condition + `)`
}

// holds is true when any source gives the member a right.
func holds(right Right) string {
	var ways []string
	for _, s := range sources {
		gives := fmt.Sprintf(`%s & %d <> 0`, withinRole(s.rights), right)
		if right == Reach {
			gives = `TRUE` // Every source gives it.
		}
		ways = append(ways, s.reaches(gives))
	}
	return `(` + strings.Join(ways, ` OR `) + `)`
}

// selectHoldings selects more columns and then a holding, in a row for each grant that reaches the member, or
// in one row if none does. History starts where the grant reached them, which may be later than its issue.
func selectHoldings(columns string) string {
	given := func(s Source) string { return `CASE WHEN ` + s.when + ` THEN ` + s.rights + ` ELSE 0 END` }
	var lasting []string
	for _, s := range sources {
		if s.from == "" && s != ByAdminRole {
			lasting = append(lasting, given(s))
		}
	}
	// A column with no name is named by its whole text, which SQLite's driver copies at every query.
	return `SELECT ` + columns + `, ` + withinRole(strings.Join(lasting, ` | `)) + ` AS by_page,
			` + given(ByAdminRole) + ` AS by_role,
			CASE WHEN g.level IS NULL THEN 0 ELSE ` + withinRole(byGrant.rights) + ` END AS by_grant,
			CASE WHEN l.history_from > g.history_from THEN l.history_from ELSE COALESCE(g.history_from, 0) END AS oldest,
			CASE WHEN l.reached_at > g.granted_at THEN l.reached_at ELSE COALESCE(g.granted_at, 0) END AS since
		FROM pages p LEFT JOIN ` + byGrant.from + ` ON ` + byGrant.when + `
		LEFT JOIN late_grantees l
			ON l.page_id = g.page_id AND l.subject_id = g.subject_id AND l.level = g.level AND l.user_id = m.user_id`
}

// holding is a row of selectHoldings.
type holding struct {
	// Rights that come with the page itself, by an admin's role, and by one grant.
	byPage, byRole, byGrant int64
	historyFrom, reachedAt  int64
}

func (h *holding) columns() []any {
	return []any{&h.byPage, &h.byRole, &h.byGrant, &h.historyFrom, &h.reachedAt}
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

// activeMembers joins m to p.
const activeMembers = `members m ON m.workspace_id = p.workspace_id AND NOT m.suspended`

// People returns the ids of those whom the source gives rights on a page.
func (s Source) People(tx *store.Tx, pageID string) []string { return s.people(tx, pageID, `TRUE`) }

// people is People for the source's rows that meet a condition, whose arguments start at $2.
func (s Source) people(tx *store.Tx, pageID, condition string, args ...any) []string {
	return store.Column[string](tx.Query(`SELECT m.user_id FROM pages p JOIN `+activeMembers+`
		WHERE p.id = $1 AND `+s.reaches(condition), append([]any{pageID}, args...)...))
}
