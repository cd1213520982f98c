package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync"

	"golang.org/x/time/rate"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/sandbox/internal/memory"
)

// Engine is one package's compiled module. It is safe for concurrent use.
type Engine struct {
	sandbox  *Sandbox
	manifest *craftpkg.Manifest
	files    Reader
	limits   limits
	log      *slog.Logger
	logRate  *rate.Limiter
	tally    *tally

	program       program
	image         *memory.Image
	initialMemory int64
	tableMemory   int64
	initializer   string

	instances registry[*Instance]
	warm      chan *Instance
	warming   sync.Mutex // held by the goroutine that fills warm
	closing   sync.Once
}

// LoadPackage is LoadWithFiles for a package that is held in memory.
func (s *Sandbox) LoadPackage(pkg *craftpkg.Package) (*Engine, error) {
	return s.LoadWithFiles(pkg.Manifest, pkg.Module(), pkg.ReadFile)
}

// Load is LoadWithFiles for a module that needs no file.
func (s *Sandbox) Load(manifest *craftpkg.Manifest, binary []byte) (*Engine, error) {
	return s.LoadWithFiles(manifest, binary, func(string) ([]byte, error) { return nil, fs.ErrNotExist })
}

// LoadWithFiles inspects, meters and compiles a verified module, or takes the result from the cache.
// The guest gets its package's files from files, which gives only verified bytes.
func (s *Sandbox) LoadWithFiles(manifest *craftpkg.Manifest, binary []byte, files Reader) (*Engine, error) {
	log := s.config.Log.With("application", manifest.ID, "version", manifest.Version)
	module, compiled, err := build(s.config.CacheDir, log, manifest, binary)
	if err != nil {
		return nil, err
	}
	image, err := memory.NewImage(module.image)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("keeping the module's data: %w", err), compiled.Close(context.Background()))
	}
	e := &Engine{
		sandbox:       s,
		manifest:      manifest,
		files:         files,
		limits:        s.config.limitsFor(manifest.Budgets),
		log:           log,
		logRate:       rate.NewLimiter(logsPerSecond, logBurst),
		tally:         s.tallyOf(manifest.ID),
		program:       compiled,
		image:         image,
		initialMemory: module.InitialMemory,
		tableMemory:   module.TableMemory,
		initializer:   module.Initializer,
		warm:          make(chan *Instance, s.config.Warm),
	}
	if !s.engines.add(e) {
		return nil, errors.Join(errors.New("the sandbox is closed"), e.Close())
	}
	e.refill()
	return e, nil
}

// Close closes the engine and its instances. A call that is running fails with FaultClosed.
func (e *Engine) Close() (err error) {
	e.closing.Do(func() {
		for _, instance := range e.instances.close() {
			instance.Close()
		}
		e.sandbox.engines.remove(e)
		err = errors.Join(e.program.Close(context.Background()), e.image.Close())
	})
	return err
}

// Instance is InstanceFor with no job.
func (e *Engine) Instance(purpose Purpose) (*Instance, error) {
	return e.InstanceFor(context.Background(), purpose)
}

// InstanceFor returns a started instance with no open document, which serves the context's job until it is parked.
// The end of the context ends only a wait for memory.
func (e *Engine) InstanceFor(ctx context.Context, purpose Purpose) (*Instance, error) {
	defer e.refill()
	for {
		select {
		case instance := <-e.warm:
			if instance.ResumeFor(ctx) {
				instance.purpose, instance.guest.abandoned = purpose, ctx.Done()
				return instance, nil
			}
		default:
			return e.start(ctx, purpose, forGuest)
		}
	}
}

// refill starts warm instances in the background, while they fit without evicting anything.
func (e *Engine) refill() {
	if len(e.warm) == cap(e.warm) || !e.warming.TryLock() {
		return
	}
	go func() {
		defer e.warming.Unlock()
		for len(e.warm) < cap(e.warm) {
			instance, err := e.start(context.Background(), Live, forWarming)
			if err != nil {
				return // Whoever next needs an instance meets the same error.
			}
			e.sandbox.budget.park(instance, true)
			e.warm <- instance
		}
	}()
}
