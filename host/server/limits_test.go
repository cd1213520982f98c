package server_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/server"
)

const (
	mebibyte   = 1 << 20
	retrySoon  = "Retry-After: 1\r"
	newPage    = "POST /api/v1/pages"
	newBlob    = "POST /api/v1/pages/doc/craft/blobs"
	newNotes   = "POST /api/v1/documents?applicationId=notes&fileName=a.txt&slug=upload"
	exportText = "GET /api/v1/pages/doc/craft/export?fileName=a.txt"
)

func limited(limits limit.Config) func(*server.Config) {
	return func(config *server.Config) { config.Limits = limits }
}

func TestRequestsInHandAreBoundedForEachCredentialAndForTheHost(t *testing.T) {
	s := start(t, limited(limit.Config{Requests: 4}))
	ada, bob := s.newToken("ada"), s.newToken("bob")
	s.awaitInUse("requests", 0)
	first, second := s.begin(newPage, ada, length(12)), s.begin(newPage, ada, length(12))
	s.awaitInUse("requests", 2)
	s.begin("GET /api/v1/pages", ada).want(429, "too_many_at_once", retrySoon)
	s.begin("GET /api/v1/pages", bob).want(200)

	s.awaitInUse("requests", 2)
	third, fourth := s.begin(newPage, bob, length(12)), s.begin(newPage, bob, length(12))
	s.awaitInUse("requests", 4)
	s.begin("GET /api/v1/pages", s.token).want(503, "overloaded", "requests in hand", retrySoon)
	for _, probe := range []string{"/healthz", "/readyz", "/metrics"} {
		s.begin("GET "+probe, s.token).want(200)
	}

	for i, held := range []wire{first, second, third, fourth} {
		held.send(fmt.Sprintf(`{"slug":"%c"}`, 'a'+i)).want(201)
	}
	s.awaitInUse("requests", 0)
	s.awaitMetric(`crafthost_limit_refusals_total{resource="requests"}`, 2)
}

func TestStreamsAreBoundedForEachPersonAndForTheHost(t *testing.T) {
	s := start(t, limited(limit.Config{Streams: 3, StreamsPerPerson: 2, Requests: 4}))
	ada := s.Add("ada", "member")
	first := s.Owner.Listen("/events")
	s.Owner.Listen("/events")
	sameOwner := s.WithToken(s.Owner.Do("POST /tokens", J{"name": "other"}).Want(201).Text("token"))
	_, refusal := sameOwner.TryListen("/events")
	refusal.Want(429, "event streams").Has("retry_after", 1)
	ada.Listen("/events")
	_, refusal = ada.TryListen("/events")
	refusal.Want(503, "overloaded")
	s.awaitInUse("requests", 0)

	first.Close()
	s.awaitInUse("streams", 2)
	ada.Listen("/events")
}

func TestTheDefaultsAllowOneTokenAThousandStreamsAndBusyClients(t *testing.T) {
	s := start(t, func(config *server.Config) { config.Heartbeat = 0 })
	for range 1000 {
		s.Owner.Listen("/events")
	}
	var clients sync.WaitGroup
	for client := range 32 {
		clients.Go(func() {
			if reply := set(s.Owner, fmt.Sprint(client)); reply.Status != 200 {
				t.Errorf("%d %s", reply.Status, reply.Body)
			}
		})
	}
	clients.Wait()
	s.awaitInUse("streams", 1000)
}

func TestAConnectionPastTheLimitIsToldSoAndClosed(t *testing.T) {
	s := start(t, limited(limit.Config{Connections: 8}))
	var idle []wire
	for open := s.metric(`crafthost_in_use{resource="connections"}`); open < 8; open++ {
		idle = append(idle, s.dial())
	}
	s.awaitInUse("connections", 8)
	s.begin("GET /api/v1/pages", s.token).want(503, "connections", retrySoon, "Connection: close")
	s.begin("GET /healthz", "").want(200, "Connection: close")
	set(s.Owner, "on a connection from before").Want(200)

	_ = idle[0].Close()
	s.awaitInUse("connections", 7)
	s.begin("GET /api/v1/pages", s.token).want(200)
}

func TestLargeBodiesShareOneBudget(t *testing.T) {
	s := start(t, limited(limit.Config{BodyMemory: 4 * mebibyte}))
	ada, bob := s.newToken("ada"), s.newToken("bob")
	mine := s.begin(newBlob, s.token, length(2*mebibyte))
	s.awaitInUse("body_bytes", 2*mebibyte)
	s.begin(newBlob, s.token, length(mebibyte)).want(429, "large transfers", retrySoon)
	s.begin(newNotes, "a stranger", length(2*mebibyte)).want(401)
	s.begin(newNotes, ada, length(200*mebibyte)).want(413, "128 MiB")
	theirs := s.begin(newNotes, ada, length(2*mebibyte))
	s.awaitInUse("body_bytes", 4*mebibyte)

	s.begin(newNotes, bob, length(mebibyte)).want(503, "overloaded", retrySoon)
	unannounced := fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", 2*limit.Step, strings.Repeat("a", 2*limit.Step))
	s.begin(newNotes, bob, "Transfer-Encoding: chunked").send(unannounced).want(503, "overloaded")
	set(s.Owner, "small edits go on").Want(200)

	mine.send(strings.Repeat("a", 2*mebibyte)).want(201)
	_ = theirs.Close()
	s.awaitInUse("body_bytes", 0)
	// Alone, a body may be larger than the whole budget.
	s.Owner.Do("POST /pages/doc/craft/blobs", strings.Repeat("b", 5*mebibyte)).Want(201)
}

