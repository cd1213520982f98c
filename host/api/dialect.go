package api

import (
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
)

// A Dialect offers the general routes, tools and events in one application's words.
// It only translates: each change still passes the one write path.
type Dialect struct {
	// Application is the id of the application that its routes and tools are for.
	Application string
	Tools       []agent.Tool
	// Announce, if set, adds an event for each new version.
	Announce events.Announcer
	// Refusal, if set, rewrites each refusal on the dialect's routes.
	Refusal func(*problem.Problem) *problem.Problem

	endpoints []endpoint
}

// The largest bodies of a batch, and of a whole document.
const (
	MaxEditBody     = maxEditBody
	MaxSnapshotBody = maxSnapshotBody
)

// Define adds a route to a dialect.
func Define[In, Out any](
	dialect *Dialect, id, pattern, summary string, spec route.Spec, handle func(Call, In) (Out, error),
) route.Route[In, Out] {
	r := route.New[In, Out](id, pattern, summary, spec)
	inDialect := func(c *call, in In) (Out, error) { return handle(Call{c}, in) }
	dialect.endpoints = append(dialect.endpoints, endpoint{r.Spec, decoding(r, inDialect), dialect})
	return r
}

func endpointsWith(dialects []*Dialect) []endpoint {
	all := slices.Clone(endpoints)
	for _, dialect := range dialects {
		all = append(all, dialect.endpoints...)
	}
	return all
}

// Call is a request on a dialect's route. It is its own context, and has the Services.
type Call struct{ *call }

// Caller is whoever sent the request.
func (c Call) Caller() access.Caller { return c.caller }

// Ref names a page for the caller. It finds no document of another application.
func (c Call) Ref(on OnPage) lease.Ref {
	ref := c.ref(on)
	ref.Application = c.dialect.Application
	return ref
}

// SetStatus chooses another of the route's statuses of success.
func (c Call) SetStatus(status int) { c.status = status }

// OpenSession opens or renews a shared editor session, as the general route does.
func (c Call) OpenSession(in SessionRequest) (EditorSession, error) {
	return in.open(c.call, c.Ref(in.OnPage))
}

// Commits reads the feed, as the general route does.
func (c Call) Commits(in Feed) (document.Commits, error) { return in.read(c.call, c.Ref(in.OnPage)) }
