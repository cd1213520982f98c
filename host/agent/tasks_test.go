package agent_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/clock"
)

func TestATaskNeedsConsentAndAnAdminsWord(t *testing.T) {
	s := notesSite(t)
	start := func(consent J) *hosttest.Reply { return s.ada.Do("POST /pages/doc/craft/tasks", consent) }
	start(J{"agent": "scribe"}).Want(400, "either whole_document")
	start(J{"agent": "scribe", "whole_document": true, "targets": []string{"a"}}).Want(400, "either whole_document")
	start(J{"agent": "nobody", "whole_document": true}).Want(404)
	running := s.task(s.ada)
	s.Owner.Do("POST /agents/disable", nil).Want(204)
	start(J{"agent": "scribe", "whole_document": true}).Want(503, "crafthost agents enable")
	s.Owner.Do("POST /agents/enable", nil).Want(204)
	wantEnded(t, s, running, "revoked")
}

func wantEnded(t *testing.T, s site, a *hosttest.Agent, status string) {
	t.Helper()
	if _, err := agent.Connect(t.Context(), s.URL, a.Token); err == nil {
		t.Error("the credential still works")
	}
	s.ada.Do("GET /pages/doc/craft/tasks/"+a.TaskID, nil).Want(200).Has("status", status)
}

func TestAnAgentEditsAndHistoryNamesIt(t *testing.T) {
	s := notesSite(t)
	a := s.task(s.ada)
	s.ada.Do("GET /pages/doc/craft/tasks/"+a.TaskID, nil).Has("status", "queued", "outcome", nil)
	a.Call("craft_read", nil).Want(200).Has("instruction", "Tidy up.", "whole_document", true, "version", "1")
	a.Call("craft_read", J{"query": J{"kind": "get", "key": "a"}}).Want(200).Has("result.text", "first")
	apply := acquired(a)
	admitted(s.bob).Do("POST /pages/doc/craft/lease/acquire", J{}).Want(409).Has("holder_kind", "agent")
	admitted(s.ada).Do("GET /pages/doc/craft/lease", nil).Has("holder.run_id", a.TaskID, "can_stop_agent", true)
	apply(change("one", "1", set("a", "second"))).Want(200).Has("version", "2")
	s.export("a.txt").Holds("a=second\n")
	s.ada.Do("GET /pages/doc/craft/history", nil).Want(200, a.TaskID, "Scribe", s.ada.ID)
	s.ada.Do("GET /pages/doc/craft/tasks/"+a.TaskID, nil).Has("status", "running", "outcome", "saved", "last_committed_receipt.version", "2", "calls.#", 4)
	s.bob.Do("GET /pages/doc/craft/tasks/"+a.TaskID, nil).Want(404)
	s.bob.Do("POST /pages/doc/craft/tasks/cancel", J{"id": a.TaskID}).Want(404)

	s.ada.Do("POST /pages/doc/craft/tasks/cancel", J{}).Want(200).Has("lease_retired", true)
	wantEnded(t, s, a, "stopped")
	edit(s.bob, set("a", "third")).Want(200)
}

func TestATaskEndsAfterAnHour(t *testing.T) {
	s := notesSite(t)
	a := s.task(s.ada)
	s.Clock.Advance(59 * time.Minute)
	a.Call("craft_read", nil).Want(200)
	s.Clock.Advance(time.Minute)
	wantEnded(t, s, a, "expired")
}

func TestATaskEndsWithWhatItRestsOn(t *testing.T) {
	s := notesSite(t)
	token := s.ada.Do("POST /tokens", J{"name": "laptop"}).Want(201)
	byToken, byAgent := s.task(s.WithToken(token.Text("token"))), s.task(s.ada)
	s.ada.Do("DELETE /tokens/"+token.Text("id"), nil).Want(204)
	wantEnded(t, s, byToken, "revoked")
	byAgent.Call("craft_read", nil).Want(200)
	s.Owner.Do("DELETE /agents/scribe", nil).Want(204)
	wantEnded(t, s, byAgent, "revoked")
}

func TestCredentialsKeepToTheirOwnDoor(t *testing.T) {
	s := notesSite(t)
	asAgent := s.Stranger().With("Authorization", "Bearer "+s.task(s.ada).Token)
	for _, request := range []string{"GET /auth/me", "GET /pages", "PUT /pages/doc/craft/shared", "GET /pages/doc/craft/export?fileName=a.txt"} {
		asAgent.Do(request, nil).Want(403, "only with the MCP tools")
	}
	asAgent.Do("PUT /pages/doc/grants", J{"subject_type": "workspace", "level": "read"}).Want(403)
	if _, err := agent.Connect(t.Context(), s.URL, s.ada.Do("POST /tokens", J{"name": "mine"}).Text("token")); err == nil || !strings.Contains(err.Error(), "craft task start") {
		t.Errorf("a person's token gave %v", err)
	}
}

func TestAnAdminsRoleIsNotLent(t *testing.T) {
	s := notesSite(t)
	s.Owner.Do("PATCH /users/"+s.bob.Email, J{"role": "admin"}).Want(200)
	a := s.task(s.bob)
	s.revokeBob()
	s.bob.Do("GET /pages/doc/craft/export?fileName=a.txt", nil).Want(200)
	if reply := a.Call("craft_read", J{"query": J{"kind": "get", "key": "a"}}).Lacks("first"); reply.Status == 200 {
		t.Error("the agent still reads")
	}
}

