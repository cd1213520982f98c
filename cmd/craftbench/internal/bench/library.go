package bench

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/library/folder"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/search"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
)

// A library has ten folders with ten more in each, and its documents are dealt out among those.
const branches = 10

// library is a host full of documents, as a member sees it whose crew may write in every second top folder.
type library struct {
	*server
	// texts is what each document says, by its number.
	texts []string
}

// library gives each call a folder of its own. The database is PostgreSQL's URL, or empty for SQLite.
func (s *session) library(documents int, database string) library {
	h := s.newServer()
	h.session, h.database = s.inside(fmt.Sprint("library-", documents)), database
	h.serve(s.built("sheet"))
	call(h, api.CreateCrew, access.Naming{Slug: "team"})
	member := call(h, api.AddUser, access.Newcomer{Email: "member@example.com", Token: true})
	call(h, api.AddToCrew, api.CrewMember{OnSubject: api.OnSubject{Slug: "team"}, OnUser: api.OnUser{User: member.ID}})
	for top := range branches {
		parent := call(h, api.CreateFolder, folder.Spec{Naming: access.Naming{Slug: fmt.Sprint("top-", top)}}).Slug
		for inner := range branches {
			naming := access.Naming{Slug: fmt.Sprint("folder-", inner*branches+top)}
			call(h, api.CreateFolder, folder.Spec{Naming: naming, Parent: parent})
		}
		if reachesDocument(top) {
			grant := access.GrantRequest{SubjectType: access.SubjectCrew, Subject: "team", Level: access.LevelWrite}
			call(h, api.IssueFolderGrant, api.FolderGrantChange{OnFolder: api.OnFolder{Folder: parent}, GrantRequest: grant})
		}
	}
	h.stop()
	l := library{server: h, texts: libraryTexts(documents)}
	l.fill()
	h.start()
	h.Token = member.Token
	return l
}

func reachesDocument(number int) bool { return number%2 == 0 }

func documentSlug(number int) string { return fmt.Sprint("doc-", number) }

// libraryTexts returns texts of 60 words, which are as unevenly common as a language's.
func libraryTexts(documents int) []string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 50_000)
	texts := make([]string, documents)
	for i := range texts {
		words := make([]string, 60)
		for w := range words {
			words[w] = wordOfRank(int(ranks.Uint64()))
		}
		texts[i] = strings.Join(words, " ")
	}
	return texts
}

// wordOfRank gives words of one length, so that none begins another.
func wordOfRank(rank int) string {
	word := []byte("w....")
	for i := 1; i < len(word); i, rank = i+1, rank/26 {
		word[i] = byte('a' + rank%26)
	}
	return string(word)
}

// fill adds the documents while the host is stopped, by its own code for pages, rights and the index.
// They have no revisions, which neither a listing nor a search reads, and which would take ten minutes to make.
func (l library) fill() {
	location := l.database
	if location == "" {
		location = l.data.Path(datadir.Database)
	}
	db := must(store.Open(location, clock.System{}))
	defer db.Close()
	const batch = 100
	owner, texts, pageIDs := access.NewCaller(l.Token, ""), textsByPage{}, make([]string, len(l.texts))
	for first := 0; first < len(l.texts); first += batch {
		check(db.Write(l.ctx, func(tx *store.Tx) (err error) {
			for number := first; number < first+batch && err == nil; number++ {
				pageIDs[number], err = addDocument(tx, owner, number)
				texts[pageIDs[number]] = l.texts[number]
			}
			return err
		}))
		if first%(10*batch) == 0 {
			l.analyze(db, first)
		}
	}
	index := must(search.Open(l.ctx, db, texts, slog.Default()))
	var next atomic.Int64
	together(clientCount, len(pageIDs), func() {
		number := int(next.Add(1) - 1)
		check(index.IndexPage(l.ctx, pageIDs[number]))
		l.analyze(db, number)
	})
	l.analyze(db, 1000)
}

// analyze gives PostgreSQL the statistics that it would have gathered as a library grew to a size.
func (l library) analyze(db *store.Store, size int) {
	if db.Shared() && (size == 1000 || size == 10_000) {
		check(db.Write(l.ctx, func(tx *store.Tx) error {
			tx.Exec(`ANALYZE`)
			return nil
		}))
	}
}

// addDocument makes one that was last edited a second after the one before it.
func addDocument(tx *store.Tx, owner access.Caller, number int) (pageID string, err error) {
	spec := named(documentSlug(number))
	spec.Folder = fmt.Sprint("folder-", number%(branches*branches))
	decision, err := spec.Plan(tx, owner)
	if err != nil {
		return "", err
	}
	spec.Insert(tx, decision)
	tx.Exec(`INSERT INTO documents (page_id, application_id, pin, head, epoch, edited_at)
		SELECT $1, id, default_pin, 1, 1, $2 FROM applications WHERE id = 'sheet'`, decision.PageID, number*1000)
	page.Filled(tx, decision.PageID)
	return decision.PageID, nil
}

// textsByPage stands for the engines.
type textsByPage map[string]string

func (t textsByPage) LatestText(_ context.Context, of document.TextOf, take document.TakeText) error {
	take(abi.Passage{Address: "Sheet1!A1", Text: t[of.PageID]})
	return nil
}

func (t textsByPage) SharedText(ctx context.Context, of document.TextOf, _ int64, _ bool, take document.TakeText) error {
	return t.LatestText(ctx, of, take)
}
