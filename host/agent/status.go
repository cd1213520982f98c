package agent

import (
	"cmp"
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	queued    = "queued"
	keptCalls = 64
)

// Status is what a task has really done. It holds no commands, content or credential.
type Status struct {
	ID          string            `json:"id"`
	Agent       string            `json:"agent"`
	Status      string            `json:"status" jsonschema:"queued, running, stopped, expired, or revoked by a change of authority"`
	Targets     []string          `json:"targets,omitempty" jsonschema:"left out for the whole document"`
	CreatedAt   clock.Time        `json:"created_at"`
	ExpiresAt   clock.Time        `json:"expires_at"`
	Delivery    string            `json:"delivery,omitempty" jsonschema:"to the agent's routine: pending, delivered or failed"`
	Outcome     string            `json:"outcome,omitempty" jsonschema:"saved or proposal; left out while there is neither"`
	ProposalID  string            `json:"proposal_id,omitempty"`
	LastReceipt *document.Receipt `json:"last_committed_receipt,omitempty"`
	Calls       []Call            `json:"calls" jsonschema:"its last 64 tool calls"`
}

// Call is how one tool call ended.
type Call struct {
	Tool    string     `json:"tool"`
	Outcome string     `json:"outcome" jsonschema:"ok, or the code of the refusal"`
	At      clock.Time `json:"at"`
}

// List returns the caller's latest tasks on a page, newest first, or with an id, that one.
func List(tx *store.Tx, ref lease.Ref, id string) ([]Status, error) {
	at, err := ref.Enter(tx, application.Closed, access.Edit)
	if err != nil {
		return nil, err
	}
	tasks := store.All(tx.Query(`SELECT t.id, t.agent_name, t.targets, t.created_at, t.expires_at, t.calls, COALESCE(r.state, ''),
			CASE WHEN t.stopped_at <> 0 THEN 'stopped' WHEN t.expires_at <= $4 THEN 'expired' WHEN COALESCE(s.retired, TRUE) THEN 'revoked'
				WHEN t.calls = '[]' THEN 'queued' ELSE 'running' END
		FROM tasks t LEFT JOIN sessions s ON s.id = t.id LEFT JOIN routine_runs r ON r.page_id = t.page_id AND r.trigger_key = t.id
		WHERE t.page_id = $1 AND t.user_id = $2 AND $3 IN ('', t.id)
		ORDER BY t.created_at DESC, t.id LIMIT 50`, at.PageID, at.UserID, id, tx.Now()), func(t *Status) []any {
		return []any{&t.ID, &t.Agent, store.JSON{Of: &t.Targets}, &t.CreatedAt, &t.ExpiresAt, store.JSON{Of: &t.Calls}, &t.Delivery, &t.Status}
	})
	if id != "" && len(tasks) == 0 {
		return nil, problem.NotFound("you have no such task on this page")
	}
	for i := range tasks {
		t := &tasks[i]
		for _, proposal := range history.Proposals(tx, at.PageID, `o.task_id = $2`, t.ID) {
			t.Outcome, t.ProposalID = "proposal", cmp.Or(t.ProposalID, proposal.ID)
		}
		t.LastReceipt = document.LastReceipt(tx, at, t.ID)
		if t.LastReceipt != nil {
			t.Outcome = "saved"
		}
	}
	return tasks, nil
}

func (s *Service) noteCall(ctx context.Context, taskID, Tool, outcome string) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		var calls []Call
		tx.Query(`SELECT calls FROM tasks WHERE id = $1`, taskID).First(store.JSON{Of: &calls})
		calls = append(calls[max(0, len(calls)+1-keptCalls):], Call{Tool, outcome, tx.Now()})
		tx.Exec(`UPDATE tasks SET calls = $2 WHERE id = $1`, taskID, store.JSON{Of: calls})
		return nil
	})
}
