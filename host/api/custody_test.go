package api_test

import (
	"encoding/json"
	"io"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

const events = "/pages/doc/craft/events"

func TestAvailability(t *testing.T) {
	h, ada := startWithDocument(t)
	check := func(p *Person, page string, enabled, canEdit, preview bool) {
		t.Helper()
		p.Do("GET /pages/"+page+"/craft/availability", nil).Want(200).Has("enabled", enabled, "can_edit", canEdit, "preview_enabled", preview, "agents_enabled", false)
		p.Do("GET /pages/"+page+"/craft/reach", nil).Want(200).Has("latest", canEdit || p == h.Owner, "preview", preview)
	}
	ada.Do("POST /pages", J{"slug": "empty", "name": "Empty"}).Want(201)
	check(ada, "doc", true, true, true)
	check(ada, "empty", false, false, false)
	check(ada, "missing", false, false, false)
	check(h.Owner, "doc", true, false, true)
	bob := h.Add("bob", "member")
	check(bob, "doc", false, false, false)
	grant(ada, bob, "produce")
	check(bob, "doc", false, false, false)
	grant(ada, bob, "comment")
	check(bob, "doc", false, false, true)
	grant(ada, bob, "read")
	check(bob, "doc", true, false, true)
	grant(ada, bob, "write")
	holding(ada)
	check(bob, "doc", true, true, true)
	h.Stranger().Do("GET /pages/doc/craft/availability", nil).Want(401)
}

func TestLeaseHasOneHolder(t *testing.T) {
	h, owner := startWithDocument(t)
	ada, bob := admit(owner), admit(addEditor(h, owner, "bob"))
	ada.status().Has("holder", nil, "mine", false, "generation", nil, "expires_at", nil, "can_edit", true, "can_write", false, "can_share", true, "handoff_requested_by", []J{})
	ada.acquire().Want(200).Has("generation", "1", "mine", true, "can_write", true, "expires_at", h.Clock.Wall().Add(15*time.Second),
		"holder", J{"actor_id": ada.ID, "display_name": "ada", "kind": "human"})
	ada.acquire().Want(200).Has("generation", "1")
	bob.acquire().Want(409, "ada is editing").Has("holder.actor_id", ada.ID, "holder_kind", "human")
	admit(owner).acquire().Want(409).Has("code", "lease_held")
	bob.status().Has("holder.display_name", "ada", "mine", false, "can_edit", true, "can_write", false, "can_share", false)
	set(bob.Person, "a", "one-shot").Want(409, "ada is editing")
	bob.Do("POST /pages/doc/craft/restore", J{"version": "1"}).Want(409, "ada is editing")
	bob.Do("POST /pages/doc/craft/lease/release", J{"generation": "1"}).Want(409)

	h.Clock.Advance(14 * time.Second)
	ada.lease("renew").Want(200)
	h.Clock.Advance(14 * time.Second)
	ada.Do("POST /pages/doc/craft/edits", with(setting("a", "held"), "generation", "1", "baseVersion", "1")).Want(200)
	owner.Do("POST /pages/doc/craft/edits", with(setting("a", "no admission"), "generation", "1", "baseVersion", "2")).Want(403)
	ada.lease("release").Want(200).Has("holder", nil, "generation", "1")
	ada.lease("renew").Want(409).Has("code", "stale_generation")
	bob.acquire().Want(200).Has("generation", "2")
}

func TestHandoff(t *testing.T) {
	h, owner := startWithDocument(t)
	bob, carol := admit(addEditor(h, owner, "bob")), admit(addEditor(h, owner, "carol"))
	ask := func(e *editor) *Reply { return e.Do("POST /pages/doc/craft/lease/request-handoff", J{}) }
	ask(bob).Want(409)
	ada := holding(owner)
	handOver := func(e *editor, request string) *Reply {
		return e.Do("POST /pages/doc/craft/lease/handoff", J{"generation": "1", "request_id": request})
	}
	stream := ada.Listen(events)
	ask(ada).Want(409)
	request := ask(bob).Want(201).Has("generation", "1").Text("request_id")
	ask(bob).Has("request_id", request)
	stream.Await("lease", request).Has("handoff_requested_kind", "human", "handoff_requested_by", []J{{"request_id": request, "actor_id": bob.ID, "display_name": "bob", "kind": "human"}})
	carol.status().Has("handoff_requested_by", []J{}, "handoff_requested_kind", nil)

	withdrawn := ask(carol).Text("request_id")
	revoke(owner, carol.Person)
	handOver(ada, withdrawn).Want(409)
	handOver(bob, request).Want(409)
	handOver(ada, request).Want(200).Has("generation", "2", "holder.actor_id", bob.ID, "mine", false)
	ada.lease("renew").Want(409)
	ada.save("late").Want(409)
	bob.binding["generation"] = bob.status().Has("mine", true, "handoff_requested_by", []J{}).Text("generation")
	bob.read().save("his turn").Want(200)
}

func TestVanishedHolderIsReplacedWithin20Seconds(t *testing.T) {
	h, owner := startWithDocument(t)
	ada, bob := holding(owner), admit(addEditor(h, owner, "bob"))
	stream := ada.Listen(events)
	for range 3 {
		h.Clock.Advance(10 * time.Second)
		stream.Await("lease", h.Clock.Wall().Add(15*time.Second).String())
		bob.acquire().Want(409)
	}
	stream.Close()
	hosttest.Eventually(t, "the host sees the stream close", func() bool { return h.Count(`SELECT COUNT(*) FROM leases WHERE abandoned`) == 1 })
	h.Clock.Advance(14 * time.Second)
	bob.acquire().Want(409)
	h.Clock.Advance(time.Second)
	bob.acquire().Want(200).Has("generation", "2")
}

// slowSave returns once the host is reading a save whose body stops halfway. Finish sends the rest and returns the answer.
func slowSave(e *editor, text string) (finish func() *Reply) {
	body, _ := json.Marshal(e.capture(native(text)))
	reader, writer := io.Pipe()
	answer := make(chan *Reply)
	go func() { answer <- e.With("Expect", "100-continue").Do("POST /pages/doc/craft/document/save", reader) }()
	_, _ = writer.Write(body[:len(body)/2])
	return func() *Reply {
		_, _ = writer.Write(body[len(body)/2:])
		_ = writer.Close()
		return <-answer
	}
}

func TestReopeningWhileTheLastSaveIsInFlight(t *testing.T) {
	for name, leave := range map[string]func(*editor, *hosttest.Stream){
		"the tab just closes": func(_ *editor, stream *hosttest.Stream) { stream.Close() },
		"it also releases":    func(old *editor, stream *hosttest.Stream) { go old.lease("release"); stream.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			_, ada := startWithDocument(t)
			old := holding(ada)
			stream := old.Listen(events)
			admit(ada).acquire().Want(409)
			finish := slowSave(old, "last words")
			leave(old, stream)

			reopened, acquired := admit(ada), make(chan *Reply)
			go func() { acquired <- reopened.acquire() }()
			select {
			case early := <-acquired:
				t.Fatalf("acquire did not wait for the save: %d %s", early.Status, early.Body)
			case <-time.After(100 * time.Millisecond):
			}
			finish().Want(200).Has("version", "2")
			(<-acquired).Want(200).Has("generation", "2")
			export(ada).Holds("a=last words\n")
			reopened.read().save("and on").Want(200).Has("version", "3")
		})
	}
}

