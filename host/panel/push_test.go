package panel_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func startLoad(t *testing.T, more ...any) *site {
	s := start(t)
	create(s.olga, metric("load", "ops", more...)).Want(201).Has("panels.0.state", "never_produced", "panels.0.provenance", nil)
	return s
}

func TestFreshnessFollowsTheServersClock(t *testing.T) {
	s := startLoad(t)
	s.Clock.Advance(time.Hour)
	read(s.olga).Has("panels.0.state", "never_produced")
	push(s.olga, "load", 7).Want(200).Has("state", "fresh", "provenance.produced_at", s.Clock.Wall(), "provenance.producer", "script/load.sh")
	s.Clock.Advance(time.Minute - time.Millisecond)
	read(s.olga).Has("panels.0.state", "fresh", "state", "fresh")
	s.Clock.Advance(time.Millisecond)
	read(s.olga).Has("panels.0.state", "stale", "panels.0.data.value", 7, "panel_states.stale", 1)
	s.olga.Do("GET /pages", nil).Has("0.state", "stale", "0.updated_at", s.Clock.Wall().Add(-time.Hour-time.Minute))

	s.olga.Do("PUT /pages/board/panels/load/data?state=failed", J{"value": nil}).Want(200).Has("state", "failed")
	read(s.olga).Has("panels.0.state", "failed", "panels.0.reason", "the producer's last push reported a failure")
	push(s.olga, "load", 8).Want(200)
	read(s.olga).Has("panels.0.state", "fresh", "panels.0.reason", nil, "panels.0.data.value", 8)
	s.journal("page.panel.updated").Has("#", 3, "0.actor_id", s.olga.ID, "0.detail.seq", 3)
	s.Run()
	read(s.olga).Want(200, "v-metric").Has("panels.0.data.value", 8)
}

func TestAProducerClaimsNeitherTimeNorIdentity(t *testing.T) {
	s := startLoad(t)
	for _, claim := range []string{"produced_at", "producer", "provenance", "state"} {
		push(s.olga, "load", J{"value": 1, claim: "agent/other"}).Want(422, "unknown field")
	}
	s.olga.Do("PUT /pages/board/panels/load/data?state=fresh", J{"value": 1}).Want(400, "ok or failed")
	read(s.olga).Has("panels.0.state", "never_produced")
}

func TestBadPayloadsChangeNothing(t *testing.T) {
	s := startLoad(t)
	exact := `{"value":1}` + strings.Repeat(" ", 64<<10-len(`{"value":1}`))
	push(s.olga, "load", exact).Want(200)
	push(s.olga, "load", exact+" ").Want(422, "64 KiB").Has("code", "too_large", "rejected", true)
	push(s.olga, "load", `{"value":`).Want(400, "not JSON")
	push(s.olga, "load", "").Want(400, "not JSON")
	push(s.olga, "load", "{\"value\":1,\"unit\":\"\xe9\"}").Want(400, "not UTF-8")
	push(s.olga, "load", `{"value":"high"}`).Want(422, "value must be a number")
	push(s.olga, "other", 1).Want(404, "no panel")
	read(s.olga).Has("panels.0.data", J{"value": 1})
	push(s.olga, "load", "\ufeff{\"value\": 2, \"unit\": \"<b>\\u0000\"}\r\n").Want(200).Has("seq", 2)
	if html := read(s.olga).Text("panels.0.html"); !strings.Contains(html, "&lt;b&gt;\ufffd") {
		t.Errorf("got %s", html)
	}
}

func TestRateLimits(t *testing.T) {
	s := start(t)
	create(s.olga, metric("load", "ops"), metric("other", "ops")).Want(201)
	var accepted atomic.Int64
	var producers sync.WaitGroup
	for range 35 {
		producers.Go(func() {
			if push(s.olga, "load", 1).Status == 200 {
				accepted.Add(1)
			}
		})
	}
	if producers.Wait(); accepted.Load() != 30 {
		t.Fatalf("a burst of %d got through", accepted.Load())
	}
	s.Run()
	if refused := push(s.olga, "load", 1).Want(429).Has("scope", "panel"); refused.Header.Get("Retry-After") != "5" {
		t.Errorf("got the headers %v", refused.Header)
	}
	s.Clock.Advance(5 * time.Second)
	push(s.olga, "load", 1).Want(200).Has("seq", 31)
	push(s.olga, "load", 1).Want(429)
	s.Clock.StepWall(-time.Hour)
	push(s.olga, "load", 1).Want(200)

	s.Clock.Advance(time.Minute)
	s.Owner.Do("PATCH /page-limits", J{"workspace_pushes_per_minute": 2}).Want(200).Has("panel_burst", 30)
	push(s.olga, "load", 1).Want(200)
	push(s.olga, "other", 1).Want(200)
	push(s.olga, "other", 1).Want(429).Has("scope", "workspace", "retry_after", 30)
}

func (s *site) checkAccounts() {
	s.t.Helper()
	charged := s.Count(`SELECT SUM(used_bytes) FROM workspaces`)
	held := s.Count(`SELECT (SELECT COALESCE(SUM(OCTET_LENGTH(payload || html)), 0) FROM panel_payloads) + (SELECT SUM(size) FROM page_versions)`)
	if charged != held {
		s.t.Fatalf("%d bytes are charged, and %d are held", charged, held)
	}
}

