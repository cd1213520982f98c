package backup_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type (
	J      = hosttest.JSON
	Person = hosttest.Person
)

// A database gives the URL of an empty one, or "" for the data folder's own.
type database func(testing.TB) string

func sqlite(testing.TB) string { return "" }

var databases = map[string]database{"SQLite": sqlite, "PostgreSQL": storetest.Database}

func onBothDatabases(t *testing.T, test func(*testing.T, database)) {
	t.Parallel()
	for name, db := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, db)
		})
	}
}

// prepare returns a host that has yet to run, whose data folder does not exist.
func prepare(t testing.TB, db database, trusted ...*craftpkg.Package) *hosttest.Host {
	url := db(t)
	h := hosttest.New(t, trusted...)
	h.Config.Data, h.Config.Database = datadir.Dir(filepath.Join(t.TempDir(), "data")), url
	t.Cleanup(h.Stop)
	return h
}

// site is a host on which ada owns the lamp "doc", which is on, and the owner has the page "board".
type site struct {
	*hosttest.Host
	t                       *testing.T
	ada                     *Person
	link, webhook, receiver string
	// delivered has the id of each run that has reached the receiver.
	delivered chan string
	// Until accepting is set, the receiver leaves each run in the outbox.
	accepting atomic.Bool
}

func start(t *testing.T, db database) *site {
	t.Helper()
	archive, err := os.ReadFile(hosttest.Path("testdata/guests/abi-1/lamp.craftpkg"))
	pkgtest.Expect(t, err)
	lamp, err := craftpkg.Read(bytes.NewReader(archive), func(string, *craftpkg.Manifest) error { return nil })
	pkgtest.Expect(t, err)
	s := &site{Host: prepare(t, db, lamp), t: t, delivered: make(chan string, 100)}
	s.Run()
	s.Install(lamp)
	s.ada = s.Add("ada", "member")
	s.ada.Do("POST /documents?applicationId=lamp&slug=doc", nil).Want(201)
	toggle(s.ada).Want(200)

	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.accepting.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		s.delivered <- r.Header.Get("Webhook-Id")
	}))
	t.Cleanup(receiver.Close)
	s.receiver = receiver.URL
	s.Owner.Do("POST /crews", J{"slug": "ops"}).Want(201)
	s.Owner.Do("PUT /crews/ops/members/ada@example.com", nil).Want(204)
	s.Owner.Do("POST /routines", J{"slug": "ring", "url": receiver.URL + "/hidden-path"}).Want(201)
	action := func(id string) J { return J{"id": id, "kind": "call", "label": id, "routine": "ring"} }
	s.Owner.Do("POST /pages", J{"slug": "board", "panels": []J{{
		"id": "gate", "schema": "lamp.v1", "owner": "crew/ops", "producer": "script/gate.sh", "sla_seconds": 86400, "public": true,
		"actions": []J{action("before"), action("after")},
	}}}).Want(201)
	s.Owner.Do("PUT /pages/board/grants", J{"subject_type": "user", "subject": s.ada.Email, "level": "read"}).Want(200)
	s.webhook = s.Owner.Do("POST /pages/board/webhooks", J{"panel": "gate", "name": "sensor"}).Want(201).Text("token")
	s.link = s.Owner.Do("POST /pages/board/public", J{}).Want(201).Text("token")
	s.Stranger().Do("POST /page-webhooks/"+s.webhook, true).Want(200)
	return s
}

func toggle(p *Person, more ...any) *hosttest.Reply {
	return p.Do("POST /pages/doc/craft/edits", hosttest.With(J{"commands": []J{{"kind": "toggle"}}}, more...))
}

func admit(p *Person, page string) *Person {
	return p.With("X-Craft-Session", p.Do("POST /pages/"+page+"/craft/sessions", J{}).Want(201).Text("session_token"))
}

func locationOf(t testing.TB, h *hosttest.Host) string {
	location, err := h.Config.Data.Database(h.Config.Database)
	pkgtest.Expect(t, err)
	return location
}

// take makes a backup as the command does on the server's machine.
func take(t testing.TB, h *hosttest.Host) ([]byte, error) {
	var file bytes.Buffer
	err := store.ReadWhole(locationOf(t, h), func(dump store.Dump) error {
		_, err := backup.Write(t.Context(), &file, dump)
		return err
	})
	return file.Bytes(), err
}

func mustTake(t testing.TB, h *hosttest.Host) []byte {
	t.Helper()
	file, err := take(t, h)
	pkgtest.Expect(t, err)
	return file
}

func targetOf(h *hosttest.Host) backup.Target {
	return backup.Target{Data: h.Config.Data, Database: h.Config.Database, Clock: h.Clock}
}

func restore(t testing.TB, file []byte, h *hosttest.Host) (backup.Restored, error) {
	return backup.Restore(t.Context(), bytes.NewReader(file), targetOf(h))
}

// runRestored starts a host from nothing but its data folder, and makes the token there its Owner's.
func runRestored(t testing.TB, h *hosttest.Host) {
	t.Helper()
	token, err := h.Config.Data.Read(datadir.AdminToken)
	pkgtest.Expect(t, err)
	h.Config.Database, h.Owner = "", h.Stranger().With("Authorization", "Bearer "+token)
	h.Run()
}

// revive restores a backup to a new host that shares the site's clock and has no catalog.
func (s *site) revive(file []byte, db database) (*hosttest.Host, backup.Restored) {
	s.t.Helper()
	h := prepare(s.t, db)
	h.Clock, h.Config.Clock = s.Clock, s.Clock
	restored, err := restore(s.t, file, h)
	pkgtest.Expect(s.t, err)
	runRestored(s.t, h)
	return h, restored
}

// contents returns each table's rows as sorted text.
func contents(t testing.TB, location string) map[string][]string {
	t.Helper()
	tables := map[string][]string{}
	pkgtest.Expect(t, store.ReadWhole(location, func(dump store.Dump) error {
		for _, table := range dump.Tables {
			rows := []string{}
			if err := dump.Each(table, func(row []any) error {
				rows = append(rows, fmt.Sprintf("%#v", row))
				return nil
			}); err != nil {
				return err
			}
			slices.Sort(rows)
			tables[table.Name] = rows
		}
		return nil
	}))
	return tables
}
