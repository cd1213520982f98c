package api

import (
	"cmp"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/limit"
)

// exchange is the ResponseWriter of every request: what it holds of the host's limits, and how it is to be counted.
type exchange struct {
	limit.Writer
	sender edge.Sender
	// route names the request in logs and metrics. Its path would give away the secrets of links and webhooks.
	route string
	// holder is whose share of the limits it uses: its credential, or else its address.
	holder string
	// slot is its place among the requests or, with isStream, among the event streams.
	slot, bytes limit.Claim
	isStream    bool
	// answer is its room for a whole document or file.
	answer limit.Claim
	// inLines is set once the answer has begun with progress.
	inLines bool
}

// admit is the first handler of every request.
func (s *Services) admit(next http.Handler) http.Handler {
	probes := s.probes()
	warnOfProxy := sync.OnceFunc(func() {
		s.Log.Warn("a request's X-Forwarded headers were ignored; if a proxy stands in front, " +
			"name it with --trusted-proxy")
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e := &exchange{
			Writer: limit.Writer{ResponseWriter: w, Stall: s.Limits.Stall}, sender: s.Front.SenderOf(r), route: "web",
		}
		defer s.finish(e, r, time.Now())
		if e.sender.Secure {
			w.Header().Set("Strict-Transport-Security", "max-age=31536000")
		}
		if e.sender.Disbelieved {
			warnOfProxy()
		}
		e.holder, _ = secretOf(r)
		if e.holder == "" {
			e.holder = e.sender.Key()
		}
		e.slot, e.bytes = s.Limits.Requests.For(e.holder), s.Limits.Bodies.For(e.holder)
		refusal := limit.Surplus(r)
		if refusal != nil {
			w.Header().Set("Connection", "close")
		}
		// A host that is busy must not look dead.
		if probe := probes[r.URL.Path]; probe != nil && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
			probe.ServeHTTP(e, r)
			return
		}
		if refusal == nil {
			refusal = e.slot.Grow(1)
		}
		if refusal != nil {
			refuse(e, refusal)
			return
		}
		next.ServeHTTP(e, r)
	})
}

// hugeTransfer is a size whose copies are worth a collection of their own. Only a file is so large.
const hugeTransfer = 48 << 20

func (s *Services) finish(e *exchange, r *http.Request, started time.Time) {
	e.Finish()
	huge := e.bytes.Amount()+e.answer.Amount() >= hugeTransfer
	e.slot.Release()
	e.bytes.Release()
	if huge {
		// The next request must not add its copies to this one's garbage.
		go func() {
			debug.FreeOSMemory()
			e.answer.Release()
		}()
	} else {
		e.answer.Release()
	}
	// A handler that panics has no status.
	status, took := cmp.Or(e.Status, http.StatusInternalServerError), time.Since(started)
	s.Metrics.Answered(e.route, status)
	if !e.isStream {
		s.Metrics.Took(e.route, took)
	}
	if s.Log.Enabled(r.Context(), slog.LevelDebug) {
		s.Log.Debug("a request was answered", "route", e.route, "status", status, "seconds", took.Seconds(),
			"sender", e.sender.Key())
	}
}

// becomeStream moves the request to its person's event streams.
func (e *exchange) becomeStream(streams *limit.Pool, userID string) error {
	e.slot.Release()
	e.slot, e.isStream = streams.For(userID), true
	return e.slot.Grow(1)
}
