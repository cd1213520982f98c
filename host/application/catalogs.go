package application

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// admits returns the check of a new package: the catalogs in force list it, and no revocation on record names it.
func (r *Registry) admits(tx *store.Tx) func(pin string, manifest *craftpkg.Manifest) error {
	trust, revoked := r.trust.Load(), revocations(tx)
	return func(pin string, manifest *craftpkg.Manifest) error {
		if err := revoked.Check(pin); err != nil {
			return err
		}
		return trust.Check(pin, manifest)
	}
}

func revocations(tx *store.Tx) catalog.Revocations {
	recorded := catalog.Revocations{}
	for _, row := range store.All(tx.Query(`SELECT pin, reason FROM revocations`), func(r *catalog.Revocation) []any { return []any{&r.Pin, &r.Reason} }) {
		recorded[row.Pin] = row.Reason
	}
	return recorded
}

// Accept puts catalogs in force, all of them or none. It refuses a signed one that is older than the last accepted.
func (r *Registry) Accept(ctx context.Context, trust *catalog.Trust) error {
	revoked, err := store.Writing(ctx, r.store, func(tx *store.Tx) (catalog.Revocations, error) {
		for _, file := range trust.Files() {
			if err := advance(tx, file); err != nil {
				return nil, err
			}
		}
		return recordRevocations(tx, trust), nil
	})
	if err != nil {
		return err
	}
	r.trust.Store(trust)
	for _, pinned := range trust.Entries() {
		if pinned.Development && revoked.Check(pinned.Pin) == nil {
			r.log.Warn("trusting a pin that the operator supplied", "application", pinned.Application, "pin", pinned.Pin, "source", pinned.Source, "development", true)
		}
	}
	return nil
}

func advance(tx *store.Tx, file catalog.File) error {
	if file.SignedAt.IsZero() {
		return nil
	}
	var last clock.Time
	signedAt := clock.Time(file.SignedAt.UnixMilli())
	tx.Query(`SELECT signed_at FROM signed_catalogs WHERE name = $1`, file.Name).First(&last)
	if signedAt < last {
		return fmt.Errorf("catalog %s: it was signed at %s, so it is older than the last one accepted, of %s; to go back to it, sign it again", file.Path, signedAt, last)
	}
	if signedAt > last {
		tx.Exec(`INSERT INTO signed_catalogs (name, signed_at) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET signed_at = $2`, file.Name, signedAt)
		access.RecordForHost(tx, "catalog.accepted", audit.Detail{"sha256": craftpkg.Pin(file.Content), "signed_at": signedAt})
	}
	return nil
}

// recordRevocations lifts one only when an operator's catalog lists its pin and none revokes it,
// so that starting without a catalog reinstates nothing.
func recordRevocations(tx *store.Tx, trust *catalog.Trust) catalog.Revocations {
	recorded, current := revocations(tx), trust.Revocations()
	for _, file := range trust.Files() {
		for _, entry := range file.Packages {
			if recorded.Check(entry.Pin) != nil && current.Check(entry.Pin) == nil {
				delete(recorded, entry.Pin)
				tx.Exec(`DELETE FROM revocations WHERE pin = $1`, entry.Pin)
				access.RecordForHost(tx, "application.reinstated", audit.Detail{"pin": entry.Pin})
			}
		}
	}
	for _, pin := range slices.Sorted(maps.Keys(current)) {
		if recorded.Check(pin) == nil {
			access.RecordForHost(tx, "application.revoked", audit.Detail{"pin": pin})
			for _, pageID := range store.Column[string](tx.Query(`SELECT page_id FROM documents WHERE pin = $1`, pin)) {
				tx.Announce(pageID, "")
			}
		}
		recorded[pin] = current[pin]
		tx.Exec(`INSERT INTO revocations (pin, reason) VALUES ($1, $2) ON CONFLICT (pin) DO UPDATE SET reason = $2`, pin, current[pin])
	}
	return recorded
}
