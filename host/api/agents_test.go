package api_test

import (
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

var wholeDocument = J{"agent": "scribe", "whole_document": true}

var agentRows = []row{
	{"POST /pages/doc/craft/tasks", editors, 202, `"token":"crafthost_task_`, func(s *scene) any { s.allowAgents(); return wholeDocument }},
	{"GET /pages/doc/craft/tasks", editors, 200, `"status":"queued"`, withTask(nil)},
	{"GET /pages/doc/craft/tasks/made", editors, 200, `"status":"queued"`, withTask(nil)},
	{"POST /pages/doc/craft/tasks/cancel", editors, 200, `"stopped":true`, withTask(J{})},
	{"GET /pages/doc/craft/proposals", privateReaders, 200, `"state":"open"`, withProposal(nil)},
	{"GET /pages/doc/craft/proposals/made", privateReaders, 200, `"bytes"`, withProposal(nil)},
	{"GET /pages/doc/craft/proposals/made/diff", privateReaders, 200, "<del>" + secret, withProposal(nil)},
	{"POST /pages/doc/craft/proposals/made/accept", editors, 200, `"version":"4"`, withProposal(J{})},
	{"POST /pages/doc/craft/proposals/made/reject", editors, 200, `"state":"rejected"`, withProposal(nil)},
	{"POST /agents/enable", admins, 204, "", nil},
	{"POST /agents/disable", admins, 204, "", nil},
}

func TestAgentRoutesForEveryCaller(t *testing.T) { tryEveryCaller(t, agentRows, notesStage) }

func (s *scene) allowAgents() {
	s.people[admin].Do("POST /agents", J{"slug": "scribe"})
	s.people[admin].Do("POST /agents/enable", nil).Want(204)
}

func (s *scene) startTask(by *Person) *hosttest.Agent {
	s.allowAgents()
	return s.Agent(by.Do("POST /pages/doc/craft/tasks", wholeDocument))
}

// withTask gives an editor a task of their own. Anyone else is tried on the owner's.
func withTask(body any) func(*scene) any {
	return func(s *scene) any {
		by := s.people[owner]
		if s.allowed {
			by = s.caller.Person
		}
		s.made = s.startTask(by).TaskID
		return body
	}
}

func withProposal(body any) func(*scene) any {
	return func(s *scene) any {
		s.made = s.startTask(s.people[owner]).Call("craft_propose", with(setting("a", "proposed"), "request_id", "r", "base_version", "3")).Want(200).Text("id")
		return body
	}
}
