package api_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestInitialize(t *testing.T) {
	t.Parallel()
	h := hosttest.Start(t, hosttest.Notes(t))
	ada := h.Add("ada", "member")
	id := ada.Do("POST /pages", J{"slug": "doc", "name": "Doc"}).Want(201).Has("owner", "user/"+ada.ID).Text("id")
	initialize := func(p *Person, body J) *Reply { return p.Do("POST /pages/@"+id+"/craft/initialize", body) }
	request := J{"application_id": "notes", "bytes": []byte(native("first"))}
	initialize(addEditor(h, ada, "bob"), request).Want(403, "only the page owner")
	initialize(ada, with(request, "application_id", "word")).Want(503).Has("reason", "app_disabled")
	initialize(ada, with(request, "enginePin", "mine")).Want(400, "enginePin")
	initialize(ada, with(request, "bytes", []byte(`{"version":1,"extra":true}`))).Want(422, "extra")
	ada.Do("POST /pages/doc/craft/sessions", J{}).Want(404, "no document")

	made := initialize(ada, request).Want(201).Has("version", "1", "generation", "1", "lease.mine", true, "page_id", id)
	initialize(ada, request).Want(409)
	e := &editor{Person: ada.With("X-Craft-Session", made.Text("session_token")), binding: J{"sessionId": made.Text("session_id"), "generation": "1"}}
	e.Do("GET /pages/doc/craft/document", nil).Holds(native("first")).
		Has("version", "1", "applicationId", "notes", "enginePin", hosttest.Notes(t).Pin, "editorBundle", "", "editorURL", "", "quota.level", "none")
	e.read().save("second").Want(200)
}

func TestReceiptRepeatsTheBinding(t *testing.T) {
	_, owner := startWithDocument(t)
	ada := holding(owner)
	const spaced = `{ "entries": {"a": "as sent"}, "version": 1 }`
	attempt := ada.capture(spaced)
	receipt := ada.send(attempt).Want(200).Has("version", "2", "candidateHash", attempt["contentHash"], "issuedBy", "crewship", "durability", "node", "phase", "committed", "unchanged", nil)
	for name, value := range without(attempt, "bytes") {
		receipt.Has(name, value)
	}
	ada.Do("GET /pages/doc/craft/document", nil).Holds(spaced).Has("contentHash", attempt["contentHash"])
}

func TestExportStraightAfterAReceiptContainsThatSave(t *testing.T) {
	_, owner := startWithDocument(t)
	ada := holding(owner)
	for i := range 20 {
		if text := fmt.Sprint("text ", i); i%3 == 0 {
			edit := with(setting("a", text), "generation", "1", "baseVersion", ada.binding["baseVersion"])
			ada.binding["baseVersion"] = ada.Do("POST /pages/doc/craft/edits", edit).Want(200).Text("version")
		} else {
			ada.save(text).Want(200)
		}
		export(owner).Holds(fmt.Sprintf("a=text %d\n", i))
	}
	verify(owner).Has("ok", true, "revisions", 21)
}

func TestARepeatNeverWrites(t *testing.T) {
	_, owner := startWithDocument(t)
	ada := holding(owner)
	first := ada.capture(native("one"))
	receipt := ada.send(first).Want(200)
	ada.save("two").Want(200).Has("version", "3")
	ada.send(first).Want(200, string(receipt.Body))
	ada.send(with(first, "attemptId", "another-attempt")).Want(409).Has("snapshot_required", true)
	ada.read().send(with(ada.capture(native("other")), "attemptId", first["attemptId"])).Want(409).Has("code", "conflict")

	used := ada.Do("GET /pages/doc/craft/document", nil).Text("quota.usedBytes")
	ada.save("two").Want(200).Has("unchanged", true, "version", "3", "baseVersion", "3")
	ada.Do("GET /pages/doc/craft/document", nil).Has("quota.usedBytes", used, "version", "3")
	ada.save("one").Want(200).Has("unchanged", nil, "version", "4")

	ada.lease("release").Want(200)
	set(owner, "a", "one").Want(200).Has("unchanged", true, "version", "4")
	set(owner, "a", "edited").Want(200).Has("version", "5")
	holding(owner).save("edited").Want(200).Has("unchanged", true, "version", "5")
}

