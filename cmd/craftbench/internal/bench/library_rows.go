package bench

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/search"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/storetest"
)

const (
	smallLibrary = 1000
	largeLibrary = 100_000
)

// searchedRanks are those of words that about 10%, 1% and 0.1% of the documents have.
var searchedRanks = []int{55, 480, 3900}

// firstScreen is what the web app asks for.
var firstScreen = page.Filter{Uncounted: true, Window: page.Window{Limit: 50}}

func libraryList(s *session) (ours, theirs float64) {
	large, small := s.library(largeLibrary, ""), s.library(smallLibrary, "")
	for _, l := range []library{large, small} {
		pages := call(l.server, api.ListPages, firstScreen)
		require(len(pages) == 50, "%d pages were listed", len(pages))
		for i, listed := range pages {
			require(listed.Slug == documentSlug(len(l.texts)-2-2*i), "%s was listed in place %d", listed.Slug, i)
		}
	}
	return s.compare(5, repeated(21, large.listing(firstScreen)), repeated(21, small.listing(firstScreen)))
}

func (l library) listing(filter page.Filter) func() {
	return func() { call(l.server, api.ListPages, filter) }
}

// librarySearch adds up a common, a middling and a rare word. The bare query runs in this process, and checks no rights.
func librarySearch(s *session) (ours, theirs float64) {
	l := s.library(largeLibrary, "")
	bare := l.bareIndex()
	for _, rank := range searchedRanks {
		word := wordOfRank(rank)
		for _, number := range bare(word) {
			l.requireWord(number, word)
		}
		hits := call(l.server, api.Search, api.Searching{Text: word})
		require(len(hits) == search.UsualHits, "%s was found %d times", word, len(hits))
		for _, hit := range hits {
			number := must(strconv.Atoi(strings.TrimPrefix(hit.Slug, "doc-")))
			require(reachesDocument(number), "%s is closed to the member, and was found", hit.Slug)
			l.requireWord(number, word)
		}
	}
	return s.compare(5, repeated(11, l.searching(searchedRanks...)), repeated(11, func() {
		for _, rank := range searchedRanks {
			bare(wordOfRank(rank))
		}
	}))
}

func (l library) requireWord(number int, word string) {
	require(slices.Contains(strings.Fields(l.texts[number]), word), "document %d lacks the word %s", number, word)
}

func (l library) searching(ranks ...int) func() {
	return func() {
		for _, rank := range ranks {
			call(l.server, api.Search, api.Searching{Text: wordOfRank(rank)})
		}
	}
}

// bareIndex puts the texts into a plain FTS5 table, and returns its query for the best matches and their snippets.
func (l library) bareIndex() func(word string) (numbers []int) {
	db := must(sql.Open("sqlite", "file:"+l.file("bare.db")+"?"+store.Settings))
	l.atEnd(func() { db.Close() })
	must(db.Exec(`CREATE VIRTUAL TABLE texts USING fts5 (text)`))
	tx := must(db.Begin())
	for number, text := range l.texts {
		must(tx.Exec(`INSERT INTO texts (rowid, text) VALUES (?, ?)`, number, text))
	}
	check(tx.Commit())
	query := must(db.Prepare(`SELECT rowid, snippet(texts, 0, '', '', '…', 40) FROM texts WHERE texts MATCH ?
		ORDER BY rank LIMIT ` + strconv.Itoa(search.UsualHits))) //nolint:sqlclosecheck // The database's closing does.
	return func(word string) (numbers []int) {
		rows := must(query.Query(word))
		defer rows.Close()
		for rows.Next() {
			numbers = append(numbers, 0)
			check(rows.Scan(&numbers[len(numbers)-1], new(string)))
		}
		check(rows.Err())
		return numbers
	}
}

// libraryGrowth prints what a member's listings and searches take in a small and a large library, in milliseconds.
func libraryGrowth(s *session, w io.Writer, postgres bool) {
	var libraries []library
	for _, documents := range []int{smallLibrary, largeLibrary} {
		var database string
		if postgres {
			server := must(storetest.NewServer())
			s.atEnd(func() { _ = server.Close() }) // What is left is in the temporary folder.
			database = must(server.Create("crafthost"))
		}
		libraries = append(libraries, s.library(documents, database))
	}
	fmt.Fprintln(w, "| Milliseconds | 1,000 documents | 100,000 |\n| --- | --- | --- |")
	listing := func(change func(*page.Filter)) func(library) func() {
		filter := firstScreen
		change(&filter)
		return func(l library) func() { return l.listing(filter) }
	}
	searching := func(rank int) func(library) func() {
		return func(l library) func() { return l.searching(rank) }
	}
	for _, step := range []struct {
		name string
		side func(library) func()
	}{
		{"List the latest 50", listing(func(*page.Filter) {})},
		{"List 50 by name", listing(func(f *page.Filter) { f.Sort = "name" })},
		{"List 50 of a folder that has 1% of all", listing(func(f *page.Filter) { f.Folder = "folder-0" })},
		{"List the latest 50, and count all", listing(func(f *page.Filter) { f.Uncounted = false })},
		{"Find one page by its name", listing(func(f *page.Filter) { f.Search = documentSlug(998) })},
		{"Search for a word in 10%", searching(searchedRanks[0])},
		{"Search for a word in 1%", searching(searchedRanks[1])},
		{"Search for a word in 0.1%", searching(searchedRanks[2])},
	} {
		small, large := s.compare(3, repeated(3, step.side(libraries[0])), repeated(3, step.side(libraries[1])))
		fmt.Fprintf(w, "| %s | %.3g | %.4g |\n", step.name, small, large)
	}
}

// LibraryGrowth prints a table for one database.
func LibraryGrowth(ctx context.Context, w io.Writer, postgres bool) error {
	s := &session{ctx: ctx}
	defer s.close()
	return attempt(func() {
		s.open()
		libraryGrowth(s, w, postgres)
	})
}
