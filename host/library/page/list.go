package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// kindPage is the kind of a page that holds no document.
const kindPage = "page"

// Filter narrows a listing. A page must pass every filter, by any one of its values.
type Filter struct {
	Search    string   `json:"q,omitempty" jsonschema:"words of the name or slug, in any case and with or without accents"`
	Kind      []string `json:"kind,omitempty" jsonschema:"application ids, or page for those with no document"`
	Owner     []string `json:"owner,omitempty" jsonschema:"me, user/ID or crew/SLUG"`
	Status    []string `json:"status,omitempty" jsonschema:"stale, failed or never_produced for a page with such a panel; fresh for one with no other"`
	Access    []string `json:"access,omitempty" jsonschema:"private for a page with no panels and no grants, or open"`
	Version   []string `json:"version,omitempty" jsonschema:"shared or unshared for a document, or unversioned"`
	Archived  string   `json:"archived,omitempty" jsonschema:"exclude (the default, unless deleted is set), only or include"`
	TestItems string   `json:"test_items,omitempty" jsonschema:"exclude (the default, unless deleted is set), only or include"`
	Empty     string   `json:"empty,omitempty" jsonschema:"exclude, only or include (the default)"`
	Deleted   bool     `json:"deleted,omitempty" jsonschema:"list the deleted pages that can be recovered"`
	Sort      string   `json:"sort,omitempty" jsonschema:"updated (the default), name or kind"`
	Limit     int64    `json:"limit,omitempty" jsonschema:"how many to list; all when left out"`
	Offset    int64    `json:"offset,omitempty" jsonschema:"how many to skip"`
}

// Conditions on a page p, whose $1 to $3 are a person's Arguments.
var (
	reached     = `p.deleted_at = 0 AND ` + access.Holds(access.Reach)
	recoverable = `p.deleted_at <> 0 AND ` + access.Holds(access.Oversee)
)

// List returns the pages that the caller reaches, and how many passed the filter before Limit and Offset.
func List(tx *store.Tx, caller access.Caller, filter Filter) (pages []Summary, total int, err error) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err = cmp.Or(err, filter.check(tx)); err != nil {
		return nil, 0, err
	}
	condition := reached
	if filter.Deleted {
		condition = recoverable
		// This is the only listing that has them, and each still takes room.
		filter.Archived = cmp.Or(filter.Archived, "include")
		filter.TestItems = cmp.Or(filter.TestItems, "include")
	}
	pages = summaries(tx, condition+` ORDER BY updated DESC, p.slug`, person.Arguments()...)
	byPage := rollups(tx, person, `p.workspace_id = $1 AND p.definition_seq <> 0`, person.WorkspaceID)
	for i := range pages {
		pages[i].Rollup = byPage[pages[i].ID]
	}
	sieve := sieve{Filter: filter, me: "user/" + person.UserID, words: strings.Fields(Fold(filter.Search))}
	if len(filter.Access)+len(filter.Version) > 0 {
		sieve.granted = pageSet(tx, person, `SELECT page_id FROM grants WHERE retired_at = 0`)
		sieve.shared = pageSet(tx, person, `SELECT page_id FROM documents WHERE shared_version <> 0`)
	}
	pages = slices.DeleteFunc(pages, func(page Summary) bool { return !sieve.keeps(&page) })
	filter.sort(pages)
	total, pages = len(pages), pages[min(filter.Offset, int64(len(pages))):]
	if filter.Limit > 0 {
		pages = pages[:min(filter.Limit, int64(len(pages)))]
	}
	return pages, total, nil
}

func pageSet(tx *store.Tx, person access.Person, query string) map[string]bool {
	set := map[string]bool{}
	for _, id := range store.Column[string](tx.Query(`SELECT id FROM pages
		WHERE workspace_id = $1 AND id IN (`+query+`)`, person.WorkspaceID)) {
		set[id] = true
	}
	return set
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
	if min(f.Limit, f.Offset) < 0 {
		return problem.BadRequest("limit and offset cannot be negative")
	}
	kinds := append(store.Column[string](tx.Query(`SELECT id FROM applications ORDER BY id`)), kindPage)
	return cmp.Or(
		among("kind", f.Kind, kinds...),
		among("status", f.Status, string(Fresh), string(Stale), string(Failed), string(NeverProduced)),
		among("access", f.Access, "private", "open"),
		among("version", f.Version, "shared", "unshared", "unversioned"),
		choice("archived", f.Archived),
		choice("test_items", f.TestItems),
		choice("empty", f.Empty),
		among("sort", []string{f.Sort}, "updated", "name", "kind"))
}

// sieve is a Filter with what it needs to know beyond each Summary.
type sieve struct {
	Filter
	me              string
	words           []string
	granted, shared map[string]bool
}

func (s *sieve) keeps(page *Summary) bool {
	reach, version := "private", "unversioned"
	if page.PanelCount > 0 || s.granted[page.ID] {
		reach = "open"
	}
	if s.shared[page.ID] {
		version = "shared"
	} else if page.ApplicationID != "" {
		version = "unshared"
	}
	return page.hasWords(s.words) &&
		offers(s.Kind, cmp.Or(page.ApplicationID, kindPage)) && offers(s.Access, reach) && offers(s.Version, version) &&
		(offers(s.Owner, page.Owner) || page.Owner == s.me && offers(s.Owner, "me")) &&
		(len(s.Status) == 0 || slices.ContainsFunc(s.Status, page.has)) &&
		admits(s.Archived, page.Archived) && admits(s.TestItems, page.CreatedByTest) &&
		admits(cmp.Or(s.Empty, "include"), page.ApplicationID == "" && page.PanelCount == 0)
}

func offers(values []string, value string) bool {
	return len(values) == 0 || slices.Contains(values, value)
}

func admits(choice string, marked bool) bool {
	return choice == "include" || marked == (choice == "only")
}

func (r *Rollup) has(status string) bool {
	if State(status) == Fresh {
		return r.State == Fresh
	}
	return *r.PanelStates.of(State(status)) > 0
}

func (f Filter) sort(pages []Summary) {
	switch f.Sort {
	case "name":
		keys := make(map[string]string, len(pages))
		for i := range pages {
			keys[pages[i].ID] = Fold(pages[i].Name)
		}
		slices.SortStableFunc(pages, func(a, b Summary) int { return strings.Compare(keys[a.ID], keys[b.ID]) })
	case "kind":
		slices.SortStableFunc(pages, func(a, b Summary) int {
			return strings.Compare(a.ApplicationID, b.ApplicationID)
		})
	}
}
