// Package oidc signs people in through an OpenID Connect provider, by the authorization code flow.
// A sign-in's state, nonce and PKCE verifier all derive from one secret that only the browser keeps,
// so any host can finish what another began.
package oidc

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/problem"
)

// Config names a provider, and this host's registration there. The zero Config means that there is none.
type Config struct {
	Issuer, ClientID, ClientSecret string
	// Name is what the sign-in button calls the provider. It is the issuer's host when it is empty.
	Name string
	// Only turns passwords off.
	Only bool
}

// Provider is an OpenID Connect provider. It is first contacted when someone signs in, so a host starts without it.
type Provider struct {
	Config
	client      *http.Client
	discovered  atomic.Pointer[Description]
	discovering singleflight.Group
}

const providerTimeout = 10 * time.Second

// New returns nil for the zero Config.
func New(config Config) (*Provider, error) {
	if config == (Config{}) {
		return nil, nil
	}
	if config.Issuer == "" || config.ClientID == "" {
		return nil, errors.New("signing in through a provider needs both --oidc-issuer and --oidc-client-id")
	}
	issuer, err := url.Parse(config.Issuer)
	if err != nil || issuer.Host == "" || issuer.User != nil || issuer.Scheme != "https" && (issuer.Scheme != "http" || !edge.IsLoopback(issuer.Host)) {
		return nil, errors.New("--oidc-issuer must be an https:// URL, such as https://accounts.example.com")
	}
	config.Name = cmp.Or(config.Name, issuer.Hostname())
	return &Provider{Config: config, client: &http.Client{Timeout: providerTimeout}}, nil
}

// Attempt is one sign-in.
type Attempt struct {
	// Secret is random, and known only to the browser that began.
	Secret      string
	CallbackURL string
	// Prompt is empty, or how the provider is asked to let the person pick another account.
	Prompt string
}

func (a Attempt) derive(purpose string) string { return access.HashSecret(purpose + " " + a.Secret) }

func (p *Provider) flow(provider *Description, attempt Attempt) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: attempt.CallbackURL, Scopes: []string{oidc.ScopeOpenID, "email"},
	}
}

// Begin returns the address to send the browser to.
func (p *Provider) Begin(attempt Attempt) (string, error) {
	provider, err := p.Discover()
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{
		oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier")),
	}
	if attempt.Prompt != "" {
		// A provider that ignores the prompt must still heed max_age, and ask who is there.
		prompt := oauth2.SetAuthURLParam("prompt", provider.supported(attempt.Prompt))
		options = append(options, prompt, oauth2.SetAuthURLParam("max_age", "0"))
	}
	return p.flow(provider, attempt).AuthCodeURL(attempt.derive("state"), options...), nil
}

// The prompts. Every provider must know the second (OpenID Connect Core, 15.1).
const (
	SelectAccount = "select_account"
	Login         = "login"
)

// ErrNoAccountChoice says that the provider refused SelectAccount, so the sign-in must begin again with Login.
var ErrNoAccountChoice = errors.New("the provider offers no choice of accounts")

var (
	errNotBegun = problem.New(http.StatusBadRequest, "not_begun", "this browser did not begin this sign-in, or began it too long ago")
	errDenied   = problem.New(http.StatusForbidden, "denied", "the identity provider did not allow the sign-in")
)

// Finish turns the query that the browser came back with into an identity. No error holds a code or a token.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, answer url.Values) (access.Identity, error) {
	if attempt.Secret == "" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(attempt.derive("state"))) != 1 {
		return access.Identity{}, errNotBegun
	}
	switch refusal := answer.Get("error"); {
	case refusal == "access_denied":
		return access.Identity{}, errDenied
	case refusal != "" && attempt.Prompt == SelectAccount:
		return access.Identity{}, ErrNoAccountChoice
	case refusal != "":
		return access.Identity{}, fmt.Errorf("the provider answered %.40q", refusal)
	}
	provider, err := p.Discover()
	if err != nil {
		return access.Identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	token, err := p.flow(provider, attempt).Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(attempt.derive("verifier")))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return access.Identity{}, fmt.Errorf("the provider refused the code with %d %.40q; check the client's id and secret", refusal.Response.StatusCode, refusal.ErrorCode)
	} else if err != nil {
		return access.Identity{}, fmt.Errorf("exchange the code: %w", err)
	}
	return p.identify(ctx, attempt, token)
}
