package api_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

const password = "correct horse é"

func start(t *testing.T) *hosttest.Host {
	t.Helper()
	t.Parallel()
	return hosttest.Start(t)
}

func redeem(h *hosttest.Host, link, password string) *Reply {
	_, code, _ := strings.Cut(link, "code=")
	return h.Stranger().Do("POST /auth/redeem", J{"code": code, "password": password})
}

func signIn(h *hosttest.Host, email, password string) *Reply {
	return h.Stranger().Do("POST /auth/sign-in", J{"email": email, "password": password})
}

// browser is the caller that a sign-in's answer makes.
func browser(h *hosttest.Host, signedIn *Reply) *Person {
	cookie, _, _ := strings.Cut(signedIn.Want(200).Header.Get("Set-Cookie"), ";")
	return h.Stranger().With("Cookie", cookie).With("X-CSRF-Token", signedIn.Text("csrf_token"))
}

func invite(h *hosttest.Host, email string) (link string) {
	return h.Owner.Do("POST /users", J{"email": email}).Want(201).Has("role", "MEMBER", "token", nil).Text("link")
}

func TestOnlyHealthAndStaticFilesAnswerAStranger(t *testing.T) {
	h := start(t)
	for path, status := range map[string]int{"/healthz": 200, "/artifacts": 200, "/other": 401, "/api/v1/none": 401, "/api/v1/workspaces": 401, "/api//v1/../v1/pages": 401} {
		response, err := http.Get(h.URL + path)
		pkgtest.Expect(t, err)
		if _ = response.Body.Close(); response.StatusCode != status {
			t.Errorf("%s answered %d", path, response.StatusCode)
		}
	}
	h.Stranger().With("Authorization", "Bearer "+h.FirstOwner.LinkCode).Do("GET /workspaces", nil).Want(401)
	h.Owner.Do("GET /none", nil).Want(404)
	h.Owner.Do("GET /workspaces", nil).Has("#", 1, "0.slug", "main", "0.role", "OWNER")
}

func TestNoSecretIsStoredAsItIs(t *testing.T) {
	h, ada := startWithDocument(t)
	link := invite(h, "bob@example.com")
	cookie := redeem(h, link, password).Want(200).Header.Get("Set-Cookie")
	secrets := []string{
		h.FirstOwner.Token, h.FirstOwner.LinkCode, password, cookie[len("crafthost_signin="):strings.IndexByte(cookie, ';')],
		ada.Do("POST /pages/doc/craft/sessions", J{}).Text("session_token"),
	}
	h.Stop()
	files, _ := filepath.Glob(h.Config.Data.Path("*"))
	for _, path := range files {
		content, err := os.ReadFile(path)
		if info, _ := os.Stat(path); err == nil && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		for _, secret := range secrets {
			if bytes.Contains(content, []byte(secret)) && filepath.Base(path) != "admin-token" {
				t.Errorf("%s holds %s", path, secret)
			}
		}
	}
}

func TestInvitationAndCookieSignIn(t *testing.T) {
	h := start(t)
	h.Owner.Do("POST /users", J{"email": "Ada <ada@example.com>"}).Want(400, "email")
	link, late := invite(h, " Ada@Example.com"), invite(h, "late@example.com")
	h.Owner.Do("POST /users", J{"email": "ada@example.com"}).Want(409)
	signIn(h, "ada@example.com", password).Want(401)
	redeem(h, link, "short").Want(400, "10 characters")
	redeem(h, link, password).Want(200).Has("email", "ada@example.com")
	redeem(h, link, password).Want(401)

	signedIn := signIn(h, "ADA@example.com", "correct horse e\u0301")
	pkgtest.Expect(t, fmt.Errorf("%s", signedIn.Header.Get("Set-Cookie")), "Path=/api;", "HttpOnly", "SameSite=Strict")
	ada := browser(h, signedIn)
	ada.With("X-CSRF-Token", "").Do("GET /auth/me", nil).Want(200).Has("csrf_token", signedIn.Text("csrf_token"))
	ada.With("X-CSRF-Token", "").Do("POST /pages", J{"slug": "forged"}).Want(403).Has("code", "csrf")
	ada.With("X-CSRF-Token", signIn(h, "ada@example.com", password).Text("csrf_token")).Do("POST /pages", J{"slug": "forged"}).Want(403)
	ada.With("Origin", "http://elsewhere.example").Do("POST /pages", J{"slug": "forged"}).Want(403).Has("code", "csrf")
	h.Stranger().With("Sec-Fetch-Site", "cross-site").Do("POST /auth/sign-in", J{"email": "ada@example.com", "password": password}).Want(403)
	ada.With("Origin", h.URL).Do("POST /pages", J{"slug": "hers"}).Want(201)
	ada.Do("POST /auth/sign-out", nil).Want(204)
	ada.Do("GET /auth/me", nil).Want(401)

	ada = browser(h, signIn(h, "ada@example.com", password))
	h.Clock.Advance(14 * 24 * time.Hour)
	ada.Do("GET /auth/me", nil).Want(401)
	redeem(h, late, password).Want(401)
}

