package agent_test

import (
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type J = hosttest.JSON

var with = hosttest.With

// site is a host with the agent "scribe", on which ada owns "doc" and bob may write to it.
type site struct {
	*hosttest.Host
	ada, bob *hosttest.Person
}

func notesSite(t *testing.T) site {
	t.Parallel()
	return furnish(hosttest.Start(t, hosttest.Notes(t)), "applicationId=notes&fileName=a.txt", "a=first")
}

func sheetSite(t *testing.T) site {
	t.Parallel()
	return furnish(hosttest.Start(t, hosttest.Build(t, "packages/sheet")), "applicationId=sheet&fileName=a.csv", "rent,10\nfood,20\ntotal,=B1+B2\n")
}

func furnish(h *hosttest.Host, source, content string) site {
	s := site{h, h.Add("ada", "member"), h.Add("bob", "member")}
	h.Owner.Do("POST /agents", J{"slug": "scribe", "name": "Scribe"}).Want(201)
	h.Owner.Do("POST /agents/enable", nil).Want(204)
	s.ada.Do("POST /documents?slug=doc&"+source, content).Want(201)
	s.ada.Do("PUT /pages/doc/grants", J{"subject_type": "user", "subject": s.bob.Email, "level": "write"}).Want(200)
	return s
}

// task starts a task for the targets, or with none, for the whole document.
func (s site) task(by *hosttest.Person, targets ...string) *hosttest.Agent {
	return s.Agent(by.Do("POST /pages/doc/craft/tasks", J{"agent": "scribe", "whole_document": len(targets) == 0, "targets": targets, "instruction": "Tidy up."}))
}

func (s site) export(name string) *hosttest.Reply {
	return s.ada.Do("GET /pages/doc/craft/export?fileName="+name, nil).Want(200)
}

func (s site) revokeBob() {
	s.ada.Do("DELETE /pages/doc/grants?subject_type=user&subject="+s.bob.Email, nil).Want(200)
}

func admitted(p *hosttest.Person) *hosttest.Person {
	return p.With("X-Craft-Session", p.Do("POST /pages/doc/craft/sessions", J{}).Want(201).Text("session_token"))
}

func set(key, text string) J { return J{"kind": "set", "key": key, "text": text} }

func setCell(cell, input string) J {
	return J{"kind": "cell.set", "sheet": "Sheet1", "cell": cell, "input": input}
}

func edit(p *hosttest.Person, commands ...J) *hosttest.Reply {
	return p.Do("POST /pages/doc/craft/edits", J{"commands": commands})
}

func change(id string, base any, commands ...J) J {
	return J{"request_id": id, "base_version": base, "commands": commands}
}

// acquired takes the lease, and returns a function that applies a change under it.
func acquired(a *hosttest.Agent) func(J) *hosttest.Reply {
	generation := a.Call("craft_acquire", nil).Want(200).Text("generation")
	return func(change J) *hosttest.Reply { return a.Call("craft_apply", with(change, "generation", generation)) }
}
