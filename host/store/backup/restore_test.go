package backup_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/backup"
)

const (
	lampOn  = `{"lamp":1,"on":true}`
	lampOff = `{"lamp":1,"on":false}`
)

func exported(p *Person) *hosttest.Reply {
	return p.Do("GET /pages/doc/craft/export?fileName=x.lamp", nil)
}

func TestARestoreKeepsAccountsAndEndsWhatWasOpen(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		invite := func(email string) string {
			_, code, _ := strings.Cut(s.Owner.Do("POST /users", J{"email": email}).Want(201).Text("link"), "code=")
			return code
		}
		cookie, _, _ := strings.Cut(s.Stranger().Do("POST /auth/redeem", J{"code": invite("bob@example.com"), "password": "long enough"}).Want(200).Header.Get("Set-Cookie"), ";")
		signedIn, unused := s.Stranger().With("Cookie", cookie), invite("eve@example.com")
		signedIn.Do("GET /auth/me", nil).Want(200)
		s.Owner.Do("POST /agents", J{"slug": "dimmer", "routine": "ring"}).Want(201)
		s.Owner.Do("POST /agents/enable", nil)
		session := s.ada.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
		holder := admit(s.ada, "doc")
		task := holder.Do("POST /pages/doc/craft/tasks", J{"agent": "dimmer", "whole_document": true}).Want(202)
		holder.Do("POST /pages/doc/craft/lease/acquire", J{}).Want(200).Has("mine", true)
		admit(s.ada, "doc").Do("POST /pages/doc/craft/lease/request-handoff", J{}).Want(201)
		s.Owner.Do("POST /workspaces", J{"slug": "other"}).Want(201)

		h, _ := s.revive(mustTake(t, s.Host), db)
		ada := s.ada.On(h)
		exported(ada).Holds(lampOn)
		s.Owner.On(h).Do("GET /auth/me", nil).Want(200)
		h.Owner.Do("GET /auth/me", nil).Want(200).Has("id", s.Owner.ID)
		h.Stranger().Do("POST /auth/sign-in", J{"email": "bob@example.com", "password": "long enough"}).Want(200)

		signedIn.On(h).Do("GET /auth/me", nil).Want(401)
		h.Stranger().Do("POST /auth/redeem", J{"code": unused, "password": "long enough"}).Want(401)
		holder.On(h).Do("GET /pages/doc/craft/lease", nil).Want(403, "not_admitted")
		toggle(ada, "sessionId", session, "baseVersion", "2").Want(409, "editor_session_expired")
		if _, err := agent.Connect(t.Context(), h.URL, task.Text("token")); err == nil {
			t.Error("the task's credential still works")
		}
		fresh := admit(ada, "doc")
		fresh.Do("GET /pages/doc/craft/tasks/"+task.Text("id"), nil).Has("status", "revoked", "delivery", "failed")
		fresh.Do("GET /pages/doc/craft/lease", nil).Has("holder", nil)

		toggle(ada).Want(200)
		ada.Do("POST /pages/doc/craft/verify", nil).Has("ok", true, "revisions", 3)
		for _, workspace := range []string{"main", "other"} {
			h.Owner.Do("POST /audit/verify?workspace_id="+workspace, nil).Has("ok", true)
			h.Owner.Do("GET /audit?action=host.restored&workspace_id="+workspace, nil).Has("#", 1, "0.actor_id", "system")
		}
	})
}

func TestNoGenerationIsHandedOutTwice(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		// Nobody has taken the lease yet, so the backup has no row for it.
		file := mustTake(t, s.Host)
		var lastLease, lastEpoch int64
		use := func(ada *Person) {
			editor := admit(ada, "doc")
			epoch := int64(editor.Do("GET /pages/doc/craft/document", nil).Want(200).Get("epoch").(float64))
			if epoch <= lastEpoch {
				t.Errorf("the epoch is %d, after %d", epoch, lastEpoch)
			}
			if lastEpoch != 0 {
				toggle(ada, "epoch", lastEpoch).Want(409, "snapshot_required")
			}
			toggle(ada, "epoch", epoch).Want(200).Has("epoch", epoch)
			lastEpoch = epoch
			for range 3 {
				text := editor.Do("POST /pages/doc/craft/lease/acquire", J{}).Want(200).Text("generation")
				generation, _ := strconv.ParseInt(text, 10, 64)
				if generation <= lastLease {
					t.Errorf("the lease's generation is %d, after %d", generation, lastLease)
				}
				lastLease = generation
				editor.Do("POST /pages/doc/craft/lease/release", J{"generation": text}).Want(200)
			}
			s.Clock.Advance(time.Second)
		}
		use(s.ada)
		var h *hosttest.Host
		for range 2 {
			h, _ = s.revive(file, db)
			use(s.ada.On(h))
		}
		// A backup of a restored host, on a machine whose calendar is far behind.
		s.Clock.StepWall(-1000 * time.Hour)
		h, _ = s.revive(mustTake(t, h), db)
		use(s.ada.On(h))
	})
}

