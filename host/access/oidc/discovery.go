package oidc

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
)

// anyTenant stands for a token's tid in the issuer of Microsoft Entra's addresses for all tenants.
const anyTenant = "{tenantid}"

// Description is what a provider says of itself.
type Description struct {
	*oidc.Provider `json:"-"`
	Issuer         string   `json:"issuer"`
	Prompts        []string `json:"prompt_values_supported"`
}

// Discover reads the provider's description, unless it is known.
func (p *Provider) Discover() (*Description, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	return p.rediscover()
}

func (p *Provider) rediscover() (*Description, error) {
	_, err, _ := p.discovering.Do("", func() (any, error) {
		found, err := p.describe()
		if err != nil {
			return nil, fmt.Errorf("discover the provider %s: %.300s", p.Issuer, err.Error())
		}
		p.discovered.Store(found)
		return nil, nil
	})
	return p.discovered.Load(), err
}

func (p *Provider) describe() (*Description, error) {
	// The library knows no issuer with a tenant in it, so this package compares issuers, here and in each token.
	ctx := oidc.InsecureIssuerURLContext(oidc.ClientContext(context.Background(), p.client), p.Issuer)
	provider, err := oidc.NewProvider(ctx, p.Issuer)
	if err != nil {
		return nil, err
	}
	found := &Description{Provider: provider}
	if err := provider.Claims(found); err != nil {
		return nil, err
	}
	if found.issuerOf("common") != p.Issuer && found.issuerOf("organizations") != p.Issuer {
		return nil, fmt.Errorf("it calls itself %q, which --oidc-issuer must be exactly", found.Issuer)
	}
	return found, nil
}

func (d *Description) hasTenants() bool { return strings.Contains(d.Issuer, anyTenant) }

func (d *Description) issuerOf(tenant string) string {
	return strings.Replace(d.Issuer, anyTenant, tenant, 1)
}

// supported returns a prompt, or Login if the provider lists others.
func (d *Description) supported(prompt string) string {
	if d.Prompts != nil && !slices.Contains(d.Prompts, prompt) {
		return Login
	}
	return prompt
}
