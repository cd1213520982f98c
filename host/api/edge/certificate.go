package edge

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

// Certificate is a certificate chain and its key, kept in step with their PEM files.
type Certificate struct {
	chainFile, keyFile string
	current            atomic.Pointer[tls.Certificate]
	// seen is what the files held at the last look.
	seen []byte
}

// LoadCertificate reads the two files, which may be one.
func LoadCertificate(chainFile, keyFile string) (*Certificate, error) {
	c := &Certificate{chainFile: chainFile, keyFile: keyFile, seen: []byte("unread")}
	if _, err := c.Reload(); err != nil {
		return nil, err
	}
	return c, nil
}

// Reload takes up the files if they have changed. A pair that does not fit, as in the middle of
// a renewal, is reported once and leaves the last one in use. Only one goroutine may call it.
func (c *Certificate) Reload() (renewed bool, err error) {
	chain, chainErr := os.ReadFile(c.chainFile)
	key, keyErr := os.ReadFile(c.keyFile)
	content := slices.Concat(chain, key)
	if bytes.Equal(content, c.seen) {
		return false, nil
	}
	c.seen = content
	if err := errors.Join(chainErr, keyErr); err != nil {
		return false, fmt.Errorf("read the TLS certificate and key: %w", err)
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return false, fmt.Errorf("%s and %s are not a certificate and its key in PEM: %w", c.chainFile, c.keyFile, err)
	}
	c.current.Store(&pair)
	return true, nil
}

// Leaf returns the certificate in use.
func (c *Certificate) Leaf() *x509.Certificate { return c.current.Load().Leaf }

// Config returns a server's TLS configuration, which always has the latest certificate.
func (c *Certificate) Config() *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		// Without these, a server that also has a plain listener sets up HTTP/2 only if the other one starts first.
		NextProtos:     []string{"h2", "http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.current.Load(), nil },
	}
}

// URL returns the origin of the certificate's first name on a port.
func (c *Certificate) URL(port string) (string, error) {
	names := slices.DeleteFunc(slices.Clone(c.Leaf().DNSNames), func(name string) bool {
		return strings.HasPrefix(name, "*")
	})
	for _, address := range c.Leaf().IPAddresses {
		names = append(names, address.String())
	}
	if len(names) == 0 {
		return "", errors.New("the TLS certificate names no single host; say which one people use with --public-url")
	}
	return ParsePublicURL("https://" + net.JoinHostPort(names[0], port))
}
