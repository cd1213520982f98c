// Package api translates HTTP to and from the host's services. It holds no rules of its own.
package api

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/mux"
	"golang.org/x/time/rate"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/draftkey"
	"github.com/crafthost/crafthost/host/access/oidc"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/library/search"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/server/metrics"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/web"
	"github.com/crafthost/crafthost/host/web/bundle"
)

// Services is what the routes call.
type Services struct {
	Store        *store.Store
	Door         *access.Door
	Applications *application.Registry
	Leases       *lease.Keeper
	Documents    *document.Service
	Panels       *panel.Service
	Routines     *routine.Service
	Search       *search.Service
	Agents       *agent.Service
	DraftKeys    *draftkey.Sealer
	Streams      *events.Streams
	EditorOrigin bundle.Origin
	Front        edge.Front
	Limits       *limit.Limits
	Metrics      *metrics.Set
	// ReloadCatalogs puts changed catalog files in force, or says why it cannot.
	ReloadCatalogs func() error
	// OIDC is nil when there is no identity provider.
	OIDC *oidc.Provider
	Log  *slog.Logger
	// Dialects add their routes to the general ones.
	Dialects []*Dialect
	// Leaving fails the readiness check.
	Leaving   atomic.Bool
	outages   rate.Sometimes
	backingUp sync.Mutex
	openAPI   func() ([]byte, error)
}

// endpoint is a route with its handler.
type endpoint struct {
	*route.Spec
	handle func(*call) (any, error)
	// dialect is nil for a general route.
	dialect *Dialect
}

var endpoints []endpoint

// define adds a route to the API.
func define[In, Out any](
	id, pattern, summary string, spec route.Spec, handle func(*call, In) (Out, error),
) route.Route[In, Out] {
	r := route.New[In, Out](id, pattern, summary, spec)
	endpoints = append(endpoints, endpoint{Spec: r.Spec, handle: decoding(r, handle)})
	return r
}

// decoding makes a handler that reads its own input.
func decoding[In, Out any](r route.Route[In, Out], handle func(*call, In) (Out, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		var in In
		if err := r.Decode(&in, c.request, c.path); err != nil {
			return nil, err
		}
		stopReporting := c.reportProgress()
		defer stopReporting()
		if err := c.reserveAnswer(); err != nil {
			return nil, err
		}
		return handle(c, in)
	}
}

// Common kinds of route.
var (
	plain    = route.Spec{}
	creates  = route.Spec{Status: http.StatusCreated}
	admitted = route.Spec{Admitted: true}

	readsWhole         = route.Spec{Whole: true}
	admittedReadsWhole = route.Spec{Admitted: true, Whole: true}
)

// Specs lists the general routes and those of the dialects.
func Specs(dialects []*Dialect) (specs []*route.Spec) {
	for _, e := range endpointsWith(dialects) {
		specs = append(specs, e.Spec)
	}
	return specs
}

// OpenAPI serves the description of every route.
var OpenAPI = define("openapi", "GET /openapi.json", "Print the OpenAPI document of the HTTP API", plain,
	func(c *call, _ route.None) (json.RawMessage, error) { return c.openAPI() })

// Handler returns the host's whole HTTP interface.
func (s *Services) Handler() http.Handler {
	s.outages.Interval = 10 * time.Second
	s.openAPI = sync.OnceValues(func() ([]byte, error) { return route.OpenAPI(Specs(s.Dialects)) })
	router := mux.NewRouter().SkipClean(true)
	// The router tries each route in turn.
	for _, frequent := range []bool{true, false} {
		for _, e := range endpointsWith(s.Dialects) {
			if e.Frequent == frequent {
				router.Handle(route.Prefix+e.Path, s.serve(e)).Methods(e.Method)
			}
		}
	}
	router.Handle(agent.Path, s.serve(s.mcp()))
	s.mountOIDC(router)
	web.Mount(router, s.EditorOrigin, s.Front)
	router.NotFoundHandler = s.missing(problem.NotFound("there is no such route; GET %s/openapi.json lists them",
		route.Prefix))
	router.MethodNotAllowedHandler = s.missing(problem.New(http.StatusMethodNotAllowed, "method_not_allowed",
		"this route does not take that method"))

	app := s.Front.RefuseOtherOrigins(router, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, problem.New(http.StatusForbidden, "csrf", "a page of another origin may not send this request"))
	}))
	editors := bundle.Server{Origin: s.EditorOrigin, Front: s.Front, Read: s.Applications.ReadEditor, Log: s.Log}
	return s.admit(editors.Before(app))
}

// refuse answers, without reading it, a request that reaches no route.
func refuse(w http.ResponseWriter, refusal error) {
	w.(*exchange).route = "none"
	writeProblem(w, problem.Of(refusal))
}

// missing tells only those with a credential that a route does not exist.
func (s *Services) missing(refusal error) http.Handler {
	return s.serve(endpoint{Spec: &route.Spec{ID: "none"}, handle: func(*call) (any, error) { return nil, refusal }})
}

func (s *Services) serve(e endpoint) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := s.newCall(w, r, e.Spec)
		c.dialect = e.dialect
		if e.Admitted {
			c.requireAdmission()
		}
		if admission := r.Header.Get(route.AdmissionHeader); e.Saves && admission != "" {
			defer s.Leases.BeginWrite(admission)()
		}
		c.reply(c.authenticated(e.handle))
	})
}

func (s *Services) newCall(w http.ResponseWriter, r *http.Request, spec *route.Spec) *call {
	c := &call{
		Services: s, Context: r.Context(), writer: w.(*exchange), request: r, spec: spec, path: mux.Vars(r),
		status: spec.Status,
	}
	c.writer.route = spec.ID
	return c
}
