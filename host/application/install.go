package application

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// Installation is the result of installing a package.
type Installation struct {
	Pin     string `json:"pin"`
	Version string `json:"version"`
	Info
}

// journal records a change to the host's applications on behalf of whoever made it.
type journal func(tx *store.Tx, action string, detail audit.Detail)

// asAdmin runs work in a transaction that a host administrator has authorised.
func asAdmin[T any](
	ctx context.Context, r *Registry, caller access.Caller, work func(*store.Tx, journal) (T, error),
) (T, error) {
	return store.Writing(ctx, r.store, func(tx *store.Tx) (none T, err error) {
		admin, err := access.Enter(tx, caller, access.AdministerHost)
		if err != nil {
			return none, err
		}
		return work(tx, admin.Record)
	})
}

// Install reads, checks and installs an archive, or repairs the installed copy.
// An application's first package becomes its default.
func (r *Registry) Install(
	ctx context.Context, caller access.Caller, archive io.Reader, enable bool,
) (Installation, error) {
	var admits func(string, *craftpkg.Manifest) error
	accepted, err := store.Reading(ctx, r.store, func(tx *store.Tx) ([]string, error) {
		_, err := access.Enter(tx, caller, access.AdministerHost)
		admits = r.admits(tx)
		return store.Column[string](tx.Query(`SELECT pin FROM packages`)), err
	})
	if err != nil {
		return Installation{}, err
	}
	pkg, err := craftpkg.Read(archive, func(pin string, manifest *craftpkg.Manifest) error {
		if slices.Contains(accepted, pin) {
			return nil // Its documents still need it, whatever the catalogs now say.
		}
		return admits(pin, manifest)
	})
	if err != nil {
		return Installation{}, badPackage(err)
	}
	return r.installFor(ctx, caller, pkg, enable)
}

func (r *Registry) installFor(
	ctx context.Context, caller access.Caller, pkg *craftpkg.Package, enable bool,
) (Installation, error) {
	result := Installation{Pin: pkg.Pin, Version: pkg.Manifest.Version}
	err := r.install(ctx, pkg, func() error {
		archive, err := archiveOf(pkg)
		if err != nil {
			return err
		}
		result.Info, err = asAdmin(ctx, r, caller, func(tx *store.Tx, record journal) (Info, error) {
			tx.AddsContent()
			r.register(tx, record, pkg)
			storeArchive(tx, pkg.Pin, archive)
			if enable {
				turnOn(tx, record, pkg.Manifest.ID)
			}
			return r.describeOne(tx, pkg.Manifest.ID)
		})
		return err
	})
	return result, err
}

// install publishes the folder only once the module has compiled and started, and registers it last.
func (r *Registry) install(ctx context.Context, pkg *craftpkg.Package, register func() error) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	_, wasLoaded := r.engines.Load(pkg.Pin)
	engine, err := r.load(ctx, pkg.Pin, func() (*craftpkg.Manifest, []byte, error) {
		return pkg.Manifest, pkg.Module(), nil
	})
	if err == nil {
		err = starts(engine)
	}
	if err != nil {
		if !wasLoaded {
			r.unload(pkg.Pin)
		}
		return badPackage(err)
	}
	if err := r.dir.Install(pkg); err != nil {
		return err
	}
	if _, err := r.verify(pkg.Manifest.ID, pkg.Pin); err != nil {
		return err
	}
	return register()
}

func starts(engine *Engine) error {
	instance, err := engine.Instance(sandbox.Live)
	if err == nil {
		instance.Close()
	}
	return err
}

func badPackage(err error) error {
	code := "invalid_package"
	if errors.Is(err, catalog.ErrUnpinned) {
		code = "unpinned_package"
	} else if errors.Is(err, catalog.ErrRevoked) {
		code = "package_revoked"
	}
	return problem.New(http.StatusUnprocessableEntity, code, "the package was not installed: %v", err)
}