func TestSaveAfterSleepingPastTheLeaseIsRefused(t *testing.T) {
	h, owner := startWithDocument(t)
	ada, bob := holding(owner), addEditor(h, owner, "bob")
	h.Clock.Advance(16 * time.Second)
	ada.save("nobody took it").Want(409).Has("code", "stale_generation")
	h.Clock.StepWall(-time.Hour)
	ada.lease("renew").Want(409)
	set(bob, "a", "newer").Want(200)

	// A restart with the calendar set back brings no lapsed lease to life, and makes none last longer.
	h.Run()
	ada.save("after waking").Want(409)
	ada.read().save("on the new base").Want(409).Has("code", "stale_generation")
	export(bob).Holds("a=newer\n")
	holding(bob)
	h.Clock.StepWall(-time.Hour)
	h.Run()
	ada.acquire().Want(409)
	h.Clock.Advance(15 * time.Second)
	ada.acquire().Want(200)
}

func TestAdmissionAndLeaseSurviveARestart(t *testing.T) {
	h, owner := startWithDocument(t)
	ada := holding(owner)
	h.Run()
	ada.save("still mine").Want(200)
}

func TestRetiredAdmissionNeverReturns(t *testing.T) {
	type change func(h *hosttest.Host, ada, bob *Person)
	asOwner := func(request string, body any) change {
		return func(h *hosttest.Host, _, _ *Person) { h.Owner.Do(request, body) }
	}
	regrant := func(_ *hosttest.Host, ada, bob *Person) { grant(ada, bob, "write") }
	for name, c := range map[string]struct {
		do, undo      change
		reason, draft string
	}{
		"revoked": {func(_ *hosttest.Host, ada, bob *Person) { revoke(ada, bob) }, regrant, "authority_changed", "purge"},
		"deleted": {asOwner("DELETE /pages/doc", nil), asOwner("POST /pages/doc/recover", nil), "authority_changed", "purge"},
		"made a viewer": {
			asOwner("PATCH /users/bob@example.com", J{"role": "viewer"}), asOwner("PATCH /users/bob@example.com", J{"role": "member"}), "write_revoked", "retain",
		},
		"suspended": {
			asOwner("PATCH /users/bob@example.com", J{"suspended": true}), asOwner("PATCH /users/bob@example.com", J{"suspended": false}), "authority_changed", "retain",
		},
		"removed": {asOwner("DELETE /users/bob@example.com", nil), func(h *hosttest.Host, ada, bob *Person) {
			h.Add("bob", "member")
			grant(ada, bob, "write")
		}, "authority_changed", "purge"},
		"put in a crew": {
			asOwner("PUT /crews/team/members/bob@example.com", nil), asOwner("DELETE /crews/team/members/bob@example.com", nil), "authority_changed", "retain",
		},
		"the issuer is suspended": {asOwner("PATCH /users/ada@example.com", J{"suspended": true}), func(h *hosttest.Host, ada, bob *Person) {
			h.Owner.Do("PATCH /users/ada@example.com", J{"suspended": false})
			bob.Do("GET /pages/doc", nil).Want(404)
			ada.Do("GET /pages/doc/grants", nil).Has("grants.0.live", false)
			grant(ada, bob, "write").Has("grants.0.live", true)
		}, "authority_changed", "purge"},
		"the page changes hands": {asOwner("POST /transfers", J{"page": "doc", "to": "admin@localhost"}), func(h *hosttest.Host, ada, bob *Person) {
			h.Owner.Do("POST /transfers", J{"page": "doc", "to": ada.Email}).Want(200)
			bob.Do("GET /pages/doc", nil).Want(404)
			grant(ada, bob, "write")
		}, "authority_changed", "purge"},
	} {
		t.Run(name, func(t *testing.T) {
			h, ada := startWithDocument(t)
			h.Owner.Do("POST /crews", J{"slug": "team"}).Want(201)
			bob := holding(addEditor(h, ada, "bob"))
			stream := bob.Listen(events)
			c.do(h, ada, bob.Person)
			stream.Await("session_retired").Has("reason", c.reason, "draft", c.draft)
			if name, _ := stream.Next(); name != "" {
				t.Errorf("the stream went on with %s", name)
			}
			c.undo(h, ada, bob.Person)
			for _, refused := range []*Reply{bob.status(), bob.save("revived"), bob.lease("renew"), bob.acquire(), bob.target("restore", "1")} {
				refused.Want(403).Has("code", "not_admitted")
			}
			holding(bob.Person).save("a new admission").Want(200)
		})
	}
}

