// Package agent lets any MCP client work on one document for a person, under the same fences as that person.
package agent

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	lifetime       = time.Hour
	maxRunning     = 16 // for one person on one page
	maxTargets     = 256
	maxInstruction = 16 << 10
)

// Service starts tasks and serves their tools.
type Service struct {
	Store        *store.Store
	Applications *application.Registry
	Documents    *document.Service
	Leases       *lease.Keeper
	Routines     *routine.Service
	Streams      *events.Streams
	Log          *slog.Logger
	// DialectTools are offered beside the general ones, by the id of the document's application.
	DialectTools map[string][]Tool
	servers      sync.Map // pin → *mcp.Server
}

// Registration describes a new agent.
type Registration struct {
	access.Naming
	Routine string `json:"routine,omitempty" jsonschema:"a routine that is sent each task's instruction and credential"`
}

// Register adds an agent to the caller's workspace.
func Register(tx *store.Tx, caller access.Caller, r Registration) (access.Subject, error) {
	agent, err := access.Agents.Add(tx, caller, r.Naming)
	if err != nil || r.Routine == "" {
		return agent, err
	}
	admin, err := access.Enter(tx, caller, access.Administer)
	if err != nil {
		return agent, err
	}
	webhook, err := routine.Find(tx, admin.WorkspaceID, r.Routine)
	if err == nil {
		tx.Exec(`UPDATE agents SET routine_id = $2 WHERE id = $1`, agent.ID, webhook.ID)
	}
	return agent, err
}

// Consent is a person's word on who may do what. There is no default.
type Consent struct {
	Agent         string   `json:"agent" jsonschema:"a registered agent's slug or id"`
	WholeDocument bool     `json:"whole_document,omitempty" jsonschema:"let it write anywhere in the document"`
	Targets       []string `json:"targets,omitempty" jsonschema:"let it write only at these addresses, in the application's own notation"`
	Instruction   string   `json:"instruction,omitempty" jsonschema:"what it should do"`
}

func (c Consent) check() error {
	switch {
	case c.WholeDocument == (len(c.Targets) > 0):
		return problem.BadRequest("say what the agent may write: either whole_document (--whole-document) or targets (--target)")
	case len(c.Targets) > maxTargets:
		return problem.BadRequest("targets lists more than the limit of %d", maxTargets)
	case len(c.Instruction) > maxInstruction:
		return problem.BadRequest("instruction is longer than the limit of %d KiB", maxInstruction>>10)
	}
	return nil
}

// Started is a new task. Its credential is shown once.
type Started struct {
	ID        string     `json:"id"`
	WorkID    string     `json:"work_id" jsonschema:"the same as id"`
	Status    string     `json:"status" jsonschema:"queued: nothing has run yet"`
	Token     string     `json:"token"`
	ExpiresAt clock.Time `json:"expires_at"`
	Sent      bool       `json:"sent" jsonschema:"the agent's routine is being sent the instruction and the credential"`
}

