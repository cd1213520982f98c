package panel

import (
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const maxKeyLength = 255

// Offered is an action as one person may take it.
type Offered struct {
	definition.Action
	Token string `json:"token,omitempty" jsonschema:"binds a call to you, this panel, and the action as it is declared now"`
}

// Offer is a panel's actions.
type Offer struct {
	Page        string    `json:"page"`
	Panel       string    `json:"panel"`
	Actions     []Offered `json:"actions"`
	CanDispatch bool      `json:"can_dispatch"`
}

// Actions returns what a panel offers the caller.
func (s *Service) Actions(tx *store.Tx, caller access.Caller, at Address) (Offer, error) {
	decision, panel, err := at.open(tx, caller)
	if err != nil {
		return Offer{}, err
	}
	offer := Offer{
		Page: decision.Slug, Panel: panel.ID, Actions: make([]Offered, len(panel.Actions)),
		CanDispatch: mayAct(decision) == nil,
	}
	for i, action := range panel.Actions {
		offer.Actions[i].Action = action
		if offer.CanDispatch && action.Kind == definition.Call {
			offer.Actions[i].Token = s.actionToken(decision, panel, action)
		}
	}
	return offer, nil
}

func (s *Service) actionToken(decision access.Decision, panel *row, action definition.Action) string {
	return hex.EncodeToString(s.routines.Seal("action", decision.UserID, panel.key, definition.Key(action)))
}

// Click asks for one declared action. It has no field for a routine, so only the page can name one.
type Click struct {
	Address
	Action         string            `json:"-" path:"action" jsonschema:"the action's id"`
	IdempotencyKey string            `json:"-" header:"Idempotency-Key" jsonschema:"a repeat within 24 hours gives the first run, and starts no other"`
	Inputs         definition.Values `json:"inputs,omitempty"`
	Token          string            `json:"token,omitempty" jsonschema:"the action's token; a browser's sign-in must send it"`
}

// Dispatched says that a run is in the outbox.
type Dispatched struct {
	Status    string     `json:"status" jsonschema:"SCHEDULED, or DEDUPED for a repeat"`
	PendingID string     `json:"pending_id" jsonschema:"the run's id"`
	FireAt    clock.Time `json:"fire_at"`
	Page      string     `json:"page"`
	Panel     string     `json:"panel"`
	Action    string     `json:"action"`
	Routine   string     `json:"routine"`
}

func dispatched(status string, run routine.Run) Dispatched {
	return Dispatched{status, run.ID, run.CreatedAt, run.Page, run.Panel, run.Action, run.Routine}
}

// Dispatch puts an action's routine into the outbox. A click from a rendered button must prove itself with a token.
func (s *Service) Dispatch(tx *store.Tx, caller access.Caller, click Click, fromButton bool) (Dispatched, error) {
	decision, panel, err := click.open(tx, caller)
	if err != nil {
		return Dispatched{}, err
	}
	action, err := s.chosen(decision, panel, click, fromButton)
	if err != nil {
		return Dispatched{}, err
	}
	run := panel.run(tx, action.Routine, "action", action.ID)
	run.Action, run.ActorID, run.IdempotencyKey = action.ID, decision.UserID, click.IdempotencyKey
	if run.Inputs, err = action.Arguments(click.Inputs); err != nil {
		return Dispatched{}, err
	}
	if first, repeated := run.Repeated(tx); repeated {
		if len(first.Inputs)+len(run.Inputs) > 0 && definition.Key(first.Inputs) != definition.Key(run.Inputs) {
			return Dispatched{}, problem.Conflict("idempotency_conflict",
				"this Idempotency-Key was used with other inputs; a new click needs a new key")
		}
		return dispatched("DEDUPED", first), nil
	}
	if run.RoutineID == "" {
		return Dispatched{}, problem.Conflict("routine_missing", "the routine %s no longer exists", action.Routine)
	}
	if run.Recent(tx).Pending > 0 {
		return Dispatched{}, problem.New(http.StatusTooManyRequests, "already_running",
			"this action's last run is still being delivered").With(problem.RetryAfter, 5)
	}
	run.Enqueue(tx)
	panel.record(tx, decision.UserID,
		"page.action.dispatched", audit.Detail{"action": action.ID, "routine": action.Routine, "run_id": run.ID})
	return dispatched("SCHEDULED", run), nil
}

func (s *Service) chosen(
	decision access.Decision, panel *row, click Click, needsToken bool,
) (*definition.Action, error) {
	place := slices.IndexFunc(panel.Actions, func(a definition.Action) bool { return a.ID == click.Action })
	if place < 0 {
		return nil, problem.NotFound("this panel declares no action %.70q", click.Action)
	}
	action := &panel.Actions[place]
	switch {
	case mayAct(decision) != nil:
		return nil, mayAct(decision)
	case action.Kind != definition.Call:
		return nil, problem.BadRequest("%s is a %s, which a client performs; only a call runs a routine",
			action.ID, action.Kind)
	case len(click.IdempotencyKey) > maxKeyLength:
		return nil, problem.BadRequest("Idempotency-Key is longer than the limit of %d bytes", maxKeyLength)
	case (needsToken || click.Token != "") &&
		subtle.ConstantTimeCompare([]byte(click.Token), []byte(s.actionToken(decision, panel, *action))) != 1:
		return nil, problem.New(http.StatusForbidden, "bad_action_token",
			"the token is not yours for this action, or the action has changed; list the panel's actions again")
	}
	return action, nil
}

// Runs returns the latest runs that a page's panels set off, or with an id, that one. A sealed panel's are left out.
func Runs(tx *store.Tx, caller access.Caller, name, id string) ([]routine.Run, error) {
	decision, err := enter(tx, caller, name, access.Reach)
	if err != nil {
		return nil, err
	}
	r := readerOf(tx, decision)
	runs := slices.DeleteFunc(routine.OfPage(tx, decision.PageID, id), func(run routine.Run) bool {
		return run.Task != nil || !r.sees(run.CrewID)
	})
	if id != "" && len(runs) == 0 {
		return nil, problem.NotFound("this page has no run with the id %.60q", id)
	}
	return runs, nil
}