func TestUnrelatedChangesKeepAnAdmission(t *testing.T) {
	h, owner := startWithDocument(t)
	ada, bob := admit(owner), holding(addEditor(h, owner, "bob"))
	create(owner, "other")
	owner.Do("PUT /pages/other/grants", J{"subject_type": "workspace", "level": "write"}).Want(200)
	owner.Do("DELETE /pages/other/grants?subject_type=workspace", nil).Want(200)
	revoke(owner, addEditor(h, owner, "carol"))
	grant(owner, bob.Person, "write")
	bob.save("still admitted").Want(200)
	owner.Do("PUT /pages/doc/grants", J{"subject_type": "workspace", "level": "read"}).Want(200)
	ada.status().Want(200)
}

func TestAdmissionBelongsToItsCredentialAndPage(t *testing.T) {
	h, owner := startWithDocument(t)
	create(owner, "other")
	token := owner.Do("POST /tokens", J{"name": "laptop", "expires_in_days": 1})
	ada := holding(h.WithToken(token.Text("token")))
	ada.Do("GET /pages/other/craft/lease", nil).Want(403)
	ada.With("Authorization", "Bearer "+owner.Do("POST /tokens", J{"name": "phone"}).Text("token")).Do("GET /pages/doc/craft/lease", nil).Want(403)
	owner.Do("GET /pages/doc/craft/lease", nil).Want(403, "X-Craft-Session")

	reauthorize := func(e *editor) *Reply { return e.Do("POST /pages/doc/craft/sessions/reauthorize", nil) }
	idle := admit(owner)
	for _, renewed := range []bool{true, true, false} {
		h.Clock.Advance(7 * time.Hour)
		reauthorize(ada).Want(200).Has("renewed", renewed)
	}
	reauthorize(idle).Want(403)

	ada.acquire().Want(200)
	stream := ada.Listen(events)
	if second, refusal := ada.TryListen(events); second == nil {
		refusal.Want(409)
	} else {
		t.Error("an admission opened a second stream")
	}
	owner.Do("DELETE /tokens/"+token.Text("id"), nil).Want(204)
	stream.Await("session_retired").Has("draft", "retain")
	holding(owner)
}

func TestObserverSeesCustodyAndNothingElse(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	grant(ada, bob, "read")
	stream := admit(bob).Listen(events)
	writer := holding(ada)
	writer.save("private").Want(200)
	writer.lease("release").Want(200)
	for name, data := stream.Next(); data.Get("generation") != "1" || data.Get("holder") != nil; name, data = stream.Next() {
		if data.Has("can_edit", false, "can_write", false).Lacks("version"); name != "lease" {
			t.Fatalf("a reader was sent %s", name)
		}
	}
}

func TestGrantChangesAreHintedToThoseTheyName(t *testing.T) {
	h, ada := startWithDocument(t)
	bob, carol := h.Add("bob", "member"), h.Add("carol", "member")
	bobs, carols := bob.Listen("/events"), carol.Listen("/events")
	grant(ada, bob, "read")
	bobs.Await("page.access_recheck").Has("page_id", ada.Do("GET /pages/doc", nil).Text("id"))
	h.Owner.Do("PATCH /users/"+carol.Email, J{"role": "viewer"}).Want(200)
	carols.Await("page.access_recheck").Has("page_id", nil)
}
