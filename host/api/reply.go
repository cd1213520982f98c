package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/store"
)

// eventDeadline ends a stream whose reader has stopped reading, so that it cannot renew a lease for ever.
const eventDeadline = 5 * time.Second

func (c *call) reply(out any, err error) {
	switch {
	case c.streaming:
		if err != nil && problem.Of(err) == nil {
			c.Log.Debug("an answer was cut short", "route", c.spec.ID, "error", err)
		}
	case err != nil:
		refusal := c.explain(err)
		if c.dialect != nil && c.dialect.Refusal != nil {
			refusal = c.dialect.Refusal(refusal)
		}
		writeProblem(c.writer, refusal)
	case c.status == http.StatusNoContent:
		c.writer.Header().Set("Cache-Control", "no-store")
		c.writer.WriteHeader(c.status)
	default:
		if file, isFile := out.(document.File); isFile && len(file.Bytes) > limit.Step {
			err = c.deliverFile(file)
		} else {
			err = encode(out, c.deliver)
		}
		if err != nil {
			c.reply(nil, err)
		}
	}
}

// deliver counts a large answer against the host's limits while a slow reader holds it.
// A whole document had its room before it was built, and the answer to a change is never withheld.
func (c *call) deliver(encoded []byte) {
	onlyReads := c.request.Method == http.MethodGet || c.spec.OnlyReads
	if c.spec.Whole {
		c.writer.answer.Settle(int64(len(encoded)))
	} else if onlyReads && len(encoded) > limit.Step {
		if err := c.writer.bytes.Grow(int64(len(encoded))); err != nil {
			c.reply(nil, err)
			return
		}
	}
	writeJSON(c.writer, c.status, encoded)
}

// explain keeps an internal error's text in the log.
func (c *call) explain(err error) *problem.Problem {
	refusal := problem.Of(err)
	switch {
	case problem.Is(err, "database_unavailable"):
		c.noteOutage(err)
		return refusal
	case store.IsDiskFull(err):
		c.outages.Do(func() { c.Log.Error("the disk is full", "error", err) })
		return store.ErrDiskFull
	case refusal != nil && refusal.Status != http.StatusInternalServerError:
		return refusal
	case errors.Is(err, context.Canceled) || errors.Is(err, store.ErrClosed):
		return problem.Unavailable("stopping", "the request was cancelled, or the server is stopping")
	}
	c.Log.Error("a request failed", "route", c.spec.ID, "error", err)
	switch {
	case refusal != nil:
		return refusal
	case errors.Is(err, store.ErrOutcomeUnknown):
		return problem.New(http.StatusInternalServerError, "outcome_unknown",
			"the database failed while committing; repeat the same attempt to learn whether it was saved")
	}
	return problem.New(http.StatusInternalServerError, "internal", "the server failed; its log has the cause")
}

// noteOutage logs now and then, since every request fails alike while the database is away.
func (s *Services) noteOutage(err error) {
	s.outages.Do(func() { s.Log.Error("the database is not answering", "error", err) })
}

func writeProblem(w http.ResponseWriter, p *problem.Problem) {
	body := map[string]any{"error": p.Message, "code": p.Code, "message": p.Message}
	maps.Copy(body, p.Details)
	if seconds, found := p.Details[problem.RetryAfter]; found {
		w.Header().Set("Retry-After", fmt.Sprint(seconds))
	}
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = encode(body, func(encoded []byte) { writeJSON(w, p.Status, encoded) }) // A problem is plain data.
}

// lender passes on what it is given to write, which a json.Encoder gives it whole, without a copy.
type lender func([]byte)

func (l lender) Write(content []byte) (int, error) {
	l(content)
	return len(content), nil
}

func encode(body any, use lender) error {
	if kept, ok := body.(interface{ Encoded() []byte }); ok && kept.Encoded() != nil {
		use(kept.Encoded())
		return nil
	}
	encoder := json.NewEncoder(use)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(body)
}

func writeJSON(w http.ResponseWriter, status int, encoded []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(encoded)))
	begin(w, status, "application/json")
	_, _ = w.Write(encoded) // Only a caller who has gone makes this fail.
}

func begin(w http.ResponseWriter, status int, contentType string) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
}

// send is the call's events.Send.
func (c *call) send(name string, data any) error {
	if !c.streaming {
		c.streaming = true
		c.beginStream("text/event-stream")
	}
	event := ":\n\n"
	if name != "" {
		encoded, err := json.Marshal(data)
		if err != nil {
			return err
		}
		event = fmt.Sprintf("event: %s\ndata: %s\n\n", name, encoded)
	}
	return c.flush([]byte(event))
}

func (c *call) beginStream(contentType string) {
	c.writer.Header().Set("X-Accel-Buffering", "no")
	begin(c.writer, http.StatusOK, contentType)
}

// flush sends a piece of a stream at once.
func (c *call) flush(piece []byte) error {
	control := http.NewResponseController(c.writer)
	_ = control.SetWriteDeadline(time.Now().Add(eventDeadline))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	if _, err := c.writer.Write(piece); err != nil {
		return err
	}
	return control.Flush()
}
