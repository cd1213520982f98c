package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/crafthost/crafthost/host/access/oidc"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/store/datadir"
)

const (
	renewalNotice = 14 * 24 * time.Hour
	answerTimeout = 5 * time.Second
)

func (e *examination) checkCertificate() {
	const renew = "renew it; the server takes up the new files by itself"
	c := e.begin("tls")
	certificate, err := e.LoadCertificate()
	if err != nil {
		c.add(Fault, "point tls-cert at the certificate chain and tls-key at its key, "+
			"both readable by the server's user", "%v", err)
	}
	if certificate == nil {
		return
	}
	leaf := certificate.Leaf()
	expiry := leaf.NotAfter.UTC().Format(time.RFC3339)
	switch left := time.Until(leaf.NotAfter); {
	case left <= 0:
		c.add(Fault, renew, "the certificate expired at %s", expiry)
	case time.Now().Before(leaf.NotBefore):
		c.add(Fault, "check this machine's clock", "the certificate is not valid before %s",
			leaf.NotBefore.UTC().Format(time.RFC3339))
	case left < min(renewalNotice, leaf.NotAfter.Sub(leaf.NotBefore)/4):
		c.add(Warning, renew, "the certificate expires at %s", expiry)
	}
	// Behind a proxy, people see the proxy's certificate.
	public, _ := url.Parse(e.Front.PublicURL)
	if public.Host != "" && len(e.Front.Proxies) == 0 && leaf.VerifyHostname(public.Hostname()) != nil {
		c.add(Fault, "correct public-url, or get a certificate for that name", "the certificate is not for %s",
			public.Hostname())
	}
	c.otherwise("the certificate is valid until %s", expiry)
}

func (e *examination) checkProvider() {
	c := e.begin("oidc")
	provider, err := oidc.New(e.OIDC)
	if err != nil {
		c.add(Fault, "correct the oidc settings", "%v", err)
	}
	if provider == nil {
		return
	}
	if _, err := provider.Discover(); err != nil {
		c.add(Fault, "set oidc-issuer to exactly the provider's issuer, and let this machine reach it", "%v", err)
	}
	c.otherwise("%s answers; it must know the redirect URI %s", provider.Issuer,
		cmp.Or(e.Front.PublicURL, "https://HOST")+api.OIDCCallbackPath)
}

func (e *examination) checkServer(ctx context.Context) {
	c := e.begin("server")
	if !e.Data.IsServed() {
		c.add(Warning, "start it with `crafthost serve`", "none is running on this folder")
		return
	}
	local, err := e.Data.Read(datadir.ServerURL)
	if err != nil {
		c.add(Warning, "wait for it, and read its log if that takes minutes", "it is starting")
		return
	}
	if err := askReadiness(ctx, local); err != nil {
		c.add(Fault, "read its log, and restart it if it stays so", "it is running, but is not ready: %v", err)
	} else if public, _ := e.Data.Read(server.PublicURLFile); public != "" {
		if err := askReadiness(ctx, public); err != nil {
			c.add(Warning,
				"if people cannot reach it either, check public-url, the name's DNS record, "+
					"the proxy and the certificate chain",
				"it is ready, but this machine does not reach it at its public address: %v", err)
		}
	}
	c.otherwise("it is ready at %s", local)
}

func askReadiness(ctx context.Context, origin string) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+api.ReadinessPath, nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // The status says enough.
	return fmt.Errorf("%s answers %s: %s", origin, response.Status, answer)
}
