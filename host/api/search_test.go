package api_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func find(p *Person, text string) *Reply { return p.Do("GET /search?q="+url.QueryEscape(text), nil) }

// awaitHits waits until the index gives a person this many pages.
func awaitHits(t *testing.T, p *Person, text string, hits int) *Reply {
	t.Helper()
	hosttest.Eventually(t, fmt.Sprintf("%q finds %d pages", text, hits), func() bool {
		return strings.Count(string(find(p, text).Want(200).Body), `"slug":`) == hits
	})
	return find(p, text)
}

func write(p *Person, slug, name, text string) {
	p.Do("POST /documents?applicationId=notes&slug="+slug+"&name="+url.QueryEscape(name), native(text)).Want(201)
}

func TestSearchFindsWordsAndOpensAtThem(t *testing.T) {
	h, ada := startWithDocument(t)
	set(ada, "first", "Die Städte zahlen 1,200").Want(200)
	set(ada, "second", "東京都の予算です").Want(200)
	set(ada, "third", "Let’s pay the rents").Want(200)
	awaitHits(t, ada, "rent", 1).Has("0.slug", "doc", "0.address", "third", "0.in", "latest", "0.version", "4",
		"0.snippet", "Let’s pay the rents", "0.marks.0.0", 14, "0.marks.0.1", 19)
	for text, address := range map[string]string{
		"STADTE": "first", "1200": "first", "予算": "second", "京": "second", "let's": "third", "doc zahlen": "first",
		`"pay" -the* (rents):`: "third", "stadte zahlen pay": "first",
	} {
		find(ada, text).Has("#", 1, "0.address", address)
	}
	for _, text := range []string{"京予", "120", "rents OR absent", "ents", "NEAR(pay rents)"} {
		find(ada, text).Want(200).Has("#", 0)
	}
	find(ada, `"*" & !`).Want(400, "needs a letter or a digit")
	find(ada, strings.Repeat("a", 1001)).Want(400, "limit of 1000 bytes")
	find(ada, "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7").Want(400, "limit of 32 words")

	set(ada, "third", "paid").Want(200)
	ada.Do("PATCH /pages/doc", J{"name": "Household"}).Want(200)
	awaitHits(t, ada, "household paid", 1)
	find(ada, "rents").Has("#", 0)
	find(ada, "household").Has("0.in", "name", "0.address", "")

	ada.Do("POST /search/rebuild", nil).Want(403)
	h.Owner.Do("POST /search/rebuild", nil).Has("pages", 1)
	awaitHits(t, ada, "paid", 1)
	ada.Do("DELETE /pages/doc", nil).Want(204)
	find(ada, "paid").Has("#", 0)
	ada.Do("POST /pages/doc/purge", nil).Want(200)
	if h.Count(`SELECT COUNT(*) FROM search_parts`) != 0 {
		t.Error("the index outlived the page")
	}
}

func TestSearchRanksNamesAndPhrasesFirst(t *testing.T) {
	_, ada := startWithDocument(t)
	write(ada, "named", "Annual report", "the annual figures")
	write(ada, "often", "Second", "annual report, annual report and annual report")
	write(ada, "phrase", "Third", "our annual report")
	write(ada, "apart", "Fourth", "a report that is annual")
	write(ada, "spread", "Fifth", "annual "+strings.Repeat("filler ", 20_000)+"report")
	// A name is indexed ahead of its content.
	awaitHits(t, ada, "figures", 1)
	awaitHits(t, ada, "annual report", 5).
		Has("0.slug", "named", "0.address", "a", "1.slug", "often", "2.slug", "phrase", "3.slug", "apart", "4.slug", "spread")
	ada.Do("GET /search?q=annual+report&limit=2", nil).Has("#", 2, "0.slug", "named", "1.slug", "often")
}

func TestSearchFindsWordsOfANameAndOfDistantPassages(t *testing.T) {
	_, ada := startWithDocument(t)
	filler := strings.Repeat("filler ", 10_000)
	write(ada, "long", "Lease", "rent "+filler+"deposit "+filler)
	awaitHits(t, ada, "lease rent deposit", 1).Has("0.address", "a").Want(200, "rent filler")
}

func TestAMatchInADescriptionHasASnippet(t *testing.T) {
	_, ada := startWithDocument(t)
	ada.Do("POST /pages", J{"slug": "plan", "description": "For the auditors"}).Want(201)
	awaitHits(t, ada, "auditors", 1).Has("0.in", "name", "0.snippet", "For the auditors", "0.marks.0.0", 8)
}

func TestAPersonFindsOnlyWhatTheyMayRead(t *testing.T) {
	h, ada := startWithDocument(t)
	reader, producer, outsider := h.Add("reader", "member"), h.Add("producer", "member"), h.Add("outsider", "member")
	grant(ada, reader, "read")
	grant(ada, producer, "produce")
	set(ada, "a", "published").Want(200)
	set(ada, "_hidden", "concealed").Want(200)
	ada.Do("PUT /pages/doc/craft/shared", J{}).Want(200)
	set(ada, "a", "unfinished").Want(200)
	awaitHits(t, ada, "unfinished", 1)
	awaitHits(t, reader, "published", 1).Has("0.in", "shared", "0.version", "3")
	find(ada, "published").Has("#", 0)
	for _, text := range []string{"unfinished", "concealed", "doc unfinished", "published unfinished"} {
		find(reader, text).Has("#", 0)
	}
	find(producer, "doc").Has("#", 1, "0.in", "name", "0.snippet", "")
	find(producer, "published").Has("#", 0)
	find(outsider, "doc").Has("#", 0)

	ada.Do("PUT /pages/doc/craft/shared", J{"version": "3", "withConcealed": true}).Want(200)
	awaitHits(t, reader, "concealed", 1)
	// None of these may wait for the index.
	ada.Do("PUT /pages/doc/craft/shared", J{"version": "3"}).Want(200)
	find(reader, "concealed").Has("#", 0)
	set(ada, "a", "cleared").Want(200)
	grant(ada, outsider, "write")
	find(outsider, "unfinished").Has("#", 0)
	awaitHits(t, outsider, "cleared", 1)
	revoke(ada, outsider)
	find(outsider, "cleared").Has("#", 0)

	find(h.Owner, "cleared").Has("#", 1)
	find(h.Owner, "cleared").Has("#", 1)
	if reads := h.Count(`SELECT COUNT(*) FROM audit_entries WHERE action = 'document.admin_read'`); reads != 1 {
		t.Errorf("the journal has %d reads by an admin", reads)
	}
}
