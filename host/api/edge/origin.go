package edge

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Host does not always tell a browser's origin. A proxy that ends TLS hides the scheme,
// and nginx's usual `proxy_set_header Host $host` drops the port.

var usualPorts = map[string]string{"http": "80", "https": "443"}

// ParsePublicURL reads an origin.
func ParsePublicURL(address string) (string, error) {
	address = strings.ToLower(strings.TrimSuffix(address, "/"))
	parsed, err := url.Parse(address)
	isOrigin := err == nil && parsed.Hostname() != "" && address == parsed.Scheme+"://"+parsed.Host
	if !isOrigin || usualPorts[parsed.Scheme] == "" {
		return "", errors.New("it must be a scheme and a host alone, such as https://docs.example.com")
	}
	// A browser leaves the usual port out.
	return strings.TrimSuffix(address, ":"+usualPorts[parsed.Scheme]), nil
}

// MayBeFor reports whether a request's Host is an origin's, with its port or with none.
func MayBeFor(r *http.Request, origin string) bool {
	wanted, err := url.Parse(origin)
	if err != nil || wanted.Host == "" {
		return false
	}
	asked := url.URL{Host: r.Host}
	portFits := asked.Port() == "" || asked.Port() == cmp.Or(wanted.Port(), usualPorts[wanted.Scheme])
	return portFits && strings.EqualFold(asked.Hostname(), wanted.Hostname())
}

// Origin returns what a link in the answer to a request starts with.
func (f Front) Origin(r *http.Request, sender Sender) string {
	own := cmp.Or(f.PublicURL, f.ownPageOrigin(r))
	switch {
	case own != "":
		return own
	case sender.Secure:
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// ownPageOrigin returns the origin of the page that sent a request, if that is a page of this host.
func (f Front) ownPageOrigin(r *http.Request) string {
	origin, err := ParsePublicURL(r.Header.Get("Origin"))
	if err != nil {
		return ""
	}
	// Browsers say this only over HTTPS and on localhost.
	site := r.Header.Get("Sec-Fetch-Site")
	fits := origin == f.PublicURL || f.PublicURL == "" && MayBeFor(r, origin)
	if site == "same-origin" || site == "" && fits {
		return origin
	}
	return ""
}

// RefuseOtherOrigins passes to refuse the changes that a page of another origin asks for, and the rest to next.
func (f Front) RefuseOtherOrigins(next, refuse http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if protection.Check(r) == nil || f.ownPageOrigin(r) != "" {
			next.ServeHTTP(w, r)
		} else {
			refuse.ServeHTTP(w, r)
		}
	})
}

// PossibleOrigins lists the origins at which a browser may have sent a request. The port * stands for any.
func (f Front) PossibleOrigins(r *http.Request) []string {
	host := strings.ToLower(r.Host)
	asked := url.URL{Host: host}
	if asked.Port() == "" && r.TLS == nil && !MayBeFor(r, f.PublicURL) {
		host += ":*"
	}
	origins := []string{"https://" + host}
	if !f.SenderOf(r).Secure {
		origins = append(origins, "http://"+host)
	}
	if f.PublicURL != "" && !slices.Contains(origins, f.PublicURL) {
		origins = append(origins, f.PublicURL)
	}
	return origins
}
