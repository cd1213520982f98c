package bundle

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/crafthost/crafthost/host/api/edge"
)

// Origin is where editors are served. The zero Origin is the web app's own, under /_editor.
type Origin struct{ dedicated string }

// A policy can name an origin only in this form, which leaves out IPv6 addresses.
var policyOrigin = regexp.MustCompile(`^https?://[a-z0-9.-]+(:([0-9]+|\*))?$`)

// ParseOrigin reads the address of an origin that serves editors and nothing else.
func ParseOrigin(address string) (Origin, error) {
	origin, err := edge.ParsePublicURL(address)
	if err != nil || !policyOrigin.MatchString(origin) {
		return Origin{}, errors.New("an origin is a scheme and a host alone, such as https://editors.example.com")
	}
	return Origin{origin}, nil
}

func (o Origin) prefix() string {
	if o.dedicated == "" {
		return "/_editor/b/"
	}
	return "/b/"
}

// URL returns the address of a bundle's index.html.
func (o Origin) URL(digest string) string {
	return o.dedicated + o.prefix() + digest + "/index.html"
}

// Sources returns the Content-Security-Policy sources of a folder of bundles, such as "DIGEST/", or with "" of them all.
// Each has a scheme: WebKit takes a missing one from the frame's origin, and a sandboxed frame's has none.
func (o Origin) Sources(front edge.Front, r *http.Request, folder string) string {
	if o.dedicated != "" {
		return o.dedicated + o.prefix() + folder
	}
	var sources []string
	for _, origin := range front.PossibleOrigins(r) {
		if !policyOrigin.MatchString(origin) {
			return o.unnamedSources(r, folder)
		}
		sources = append(sources, origin+o.prefix()+folder)
	}
	return strings.Join(sources, " ")
}

// unnamedSources stands in for an origin that a policy cannot name.
func (o Origin) unnamedSources(r *http.Request, folder string) string {
	isWebKit := strings.Contains(r.UserAgent(), "AppleWebKit/") && !strings.Contains(r.UserAgent(), "Chrome/")
	if folder == "" || !isWebKit {
		return "'self'"
	}
	// In WebKit 'self' matches nothing from a sandboxed frame, which leaves only the bundle's path to go by.
	path := o.prefix() + folder
	return "https://*:*" + path + " http://*:*" + path
}

// owns reports whether a request is the editors' to answer.
func (o Origin) owns(front edge.Front, r *http.Request) bool {
	if o.dedicated == "" {
		return strings.HasPrefix(r.URL.Path, "/_editor/")
	}
	if !edge.MayBeFor(r, o.dedicated) {
		return false
	}
	// Without the port, only the path tells two origins of one name apart.
	dedicated, _ := url.Parse(o.dedicated) // It has been parsed before.
	lostPort := dedicated.Port() != "" && !strings.EqualFold(r.Host, dedicated.Host)
	mayBeTheApp := edge.MayBeFor(r, front.PublicURL) || front.PublicURL == "" && lostPort
	return !mayBeTheApp || strings.HasPrefix(r.URL.Path, o.prefix())
}
