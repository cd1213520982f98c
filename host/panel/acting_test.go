package panel_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

var restart = J{
	"id": "restart", "kind": "call", "label": "Restart", "routine": "restart", "params": J{"cluster": "prod"},
	"inputs": []J{{"name": "why", "required": true}, {"name": "wait", "type": "number", "default": "30"}},
}

func startActing(t *testing.T) (*site, *receiver) {
	s := start(t)
	r := s.routine("restart")
	create(s.olga, metric("load", "ops", "schema", "narrative.v1", "actions", []J{restart, {"id": "hide", "kind": "toggle", "label": "Hide", "target": []string{"cash"}}}),
		metric("cash", "finance", "actions", []J{with(restart, "id", "other")})).Want(201)
	return s, r
}

func click(p *Person, body J) *Reply {
	return p.Do("POST /pages/board/panels/load/actions/restart", body)
}

var because = J{"inputs": J{"why": "stuck"}}

func (d delivery) signedWith(secret string) bool {
	key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", d.header.Get("Webhook-Id"), d.header.Get("Webhook-Timestamp"), d.body)
	return d.header.Get("Webhook-Signature") == "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func TestAnActionRunsItsDeclaredRoutineOnce(t *testing.T) {
	s, r := startActing(t)
	olga := s.olga.With("Idempotency-Key", "first")
	run := click(olga, because).Want(202).Has("status", "SCHEDULED", "routine", "restart").Text("pending_id")
	got := r.next(t)
	if got.fields.ID != run || got.fields.Cause != "action" || string(got.fields.Inputs) != `{"cluster":"prod","wait":30,"why":"stuck"}` || !got.signedWith(r.secret) {
		t.Fatalf("got %v %s", got.header, got.body)
	}
	s.await(run, "state", "delivered").Has("attempts", 1, "last_status", 200, "actor_id", s.olga.ID)
	click(olga, J{"inputs": J{"why": "stuck", "wait": "30"}}).Want(202).Has("status", "DEDUPED", "pending_id", run)
	click(olga, J{"inputs": J{"why": "other"}}).Want(409, "idempotency_conflict")
	s.runs().Has("#", 1)
	s.journal("page.action.dispatched").Has("#", 1, "0.detail.run_id", run).Lacks("stuck")
	s.fred.Do("GET /pages/board/runs", nil).Has("#", 0)
	s.fred.Do("GET /pages/board/runs/"+run, nil).Want(404)

	s.Clock.Advance(24 * time.Hour)
	secret := s.Owner.Do("PATCH /routines/restart", J{"new_secret": true}).Want(200).Text("secret")
	click(olga, because).Want(202).Has("status", "SCHEDULED")
	if got := r.next(t); got.signedWith(r.secret) || !got.signedWith(secret) {
		t.Error("the new secret does not sign")
	}
}

func TestAClickChoosesNothingButDeclaredInputs(t *testing.T) {
	s, _ := startActing(t)
	for cause, body := range map[string]J{
		`unknown field \"routine\"`: with(because, "routine", "other"), `unknown field \"url\"`: with(because, "url", s.URL),
		"needs the input why": {}, `no input \"cluster\"`: {"inputs": J{"why": "x", "cluster": "test"}},
		"must be a number": {"inputs": J{"why": "x", "wait": "soon"}}, "one value": {"inputs": J{"why": J{}}},
	} {
		click(s.olga, body).Want(400, cause)
	}
	s.olga.Do("POST /pages/board/panels/load/actions/hide", nil).Want(400, "only a call")
	s.olga.Do("POST /pages/board/panels/load/actions/other", because).Want(404)
	s.olga.Do("POST /pages/board/panels/cash/actions/other", because).Want(404)
	click(s.fred, because).Want(404)
	s.Owner.Do("DELETE /routines/restart", nil).Want(204)
	click(s.olga, because).Want(409, "routine_missing")
	s.runs().Has("#", 0)
}

func TestAnActionTokenIsBoundToItsUserPanelAndDeclaration(t *testing.T) {
	s, _ := startActing(t)
	token := func(p *Person, panel string) string {
		return p.Do("GET /pages/board/panels/"+panel+"/actions", nil).Want(200).Text("actions.0.token")
	}
	outdated := token(s.Owner, "load")
	update(s.olga, metric("load", "ops", "schema", "narrative.v1", "actions", []J{with(restart, "params", J{"cluster": "all"})}),
		metric("cash", "finance", "actions", []J{with(restart, "id", "other")})).Want(200)
	for _, wrong := range []string{token(s.olga, "load"), token(s.Owner, "cash"), outdated} {
		click(s.Owner, with(because, "token", wrong)).Want(403, "bad_action_token")
	}

	signIn := s.Stranger().Do("POST /auth/redeem", J{"code": s.FirstOwner.LinkCode, "password": "long enough"}).Want(200)
	cookie, _, _ := strings.Cut(signIn.Header.Get("Set-Cookie"), ";")
	browser := s.Stranger().With("Cookie", cookie).With("X-CSRF-Token", signIn.Text("csrf_token"))
	click(browser, because).Want(403, "bad_action_token")
	s.runs().Has("#", 0)
	click(browser, with(because, "token", token(browser, "load"))).Want(202)
}

