package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// How many pages a search lists when it names no limit, and at most.
const (
	UsualHits = 20
	MaxHits   = 100
)

// maxSpread bounds the parts of long texts that are looked at for each term.
const maxSpread = 2000

// Hit is a page that has every word of a search, and its best match.
type Hit struct {
	ID            string       `json:"id"`
	Slug          string       `json:"slug"`
	Name          string       `json:"name"`
	ApplicationID string       `json:"applicationId,omitempty"`
	Archived      bool         `json:"archived,omitempty"`
	In            Kind         `json:"in" jsonschema:"where the match is: name, latest or shared"`
	Version       lease.Number `json:"version,omitempty" jsonschema:"the version that the address is of"`
	Address       string       `json:"address" jsonschema:"of the match, in the application's words; empty for a name"`
	Snippet       string       `json:"snippet"`
	Marks         [][2]int     `json:"marks" jsonschema:"where the snippet's matches start and end, in code points"`
	score         int
	byRole        bool
}

// match is a part that the person may read.
type match struct {
	id               int64
	pageID, pageName string
}

// finder is one search. Its order rests only on what the person may read. The databases' own
// ranks weigh a word by how rare it is everywhere, which would tell of what others have written.
type finder struct {
	*store.Tx
	engine engine
	caller access.Caller
	person access.Person
	terms  []term
	limit  int
	// parts has the first match in each page's content, or 0. named has the pages whose name matches.
	parts map[string]int64
	named map[string]bool
	// order is that in which the pages were found.
	order []string
}