func TestSignInIsRateLimited(t *testing.T) {
	h := start(t)
	redeem(h, invite(h, "ada@example.com"), password).Want(200)
	for _, email := range []string{"ada@example.com", "nobody@example.com"} {
		for range 5 {
			signIn(h, email, "a wrong guess").Want(401, "the email or password is wrong")
		}
		if wait := signIn(h, email, password).Want(429).Header.Get("Retry-After"); wait != "60" {
			t.Errorf("Retry-After is %q", wait)
		}
	}
	h.Clock.Advance(time.Minute)
	signIn(h, "ada@example.com", password).Want(200)
	for range 29 {
		redeem(h, "code=guess", "short").Want(400)
	}
	signIn(h, "anyone@example.com", password).Want(429)
}

func TestPasswordChangeAndReset(t *testing.T) {
	h := start(t)
	here := browser(h, redeem(h, invite(h, "ada@example.com"), password))
	there := browser(h, signIn(h, "ada@example.com", password))
	here.Do("POST /auth/password", J{"current": password, "new": "a second password"}).Want(204)
	here.Do("GET /auth/me", nil).Want(200)
	there.Do("GET /auth/me", nil).Want(401)
	signIn(h, "ada@example.com", password).Want(401)

	reset := func() string { return h.Owner.Do("POST /users/ada@example.com/reset", nil).Want(201).Text("link") }
	replaced, link := reset(), reset()
	redeem(h, replaced, "a third password").Want(401)
	redeem(h, link, "a third password").Want(200)
	here.Do("GET /auth/me", nil).Want(401)
	signIn(h, "ada@example.com", "a third password").Want(200)
}

func TestOwnerRecovery(t *testing.T) {
	h := start(t)
	ada := h.Add("ada", "admin")
	_, err := server.RecoverOwner(t.Context(), h.Config.Data, ada.Email)
	pkgtest.Expect(t, err, "not an OWNER")
	h.Owner.Do("GET /users", nil).Want(200)

	keys, err := server.RecoverOwner(t.Context(), h.Config.Data, "")
	pkgtest.Expect(t, err)
	h.Owner.Do("GET /users", nil).Want(401)
	token, _ := h.Config.Data.Read("admin-token")
	h.WithToken(token).Do("GET /audit?action=member.recovered", nil).Has("#", 1, "0.actor", "system")
	// Recovery runs on the machine's clock, not on the test's.
	h.Clock.StepWall(time.Until(time.UnixMilli(int64(h.Clock.Wall()))) * -1)
	redeem(h, "code="+keys.LinkCode, password).Want(200).Has("email", "admin@localhost")
}

