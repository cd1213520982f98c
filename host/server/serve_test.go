package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/storetest"
)

const oneEdit = `{"commands":[{"kind":"set","key":"a","text":"in hand"}]}`

func TestStoppingFailsReadinessThenEndsStreamsThenFinishesRequests(t *testing.T) {
	s := start(t, asItIs)
	s.Config.Serving.ShutdownDelay = 2 * time.Second
	s.Run()
	s.begin("GET /readyz", "").want(200, `"ok"`)
	stream, inHand := s.Owner.Listen("/events"), s.begin("POST /api/v1/pages/doc/craft/edits", s.token, length(len(oneEdit)))
	s.awaitInUse("requests", 1)

	stopped := make(chan struct{})
	go func() { s.Stop(); close(stopped) }()
	hosttest.Eventually(t, "the host is leaving", s.Leaving.Load)
	s.begin("GET /readyz", "").want(503, `"reason":"stopping"`)
	s.begin("GET /healthz", "").want(200)
	s.begin("GET /api/v1/pages", s.token).want(200)

	if name, _ := stream.Next(); name != "" {
		t.Errorf("the stream did not end, but sent %s", name)
	}
	hosttest.Eventually(t, "the port is closed", func() bool {
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		return err != nil || connection.Close() != nil
	})
	inHand.send(oneEdit).want(200, `"version":"2"`)
	<-stopped

	s.Config.Serving.ShutdownDelay = 0
	s.Run()
	s.Owner.Do("GET /pages/doc/craft/export?fileName=a.txt", nil).Holds("a=in hand\n")
}

func TestReadinessFollowsThePrimary(t *testing.T) {
	postgres, err := storetest.NewServer("fsync=off")
	pkgtest.Expect(t, err)
	t.Cleanup(func() { _ = postgres.Close() })
	standby, err := postgres.NewStandby("fsync=off")
	pkgtest.Expect(t, err)
	t.Cleanup(func() { _ = standby.Close() })
	s := start(t, func(config *server.Config) {
		config.Database, config.Log = postgres.URL("postgres", standby), server.Logging{}.To(io.Discard)
	})
	s.begin("GET /readyz", "").want(200)
	postgres.Crash()
	s.begin("GET /readyz", "").want(503, "database_unavailable")
	s.begin("GET /healthz", "").want(200)
	set(s.Owner, "refused").Want(503, "database_unavailable")
	pkgtest.Expect(t, postgres.Start())
	s.begin("GET /readyz", "").want(200)
	set(s.Owner, "kept").Want(200)
}

func TestACrashInACommitIsNotReportedAsNoChange(t *testing.T) {
	postgres, err := storetest.NewServer("fsync=off")
	pkgtest.Expect(t, err)
	t.Cleanup(func() { _ = postgres.Close() })
	s := start(t, func(config *server.Config) {
		config.Database, config.Log = postgres.URL("postgres"), server.Logging{}.To(io.Discard)
	})
	pkgtest.Expect(t, postgres.Exec(`CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN PERFORM pg_sleep(600); RETURN NULL; END'`))
	pkgtest.Expect(t, postgres.Exec(`CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON revisions
		DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION linger()`))
	crashed := make(chan error)
	go func() {
		err := postgres.Exec(`DO $$ BEGIN
			WHILE NOT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep') LOOP
				PERFORM pg_stat_clear_snapshot();
			END LOOP; END $$`)
		postgres.Crash()
		crashed <- err
	}()
	answer := set(s.Owner, "perhaps")
	pkgtest.Expect(t, <-crashed)
	answer.Want(500, "outcome_unknown")
	pkgtest.Expect(t, postgres.Start())
}

