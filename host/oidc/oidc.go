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
	"github.com/crafthost/crafthost/host/edge"
	"github.com/crafthost/crafthost/host/problem"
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
	discovered  atomic.Pointer[oidc.Provider]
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

// Discover reads the provider's description, until that has once succeeded.
func (p *Provider) Discover() (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	_, err, _ := p.discovering.Do("", func() (any, error) {
		found, err := oidc.NewProvider(oidc.ClientContext(context.Background(), p.client), p.Issuer)
		if err != nil {
			return nil, fmt.Errorf("discover the provider %s: %.300s", p.Issuer, err.Error())
		}
		p.discovered.Store(found)
		return nil, nil
	})
	return p.discovered.Load(), err
}

// Attempt is one sign-in.
type Attempt struct {
	// Secret is random, and known only to the browser that began.
	Secret      string
	CallbackURL string
}

func (a Attempt) derive(purpose string) string { return access.HashSecret(purpose + " " + a.Secret) }

func (p *Provider) flow(provider *oidc.Provider, attempt Attempt) *oauth2.Config {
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
	return p.flow(provider, attempt).AuthCodeURL(attempt.derive("state"), oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier"))), nil
}

var (
	errNotBegun = problem.New(http.StatusBadRequest, "not_begun", "this browser did not begin this sign-in, or began it too long ago")
	errDenied   = problem.New(http.StatusForbidden, "denied", "the identity provider did not allow the sign-in")
)

// Finish turns the query that the browser came back with into an identity. No error holds a code or a token.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, answer url.Values) (access.Identity, error) {
	if attempt.Secret == "" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(attempt.derive("state"))) != 1 {
		return access.Identity{}, errNotBegun
	}
	if refusal := answer.Get("error"); refusal == "access_denied" {
		return access.Identity{}, errDenied
	} else if refusal != "" {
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
	return p.identify(ctx, provider, attempt, token)
}

type claims struct {
	Subject         string `json:"sub"`
	AuthorizedParty string `json:"azp"`
	Email           string `json:"email"`
	// Some providers send a string.
	EmailVerified any `json:"email_verified"`
}

func (p *Provider) identify(ctx context.Context, provider *oidc.Provider, attempt Attempt, token *oauth2.Token) (access.Identity, error) {
	raw, _ := token.Extra("id_token").(string)
	verified, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	var told claims
	if err == nil {
		err = verified.Claims(&told)
	}
	switch {
	case err != nil:
		return access.Identity{}, fmt.Errorf("verify the ID token: %.300s", err.Error())
	case verified.Nonce != attempt.derive("nonce"):
		return access.Identity{}, errors.New("the ID token has the nonce of another sign-in")
	case told.Subject == "" || told.AuthorizedParty != "" && told.AuthorizedParty != p.ClientID:
		return access.Identity{}, errors.New("the ID token names no subject, or was issued to another client")
	}
	// In this flow a provider may keep the email out of the token.
	if told.EmailVerified == nil && provider.UserInfoEndpoint() != "" {
		told = claims{}
		info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
		if err != nil || info.Claims(&told) != nil || told.Subject != verified.Subject {
			return access.Identity{}, errors.New("the provider's userinfo endpoint did not describe the subject of its ID token")
		}
	}
	identity := access.Identity{Issuer: p.Issuer, Subject: told.Subject}
	if told.EmailVerified == true || told.EmailVerified == "true" {
		identity.VerifiedEmail = told.Email
	}
	return identity, nil
}