func TestTokensNeverGainReach(t *testing.T) {
	h := start(t)
	issue := func(p *Person, request J) *Reply { return p.Do("POST /tokens", with(request, "name", "script")) }
	ordinary := h.WithToken(issue(h.Owner, J{}).Has("scopes", []string{"pages:read", "pages:write"}).Text("token"))
	ordinary.Do("POST /pages", J{"slug": "doc"}).Want(201)
	ordinary.Do("POST /users", J{"email": "ada@example.com"}).Want(403, "scope admin")
	issue(ordinary, J{}).Want(403, "scope account")
	issue(h.Owner, J{"scopes": []string{"everything"}}).Want(400, "scopes")

	brief := issue(h.Owner, J{"scopes": []string{"account", "pages:read"}, "expires_in_days": 1})
	parent := h.WithToken(brief.Text("token"))
	issue(parent, J{"scopes": []string{"admin"}}).Want(403)
	issue(parent, J{"scopes": []string{"pages:read"}}).Want(201).Has("expires_at", brief.Text("expires_at"))
	h.Owner.Do("GET /tokens", nil).Lacks("crafthost_token_").Has("#", 4)
	h.Clock.Advance(24 * time.Hour)
	parent.Do("GET /pages", nil).Want(401)

	ada := h.Add("ada", "member")
	hers := h.Owner.Do("GET /tokens?user="+ada.Email, nil).Text("0.id")
	h.Add("bob", "member").Do("DELETE /tokens/"+hers, nil).Want(404)
	h.Owner.Do("DELETE /tokens/"+hers+"?user="+ada.Email, nil).Want(204)
	ada.Do("GET /pages", nil).Want(401)
}

func TestRoles(t *testing.T) {
	h := start(t)
	admin, peer := h.Add("ada", "admin"), h.Add("bob", "admin")
	admin.Do("POST /users", J{"email": "new@example.com", "role": "owner"}).Want(403)
	admin.Do("POST /users", J{"email": "new@example.com", "role": "boss"}).Want(400, "role")
	for _, target := range []*Person{h.Owner, peer, admin} {
		admin.Do("PATCH /users/"+target.Email, J{"role": "owner"}).Want(403)
		admin.Do("POST /users/"+target.Email+"/reset", nil).Want(403)
		admin.Do("DELETE /users/"+target.ID, nil).Want(403)
	}
	link := admin.Do("POST /users", J{"email": "new@example.com"}).Text("link")
	renewed := h.Owner.Do("PATCH /users/new@example.com", J{"role": "admin"}).Want(200).Text("link")
	redeem(h, link, password).Want(401)
	redeem(h, renewed, password).Want(200)

	for _, leaving := range []*Reply{
		h.Owner.Do("PATCH /users/"+h.Owner.ID, J{"role": "admin"}), h.Owner.Do("PATCH /users/"+h.Owner.ID, J{"suspended": true}),
		h.Owner.Do("DELETE /users/"+h.Owner.ID, nil), h.Owner.Do("POST /users/"+h.Owner.ID+"/erase", nil),
	} {
		leaving.Want(409).Has("code", "last_owner")
	}
	h.Owner.Do("PATCH /users/"+admin.ID, J{"role": "OWNER"}).Want(200)
	h.Owner.Do("PATCH /users/"+h.Owner.ID, J{"role": "viewer"}).Want(200)
	h.Owner.Do("POST /pages", J{"slug": "doc"}).Want(403, "MEMBER")
}

func TestWorkspacesAreApart(t *testing.T) {
	h := start(t)
	main := h.Owner.Do("GET /workspaces", nil).Text("0.id")
	h.Owner.Do("POST /pages", J{"slug": "doc", "name": "Main's"}).Want(201)
	pending := invite(h, "pending@example.com")
	h.Owner.Do("POST /workspaces", J{"slug": "other"}).Want(201)
	h.Owner.Do("GET /pages", nil).Want(400, "workspace_id")
	h.Owner.Do("POST /pages?workspace_id=other", J{"slug": "doc", "name": "Other's"}).Want(201)
	h.Owner.Do("GET /pages/doc?workspace_id="+main, nil).Has("name", "Main's")

	// The owner of one workspace gets nothing in another by adding its people to theirs.
	eve := h.WithToken(h.Owner.Do("POST /users?workspace_id=other", J{"email": "eve@example.com", "role": "owner", "token": true}).Text("token"))
	eve.Do("POST /users", J{"email": "pending@example.com"}).Want(201).Has("link", nil)
	redeem(h, pending, password).Want(401)
	eve.Do("POST /users/pending@example.com/reset", nil).Want(403)
	eve.Do("POST /users/admin@localhost/reset", nil).Want(403)
	eve.Do("POST /users/pending@example.com/erase", nil).Want(409)
	eve.Do("DELETE /users/admin@localhost", nil).Want(409)
	eve.Do("POST /transfers", J{"from": "admin@localhost", "to": eve.Email}).Want(200).Has("#", 1, "0.name", "Other's")
	eve.Do("DELETE /users/admin@localhost", nil).Want(204)
	borrowed := h.WithToken(eve.Do("POST /users", J{"email": "admin@localhost", "role": "owner", "token": true}).Text("token"))
	child := h.WithToken(borrowed.Do("POST /tokens", J{"name": "wider", "scopes": []string{"admin", "account"}}).Text("token"))
	for _, confined := range []*Person{borrowed, child} {
		confined.Do("GET /workspaces", nil).Has("#", 1, "0.slug", "other")
		confined.Do("GET /pages/doc?workspace_id=main", nil).Want(404)
		confined.Do("POST /packages/verify", nil).Want(403)
		confined.Do("POST /users/admin@localhost/reset", nil).Want(403)
		confined.Do("GET /tokens", nil).Lacks("admin-token")
	}
	eve.Do("GET /tokens?user=admin@localhost", nil).Lacks("admin-token")
}

