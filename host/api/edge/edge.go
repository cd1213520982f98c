// Package edge knows how requests reach a host: over its own TLS, or through proxies that it has been told to believe.
package edge

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Front is what stands between a host and its callers. The zero Front believes no header.
type Front struct {
	// PublicURL is the origin that people use. When it is empty, a link names the host as its request did.
	PublicURL string
	Proxies   []netip.Prefix
}

// ParseProxy reads an address or a network.
func ParseProxy(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen()), nil
	}
	network, err := netip.ParsePrefix(text)
	if err != nil {
		return network, errors.New("it must be one address or network, such as 127.0.0.1 or 10.0.0.0/8")
	}
	if network.Bits() == 0 {
		return network, errors.New("it would let anyone claim any address; name only the proxies' network")
	}
	return network.Masked(), nil
}

// IsLoopback reports whether a host, with or without a port, is this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || parseHop(name).IsLoopback()
}

// Sender is where a request came from.
type Sender struct {
	address netip.Addr
	// Secure says that the request left its sender over HTTPS.
	Secure bool
	// Disbelieved says that it claims to be forwarded, by a peer that is not a trusted proxy.
	Disbelieved bool
}

// Key names the sender in rate limits. An IPv6 network counts as one sender.
func (s Sender) Key() string {
	if s.address.Is6() {
		return netip.PrefixFrom(s.address, 64).Masked().String()
	}
	return s.address.String()
}

// SenderOf follows X-Forwarded-For from its end for as long as a trusted proxy speaks,
// so what a client wrote there never counts.
func (f Front) SenderOf(r *http.Request) Sender {
	isSecure := r.TLS != nil || strings.HasPrefix(f.PublicURL, "https://") && MayBeFor(r, f.PublicURL)
	sender := Sender{address: parseHop(r.RemoteAddr), Secure: isSecure}
	addresses, schemes := r.Header["X-Forwarded-For"], r.Header["X-Forwarded-Proto"]
	if !f.trusts(sender.address) {
		sender.Disbelieved = len(addresses)+len(schemes) > 0
		return sender
	}
	if len(schemes) > 0 {
		first, _, _ := strings.Cut(schemes[0], ",")
		sender.Secure = sender.Secure || strings.EqualFold(strings.TrimSpace(first), "https")
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(addresses, ","), ",")) {
		address := parseHop(strings.TrimSpace(hop))
		if !address.IsValid() {
			break
		}
		sender.address = address
		if !f.trusts(address) {
			break
		}
	}
	return sender
}

// parseHop reads an address with or without a port.
func parseHop(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone("")
}

func (f Front) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(f.Proxies, func(network netip.Prefix) bool { return network.Contains(address) })
}
