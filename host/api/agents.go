package api

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs and outputs of the routes about tasks and proposals.
type (
	// NewTask asks an agent to work on a document.
	NewTask struct {
		OnPage
		agent.Consent
	}
	// StartedTask is a task, and how a client connects to it.
	StartedTask struct {
		agent.Started
		URL     string `json:"mcp_url" jsonschema:"for streamable HTTP, with the token as a bearer token"`
		Command string `json:"command" jsonschema:"starts an MCP server on standard input and output"`
	}
	// Stopping names the task to stop.
	Stopping struct {
		OnPage
		ID string `json:"id,omitempty" jsonschema:"one task; all of yours on the page when left out"`
	}
	// Accepting accepts a proposal.
	Accepting struct {
		OnItem
		Generation lease.Number `json:"generation,omitempty" jsonschema:"the lease that this admission holds; leave it out when nobody holds one"`
		Drawn      string       `json:"drawn,omitempty" jsonschema:"from the proposal's diff; a conflict if it would now be drawn otherwise"`
	}
	// ProposalList is a document's proposals, the open ones first.
	ProposalList struct {
		Proposals []history.Proposal `json:"proposals"`
	}
)

// The routes about agents' tasks and proposals.
var (
	EnableAgents  = define("enableAgents", "POST /agents/enable", "Let the workspace's members start tasks", plain, settingAgents(true))
	DisableAgents = define("disableAgents", "POST /agents/disable", "Turn tasks off, and end those that are running", plain, settingAgents(false))

	StartTask = define("startTask", "POST /pages/{page}/craft/tasks", "Let an agent work on a document for an hour", route.Spec{Status: http.StatusAccepted},
		func(c *call, in NewTask) (StartedTask, error) {
			started, err := c.Agents.Start(c, c.ref(in.OnPage), in.Consent)
			return StartedTask{started, c.origin() + agent.Path, fmt.Sprintf("CRAFTHOST_SERVER=%s CRAFTHOST_TOKEN=%s crafthost mcp", c.origin(), started.Token)}, err
		})

	ListTasks = define("listTasks", "GET /pages/{page}/craft/tasks", "List your tasks on a document", plain,
		reading(func(tx *store.Tx, c *call, in OnPage) ([]agent.Status, error) { return agent.List(tx, c.ref(in), "") }))

	TaskStatus = define("taskStatus", "GET /pages/{page}/craft/tasks/{id}", "Show what one of your tasks has done", plain,
		reading(func(tx *store.Tx, c *call, in OnItem) (agent.Status, error) {
			tasks, err := agent.List(tx, c.ref(in.OnPage), in.ID)
			if err != nil {
				return agent.Status{}, err
			}
			return tasks[0], nil
		}))

	StopTasks = define("stopTasks", "POST /pages/{page}/craft/tasks/cancel", "End your tasks on a document, with their lease and credentials", plain,
		writing(func(tx *store.Tx, c *call, in Stopping) (agent.Stopped, error) {
			return agent.Stop(tx, c.ref(in.OnPage), in.ID)
		}))

	ListProposals = define("listProposals", "GET /pages/{page}/craft/proposals", "List agents' proposals, the open ones first", admitted,
		func(c *call, in OnPage) (ProposalList, error) {
			proposals, err := c.Documents.Proposals(c, c.ref(in))
			return ProposalList{proposals}, err
		})

	GetProposal = define("getProposal", "GET /pages/{page}/craft/proposals/{id}", "Read the native bytes that accepting a proposal would give", admittedReadsWhole,
		func(c *call, in OnItem) (document.Candidate, error) {
			return c.Documents.Candidate(c, c.ref(in.OnPage), in.ID)
		})

	CompareProposal = define("compareProposal", "GET /pages/{page}/craft/proposals/{id}/diff", "Draw what a proposal changes, as HTML", admittedReadsWhole,
		func(c *call, in OnItem) (document.Review, error) {
			return c.Documents.Review(c, c.ref(in.OnPage), in.ID)
		})

	AcceptProposal = define("acceptProposal", "POST /pages/{page}/craft/proposals/{id}/accept", "Save a proposal as your own version", route.Spec{Admitted: true, Saves: true},
		func(c *call, in Accepting) (document.Acceptance, error) {
			request := document.Request{Ref: c.ref(in.OnPage), Claim: lease.Claim{Generation: in.Generation}}
			return c.Documents.Accept(c, request, in.ID, in.Drawn)
		})

	RejectProposal = define("rejectProposal", "POST /pages/{page}/craft/proposals/{id}/reject", "Turn a proposal down", admitted,
		func(c *call, in OnItem) (history.Proposal, error) {
			return c.Documents.Reject(c, c.ref(in.OnPage), in.ID)
		})
)

func settingAgents(enabled bool) func(*call, route.None) (route.None, error) {
	return doing(func(tx *store.Tx, c *call, _ route.None) error { return access.EnableAgents(tx, c.caller, enabled) })
}

// mcp hands a request to the agents' own server, which checks its credential. A large body is read here, to be refused in the usual way.
func (s *Services) mcp() endpoint {
	spec := &route.Spec{ID: "mcp", Public: true}
	server := s.Agents.Handler(func(w http.ResponseWriter, r *http.Request, err error) { s.newCall(w, r, spec).reply(nil, err) })
	return endpoint{Spec: spec, handle: func(c *call) (any, error) {
		if listens := agent.Listens(c.request.Header); listens || c.isLarge() {
			secret, _ := secretOf(c.request)
			account, err := c.Door.Screen(c, access.NewAgentCaller(secret))
			if err == nil && listens {
				err = c.writer.becomeStream(c.Limits.Streams, account.UserID)
			}
			if err != nil {
				return nil, err
			}
			content, err := route.ReadAll(http.MaxBytesReader(nil, c.request.Body, abi.MaxBatchBytes))
			if err != nil {
				return nil, err
			}
			c.request.Body = io.NopCloser(bytes.NewReader(content))
		}
		c.streaming = true
		server.ServeHTTP(c.writer, c.request)
		return nil, nil
	}}
}