func (s *site) click(owner *Person, action string) (run string) {
	return owner.Do("POST /pages/board/panels/gate/actions/"+action, J{}).Want(202).Text("pending_id")
}

// held returns a restored host whose outbox has one run from the backup and one from since.
func held(t *testing.T, db database) (s *site, h *hosttest.Host, runs []string) {
	s = start(t, db)
	before := s.click(s.Owner, "before")
	hosttest.Eventually(t, "the first attempt fails", func() bool { return s.Owner.Do("GET /pages/board/runs/"+before, nil).Get("last_status") != nil })
	file := mustTake(t, s.Host)
	s.Stop()
	s.accepting.Store(true)
	s.Clock.Advance(time.Minute)
	h, _ = s.revive(file, db)
	return s, h, []string{before, s.click(h.Owner, "after")}
}

func TestLinksWebhooksAndTheOutboxWaitForAnAdmin(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s, h, runs := held(t, db)
		h.Run()
		for request, body := range map[string]any{
			"GET /public/pages/%s": nil, "POST /public/pages/%s/unlock": J{"password": "a guess"}, "POST /page-webhooks/%s": false, "POST /page-runs/%s/panels/gate": false,
		} {
			wrong := h.Stranger().Do(fmt.Sprintf(request, "wrong"), body).Want(503, "restored from a backup").Has("code", "held")
			for _, token := range []string{s.link, s.webhook} {
				h.Stranger().Do(fmt.Sprintf(request, token), body).Want(503, string(wrong.Body))
			}
		}
		h.Owner.Do("POST /pages/board/panels/gate/actions/after", J{}).Want(429)
		for _, run := range runs {
			h.Owner.Do("GET /pages/board/runs/"+run, nil).Want(200, "held after a restore").Has("state", "pending", "next_attempt_at", nil)
		}
		h.Owner.Do("GET /hold", nil).Has("held", true, "links", 1, "webhooks", 1, "runs", 2)
		s.ada.On(h).Do("POST /hold/resume", J{}).Want(403)
		if len(s.delivered) > 0 {
			t.Fatal("a held run was delivered")
		}

		h.Owner.Do("POST /hold/resume", J{}).Want(200).Has("held", false)
		hosttest.Eventually(t, "both runs are delivered", func() bool { return len(s.delivered) == 2 })
		if got := []string{<-s.delivered, <-s.delivered}; !slices.Contains(got, runs[0]) || !slices.Contains(got, runs[1]) {
			t.Errorf("delivered %v, want %v", got, runs)
		}
		h.Stranger().Do("GET /public/pages/"+s.link, nil).Want(200).Has("panels.0.data", true)
		h.Stranger().Do("POST /page-webhooks/"+s.webhook, false).Want(200)
		h.Owner.Do("POST /hold/resume", J{}).Want(200)
		h.Owner.Do("GET /audit?action=host.resumed", nil).Has("#", 1)
	})
}

func TestHeldRunsCanBeDropped(t *testing.T) {
	t.Parallel()
	s, h, runs := held(t, sqlite)
	h.Owner.Do("POST /hold/resume", J{"drop_runs": true}).Want(200).Has("held", false, "runs", 0)
	for _, run := range runs {
		h.Owner.Do("GET /pages/board/runs/"+run, nil).Want(200, "an admin dropped it").Has("state", "failed")
	}
	if next := s.click(h.Owner, "after"); <-s.delivered != next {
		t.Error("a dropped run was delivered")
	}
}

