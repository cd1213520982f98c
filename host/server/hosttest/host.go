// Package hosttest runs a real host on loopback for tests: its own data folder,
// real packages, a clock that the test moves, and every answer checked against the OpenAPI document.
package hosttest

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	defer storetest.Stop()
	m.Run()
}

// Path returns the absolute path of a file in the repository.
func Path(name string) string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(self), "..", "..", "..", name)
}

// Build returns the package of a project in the repository, such as "packages/sheet".
func Build(t testing.TB, project string) *craftpkg.Package {
	t.Helper()
	return pkgtest.Build(t, Path(project))
}

// Notes returns the small application that the host's own tests use.
func Notes(t testing.TB) *craftpkg.Package {
	t.Helper()
	return Build(t, "testdata/guests/notes")
}

// Host is a running server.
type Host struct {
	*server.Host
	Config server.Config
	Clock  *clock.Manual
	URL    string
	// Owner is the first owner, with the token in the data folder.
	Owner *Person
	t     testing.TB
	stop  func()
}

// Start runs a host that trusts the packages, with each installed and turned on.
func Start(t testing.TB, packages ...*craftpkg.Package) *Host {
	t.Helper()
	return New(t, packages...).runWith(packages)
}

func (h *Host) runWith(packages []*craftpkg.Package) *Host {
	h.t.Helper()
	h.Run()
	for _, pkg := range packages {
		h.Install(pkg)
	}
	return h
}

// New prepares a host that trusts the packages. Change its Config, and then Run it.
func New(t testing.TB, trusted ...*craftpkg.Package) *Host {
	t.Helper()
	h := &Host{t: t, Clock: &clock.Manual{}, stop: func() {}}
	h.Config = server.Config{
		Data: datadir.Dir(t.TempDir()), Trust: pkgtest.Trust(t, trusted...), Clock: h.Clock, Heartbeat: 20 * time.Millisecond,
		Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError})),
	}
	h.Config.Sandbox.CacheDir = Path("dist/test-cache")
	if storetest.OnPostgres() {
		h.Config.Database = storetest.Database(t)
	}
	t.Cleanup(h.Stop)
	return h
}

// Run starts the server, or stops it and starts it again on the same data folder.
func (h *Host) Run() {
	h.t.Helper()
	h.Stop()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	pkgtest.Expect(h.t, err)
	h.Host, err = server.Open(h.Config)
	pkgtest.Expect(h.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- h.Serve(ctx, listener) }()
	h.URL = server.URL(listener)
	h.stop = sync.OnceFunc(func() {
		transport.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			h.t.Error(err)
		}
		if err := h.Close(); err != nil {
			h.t.Error(err)
		}
	})
	if h.Owner == nil {
		h.Owner = h.WithToken(h.FirstOwner.Token)
	}
}

// Stop shuts the server down.
func (h *Host) Stop() { h.stop() }

// firstInstalls lets one test compile a pin, and the others find it in the cache.
var firstInstalls sync.Map

// Install installs a package and turns its application on.
func (h *Host) Install(pkg *craftpkg.Package) {
	h.t.Helper()
	install := sync.OnceFunc(func() { h.Owner.Do("POST /packages?enable=true", pkgtest.Bytes(h.t, pkg)).Want(200) })
	first, _ := firstInstalls.LoadOrStore(pkg.Pin, new(sync.Once))
	first.(*sync.Once).Do(install)
	install()
}

// Add makes name@example.com a member with a role and a token.
func (h *Host) Add(name, role string) *Person {
	h.t.Helper()
	return h.WithToken(h.Owner.Do("POST /users", JSON{"email": name + "@example.com", "name": name, "role": role, "token": true}).Want(201).Text("token"))
}

// WithToken returns the person behind a token.
func (h *Host) WithToken(token string) *Person {
	h.t.Helper()
	person := h.Stranger().With("Authorization", "Bearer "+token)
	self := person.Do("GET /auth/me", nil).Want(200)
	person.ID, person.Email, person.Token = self.Text("id"), self.Text("email"), token
	return person
}

// Stranger returns a caller with no credential.
func (h *Host) Stranger() *Person { return &Person{host: h, t: h.t} }

// Tamper changes the database behind the host's back, and fails the test if that changed nothing.
func (h *Host) Tamper(statement string, args ...any) {
	h.t.Helper()
	changed, err := store.Writing(context.Background(), h.Store, func(tx *store.Tx) (int64, error) { return tx.Change(statement, args...), nil })
	pkgtest.Expect(h.t, err)
	if changed == 0 {
		h.t.Fatalf("%s changed nothing", statement)
	}
}

// Count runs a query of one number.
func (h *Host) Count(query string, args ...any) (count int64) {
	h.t.Helper()
	pkgtest.Expect(h.t, h.Store.Read(context.Background(), func(tx *store.Tx) error {
		tx.Query(query, args...).First(&count)
		return nil
	}))
	return count
}

// Eventually waits for something that happens in the background.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// patience only ends a test that would hang.
const patience = time.Minute

// Manifest is a package's manifest.
type Manifest = craftpkg.Manifest

// Rebuilt returns another pin of the same module, with a changed manifest.
func Rebuilt(t testing.TB, pkg *craftpkg.Package, change func(*Manifest)) *craftpkg.Package {
	t.Helper()
	manifest := *pkg.Manifest
	change(&manifest)
	other, err := craftpkg.New(manifest, map[string][]byte{craftpkg.ModuleName: pkg.Module()})
	pkgtest.Expect(t, err)
	return other
}
