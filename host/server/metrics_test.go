package server_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestMetricsAreForTheHostsAdminsOrTheirOwnAddress(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	pkgtest.Expect(t, err)
	s := start(t, func(config *server.Config) { config.Serving.MetricsListener = listener })
	s.begin("GET /metrics", "").want(401)
	s.begin("GET /metrics", s.newToken("ada")).want(403)
	s.begin("GET /pages-that-nobody-has", "").want(401)
	s.awaitMetric(`crafthost_requests_total{route="none",status="401"}`, 1)
	if answer := s.begin("GET /metrics", s.token).want(200, "go_goroutines", "go_memstats_heap_inuse_bytes"); strings.Contains(answer, "nobody") {
		t.Error("a request's path became a label")
	}
	for path, status := range map[string]int{"/metrics": 200, "/api/v1/auth/methods": 404} {
		response, err := http.Get(server.URL(listener) + path)
		pkgtest.Expect(t, err)
		body, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); response.StatusCode != status || status == 200 && !strings.Contains(string(body), "crafthost_requests_total") {
			t.Errorf("%s on the metrics' address answers %s", path, response.Status)
		}
	}
}

func TestMetricsFollowAnApplicationsTimeAndMemory(t *testing.T) {
	s := start(t, asItIs)
	const notes = `{application="notes"}`
	set(s.Owner, "small").Want(200)
	memory, seconds := s.metric("crafthost_guest_memory_bytes"+notes), s.metric("crafthost_guest_seconds_total"+notes)
	set(s.Owner, strings.Repeat("a", 6*mebibyte)).Want(200)
	if grown := s.metric("crafthost_guest_memory_bytes" + notes); memory <= 0 || grown < memory+6*mebibyte {
		t.Errorf("the memory went from %v to %v", memory, grown)
	}
	if later := s.metric("crafthost_guest_seconds_total" + notes); seconds <= 0 || later <= seconds {
		t.Errorf("the time went from %v to %v", seconds, later)
	}
	s.awaitMetric(`crafthost_request_seconds_count{route="edit"}`, 2)

	edit(s.Owner, J{"kind": "misbehave", "how": "trap"}).Want(422)
	s.awaitMetric(`crafthost_guest_faults_total{application="notes",kind="trap"}`, 1)
	s.awaitMetric("crafthost_guest_instances"+notes, 0)
	s.awaitMetric("crafthost_guest_memory_bytes"+notes, 0)
}

func TestMetricsCountCommitsAndRefusalsByFence(t *testing.T) {
	s := start(t, asItIs)
	send := func(members ...any) *hosttest.Reply {
		return s.Owner.Do("POST /pages/doc/craft/edits", hosttest.With(J{"commands": []J{{"kind": "set", "key": "a", "text": fmt.Sprint(members...)}}}, members...))
	}
	for range 2 {
		send("attemptId", "once").Want(200)
	}
	set(s.Add("ada", "member"), "no grant").Want(404)
	send("attemptId", "once", "baseVersion", "2").Want(409)
	edit(s.Owner, J{"kind": "misbehave", "how": "trap"}).Want(422)
	send("baseVersion", "1").Want(409)
	s.Owner.Do("PATCH /quotas", J{"document_limit": "1B"}).Want(200)
	send().Want(413)
	admission := s.Owner.Do("POST /pages/doc/craft/sessions", J{}).Text("session_token")
	s.Owner.With("X-Craft-Session", admission).Do("POST /pages/doc/craft/lease/acquire", J{}).Want(200)
	send().Want(409)
	s.Owner.Do("POST /applications/notes/disable", J{}).Want(200)
	send().Want(503)

	want := map[string]float64{`crafthost_commits_total{application="notes",kind="edit"}`: 1}
	for _, fence := range []string{"mode", "authority", "attempt", "lease", "engine", "base", "quota"} {
		want[`crafthost_refusals_total{fence="`+fence+`"}`] = 1
	}
	for series, count := range want {
		if got := s.metric(series); got != count {
			t.Errorf("%s is %v, want %v", series, got, count)
		}
	}
}