func TestARestoreListsTheAccessThatItBringsBack(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, sqlite)
		s.Owner.Do("DELETE /pages/board/public/"+s.Owner.Do("POST /pages/board/public", J{}).Text("id"), nil).Want(200)
		s.Owner.Do("DELETE /pages/board/webhooks/"+s.Owner.Do("POST /pages/board/webhooks", J{"panel": "gate", "name": "gone"}).Text("id"), nil).Want(200)
		s.Owner.Do("POST /tokens", J{"name": "expired", "expires_in_days": 1}).Want(201)
		s.Owner.Do("PUT /pages/board/grants", J{"subject_type": "crew", "subject": "ops", "level": "write"}).Want(200)
		s.Owner.Do("PATCH /users/ada@example.com", J{"suspended": true}).Want(200)
		file := mustTake(t, s.Host)
		s.Clock.Advance(48 * time.Hour)
		_, restored := s.revive(file, db)
		const everything = " (pages:read pages:write account admin)"
		for want, entries := range map[string][]backup.Entry{
			"main ada@example.com MEMBER (suspended); main admin@localhost OWNER": restored.People,
			"main ada@example.com ops": restored.Crews,
			" admin@localhost admin-token" + everything + ";  admin@localhost admin-token" + everything +
				"; main ada@example.com first token" + everything: restored.Tokens,
			"main crew/ops write on board; main user/ada@example.com read on board": restored.Grants,
			"main admin@localhost board":                   restored.Links,
			"main admin@localhost sensor to gate on board": restored.Webhooks,
			"main ring " + s.receiver:                      restored.Routines,
			" lamp 1.0.0":                                  restored.Packages,
		} {
			var lines []string
			for _, e := range entries {
				lines = append(lines, e.Workspace+" "+e.Who+" "+e.What)
			}
			if got := strings.Join(lines, "; "); got != want {
				t.Errorf("listed %q, want %q", got, want)
			}
		}
		report, err := json.Marshal(restored)
		if pkgtest.Expect(t, err); strings.Contains(string(report), "crafthost_") || strings.Contains(string(report), "hidden-path") {
			t.Errorf("the report holds a secret: %s", report)
		}
	})
}

func TestRestoredPackagesAreVerified(t *testing.T) {
	t.Parallel()
	s := start(t, sqlite)
	s.Tamper(`UPDATE package_archives SET data = $1`, pkgtest.Bytes(t, pkgtest.Small(t, "lamp", "1.0.0", nil)))
	h := prepare(t, sqlite)
	_, err := restore(t, mustTake(t, s.Host), h)
	pkgtest.Expect(t, err)
	runRestored(t, h)
	exported(s.ada.On(h)).Want(503, "package_damaged")
}

func TestNoVersionNumberNamesTwoContents(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		file := mustTake(t, s.Host)
		lost := []string{toggle(s.ada).Want(200).Text("version"), toggle(s.ada).Want(200).Text("version")}
		for range 2 {
			s.Clock.Advance(time.Second)
			h, _ := s.revive(file, db)
			ada := s.ada.On(h)
			session := func() string {
				return ada.Do("POST /pages/doc/craft/editor-sessions", J{}).Want(201).Text("session_id")
			}
			first := toggle(ada, "baseVersion", "2").Want(200).Text("version")
			second := toggle(ada, "baseVersion", first).Want(200).Text("version")
			for _, version := range lost {
				toggle(ada, "baseVersion", version).Want(409, "snapshot_required")
				toggle(ada, "baseVersion", version, "sessionId", session()).Want(409, "no longer kept")
				ada.Do("GET /pages/doc/craft/commits?since="+version, nil).Want(410)
				ada.Do("GET /pages/doc/craft/view?version="+version, nil).Want(404)
			}
			lost = append(lost, first, second)

			// History runs on across the numbers that were skipped.
			ada.Do("GET /pages/doc/craft/commits?since=2", nil).Has("commits.#", 2, "commits.0.version", first)
			ada.Do("GET /pages/doc/craft/history", nil).Has("versions.#", 4, "versions.2.version", "2")
			number, _ := strconv.ParseInt(first, 10, 64)
			ada.Do("GET /pages/doc/craft/view?version="+strconv.FormatInt(number-1, 10), nil).Want(200).Has("version", "2")
			h.Run()
			exported(ada).Holds(lampOn)
			ada.Do("POST /pages/doc/craft/verify", nil).Has("ok", true, "revisions", 4)
			ada.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "100"}).Want(200).Has("oldest", first, "deleted", 2)
			ada.Do("POST /pages/doc/craft/verify", nil).Has("ok", true)
		}
	})
}
