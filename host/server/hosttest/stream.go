package hosttest

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"
)

// Stream is an open event stream.
type Stream struct {
	// Close hangs up, as a closing tab does.
	Close func()
	t     testing.TB
	lines *bufio.Scanner
}

// Listen opens an event stream, which must be accepted.
func (p *Person) Listen(path string) *Stream {
	p.t.Helper()
	stream, reply := p.TryListen(path)
	reply.Want(http.StatusOK)
	return stream
}

// TryListen opens an event stream, or returns nil and the refusal.
func (p *Person) TryListen(path string) (*Stream, *Reply) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	response := p.send(ctx, "GET "+path, nil) //nolint:bodyclose // hangUp does.
	hangUp := func() {
		cancel()
		_ = response.Body.Close()
	}
	p.t.Cleanup(hangUp)
	if response.Header.Get("Content-Type") != "text/event-stream" {
		return nil, p.read("GET "+path, response)
	}
	stream := &Stream{Close: hangUp, t: p.t, lines: bufio.NewScanner(response.Body)}
	return stream, &Reply{Status: response.StatusCode, t: p.t, request: path}
}

// Next returns the next event's name and data. The name is empty when the stream has ended.
func (s *Stream) Next() (name string, data *Reply) {
	for s.lines.Scan() {
		if text, found := strings.CutPrefix(s.lines.Text(), "event: "); found {
			name = text
		} else if text, found := strings.CutPrefix(s.lines.Text(), "data: "); found {
			return name, &Reply{Status: http.StatusOK, Body: []byte(text), t: s.t, request: "the event " + name}
		}
	}
	return "", nil
}

// Await skips to the next event of a name whose data holds each text.
func (s *Stream) Await(name string, texts ...string) *Reply {
	s.t.Helper()
next:
	for got, data := s.Next(); got != ""; got, data = s.Next() {
		for _, text := range texts {
			if !strings.Contains(string(data.Body), text) {
				continue next
			}
		}
		if got == name {
			return data
		}
	}
	s.t.Fatalf("the stream ended before an event %s with %q", name, texts)
	return nil
}