// Find returns the pages that best match a search, among those whose matching text the caller may read.
func (s *Service) Find(ctx context.Context, caller access.Caller, query string, limit int) ([]Hit, error) {
	f := finder{engine: s.engine, caller: caller, limit: limit, parts: map[string]int64{}, named: map[string]bool{}}
	hits, err := store.Reading(ctx, s.store, func(tx *store.Tx) (_ []Hit, err error) {
		f.Tx = tx
		f.person, err = access.Enter(tx, caller, access.Browse)
		if err != nil {
			return nil, err
		}
		f.terms, err = parse(query)
		if err != nil {
			return nil, err
		}
		return f.find(), nil
	})
	if err == nil && slices.ContainsFunc(hits, func(hit Hit) bool { return hit.byRole }) {
		err = s.store.Write(ctx, func(tx *store.Tx) error {
			recordAdminReads(tx, f.person, hits)
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	return hits, nil
}

func recordAdminReads(tx *store.Tx, admin access.Person, hits []Hit) {
	const action = "document.admin_read"
	for _, hit := range hits {
		detail := audit.Detail{"what": "search", "head": int64(hit.Version)}
		if hit.byRole && !audit.JustRecorded(tx, hit.ID, admin.UserID, action, detail) {
			audit.Record(tx, audit.Source{WorkspaceID: admin.WorkspaceID, PageID: hit.ID, ActorID: admin.UserID}, action, detail)
		}
	}
}

// find takes pages from the best way of matching to the worst, each by how lately it changed, and then ranks those.
func (f *finder) find() []Hit {
	for _, m := range f.pagesWith(inName) {
		f.named[m.pageID] = true
		f.take(match{pageID: m.pageID})
	}
	for _, way := range []string{frequently, anywhere} {
		// A page that was found by its name still needs a place to open at.
		if len(f.order) < f.limit || len(f.named) > 0 {
			f.take(f.pagesWith(way)...)
		}
	}
	if len(f.order) < f.limit && len(f.terms) > 1 {
		f.take(f.pagesWithSpread()...)
	}
	hits := []Hit{}
	for _, pageID := range f.order {
		if hit, stands := f.describe(pageID); stands {
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

func (f *finder) take(matches ...match) {
	for _, m := range matches {
		part, known := f.parts[m.pageID]
		if !known && len(f.order) == f.limit {
			continue
		}
		if !known {
			f.order = append(f.order, m.pageID)
		}
		f.parts[m.pageID] = cmp.Or(part, m.id)
	}
}

// pagesWith returns a match in each of the latest pages that have all terms in one part, up to the limit.
func (f *finder) pagesWith(way string) (found []match) {
	seen := map[string]bool{}
	for before := int64(math.MaxInt64); ; {
		stretch := f.matches(f.engine.expression(way, f.terms...), before, f.limit)
		for _, m := range stretch {
			if !seen[m.pageID] {
				found = append(found, m)
			}
			seen[m.pageID], before = true, m.id
		}
		if len(stretch) < f.limit || len(found) >= f.limit {
			return found
		}
	}
}

// pagesWithSpread returns the pages whose text is long, and has each term in some part.
func (f *finder) pagesWithSpread() (found []match) {
	// Every part has the words of its page's name, so only another word shows where to open the page.
	opensAt := map[string]int64{}
	for i, t := range f.terms {
		expression := f.engine.expression(anywhere, t) + f.engine.and + f.engine.expression(ofSeveral, term{})
		matches := f.matches(expression, math.MaxInt64, maxSpread)
		if i == 0 {
			found = matches
		}
		has := map[string]bool{}
		for _, m := range matches {
			has[m.pageID] = true
			if opensAt[m.pageID] == 0 && !t.isIn(m.pageName) {
				opensAt[m.pageID] = m.id
			}
		}
		found = slices.DeleteFunc(found, func(m match) bool { return !has[m.pageID] })
		if len(found) == 0 {
			break
		}
	}
	for i, m := range found {
		found[i].id = cmp.Or(opensAt[m.pageID], m.id)
	}
	return found
}

func (f *finder) matches(expression string, before int64, limit int) []match {
	// SQLite keeps the order of a CROSS JOIN, and so stops at the limit.
	// Without the cast, it would prepare the statement anew at each run.
	rows := f.Query(`SELECT f.id, p.id, p.name FROM (`+f.engine.matching+`) f
		CROSS JOIN search_parts t CROSS JOIN search_sources s CROSS JOIN pages p
		WHERE f.id < $5 AND t.id = f.id AND s.page_id = t.page_id AND s.kind = t.kind AND s.item = t.item
			AND p.id = s.page_id AND `+visible+` ORDER BY f.id DESC LIMIT CAST($6 AS BIGINT)`,
		f.person.Arguments(expression, before, limit)...)
	return store.All(rows, func(m *match) []any { return []any{&m.id, &m.pageID, &m.pageName} })
}

// describe reports false for a page that only matches in a version from before the person's history starts.
func (f *finder) describe(pageID string) (hit Hit, stands bool) {
	hit = Hit{ID: pageID, In: Name, Marks: [][2]int{}}
	var description string
	f.Query(`SELECT p.slug, p.name, p.description, p.archived_at <> 0, COALESCE(d.application_id, '')
		FROM pages p LEFT JOIN documents d ON d.page_id = p.id WHERE p.id = $1`, pageID).
		First(&hit.Slug, &hit.Name, &description, &hit.Archived, &hit.ApplicationID)
	if f.named[pageID] {
		hit.score = nameScore + bestPassage(part("\x00"+hit.Name+"\x00"), f.terms).score
		if described := score(abi.Passage{Text: description}, f.terms); len(described.words) > 0 {
			hit.Snippet, hit.Marks = described.snippet()
		}
	}
	var in source
	var text []byte
	found := f.Query(`SELECT s.kind, s.version, t.passages FROM search_parts t
		JOIN search_sources s ON s.page_id = t.page_id AND s.kind = t.kind AND s.item = t.item WHERE t.id = $1`,
		f.parts[pageID]).First(&in.kind, &in.version, &text)
	if !found {
		return hit, f.named[pageID]
	}
	decision, err := access.Decide(f.Tx, f.caller, "@"+pageID, access.Reach)
	if err != nil || in.kind == Latest && in.version < decision.HistoryFrom {
		return hit, f.named[pageID]
	}
	best := bestPassage(text, f.terms)
	if len(best.words) == 0 {
		return hit, f.named[pageID]
	}
	hit.In, hit.Version, hit.Address = in.kind, lease.Number(in.version), best.Address
	hit.Snippet, hit.Marks = best.snippet()
	hit.score += best.score
	hit.byRole = decision.ByRole && in.kind != Shared
	return hit, true
}