func TestTheRingKeeps200AndAlwaysTheNewest(t *testing.T) {
	s := startLoad(t)
	s.Owner.Do("PATCH /page-limits", J{"panel_burst": 300}).Want(200)
	history := func() *Reply { return s.olga.Do("GET /pages/board/panels/load/data?limit=200", nil).Want(200) }
	for i := range 201 {
		push(s.olga, "load", i+1).Want(200)
	}
	history().Has("#", 200, "0.data.value", 201, "199.data.value", 2)
	s.checkAccounts()

	s.Clock.Advance(2 * 24 * time.Hour)
	push(s.olga, "load", 202).Want(200)
	push(s.olga, "load", 203).Want(200)
	for _, left := range []int{2, 1} {
		s.Clock.Advance(6 * 24 * time.Hour)
		history().Has("#", left)
		if pkgtest.Expect(t, s.Tidy(t.Context())); s.Count(`SELECT COUNT(*) FROM panel_payloads`) != int64(left) {
			t.Fatalf("want %d payloads left", left)
		}
		s.checkAccounts()
	}
	read(s.olga).Has("panels.0.state", "stale", "panels.0.data.value", 203)
	update(s.olga, metric("other", "ops")).Want(200)
	s.checkAccounts()
}

func TestAPushPassesTheModeAndQuotaFences(t *testing.T) {
	s := startLoad(t)
	push(s.olga, "load", 1).Want(200)
	s.Owner.Do("POST /applications/panels/disable", nil).Want(200)
	push(s.olga, "load", 2).Want(503, "app_disabled")
	read(s.olga).Want(200, "v-metric")
	s.Owner.Do("POST /applications/panels/enable", nil).Want(200)
	s.Owner.Do("PATCH /quotas", J{"page": "board", "document_limit": "100"}).Want(200)
	push(s.olga, "load", 2).Want(413, "quota_exceeded")
	update(s.olga, metric("other", "ops")).Want(413)
	read(s.olga).Has("panels.0.data.value", 1)
	s.journal("page.panel.updated").Has("#", 1)
	s.Owner.Do("POST /audit/verify", nil).Has("ok", true)
}

func TestAnotherPackageAddsAKind(t *testing.T) {
	t.Parallel()
	gauge := hosttest.Build(t, "testdata/guests/gauge")
	h := hosttest.Start(t, hosttest.Build(t, "packages/panels"), gauge)
	h.Owner.Do("POST /crews", J{"slug": "ops"}).Want(201)
	tank := metric("tank", "ops", "schema", "gauge.v1", "wake", []J{{"when": "percent >= 90", "agent": "crew/ops"}})
	create(h.Owner, tank, metric("rogue", "ops", "schema", "rogue.v1"), metric("load", "ops")).Want(201)
	push(h.Owner, "tank", J{"percent": 101}).Want(422, "from 0 to 100")
	push(h.Owner, "tank", J{"percent": 95}).Want(200)
	read(h.Owner).Has("panels.0.html", `<div class="v-gauge"><svg viewBox="0 0 100 10"><rect width="95" height="10" fill="#2563eb"></rect></svg>95% full</div>`)
	inbox(h.Owner).Has("0.kind", "pages.wake")

	for how, cause := range map[string]string{
		"script": `element \"script\"`, "handler": `attribute \"onclick\"`, "link": `element \"a\"`, "image": `element \"img\"`, "huge": "limit of 1 MiB", "loop": "time limit",
	} {
		push(h.Owner, "rogue", `"`+how+`"`).Want(422, cause)
	}
	read(h.Owner).Has("panels.1.state", "never_produced")
	h.Owner.Do("DELETE /packages/"+gauge.Pin, nil).Want(204)
	push(h.Owner, "tank", J{"percent": 1}).Want(503, "no application gauge")
	push(h.Owner, "load", 1).Want(200)
	read(h.Owner).Want(200, "95% full")
}

func TestAWebhookWritesOnePanel(t *testing.T) {
	s := start(t)
	create(s.olga, metric("load", "ops"), metric("other", "ops")).Want(201)
	hook := s.olga.Do("POST /pages/board/webhooks", J{"panel": "other", "name": "scale"}).Want(201)
	fire := func(payload any) *Reply {
		return s.Stranger().Do("POST "+strings.TrimPrefix(hook.Text("url"), "/api/v1")+"?panel=load", payload)
	}
	fire(J{"value": 4}).Want(200).Has("panel", "other")
	fire(J{"value": "four"}).Want(422)
	read(s.olga).Has("panels.0.state", "never_produced", "panels.1.data.value", 4, "panels.1.provenance.run_id", "webhook:"+hook.Text("id")+":1")
	s.journal("page.panel.updated").Has("0.actor_id", hook.Text("id"))
	s.olga.Do("GET /pages/board/webhooks", nil).Lacks(hook.Text("token")).Has("webhooks.0.fire_count", 1)
	s.Stranger().With("Authorization", "Bearer "+hook.Text("token")).Do("GET /pages/board", nil).Want(401)
	if s.Count(`SELECT COUNT(*) FROM panel_webhooks WHERE secret_hash = $1`, hook.Text("token")) != 0 {
		t.Error("the token is stored as it is")
	}

	s.olga.Do("DELETE /pages/board", nil).Want(204)
	fire(J{"value": 5}).Want(404)
	s.olga.Do("POST /pages/board/recover", nil).Want(200).Has("panel_count", 2)
	fire(J{"value": 5}).Want(200)
	s.olga.Do("DELETE /pages/board/webhooks/"+hook.Text("id"), nil).Want(200)
	fire(J{"value": 6}).Want(404)
}

