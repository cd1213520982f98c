package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

const (
	// kindPage is the kind of a page that holds no document.
	kindPage = "page"
	// maxValues bounds the words of a search, and the values of each other filter.
	maxValues = 100
)

// Filter narrows a listing. A page must pass every filter, by any one of its values.
type Filter struct {
	Search    string   `json:"q,omitempty" jsonschema:"words of the name or slug, in any case and with or without accents"`
	Folder    string   `json:"folder,omitempty" jsonschema:"a folder's slug or @id, or ~unfiled for the pages in none that you reach"`
	Kind      []string `json:"kind,omitempty" jsonschema:"application ids, or page for those with no document"`
	Owner     []string `json:"owner,omitempty" jsonschema:"me, user/ID or crew/SLUG"`
	Status    []string `json:"status,omitempty" jsonschema:"stale, failed or never_produced for a page with such a panel; fresh for one with no other"`
	Access    []string `json:"access,omitempty" jsonschema:"private for a page that only its owner and admins reach, or open"`
	Version   []string `json:"version,omitempty" jsonschema:"shared or unshared for a document, or unversioned"`
	Archived  string   `json:"archived,omitempty" jsonschema:"exclude (the default, unless deleted is set), only or include"`
	TestItems string   `json:"test_items,omitempty" jsonschema:"exclude (the default, unless deleted is set), only or include"`
	Empty     string   `json:"empty,omitempty" jsonschema:"exclude, only or include (the default)"`
	Shared    bool     `json:"shared_with_me,omitempty" jsonschema:"list others' pages that a grant or a folder opens to you"`
	Recent    bool     `json:"recent,omitempty" jsonschema:"list the pages that you last opened, the latest first unless sort is set"`
	Deleted   bool     `json:"deleted,omitempty" jsonschema:"list the deleted pages that can be recovered"`
	Sort      string   `json:"sort,omitempty" jsonschema:"updated (the default), name or kind"`
	Uncounted bool     `json:"uncounted,omitempty" jsonschema:"leave out X-Total-Count, whose cost grows with the library"`
	Window
}

func (f Filter) check(tx *store.Tx) error {
	among := func(field string, values []string, known ...string) error {
		for _, value := range values {
			if value != "" && !slices.Contains(known, value) {
				return problem.BadRequest("%s must be one of %s, not %.40q", field, strings.Join(known, ", "), value)
			}
		}
		return nil
	}
	choice := func(field, value string) error { return among(field, []string{value}, "exclude", "only", "include") }
	for _, owner := range f.Owner {
		if kind, name, _ := strings.Cut(owner, "/"); owner != "me" && (kind != "user" && kind != "crew" || name == "") {
			return problem.BadRequest("owner must be me, user/ID or crew/SLUG, not %.80q", owner)
		}
	}
	if max(len(f.words()), len(f.Kind), len(f.Owner), len(f.Status), len(f.Access), len(f.Version)) > maxValues {
		return problem.BadRequest("a filter has more than the limit of %d words or values", maxValues)
	}
	if f.Folder != "" && f.Folder != Unfiled && !strings.HasPrefix(f.Folder, "@") {
		if err := access.CheckSlug("folder", f.Folder); err != nil {
			return err
		}
	}
	kinds := append(store.Column[string](tx.Query(`SELECT id FROM applications ORDER BY id`)), kindPage)
	return cmp.Or(
		f.Window.check(),
		among("kind", f.Kind, kinds...),
		among("status", f.Status, string(Fresh), string(Stale), string(Failed), string(NeverProduced)),
		among("access", f.Access, "private", "open"),
		among("version", f.Version, "shared", "unshared", "unversioned"),
		choice("archived", f.Archived),
		choice("test_items", f.TestItems),
		choice("empty", f.Empty),
		among("sort", []string{f.Sort}, "updated", "name", "kind"))
}

func (f Filter) words() []string { return strings.Fields(Fold(f.Search)) }

// Conditions on a page p and its document d, if it has one. Their $1 to $3 are a person's Arguments.
var (
	reached     = `p.deleted_at = 0 AND ` + access.Holds(access.Reach)
	recoverable = `p.deleted_at <> 0 AND ` + access.Holds(access.Oversee)
	seemsFiled  = `EXISTS (SELECT 1 FROM folders f WHERE f.id = p.folder_id AND ` +
		access.HoldsOnFolder(access.Reach) + `)`
	seenPanel = `FROM panels n WHERE n.page_id = p.id AND ` + access.SeesCrew(`n.crew_id`)
)

