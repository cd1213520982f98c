package agent_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func propose(a *hosttest.Agent, id string, base any, commands ...J) string {
	return "/pages/doc/craft/proposals/" + a.Call("craft_propose", change(id, base, commands...)).Want(200).Text("id")
}

func TestAcceptingIsThePersonsOwnFencedSave(t *testing.T) {
	s := notesSite(t)
	a, ada, bob := s.task(s.ada), admitted(s.ada), admitted(s.bob)
	events := bob.Listen("/pages/doc/craft/events")
	bob.Do("POST /pages/doc/craft/lease/acquire", J{}).Want(200)
	offered, rival := propose(a, "one", "1", set("a", "offered")), propose(a, "two", "1", set("a", "rival"))
	if propose(a, "one", "1", set("a", "offered")) != offered {
		t.Error("a repeat made another proposal")
	}
	events.Await("proposals", `"open":2`)
	s.ada.Do("GET /pages/doc/craft/tasks/"+a.TaskID, nil).Has("outcome", "proposal")
	bob.Do("GET "+offered+"/diff", nil).Want(200, "<del>first</del><ins>offered</ins>")

	ada.Do("POST "+offered+"/accept", J{}).Want(409).Has("holder_kind", "human")
	bob.Do("POST "+offered+"/accept", J{"generation": "1"}).Want(200).Has("receipt.version", "2", "proposal.state", "accepted", "proposal.decided_by", s.bob.ID)
	s.export("a.txt").Holds("a=offered\n")
	s.ada.Do("GET /pages/doc/craft/history", nil).Want(200, a.TaskID, "Scribe", s.bob.ID)
	bob.Do("POST "+offered+"/accept", J{"generation": "1"}).Want(409).Has("code", "already_decided")
	bob.Do("POST "+offered+"/reject", nil).Want(409).Has("code", "already_decided")
	bob.Do("GET /pages/doc/craft/proposals", nil).Want(200, `"state":"stale"`)
	bob.Do("POST "+rival+"/accept", J{"generation": "1"}).Want(409).Has("code", "stale")
	s.ada.Do("POST /pages/doc/craft/verify", nil).Has("ok", true)
}

func TestAProposalOutlastsAVersionThatOnlyRepeatsItsBase(t *testing.T) {
	s := notesSite(t)
	a := s.task(s.ada)
	offered := propose(a, "one", "1", set("b", "offered"))
	s.bob.Do("POST /pages/doc/craft/replace?fileName=a.txt", "a=other").Want(200)
	a.Call("craft_propose", change("two", "1", set("b", "late"))).Want(409).Has("error", "precondition_failed")
	admitted(s.ada).Do("GET /pages/doc/craft/proposals", nil).Has("proposals.0.state", "stale")
	admitted(s.ada).Do("GET "+offered+"/diff", nil).Want(200, "offered").Has("version", "1", "drawn", nil)
	s.ada.Do("POST /pages/doc/craft/restore", J{"version": "1"}).Want(200)
	edit(s.bob, set("a", "changed")).Want(200)
	admitted(s.ada).Do("POST "+offered+"/accept", J{}).Want(200).Has("receipt.version", "5")
	s.export("a.txt").Holds("a=changed\nb=offered\n")
}

func TestProposalsOnASharedWorkbook(t *testing.T) {
	s := sheetSite(t)
	window := s.bob.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
	a, ada := s.task(s.ada), admitted(s.ada)
	offered := propose(a, "one", "1", setCell("B1", "15"))
	ada.Do("GET "+offered+"/diff", nil).Want(200, "B1", "15")
	ada.Do("POST "+offered+"/accept", J{}).Want(200)
	s.export("a.csv").Holds("rent,15\nfood,20\ntotal,35\n")
	s.bob.Do("GET /pages/doc/craft/commits?since=1", nil).Want(200).Has("head", "2")
	s.bob.Do("DELETE /pages/doc/craft/editor-sessions/"+window, nil).Want(204)
}

