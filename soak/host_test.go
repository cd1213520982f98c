package soak

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// host is `crafthost serve` on one data folder, through all of its restarts.
type host struct {
	t     *testing.T
	data  datadir.Dir
	flags []string
	token string
	log   *os.File

	process *exec.Cmd
	// announced has the address that the process printed, or is closed when it ended first.
	announced chan string
	client    atomic.Pointer[client.Client]
}

var signsOfCrash = regexp.MustCompile(`panic|fatal error|DATA RACE`)

func newHost(t *testing.T, data string, flags ...string) *host {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	pkgtest.Expect(t, err)
	h := &host{t: t, data: datadir.Dir(data), flags: flags, log: log}
	t.Cleanup(func() {
		h.kill()
		said, _ := os.ReadFile(log.Name())
		if at := signsOfCrash.FindIndex(said); at != nil {
			t.Errorf("the host crashed:\n%.8000s", said[at[0]:])
		} else if t.Failed() {
			t.Logf("the host's log ends:\n%s", said[max(len(said)-3000, 0):])
		}
		pkgtest.Expect(t, log.Close())
	})
	return h
}

// launch starts the process, and does not wait until it serves.
func (h *host) launch() {
	h.process = exec.Command(*binary, append([]string{"serve", "--json", "--data", string(h.data), "--listen", "127.0.0.1:0", "--log-level", "error"}, h.flags...)...)
	// The environment may have settings for some other host.
	h.process.Env, h.process.Stderr = []string{}, h.log
	output, err := h.process.StdoutPipe()
	pkgtest.Expect(h.t, err)
	pkgtest.Expect(h.t, h.process.Start())
	announced := make(chan string, 1)
	h.announced = announced
	go func() {
		defer close(announced)
		var ways struct{ URL string }
		if json.NewDecoder(output).Decode(&ways) == nil {
			announced <- ways.URL
		}
	}()
}

func (h *host) start() *host {
	h.t.Helper()
	h.launch()
	address, serving := <-h.announced
	if !serving {
		h.t.Fatal("the host did not start")
	}
	if h.token == "" {
		var err error
		h.token, err = h.data.Read(datadir.AdminToken)
		pkgtest.Expect(h.t, err)
	}
	h.client.Store(&client.Client{Server: address, Token: h.token, HTTP: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}})
	return h
}

// kill is kill -9.
func (h *host) kill() {
	if h.process == nil {
		return
	}
	_ = h.process.Process.Kill() // Its state tells whether it had ended by itself.
	if _ = h.process.Wait(); h.process.ProcessState.Exited() {
		h.t.Errorf("the host ended by itself: %v", h.process.ProcessState)
	}
	h.process = nil
}

// owner calls the host's latest process as its owner.
func (h *host) owner() caller { return caller{h.client.Load(), h.t} }

func (h *host) install(packages ...*craftpkg.Package) *host {
	h.t.Helper()
	for _, pkg := range packages {
		must(h.owner(), api.InstallPackage, api.Archive{Body: bytes.NewReader(pkgtest.Bytes(h.t, pkg)), Enable: true})
	}
	return h
}

// caller is a client within a test.
type caller struct {
	*client.Client
	t *testing.T
}

func (c caller) withToken(token string) caller {
	c.Client = &client.Client{Server: c.Server, HTTP: c.HTTP, Token: token}
	return c
}

func (c caller) withAdmission(admission string) caller {
	c = c.withToken(c.Token)
	c.Admission = admission
	return c
}

func call[In, Out any](c caller, r route.Route[In, Out], in In) (Out, error) {
	return client.Call(c.t.Context(), c.Client, r, in)
}

// must is call for the test's own goroutine, which ends at any failure.
func must[In, Out any](c caller, r route.Route[In, Out], in In) Out {
	c.t.Helper()
	out, err := call(c, r, in)
	if err != nil {
		c.t.Fatalf("%s: %v", r.ID, err)
	}
	return out
}

// startPostgres returns a server with PostgreSQL's usual durability, and the URL of an empty database in it.
func startPostgres(t *testing.T) (*storetest.Server, string) {
	server, err := storetest.NewServer()
	pkgtest.Expect(t, err)
	t.Cleanup(func() { pkgtest.Expect(t, server.Close()) })
	url, err := server.Create("soak")
	pkgtest.Expect(t, err)
	return server, url
}
