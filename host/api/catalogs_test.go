package api_test

import (
	"bytes"
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"aead.dev/minisign"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	craftpkgtool "github.com/crafthost/crafthost/craftpkg-tool"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestRevocation(t *testing.T) {
	t.Parallel()
	notes := hosttest.Notes(t)
	first, err := craftpkg.New(*notes.Manifest, map[string][]byte{craftpkg.ModuleName: notes.Module(), craftpkg.EditorIndexName: []byte("<p>Editor</p>")})
	pkgtest.Expect(t, err)
	second := hosttest.Build(t, "testdata/guests/notes-2")
	h := hosttest.Start(t, first, second)
	ada := h.Add("ada", "member")
	create(ada, "doc")
	set(ada, "a", "only in the log").Want(200)
	editor := "/_editor/b/" + first.Manifest.Editor + "/index.html"
	ada.Do("GET /pages/doc/craft/status", nil).Has("editorURL", editor)
	fetch(t, h, editor, 200)
	holder := holding(ada)
	stream := holder.Listen(events)
	stream.Await("lease")
	revoke := func(pin string) {
		_, err := craftpkgtool.RevokeInCatalog(h.Config.Trust.Files()[0].Path, []string{pin}, "loses notes")
		pkgtest.Expect(t, err)
		hosttest.Eventually(t, "the catalog is reloaded", func() bool { return h.Applications.MayRun(t.Context(), pin) != nil })
	}
	refused := func(replies ...*Reply) {
		t.Helper()
		for _, reply := range replies {
			reply.Want(503, "loses notes").Has("reason", "package_revoked")
		}
	}
	nativeBytes := func() *Reply { return ada.Do("GET /pages/doc/craft/export?fileName=x.json", nil) }

	revoke(first.Pin)
	stream.Await("session_retired", "package_revoked", "retain")
	fetch(t, h, editor, 404)
	ada.Do("GET /pages/doc/craft/status", nil).Has("editorURL", "", "revoked", true)
	nativeBytes().Holds(native("only in the log"))
	refused(set(ada, "a", "x"), export(ada), admit(ada).acquire(), ada.Do("POST /documents?applicationId=notes&slug=new", nil),
		ada.Do("POST /pages/doc/craft/editor-sessions", J{}), h.Owner.Do("PUT /applications/notes/default", J{"pin": first.Pin}))

	// The revocation outlasts its catalog.
	revoking := h.Config.Trust
	h.Config.Trust = pkgtest.Trust(t)
	h.Run()
	h.Clock.Advance(time.Minute)
	h.Owner.Do("GET /applications", nil).Has("0.reason", "package_revoked")
	refused(set(ada, "a", "x"), ada.Do("POST /pages/doc/craft/restore", J{"version": "1"}))
	ada.Do("POST /pages/doc/craft/upgrade", J{"pin": second.Pin}).Want(200).Has("enginePin", second.Pin)
	nativeBytes().Holds(`["a=ONLY IN THE LOG"]`)
	set(ada, "b", "again").Want(200)
	refused(ada.Do("POST /pages/doc/craft/restore", J{"version": "2"}))

	// A catalog that lists it again lifts it, and a document can go back from a revoked upgrade.
	h.Config.Trust = pkgtest.Trust(t, first, second)
	h.Run()
	revoke(second.Pin)
	ada.Do("POST /pages/doc/craft/restore", J{"version": "2"}).Want(200).Has("enginePin", first.Pin)
	set(ada, "a", "back").Want(200)

	reloaded, err := revoking.Reload()
	pkgtest.Expect(t, err)
	fresh := hosttest.New(t)
	fresh.Config.Trust = reloaded
	fresh.Run()
	fresh.Owner.Do("POST /packages", pkgtest.Bytes(t, first)).Want(422, "revoked")
}

// logLines passes on what a host logs.
type logLines chan []byte

func (l logLines) Write(line []byte) (int, error) {
	l <- bytes.Clone(line)
	return len(line), nil
}

func TestSignedCatalogs(t *testing.T) {
	t.Parallel()
	var keys []string
	var secrets []minisign.PrivateKey
	for range 3 {
		public, secret, err := minisign.GenerateKey(rand.Reader)
		pkgtest.Expect(t, err)
		keys, secrets = append(keys, public.String()), append(secrets, secret)
	}
	retiring, successor, stranger := secrets[0], secrets[1], secrets[2]
	path, started := filepath.Join(t.TempDir(), "catalog.json"), time.Now()
	publish := func(id string, key minisign.PrivateKey, later time.Duration) {
		content, err := os.ReadFile(pkgtest.Catalog(t, pkgtest.Small(t, id, "1.0.0", nil)))
		pkgtest.Expect(t, err)
		pkgtest.Expect(t, os.WriteFile(path, content, 0o600))
		pkgtest.Expect(t, os.WriteFile(path+catalog.SignatureSuffix, catalog.Sign(content, key, started.Add(later)), 0o600))
	}
	h, lines := hosttest.New(t), make(logLines, 1000)
	h.Config.Log = slog.New(slog.NewTextHandler(lines, nil))
	load := func() {
		var err error
		h.Config.Trust, err = catalog.Load([]string{path}, pkgtest.Environment(), keys[:2]...)
		pkgtest.Expect(t, err)
	}
	offers := func(logged, id string) {
		t.Helper()
		hosttest.Eventually(t, "the log says "+logged, func() bool { return len(lines) > 0 && bytes.Contains(<-lines, []byte(logged)) })
		h.Owner.Do("GET /applications", nil).Has("#", 1, "0.id", id)
	}

	publish("first", retiring, 0)
	load()
	h.Run()
	publish("second", successor, time.Minute)
	offers("were reloaded", "second")
	publish("third", stranger, time.Hour)
	h.Owner.Do("POST /applications/third/enable", nil).Want(404, "not among the trusted keys")
	h.Owner.Do("POST /packages", pkgtest.Bytes(t, pkgtest.Small(t, "third", "1.0.0", nil))).Want(422, "not among the trusted keys")
	offers("not among the trusted keys", "second")
	publish("third", successor, 48*time.Hour)
	offers("more than a day ahead", "second")
	publish("first", retiring, 0)
	offers("older than the last one accepted", "second")

	h.Stop()
	load()
	_, err := server.Open(h.Config)
	pkgtest.Expect(t, err, "older than the last one accepted")
	_, err = catalog.Load([]string{path, path}, pkgtest.Environment(), keys...)
	pkgtest.Expect(t, err, `"name"`)
}
