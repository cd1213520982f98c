package craftpkgtool

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"time"

	"aead.dev/minisign"

	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/internal/wholefile"
)

// SignCatalog writes a catalog's signature beside it, and returns the public key that checks it.
// It asks for the password only if the secret key has one.
func SignCatalog(path, keyFile string, password func() (string, error)) (publicKey string, err error) {
	pins, err := catalog.Open(path, nil)
	if err != nil {
		return "", err
	}
	key, err := readSecretKey(keyFile, password)
	if err != nil {
		return "", fmt.Errorf("the secret key %s: %w", keyFile, err)
	}
	return fmt.Sprint(key.Public()), wholefile.Write(path+catalog.SignatureSuffix, catalog.Sign(pins.Content, key, time.Now()), 0o666)
}

func readSecretKey(path string, password func() (string, error)) (key minisign.PrivateKey, err error) {
	text, err := readLimited(path, 1<<20)
	if err != nil {
		return key, err
	}
	if _, notPublic := catalog.ParseKeys([]string{path}); notPublic == nil {
		return key, errors.New("it is the public key; signing takes the other file of the pair, NAME.key")
	}
	if !minisign.IsEncrypted(text) {
		err = key.UnmarshalText(text)
		return key, err
	}
	secret, err := password()
	if err != nil {
		return key, err
	}
	if key, err = minisign.DecryptKey(secret, text); err != nil {
		return key, fmt.Errorf("the password is wrong, or the file is damaged: %w", err)
	}
	return key, nil
}

// GenerateKey writes a minisign key pair as NAME.key and NAME.pub, and replaces neither. The password may be empty.
func GenerateKey(name, password string) (publicKey string, err error) {
	for _, path := range []string{name + ".key", name + ".pub"} {
		if _, err := os.Lstat(path); err == nil {
			return "", fmt.Errorf("%s exists already; choose another name", path)
		}
	}
	public, secret, err := minisign.GenerateKey(rand.Reader)
	if err != nil {
		return "", err
	}
	text, err := secret.MarshalText()
	if password != "" {
		text, err = minisign.EncryptKey(password, secret)
	}
	if err != nil {
		return "", err
	}
	if err := wholefile.Write(name+".key", append(text, '\n'), 0o600); err != nil {
		return "", err
	}
	if text, err = public.MarshalText(); err != nil {
		return "", err
	}
	return public.String(), wholefile.Write(name+".pub", append(text, '\n'), 0o666)
}
