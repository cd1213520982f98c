// Package web serves the web app: static files that need no build step and hold no data.
package web

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/mux"
	"github.com/klauspost/compress/gzhttp"

	"github.com/crafthost/crafthost/abi/bridge"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/web/bundle"
)

//go:embed assets
var own embed.FS

// The screens that the server sends people to: to sign in, and behind an invitation or reset link.
const (
	SignInPath  = "/sign-in"
	WelcomePath = "/welcome"
)

// screens are the addresses that assets/main.js knows.
var screens = []string{"/artifacts", "/artifacts/{id}", SignInPath, WelcomePath, "/inbox", "/account", "/admin", "/admin/{section}", "/p/{token}"}

// View trees and printed documents bring inline styles. Neither can bring a script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; connect-src 'self'; " +
	"frame-src %s; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

// Mount adds the app to a router.
func Mount(router *mux.Router, editors bundle.Origin, front edge.Front) {
	get := func(route *mux.Route, serve http.HandlerFunc) {
		route.Handler(gzhttp.GzipHandler(serve)).Methods(http.MethodGet, http.MethodHead)
	}
	for _, screen := range screens {
		get(router.Path(screen), func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", fmt.Sprintf(policy, editors.Sources(front, r, "")))
			w.Header().Set("Referrer-Policy", "no-referrer")
			w.Header().Set("X-Robots-Tag", "noindex, nofollow")
			w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
			serveAsset(w, r, "index.html")
		})
	}
	get(router.PathPrefix("/assets/"), func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		serveAsset(w, r, strings.TrimPrefix(r.URL.Path, "/assets/"))
	})
	get(router.Path("/"), http.RedirectHandler("/artifacts", http.StatusFound).ServeHTTP)
}

type asset struct {
	content []byte
	tag     string
}

var assets = sync.OnceValue(func() map[string]asset {
	all := map[string]asset{}
	for prefix, files := range map[string]fs.FS{"": own, "bridge/": bridge.Shared} {
		// Embedded files cannot fail to be read.
		_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
			if content, err := fs.ReadFile(files, name); err == nil {
				all[prefix+strings.TrimPrefix(name, "assets/")] = asset{content, `W/"` + history.Digest(content) + `"`}
			}
			return nil
		})
	}
	return all
})

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	file, found := assets()[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", bundle.MediaType(name))
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", file.tag)
	header.Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(file.content))
}
