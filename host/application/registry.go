// Package application knows which packages are installed, which applications
// people may use, and the compiled engine of each pin.
package application

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// Registry is a host's applications.
type Registry struct {
	store   *store.Store
	dir     *componentsdir.Dir
	trust   atomic.Pointer[catalog.Trust]
	sandbox *sandbox.Sandbox
	log     *slog.Logger

	// changing keeps the folder and the table of packages in step.
	changing   sync.Mutex
	loading    singleflight.Group
	engines    sync.Map // pin → *Engine
	components sync.Map // pin → *componentsdir.Component, for each package whose manifest has matched its pin
	damage     sync.Map // pin → the error of its latest check
}

// NewRegistry returns a Registry, which must Accept its catalogs before any other use.
func NewRegistry(s *store.Store, dir *componentsdir.Dir, box *sandbox.Sandbox, log *slog.Logger) *Registry {
	return &Registry{store: s, dir: dir, sandbox: box, log: log}
}

// Engine is one pin's compiled module.
type Engine struct {
	*sandbox.Engine
	Pin      string
	Manifest *craftpkg.Manifest
}

// Engine returns a pin's engine, verifying and compiling its package on first use.
func (r *Registry) Engine(ctx context.Context, id, pin string) (*Engine, error) {
	if err := r.MayRun(ctx, pin); err != nil {
		return nil, err
	}
	if engine, loaded := r.engines.Load(pin); loaded {
		return engine.(*Engine), nil
	}
	return r.load(ctx, pin, func() (*craftpkg.Manifest, []byte, error) {
		component, err := r.verify(id, pin)
		if err != nil {
			return nil, nil, err
		}
		module, err := component.ReadFile(craftpkg.ModuleName)
		return component.Manifest, module, damaged(err)
	})
}

func (r *Registry) load(ctx context.Context, pin string, read func() (*craftpkg.Manifest, []byte, error)) (*Engine, error) {
	loaded := r.loading.DoChan(pin, func() (any, error) {
		if engine, loaded := r.engines.Load(pin); loaded {
			return engine, nil
		}
		manifest, module, err := read()
		if err != nil {
			return nil, err
		}
		compiled, err := r.sandbox.LoadWithFiles(manifest, module, r.filesOf(manifest.ID, pin))
		if err != nil {
			return nil, err
		}
		engine := &Engine{Engine: compiled, Pin: pin, Manifest: manifest}
		r.engines.Store(pin, engine)
		return engine, nil
	})
	select {
	case result := <-loaded:
		engine, _ := result.Val.(*Engine)
		return engine, result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// filesOf reads an installed package's files, and hashes each as it does.
func (r *Registry) filesOf(id, pin string) sandbox.Reader {
	return func(path string) ([]byte, error) {
		component, err := r.component(nil, id, pin)
		if err != nil {
			return nil, err
		}
		content, err := component.ReadFile(path)
		return content, damaged(err)
	}
}

func (r *Registry) unload(pin string) {
	r.damage.Delete(pin)
	r.components.Delete(pin)
	if engine, loaded := r.engines.LoadAndDelete(pin); loaded {
		if err := engine.(*Engine).Close(); err != nil {
			r.log.Warn("an engine did not close cleanly", "pin", pin, "error", err)
		}
	}
}

// Manifest returns a pin's manifest without compiling anything.
func (r *Registry) Manifest(id, pin string) (*craftpkg.Manifest, error) {
	component, err := r.component(nil, id, pin)
	if err != nil {
		return nil, err
	}
	return component.Manifest, nil
}

func (r *Registry) component(tx *store.Tx, id, pin string) (*componentsdir.Component, error) {
	if component, known := r.components.Load(pin); known {
		return component.(*componentsdir.Component), nil
	}
	component, err := r.ownCopy(tx, id, pin, r.dir.Load)
	if err != nil {
		return nil, damaged(err)
	}
	r.components.Store(pin, component)
	return component, nil
}

// verify hashes an installed package, and remembers the verdict for listings.
func (r *Registry) verify(id, pin string) (*componentsdir.Component, error) {
	component, err := r.ownCopy(nil, id, pin, r.dir.Verify)
	if err != nil {
		r.damage.Store(pin, err)
		return nil, damaged(err)
	}
	r.damage.Delete(pin)
	r.components.Store(pin, component)
	return component, nil
}

func damaged(err error) error {
	if _, isDamage := errors.AsType[*componentsdir.Damage](err); isDamage || errors.Is(err, componentsdir.ErrNotInstalled) {
		return problem.Unavailable("package_damaged", "%v", err)
	}
	return err
}

// Start verifies every installed package. It returns the work that keeps those in use compiled, to run in the background.
func (r *Registry) Start(ctx context.Context) (keepReady func(context.Context), err error) {
	applications, err := store.Reading(ctx, r.store, func(tx *store.Tx) ([]Info, error) { return r.describe(tx, true), nil })
	if err != nil {
		return nil, err
	}
	for _, application := range applications {
		for _, installed := range application.Packages {
			if _, err := r.verify(application.ID, installed.Pin); err != nil {
				r.log.Error("a package is damaged and will not run until it is installed again", "error", err)
			}
			if installed.Revoked {
				r.log.Warn("an installed package is revoked; its documents can only be upgraded or exported", "application", application.ID, "pin", installed.Pin)
			} else if !installed.Listed {
				r.log.Warn("no current catalog lists an installed package; it goes on serving its documents", "application", application.ID, "pin", installed.Pin)
			}
		}
	}
	return func(ctx context.Context) { r.follow(ctx, r.store.Listen(packagesTopic)) }, nil
}

// Default returns the pin of an application's new documents, if people may start one.
func Default(tx *store.Tx, id string) (pin string, err error) {
	if err := craftpkg.CheckID(id); err != nil {
		return "", problem.BadRequest("the application's id: %v", err)
	}
	var s Switch
	if !tx.Query(`SELECT default_pin, enabled, drain_until FROM applications WHERE id = $1`, id).First(&pin, &s.Enabled, &s.DrainUntil) {
		return "", problem.Unavailable("app_disabled", "no application %s is installed; an admin can run `crafthost applications install --file %s.craftpkg --enable`", id, id)
	}
	return pin, cmp.Or(s.Require(id, Open, tx.Now()), RequireUnrevoked(tx, pin))
}

// FindPackage resolves a pin, or its first 8 or more characters, among those installed.
func FindPackage(tx *store.Tx, pin string) (id, fullPin string, err error) {
	const shortest = 8
	type match struct{ id, pin string }
	matches := store.All(tx.Query(`SELECT application_id, pin FROM packages WHERE SUBSTR(pin, 1, $2) = $1`, pin, max(len(pin), shortest)),
		func(m *match) []any { return []any{&m.id, &m.pin} })
	if len(matches) != 1 {
		return "", "", problem.NotFound("%.70q is not the pin of one installed package; `crafthost applications list` shows them", pin)
	}
	return matches[0].id, matches[0].pin, nil
}

// FindVersion is FindPackage for a pin that must belong to one application, and not be revoked.
func FindVersion(tx *store.Tx, id, pin string) (string, error) {
	owner, pin, err := FindPackage(tx, pin)
	if err == nil && owner != id {
		err = problem.BadRequest("that pin belongs to the application %s, not to %.70s", owner, id)
	}
	return pin, cmp.Or(err, RequireUnrevoked(tx, pin))
}

// VersionOf returns the version of an installed pin.
func VersionOf(tx *store.Tx, pin string) (version string) {
	tx.Query(`SELECT version FROM packages WHERE pin = $1`, pin).First(&version)
	return version
}
