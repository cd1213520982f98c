package api_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func componentPath(h *hosttest.Host, elements ...string) string {
	return filepath.Join(append([]string{h.Config.Data.Path("craft-components")}, elements...)...)
}

func TestBadPackagesChangeNothing(t *testing.T) {
	t.Parallel()
	h := hosttest.New(t)
	for _, c := range pkgtest.Cases(t, hosttest.Path("testdata/packages/cases")) {
		if len(c.Want) == 0 {
			continue
		}
		var err error
		h.Config.Trust, err = catalog.Load(nil, pkgtest.Environment(catalog.PinsVariable, c.Pins))
		pkgtest.Expect(t, err)
		h.Run()
		message := h.Owner.Do("POST /packages?enable=true", c.Archive).Want(422).Text("message")
		pkgtest.Expect(t, errors.New(c.Name+": "+message), c.Want...)
	}
	if installed, _ := filepath.Glob(componentPath(h, "*", "*")); len(installed) > 0 || h.Count(`SELECT COUNT(*) FROM audit_entries`) != 1 {
		t.Errorf("a refused package left something behind: %v", installed)
	}
}

func TestModes(t *testing.T) {
	t.Parallel()
	h := hosttest.New(t, hosttest.Notes(t))
	h.Run()
	ada := h.Add("ada", "member")
	ada.Do("GET /applications", nil).Has("0.id", "notes", "0.installed", false, "0.development", true)
	h.Owner.Do("POST /packages", pkgtest.Bytes(t, hosttest.Notes(t))).Want(200).Has("mode", "closed")
	ada.Do("POST /documents?applicationId=notes&slug=doc", nil).Want(503).Has("reason", "app_disabled")
	h.Owner.Do("POST /applications/notes/enable", nil).Want(200)
	create(ada, "doc")
	ada.Do("POST /pages", J{"slug": "empty"}).Want(201)
	holder, other, outsider := holding(ada), admit(ada), h.Add("bob", "member")
	request := other.Do("POST /pages/doc/craft/lease/request-handoff", J{}).Text("request_id")
	stream := holder.Listen(events)

	starting := func() []*Reply {
		return []*Reply{
			other.acquire(), set(ada, "a", "one-shot"), ada.Do("POST /pages/doc/craft/editor-sessions", J{}),
			ada.Do("POST /pages/empty/craft/initialize", J{"application_id": "notes"}), ada.Do("POST /documents?applicationId=notes&slug=new", nil),
			holder.Do("POST /pages/doc/craft/lease/handoff", J{"generation": "1", "request_id": request}),
		}
	}
	finishing := func(text string) []*Reply {
		return []*Reply{holder.lease("renew"), holder.save(text), holder.target("share", "1"), holder.target("restore", "1")}
	}
	all := func(replies []*Reply, status int, reason any) {
		t.Helper()
		for _, reply := range replies {
			reply.Want(status).Has("reason", reason)
		}
	}
	h.Owner.Do("POST /applications/notes/disable", J{"drain": "soon"}).Want(400, "drain")
	h.Owner.Do("POST /applications/notes/disable", J{"drain": "10s"}).Want(200).Has("mode", "draining")
	all(starting(), 503, "app_draining")
	landed := holder.capture(native("landed"))
	holder.send(landed).Want(200)
	all(finishing("in time"), 200, nil)

	h.Clock.Advance(10 * time.Second)
	all(append(starting(), finishing("too late")...), 503, "app_disabled")
	set(outsider, "a", "x").Want(404)
	holder.reconcile(landed).Want(200)
	admit(ada).read()
	export(ada).Holds("")
	h.Owner.Do("POST /applications/notes/disable", J{"drain": "10m"}).Has("mode", "closed")
	h.Clock.Advance(5 * time.Second)
	stream.Await("lease", `"holder":null`)

	h.Owner.Do("POST /applications/notes/enable", nil).Want(200)
	other.acquire().Want(200)
	h.Owner.Do("POST /applications/notes/disable", nil).Has("mode", "closed")
	other.lease("release").Want(200)
}

