package application

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi/craftpkg"
	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// The database holds each installed package's archive, and every host unpacks and verifies a copy of its own.

const packagesTopic = "packages"

func archiveOf(pkg *craftpkg.Package) ([]byte, error) {
	var archive bytes.Buffer
	err := craftpkg.Write(&archive, pkg)
	return archive.Bytes(), err
}

func storeArchive(tx *store.Tx, pin string, archive []byte) {
	tx.Exec(`INSERT INTO package_archives (pin, data) SELECT pin, $2 FROM packages WHERE pin = $1
		ON CONFLICT (pin) DO UPDATE SET data = excluded.data`, pin, archive)
	tx.Announce(packagesTopic, "")
}

func readArchive(tx *store.Tx, pin string) (archive []byte) {
	tx.Query(`SELECT data FROM package_archives WHERE pin = $1`, pin).First(&archive)
	return archive
}

// ownCopy runs load, and again after unpacking the package if this host lacks it. Tx is nil outside a transaction.
func (r *Registry) ownCopy(tx *store.Tx, id, pin string, load func(id, pin string) (*componentsdir.Component, error)) (*componentsdir.Component, error) {
	component, lacking := load(id, pin)
	if !errors.Is(lacking, componentsdir.ErrNotInstalled) {
		return component, lacking
	}
	var archive []byte
	var err error
	if tx != nil {
		archive = readArchive(tx, pin)
	} else {
		archive, err = store.Reading(context.Background(), r.store, func(tx *store.Tx) ([]byte, error) { return readArchive(tx, pin), nil })
	}
	if err != nil {
		return nil, err
	} else if archive == nil {
		return nil, lacking
	}
	pkg, err := craftpkg.Read(bytes.NewReader(archive), func(found string, _ *craftpkg.Manifest) error {
		if found != pin {
			return fmt.Errorf("its pin is %s", found)
		}
		return nil
	})
	if err != nil {
		return nil, problem.Unavailable("package_damaged", "the database's archive of %s %s is damaged; an admin can install it again: %v", id, pin, err)
	}
	if err := r.dir.Install(pkg); err != nil {
		return nil, err
	}
	return load(id, pin)
}

// follow keeps this host ready for what the others install and remove, until ctx ends.
// A request that comes before the notice does the unpacking itself.
func (r *Registry) follow(ctx context.Context, notices *store.Listener) {
	defer notices.Close()
	for {
		if err := r.warmUp(ctx); err != nil && ctx.Err() == nil {
			r.log.Warn("the installed packages could not be looked over", "error", err)
		}
		select {
		case <-notices.Ready:
			notices.Take()
		case <-ctx.Done():
			return
		}
	}
}

func (r *Registry) warmUp(ctx context.Context) error {
	r.changing.Lock()
	applications, err := store.Reading(ctx, r.store, func(tx *store.Tx) ([]Info, error) { return r.describe(tx, false), nil })
	r.components.Range(func(_, value any) bool {
		own := value.(*componentsdir.Component).Installed
		if err == nil && !slices.ContainsFunc(applications, func(a Info) bool { return a.has(own.Pin) }) {
			err = r.discard(own)
		}
		return err == nil
	})
	r.changing.Unlock()
	for _, application := range applications {
		if application.Mode != Closed {
			_, _ = r.Engine(ctx, application.ID, application.DefaultPin) // The first request reports a failure.
		}
	}
	return err
}

func (a Info) has(pin string) bool {
	return slices.ContainsFunc(a.Packages, func(p Package) bool { return p.Pin == pin })
}

// discard deletes this host's copy of a package that has been removed.
func (r *Registry) discard(own componentsdir.Installed) error {
	r.unload(own.Pin)
	if err := r.dir.Remove(own.Application, own.Pin); !errors.Is(err, componentsdir.ErrNotInstalled) {
		return err
	}
	return nil
}
