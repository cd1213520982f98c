package bundle_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/web/bundle"
)

func TestSourcesNameEveryOriginThatTheBrowserMayBeAt(t *testing.T) {
	for _, test := range []struct{ host, public, want string }{
		{"localhost:8080", "", "https://localhost:8080/_editor/b/ http://localhost:8080/_editor/b/"},
		{"Docs.test", "", "https://docs.test:*/_editor/b/ http://docs.test:*/_editor/b/"},
		{"docs.test", "https://docs.test", "https://docs.test/_editor/b/"},
		{"docs.test", "https://docs.test:8443", "https://docs.test/_editor/b/ https://docs.test:8443/_editor/b/"},
		{"app:80", "https://docs.test", "https://app:80/_editor/b/ http://app:80/_editor/b/ https://docs.test/_editor/b/"},
		{"[::1]:8080", "", "'self'"},
		{"a;script-src", "", "'self'"},
	} {
		got := bundle.Origin{}.Sources(edge.Front{PublicURL: test.public}, &http.Request{Host: test.host}, "")
		if got != test.want {
			t.Errorf("%+v gives %s", test, got)
		}
	}
}

func TestADedicatedOriginIsKnownWithoutItsPort(t *testing.T) {
	const editor, app = http.StatusOK, http.StatusTeapot
	for _, test := range []struct {
		editors, public, address string
		want                     int
	}{
		{"https://Editors.test:8443", "", "//editors.test/b/d/index.html", editor},
		{"https://editors.test", "", "//editors.test:443/b/d/index.html", editor},
		{"https://editors.test", "", "//editors.test/artifacts", editor},
		{"https://editors.test:8443", "https://docs.test:8443", "//editors.test/artifacts", editor},
		{"https://editors.test:8443", "https://docs.test:8443", "//docs.test/b/d/index.html", app},
		{"https://docs.test:8444", "https://docs.test:8443", "//docs.test/b/d/index.html", editor},
		{"https://docs.test:8444", "https://docs.test:8443", "//docs.test/artifacts", app},
		{"https://docs.test:8444", "", "//docs.test/artifacts", app},
		{"https://docs.test:8444", "", "//docs.test:8444/artifacts", editor},
		{"https://docs.test:8444", "", "//docs.test:8443/b/d/index.html", app},
	} {
		origin, err := bundle.ParseOrigin(test.editors)
		pkgtest.Expect(t, err)
		server := bundle.Server{Origin: origin, Front: edge.Front{PublicURL: test.public}}
		server.Read = func(context.Context, string, string) ([]byte, error) { return nil, nil }
		answer := httptest.NewRecorder()
		handler := server.Before(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(app) }))
		handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http:"+test.address, nil))
		if answer.Code != test.want {
			t.Errorf("%+v gives %d", test, answer.Code)
		}
	}
}