func TestEnableDownloadsOnceFromTheMirror(t *testing.T) {
	t.Parallel()
	var archive atomic.Pointer[[]byte]
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(*archive.Load()) }))
	defer mirror.Close()
	notes := hosttest.Notes(t)
	h := hosttest.New(t, notes)
	h.Run()
	h.Owner.Do("POST /applications/notes/enable", nil).Want(502, "install --file")

	var err error
	h.Config.Trust, err = catalog.Load(nil, pkgtest.Environment(catalog.PinsVariable, "notes="+notes.Pin, "CRAFTHOST_COMPONENT_URL", mirror.URL))
	pkgtest.Expect(t, err)
	h.Run()
	archive.Store(new(pkgtest.Bytes(t, hosttest.Rebuilt(t, notes, func(m *hosttest.Manifest) { m.Name = "Impostor" }))))
	h.Owner.Do("POST /applications/notes/enable", nil).Want(502, "pin")
	archive.Store(new(pkgtest.Bytes(t, notes)))
	h.Owner.Do("POST /applications/notes/enable", nil).Want(200).Has("mode", "open", "default_pin", notes.Pin)
	mirror.Close()
	h.Run()
	h.Owner.Do("POST /applications/notes/enable", nil).Want(200)
	create(h.Owner, "doc")
}

func TestDamageIsReportedAndRepaired(t *testing.T) {
	h, ada := startWithDocument(t)
	notes := hosttest.Notes(t)
	set(ada, "a", "kept").Want(200)
	module := componentPath(h, "notes", notes.Pin, craftpkg.ModuleName)
	altered := append([]byte{}, notes.Module()...)
	altered[len(altered)/2]++
	pkgtest.Expect(t, os.Remove(module))
	pkgtest.Expect(t, os.WriteFile(module, altered, 0o600))
	h.Owner.Do("POST /packages/verify", nil).Want(200, "engine.wasm", "SHA-256").Has("ok", false)

	// The binary's catalog has moved on, too.
	h.Config.Trust = pkgtest.Trust(t)
	h.Run()
	h.Owner.Do("GET /applications", nil).Want(200, "engine.wasm").Has("0.packages.0.listed", false)
	set(ada, "a", "refused").Want(503, "engine.wasm").Has("reason", "package_damaged")
	ada.Do("GET /pages/doc/craft/export?fileName=x.json&version=1", nil).Want(200)
	h.Install(notes)
	export(ada).Holds("a=kept\n")
	h.Owner.Do("GET /applications", nil).Has("0.packages.0.damage", nil, "0.packages.0.documents", 1)
}

func TestPackagesFolder(t *testing.T) {
	t.Parallel()
	older := hosttest.Notes(t)
	newer := hosttest.Rebuilt(t, older, func(m *hosttest.Manifest) { m.Version = "1.10.0" })
	unpinned := hosttest.Rebuilt(t, older, func(m *hosttest.Manifest) { m.ID = "unpinned" })
	h := hosttest.New(t, older, newer)
	h.Config.Packages = t.TempDir()
	pkgtest.Expect(t, pkgtest.WriteFiles(h.Config.Packages, map[string][]byte{
		"a.craftpkg": pkgtest.Bytes(t, newer), "b.craftpkg": pkgtest.Bytes(t, older), "c.craftpkg": pkgtest.Bytes(t, unpinned),
	}))
	h.Run()
	h.Owner.Do("GET /applications", nil).Has("#", 1, "0.mode", "open", "0.default_pin", newer.Pin, "0.packages.#", 2)
	h.Owner.Do("PUT /applications/notes/default", J{"pin": older.Pin[:8]}).Want(200)
	h.Owner.Do("POST /applications/notes/disable", nil).Want(200)
	h.Run()
	h.Owner.Do("GET /applications", nil).Has("0.mode", "closed", "0.default_pin", older.Pin)
}

