package server

import (
	"crypto/rand"

	"github.com/crafthost/crafthost/host/store"
)

// masterKey returns the secret that all hosts of the database share. The first to ask makes it.
func (h *Host) masterKey() ([]byte, error) {
	return store.Writing(h.running, h.Store, func(tx *store.Tx) ([]byte, error) {
		var key string
		found := tx.Query(`SELECT value FROM secrets WHERE name = 'master-key'`).First(&key)
		if !found {
			key = rand.Text() + rand.Text()
			tx.Exec(`INSERT INTO secrets (name, value) VALUES ('master-key', $1)`, key)
		}
		return []byte(key), nil
	})
}
