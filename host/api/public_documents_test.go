package api_test

import (
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

// startWithShared runs a host on which ada has shared "doc", with what it conceals.
func startWithShared(t *testing.T) (h *hosttest.Host, ada *Person) {
	t.Helper()
	h, ada = startWithDocument(t)
	sharedWithReader(h, ada)
	ada.Do("POST /pages/doc/public", J{}).Want(409).Has("code", "not_shared")
	ada.Do("PUT /pages/doc/craft/shared", J{"withConcealed": true}).Want(200)
	return h, ada
}

func (d door) visit() *Reply { return d.Do("GET "+d.path, nil) }

// requests makes each request that a link allows.
func (d door) requests() []*Reply {
	return []*Reply{d.visit(), d.ask(entryA), d.get("export?fileName=a.txt"), d.get("shared/blobs/" + digest(""))}
}

func TestALinkShowsTheCleanedCopyWhateverMembersGet(t *testing.T) {
	h, ada := startWithShared(t)
	link, _ := publish(h, ada, J{})
	hidden := with(entryA, "key", "_b")
	member := h.Add("bob", "member")
	grant(ada, member, "read")
	door{member, "/pages/doc"}.ask(hidden).Want(200, secret)
	set(ada, "a", secret).Want(200)

	link.visit().Want(200, "a: shown").Has("document.version", "3").Lacks(secret, ada.ID, ada.Email)
	link.ask(hidden).Lacks(secret)
	link.get("export?fileName=a.json").Holds(native("shown"))
	link.Do("POST "+link.path+"/craft/query", J{"version": "4", "query": entryA}).Want(409).Lacks(secret)
}

func TestALinksPasswordGuardsEveryRequest(t *testing.T) {
	h, ada := startWithShared(t)
	options := J{"password": "open sesame"}
	unlock := func(d door) string { return d.Do("POST "+d.path+"/unlock", options).Want(200).Text("document.pass") }
	link, _ := publish(h, ada, options)
	other, _ := publish(h, ada, options)
	for _, pass := range []string{"", "open sesame", unlock(other)} {
		for _, reply := range (door{link.With("X-Link-Pass", pass), link.path}).requests() {
			reply.Want(401, "password_required").Lacks("shown")
		}
	}
	link.Person = link.With("X-Link-Pass", unlock(link))
	link.ask(entryA).Want(200, "shown")
	link.get("export?fileName=a.txt").Holds("a=shown\n")
}

func TestADocumentsLinkEnds(t *testing.T) {
	endings := map[string]func(h *hosttest.Host, ada *Person, id string){
		"revoked by an admin": func(h *hosttest.Host, _ *Person, id string) {
			h.Owner.Do("DELETE /pages/doc/public/"+id, nil).Want(200)
		},
		"expired": func(h *hosttest.Host, _ *Person, _ string) { h.Clock.Advance(24 * time.Hour) },
		"unshared": func(_ *hosttest.Host, ada *Person, _ string) {
			ada.Do("DELETE /pages/doc/craft/shared", nil).Want(204)
		},
		"deleted": func(_ *hosttest.Host, ada *Person, _ string) { ada.Do("DELETE /pages/doc", nil).Want(204) },
		"given away": func(h *hosttest.Host, ada *Person, _ string) {
			ada.Do("POST /transfers", J{"page": "doc", "to": h.Add("heir", "member").Email}).Want(200)
		},
		"its maker suspended": func(h *hosttest.Host, ada *Person, _ string) {
			h.Owner.Do("PATCH /users/"+ada.Email, J{"suspended": true}).Want(200)
		},
		"governed by an upgrade": func(h *hosttest.Host, _ *Person, _ string) {
			h.Tamper(`UPDATE documents SET governed = TRUE`)
		},
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			h, ada := startWithShared(t)
			link, id := publish(h, ada, J{"expires_in_days": 1})
			link.ask(entryA).Want(200, "shown")
			end(h, ada, id)
			for _, reply := range link.requests() {
				reply.Want(404, "link is wrong, revoked or expired")
			}
		})
	}
}

func TestQueriesAndPicturesSpendALinksViews(t *testing.T) {
	h, ada := startWithShared(t)
	h.Owner.Do("PATCH /page-limits", J{"public_views_per_hour": 2}).Want(200)
	link, _ := publish(h, ada, J{})
	other, _ := publish(h, ada, J{})
	link.visit().Want(200)
	for range 2 * 100 {
		link.ask(entryA).Want(200, "shown")
	}
	for _, reply := range link.requests() {
		reply.Want(429, "rate_limited")
	}
	other.ask(entryA).Want(200, "shown")
}

func TestALinkThatIsOnlyQueriedIsJournalled(t *testing.T) {
	h, ada := startWithShared(t)
	link, _ := publish(h, ada, J{})
	for day := 1; day <= 2; day++ {
		link.ask(entryA).Want(200, "shown")
		h.Owner.Do("GET /audit?action=page.public_view", nil).Has("#", day)
		h.Clock.Advance(24 * time.Hour)
	}
}
