package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"github.com/crafthost/crafthost/host/api/problem"
)

const (
	minPasswordLength = 10
	maxPasswordBytes  = 1024

	// Argon2id at OWASP's recommended cost.
	argonMemoryKiB = 19 * 1024
	argonPasses    = 2
	argonKeyBytes  = 32
)

// hashing bounds the memory and processor time that sign-ins can take from editing.
var hashing = semaphore.NewWeighted(2)

// hashPassword returns the PHC string of a password and salt.
func hashPassword(ctx context.Context, password string, salt []byte) (string, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer hashing.Release(1)
	// Keyboards differ in how they compose accents.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, argonPasses, argonMemoryKiB, 1, argonKeyBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=1$%s$%s",
		argon2.Version, argonMemoryKiB, argonPasses, encode(salt), encode(key)), nil
}

func hashNewPassword(ctx context.Context, password string) (string, error) {
	if utf8.RuneCountInString(password) < minPasswordLength || len(password) > maxPasswordBytes {
		return "", problem.BadRequest("a password must have at least %d characters and at most %d bytes",
			minPasswordLength, maxPasswordBytes)
	}
	return hashPassword(ctx, password, []byte(rand.Text()))
}

// passwordMatches takes as long for an account that has no password, or does not exist.
func passwordMatches(ctx context.Context, password, stored string) (bool, error) {
	var salt []byte
	if fields := strings.Split(stored, "$"); len(fields) == 6 {
		salt, _ = base64.RawStdEncoding.DecodeString(fields[4])
	}
	computed, err := hashPassword(ctx, password, salt)
	return err == nil && subtle.ConstantTimeCompare([]byte(computed), []byte(stored)) == 1, err
}

// HashSharedPassword returns the form in which to store a password that guards a secret, such as a public link's.
func HashSharedPassword(ctx context.Context, password string) (string, error) {
	if len(password) > maxPasswordBytes {
		return "", problem.BadRequest("a password must have at most %d bytes", maxPasswordBytes)
	}
	return hashPassword(ctx, password, []byte(rand.Text()))
}

// TrySharedPassword checks such a password under the limits of a sign-in. A secret that does not exist takes as long.
func (d *Door) TrySharedPassword(ctx context.Context, address, secret, password, stored string) (bool, error) {
	key := HashSecret("link " + secret)
	if err := d.spendTry(address, key); err != nil {
		return false, err
	}
	matches, err := passwordMatches(ctx, password, stored)
	if matches {
		d.byAccount.forget(key)
	}
	return matches, err
}