func TestReconcile(t *testing.T) {
	h, owner := startWithDocument(t)
	ada := holding(owner)
	landed := ada.capture(native("landed"))
	receipt := ada.send(landed).Want(200)
	lost := ada.capture(native("lost"))
	ada.reconcile(without(lost, "attemptId")).Want(409).Has("code", "unconfirmed")
	ada.reconcile(lost).Want(410)
	ada.reconcile(lost).Want(410)
	ada.send(lost).Want(409).Has("code", "attempt_retired")
	ada.reconcile(with(landed, "attemptId", "its-twin-attempt")).Want(410)
	ada.reconcile(with(landed, "editorRevision", "rewritten")).Want(409)

	nameless := without(ada.capture(native("nameless")), "attemptId")
	ada.send(nameless).Want(200).Has("version", "3")
	ada.reconcile(nameless).Want(200).Has("version", "3")
	ada.reconcile(with(nameless, "attemptId", "named-after-all")).Want(409)

	for range 8 {
		ada.reconcile(ada.capture(native("lost"))).Want(410)
	}
	ada.reconcile(ada.capture(native("one too many"))).Want(409)
	ada.save("moves the head").Want(200)
	ada.reconcile(ada.capture(native("room again"))).Want(410)

	h.Clock.Advance(time.Minute)
	other := holding(owner)
	ada.reconcile(landed).Want(200, string(receipt.Body))
	ada.reconcile(ada.capture(native("without the lease"))).Want(409)
	other.reconcile(landed).Want(409)
	other.reconcile(with(landed, "sessionId", other.binding["sessionId"])).Want(409)
}

func TestSaveStillArrivingCannotCommitAfterA410(t *testing.T) {
	_, owner := startWithDocument(t)
	ada := holding(owner)
	twin := *ada
	finish := slowSave(ada, "slow")
	ada.reconcile(twin.capture(native("slow"))).Want(410)
	finish().Want(409).Has("code", "attempt_retired")
	export(owner).Holds("")
}

func TestFiveWritesOnOneBase(t *testing.T) {
	_, ada := startWithDocument(t)
	together := func(send func(i int) *Reply) map[int]int {
		replies := make([]*Reply, 5)
		var all sync.WaitGroup
		for i := range replies {
			all.Go(func() { replies[i] = send(i) })
		}
		all.Wait()
		statuses := map[int]int{}
		for _, reply := range replies {
			statuses[reply.Status]++
		}
		return statuses
	}
	want := func(what string, got map[int]int, committed int) {
		t.Helper()
		if got[200] != committed || got[409] != 5-committed {
			t.Errorf("%s: statuses %v, want %d to succeed and the rest to conflict", what, got, committed)
		}
	}
	want("edits", together(func(i int) *Reply {
		return ada.Do("POST /pages/doc/craft/edits", with(setting(fmt.Sprint("key", i), "x"), "baseVersion", "1"))
	}), 1)
	if lines := strings.Count(export(ada).Content(), "\n"); lines != 1 {
		t.Errorf("the document has %d entries", lines)
	}
	want("one attempt five times", together(func(int) *Reply {
		return ada.Do("POST /pages/doc/craft/edits", J{"commands": []J{{"kind": "stamp", "key": "once"}}, "baseVersion": "2", "attemptId": "same"})
	}), 5)
	want("edits with no base", together(func(i int) *Reply { return set(ada, "a", fmt.Sprint(i)) }), 5)
	holder := holding(ada)
	var attempts []J
	for i := range 5 {
		attempts = append(attempts, holder.capture(native(fmt.Sprint("save ", i))))
	}
	want("saves", together(func(i int) *Reply { return holder.Do("POST /pages/doc/craft/document/save", attempts[i]) }), 1)
	verify(ada).Has("ok", true, "head", "9")
}

