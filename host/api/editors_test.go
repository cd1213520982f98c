package api_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/web/bundle"
)

func withEditor(t *testing.T, version, script string) *craftpkg.Package {
	t.Helper()
	notes := hosttest.Notes(t)
	manifest := *notes.Manifest
	manifest.Version = version
	pkg, err := craftpkg.New(manifest, map[string][]byte{craftpkg.ModuleName: notes.Module(), "editor/index.html": []byte("<p>"), "editor/main.js": []byte(script)})
	pkgtest.Expect(t, err)
	return pkg
}

// fetch gets a path outside the API, with headers given as name and value in turn, and checks its status.
func fetch(t *testing.T, h *hosttest.Host, path string, status int, headers ...string) (body string, header http.Header) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, h.URL+path, nil)
	pkgtest.Expect(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	pkgtest.Expect(t, err)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	if response.StatusCode != status {
		t.Fatalf("%s answered %d, want %d: %.200s", path, response.StatusCode, status, content)
	}
	return string(content), response.Header
}

func wantHeader(t *testing.T, header http.Header, name string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(header.Get(name), text) {
			t.Errorf("%s is %q, want %q in it", name, header.Get(name), text)
		}
	}
}

func TestEditorsAreServedByDigest(t *testing.T) {
	t.Parallel()
	script := strings.Repeat("// first\n", 500)
	first, second := withEditor(t, "1.0.0", script), withEditor(t, "2.0.0", "// second")
	h := hosttest.Start(t, first, second)
	create(h.Owner, "doc")
	h.Owner.Do("PUT /applications/notes/default", J{"pin": second.Pin}).Want(200)
	bare := digest(string(first.Files["editor/manifest.json"]))
	folder := "/_editor/b/" + bare + "/"
	admit(h.Owner).Do("GET /pages/doc/craft/document", nil).Has("editorBundle", bare, "editorURL", folder+"index.html")

	h.Run()
	body, header := fetch(t, h, folder+"main.js", 200, "Cookie", "another_app=1")
	if other, _ := fetch(t, h, "/_editor/b/"+second.Manifest.Editor+"/main.js", 200); body != script || other != "// second" {
		t.Errorf("the bundles hold %.20q and %.20q", body, other)
	}
	wantHeader(t, header, "Content-Security-Policy", "sandbox allow-scripts;", "connect-src 'none'", " "+h.URL+folder+" 'wasm-unsafe-eval'")
	wantHeader(t, header, "Content-Type", "javascript")
	wantHeader(t, header, "Cache-Control", "immutable")
	wantHeader(t, header, "Access-Control-Allow-Origin", "*")
	_, header = fetch(t, h, folder+"main.js", 200, "Accept-Encoding", "gzip")
	wantHeader(t, header, "Content-Encoding", "gzip")
	_, header = fetch(t, h, "/artifacts/any", 200)
	wantHeader(t, header, "Content-Security-Policy", "/_editor/b/; frame-ancestors 'none'")

	for _, path := range []string{folder, folder + "other.js", folder + "../engine.wasm", folder + "%2e%2e/manifest.json", "/_editor/b/" + first.Pin + "/index.html", "/_editor/b//index.html"} {
		fetch(t, h, path, 404)
	}
	for name, value := range map[string]string{"Authorization": "Bearer x", "Cookie": "crafthost_signin=x", "X-Craft-Session": "x"} {
		fetch(t, h, folder+"index.html", 403, name, value)
	}

	path := componentPath(h, "notes", first.Pin, "editor", "main.js")
	pkgtest.Expect(t, os.Remove(path))
	pkgtest.Expect(t, os.WriteFile(path, []byte(strings.ToUpper(script)), 0o600))
	_, header = fetch(t, h, folder+"main.js", 503)
	wantHeader(t, header, "Cache-Control", "no-store")
	h.Install(first)
	fetch(t, h, folder+"main.js", 200)
}

func TestDedicatedOriginServesOnlyEditors(t *testing.T) {
	t.Parallel()
	_, err := bundle.ParseOrigin("https://editors.example/path")
	pkgtest.Expect(t, err, "a scheme and a host alone")
	pkg := withEditor(t, "1.0.0", "")
	h := hosttest.New(t, pkg)
	h.Config.EditorOrigin, err = bundle.ParseOrigin("https://editors.example:443/")
	pkgtest.Expect(t, err)
	h.Run()
	h.Install(pkg)
	create(h.Owner, "doc")
	path := "/b/" + pkg.Manifest.Editor + "/index.html"
	h.Owner.Do("GET /pages/doc/craft/status", nil).Has("editorURL", "https://editors.example"+path)
	fetch(t, h, path, 200, "Host", "editors.example")
	fetch(t, h, "/artifacts", 404, "Host", "editors.example")
	fetch(t, h, "/api/v1/pages", 403, "Host", "editors.example", "Authorization", "Bearer "+h.FirstOwner.Token)
	fetch(t, h, "/_editor"+path, 401)
	_, header := fetch(t, h, "/artifacts", 200)
	wantHeader(t, header, "Content-Security-Policy", "frame-src https://editors.example/b/;")
}

func TestReadersGetOnlyTheSharedVersionsPictures(t *testing.T) {
	t.Parallel()
	h := hosttest.Start(t, hosttest.Build(t, "packages/word"))
	const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
	picture, _ := base64.StdEncoding.DecodeString(pixel)
	ada, bob := h.Add("ada", "member"), h.Add("bob", "member")
	ada.Do("POST /documents?applicationId=word&slug=doc&fileName=a.md", `Private. data-blob="`+digest(string(picture))+`"`).Want(201)
	ada.Do("POST /pages/doc/craft/replace?fileName=a.md", "![dot](data:image/png;base64,"+pixel+")").Want(200)
	grant(ada, bob, "read")
	get := func() *Reply { return bob.Do("GET /pages/doc/craft/shared/blobs/"+digest(string(picture)), nil) }
	ada.Do("PUT /pages/doc/craft/shared", J{"version": "1"}).Want(200)
	get().Want(404)
	ada.Do("PUT /pages/doc/craft/shared", nil).Want(200)
	get().Holds(string(picture))
}
