package api_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api"
	apiclient "github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

const toil = `[{"kind":"misbehave","how":"toil"}]`

func startWithBulkTimeout(t *testing.T, limit time.Duration) *hosttest.Host {
	t.Helper()
	t.Parallel()
	h := hosttest.New(t, hosttest.Notes(t))
	h.Config.Sandbox.CallTimeout, h.Config.Sandbox.BulkTimeout = 500*time.Millisecond, limit
	h.Config.Limits.Stall = time.Second
	h.Run()
	h.Install(hosttest.Notes(t))
	create(h.Owner, "doc")
	return h
}

func TestASlowEditShowsProgressAndItsRefusalSaysWhere(t *testing.T) {
	h := startWithBulkTimeout(t, 2*time.Second)
	var latest abi.Progress
	token := h.Owner.Do("POST /tokens", J{"name": "cli"}).Want(201).Text("token")
	watching := &apiclient.Client{Server: h.URL, Token: token}
	watching.OnProgress = func(progress abi.Progress) {
		if progress.Done > 0 {
			latest = progress
		}
	}
	edit := api.Commands{OnPage: api.OnPage{Page: "doc"}, Commands: json.RawMessage(toil)}
	_, err := apiclient.Call(t.Context(), watching, api.Edit, edit)
	if refusal := problem.Of(err); refusal == nil || refusal.Status != 422 || refusal.Code != "engine_timeout" ||
		!strings.Contains(refusal.Message, "limit of 2s while counting a secret; nothing was changed") {
		t.Errorf("got %v", err)
	}
	if latest.Doing != "counting a secret" || latest.Total != 1<<50 {
		t.Errorf("the last progress was %+v", latest)
	}

	edit.Commands = json.RawMessage(`[{"kind":"set","key":"a","text":"quick"}]`)
	if receipt, err := apiclient.Call(t.Context(), watching, api.Edit, edit); err != nil || receipt.Version != 2 {
		t.Errorf("got %+v and %v", receipt, err)
	}
}

func TestALeaseDoesNotLapseUnderItsHoldersSlowEdit(t *testing.T) {
	h := startWithBulkTimeout(t, time.Minute)
	e, ended := holding(h.Owner), make(chan *Reply)
	go func() {
		edit := J{"commands": json.RawMessage(toil), "generation": e.binding["generation"], "baseVersion": "1"}
		ended <- e.Do("POST /pages/doc/craft/edits", edit)
	}()
	for range 2 {
		before := e.status().Text("expires_at")
		h.Clock.Advance(lease.Duration - time.Second)
		hosttest.Eventually(t, "the lease is renewed", func() bool { return e.status().Text("expires_at") > before })
	}
	e.status().Has("mine", true)
	_ = h.Sandbox.Close()
	(<-ended).Want(503)
}
