package application

import (
	"context"

	"github.com/crafthost/crafthost/host/store"
)

// A bundled package is one that the catalog built into this release pins. Where no admin has chosen
// a pin, an application's default follows them from release to release.

// isDefaultOutdated reports whether an application's default is an earlier bundled package that no admin has chosen.
func isDefaultOutdated(tx *store.Tx, id, pin, version string) bool {
	var current string
	follows := tx.Query(`SELECT p.version FROM applications a JOIN packages p ON p.pin = a.default_pin
		WHERE a.id = $1 AND a.default_pin <> $2 AND NOT a.pin_chosen AND NOT p.development`, id, pin).First(&current)
	return follows && !Older(version, current)
}

// InstallBundled brings the installed applications up to the packages that came with the executable.
// One that cannot be had is logged, since the earlier package goes on serving.
func (r *Registry) InstallBundled(ctx context.Context) {
	trust := r.trust.Load()
	for _, entry := range trust.Entries() {
		due, err := store.Reading(ctx, r.store, func(tx *store.Tx) (bool, error) {
			trusted := !entry.Development && RequireUnrevoked(tx, entry.Pin) == nil
			return trusted && isDefaultOutdated(tx, entry.Application, entry.Pin, entry.Version), nil
		})
		if err != nil || !due {
			continue
		}
		pkg := shipped(trust, entry.Entry)
		if pkg == nil {
			r.log.Warn("this release has a newer package, but its file is not beside the executable; "+
				"install it with `crafthost applications install`",
				"application", entry.Application, "version", entry.Version)
			continue
		}
		if err := r.installForHost(ctx, pkg, func(*store.Tx) {}); err != nil {
			r.log.Error("this release's package was not installed", "application", entry.Application, "error", err)
		}
	}
}
