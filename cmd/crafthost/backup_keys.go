package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"filippo.io/age"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// backupKeys are the flags that encrypt or decrypt a backup.
type backupKeys struct {
	named      []string
	passphrase bool
}

func (k *backupKeys) addTo(command *cobra.Command, name, usage string) {
	command.Flags().StringArrayVar(&k.named, name, nil, usage)
	command.Flags().BoolVar(&k.passphrase, "passphrase", false, "ask for the file's passphrase, or take it from a line of standard input")
	command.MarkFlagsMutuallyExclusive(name, "passphrase")
}

func (k *backupKeys) recipients() ([]age.Recipient, error) {
	if k.passphrase {
		passphrase, err := readPassphrase(true)
		if err != nil {
			return nil, err
		}
		recipient, err := age.NewScryptRecipient(passphrase)
		return []age.Recipient{recipient}, err
	}
	return readKeys(k.named, age.ParseRecipients)
}

func (k *backupKeys) identities() ([]age.Identity, error) {
	if k.passphrase {
		passphrase, err := readPassphrase(false)
		if err != nil {
			return nil, err
		}
		identity, err := age.NewScryptIdentity(passphrase)
		return []age.Identity{identity}, err
	}
	return readKeys(k.named, age.ParseIdentities)
}

func readPassphrase(isNew bool) (string, error) {
	passphrase, err := readPassword("Passphrase")
	if err != nil || !isNew || !isTerminal(os.Stdin) {
		return passphrase, err
	}
	if again, err := readPassword("The same again"); err != nil || again != passphrase {
		return "", errors.New("the two passphrases differ")
	}
	return passphrase, nil
}

// margins are the spaces that pasting leaves around a key.
var margins = regexp.MustCompile(`(?m)^[ \t]+|[ \t\r]+$`)

// readKeys takes files of keys as any editor saves them, and public keys themselves.
func readKeys[Key any](names []string, parse func(io.Reader) ([]Key, error)) (keys []Key, err error) {
	for _, name := range names {
		if strings.HasPrefix(name, "AGE-SECRET-KEY-") {
			return nil, errors.New("a secret key does not belong on the command line; --identity takes its file, and --recipient its public key")
		}
		content, err := os.ReadFile(name)
		if err != nil && strings.HasPrefix(name, "age1") {
			content = []byte(name)
		} else if err != nil {
			return nil, err
		}
		var found []Key
		if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
			found, err = parse(bytes.NewReader(margins.ReplaceAll(content, nil)))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		keys = append(keys, found...)
	}
	return keys, nil
}