func TestOpenProposalsAreLimitedApartFromHistory(t *testing.T) {
	s := notesSite(t)
	a, ada := s.task(s.ada), admitted(s.ada)
	before := string(s.Owner.Do("GET /quotas", nil).Body)
	var last string
	for i := range 16 {
		last = propose(a, fmt.Sprint(i), "1", set("a", fmt.Sprint(i)))
	}
	s.Owner.Do("GET /quotas", nil).Want(200, before)
	a.Call("craft_propose", change("more", "1", set("a", "more"))).Want(429).Has("error", "too_many_proposals")
	ada.Do("POST "+last+"/reject", nil).Want(200).Has("state", "rejected")
	propose(a, "room", "1", set("a", "more"))

	edit(s.ada, set("a", "moved on")).Want(200)
	propose(a, "after", "2", set("a", "stale ones make room"))
	s.Tamper(`UPDATE proposals SET size = 4 * 1024 * 1024 WHERE base_version = 1`)
	a.Call("craft_propose", change("big", "2", set("a", "big"))).Want(413).Has("error", "proposal_allowance_full")
	s.ada.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "2"}).Want(200)
	propose(a, "compacted", "2", set("a", "big"))
}

func TestALaterEditorCannotReadWhatWasTurnedDownBefore(t *testing.T) {
	s := notesSite(t)
	a, ada := s.task(s.ada), admitted(s.ada)
	rejected, open := propose(a, "one", "1", set("a", "private")), propose(a, "two", "1", set("a", "waiting"))
	ada.Do("POST "+rejected+"/reject", nil).Want(200)
	s.Clock.Advance(time.Second)
	granted := s.Add("granted", "member")
	ada.Do("PUT /pages/doc/grants", J{"subject_type": "user", "subject": granted.Email, "level": "write"}).Want(200)
	granted = admitted(granted)
	granted.Do("GET "+rejected+"/diff", nil).Want(404)
	granted.Do("GET "+open+"/diff", nil).Want(200, "waiting")
	admitted(s.bob).Do("GET "+rejected+"/diff", nil).Want(200, "private")

	ada.Do("PUT /pages/doc/grants", J{"subject_type": "workspace", "level": "write"}).Want(200)
	admitted(s.ada).Do("POST "+open+"/reject", nil).Want(200)
	s.Clock.Advance(time.Second)
	admitted(granted).Do("GET "+open+"/diff", nil).Want(200, "waiting")
	admitted(s.Add("joined", "member")).Do("GET "+open+"/diff", nil).Want(404)
}

func TestAStaleProposalHoldsBackNoUpgrade(t *testing.T) {
	t.Parallel()
	newer := hosttest.Notes(t)
	older := hosttest.Rebuilt(t, newer, func(m *hosttest.Manifest) { m.Version = "0.9.0" })
	s := furnish(hosttest.Start(t, older, newer), "applicationId=notes&fileName=a.txt", "a=first")
	propose(s.task(s.ada), "one", "1", set("a", "offered"))
	s.ada.Do("POST /pages/doc/craft/tasks/cancel", J{}).Want(200)
	s.Tamper(`UPDATE packages SET development = FALSE`)
	s.Tamper(`UPDATE applications SET default_pin = $1`, newer.Pin)
	s.ada.Do("GET /pages/doc/craft/upgrade", nil).Has("reason", "in_use")
	edit(s.bob, set("b", "elsewhere")).Want(200)
	s.ada.Do("GET /pages/doc/craft/upgrade", nil).Has("reason", "in_use")
	s.bob.Do("POST /pages/doc/craft/replace?fileName=a.txt", "a=changed").Want(200)
	s.ada.Do("GET /pages/doc/craft/upgrade", nil).Want(200).Has("reason", "queued")
}

func TestOnlyProposalsThatSomeoneMayReadAreAnnouncedToThem(t *testing.T) {
	s := notesSite(t)
	a := s.task(s.ada)
	propose(a, "early", "1", set("a", "early"))
	edit(s.bob, set("b", "meanwhile")).Want(200)
	late := s.Add("late", "member")
	s.ada.Do("PUT /pages/doc/grants", J{"subject_type": "user", "subject": late.Email, "level": "write"}).Want(200)
	propose(a, "later", "2", set("c", "later"))
	admitted(late).Listen("/pages/doc/craft/events").Await("proposals").Has("open", 1)
	admitted(s.ada).Listen("/pages/doc/craft/events").Await("proposals").Has("open", 2)
}
