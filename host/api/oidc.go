package api

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/gorilla/mux"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/oidc"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/web"
)

// The addresses that a browser passes through to sign in at an OpenID Connect provider.
const (
	OIDCStartPath    = "/auth/oidc/start"
	OIDCCallbackPath = "/auth/oidc/callback"
)

const attemptLifetime = 10 * time.Minute

// Methods are the ways to sign in.
type Methods struct {
	Password bool   `json:"password"`
	Provider string `json:"provider,omitempty" jsonschema:"the name of the OpenID Connect provider that /auth/oidc/start leads a browser to"`
}

// SignInMethods tells the sign-in page what to offer.
var SignInMethods = define("signInMethods", "GET /auth/methods", "List the ways to sign in", route.Spec{Public: true},
	func(c *call, _ route.None) (Methods, error) {
		if c.OIDC == nil {
			return Methods{Password: true}, nil
		}
		return Methods{Password: !c.OIDC.Only, Provider: c.OIDC.Name}, nil
	})

func (s *Services) mountOIDC(router *mux.Router) {
	// A step that fails returns where the next try is to end, if it knows.
	mount := func(path, id string, step func(*call) (destination string, err error)) {
		spec := &route.Spec{ID: id}
		router.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			destination, err := step(s.newCall(w, r, spec))
			if err != nil {
				failure := url.Values{"failed": {s.signInFailure(err)}}
				if destination != "" {
					failure.Set("next", destination)
				}
				destination = web.SignInPath + "?" + failure.Encode()
			}
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("Referrer-Policy", "no-referrer")
			w.Header().Set("Location", destination)
			w.WriteHeader(http.StatusSeeOther)
		}).Methods(http.MethodGet)
	}
	if s.OIDC != nil {
		mount(OIDCStartPath, "oidcStart", (*call).beginAtProvider)
		mount(OIDCCallbackPath, "oidcCallback", (*call).returnFromProvider)
	}
}

// signInFailure returns a code, for which the web app has the words. A link can then put no text on the sign-in page.
func (s *Services) signInFailure(err error) string {
	if refusal := problem.Of(err); refusal != nil {
		return refusal.Code
	}
	s.Log.Error("a sign-in through the identity provider failed", "error", err)
	return "provider"
}

// ownAddress matches an address on this host. A browser would take a start of // or /\ for another.
var ownAddress = regexp.MustCompile(`^/[a-z][!-~]{0,500}$`)

func (c *call) beginAtProvider() (string, error) {
	query, prompt := c.request.URL.Query(), ""
	if query.Has("another") {
		prompt = oidc.SelectAccount
	}
	return c.leaveForProvider(prompt, query.Get("next"))
}

// leaveForProvider gives the browser the attempt to keep, with the address that it is to end at.
func (c *call) leaveForProvider(prompt, next string) (string, error) {
	kept := url.Values{"secret": {rand.Text()}, "prompt": {prompt}}
	if ownAddress.MatchString(next) {
		kept.Set("next", next)
	}
	cookie := c.attemptCookie()
	cookie.Value, cookie.MaxAge = kept.Encode(), int(attemptLifetime.Seconds())
	http.SetCookie(c.writer, cookie)
	destination, err := c.OIDC.Begin(c.attempt(kept))
	if err != nil {
		return kept.Get("next"), err
	}
	return destination, nil
}

func (c *call) returnFromProvider() (string, error) {
	var kept url.Values
	spent := c.attemptCookie()
	if cookie, err := c.request.Cookie(spent.Name); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // A damaged one has no secret.
	}
	next := kept.Get("next")
	if !ownAddress.MatchString(next) {
		next = ""
	}
	signIn, err := c.Door.SignInAs(c, c.address(), func() (access.Identity, error) {
		return c.OIDC.Finish(c, c.attempt(kept), c.request.URL.Query())
	})
	if errors.Is(err, oidc.ErrNoAccountChoice) {
		return c.leaveForProvider(oidc.Login, next)
	}
	spent.MaxAge = -1
	http.SetCookie(c.writer, spent)
	if err != nil {
		return next, err
	}
	c.setCookie(signIn.Secret, time.UnixMilli(int64(signIn.ExpiresAt)))
	return cmp.Or(next, "/"), nil
}

func (c *call) attempt(kept url.Values) oidc.Attempt {
	callback := c.origin() + OIDCCallbackPath
	return oidc.Attempt{Secret: kept.Get("secret"), Prompt: kept.Get("prompt"), CallbackURL: callback}
}

// attemptCookie is Lax, to come back with the browser from the provider's site.
// Over HTTPS its prefix keeps a sibling host from planting one.
func (c *call) attemptCookie() *http.Cookie {
	cookie := &http.Cookie{
		Name: "crafthost_oidc", Path: "/", HttpOnly: true, Secure: c.writer.sender.Secure,
		SameSite: http.SameSiteLaxMode,
	}
	if cookie.Secure {
		cookie.Name = "__Host-" + cookie.Name
	}
	return cookie
}