func TestOnlyWhatIsMarkedForAgentsIsOffered(t *testing.T) {
	s := notesSite(t)
	a := s.task(s.ada)
	listed, err := a.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if tools, _ := json.Marshal(listed.Tools); len(listed.Tools) != 6 || strings.Count(string(tools), "Sets an entry's text.") != 1 || strings.Contains(string(tools), "misbehave") {
		t.Errorf("the tools are %s", tools)
	}
	acquired(a)(change("one", "1", J{"kind": "misbehave", "how": "trap"})).Want(422, "it has set, stamp").Has("error", "unknown_command")
	a.Call("craft_read", J{"query": J{"kind": "value", "region": J{"scope": "a"}}}).Want(422).Has("error", "unknown_query")
	a.Call("craft_read", J{"page": "other"}).Want(400, "unknown field")
}

func TestNullIsAnArgumentLeftOut(t *testing.T) {
	s := notesSite(t)
	s.task(s.ada).Call("craft_read", J{"query": nil, "version": nil, "offset": nil}).Want(200).Has("whole_document", true)
}

func TestALongReadComesInParts(t *testing.T) {
	s := notesSite(t)
	long := strings.Repeat("żółw ", 20_000)
	edit(s.ada, set("a", long)).Want(200)
	a := s.task(s.ada)
	var whole string
	for ask := (J{"query": J{"kind": "get", "key": "a"}, "offset": 0}); ask["offset"] != nil; {
		part := a.Call("craft_read", ask).Want(200)
		whole, ask = whole+part.Text("part"), with(ask, "offset", part.Get("next_offset"), "version", part.Get("version"))
		edit(s.ada, set("a", fmt.Sprint(len(whole)))).Want(200)
	}
	if whole != `{"text":"`+long+`"}` {
		t.Errorf("the parts make %d bytes", len(whole))
	}
	a.Call("craft_read", J{"query": J{"kind": "get", "key": "a"}, "version": "1"}).Want(404).Lacks("first")
}

// meddler is a clock that does something once, when an edit has passed the first fences and asks the time for its engine.
type meddler struct {
	clock.Clock
	act atomic.Pointer[func()]
}

func (m *meddler) Wall() clock.Time {
	if stack := string(debug.Stack()); strings.Contains(stack, "document.(*Service).draftEdit(") && !strings.Contains(stack, "store.(*Store).Read") {
		if act := m.act.Swap(nil); act != nil {
			(*act)()
		}
	}
	return m.Clock.Wall()
}

func TestRevokingThePersonDuringAnApplyCommitsNothing(t *testing.T) {
	for name, revoke := range map[string]func(site){
		"grant":      site.revokeBob,
		"suspension": func(s site) { s.Owner.Do("PATCH /users/"+s.bob.Email, J{"suspended": true}).Want(200) },
		"stop":       func(s site) { s.bob.Do("POST /pages/doc/craft/tasks/cancel", J{}).Want(200) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := hosttest.New(t, hosttest.Notes(t))
			meddling := &meddler{Clock: h.Clock}
			h.Config.Clock = meddling
			h.Run()
			h.Install(hosttest.Notes(t))
			s := furnish(h, "applicationId=notes&fileName=a.txt", "a=first")
			apply := acquired(s.task(s.bob))
			meddling.act.Store(new(func() { revoke(s) }))
			if reply := apply(change("one", "1", set("a", "late"))); reply.Status == 200 || meddling.act.Load() != nil {
				t.Fatalf("the apply gave %s", reply.Body)
			}
			s.export("a.txt").Holds("a=first\n")
			edit(s.ada, set("b", "next")).Want(200).Has("version", "2")
			s.export("a.txt").Holds("a=first\nb=next\n")
		})
	}
}

func TestARoutineIsSentTheTask(t *testing.T) {
	s := notesSite(t)
	sent := make(chan J, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var delivery J
		_ = json.NewDecoder(r.Body).Decode(&delivery)
		sent <- delivery
	}))
	defer receiver.Close()
	s.Owner.Do("POST /routines", J{"slug": "wake", "url": receiver.URL}).Want(201)
	s.Owner.Do("POST /agents", J{"slug": "remote", "routine": "wake"}).Want(201)
	started := s.ada.Do("POST /pages/doc/craft/tasks", J{"agent": "remote", "whole_document": true, "instruction": "Tidy up."}).Want(202).Has("sent", true)
	if delivery := <-sent; delivery["token"] != started.Text("token") || delivery["task"].(J)["instruction"] != "Tidy up." {
		t.Errorf("the routine got %v", delivery)
	}
	hosttest.Eventually(t, "the delivery to be noted", func() bool { return s.ada.Do("GET /pages/doc/craft/tasks", nil).Get("0.delivery") == "delivered" })
	if s.Count(`SELECT COUNT(*) FROM routine_runs WHERE message LIKE '%crafthost_task_%'`) > 0 {
		t.Error("the outbox stores the credential")
	}
	s.bob.Do("GET /pages/doc/runs", nil).Lacks("Tidy up.")
}
