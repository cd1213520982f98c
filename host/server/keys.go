package server

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"

	"github.com/crafthost/crafthost/host/store"
)

// keyFile is where a data folder of schema 4 or earlier has its master key.
const keyFile = "master-key"

// masterKey returns the secret that all hosts of the database share. The first to ask makes it.
func (h *Host) masterKey() ([]byte, error) {
	filed, err := h.data.Read(keyFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	key, err := store.Writing(h.running, h.Store, func(tx *store.Tx) (key string, _ error) {
		if !tx.Query(`SELECT value FROM secrets WHERE name = 'master-key'`).First(&key) {
			key = cmp.Or(filed, rand.Text()+rand.Text())
			tx.Exec(`INSERT INTO secrets (name, value) VALUES ('master-key', $1)`, key)
		}
		return key, nil
	})
	if err == nil && key == filed {
		err = os.Remove(h.data.Path(keyFile))
	}
	return []byte(key), err
}