func TestANarrativeBringsNoImageAddressOrActionOfItsOwn(t *testing.T) {
	s, _ := startActing(t)
	for cause, payload := range map[string]J{
		"kind must be one of paragraph, list": {"blocks": []J{{"kind": "image", "text": "x"}}},
		"holds a web address":                 {"blocks": []J{{"kind": "paragraph", "text": "See https://example.com/?q=secret"}}},
		"not one of the 2 actions":            {"blocks": []J{}, "actions": []J{{"index": 2}}},
		"only point at actions":               {"blocks": []J{}, "actions": []J{{"index": 0, "routine": "other"}}},
		`no input \"cluster\"`:                {"blocks": []J{}, "actions": []J{{"index": 0, "inputs": J{"cluster": "test"}}}},
	} {
		push(s.olga, "load", payload).Want(422, cause)
	}
	read(s.olga).Has("panels.0.state", "never_produced")
	push(s.olga, "load", J{"blocks": []J{}, "actions": []J{{"index": 0, "inputs": J{"wait": 5}}}}).Want(200)
	s.runs().Has("#", 0)
}

func TestOnlyItsCrewPutsARoutineOnAPage(t *testing.T) {
	s, _ := startActing(t)
	load, cash := metric("load", "ops"), metric("cash", "finance", "actions", []J{with(restart, "id", "other")})
	grant(s.olga, s.fred, "write")
	for _, changed := range []J{
		with(cash, "actions", []J{with(restart, "id", "other", "params", J{"cluster": "all"})}), with(cash, "producer", "routine/restart"),
		with(cash, "on_failure", J{"routine": "restart"}), with(cash, "wake", []J{{"when": "value > 0", "routine": "restart"}}),
	} {
		update(s.fred, load, changed).Want(403, "routine/restart")
	}
	update(s.fred, with(cash, "title", "Kept"), load).Want(200)
	s.fred.Do("GET /routines", nil).Has("0.crew", "ops").Lacks("hidden-path", "whsec")

	// An address is fetched from inside the host's network, so another workspace's owner cannot choose one.
	s.Owner.Do("POST /workspaces", J{"slug": "far"}).Want(201)
	tenant := s.WithToken(s.Owner.Do("POST /users?workspace_id=far", J{"email": "tenant@example.com", "role": "owner", "token": true}).Text("token"))
	tenant.Do("POST /routines", J{"slug": "mine", "url": s.URL}).Want(403)
}

func TestTheOutboxRetriesAcrossARestart(t *testing.T) {
	s, r := startActing(t)
	r.answersWith(http.StatusServiceUnavailable)
	run := click(s.olga, because).Want(202).Text("pending_id")
	first := r.next(t)
	s.await(run, "last_status", 503.0).Has("state", "pending", "next_attempt_at", s.Clock.Wall().Add(5*time.Second))
	click(s.olga, because).Want(429, "already_running")
	s.Stop()
	r.answersWith(http.StatusNoContent)
	s.Clock.Advance(5 * time.Second)
	s.Run()
	if second := r.next(t); string(second.body) != string(first.body) || !second.signedWith(r.secret) {
		t.Errorf("first %s, then %s", first.body, second.body)
	}
	s.await(run, "state", "delivered").Has("attempts", 2, "last_error", nil)
	s.Clock.Advance(8 * 24 * time.Hour)
	pkgtest.Expect(t, s.Tidy(t.Context()))
	s.runs().Has("#", 0)
}

func TestTheOutboxGivesUpAndFollowsNoRedirect(t *testing.T) {
	s, r := startActing(t)
	elsewhere := s.routine("elsewhere")
	r.answers(func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, elsewhere.URL, http.StatusTemporaryRedirect)
	})
	s.await(click(s.olga, because).Text("pending_id"), "state", "failed").Want(200, "redirects are not followed").Has("attempts", 1)
	if len(elsewhere.deliveries) > 0 {
		t.Error("the redirect was followed")
	}

	r.answers(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	run := click(s.olga, because).Text("pending_id")
	for _, pause := range []time.Duration{5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute} {
		s.await(run, "next_attempt_at", s.Clock.Wall().Add(pause).String())
		s.Clock.Advance(pause)
	}
	s.await(run, "state", "failed").Has("attempts", 6).Lacks("hidden-path", "127.0.0.1")
	inbox(s.olga).Has("#", 2, "0.kind", "pages.routine_failed")
}

