package backup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"filippo.io/age"
)

const ageMagic = "age-encryption.org/"

// Encrypt gives fill a writer that only the recipients can read. With none, that is out itself.
func Encrypt(out io.Writer, recipients []age.Recipient, fill func(io.Writer) error) error {
	if len(recipients) == 0 {
		return fill(out)
	}
	encrypted, err := age.Encrypt(out, recipients...)
	if err == nil {
		err = fill(encrypted)
	}
	if err != nil {
		return err
	}
	return encrypted.Close()
}

// Decrypt returns the backup in a file.
// One that is not encrypted is refused when keys are given, since anyone could have made it.
func Decrypt(in io.Reader, identities []age.Identity) (io.Reader, error) {
	file := bufio.NewReaderSize(in, bufferSize)
	start, err := file.Peek(len(ageMagic))
	switch encrypted := string(start) == ageMagic; {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !encrypted && len(identities) == 0:
		return file, nil
	case !encrypted:
		return nil, errors.New("the file is not encrypted, so it takes no --identity or --passphrase")
	case len(identities) == 0:
		return nil, errors.New("the file is encrypted; give its --identity or --passphrase")
	}
	plain, err := age.Decrypt(file, identities...)
	if mismatch, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		key := "--identity"
		if slices.Contains(mismatch.StanzaTypes, "scrypt") {
			key = "--passphrase"
		}
		return nil, fmt.Errorf("the key is wrong: give the %s that the file was encrypted for", key)
	} else if err != nil {
		return nil, damaged(err)
	}
	return plain, nil
}

// Recognize reports whether a file starts as a backup does, encrypted or not.
func Recognize(file io.Reader) bool {
	start, _ := bufio.NewReader(file).Peek(len(ageMagic))
	return string(start) == ageMagic || len(start) >= len(magic) && string(start[:len(magic)]) == magic
}