// What the filters compare their values with.
const (
	hasPanels = `EXISTS (SELECT 1 FROM panels n WHERE n.page_id = p.id)`
	kindOf    = `COALESCE(d.application_id, '` + kindPage + `')`
	ownerOf   = `COALESCE('user/' || p.owner_user_id, (SELECT 'crew/' || slug FROM crews WHERE id = p.owner_crew_id))`
	versionOf = `CASE WHEN d.page_id IS NULL THEN 'unversioned' WHEN d.shared_version = 0 THEN 'unshared'
		ELSE 'shared' END`
	accessOf = `CASE WHEN p.owner_crew_id IS NOT NULL OR ` + hasPanels + `
		OR EXISTS (SELECT 1 FROM grants WHERE page_id = p.id AND retired_at = 0)
		OR EXISTS (SELECT 1 FROM inherited_grants WHERE page_id = p.id AND subject_id <> p.owner_user_id)
		THEN 'open' ELSE 'private' END`
)

// conditions is SQL in the making. What a caller has sent only ever becomes an argument.
type conditions struct {
	all  []string
	args []any
}

func (c *conditions) String() string { return strings.Join(c.all, ` AND `) }

func (c *conditions) add(condition string) { c.all = append(c.all, condition) }

// argument returns the placeholder of a value.
func (c *conditions) argument(value any) string {
	c.args = append(c.args, value)
	return "$" + strconv.Itoa(len(c.args))
}

func (c *conditions) clone() *conditions {
	return &conditions{slices.Clone(c.all), slices.Clone(c.args)}
}

// anyOf adds that one of the values meets a condition, if there are any.
func (c *conditions) anyOf(values []string, condition func(value string) string) {
	var ways []string
	for _, value := range values {
		ways = append(ways, condition(value))
	}
	if len(ways) > 0 {
		c.add(`(` + strings.Join(ways, ` OR `) + `)`)
	}
}

func (c *conditions) among(expression string, values []string) {
	c.anyOf(values, func(value string) string { return expression + ` = ` + c.argument(value) })
}

func (c *conditions) choose(choice, marked string) {
	switch choice {
	case "only":
		c.add(marked)
	case "exclude":
		c.add(`NOT (` + marked + `)`)
	}
}

var likeEscaper = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

// conditions returns all of the filter but for its folder and Recent, which say where to look.
func (f Filter) conditions(tx *store.Tx, person access.Person) *conditions {
	c := &conditions{args: person.Arguments()}
	usual, within := "exclude", reached
	if f.Deleted {
		// This is the only listing that has them, and each still takes room.
		usual, within = "include", recoverable
	}
	c.choose(cmp.Or(f.Archived, usual), `p.archived_at <> 0`)
	c.choose(cmp.Or(f.TestItems, usual), `p.test_item`)
	c.choose(f.Empty, `d.page_id IS NULL AND NOT `+hasPanels)
	for _, word := range f.words() {
		pattern := c.argument("%" + likeEscaper.Replace(word) + "%")
		c.add(`p.folded_name || ' ' || p.slug LIKE ` + pattern + ` ESCAPE '!'`)
	}
	c.among(kindOf, f.Kind)
	c.among(versionOf, f.Version)
	c.among(accessOf, f.Access)
	c.anyOf(f.Owner, func(owner string) string {
		if owner == "me" {
			return `p.owner_user_id = $1`
		}
		return ownerOf + ` = ` + c.argument(owner)
	})
	c.anyOf(f.Status, func(status string) string {
		state := stateAt(c.argument(tx.Now()))
		if State(status) == Fresh {
			return `EXISTS (SELECT 1 ` + seenPanel + `)
				AND NOT EXISTS (SELECT 1 ` + seenPanel + ` AND ` + state + ` <> '` + string(Fresh) + `')`
		}
		return `EXISTS (SELECT 1 ` + seenPanel + ` AND ` + state + ` = ` + c.argument(status) + `)`
	})
	c.add(within)
	if f.Shared {
		c.add(access.SharedWithPerson)
	}
	if f.Folder == Unfiled {
		c.add(`NOT ` + seemsFiled)
	}
	return c
}
