// Package server puts a host together from its parts, and runs it.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/crafthost/crafthost/catalog"
	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/draftkey"
	"github.com/crafthost/crafthost/host/access/oidc"
	"github.com/crafthost/crafthost/host/agent"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/api/events"
	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/library/routine"
	"github.com/crafthost/crafthost/host/library/search"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/server/metrics"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup/hold"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
	"github.com/crafthost/crafthost/host/web/bundle"
)

// DefaultOwner is the first owner's email when the operator names none.
const DefaultOwner = "admin@localhost"

// Config is what an operator chooses.
type Config struct {
	Data datadir.Dir
	// Database is a PostgreSQL URL, which the data folder then remembers.
	Database string
	Trust    *catalog.Trust
	// Packages is a folder whose pinned packages are installed at the start.
	Packages     string
	OwnerEmail   string
	EditorOrigin bundle.Origin
	Front        edge.Front
	Serving      Serving
	Limits       limit.Config
	OIDC         oidc.Config
	// Sandbox's cache is in the data folder unless it names another.
	Sandbox sandbox.Config
	Log     *slog.Logger
	// Clock and Heartbeat have their real values when they are left out.
	Clock     clock.Clock
	Heartbeat time.Duration
}

// Host is a server that is ready for requests.
type Host struct {
	api.Services
	Sandbox *sandbox.Sandbox
	// FirstOwner holds the owner's keys when this run created the first workspace.
	FirstOwner *access.OwnerKeys

	data       datadir.Dir
	serving    Serving
	running    context.Context
	stop       context.CancelFunc
	background sync.WaitGroup
	closers    []func() error
}

// Open claims the data folder and readies everything in it.
func Open(config Config) (*Host, error) {
	provider, err := oidc.New(config.OIDC)
	if err != nil {
		return nil, err
	}
	h := &Host{data: config.Data, serving: config.Serving}
	h.OIDC, h.Front, h.Limits = provider, config.Front, limit.New(config.Limits)
	h.running, h.stop = context.WithCancel(context.Background())
	if err := h.assemble(config); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	if err := h.start(config); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Host) assemble(config Config) error {
	release, err := h.data.Claim()
	if err != nil {
		return err
	}
	h.closers = append(h.closers, release)
	location, err := h.data.Database(config.Database)
	if err != nil {
		return err
	}
	if h.Store, err = store.Open(location, cmp.Or[clock.Clock](config.Clock, clock.System{})); err != nil {
		return err
	}
	h.closers = append(h.closers, h.Store.Close)
	if err := h.data.RememberDatabase(config.Database); err != nil {
		return err
	}
	config.Sandbox.CacheDir = cmp.Or(config.Sandbox.CacheDir, h.data.Path(datadir.CompiledCode))
	config.Sandbox.Log = config.Log
	if h.Sandbox, err = sandbox.New(config.Sandbox); err != nil {
		return err
	}
	h.closers = append(h.closers, h.Sandbox.Close)
	components, err := componentsdir.Open(string(h.data))
	if err != nil {
		return err
	}
	h.Log = config.Log
	h.Door = access.NewDoor(h.Store)
	h.Door.PasswordsOff = config.OIDC.Only
	h.Leases = lease.NewKeeper(h.Store)
	h.Metrics = metrics.New(h.Sandbox, h.Limits)
	h.Applications = application.NewRegistry(h.Store, components, h.Sandbox, h.Log)
	h.EditorOrigin = config.EditorOrigin
	path := fence.Path{Store: h.Store, Metrics: h.Metrics}
	h.Documents = document.NewService(path, h.Applications, h.EditorOrigin.URL, h.Log)
	h.Search, err = search.Open(h.running, h.Store, h.Documents, h.Log)
	if err != nil {
		return err
	}
	h.Streams = &events.Streams{
		Store: h.Store, Leases: h.Leases, Heartbeat: cmp.Or(config.Heartbeat, events.Heartbeat),
		Stopping: h.running.Done(),
	}
	masterKey, err := h.masterKey()
	if err == nil {
		h.DraftKeys, err = draftkey.New(masterKey)
	}
	h.Routines = routine.NewService(h.Store, masterKey, h.Log)
	h.Agents = &agent.Service{
		Store: h.Store, Applications: h.Applications, Documents: h.Documents,
		Leases: h.Leases, Routines: h.Routines, Streams: h.Streams, Log: h.Log,
	}
	h.addDialects()
	h.Panels = panel.NewService(path, h.Applications, h.Routines, h.Door)
	return err
}

func (h *Host) foldNames() error {
	return h.Store.Write(h.running, func(tx *store.Tx) error {
		page.FoldNames(tx)
		return nil
	})
}

func (h *Host) start(config Config) error {
	if !clock.CountsSuspend {
		h.Log.Warn("this system has no clock that counts suspend, so documents can be read but not changed",
			"reason", "clock_unsupported")
	}
	if err := h.createFirstOwner(cmp.Or(config.OwnerEmail, DefaultOwner)); err != nil {
		return err
	}
	if err := h.Store.WithReserve(h.foldNames); err != nil {
		return err
	}
	held, err := store.Reading(h.running, h.Store, func(tx *store.Tx) (bool, error) { return hold.Find(tx).Held, nil })
	if err != nil {
		return err
	}
	if held {
		h.Log.Warn("public links, webhooks and the outbox are held since a restore, until `crafthost holds resume`")
	}
	if err := h.Applications.Accept(h.running, config.Trust); err != nil {
		return err
	}
	if config.Packages != "" {
		install := func() error { return h.Applications.InstallFolder(h.running, config.Packages) }
		if err := h.Store.WithReserve(install); err != nil {
			return err
		}
	}
	h.Applications.InstallBundled(h.running)
	keepReady, err := h.Applications.Start(h.running)
	if err != nil {
		return err
	}
	h.background.Go(func() { keepReady(h.running) })
	h.background.Go(func() { h.Streams.KeepPresence(h.running) })
	h.background.Go(func() { h.Search.KeepIndex(h.running) })
	h.background.Go(h.tidyRegularly)
	h.background.Go(h.upgradeRegularly)
	h.ReloadCatalogs = h.catalogReloader(config.Trust)
	if len(config.Trust.Files()) > 0 {
		h.background.Go(h.watchCatalogs)
	}
	h.watchPanels()
	return nil
}

// Close stops the host's own work and gives up the data folder.
func (h *Host) Close() (err error) {
	h.stop()
	h.background.Wait()
	if h.Documents != nil {
		h.Documents.Wait()
	}
	for _, closer := range slices.Backward(h.closers) {
		err = errors.Join(err, closer())
	}
	h.closers = nil
	return err
}
