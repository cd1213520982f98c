package oidc_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

const (
	clientID     = "crafthost"
	clientSecret = "canary-secret"
)

// provider is an OpenID Connect provider that signs in, without asking, whom its claims describe.
type provider struct {
	*httptest.Server
	key *ecdsa.PrivateKey
	// claims go into the next ID token, and userInfo is what its endpoint answers.
	claims, userInfo J
	// description is laid over its usual one.
	description J
	grants      sync.Map
}

func newKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	pkgtest.Expect(t, err)
	return key
}

func startProvider(t *testing.T) *provider {
	p, routes := &provider{key: newKey(t)}, http.NewServeMux()
	p.Server = httptest.NewServer(routes)
	t.Cleanup(p.Close)
	routes.Handle("/keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "one", Algorithm: "ES256"}}})
	describe := func(w http.ResponseWriter, _ *http.Request) {
		description := J{
			"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
			"jwks_uri": p.URL + "/keys", "userinfo_endpoint": p.URL + "/userinfo", "id_token_signing_alg_values_supported": []string{"ES256"},
		}
		maps.Copy(description, p.description)
		answer(w, http.StatusOK, description)
	}
	routes.HandleFunc("/.well-known/openid-configuration", describe)
	routes.HandleFunc("/{tenant}/v2.0/.well-known/openid-configuration", describe)
	routes.HandleFunc("/authorize", p.authorize)
	routes.HandleFunc("/token", p.exchange)
	routes.HandleFunc("/userinfo", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, p.userInfo) })
	return p
}

func answer(w http.ResponseWriter, status int, body J) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (p *provider) authorize(w http.ResponseWriter, r *http.Request) {
	asked, code := r.URL.Query(), "canary-"+rand.Text()
	p.grants.Store(code, asked)
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {asked.Get("state")}}.Encode(), http.StatusFound)
}

// exchange takes a code once, and only with the client's secret and the verifier of its challenge.
func (p *provider) exchange(w http.ResponseWriter, r *http.Request) {
	grant, _ := p.grants.LoadAndDelete(r.FormValue("code"))
	asked, _ := grant.(url.Values)
	id, secret, _ := r.BasicAuth()
	if id != clientID || secret != clientSecret || asked.Get("redirect_uri") != r.FormValue("redirect_uri") ||
		asked.Get("code_challenge_method") != "S256" || asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		answer(w, http.StatusBadRequest, J{"error": "invalid_grant", "error_description": "bad code " + r.FormValue("code")})
		return
	}
	claims := J{"iss": p.URL, "aud": clientID, "exp": time.Now().Add(time.Minute).Unix(), "nonce": asked.Get("nonce")}
	maps.Copy(claims, p.claims)
	encoded, _ := json.Marshal(claims)
	answer(w, http.StatusOK, J{"access_token": "canary-access", "token_type": "Bearer", "id_token": oidctest.SignIDToken(p.key, "one", "ES256", string(encoded))})
}
