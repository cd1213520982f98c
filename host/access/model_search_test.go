package access_test

import (
	"context"
	"log/slog"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/library/search"
	"github.com/crafthost/crafthost/host/store"
)

// oneWord gives every document one word in its latest version, and another in its shared one.
type oneWord struct{}

func (oneWord) LatestText(_ context.Context, _ document.TextOf, add document.TakeText) error {
	add(abi.Passage{Address: "a", Text: "unpublished"})
	return nil
}

func (oneWord) SharedText(_ context.Context, _ document.TextOf, _ int64, _ bool, add document.TakeText) error {
	add(abi.Passage{Address: "a", Text: "published"})
	return nil
}

func (m *model) openSearch() {
	m.Exec(`UPDATE documents SET shared_version = 1`)
	var err error
	m.search, err = search.Open(m.t.Context(), m.Store, oneWord{}, slog.New(slog.DiscardHandler))
	pkgtest.Expect(m.t, err)
}

// compareSearch checks what a person finds by the pages' names, and by the words of either version.
func (m *model) compareSearch(name string) {
	pageIDs, err := store.Reading(m.t.Context(), m.Store, func(tx *store.Tx) ([]string, error) {
		return store.Column[string](tx.Query(`SELECT id FROM pages`)), nil
	})
	pkgtest.Expect(m.t, err)
	for _, pageID := range pageIDs {
		pkgtest.Expect(m.t, m.search.IndexPage(m.t.Context(), pageID))
	}
	for word, finds := range map[string]func(*modelPage) bool{
		"document":    func(p *modelPage) bool { return p.kind == "document" && m.has(name, p, "reach") },
		"unpublished": func(p *modelPage) bool { return p.kind != "panels" && m.has(name, p, "latest") },
		"published": func(p *modelPage) bool {
			return p.kind != "panels" && m.has(name, p, "preview") && !m.has(name, p, "latest")
		},
	} {
		var got, want []string
		for _, p := range m.pages {
			if !p.deleted && finds(p) {
				want = append(want, p.slug)
			}
		}
		hits, _ := m.search.Find(m.t.Context(), m.Caller(name), word, search.UsualHits) // Who is refused finds nothing.
		for _, hit := range hits {
			got = append(got, hit.Slug)
		}
		m.same("the search for "+word, name, got, want)
	}
}