func TestTLSIsRenewedWithoutARestart(t *testing.T) {
	folder, roots, log := t.TempDir(), x509.NewCertPool(), new(lines)
	chainFile, keyFile, first := hosttest.WriteCertificate(t, folder, time.Now().AddDate(0, 0, 30))
	_, _, second := hosttest.WriteCertificate(t, folder+"/next", time.Now().AddDate(0, 0, 60))
	roots.AddCert(first)
	roots.AddCert(second)
	s := start(t, asItIs)
	var err error
	s.Config.Serving.Certificate, err = edge.LoadCertificate(chainFile, keyFile)
	pkgtest.Expect(t, err)
	s.Config.Log = server.Logging{}.To(log)
	s.Run()

	secure := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true}}
	remote := &client.Client{Server: strings.Replace(s.URL, "http:", "https:", 1), Token: s.token, HTTP: secure}
	shown := func() *x509.Certificate {
		response, err := remote.Send(t.Context(), api.PersonalEvents.Spec, &route.None{})
		pkgtest.Expect(t, err)
		defer response.Body.Close()
		if response.ProtoMajor != 2 || response.Header.Get("Strict-Transport-Security") == "" {
			t.Errorf("the answer came over %s, with the headers %v", response.Proto, response.Header)
		}
		return response.TLS.PeerCertificates[0]
	}
	pkgtest.Expect(t, os.Rename(folder+"/next/cert.pem", chainFile))
	log.await(t, "the last certificate stays in use")
	if !shown().Equal(first) {
		t.Error("half of a renewal replaced the certificate")
	}
	pkgtest.Expect(t, os.Rename(folder+"/next/key.pem", keyFile))
	log.await(t, "the TLS certificate was reloaded")
	if !shown().Equal(second) {
		t.Error("the renewed certificate is not in use")
	}

	_, err = client.Call(t.Context(), remote, api.AddBlob, api.NewBlob{OnPage: api.OnPage{Page: "doc"}, Body: strings.NewReader(strings.Repeat("a", 3*mebibyte))})
	pkgtest.Expect(t, err)

	local, err := client.Location{Data: s.Config.Data}.Find(t.Context())
	pkgtest.Expect(t, err)
	if self, err := client.Call(t.Context(), local, api.WhoAmI, route.None{}); err != nil || self.Email != server.DefaultOwner {
		t.Errorf("a command on the host's machine got %+v, %v", self, err)
	}
}

func TestOnlyATrustedProxyIsBelieved(t *testing.T) {
	for network, believed := range map[string]bool{"127.0.0.0/8": true, "10.0.0.0/8": false} {
		t.Run(network, func(t *testing.T) {
			s := start(t, func(config *server.Config) { config.Front.Proxies = []netip.Prefix{netip.MustParsePrefix(network)} })
			link := s.Owner.With("X-Forwarded-Proto", "https").Do("POST /users", J{"email": "ada@example.com"}).Want(201).Text("link")
			_, code, _ := strings.Cut(link, "code=")
			signedIn := s.Stranger().With("X-Forwarded-Proto", "https").Do("POST /auth/redeem", J{"code": code, "password": "long enough"}).Want(200)
			guess := func(from string) int {
				return s.Stranger().With("X-Forwarded-For", from).Do("POST /auth/redeem", J{"code": "wrong", "password": "short"}).Status
			}
			// What a client wrote before the proxy's own entry gains it nothing.
			for i := 0; guess(fmt.Sprintf("198.51.100.%d, 203.0.113.1", i)) != 429; i++ {
				if i > 30 {
					t.Fatal("one sender was not throttled")
				}
			}
			for what, got := range map[string]bool{
				"the link is https":          strings.HasPrefix(link, "https://"),
				"the cookie is Secure":       strings.Contains(signedIn.Header.Get("Set-Cookie"), "Secure"),
				"the answer has HSTS":        signedIn.Header.Get("Strict-Transport-Security") != "",
				"another sender may yet try": guess("203.0.113.2") != 429,
			} {
				if got != believed {
					t.Errorf("%s: %v, want %v", what, got, believed)
				}
			}
		})
	}
}

func TestLinksStartWithThePublicURL(t *testing.T) {
	s := start(t, func(config *server.Config) { config.Front.PublicURL = "https://example.com" })
	s.Owner.Do("POST /users", J{"email": "ada@example.com"}).Want(201, `"link":"https://example.com/welcome?code=`)
	s.begin("GET /healthz", "").want(200, "Strict-Transport-Security")
}
