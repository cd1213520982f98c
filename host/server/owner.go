package server

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
)

var errHasWorkspace = errors.New("the first workspace exists")

// createFirstOwner creates the first workspace and its owner, on the first run of the first host only.
func (h *Host) createFirstOwner(email string) error {
	create := func(tx *store.Tx, email, token string) (access.OwnerKeys, error) {
		if !access.IsEmpty(tx) {
			return access.OwnerKeys{}, errHasWorkspace
		}
		return access.Found(tx, email, token)
	}
	keys, err := issueOwnerKeys(h.running, h.Store, h.data, email, create)
	if errors.Is(err, errHasWorkspace) {
		return nil
	}
	h.FirstOwner = &keys
	return err
}

// RecoverOwner gives an owner a new admin-token and a link to choose a password.
// It opens the database itself, so it works whether or not a server is running.
func RecoverOwner(ctx context.Context, data datadir.Dir, email string) (keys access.OwnerKeys, err error) {
	location, err := data.Database("")
	if err == nil && !store.IsPostgres(location) {
		_, err = os.Stat(location)
	}
	if err != nil {
		return keys, fmt.Errorf("%s is not a host's data folder: %w", data, err)
	}
	s, err := store.Open(location, clock.System{})
	if err != nil {
		return keys, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	return issueOwnerKeys(ctx, s, data, email, access.RecoverOwner)
}

// issueOwnerKeys writes the token's file before the commit, so that a crash never
// leaves an owner whose token nobody has.
func issueOwnerKeys(ctx context.Context, s *store.Store, data datadir.Dir, email string,
	issue func(tx *store.Tx, email, token string) (access.OwnerKeys, error),
) (access.OwnerKeys, error) {
	token := access.NewSecret("token")
	return store.Writing(ctx, s, func(tx *store.Tx) (access.OwnerKeys, error) {
		keys, err := issue(tx, email, token)
		if err == nil {
			err = data.Write(datadir.AdminToken, token)
		}
		return keys, err
	})
}
