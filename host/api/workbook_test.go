package api_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func cell(address, input string) J {
	return J{"kind": "cell.set", "sheet": "Sheet1", "cell": address, "input": input}
}

var sheetStage = stage{"packages/sheet", "sheet", "first.csv", func(text string) J { return J{"commands": []J{cell("A1", text)}} }, false}

var workbookRows = []row{
	{"GET /pages/doc/workbook", privateReaders, 200, secret, nil},
	{"GET /pages/doc/workbook/commits?since=2", privateReaders, 200, secret, nil},
	{"GET /pages/doc/workbook/operations/other", privateReaders, 404, "no attempt of yours", nil},
	{"POST /pages/doc/workbook/sessions", editors, 201, `"protocol":1`, just(J{})},
	{"DELETE /pages/doc/workbook/sessions/ws_none", editors, 404, "no such editor session", nil},
	{"POST /pages/doc/workbook/editors", managers, 200, `"editor":"member@example.com"`, just(J{"editor": "member@example.com", "publish": true})},
	{"POST /pages/doc/workbook/operations", editors, 200, `"rev":4`, func(s *scene) any { return importing(s.people[owner], "import-1", 3, 1) }},
	{"POST /pages/doc/workbook/edits", editors, 200, `"rev":4`, func(s *scene) any {
		session := &window{id: "ws_none"}
		if s.allowed {
			session = openWindow(s.caller.Person)
		}
		return session.packet(3, cell("B2", "new"))
	}},
}

func TestWorkbookRoutesForEveryCaller(t *testing.T) { tryEveryCaller(t, workbookRows, sheetStage) }

// importing is the request that imports the present content of "doc".
func importing(p *Person, id string, base, generation int) J {
	var head struct{ Snapshot json.RawMessage }
	_ = json.Unmarshal(p.Do("GET /pages/doc/workbook", nil).Want(200).Body, &head)
	return J{"mutation_id": id, "mandate_id": "human-import", "base_rev": base, "generation": generation, "command": J{"kind": "import", "snapshot": head.Snapshot}}
}

// window is an editor session on "doc".
type window struct {
	*Person
	id    string
	edits int
}

func openWindow(p *Person) *window {
	return &window{Person: p, id: p.Do("POST /pages/doc/workbook/sessions", J{}).Want(201).Text("session_id")}
}

func (w *window) packet(base int, ops ...J) J {
	w.edits++
	return J{"session_id": w.id, "mutation_id": fmt.Sprintf("%s:%d", w.id, w.edits), "base_rev": base, "generation": 1, "ops": ops}
}

func (w *window) send(packet J) *Reply { return w.Do("POST /pages/doc/workbook/edits", packet) }

func (w *window) edit(base int, ops ...J) *Reply { return w.send(w.packet(base, ops...)) }

// startWithWorkbook runs a host on which ada owns a workbook at revision 1, and bob may edit it.
func startWithWorkbook(t *testing.T) (h *hosttest.Host, ada, bob *window) {
	t.Helper()
	t.Parallel()
	h = hosttest.Start(t, hosttest.Build(t, "packages/sheet"))
	owner := h.Add("ada", "member")
	owner.Do("POST /documents?applicationId=sheet&slug=doc&fileName=b.csv", "c,3\na,1\nb,2\nsum,=SUM(B1:B3)\n").Want(201)
	return h, openWindow(owner), openWindow(addEditor(h, owner, "bob"))
}

func exportCSV(p *Person) *Reply { return p.Do("GET /pages/doc/craft/export?fileName=out.csv", nil) }