// Start issues a credential that is bound to the caller, the page, the agent and this run.
func (s *Service) Start(ctx context.Context, ref lease.Ref, consent Consent) (Started, error) {
	if err := consent.check(); err != nil {
		return Started{}, err
	}
	mandate, base, err := s.Documents.Regions(ctx, ref, consent.Targets)
	if err != nil {
		return Started{}, err
	}
	if consent.WholeDocument {
		mandate = []abi.Region{{}}
	}
	return store.Writing(ctx, s.Store, func(tx *store.Tx) (Started, error) {
		at, agentID, err := mayStart(tx, ref, consent.Agent)
		if err != nil {
			return Started{}, err
		}
		id := store.NewID("task")
		started := Started{ID: id, WorkID: id, Status: queued, Token: s.Routines.TaskToken(id), ExpiresAt: at.Expiry(tx.Now().Add(lifetime))}
		credentialID := at.IssueTaskCredential(tx, started.Token, started.ExpiresAt)
		at.AdmitTask(tx, id, started.Token, credentialID, started.ExpiresAt)
		run := routine.Run{PageID: at.PageID, ActorID: at.UserID, Trigger: id}
		run.Cause, run.Page, run.Task = "task", at.Slug, &routine.Task{ID: id, Instruction: consent.Instruction}
		var name string
		tx.Query(`SELECT a.name, a.slug, COALESCE(r.id, ''), COALESCE(r.slug, '') FROM agents a LEFT JOIN routines r ON r.id = a.routine_id WHERE a.id = $1`, agentID).
			First(&name, &run.Task.Agent, &run.RoutineID, &run.Routine)
		tx.Exec(`INSERT INTO tasks (id, page_id, user_id, agent_id, agent_name, credential_id, instruction, targets, mandate, base_version, created_at, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
			id, at.PageID, at.UserID, agentID, name, credentialID, consent.Instruction, store.JSON{Of: consent.Targets}, store.JSON{Of: mandate}, base, tx.Now(), started.ExpiresAt)
		at.Record(tx, "task.started", audit.Detail{"run_id": id, "agent_id": agentID, "whole_document": consent.WholeDocument, "targets": len(consent.Targets)})
		started.Sent = run.RoutineID != ""
		if started.Sent {
			run.Enqueue(tx)
		}
		return started, nil
	})
}

func mayStart(tx *store.Tx, ref lease.Ref, agent string) (at lease.Handle, agentID string, err error) {
	at, err = ref.Enter(tx, application.Open, access.Edit)
	if err != nil {
		return at, "", err
	}
	if !at.AgentsEnabled(tx) {
		return at, "", problem.Unavailable("agents_disabled", "agents are turned off in this workspace; an admin can run `crafthost agents enable`")
	}
	if len(runningTasks(tx, at)) >= maxRunning {
		return at, "", problem.New(http.StatusTooManyRequests, "too_many_tasks", "you have the limit of %d running tasks on this page; stop one first", maxRunning)
	}
	agentID, err = at.FindAgent(tx, agent)
	return at, agentID, err
}

func runningTasks(tx *store.Tx, at lease.Handle) []string {
	return store.Column[string](tx.Query(`SELECT t.id FROM tasks t JOIN sessions s ON s.id = t.id
		WHERE t.page_id = $1 AND t.user_id = $2 AND NOT s.retired AND s.expires_at > $3`, at.PageID, at.UserID, tx.Now()))
}

// Stopped is the result of stopping tasks. The host runs no process, so nothing is left pending.
type Stopped struct {
	Tasks           []string `json:"tasks"`
	GrantRevoked    bool     `json:"grant_revoked"`
	LeaseRetired    bool     `json:"lease_retired" jsonschema:"one of them held the lease"`
	CancelRequested bool     `json:"cancel_requested"`
	Stopped         bool     `json:"stopped"`
	StopPending     bool     `json:"stop_pending"`
}

// Stop ends one of the caller's running tasks on a page, or without an id, all of them. Lease and credential go together.
func Stop(tx *store.Tx, ref lease.Ref, id string) (Stopped, error) {
	at, err := ref.Enter(tx, application.Closed, access.Edit)
	if err != nil {
		return Stopped{}, err
	}
	result, holder := Stopped{GrantRevoked: true, CancelRequested: true, Stopped: true}, at.Status(tx).Holder
	for _, task := range runningTasks(tx, at) {
		if id == "" || id == task {
			access.EndTask(tx, task)
			tx.Exec(`UPDATE tasks SET stopped_at = $2 WHERE id = $1`, task, tx.Now())
			at.Record(tx, "task.stopped", audit.Detail{"run_id": task})
			result.Tasks, result.LeaseRetired = append(result.Tasks, task), result.LeaseRetired || holder != nil && holder.RunID == task
		}
	}
	if result.Tasks == nil {
		return Stopped{}, problem.NotFound("you have no such running task on this page")
	}
	return result, nil
}
