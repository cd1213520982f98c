package api

import (
	"net/http"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/inbox"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs and outputs of the routes about routines and the inbox.
type (
	// OnRoutine names a routine.
	OnRoutine struct {
		Slug string `json:"-" path:"slug" jsonschema:"the routine's slug"`
	}
	// RoutineChange alters a routine.
	RoutineChange struct {
		OnRoutine
		routine.Change
	}
	// InboxFilter widens a listing of notices.
	InboxFilter struct {
		All bool `json:"all,omitempty" jsonschema:"also list those that you have read"`
	}
	// Reading names the notices that have been read.
	Reading struct {
		IDs []string `json:"ids,omitempty" jsonschema:"the notices' ids; all when left out"`
	}
	// Marked counts the notices that were unread.
	Marked struct {
		Marked int64 `json:"marked"`
	}
)

// The routes about actions, routines and the inbox.
var (
	ListActions = define("listActions", "GET /pages/{page}/panels/{panel}/actions", "List the actions that a panel declares", plain,
		reading(func(tx *store.Tx, c *call, in panel.Address) (panel.Offer, error) {
			return c.Panels.Actions(tx, c.caller, in)
		}))

	DispatchAction = define("dispatchAction", "POST /pages/{page}/panels/{panel}/actions/{action}", "Run a declared action's routine, without waiting for it",
		route.Spec{Status: http.StatusAccepted},
		writing(func(tx *store.Tx, c *call, in panel.Click) (panel.Dispatched, error) {
			return c.Panels.Dispatch(tx, c.caller, in, c.csrfToken != "")
		}))

	ListRuns = define("listRuns", "GET /pages/{page}/runs", "List the latest runs of routines that a page set off", plain,
		reading(func(tx *store.Tx, c *call, in OnPage) ([]routine.Run, error) {
			return panel.Runs(tx, c.caller, in.Page, "")
		}))

	GetRun = define("getRun", "GET /pages/{page}/runs/{id}", "Show how a run's delivery stands", plain,
		reading(func(tx *store.Tx, c *call, in OnItem) (routine.Run, error) {
			runs, err := panel.Runs(tx, c.caller, in.Page, in.ID)
			if err != nil {
				return routine.Run{}, err
			}
			return runs[0], nil
		}))

	ListRoutines = define("listRoutines", "GET /routines", "List the routines that pages can run", plain, listing(routine.List))

	AddRoutine = define("addRoutine", "POST /routines", "Register a webhook that pages can run", creates,
		writing(func(tx *store.Tx, c *call, in routine.Registration) (routine.Routine, error) {
			return c.Routines.Register(tx, c.caller, in)
		}))

	ChangeRoutine = define("changeRoutine", "PATCH /routines/{slug}", "Change a routine's address, crew or secret", plain,
		writing(func(tx *store.Tx, c *call, in RoutineChange) (routine.Routine, error) {
			return c.Routines.Change(tx, c.caller, in.Slug, in.Change)
		}))

	RemoveRoutine = define("removeRoutine", "DELETE /routines/{slug}", "Remove a routine; the panels that it produces fail", plain,
		doing(func(tx *store.Tx, c *call, in OnRoutine) error { return routine.Remove(tx, c.caller, in.Slug) }))

	ListNotices = define("listNotices", "GET /inbox", "List your unread notices about pages", plain,
		reading(func(tx *store.Tx, c *call, in InboxFilter) ([]inbox.Notice, error) {
			own, err := c.inbox(tx)
			return own.List(tx, in.All), err
		}))

	ReadNotices = define("readNotices", "POST /inbox/read", "Mark notices as read", plain,
		writing(func(tx *store.Tx, c *call, in Reading) (Marked, error) {
			own, err := c.inbox(tx)
			return Marked{own.MarkRead(tx, in.IDs)}, err
		}))
)

// inbox is empty and nobody's when there is an error.
func (c *call) inbox(tx *store.Tx) (inbox.Inbox, error) {
	person, err := access.Enter(tx, c.caller, access.Browse)
	return inbox.Inbox{WorkspaceID: person.WorkspaceID, UserID: person.UserID}, err
}
