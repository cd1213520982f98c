package oidc_test

import (
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/access/oidc"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type J = hosttest.JSON

var ada = J{"sub": "1001", "email": "Ada@example.com", "email_verified": true}

// site is a host with a provider, to which ada@example.com has been invited.
type site struct {
	*hosttest.Host
	t          *testing.T
	provider   *provider
	invitation string
}

// discreetLog fails the test on a line that holds a code, a token or the client's secret.
type discreetLog struct{ t *testing.T }

func (l discreetLog) Write(line []byte) (int, error) {
	if text := string(line); strings.Contains(text, "canary") || strings.Contains(text, "eyJ") {
		l.t.Errorf("the log has a secret: %s", line)
	}
	return len(line), nil
}

func start(t *testing.T) site {
	t.Parallel()
	s := site{Host: hosttest.New(t), t: t, provider: startProvider(t)}
	s.Config.OIDC = oidc.Config{Issuer: s.provider.URL, ClientID: clientID, ClientSecret: clientSecret}
	s.Config.Log = server.Logging{Level: slog.LevelDebug}.To(discreetLog{t})
	s.Run()
	_, s.invitation, _ = strings.Cut(s.Owner.Do("POST /users", J{"email": "ada@example.com"}).Want(201).Text("link"), "code=")
	return s
}

// browser keeps cookies, and follows one redirect at a time.
type browser struct {
	site
	client *http.Client
}

func (s site) newBrowser() browser {
	jar, _ := cookiejar.New(nil)
	return browser{s, &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

func (b browser) follow(address string) (next string) {
	b.t.Helper()
	response, err := b.client.Get(address)
	pkgtest.Expect(b.t, err)
	defer response.Body.Close()
	return response.Header.Get("Location")
}

// visitProvider returns the address that the provider sends the browser back to.
func (b browser) visitProvider(claims J, next string) string {
	b.provider.claims = claims
	return b.follow(b.follow(b.URL + "/auth/oidc/start?next=" + url.QueryEscape(next)))
}

// comeBack returns the email of whom the callback signed in, or the code of its failure.
func (b browser) comeBack(callback string) string {
	b.t.Helper()
	failure, failed := strings.CutPrefix(b.follow(callback), "/sign-in?failed=")
	api, _ := url.Parse(b.URL + route.Prefix)
	for _, cookie := range b.client.Jar.Cookies(api) {
		if cookie.Name == route.Cookie || !failed {
			return b.Stranger().With("Cookie", cookie.String()).Do("GET /auth/me", nil).Want(200).Text("email")
		}
	}
	return failure
}

func (s site) expect(claims J, want string) {
	s.t.Helper()
	b := s.newBrowser()
	if got := b.comeBack(b.visitProvider(claims, "")); got != want {
		s.t.Errorf("with the claims %v the sign-in gives %q, want %q", claims, got, want)
	}
}

func TestAVerifiedEmailBindsAMemberOnce(t *testing.T) {
	s := start(t)
	s.Stranger().Do("GET /auth/methods", nil).Has("password", true, "provider", "127.0.0.1")
	s.expect(hosttest.With(ada, "email_verified", false), "email_unverified")
	s.expect(hosttest.With(ada, "email", "eve@example.com"), "not_a_member")
	s.Add("kim", "member")
	s.expect(hosttest.With(ada, "email", "\u212aim@example.com"), "not_a_member")
	s.Owner.Do("PATCH /users/kim@example.com", J{"suspended": true}).Want(200)
	s.expect(hosttest.With(ada, "email", "kim@example.com"), "not_a_member")

	s.expect(hosttest.With(ada, "email_verified", "true"), "ada@example.com")
	s.Stranger().Do("POST /auth/redeem", J{"code": s.invitation, "password": "long enough"}).Want(401, "dead_link")
	s.Owner.Do("GET /audit", nil).Want(200, "account.identity_bound")
	s.expect(hosttest.With(ada, "email", server.DefaultOwner), "ada@example.com")
	successor := hosttest.With(ada, "sub", "2002")
	s.expect(successor, "other_identity")

	s.Owner.Do("POST /users/ada@example.com/reset", nil).Want(201)
	s.expect(successor, "ada@example.com")
	s.Owner.Do("POST /users/ada@example.com/erase", nil).Want(204)
	s.expect(successor, "not_a_member")
}

func TestASubjectCountsOnlyAtItsOwnIssuer(t *testing.T) {
	s := start(t)
	s.expect(ada, "ada@example.com")
	s.provider = startProvider(t)
	s.Config.OIDC.Issuer = s.provider.URL
	s.Run()
	s.expect(hosttest.With(ada, "email", "eve@example.com"), "not_a_member")
}

func TestAnEmailMayComeFromUserInfo(t *testing.T) {
	s := start(t)
	s.provider.userInfo = ada
	s.expect(J{"sub": "someone else"}, "provider")
	s.expect(J{"sub": "1001", "email_verified": true}, "ada@example.com")
	s.provider.userInfo = nil
	s.expect(J{"sub": "1001"}, "ada@example.com")
}

func TestAnEmailCountsOnlyIfItsOwnClaimsVouchForIt(t *testing.T) {
	s := start(t)
	unjudged := J{"sub": "1001", "email": "ada@example.com"}
	s.provider.userInfo = unjudged
	for _, claims := range []J{
		unjudged,
		hosttest.With(unjudged, "xms_edov", false),
		hosttest.With(unjudged, "xms_edov", "0"),
		hosttest.With(unjudged, "email_verified", "false"),
		hosttest.With(unjudged, "email_verified", []bool{true}),
		hosttest.With(ada, "xms_edov", false),
		hosttest.With(unjudged, "xms_edov", true, "email_verified", false),
		{"sub": "1001", "xms_edov": true, "preferred_username": "ada@example.com"},
	} {
		s.expect(claims, "email_unverified")
	}
	s.provider.userInfo = J{"sub": "1001", "email": "eve@example.com", "email_verified": true}
	s.expect(unjudged, "not_a_member")
	for _, flag := range []any{true, "True", "1", 1} {
		s.expect(hosttest.With(unjudged, "xms_edov", flag), "ada@example.com")
		s.Owner.Do("POST /users/ada@example.com/reset", nil).Want(201)
	}
}

func TestAnIssuerMayStandForAllTenants(t *testing.T) {
	s := start(t)
	issuer := func(tenant string) string { return s.provider.URL + "/" + tenant + "/v2.0" }
	of := func(tenant string) J {
		return J{"iss": issuer(tenant), "tid": tenant, "sub": "1001", "email": "ada@example.com", "xms_edov": true}
	}
	s.provider.description = J{"issuer": issuer("{tenantid}")}
	s.Config.OIDC.Issuer = issuer("organizations")
	s.Run()
	s.expect(hosttest.With(of("one"), "tid", "two"), "provider")
	s.expect(hosttest.With(of("one"), "xms_edov", nil, "email_verified", true), "email_unverified")
	s.expect(of("one"), "ada@example.com")
	s.expect(of("two"), "other_identity")

	s.Config.OIDC.Issuer = issuer("one")
	s.Run()
	if got := s.newBrowser().comeBack(s.URL + "/auth/oidc/start"); got != "provider" {
		t.Errorf("one tenant's address was taken for all: %s", got)
	}
	s.provider.description = J{"issuer": issuer("one")}
	s.expect(of("two"), "provider")
	s.expect(of("one"), "ada@example.com")
}

func TestAnotherAccountCanBeChosen(t *testing.T) {
	s := start(t)
	b := s.newBrowser()
	prompts := func(address, want string) string {
		t.Helper()
		if parsed, _ := url.Parse(address); parsed.Query().Get("prompt") != want {
			t.Fatalf("want the prompt %q in %s", want, address)
		}
		return address
	}
	prompts(b.follow(s.URL+"/auth/oidc/start"), "")
	callback := b.follow(prompts(b.follow(s.URL+"/auth/oidc/start?another=1&next=/inbox"), "select_account"))
	callback = b.follow(prompts(b.follow(callback+"&error=invalid_request"), "login"))
	if got := b.follow(callback + "&error=invalid_request"); got != "/sign-in?failed=provider&next=%2Finbox" {
		t.Errorf("a provider that knows neither prompt leads to %s", got)
	}
	s.provider.description = J{"prompt_values_supported": []string{"none", "login"}}
	s.Run()
	prompts(b.follow(s.URL+"/auth/oidc/start?another=1"), "login")
}

func TestABadIDTokenSignsNobodyIn(t *testing.T) {
	s := start(t)
	for claim, value := range (J{
		"iss": "https://other.example.com", "aud": "another client", "azp": "another client", "nonce": "another", "sub": "", "exp": time.Now().Add(-time.Hour).Unix(),
	}) {
		s.expect(hosttest.With(ada, claim, value), "provider")
	}
	s.provider.key = newKey(t)
	s.expect(ada, "provider")
}

func TestOnlyTheBrowserThatBeganCanFinish(t *testing.T) {
	s := start(t)
	first, second := s.newBrowser(), s.newBrowser()
	callback := first.visitProvider(ada, "")
	query := func(address string) url.Values { parsed, _ := url.Parse(address); return parsed.Query() }
	for _, step := range []struct {
		address func() string
		want    string
	}{
		{func() string { return callback }, "not_begun"},
		{func() string { second.visitProvider(ada, ""); return callback }, "not_begun"},
		{func() string { return second.visitProvider(ada, "") + "&error=access_denied" }, "denied"},
		{func() string { // The first's code, under the second's own state.
			return strings.Replace(callback, query(callback).Get("state"), query(second.visitProvider(ada, "")).Get("state"), 1)
		}, "provider"},
	} {
		if got := second.comeBack(step.address()); got != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
}

func TestAnotherHostCanFinishASignIn(t *testing.T) {
	database := storetest.Database(t)
	s, other := start(t), hosttest.New(t)
	s.Config.Data, s.Owner = datadir.Dir(t.TempDir()), nil
	s.Config.Database, s.Config.Front.PublicURL = database, "http://docs.example.com"
	s.Run()
	other.Config, other.Owner = s.Config, s.Owner
	other.Config.Data = datadir.Dir(t.TempDir())
	other.Run()
	defer s.Stop()
	defer other.Stop()

	b := s.newBrowser()
	callback := b.visitProvider(hosttest.With(ada, "email", server.DefaultOwner), "")
	if got := b.comeBack(strings.Replace(callback, s.Config.Front.PublicURL, other.URL, 1)); got != server.DefaultOwner {
		t.Errorf("on the other host, %s gives %q", callback, got)
	}
}

func TestASignInLeadsOnlyToThisHost(t *testing.T) {
	s := start(t)
	for next, want := range map[string]string{
		"/artifacts/pg_1?workspace_id=ws.2": "/artifacts/pg_1?workspace_id=ws.2",
		"//example.com":                     "/", `/\example.com`: "/", "https://example.com": "/", "/\t/example.com": "/", "": "/",
	} {
		b := s.newBrowser()
		if got := b.follow(b.visitProvider(ada, next)); got != want {
			t.Errorf("%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestPasswordsCanBeTurnedOff(t *testing.T) {
	s := start(t)
	password := J{"email": "ada@example.com", "password": "long enough"}
	s.Stranger().Do("POST /auth/redeem", J{"code": s.invitation, "password": "long enough"}).Want(200)
	s.Config.OIDC.Only = true
	s.Run()
	s.Stranger().Do("GET /auth/methods", nil).Has("password", false)
	s.Stranger().Do("POST /auth/sign-in", password).Want(403, "passwords_off")
	_, code, _ := strings.Cut(s.Owner.Do("POST /users/ada@example.com/reset", nil).Text("link"), "code=")
	s.Stranger().Do("POST /auth/redeem", J{"code": code, "password": "long enough"}).Want(403, "passwords_off")
	s.expect(ada, "ada@example.com")
}

func TestAHostServesWhileItsProviderIsAway(t *testing.T) {
	s := start(t)
	s.provider.Close()
	s.Run()
	if got := s.newBrowser().comeBack(s.URL + "/auth/oidc/start"); got != "provider" {
		t.Errorf("got %q", got)
	}
}

func TestAProviderMustBeNamedWholeAndOverHTTPS(t *testing.T) {
	for _, config := range []oidc.Config{{Only: true}, {Issuer: "https://id.example.com"}, {Issuer: "http://id.example.com", ClientID: "a"}, {Issuer: "id.example.com", ClientID: "a"}} {
		if _, err := oidc.New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}
