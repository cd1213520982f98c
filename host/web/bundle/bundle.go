// Package bundle serves editors by their bundle digest: only verified bytes, to anyone, and never beside a credential.
package bundle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/route"
)

// The sandbox directive holds even when someone opens a bundle's address directly.
const policy = "sandbox allow-scripts; default-src 'none'; script-src %[1]s 'wasm-unsafe-eval'; style-src %[1]s 'unsafe-inline'; " +
	"img-src %[1]s data: blob:; font-src %[1]s data: blob:; connect-src 'none'; form-action 'none'; base-uri 'none'"

// Server answers the requests for editors.
type Server struct {
	Origin Origin
	Front  edge.Front
	// Read returns a verified file of a bundle, or an error that wraps fs.ErrNotExist.
	Read func(ctx context.Context, digest, name string) ([]byte, error)
	Log  *slog.Logger
}

// Before returns a handler that passes every other request to next. A dedicated origin has no others.
func (s Server) Before(next http.Handler) http.Handler {
	compressed := gzhttp.GzipHandler(http.HandlerFunc(s.serve))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Origin.owns(s.Front, r) {
			compressed.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func (s Server) serve(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	if _, noCookie := r.Cookie(route.Cookie); noCookie == nil || r.Header.Get("Authorization") != "" || r.Header.Get(route.AdmissionHeader) != "" {
		http.Error(w, "a request for an editor must carry no credential", http.StatusForbidden)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "an editor can only be read", http.StatusMethodNotAllowed)
		return
	}
	digest, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, s.Origin.prefix()), "/")
	content, err := s.Read(r.Context(), digest, name)
	if errors.Is(err, fs.ErrNotExist) {
		http.NotFound(w, r)
		return
	} else if err != nil {
		s.Log.Error("an editor was not served", "error", err)
		http.Error(w, "this editor's package is damaged; an admin can install it again", http.StatusServiceUnavailable)
		return
	}
	header.Set("Content-Type", MediaType(name))
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	if strings.HasPrefix(MediaType(name), "text/html") {
		// A page's policy follows the host's settings, and a browser would keep it as long as the page.
		header.Set("Cache-Control", "no-cache")
	}
	header.Set("Content-Security-Policy", fmt.Sprintf(policy, s.Origin.Sources(s.Front, r, digest+"/")))
	// A sandboxed frame's origin is opaque, so its own modules are cross-origin to it.
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-DNS-Prefetch-Control", "off")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// MediaType returns a file's type by its extension.
func MediaType(name string) string {
	return cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
}
