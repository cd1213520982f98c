package storetest

import (
	"os"
	"sync"
	"testing"

	"github.com/crafthost/crafthost/host/store"
)

// OnPostgres reports whether CRAFTHOST_TEST_DATABASE asks for PostgreSQL in the tests that run on either database.
func OnPostgres() bool { return os.Getenv("CRAFTHOST_TEST_DATABASE") == "postgres" }

// shared is the server of all of a test binary's databases. None of them outlives it, so it need not sync.
var shared struct {
	once   sync.Once
	server *Server
	err    error
}

// Database returns the URL of an empty database that lasts as long as the test.
func Database(t testing.TB) string {
	t.Helper()
	shared.once.Do(func() { shared.server, shared.err = NewServer("fsync=off", "full_page_writes=off") })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	name := store.NewID("test")
	url, err := shared.server.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := shared.server.Exec(`DROP DATABASE ` + name + ` WITH (FORCE)`); err != nil {
			t.Error(err)
		}
	})
	return url
}

// RunScript runs a file of SQL on a PostgreSQL database.
func RunScript(t testing.TB, url, path string) {
	t.Helper()
	script, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := execAt(url, string(script)); err != nil {
		t.Fatal(err)
	}
}

// Stop ends the server behind Database. TestMain calls it after the tests.
func Stop() {
	if shared.server != nil {
		_ = shared.server.Close() // What is left is in the temporary folder.
	}
}