func TestAGateFiresOnceItsConditionHasHeld(t *testing.T) {
	s := start(t)
	r := s.routine("page-me")
	create(s.olga, metric("load", "ops", "wake", []J{{"when": "value > 90", "for": "100s", "agent": "crew/finance", "routine": "page-me"}})).Want(201)
	for i, step := range []struct{ after, value, fired int }{
		{0, 95, 0}, {50, 10, 0}, {50, 95, 0}, {50, 95, 0}, // one low reading starts the wait over
		{70, 95, 0}, {50, 95, 0}, {50, 95, 1}, // and so does a gap past the SLA
		{50, 99, 1}, {500, 99, 1}, {1, 10, 1}, {1, 95, 1}, {50, 95, 1}, {50, 95, 2},
	} {
		s.Clock.Advance(time.Duration(step.after) * time.Second)
		push(s.olga, "load", step.value).Want(200)
		if fired := s.journal("page.wake.fired").Get("#"); fired != step.fired {
			t.Fatalf("after step %d it has fired %v times", i, fired)
		}
	}
	inbox(s.fred).Has("#", 1, "0.kind", "pages.wake", "0.count", 2)
	if got := r.next(t); got.fields.Cause != "wake" || got.fields.Reason != "value > 90" || got.fields.Token != "" {
		t.Errorf("got %s", got.body)
	}
}

func TestARefreshLetsItsRoutineWriteItsOwnPanel(t *testing.T) {
	s := start(t)
	r := s.routine("explain")
	create(s.olga, metric("load", "ops", "wake", []J{{"when": "value > 90", "agent": "crew/ops", "writes": "why"}}),
		metric("why", "ops", "producer", "routine/explain", "refresh", "on:wake")).Want(201)
	push(s.olga, "load", J{"value": 95, "unit": "opsunit"}).Want(200)
	got := r.next(t)
	if s.runs().Has("#", 1); !slices.Equal(got.fields.Produces, []string{"why"}) || strings.Contains(string(got.body), "opsunit") {
		t.Fatalf("got %s", got.body)
	}
	answer := func(token, panel string) *Reply {
		return s.Stranger().Do("POST /page-runs/"+token+"/panels/"+panel, J{"value": 1})
	}
	answer(got.fields.Token, "why").Want(200).Has("provenance.producer", "routine/explain", "provenance.run_id", got.fields.ID)
	answer(got.fields.Token, "load").Want(403)
	inbox(s.olga).Want(200, "pages.produce_denied")
	answer(got.fields.Token+"0", "why").Want(404)
	s.await(got.fields.ID, "state", "delivered")
	s.Clock.Advance(24 * time.Hour)
	answer(got.fields.Token, "why").Want(404)

	r.answersWith(http.StatusBadRequest)
	push(s.olga, "load", 1).Want(200)
	push(s.olga, "load", 99).Want(200)
	s.await(r.next(t).fields.ID, "state", "failed")
	read(s.olga).Has("panels.1.state", "failed", "panels.1.reason", "the routine explain could not be run: the receiver answered 400")
}

func TestARefreshOnChangeIsBounded(t *testing.T) {
	s := start(t)
	r := s.routine("fill")
	panel := metric("load", "ops", "producer", "routine/fill", "refresh", "on:panels-changed")
	create(s.olga, panel).Want(201)
	r.next(t)
	update(s.olga, panel).Want(200)
	s.olga.Do("PATCH /pages/board", J{"name": "Renamed"}).Want(200)
	s.runs().Has("#", 1)
	for i := range 60 {
		if update(s.olga, with(panel, "title", fmt.Sprint(i))).Want(200); i < 59 {
			r.next(t)
		}
	}
	s.runs().Has("#", 60)
	inbox(s.olga).Want(200, "limit of 60 runs an hour")
}

func TestALapseIsReportedOnce(t *testing.T) {
	s := start(t)
	r := s.routine("alert")
	create(s.olga, metric("load", "ops", "on_failure", J{"issue": "crew/finance", "routine": "alert"})).Want(201)
	push(s.olga, "load", 1).Want(200)
	s.Clock.Advance(time.Minute)
	if got := r.next(t); got.fields.Cause != "failure" || got.fields.Reason != "stale" {
		t.Fatalf("got %s", got.body)
	}
	s.Clock.Advance(time.Hour)
	s.look()
	inbox(s.olga).Has("#", 1, "0.kind", "pages.stale", "0.count", 1)
	inbox(s.fred).Has("#", 1, "0.kind", "pages.issue", "0.count", 1)

	push(s.olga, "load", 2).Want(200)
	s.journal("page.panel.recovered").Has("#", 1)
	for range 2 {
		s.olga.Do("PUT /pages/board/panels/load/data?state=failed", J{"value": nil}).Want(200)
	}
	s.runs().Has("#", 2, "0.reason", "failed")
}
