package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/datadir"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type J = hosttest.JSON

// site is a host whose owner has the blank Notes document "doc".
type site struct {
	*hosttest.Host
	t     *testing.T
	token string
}

func start(t *testing.T, configure func(*server.Config)) site {
	t.Helper()
	t.Parallel()
	notes := hosttest.Notes(t)
	h := hosttest.New(t, notes)
	configure(&h.Config)
	h.Run()
	h.Install(notes)
	h.Owner.Do("POST /documents?applicationId=notes&slug=doc", nil).Want(201)
	token, err := h.Config.Data.Read(datadir.AdminToken)
	pkgtest.Expect(t, err)
	return site{h, t, token}
}

func asItIs(*server.Config) {}

func edit(p *hosttest.Person, command J) *hosttest.Reply {
	return p.Do("POST /pages/doc/craft/edits", J{"commands": []J{command}})
}

func set(p *hosttest.Person, text string) *hosttest.Reply {
	return edit(p, J{"kind": "set", "key": "a", "text": text})
}

func (s site) newToken(name string) string {
	return s.Owner.Do("POST /users", J{"email": name + "@example.com", "token": true}).Want(201).Text("token")
}

// wire is a connection on which a test sends a request in parts.
type wire struct {
	net.Conn
	t *testing.T
}

func (s site) dial() wire {
	s.t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	pkgtest.Expect(s.t, err)
	s.t.Cleanup(func() { _ = connection.Close() })
	return wire{connection, s.t}
}

// begin sends a request such as "GET /healthz", up to the end of its headers.
func (s site) begin(request, token string, headers ...string) wire {
	s.t.Helper()
	headers = append(headers, "Host: example.com", "Authorization: Bearer "+token)
	return s.dial().send(request + " HTTP/1.1\r\n" + strings.Join(headers, "\r\n") + "\r\n\r\n")
}

func length(bytes int) string { return fmt.Sprint("Content-Length: ", bytes) }

func (w wire) send(text string) wire {
	w.t.Helper()
	_, err := io.WriteString(w, text)
	pkgtest.Expect(w.t, err)
	return w
}

// want reads the answer, which must have a status and each text in its headers or body.
func (w wire) want(status int, texts ...string) string {
	w.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(w), nil)
	pkgtest.Expect(w.t, err)
	defer response.Body.Close()
	var answer strings.Builder
	pkgtest.Expect(w.t, response.Write(&answer))
	for _, text := range append(texts, fmt.Sprint("HTTP/1.1 ", status)) {
		if !strings.Contains(answer.String(), text) {
			w.t.Fatalf("want %q in the answer:\n%.2000s", text, &answer)
		}
	}
	return answer.String()
}

// metric returns the value of a series, or -1 if there is none.
func (s site) metric(series string) float64 {
	s.t.Helper()
	scrape := httptest.NewRecorder()
	s.Metrics.ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (\S+)$`).FindStringSubmatch(scrape.Body.String())
	if match == nil {
		return -1
	}
	value, err := strconv.ParseFloat(match[1], 64)
	pkgtest.Expect(s.t, err)
	return value
}

func (s site) awaitMetric(series string, want float64) {
	s.t.Helper()
	hosttest.Eventually(s.t, fmt.Sprint(series, " is ", want), func() bool { return s.metric(series) == want })
}

func (s site) awaitInUse(resource string, want float64) {
	s.t.Helper()
	s.awaitMetric(`crafthost_in_use{resource="`+resource+`"}`, want)
}