func TestAPanelFailsWhenTheGroundMoves(t *testing.T) {
	s := start(t)
	s.routine("count")
	s.Owner.Do("POST /agents", J{"slug": "clerk"}).Want(201)
	panels := []J{metric("a", "ops", "producer", "routine/count"), metric("b", "ops", "producer", "agent/clerk"), metric("c", "finance", "on_failure", J{"issue": "crew/ops"})}
	create(s.Owner, panels...).Want(201)
	push(s.Owner, "c", J{"value": 1, "unit": "cashunit"}).Want(200)
	read(s.olga).Has("state", "never_produced")
	for _, gone := range []string{"routines/count", "agents/clerk", "crews/finance"} {
		s.Owner.Do("DELETE /"+gone, nil).Want(204)
	}
	read(s.Owner).Has("panel_states.failed", 3, "panels.0.reason", "its producer, the routine count, no longer exists",
		"panels.1.reason", "its producer, the agent clerk, no longer exists", "panels.2.reason", "its crew finance no longer exists")
	s.look()
	inbox(s.olga).Has("#", 1, "0.kind", "pages.issue", "0.panel", "c")

	// A new crew of the same name is another crew.
	s.Owner.Do("POST /crews", J{"slug": "finance"}).Want(201)
	s.Owner.Do("PUT /crews/finance/members/"+s.olga.Email, nil).Want(204)
	read(s.olga).Has("panels.2.sealed", true, "state", "failed")
	update(s.Owner, panels[2]).Want(200)
	read(s.olga).Want(200, "cashunit").Has("panels.0.state", "fresh")

	s.Owner.Do("DELETE /pages/board", nil).Want(204)
	s.Clock.Advance(31 * 24 * time.Hour)
	if pkgtest.Expect(t, s.Tidy(t.Context())); s.Count(`SELECT COUNT(*) FROM panels`)+s.Count(`SELECT SUM(used_bytes) FROM workspaces`) != 0 {
		t.Error("the purged page left something behind")
	}
}

func TestADeletedCrewsPanelsKeepTheirData(t *testing.T) {
	s := start(t)
	create(s.olga, metric("load", "ops"), metric("cash", "finance")).Want(201)
	push(s.Owner, "cash", 1).Want(200)
	push(s.Owner, "cash", J{"value": 2, "unit": "cashunit"}).Want(200)
	webhook := s.Owner.Do("POST /pages/board/webhooks", J{"panel": "cash"}).Want(201).Text("url")
	s.Owner.Do("GET /crews", nil).Has("0.slug", "finance", "0.panels", []string{"board/cash"})
	s.nina.Do("GET /crews", nil).Want(200).Lacks("board")
	s.Owner.Do("DELETE /crews/finance", nil).Want(204)

	// The page's owner can go on using it, but can neither take that data nor lose it by mistake.
	s.olga.Do("PATCH /pages/board", J{"name": "Renamed"}).Want(200).Has("version", 2).Lacks("cashunit")
	repaired := []J{metric("load", "ops"), metric("cash", "ops")}
	update(s.olga, repaired...).Want(403, "only an admin")

	update(s.Owner, repaired...).Want(200)
	read(s.olga).Has("panels.1.state", "fresh", "panels.1.data.value", 2)
	s.olga.Do("GET /pages/board/panels/cash/data", nil).Want(200, `"seq":1`, `"seq":2`)
	s.Stranger().Do("POST "+strings.TrimPrefix(webhook, "/api/v1"), J{"value": 3}).Want(200)
	grant(s.olga, s.nina, "write")
	update(s.nina, repaired[0], with(repaired[1], "public", true)).Want(403, "a crew that you are not in")
}

func TestAPublicPanelSaysHowLongItStaysFresh(t *testing.T) {
	s := start(t)
	create(s.olga, metric("load", "ops", "public", true)).Want(201)
	push(s.olga, "load", 1).Want(200)
	view := "GET /public/pages/" + s.olga.Do("POST /pages/board/public", J{}).Want(201).Text("token")
	s.Clock.Advance(45 * time.Second)
	s.Stranger().Do(view, nil).Has("panels.0.state", "fresh", "panels.0.fresh_for_ms", 15_000)
	s.Clock.Advance(15 * time.Second)
	s.Stranger().Do(view, nil).Has("panels.0.state", "stale", "panels.0.fresh_for_ms", nil)
}