func TestBadSavesNameTheirCause(t *testing.T) {
	h, owner := startWithDocument(t)
	ada := holding(owner)
	good := ada.capture(native("good"))
	for _, c := range []struct {
		body   any
		status int
		text   string
	}{
		{`{"generation":`, 400, "unexpected EOF"},
		{`[]`, 400, "must be a JSON object"},
		{`{} {}`, 400, "more follows"},
		{"{\"editorRevision\":\"\xff\"}", 400, "UTF-8"},
		{with(good, "html", "<p>"), 400, `unknown field \"html\"`},
		{with(good, "generation", 1), 400, "generation must be a positive decimal string"},
		{with(good, "generation", "01"), 400, "generation must be"},
		{with(good, "baseVersion", "0"), 400, "baseVersion must be"},
		{with(good, "baseVersion", "9223372036854775808"), 400, "baseVersion must be"},
		{without(good, "enginePin"), 400, "enginePin is required"},
		{without(good, "bytes"), 400, "bytes is required"},
		{with(good, "bytes", "not base64!"), 400, "bytes must be a string in base64"},
		{ada.capture(""), 400, "bytes is empty"},
		{with(good, "attemptId", "short"), 400, "attemptId"},
		{with(good, "editorRevision", strings.Repeat("r", 257)), 400, "editorRevision"},
		{with(good, "pageId", "a\x00b"), 400, "pageId"},
		{with(good, "contentHash", "sha256:"+digest("other")), 400, "contentHash"},
		{with(good, "workspaceId", "other"), 409, "workspaceId"},
		{with(good, "pageId", "other"), 409, "pageId"},
		{with(good, "applicationId", "other"), 409, "applicationId"},
		{with(good, "enginePin", "other"), 409, "enginePin"},
		{with(good, "sessionId", "other"), 409, "sessionId"},
		{with(good, "generation", "2"), 409, "generation 2"},
		{with(good, "baseVersion", "2"), 409, "version 2"},
		{ada.capture(`{"version":1,"lossy":1}`), 422, "lossy"},
		{ada.capture(`{"version":1,"attachments":{"a":"` + digest("absent") + `"}}`), 422, "upload it first"},
		{ada.capture(strings.Repeat(" ", 32<<20+1)), 413, "32 MiB"},
		{bytes.NewBuffer(make([]byte, 45<<20+1)), 413, "45 MiB"},
	} {
		ada.With("Expect", "100-continue").Do("POST /pages/doc/craft/document/save", c.body).Want(c.status, c.text)
	}
	if revisions := h.Count(`SELECT COUNT(*) FROM revisions`); revisions != 1 {
		t.Errorf("there are %d revisions", revisions)
	}
	ada.send(good).Want(200)
}

func TestBadEditsNameTheirCause(t *testing.T) {
	h, ada := startWithDocument(t)
	h.Stranger().Do("POST /pages/doc/craft/edits", "not JSON").Want(401)
	good := J{"kind": "set", "key": "a", "text": "kept out"}
	tooMany := make([]J, 10_001)
	for i := range tooMany {
		tooMany[i] = good
	}
	for _, c := range []struct {
		commands any
		status   int
		text     string
	}{
		{good, 400, "JSON array"},
		{[]J{}, 400, "at least one command"},
		{[]any{good, 7}, 400, "expected an object"},
		{[]J{good, {"key": "a"}}, 400, `command 2 has no \"kind\"`},
		{[]J{good, {"kind": "launch"}}, 422, "it has set, stamp"},
		{[]J{good, {"kind": "set", "key": "a"}}, 422, `command 2 (set): the field \"text\" is missing`},
		{[]J{good, with(good, "txet", "")}, 422, `unknown field \"txet\"`},
		{tooMany, 413, "at most 10000"},
	} {
		ada.Do("POST /pages/doc/craft/edits", J{"commands": c.commands}).Want(c.status, c.text)
	}
	export(ada).Holds("").Has("version", "1")
	ada.Do("POST /pages/doc/craft/edits", J{"commands": tooMany[1:]}).Want(200)
}

func TestEditPastTheNativeLimitIsRefused(t *testing.T) {
	_, ada := startWithDocument(t)
	large := strings.Repeat("x", 11<<20)
	set(ada, "a", large).Want(200)
	set(ada, "b", large).Want(200)
	set(ada, "c", large).Want(413, "32 MiB")
	ada.Do("POST /pages/doc/craft/query", J{"query": J{"kind": "get", "key": "c"}}).Has("version", "3", "result.text", nil)
}

func TestRestoreAndShare(t *testing.T) {
	h, owner := startWithDocument(t)
	ada := holding(owner)
	ada.save("two").Want(200)
	ada.save("three").Want(200)
	reader := h.Add("reader", "member")
	grant(owner, reader, "read")
	preview := func() *Reply { return reader.Do("GET /pages/doc/craft/preview", nil) }
	preview().Want(404, "shared no version")

	ada.target("share", "9").Want(404)
	ada.target("share", "2").Want(200).Has("version", "2", "phase", "shared", "durability", "node", "issuedBy", "crewship")
	ada.Do("POST /pages/doc/craft/document/share", with(ada.binding, "baseVersion", "2", "targetVersion", "3")).Want(409)
	preview().Holds(native("two")).Has("version", "2").Lacks("quota", "epoch")

	ada.target("restore", "9").Want(404)
	ada.target("restore", "2").Want(200).Has("version", "4", "durability", "node")
	ada.target("restore", "2").Want(409)
	ada.Do("GET /pages/doc/craft/document", nil).Holds(native("two"))
	ada.Do("GET /pages/doc/craft/document/versions/3", nil).Holds(native("three"))
	ada.Do("GET /pages/doc/craft/document/versions?limit=3", nil).
		Has("versions.#", 3, "versions.0.kind", "restore", "versions.0.restoredFrom", "2", "versions.0.actorId", ada.ID, "versions.2.shared", true, "nextBefore", "2")
	ada.Do("GET /pages/doc/craft/document/versions?before=2", nil).Has("versions.#", 1, "nextBefore", nil)
	owner.Do("DELETE /pages/doc/craft/shared", nil).Want(204)
	preview().Want(404)
}

