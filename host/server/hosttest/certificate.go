package hosttest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"path/filepath"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
)

// WriteCertificate puts a self-signed certificate for 127.0.0.1 and its key in a folder.
// It was issued 90 days before it expires.
func WriteCertificate(
	t testing.TB, folder string, expires time.Time,
) (chainFile, keyFile string, certificate *x509.Certificate) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	pkgtest.Expect(t, err)
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: expires.AddDate(0, 0, -90), NotAfter: expires,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	pkgtest.Expect(t, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	pkgtest.Expect(t, err)
	pkgtest.Expect(t, pkgtest.WriteFiles(folder, map[string][]byte{
		"cert.pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}),
		"key.pem":  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}),
	}))
	certificate, err = x509.ParseCertificate(signed)
	pkgtest.Expect(t, err)
	return filepath.Join(folder, "cert.pem"), filepath.Join(folder, "key.pem"), certificate
}
