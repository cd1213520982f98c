// Package metrics counts what a host does, for Prometheus. Every label comes from
// a closed set: the routes, statuses, fences, kinds of fault and installed applications.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/sandbox"
)

const concurrentScrapes = 4

// Set is one host's metrics. It serves them to anyone.
type Set struct {
	http.Handler
	requests, commits, refusals *prometheus.CounterVec
	durations                   *prometheus.HistogramVec
}

// New returns a Set that also reads the sandbox and the limits at each scrape.
func New(box *sandbox.Sandbox, limits *limit.Limits) *Set {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), readings{box, limits})
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	s := &Set{
		Handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: concurrentScrapes}),
		requests: counter("crafthost_requests_total", "Requests that have been answered.", "route", "status"),
		commits: counter("crafthost_commits_total", "Versions of documents that this host has committed.",
			"application", "kind"),
		refusals: counter("crafthost_refusals_total", "Changes to documents that a fence refused.", "fence"),
		durations: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Name: "crafthost_request_seconds", Help: "How long requests took, but for event streams.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
		}, []string{"route"}),
	}
	for _, fence := range fences {
		s.refusals.WithLabelValues(fence)
	}
	return s
}

// Answered counts a request to a route.
func (s *Set) Answered(route string, status int) {
	s.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
}

// Took notes how long a request to a route took.
func (s *Set) Took(route string, duration time.Duration) {
	s.durations.WithLabelValues(route).Observe(duration.Seconds())
}

// Committed counts a new version of a document.
func (s *Set) Committed(application, kind string) { s.commits.WithLabelValues(application, kind).Inc() }

// Refused counts a change that ended in err, if a fence refused it.
func (s *Set) Refused(err error) {
	if fence := fenceOf(err); fence != "" {
		s.refusals.WithLabelValues(fence).Inc()
	}
}