func TestUpgrade(t *testing.T) {
	t.Parallel()
	first, second := hosttest.Notes(t), hosttest.Build(t, "testdata/guests/notes-2")
	h := hosttest.Start(t, first, second)
	ada := h.Add("ada", "member")
	create(ada, "doc").Has("enginePin", first.Pin)
	set(ada, "a", "replaced").Want(200)
	set(ada, "a", "quiet").Want(200)
	session := ada.Do("POST /pages/doc/craft/editor-sessions", J{}).Text("session_id")
	upgrade := func(slug string, body J) *Reply { return ada.Do("POST /pages/"+slug+"/craft/upgrade", body) }
	nativeBytes := func() *Reply { return ada.Do("GET /pages/doc/craft/export?fileName=x.json", nil) }
	create(ada, "poisoned")
	ada.Do("POST /pages/poisoned/craft/edits", setting("poison", "yes")).Want(200)

	upgrade("doc", J{}).Has("unchanged", true)
	h.Owner.Do("PUT /applications/notes/default", J{"pin": second.Pin}).Want(200)
	create(ada, "new").Has("enginePin", second.Pin)
	difference := []J{{"kind": "differs", "where": "a", "message": "quiet is now QUIET"}}
	upgrade("doc", J{"dryRun": true}).Want(200).Has("notes", difference, "version", "3", "durability", nil)
	nativeBytes().Holds(native("quiet"))
	holder := holding(ada)
	upgrade("doc", J{}).Want(409, "ada is editing")
	holder.lease("release").Want(200)

	upgrade("poisoned", J{}).Want(422, "engine_trap")
	ada.Do("GET /pages/poisoned/craft/export?fileName=x.txt", nil).Holds("poison=yes\n").Has("version", "2")
	upgrade("doc", J{}).Want(200).Has("notes", difference, "version", "4", "enginePin", second.Pin, "epoch", 2)
	upgrade("doc", J{"pin": first.Pin}).Want(409, "newer")
	ada.Do("POST /pages/doc/craft/edits", with(setting("a", "x"), "sessionId", session, "baseVersion", "4")).Want(409, "editor_session_expired")
	holder.acquire().Want(200)
	holder.send(with(holder.capture(native("old engine")), "baseVersion", "4")).Want(409, "enginePin")
	holder.lease("release").Want(200)
	set(ada, "b", "added").Want(200)

	h.Run()
	nativeBytes().Holds(`["a=QUIET","b=ADDED"]`)
	exportVersion(ada, 2).Holds("a=replaced\n")
	verify(ada).Has("ok", true)
	ada.Do("POST /pages/doc/craft/restore", J{"version": "3"}).Want(200).Has("enginePin", first.Pin)
	set(ada, "a", "on the first again").Want(200)
	export(ada).Holds("a=on the first again\n")
}

func TestPinThatADocumentNeedsCannotBeRemoved(t *testing.T) {
	t.Parallel()
	first, second := hosttest.Notes(t), hosttest.Build(t, "testdata/guests/notes-2")
	h := hosttest.Start(t, first, second)
	remove := func() *Reply { return h.Owner.Do("DELETE /packages/"+first.Pin, nil) }
	remove().Want(409, "is the default")
	create(h.Owner, "doc")
	h.Owner.Do("PUT /applications/notes/default", J{"pin": second.Pin}).Want(200)
	remove().Want(409, "such as doc")
	h.Owner.Do("DELETE /pages/doc", nil).Want(204)
	remove().Want(409, "recoverable")
	h.Owner.Do("POST /pages/doc/recover", nil).Want(200)
	h.Owner.Do("POST /pages/doc/craft/upgrade", nil).Want(200)
	remove().Want(409)
	h.Owner.Do("POST /pages/doc/craft/compact", J{"beforeVersion": "2"}).Want(200)
	remove().Want(204)
	if _, err := os.Stat(componentPath(h, "notes", first.Pin)); !os.IsNotExist(err) {
		t.Errorf("the package's folder is still there: %v", err)
	}
	set(h.Owner, "a", "works").Want(200)
}