func csvOf(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

func TestWorkbookIsCreatedThenImported(t *testing.T) {
	_, ada, _ := startWithWorkbook(t)
	id := ada.Do("POST /workbooks", J{"slug": "book", "name": "Book"}).Want(201).Text("page_id")
	ada.Do("POST /workbooks", J{"slug": "book", "name": "Book"}).Want(200).Has("page_id", id)
	ada.Do("POST /workbooks", J{"slug": "book", "name": "Other"}).Want(409)
	ada.Do("POST /workbooks", J{"slug": "doc", "name": "doc"}).Want(409)
	ada.Do("GET /pages/book/workbook", nil).Want(404)

	first := importing(ada.Person, "import-1", 0, 0)
	ada.Do("POST /pages/book/workbook/operations", with(first, "command", J{"kind": "import", "snapshot": J{"sheets": []J{}}})).Want(422)
	receipt := ada.Do("POST /pages/@"+id+"/workbook/operations", first).Want(200).Has("rev", 1, "generation", 1, "durability", "node")
	ada.Do("POST /pages/book/workbook/operations", first).Want(200, string(receipt.Body))
	ada.Do("POST /pages/book/workbook/operations", with(first, "mutation_id", "import-2")).Want(409).Has("error", "precondition_failed", "snapshot_required", true)
	ada.Do("POST /pages/book/workbook/operations", with(first, "base_rev", 1, "generation", 1)).Want(409).Has("error", "conflict")
	ada.Do("POST /pages/book/workbook/operations", importing(ada.Person, "import-2", 1, 0)).Want(409).Has("snapshot_required", true)
	ada.Do("POST /pages/book/workbook/operations", importing(ada.Person, "import-2", 1, 1)).Want(200).Has("rev", 2)
	ada.Do("GET /pages/book/workbook", nil).Has("rev", 2, "generation", 1, "structure_rev", 2)
	ada.Do("GET /pages/book/workbook/operations/import-1", nil).Has("receipt.rev", 1, "head_rev", 2, "delivery", "sent")

	for i := range 5 {
		ada.Do("POST /workbooks", J{"slug": fmt.Sprint("empty-", i), "name": "Empty"}).Want(201)
	}
	ada.Do("POST /workbooks", J{"slug": "one-more", "name": "Empty"}).Want(429)
	ada.Do("GET /pages/one-more", nil).Want(404)
}

func TestEditsConflictByCell(t *testing.T) {
	_, ada, bob := startWithWorkbook(t)
	ada.edit(1, cell("B1", "30")).Want(200).Has("rev", 2, "effects", []J{{"scope": "Sheet1", "box": []int{1, 2, 1, 2}}})
	bob.edit(1, cell("B2", "10")).Want(200).Has("rev", 3)
	ada.edit(1, cell("B1", "300")).Want(200).Has("rev", 4)

	bob.edit(1, cell("B3", "lost"), cell("B1", "7")).Want(409).Has("error", "precondition_failed", "head_rev", 4, "snapshot_required", false,
		"conflicts", []J{{"sheet": "Sheet1", "cell": "B1", "input": "300", "rev": 4, "actor_label": "ada"}})
	openWindow(ada.Person).edit(3, cell("B1", "7")).Want(409).Has("conflicts.0.rev", 4)
	bob.edit(4, cell("B3", "lost"), cell("nowhere", "7")).Want(422, "command 2")
	exportCSV(ada.Person).Holds(csvOf("c,300", "a,10", "b,2", "sum,312"))
	verify(ada.Person).Has("ok", true)
}

func TestEditFromBeforeARearrangementIsRefused(t *testing.T) {
	for name, command := range map[string]J{
		"insert": {"kind": "rows.insert", "sheet": "Sheet1", "row": 1, "count": 1},
		"sort":   {"kind": "range.sort", "sheet": "Sheet1", "range": "A1:B3", "keys": []J{{"column": "A"}}},
		"rename": {"kind": "sheet.rename", "sheet": "Sheet1", "name": "Renamed"},
	} {
		t.Run(name, func(t *testing.T) {
			_, ada, bob := startWithWorkbook(t)
			ada.edit(1, J{"kind": "sheet.add", "name": "Other"}).Want(200)
			ada.edit(2, command).Want(200).Has("rev", 3)
			bob.edit(2, cell("B2", "meant for a")).Want(409).Has("snapshot_required", true)
			bob.edit(2, with(cell("A1", "=Sheet1!B2"), "sheet", "Other")).Want(409).Has("snapshot_required", true)
			bob.edit(2, with(cell("A1", "unrelated"), "sheet", "Other")).Want(200).Has("rev", 4)
			bob.Do("GET /pages/doc/workbook/commits?since=2", nil).Has("commits.0.kind", "snapshot", "commits.1.kind", "cells")
		})
	}
}

func TestEditFromBeforeAWiderChangeIsRefused(t *testing.T) {
	onOther := func(command J) J { return with(command, "sheet", "Other") }
	name := J{"kind": "name.set", "name": "Rate", "formula": "=2"}
	_, ada, bob := startWithWorkbook(t)
	ada.edit(1, J{"kind": "sheet.add", "name": "Other"}, onOther(cell("A1", "=Sheet1!B2"))).Want(200)
	for i, command := range []J{
		{"kind": "rows.insert", "sheet": "Sheet1", "row": 1},
		name,
		{"kind": "workbook.set", "settings": J{"time_zone": "Europe/Prague"}},
		{"kind": "protection.set", "protected": true},
		{"kind": "protection.set", "sheet": "Other", "protected": true},
	} {
		ada.edit(2+i, command).Want(200)
		bob.edit(2+i, onOther(cell("C3", "late"))).Want(409).Has("snapshot_required", true)
	}
	ada.edit(7, cell("D1", "x")).Want(200)
	bob.edit(7, with(name, "formula", "=3")).Want(409)
}

func TestARearrangementIsReportedAsItsWholeSheet(t *testing.T) {
	h, ada, _ := startWithWorkbook(t)
	pushes := admit(ada.Person).Listen("/pages/doc/craft/events")
	sheet1 := []J{{"scope": "Sheet1"}}
	insert := J{"kind": "rows.insert", "sheet": "Sheet1", "row": 1}
	for i, step := range []struct{ ops, effects []J }{
		{[]J{{"kind": "range.sort", "sheet": "Sheet1", "range": "A1:B3", "keys": []J{{"column": "A"}}}}, sheet1},
		{[]J{insert, cell("A1", "heading")}, sheet1},
		{[]J{{"kind": "rows.delete", "sheet": "Sheet1", "row": 1}}, sheet1},
		{[]J{{"kind": "range.move", "sheet": "Sheet1", "range": "A1", "to": "D1"}}, sheet1},
		{[]J{{"kind": "name.set", "name": "Total", "formula": "=Sheet1!$B$4"}}, []J{{"scope": ""}}},
		{[]J{{"kind": "sheet.rename", "sheet": "Sheet1", "name": "New"}}, []J{{"scope": "Sheet1"}, {"scope": "New"}}},
	} {
		receipt := ada.edit(i+1, step.ops...).Want(200).Has("effects", step.effects, "moves", nil)
		ada.Do("GET /pages/doc/workbook/operations/"+receipt.Text("mutation_id"), nil).Has("receipt.effects", step.effects)
		pushes.Await("workbook.committed").Has("rev", i+2, "kind", "cells", "cells", 0)
	}

	h.Owner.Do("POST /agents/enable", nil).Want(204)
	h.Owner.Do("POST /agents", J{"slug": "helper"}).Want(201)
	task := ada.Do("POST /pages/doc/craft/tasks", J{"agent": "helper", "whole_document": true}).Want(202)
	agent := h.Agent(task)
	apply := func(id string, base int, command J) *Reply {
		request := J{"mutation_id": id, "base_rev": base, "command": with(command, "sheet", "New"), "read_set": J{}}
		return agent.Call("workbook_apply", J{"request": request})
	}
	ada.edit(7, with(insert, "sheet", "New")).Want(200)
	apply("late", 7, cell("B2", "meant for another row")).Want(409).Has("snapshot_required", true)
	apply("insert", 8, insert).Want(200).Has("effects", []J{{"scope": "New"}})
}

func TestEditsThatCanNeverApplyAskForASnapshot(t *testing.T) {
	_, ada, bob := startWithWorkbook(t)
	bob.edit(2, cell("C1", "ahead")).Want(409).Has("snapshot_required", true, "head_rev", 1)
	bob.edit(0, cell("C1", "behind")).Want(409).Has("snapshot_required", true)
	bob.send(with(bob.packet(1, cell("C1", "x")), "generation", 2)).Want(409).Has("snapshot_required", true)
	ada.Do("POST /pages/doc/workbook/operations", importing(ada.Person, "import-1", 1, 1)).Want(200)
	bob.edit(1, cell("C1", "before the import")).Want(409).Has("snapshot_required", true)
	for i := range 257 {
		ada.edit(2+i, cell("D1", fmt.Sprint(i))).Want(200)
	}
	bob.edit(2, cell("C1", "257 behind")).Want(409).Has("snapshot_required", true)
	bob.edit(3, cell("C1", "256 behind")).Want(200)
}

func TestRepeatedEditGetsItsFirstReceipt(t *testing.T) {
	_, ada, bob := startWithWorkbook(t)
	packet := ada.packet(1, cell("C1", "=RAND()"))
	receipt := ada.send(packet).Want(200)
	bob.edit(2, cell("C1", "later")).Want(200)
	ada.send(packet).Want(200, string(receipt.Body))
	ada.send(with(packet, "ops", []J{cell("C1", "other")})).Want(409).Has("error", "conflict")
	ada.send(with(packet, "mutation_id", "ws_other:1")).Want(400, "mutation_id")
	ada.Do("GET /pages/doc/workbook/operations/"+ada.id+":1", nil).Has("receipt.rev", 2, "head_rev", 3)
	bob.Do("GET /pages/doc/workbook/operations/"+ada.id+":1", nil).Want(404)
}

func TestEditorSessionsEnd(t *testing.T) {
	h, ada, bob := startWithWorkbook(t)
	heartbeat := func(w *window) *Reply { return w.Do("POST /pages/doc/workbook/sessions", J{"session_id": w.id}) }
	expiry := heartbeat(ada).Want(200).Has("actor_label", "ada", "rev", 1, "bundle_digest", "").Text("expires_at")
	h.Clock.Advance(4 * time.Minute)
	heartbeat(ada).Has("expires_at", expiry)
	h.Clock.Advance(10 * time.Minute)
	ada.edit(1, cell("C1", "renews")).Want(200)
	h.Clock.Advance(2 * time.Minute)
	heartbeat(ada).Want(200)
	bob.edit(2, cell("C2", "idle")).Want(409).Has("error", "editor_session_expired")
	for range 12 * 6 {
		h.Clock.Advance(10 * time.Minute)
		heartbeat(ada)
	}
	heartbeat(ada).Want(409, "editor_session_expired")

	ada, bob = openWindow(ada.Person), openWindow(bob.Person)
	(&window{Person: bob.Person, id: ada.id}).edit(2, cell("C2", "not his")).Want(404)
	otherToken := h.WithToken(ada.Do("POST /tokens", J{"name": "other"}).Text("token"))
	(&window{Person: otherToken, id: ada.id}).edit(2, cell("C2", "other token")).Want(409, "editor_session_expired")
	otherToken.Do("DELETE /pages/doc/workbook/sessions/"+ada.id, nil).Want(200)
	ada.Do("DELETE /pages/doc/workbook/sessions/"+ada.id, nil).Want(200)
	ada.edit(2, cell("C2", "closed")).Want(409, "editor_session_expired")

	revoke(ada.Person, bob.Person)
	bob.edit(2, cell("C2", "revoked")).Want(404)
	grant(ada.Person, bob.Person, "write")
	bob.edit(2, cell("C2", "granted again")).Want(409, "editor_session_expired")

	for range 32 {
		openWindow(bob.Person)
	}
	if wait := bob.Do("POST /pages/doc/workbook/sessions", J{}).Want(429).Has("error", "too_many_editor_sessions").Header.Get("Retry-After"); wait != "900" {
		t.Errorf("Retry-After is %q", wait)
	}
	ada.Do("POST /pages/doc/workbook/sessions", J{"protocol": 2}).Want(400, "protocol")
}

func TestSharedSessionsYieldToTheExclusiveLease(t *testing.T) {
	h, ada, bob := startWithWorkbook(t)
	holder := holding(ada.Person)
	bob.edit(1, cell("C1", "x")).Want(409).Has("error", "lease_held", "holder.display_name", "ada")
	holder.lease("release").Want(200)
	bob.edit(1, cell("C1", "x")).Want(200)

	h.Owner.Do("PATCH /quotas", J{"document_limit": "1"}).Want(200)
	bob.edit(2, cell("C1", "y")).Want(429).Has("error", "quota_exceeded")
	exportCSV(bob.Person).Holds(csvOf("c,3,x", "a,1,", "b,2,", "sum,6,"))
}

func TestFeedAndPushFollowEdits(t *testing.T) {
	h, ada, _ := startWithWorkbook(t)
	ada.edit(1, cell("B1", "before carol")).Want(200)
	carol := h.Add("carol", "member")
	ada.Do("POST /pages/doc/workbook/editors", J{"editor": carol.Email}).Want(200).Has("editor_user_id", carol.ID, "published", false, "published_rev", 2)
	pushes := admit(carol).Listen("/pages/doc/craft/events")
	ada.edit(2, cell("B1", "private"), cell("B2", "5")).Want(200)
	pushes.Await("workbook.committed").Has("rev", 3, "generation", 1, "kind", "cells", "cells", 2).Lacks("private")

	carol.Do("GET /pages/doc/workbook/commits?since=2", nil).Has("head_rev", 3, "min_since", 2, "commits", []J{{
		"rev": 3, "kind": "cells", "actor_label": "ada", "own": false,
		"ops": []J{{"sheet": "Sheet1", "cell": "B1", "input": "private"}, {"sheet": "Sheet1", "cell": "B2", "input": "5"}},
	}})
	ada.Do("GET /pages/doc/workbook/commits?since=0&limit=2", nil).
		Has("min_since", 0, "commits.#", 2, "commits.0.kind", "snapshot", "commits.1.own", true, "commits.1.mutation_id", ada.id+":1", "commits.1.session_id", ada.id)
	carol.Do("GET /pages/doc/workbook/commits?since=0", nil).Want(410).Has("error", "snapshot_required", "head_rev", 3, "generation", 1, "min_since", 2)
	ada.Do("GET /pages/doc/workbook/commits?since=4", nil).Want(410)
	ada.Do("GET /pages/doc/workbook/commits?since=0&limit=201", nil).Want(400, "limit")
	ada.Do("GET /pages/doc/workbook/commits", nil).Want(400, "since is required")
}

func TestFiftyClientsCountToTheirAcknowledgements(t *testing.T) {
	h, first, _ := startWithWorkbook(t)
	first.edit(1, cell("A1", "0")).Want(200)
	ada, bob := first.Person, addEditor(h, first.Person, "counter")
	read := func(p *Person) *Reply {
		return p.Do("POST /pages/doc/craft/query", J{"query": J{"kind": "cell.get", "sheet": "Sheet1", "cell": "A1"}}).Want(200)
	}
	var acknowledged atomic.Int64
	var clients sync.WaitGroup
	for number := range 50 {
		clients.Go(func() {
			p := []*Person{ada, bob}[number%2]
			session := p.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
			for round := range 10 {
				seen := read(p)
				commands := []J{{"kind": "cell.set", "sheet": "Sheet1", "cell": "A1", "input": seen.Get("result.value").(float64) + 1}}
				if round%2 == 1 {
					// A batch that changes something else must not get by on that.
					commands = append(commands, J{"kind": "cell.set", "sheet": "Sheet1", "cell": fmt.Sprint("C", number+1), "input": round})
				}
				reply := p.Do("POST /pages/doc/craft/edits", J{"commands": commands, "sessionId": session, "baseVersion": seen.Text("version")})
				if reply.Status == 200 {
					acknowledged.Add(1)
				} else {
					reply.Want(409, "precondition_failed")
				}
			}
		})
	}
	clients.Wait()
	read(ada).Has("result.value", acknowledged.Load())
	if acknowledged.Load() == 0 {
		t.Error("no edit was acknowledged")
	}
}
