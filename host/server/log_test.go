package server_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// lines is a log that a test reads while a host writes it.
type lines struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *lines) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(line)
}

func (l *lines) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

func (l *lines) await(t *testing.T, text string) {
	t.Helper()
	hosttest.Eventually(t, "the log has "+text, func() bool { return strings.Contains(l.String(), text) })
}

// provoke sends canaries down every path that logs, and returns the secrets that it came by.
func (s site) provoke() (secrets []string) {
	link := s.Owner.Do("POST /users", J{"email": "canary@example.com", "name": "Canary"}).Want(201).Text("link")
	_, code, _ := strings.Cut(link, "code=")
	s.begin("GET /welcome?code="+code, "").want(200)
	cookie := s.Stranger().Do("POST /auth/redeem", J{"code": code, "password": "canary password"}).Want(200).Header.Get("Set-Cookie")
	s.Stranger().Do("POST /auth/sign-in", J{"email": "canary@example.com", "password": "wrong canary"}).Want(401)
	for _, path := range []string{"/api/v1/public/pages/canary", "/p/canary", "/canary", "/api/v1/pages/canary?workspace_id=canary", "/_editor/b/canary/canary"} {
		_, _ = io.ReadAll(s.begin("GET "+path, "canary", "X-Forwarded-For: canary", "Connection: close"))
	}
	s.Stranger().Do("POST /page-webhooks/canary", "canary").Want(404)
	s.Owner.Do("POST /pages", `{"canary": canary}`).Want(400)

	set(s.Owner, "canary").Want(200)
	for _, how := range []string{"trap", "shout", "garble"} {
		edit(s.Owner, J{"kind": "misbehave", "how": how}).Want(422)
	}
	_, refused := s.Documents.Create(s.t.Context(), access.NewCaller(s.token, ""), page.Spec{Naming: access.Naming{Slug: "bad"}}, "notes",
		document.Source{FileName: "a.json", Content: []byte(`{"canary": 1}`)})
	s.Log.Error("a sample failed", "error", errors.Join(io.EOF, fmt.Errorf("a.json: %w", refused)))
	s.Tamper(`UPDATE revisions SET hash = 'wrong' WHERE version = 2`)
	s.Owner.Do("GET /pages/doc/craft/export?fileName=canary.txt", nil).Want(500)
	return []string{s.token, code, strings.FieldsFunc(cookie, func(r rune) bool { return r == '=' || r == ';' })[1]}
}

func TestTheLogHoldsNoContentAndNoSecret(t *testing.T) {
	log := new(lines)
	s := start(t, func(config *server.Config) { config.Log = server.Logging{JSON: true, Level: slog.LevelDebug}.To(log) })
	secrets := s.provoke()
	s.Stop()
	for line := range strings.Lines(log.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("this line is not JSON: %s", line)
		}
		for _, secret := range append(secrets, "canary", "a secret of the guest", "noise") {
			if strings.Contains(strings.ToLower(line), strings.ToLower(secret)) {
				t.Errorf("the log has %q: %.500s", secret, line)
			}
		}
	}
	for _, want := range []string{
		`"route":"redeem","status":200`, `"fault":"trap"`, `"fault":"output_flood"`, `"fault":"malformed_reply"`,
		"a.json: refused as invalid", "version 2 is damaged", "--trusted-proxy",
	} {
		log.await(t, want)
	}
}

func TestAnAdminCanAskForEnginesOutput(t *testing.T) {
	log := new(lines)
	s := start(t, func(config *server.Config) {
		config.Log, config.Sandbox.LogOutput = server.Logging{EngineOutput: true}.To(log), true
	})
	s.provoke()
	log.await(t, "a secret of the guest")
	log.await(t, "canary")
}

func TestADatabasesPasswordIsInNoError(t *testing.T) {
	t.Parallel()
	notPostgres := httptest.NewUnstartedServer(nil)
	notPostgres.Config.ConnState = func(connection net.Conn, _ http.ConnState) { _ = connection.Close() }
	notPostgres.Start()
	defer notPostgres.Close()
	address := notPostgres.Listener.Addr().String()
	for _, database := range []string{
		"postgres://ada:canary@" + address + "/docs", "postgres://" + address + "/docs?password=canary",
		"postgres://ada:canary%zz@" + address, "postgres://ada:canary@" + address + "?sslmode=wrong", "mysql://ada:canary@" + address,
	} {
		config := hosttest.New(t).Config
		config.Database = database
		if _, err := server.Open(config); err == nil || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s gave %v", database, err)
		}
	}
}