func TestLeaversDocumentsAreNeverOrphaned(t *testing.T) {
	h, ada := startWithDocument(t)
	set(ada, "a", "hers").Want(200)
	create(ada, "trashed")
	ada.Do("DELETE /pages/trashed", nil).Want(204)
	bob, viewer := addEditor(h, ada, "bob"), h.Add("viewer", "viewer")
	h.Owner.Do("DELETE /users/"+ada.Email, nil).Want(409).Has("code", "page_ownership_transfer_required", "pages", []string{"doc"})
	h.Owner.Do("POST /users/"+ada.Email+"/erase", nil).Want(409)
	h.Owner.Do("POST /transfers", J{"from": ada.Email, "to": viewer.Email}).Want(400, "cannot own")
	h.Owner.Do("POST /transfers", J{"from": ada.Email, "to": bob.Email}).Want(200).Has("0.owner", "user/"+bob.ID)
	h.Owner.Do("GET /audit?page=doc&action=page.transferred", nil).Has("0.detail", J{"from": ada.ID, "to": bob.ID}, "0.actor_id", h.Owner.ID)
	export(ada).Want(404)

	h.Owner.Do("POST /users/"+ada.Email+"/erase", nil).Want(204)
	ada.Do("GET /auth/me", nil).Want(401)
	bob.Do("GET /pages/doc/craft/history", nil).Has("versions.#", 2, "versions.0.actorLabel", "Erased person")
	export(bob).Holds("a=hers\n")
	h.Owner.Do("POST /pages/trashed/recover", nil).Want(200).Has("owner", "user/"+h.Owner.ID)
	h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
	h.Stop()
	if database, _ := os.ReadFile(h.Config.Data.Path("crafthost.db")); bytes.Contains(database, []byte(ada.Email)) {
		t.Error("the database still holds the erased email")
	}
}

func TestGrants(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	h.Owner.Do("POST /crews", J{"slug": "ops"}).Want(201)
	h.Owner.Do("POST /agents", J{"slug": "clerk"}).Want(201)
	put := func(body J) *Reply { return ada.Do("PUT /pages/doc/grants", body) }
	crew := J{"subject_type": "crew", "subject": "ops", "level": "produce", "panels": []string{"docks"}}
	put(with(crew, "level", "own")).Want(400, "level")
	put(with(crew, "level", "read")).Want(400, "panels")
	put(with(crew, "subject_type", "team")).Want(400, "subject_type")
	put(with(crew, "subject", "none")).Want(404, "no crew")
	put(J{"subject_type": "agent", "subject": "clerk", "level": "comment"}).Want(400)
	put(crew).Want(200).Has("page", "doc", "changed", 1, "grants.0.subject", "ops", "grants.0.panels", []string{"docks"}, "grants.0.granted_by", ada.Email, "grants.0.live", true)
	put(J{"subject_type": "agent", "subject": "clerk", "level": "write"}).Want(200)
	put(J{"subject_type": "crew", "subject": "ops", "level": "write"}).Want(200)

	bob.Do("GET /pages", nil).Has("#", 0)
	h.Owner.Do("PUT /crews/ops/members/"+bob.Email, nil).Want(204)
	bob.Do("GET /pages", nil).Has("0.slug", "doc")
	set(bob, "a", "as one of the crew").Want(200)
	ada.Do("DELETE /pages/doc/grants?subject_type=crew&subject=ops&level=write", nil).Has("changed", 1, "grants.#", 2)
	set(bob, "a", "no longer").Want(403)
	ada.Do("DELETE /pages/doc/grants?subject_type=user&subject="+bob.Email, nil).Want(404)
	h.Owner.Do("DELETE /crews/ops", nil).Want(204)
	h.Owner.Do("DELETE /agents/clerk", nil).Want(204)
	ada.Do("GET /pages/doc/grants", nil).Has("grants", []J{})
	bob.Do("GET /pages/doc", nil).Want(404)

	// An admin's grant ends with their role, and does not return with it.
	admin := h.Add("carol", "admin")
	grant(admin, bob, "write")
	h.Owner.Do("PATCH /users/"+admin.Email, J{"role": "member"}).Want(200)
	h.Owner.Do("PATCH /users/"+admin.Email, J{"role": "admin"}).Want(200)
	export(bob).Want(404)
	h.Owner.Do("GET /audit?page=doc&limit=1", nil).Has("0.action", "page.grant_retired", "0.detail.subject_id", bob.ID)
}

