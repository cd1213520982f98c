package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/cmd/craftbench/internal/floor"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store/datadir"
)

const clientCount = 16

// server is the built host or the floor, in a process of its own.
type server struct {
	*session
	client.Client
	data datadir.Dir
	// database is PostgreSQL's URL, or empty for SQLite.
	database string
	process  int
	stop     func()
}

func (s *session) newServer() *server {
	transport := &http.Transport{MaxIdleConnsPerHost: clientCount + 1, DisableCompression: true}
	s.atEnd(transport.CloseIdleConnections)
	return &server{session: s, Client: client.Client{HTTP: &http.Client{Transport: transport}}}
}

// host starts dist/crafthost with its default settings and these packages.
func (s *session) host(packages ...*craftpkg.Package) *server {
	h := s.newServer()
	h.serve(packages...)
	return h
}

func (h *server) serve(packages ...*craftpkg.Package) {
	s := h.session
	check(os.Mkdir(s.file("packages"), 0o700))
	var archives []string
	for _, pkg := range packages {
		archives = append(archives, s.file("packages/"+pkg.Manifest.ID+craftpkg.Extension))
		check(craftpkgtool.WriteArchive(archives[len(archives)-1], pkg))
	}
	must(craftpkgtool.AddToCatalog(s.file("catalog.json"), archives, ""))
	h.data = datadir.Dir(s.file("data"))
	h.start()
}

func (h *server) start() {
	serve := h.command(h.dist("crafthost"), "serve", "--json", "--data", string(h.data), "--listen", "127.0.0.1:0",
		"--packages", h.file("packages"), "--catalog", h.file("catalog.json"), "--database", h.database)
	var log bytes.Buffer
	serve.Stderr = &log
	announced := must(serve.StdoutPipe())
	h.stop = h.background(serve)
	var ways struct{ URL string }
	if err := json.NewDecoder(announced).Decode(&ways); err != nil {
		h.stop()
		require(false, "the server did not start: %w\n%s", err, &log)
	}
	h.Server, h.Token, h.process = ways.URL, must(h.data.Read(datadir.AdminToken)), serve.Process.Pid
}

func (s *session) floor() *server {
	serve := s.command(must(os.Executable()), floor.Command, s.scratch)
	serve.Stderr = os.Stderr
	announced := must(serve.StdoutPipe())
	f := s.newServer()
	f.stop = s.background(serve)
	f.Server = strings.TrimSpace(must(bufio.NewReader(announced).ReadString('\n')))
	return f
}

func call[In, Out any](h *server, r route.Route[In, Out], in In) Out {
	return must(client.Call(h.ctx, &h.Client, r, in))
}

func (h *server) create(slug, application, fileName string, content []byte) {
	upload := api.Upload{Body: bytes.NewReader(content), FileName: fileName}
	call(h, api.CreateDocument, api.NewDocument{Spec: named(slug), ApplicationID: application, Upload: upload})
}

func named(slug string) page.Spec { return page.Spec{Naming: access.Naming{Slug: slug}} }

// send is the same plain request for the host and the floor. It returns the answer, which must be a success.
func (h *server) send(method, path string, body []byte) []byte {
	request := must(http.NewRequestWithContext(h.ctx, method, h.Server+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+h.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := h.HTTP.Do(request)
	check(err)
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	require(response.StatusCode < http.StatusMultipleChoices, "%s %s answered %s: %s", method, path, response.Status, answer)
	return answer
}

// inParallel runs work once for each client, and raises the first failure.
func inParallel(clients int, work func(client int)) {
	var all errgroup.Group
	for client := range clients {
		all.Go(func() error { return attempt(func() { work(client) }) })
	}
	check(all.Wait())
}

// together has some clients do work a number of times in all.
func together(clients, times int, work func()) {
	var begun atomic.Int64
	inParallel(clients, func(int) {
		for begun.Add(1) <= int64(times) {
			work()
		}
	})
}

// throughput returns a side whose figure is how many times a second its clients do work together.
func throughput(work func(client int)) func() float64 {
	return func() float64 {
		var done atomic.Int64
		start := time.Now()
		inParallel(clientCount, func(client int) {
			for ; time.Since(start) < time.Second; done.Add(1) {
				work(client)
			}
		})
		return float64(done.Load()) / time.Since(start).Seconds()
	}
}
