package application

import (
	"context"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/store"
)

// A bundled package is one that the catalog built into this release pins. Where no admin has chosen
// a pin, an application's default follows them from release to release.

// followsRelease reports whether an application's default is an earlier bundled package that no admin has chosen.
func followsRelease(tx *store.Tx, id, pin, version string) bool {
	var current string
	follows := tx.Query(`SELECT p.version FROM applications a JOIN packages p ON p.pin = a.default_pin
		WHERE a.id = $1 AND a.default_pin <> $2 AND NOT a.pin_chosen AND NOT p.development`, id, pin).First(&current)
	return follows && !Older(version, current)
}

func followRelease(tx *store.Tx, record journal, pkg *craftpkg.Package) {
	id := pkg.Manifest.ID
	if followsRelease(tx, id, pkg.Pin, pkg.Manifest.Version) {
		tx.Exec(`UPDATE applications SET default_pin = $2 WHERE id = $1`, id, pkg.Pin)
		record(tx, "application.default_set", audit.Detail{"application": id, "pin": pkg.Pin})
	}
}

// InstallBundled brings the installed applications up to the packages that came with the executable.
// One that cannot be had is logged, since the earlier package goes on serving.
func (r *Registry) InstallBundled(ctx context.Context) {
	trust := r.trust.Load()
	for _, entry := range trust.Entries() {
		due, err := store.Reading(ctx, r.store, func(tx *store.Tx) (bool, error) {
			return !entry.Development && RequireUnrevoked(tx, entry.Pin) == nil && followsRelease(tx, entry.Application, entry.Pin, entry.Version), nil
		})
		if err != nil || !due {
			continue
		}
		pkg := shipped(trust, entry.Entry)
		if pkg == nil {
			r.log.Warn("this release has a newer package, but its file is not beside the executable; install it with `crafthost applications install`",
				"application", entry.Application, "version", entry.Version)
			continue
		}
		if err := r.install(ctx, pkg, func() error { return r.registerForHost(ctx, pkg) }); err != nil {
			r.log.Error("this release's package was not installed", "application", entry.Application, "error", err)
		}
	}
}

func (r *Registry) registerForHost(ctx context.Context, pkg *craftpkg.Package) error {
	archive, err := archiveOf(pkg)
	if err != nil {
		return err
	}
	return r.store.Write(ctx, func(tx *store.Tx) error {
		r.register(tx, access.RecordForHost, pkg)
		storeArchive(tx, pkg.Pin, archive)
		return nil
	})
}