func TestAdminsReadOfAPrivateDocumentIsRecorded(t *testing.T) {
	h, ada := startWithDocument(t)
	reads := func() *Reply { return h.Owner.Do("GET /audit?action=document.admin_read", nil) }
	export(ada).Want(200)
	h.Owner.Do("GET /pages/doc", nil).Want(200)
	reads().Has("#", 0)
	export(h.Owner).Want(200)
	reads().Has("#", 1, "0.actor_id", h.Owner.ID, "0.detail.what", "export")
	admit(h.Owner).read()
	for range 2 {
		h.Owner.Do("POST /pages/doc/craft/query", J{"query": J{"kind": "get", "key": "a"}}).Want(200)
	}
	reads().Has("#", 3)
	grant(ada, h.Owner, "write")
	export(h.Owner).Want(200)
	reads().Has("#", 3)
}

func TestAlteredJournalFailsVerification(t *testing.T) {
	const ofThePage = ` WHERE chain LIKE 'pg_%'`
	for statement, fault := range map[string]string{
		`UPDATE audit_entries SET actor_id = 'system'` + ofThePage + ` AND seq = 3`:        "entry 3",
		`UPDATE audit_entries SET detail = '{}'` + ofThePage + ` AND seq = 1`:              "entry 1 was altered",
		`UPDATE audit_entries SET recorded_at = 1` + ofThePage + ` AND seq = 4`:            "entry 4",
		`DELETE FROM audit_entries` + ofThePage + ` AND seq = 2`:                           "entry 2 is missing",
		`DELETE FROM audit_entries` + ofThePage + ` AND seq = 4`:                           "entry 4 is missing",
		`DELETE FROM audit_entries` + ofThePage + `; DELETE FROM audit_chains` + ofThePage: "entry 1 is missing",
		`UPDATE audit_chains SET length = 3` + ofThePage:                                   "past the recorded end",
	} {
		t.Run(statement, func(t *testing.T) {
			h, ada := startWithDocument(t)
			set(ada, "a", "three").Want(200)
			set(ada, "a", "four").Want(200)
			h.Owner.Do("POST /audit/verify", nil).Has("ok", true, "chains", 2)
			for statement := range strings.SplitSeq(statement, ";") {
				h.Tamper(statement)
			}
			h.Owner.Do("POST /audit/verify", nil).Want(200, fault).Has("ok", false, "faults.#", 1)
		})
	}
}

func TestNothingCommitsWithoutItsJournalEntry(t *testing.T) {
	h, ada := startWithDocument(t)
	bob := h.Add("bob", "member")
	h.Tamper(`UPDATE audit_chains SET length = length - 1 WHERE chain LIKE 'pg_%'`)
	set(ada, "a", "unrecorded").Want(500).Lacks("audit_entries")
	ada.Do("PUT /pages/doc/grants", J{"subject_type": "user", "subject": bob.Email, "level": "read"}).Want(500)
	export(ada).Holds("").Has("version", "1")
	bob.Do("GET /pages/doc", nil).Want(404)
}