func TestAnAgentsLargeRequestIsCountedToo(t *testing.T) {
	s := start(t, limited(limit.Config{BodyMemory: 2 * mebibyte}))
	s.Owner.Do("POST /agents", J{"slug": "clerk"}).Want(201)
	s.Owner.Do("POST /agents/enable", nil).Want(204)
	agent := s.Agent(s.Owner.Do("POST /pages/doc/craft/tasks", J{"agent": "clerk", "whole_document": true}))
	long := []J{{"kind": "set", "key": "a", "text": strings.Repeat("a", 2*limit.Step)}}
	agent.Call("craft_propose", J{"request_id": "one", "base_version": "1", "commands": long}).Want(200)

	holders := []wire{s.begin(newBlob, s.token, length(mebibyte)), s.begin(newNotes, s.newToken("ada"), length(mebibyte))}
	s.awaitInUse("body_bytes", 2*mebibyte)
	s.begin("POST /mcp", agent.Token, length(2*limit.Step)).send(strings.Repeat(" ", 2*limit.Step)).want(503, "overloaded")
	s.begin("POST /mcp", "a stranger", length(mebibyte)).want(401)
	for _, held := range holders {
		_ = held.Close()
	}
}

func (s site) fillWith(mebibytes int) {
	s.Owner.Do("POST /pages/doc/craft/replace?fileName=a.txt", "a="+strings.Repeat("a", mebibytes*mebibyte)).Want(200)
}

func TestAnExportWaitsForAnAnswerThatIsNotBeingRead(t *testing.T) {
	s := start(t, limited(limit.Config{BodyMemory: 20 * mebibyte}))
	s.fillWith(12)
	s.awaitInUse("requests", 0)
	unread := s.begin(exportText, s.token)
	s.awaitInUse("answer_bytes", 10*mebibyte)
	second := s.begin(exportText, s.token)
	s.awaitInUse("requests", 2)
	s.Owner.Do("POST /pages/doc/craft/blobs", strings.Repeat("b", mebibyte)).Want(201)
	unread.want(200)
	second.want(200)
	s.awaitInUse("answer_bytes", 0)
}

func TestALargeFileArrivesWhole(t *testing.T) {
	s := start(t, asItIs)
	for extra := range 3 {
		content := strings.Repeat("c", 3*limit.Step+extra)
		want := base64.StdEncoding.EncodeToString([]byte(content))
		hash := s.Owner.Do("POST /pages/doc/craft/blobs", content).Want(201).Text("hash")
		s.Owner.Do("GET /pages/doc/craft/blobs/"+hash, nil).Want(200).Has("bytes", want)
		s.Owner.Do("POST /pages/doc/craft/replace?fileName=a.txt", content).Want(200)
		s.Owner.Do("GET /pages/doc/craft/original", nil).Want(200).Has("bytes", want).Has("name", "a.txt")
	}
}

func TestAPeerThatStallsIsDropped(t *testing.T) {
	s := start(t, asItIs)
	s.fillWith(12)
	s.Config.Limits.Stall = 2 * time.Second
	s.Run()
	stream := s.Owner.Listen("/events")
	unread := s.begin(exportText, s.token)
	small, large := s.begin(newPage, s.token, length(12)), s.begin(newBlob, s.token, length(mebibyte)).send(strings.Repeat("a", 2*limit.Step))
	small.want(400, "did not arrive whole")
	large.want(400, "did not arrive whole")
	if rest, err := io.ReadAll(s.dial().send("GET /healthz HT")); err != nil || strings.Contains(string(rest), "200") {
		t.Errorf("a request with half a header got %q, %v", rest, err)
	}
	s.awaitMetric(`crafthost_requests_total{route="export",status="200"}`, 1)
	s.awaitInUse("body_bytes", 0)
	s.awaitInUse("answer_bytes", 0)
	if got, _ := io.Copy(io.Discard, unread); got >= 12*mebibyte {
		t.Errorf("a reader that stalled still got all %d bytes", got)
	}
	// A stream that has nothing to say has not stalled.
	s.awaitInUse("streams", 1)
	stream.Close()
}

func TestASlowButSteadyUploadOutlastsTheStallTimeout(t *testing.T) {
	s := start(t, asItIs)
	s.Config.Limits.Stall = 2 * time.Second
	s.Run()
	const steps = 12
	upload := s.begin(newBlob, s.token, length(steps*limit.Step))
	for range steps {
		time.Sleep(s.Config.Limits.Stall / 8)
		upload.send(strings.Repeat("a", limit.Step))
	}
	upload.want(201)
}

func TestWholeReadsWaitForTheirPersonsShare(t *testing.T) {
	s := start(t, limited(limit.Config{BodyMemory: 128 * mebibyte}))
	ada := s.Add("ada", "admin")
	s.awaitInUse("requests", 0)
	taken := s.Limits.Answers.For(s.Owner.Do("GET /auth/me", nil).Want(200).Text("id"))
	pkgtest.Expect(t, taken.Await(t.Context(), 1))
	s.awaitInUse("requests", 0)
	gone, waiting := s.begin(exportText, s.token), s.begin(exportText, s.token)
	s.awaitInUse("requests", 2)
	ada.Do("GET /pages/doc/craft/export?fileName=a.txt", nil).Want(200)
	set(s.Owner, "while they wait").Want(200)
	_ = gone.Close()
	s.awaitInUse("requests", 1)

	taken.Release()
	waiting.want(200, base64.StdEncoding.EncodeToString([]byte("a=while they wait\n")))
	s.begin(exportText, s.token).want(200)
}
