package api

import (
	"context"
	"net/http"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/store"
)

// The addresses that watch a host.
const (
	HealthPath    = "/healthz"
	ReadinessPath = "/readyz"
	MetricsPath   = "/metrics"
)

const readinessTimeout = 2 * time.Second

var statusOK = map[string]string{"status": "ok"}

func (s *Services) probes() map[string]http.Handler {
	probe := func(id string, public bool, handle func(*call) (any, error)) http.Handler {
		return s.serve(endpoint{Spec: &route.Spec{ID: id, Status: http.StatusOK, Public: public}, handle: handle})
	}
	return map[string]http.Handler{
		HealthPath:    probe("health", true, func(*call) (any, error) { return statusOK, nil }),
		ReadinessPath: probe("readiness", true, (*call).readiness),
		MetricsPath:   probe("metrics", false, (*call).scrape),
	}
}

func (c *call) readiness() (any, error) {
	if c.Leaving.Load() {
		return nil, problem.Unavailable("stopping", "the server is stopping")
	}
	ctx, cancel := context.WithTimeout(c, readinessTimeout)
	defer cancel()
	// A transaction that has begun does not heed its context, so the wait is here.
	answered := make(chan error, 1)
	go func() {
		answered <- c.Store.Read(ctx, func(tx *store.Tx) error {
			access.IsEmpty(tx)
			return nil
		})
	}()
	var err error
	select {
	case err = <-answered:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		c.noteOutage(err)
		return nil, problem.Unavailable("database_unavailable", "the database, or its primary, does not answer")
	}
	return statusOK, nil
}

func (c *call) scrape() (any, error) {
	_, err := store.Reading(c, c.Store, func(tx *store.Tx) (access.Person, error) {
		return access.Enter(tx, c.caller, access.AdministerHost)
	})
	if err != nil {
		return nil, err
	}
	c.streaming = true
	c.writer.Header().Set("Cache-Control", "no-store")
	c.Metrics.ServeHTTP(c.writer, c.request)
	return nil, nil
}
