package page_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

func list(w *accesstest.Workspace, name string, filter page.Filter) (slugs []string, total int) {
	var pages []page.Listed
	w.Must(func(tx *store.Tx) (err error) {
		pages, total, err = page.List(tx, w.Caller(name), filter)
		return err
	})
	for _, p := range pages {
		slugs = append(slugs, p.Slug)
	}
	return slugs, total
}

// A window near the start is found by another query than the whole listing.
func TestEveryWindowIsAStretchOfTheWholeListing(t *testing.T) {
	t.Parallel()
	w, random := accesstest.New(t), rand.New(rand.NewPCG(1, 2))
	w.Add("many", access.Member)
	w.Add("few", access.Member)
	w.AddCrew("crew")
	for number := range 200 {
		owner, slug := "many", fmt.Sprintf("p%d-%d", random.IntN(50), number)
		if number%40 == 0 {
			owner = "few"
		}
		if random.IntN(4) == 0 {
			w.AddPanels(owner, slug, "crew")
		} else {
			w.AddDocument(owner, slug, false)
		}
		w.Clock.Advance(time.Duration(random.IntN(2)) * time.Second)
	}
	for name, reached := range map[string]int{"many": 195, "few": 5, accesstest.Founder: 200} {
		for _, sort := range []string{"updated", "name", "kind"} {
			whole, _ := list(w, name, page.Filter{Sort: sort})
			for _, window := range []page.Window{{Limit: 1}, {Limit: 3, Offset: 2}, {Limit: 7}, {Limit: 20, Offset: 190}} {
				want := whole[min(int(window.Offset), len(whole)):min(int(window.Offset+window.Limit), len(whole))]
				got, total := list(w, name, page.Filter{Sort: sort, Window: window})
				if !slices.Equal(got, want) || total != reached {
					t.Errorf("%s by %s, %v: got %v of %d, want %v of %d", name, sort, window, got, total, want, reached)
				}
			}
		}
	}
}

func TestRecentHasTheLatestVisitsThatAreStillInReach(t *testing.T) {
	t.Parallel()
	w := accesstest.New(t)
	w.Add("ada", access.Member)
	visit := func(slug string) {
		w.Must(func(tx *store.Tx) error { return page.NoteVisit(tx, w.Caller("ada"), slug) })
	}
	for number := range 52 {
		slug := fmt.Sprint("p", number)
		w.AddDocument(accesstest.Founder, slug, false)
		w.Grant(accesstest.Founder, slug, "user/ada", access.LevelRead)
		visit(slug)
	}
	visit("p7")
	w.Revoke(accesstest.Founder, "p51", "user/ada", access.LevelRead)
	got, total := list(w, "ada", page.Filter{Recent: true, Window: page.Window{Limit: 2}})
	if !slices.Equal(got, []string{"p7", "p50"}) || total != 49 {
		t.Errorf("got %v of %d", got, total)
	}
	if got, _ := list(w, accesstest.Founder, page.Filter{Recent: true}); got != nil {
		t.Errorf("someone who opened nothing has %v", got)
	}
}

func TestASearchOfNamesTakesWildcardsAsText(t *testing.T) {
	t.Parallel()
	w := accesstest.New(t)
	for _, slug := range []string{"a_b", "axb", "c"} {
		w.AddDocument(accesstest.Founder, slug, false)
	}
	// This is how the first release left a page.
	w.Exec(`UPDATE pages SET name = 'Ça: 100%!', folded_name = NULL WHERE slug = 'c'`)
	w.Must(func(tx *store.Tx) error {
		page.FoldNames(tx)
		return nil
	})
	for search, want := range map[string][]string{"a_b": {"a_b"}, "%": {"c"}, "ca: %!": {"c"}, `\`: nil, "'": nil} {
		if got, _ := list(w, accesstest.Founder, page.Filter{Search: search}); !slices.Equal(got, want) {
			t.Errorf("%q found %v, want %v", search, got, want)
		}
	}
}
