package oidc

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/crafthost/crafthost/host/access"
)

// claims are those of an ID token, or of the userinfo endpoint.
type claims struct {
	Subject         string `json:"sub"`
	AuthorizedParty string `json:"azp"`
	Tenant          any    `json:"tid"`
	Email           string `json:"email"`
	EmailVerified   any    `json:"email_verified"`
	// Microsoft Entra says this in place of email_verified: the email's domain belongs to the person's tenant.
	DomainOwnerVerified any `json:"xms_edov"`
}

// isTrue reads a flag, which providers also send as "true", "True", "1" or 1.
func isTrue(flag any) bool {
	value, _ := strconv.ParseBool(fmt.Sprint(flag)) // Anything else is false.
	return value
}

// judgesEmail reports whether the claims have an email, and say whether it is verified.
func (c claims) judgesEmail() bool {
	return c.Email != "" && (c.EmailVerified != nil || c.DomainOwnerVerified != nil)
}

// verifiedEmail returns the email if one flag vouches for it and none denies it.
func (c claims) verifiedEmail() string {
	denies := func(flag any) bool { return flag != nil && !isTrue(flag) }
	if !c.judgesEmail() || denies(c.EmailVerified) || denies(c.DomainOwnerVerified) {
		return ""
	}
	return c.Email
}

func (p *Provider) identify(ctx context.Context, attempt Attempt, token *oauth2.Token) (access.Identity, error) {
	provider := p.discovered.Load()
	told, err := p.verify(ctx, provider, attempt, token)
	if err != nil {
		// New keys may have another algorithm or address than the description that is known.
		provider, _ = p.rediscover() // If that fails, the known one stays.
		told, err = p.verify(ctx, provider, attempt, token)
	}
	if err != nil {
		return access.Identity{}, err
	}
	identity := access.Identity{Issuer: p.Issuer, Subject: told.Subject}
	switch {
	case provider.hasTenants():
		// Anyone can have a tenant, so a subject counts only within it, and an email only in its own domains.
		identity.Subject = fmt.Sprint(told.Tenant, "/", told.Subject)
		if told.DomainOwnerVerified != nil {
			identity.VerifiedEmail = told.verifiedEmail()
		}
	case told.judgesEmail() || provider.UserInfoEndpoint() == "":
		identity.VerifiedEmail = told.verifiedEmail()
	default:
		identity.VerifiedEmail, identity.EmailFailure = askForEmail(ctx, provider, token, told.Subject)
	}
	return identity, nil
}

func (p *Provider) verify(
	ctx context.Context, provider *Description, attempt Attempt, token *oauth2.Token,
) (claims, error) {
	raw, _ := token.Extra("id_token").(string)
	verifier := provider.Verifier(&oidc.Config{ClientID: p.ClientID, SkipIssuerCheck: provider.hasTenants()})
	verified, err := verifier.Verify(ctx, raw)
	var told claims
	if err == nil {
		err = verified.Claims(&told)
	}
	tenant, _ := told.Tenant.(string)
	switch {
	case err != nil:
		return told, fmt.Errorf("verify the ID token: %.300s", err.Error())
	case provider.hasTenants() && (tenant == "" || verified.Issuer != provider.issuerOf(tenant)):
		return told, errors.New("the ID token's issuer is not that of its tenant")
	case verified.Nonce != attempt.derive("nonce"):
		return told, errors.New("the ID token has the nonce of another sign-in")
	case told.Subject == "" || told.AuthorizedParty != "" && told.AuthorizedParty != p.ClientID:
		return told, errors.New("the ID token names no subject, or was issued to another client")
	}
	return told, nil
}

// askForEmail returns the verified email at the userinfo endpoint, since a provider may keep it out of the token.
// A flag in the token says nothing of this email, which may be another.
func askForEmail(ctx context.Context, provider *Description, token *oauth2.Token, subject string) (string, error) {
	var told claims
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil || info.Claims(&told) != nil || told.Subject != subject {
		return "", errors.New("the provider's userinfo endpoint did not describe the subject of its ID token")
	}
	return told.verifiedEmail(), nil
}