func TestDraftKey(t *testing.T) {
	h, ada := startWithDocument(t)
	bob, page := h.Add("bob", "member"), "@"+ada.Do("GET /pages/doc", nil).Text("id")
	ask := func(p *Person, page string, body J) *Reply {
		return p.Do("POST /pages/"+page+"/draft-key", with(body, "human", p.ID))
	}
	check, key := J{"operation": "check"}, bytes.Repeat([]byte{7}, 32)
	grant(ada, bob, "comment")
	ask(bob, page, check).Want(200).Has("readable", true)
	ask(bob, "doc", check).Want(400, "@id")
	ask(bob, page, J{"operation": "wrap", "key": key[1:]}).Want(400, "32 bytes")
	bob.Do("POST /pages/"+page+"/draft-key", with(check, "human", ada.ID)).Want(403).Has("code", "draft_identity_mismatch")
	ask(h.Stranger(), page, check).Want(401)

	unwrap := J{"operation": "unwrap", "envelope": ask(bob, page, J{"operation": "wrap", "key": key}).Want(200).Text("envelope")}
	h.Run()
	ask(bob, page, unwrap).Want(200).Has("key", key)
	ask(ada, page, unwrap).Want(400)
	ask(bob, "@"+create(bob, "his").Text("id"), unwrap).Want(400)
	bob.Do("DELETE /pages/his", nil).Want(204)

	h.Owner.Do("PATCH /users/"+bob.Email, J{"suspended": true}).Want(200)
	ask(bob, page, check).Want(403).Has("code", "suspended")
	h.Owner.Do("PATCH /users/"+bob.Email, J{"suspended": false}).Want(200)
	revoke(ada, bob)
	ask(bob, page, unwrap).Want(403).Has("code", "draft_read_revoked", "key", nil)
	ask(bob, "@pg_missing", check).Want(403).Has("code", "draft_read_revoked")
	h.Owner.Do("DELETE /users/"+bob.Email, nil).Want(204)
	ask(bob, page, check).Want(403).Has("code", "draft_read_revoked")
}

func TestSettingWhatAnotherJustSetIsAConflict(t *testing.T) {
	_, ada := startWithDocument(t)
	setOnVersion1 := func(key, text string) *Reply {
		session := ada.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
		return ada.Do("POST /pages/doc/craft/edits", with(setting(key, text), "sessionId", session, "baseVersion", "1"))
	}
	setOnVersion1("a", "9").Want(200)
	setOnVersion1("a", "9").Want(409, "precondition_failed")
	setOnVersion1("b", "9").Want(200)
}

func TestTheHostFindsTheAimOfAnEngineThatNamesNone(t *testing.T) {
	t.Parallel()
	notes := hosttest.Notes(t)
	module := bytes.ReplaceAll(notes.Module(), []byte("aimed"), []byte("other"))
	silent, err := craftpkg.New(*notes.Manifest, map[string][]byte{craftpkg.ModuleName: module})
	pkgtest.Expect(t, err)
	ada := hosttest.Start(t, silent).Add("ada", "member")
	create(ada, "doc")
	setOnVersion1 := func(keys ...string) *Reply {
		var commands []J
		for _, key := range keys {
			commands = append(commands, J{"kind": "set", "key": key, "text": "9"})
		}
		session := ada.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
		return ada.Do("POST /pages/doc/craft/edits", J{"commands": commands, "sessionId": session, "baseVersion": "1"})
	}
	setOnVersion1("a", "b").Want(200)
	setOnVersion1("a").Want(409, "precondition_failed")
	setOnVersion1("a", "c").Want(409, "precondition_failed")
	setOnVersion1("d", "e").Want(200)
	export(ada).Holds("a=9\nb=9\nd=9\ne=9\n")
}

func TestAReceiptKeepsTheEnginesResult(t *testing.T) {
	_, ada := startWithDocument(t)
	set(ada, "a", "1").Want(200).Has("result", nil)
	same := J{"kind": "set", "key": "a", "text": "1"}
	for attempt, commands := range map[string][]J{"unchanged": {same}, "written": {same, {"kind": "set", "key": "b", "text": "2"}}} {
		for range 2 {
			ada.Do("POST /pages/doc/craft/edits", J{"commands": commands, "attemptId": attempt}).Want(200).Has("result", J{"same": true})
		}
	}
	verify(ada).Has("ok", true)
}
