package edge_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/crafthost/crafthost/host/api/edge"
)

func TestTheSenderIsTheFirstHopThatIsNotATrustedProxy(t *testing.T) {
	front := edge.Front{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fd00::/8")}}
	for _, test := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.1:5", []string{"203.0.113.9"}, "192.0.2.1"},
		{"10.0.0.1:5", nil, "10.0.0.1"},
		{"10.0.0.1:5", []string{"198.51.100.1, 203.0.113.9,10.0.0.2"}, "203.0.113.9"},
		{"10.0.0.1:5", []string{"198.51.100.1", "203.0.113.9:4711"}, "203.0.113.9"},
		{"10.0.0.1:5", []string{"203.0.113.9, unknown"}, "10.0.0.1"},
		{"[::ffff:10.0.0.1]:5", []string{"::ffff:203.0.113.9"}, "203.0.113.9"},
		{"[fd00::1%eth0]:5", []string{"[2001:db8:1:2:3::4]:80"}, "2001:db8:1:2::/64"},
	} {
		request := &http.Request{RemoteAddr: test.peer, Header: http.Header{"X-Forwarded-For": test.forwarded}}
		if got := front.SenderOf(request).Key(); got != test.want {
			t.Errorf("from %s with %q the sender is %s, want %s", test.peer, test.forwarded, got, test.want)
		}
	}
}

func TestAPublicURLIsAnOrigin(t *testing.T) {
	for text, want := range map[string]string{
		"https://Docs.example.com:443/": "https://docs.example.com", "http://[::1]:8080": "http://[::1]:8080",
		"docs.example.com": "", "https://example.com/docs": "", "https://ada@example.com": "", "https://example.com?a": "", "ftp://example.com": "", "https://": "",
	} {
		if got, err := edge.ParsePublicURL(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestTheHostsOwnPagesAreKnownBehindAProxy(t *testing.T) {
	const refused = ""
	for _, test := range []struct{ public, host, origin, site, linksTo string }{
		{"", "docs.test", "https://docs.test:8443", "same-origin", "https://docs.test:8443"},
		{"", "127.0.0.1:8080", "https://docs.test", "same-origin", "https://docs.test"},
		{"", "docs.test", "http://docs.test:8081", "", "http://docs.test:8081"},
		{"", "[::1]", "http://[::1]:8081", "", "http://[::1]:8081"},
		{"", "docs.test:8080", "", "", "http://docs.test:8080"},
		{"http://docs.test:8081", "127.0.0.1:8080", "http://docs.test:8081", "", "http://docs.test:8081"},
		{"", "docs.test", "https://docs.test:8443", "same-site", refused},
		{"", "docs.test:8080", "http://docs.test:8081", "", refused},
		{"", "docs.test", "http://other.test", "", refused},
		{"", "docs.test", "null", "", refused},
		{"http://docs.test:8081", "docs.test", "http://docs.test:8082", "", refused},
	} {
		front, got := edge.Front{PublicURL: test.public}, refused
		header := http.Header{"Origin": {test.origin}, "Sec-Fetch-Site": {test.site}}
		link := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = front.Origin(r, front.SenderOf(r)) })
		request := &http.Request{Method: http.MethodPost, Host: test.host, Header: header}
		front.RefuseOtherOrigins(link, http.NotFoundHandler()).ServeHTTP(httptest.NewRecorder(), request)
		if got != test.linksTo {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}

func TestThePublicURLIsSecureWithoutItsPort(t *testing.T) {
	front := edge.Front{PublicURL: "https://docs.test:8443"}
	for host, want := range map[string]bool{"docs.test": true, "docs.test:8443": true, "docs.test:8080": false} {
		if got := front.SenderOf(&http.Request{Host: host}).Secure; got != want {
			t.Errorf("a request for %s is secure: %v", host, got)
		}
	}
}
