package dev_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/dev"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/craftpkg-tool/scaffold"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/datadir"
)

// session is a new project under dev.Run, and the terminal that it prints to.
type session struct {
	t              *testing.T
	dir, url, data string
	stop           func()
	lock           sync.Mutex
	unread         string
}

func (s *session) Write(text []byte) (int, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.unread += string(text)
	return s.t.Output().Write(text)
}

func start(t *testing.T, template string) *session {
	t.Helper()
	s := &session{t: t, dir: filepath.Join(t.TempDir(), "sample")}
	_, err := scaffold.New(s.dir, template)
	pkgtest.Expect(t, err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	pkgtest.Expect(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- dev.Run(ctx, s.dir, listener, s) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		pkgtest.Expect(t, errors.Join(<-ended, listener.Close()))
	})
	t.Cleanup(s.stop)
	match := s.await(`Open (\S+)/dev/\w+\n.*--data (.+)\nRunning sample 1.0.0`)
	s.url, s.data = match[1], match[2]
	return s
}

// await reads the terminal up to the end of a pattern, and returns its groups.
func (s *session) await(pattern string) (match []string) {
	s.t.Helper()
	hosttest.Eventually(s.t, "dev prints "+pattern, func() bool {
		s.lock.Lock()
		defer s.lock.Unlock()
		if match = regexp.MustCompile(pattern).FindStringSubmatch(s.unread); match != nil {
			_, s.unread, _ = strings.Cut(s.unread, match[0])
		}
		return match != nil
	})
	return match
}

func (s *session) change(name, old, replacement string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	content, err := os.ReadFile(path)
	pkgtest.Expect(s.t, err)
	if !strings.Contains(string(content), old) {
		s.t.Fatalf("%s lacks %s", name, old)
	}
	pkgtest.Expect(s.t, os.WriteFile(path, []byte(strings.Replace(string(content), old, replacement, 1)), 0o600))
}

// expect sends a request such as "GET /pages" as the owner, and returns the answer, which must hold want.
func (s *session) expect(line, body, want string, headers ...string) string {
	s.t.Helper()
	token, err := datadir.Dir(s.data).Read(datadir.AdminToken)
	pkgtest.Expect(s.t, err)
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.url+route.Prefix+path, strings.NewReader(body))
	pkgtest.Expect(s.t, err)
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+token)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	pkgtest.Expect(s.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	pkgtest.Expect(s.t, err)
	match := regexp.MustCompile(want).FindStringSubmatch(string(answer))
	if match == nil {
		s.t.Fatalf("%s answered %s, which lacks %s", line, answer, want)
	}
	return match[len(match)-1]
}

func TestDocumentsFollowEachGoodBuild(t *testing.T) {
	const page = " /pages/draft/craft/"
	s := start(t, "document")
	s.expect("POST"+page+"replace?fileName=a.txt", "", "the file is empty")
	s.expect("POST"+page+"replace?fileName=a.txt", "\ufeffDone:\r\n- Paint\r\n", `"version":"2"`)
	// An editor that holds the whole document has the lease, which would stop an upgrade.
	admission := s.expect("POST"+page+"sessions", "", `"session_token":"(\w+)"`)
	s.expect("POST"+page+"lease/acquire", "", `"mine":true`, route.AdmissionHeader, admission)

	s.change("craftpkg.yaml", "budgets:", "budget:")
	s.await(`craftpkg.yaml:6: budget: unknown field`)
	s.expect("GET"+page+"view", "", "Done.*Paint")

	s.change("board.go", `"Done"`, `"Shipped"`)
	s.change("query.go", "answer.BeginObject()", `println("asked\x1b for", query.Kind); _ = columns[len(query.Kind)]`)
	s.change("craftpkg.yaml", "budget:", "budgets:")
	s.await("Running sample")
	s.expect("GET"+page+"view", "", "Shipped.*Paint")
	s.expect("POST"+page+"query", `{"query":{"kind":"board"}}`, `"code"`)
	s.await(`(?s)failed in craft_query:\n  asked for board\n.*index out of range.*main\.\(\*board\)\.Query`)

	s.change("craftpkg.yaml", "version: 1.0.0", "version: 0.9.0")
	s.await("the document draft stays on an earlier build")

	s.stop()
	if _, err := os.Stat(s.data); !os.IsNotExist(err) {
		t.Errorf("the host's data is still there: %v", err)
	}
}

func TestPanelsShowTheirExamples(t *testing.T) {
	s := start(t, "panel")
	s.expect("GET /pages/examples", "", `Build .*60%`)
	s.change("craftpkg.yaml", "percent: 60", "percent: 75")
	s.await("Running sample")
	s.expect("GET /pages/examples", "", `Build .*75%`)
}