func (r *Registry) register(tx *store.Tx, record journal, pkg *craftpkg.Package) {
	m := pkg.Manifest
	pinned, listed := r.trust.Load().Lookup(m.ID, pkg.Pin)
	inserted := tx.Change(`INSERT INTO packages (pin, application_id, version, development, installed_at)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, pkg.Pin, m.ID, m.Version, pinned.Development, tx.Now())
	if inserted > 0 {
		record(tx, "application.installed",
			audit.Detail{"application": m.ID, "version": m.Version, "pin": pkg.Pin, "development": pinned.Development})
	}
	tx.Exec(`INSERT INTO applications (id, default_pin) VALUES ($1, $2) ON CONFLICT DO NOTHING`, m.ID, pkg.Pin)
	if listed && !pinned.Development && isDefaultOutdated(tx, m.ID, pkg.Pin, m.Version) {
		setDefault(tx, record, pkg)
	}
}

// download installs and turns on the newest package that a catalog offers.
func (r *Registry) download(ctx context.Context, caller access.Caller, id string) (Info, error) {
	pkg, err := r.obtain(ctx, id)
	if err != nil {
		return Info{}, err
	}
	installation, err := r.installFor(ctx, caller, pkg, true)
	return installation.Info, err
}

// Archives lists the entries of a folder that are named as package files.
func Archives(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".craftpkg") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// ReadArchive reads one of Archives. It opens only a file, because a pipe would wait for a writer.
func ReadArchive(path string, trust func(string, *craftpkg.Manifest) error) (*craftpkg.Package, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	return craftpkg.ReadFile(path, trust)
}

// InstallFolder installs the pinned packages in a folder. It turns on those that no admin
// has turned off, and makes the newest the default where no admin has chosen one.
// An entry that is no working package is logged and skipped.
func (r *Registry) InstallFolder(ctx context.Context, folder string) error {
	paths, err := Archives(folder)
	if err != nil {
		return fmt.Errorf("read the folder of packages: %w", err)
	}
	admits, err := store.Reading(ctx, r.store, func(tx *store.Tx) (func(string, *craftpkg.Manifest) error, error) {
		return r.admits(tx), nil
	})
	if err != nil {
		return err
	}
	newest := map[string]string{}
	for _, path := range paths {
		pkg, err := ReadArchive(path, admits)
		if err != nil {
			r.log.Warn("a package was passed over", "error", err)
			continue
		}
		m := pkg.Manifest
		isNewest := !Older(m.Version, newest[m.ID])
		err = r.installForHost(ctx, pkg, func(tx *store.Tx) { offer(tx, pkg, isNewest) })
		switch {
		case problem.Is(err, "invalid_package"):
			r.log.Error("a package was passed over", "error", fmt.Errorf("%s: %w", path, err))
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case isNewest:
			newest[m.ID] = m.Version
		}
	}
	return nil
}

// installForHost installs a package in the host's own name, and runs then in the transaction that registers it.
func (r *Registry) installForHost(ctx context.Context, pkg *craftpkg.Package, then func(*store.Tx)) error {
	return r.install(ctx, pkg, func() error {
		// Most starts find it stored, and are spared packing it again.
		stored, err := store.Reading(ctx, r.store, func(tx *store.Tx) (bool, error) {
			return tx.Query(`SELECT 1 FROM package_archives WHERE pin = $1`, pkg.Pin).Exists(), nil
		})
		var archive []byte
		if err == nil && !stored {
			archive, err = archiveOf(pkg)
		}
		if err != nil {
			return err
		}
		return r.store.Write(ctx, func(tx *store.Tx) error {
			r.register(tx, access.RecordForHost, pkg)
			if !stored {
				storeArchive(tx, pkg.Pin, archive)
			}
			then(tx)
			return nil
		})
	})
}

// offer makes a package the default if it is the newest, and turns its application on, unless an admin chose otherwise.
func offer(tx *store.Tx, pkg *craftpkg.Package, isNewest bool) {
	id := pkg.Manifest.ID
	if isNewest && tx.Query(`SELECT 1 FROM applications WHERE id = $1 AND NOT pin_chosen AND default_pin <> $2`,
		id, pkg.Pin).Exists() {
		setDefault(tx, access.RecordForHost, pkg)
	}
	if tx.Query(`SELECT 1 FROM applications WHERE id = $1 AND NOT turned_off`, id).Exists() {
		turnOn(tx, access.RecordForHost, id)
	}
}

func setDefault(tx *store.Tx, record journal, pkg *craftpkg.Package) {
	tx.Exec(`UPDATE applications SET default_pin = $2 WHERE id = $1`, pkg.Manifest.ID, pkg.Pin)
	record(tx, "application.default_set", audit.Detail{"application": pkg.Manifest.ID, "pin": pkg.Pin})
}
