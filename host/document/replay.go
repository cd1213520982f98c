package document

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// logStretch is how many revisions one read of the log asks for.
const logStretch = 1000

// opened is an instance that holds one version of a document.
type opened struct {
	engine   *application.Engine
	instance *sandbox.Instance
	version  int64
	// replayCost is the time that the edits since the last checkpoint took.
	replayCost time.Duration
	// wholeCost is the time that the last open or snapshot took.
	wholeCost time.Duration
}

// start gives a new instance of a pin its document, by a call that handles the whole of it.
func (s *Service) start(
	ctx context.Context, at lease.Handle, pin string, purpose sandbox.Purpose, load func(*opened) error,
) (*opened, error) {
	engine, err := s.applications.Engine(ctx, at.Content.ApplicationID, pin)
	if err != nil {
		return nil, err
	}
	o := &opened{engine: engine}
	if err := sandbox.UntilRoom(func() error { return o.start(ctx, purpose, load) }); err != nil {
		return nil, err
	}
	o.instance.SetNames(s.nameReader(at))
	return o, nil
}

func (o *opened) start(ctx context.Context, purpose sandbox.Purpose, load func(*opened) error) (err error) {
	o.instance, err = o.engine.InstanceFor(ctx, purpose)
	if err != nil {
		return err
	}
	started := time.Now()
	if err := load(o); err != nil {
		o.instance.Close()
		return err
	}
	o.wholeCost = time.Since(started)
	return nil
}

// open starts an instance on stored native bytes, and returns the blobs that they refer to.
func (s *Service) open(ctx context.Context, at lease.Handle, stored stored) (o *opened, blobs []string, err error) {
	o, err = s.start(ctx, at, stored.Pin, sandbox.Replay, func(o *opened) error {
		o.version = stored.Version
		reply, err := o.instance.Open(stored.native)
		blobs = reply.Blobs
		return err
	})
	return o, blobs, err
}

func (o *opened) snapshot() ([]byte, error) {
	started := time.Now()
	native, err := o.instance.Snapshot()
	o.wholeCost = time.Since(started)
	return native, err
}

// rollBack undoes the last apply. An instance that cannot is closed, and the document reopens from history.
func (o *opened) rollBack() {
	if err := o.instance.Rollback(); err != nil {
		o.instance.Close()
	}
}

// replay repeats the next revision, and returns the engine's report.
func (o *opened) replay(revision history.Revision) (abi.Applied, error) {
	if revision.Previous != o.version || revision.Kind != history.Edit || revision.Pin != o.engine.Pin {
		return abi.Applied{}, history.Damaged(o.version+1, "its revision or checkpoint is missing")
	}
	batch, err := revision.Commands()
	if err != nil {
		return abi.Applied{}, err
	}
	started := time.Now()
	applied, err := o.instance.ApplyAs(sandbox.Actor(revision.Effects.Actor), revision.Moment, batch)
	if refusal, refused := errors.AsType[*abi.Refusal](err); refused {
		return applied, history.Damaged(revision.Version, "its engine now refuses its commands as %s", refusal.Code)
	} else if err != nil {
		return applied, err
	}
	if !same(applied.Written, revision.Effects.Written) || !same(applied.Moves, revision.Effects.Moves) {
		return applied, history.Damaged(revision.Version, "replaying its commands writes or moves other regions than it recorded")
	}
	o.version, o.replayCost = revision.Version, o.replayCost+time.Since(started)
	return applied, nil
}

func same[T any](a, b []T) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }

// rebuild opens a version in a new instance, from the checkpoint before it and the log since.
func (s *Service) rebuild(ctx context.Context, at lease.Handle, version int64) (*opened, error) {
	stored, err := s.load(ctx, at.PageID, version)
	if err != nil {
		return nil, err
	}
	o, _, err := s.open(ctx, at, stored)
	if err != nil {
		return nil, err
	}
	if err := s.advance(ctx, o, at.PageID, version); err != nil {
		o.instance.Close()
		return nil, err
	}
	return o, nil
}

// advance replays the log up to a version.
func (s *Service) advance(ctx context.Context, o *opened, pageID string, version int64) error {
	err := s.walk(ctx, history.Span{PageID: pageID, First: o.version + 1, Last: version}, func(revision history.Revision) error {
		_, err := o.replay(revision)
		return err
	})
	if err == nil && o.version != version {
		err = history.Damaged(o.version+1, "its revision is missing")
	}
	return err
}

// walk visits a span's revisions in order, holding no transaction while it does.
func (s *Service) walk(ctx context.Context, span history.Span, visit func(history.Revision) error) error {
	span.Limit = logStretch
	for span.First <= span.Last {
		stretch, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]history.Revision, error) { return span.WithCommands(tx), nil })
		if err != nil || len(stretch) == 0 {
			return err
		}
		for _, revision := range stretch {
			if err := visit(revision); err != nil {
				return err
			}
			span.First = revision.Version + 1
		}
	}
	return nil
}

// withVersion calls use with an instance that holds a version. That is the open
// document when it can be, but a busy or stuck one is never waited for.
func (s *Service) withVersion(ctx context.Context, at lease.Handle, version int64, use func(*opened) error) error {
	return sandbox.UntilRoom(func() error { return s.tryVersion(ctx, at, version, use) })
}

func (s *Service) tryVersion(ctx context.Context, at lease.Handle, version int64, use func(*opened) error) error {
	if version == at.Content.Version {
		if used, err := s.withResident(ctx, at, use); used || err != nil {
			return err
		}
	}
	o, err := s.rebuild(ctx, at, version)
	if err != nil {
		return err
	}
	defer o.instance.Close()
	return use(o)
}

func (s *Service) withResident(ctx context.Context, at lease.Handle, use func(*opened) error) (used bool, err error) {
	doc := s.takeBriefly(ctx, at.PageID)
	if doc == nil {
		return false, nil
	}
	defer s.vacate(doc)
	if err := s.catchUp(ctx, doc, at); err != nil {
		return false, err
	}
	if doc.version != at.Content.Version {
		return false, nil
	}
	return true, use(doc.opened)
}

var errNoVersion = problem.NotFound("this document has no such version, or it is not yours to read")

// findVersion returns a version that the caller may read. Zero means the head.
func findVersion(tx *store.Tx, at lease.Handle, version int64) (history.Revision, error) {
	if version == 0 {
		version = at.Content.Version
	}
	revision, found := history.Find(tx, at.PageID, version)
	if !found {
		revision, found = findBeforeSkip(tx, at.PageID, version)
	}
	if !found || revision.Version < at.HistoryFrom {
		return history.Revision{}, errNoVersion
	}
	return revision, nil
}

// findBeforeSkip returns the version that the last of some skipped numbers stands for.
func findBeforeSkip(tx *store.Tx, pageID string, number int64) (history.Revision, bool) {
	next, found := history.Find(tx, pageID, number+1)
	if !found {
		return history.Revision{}, false
	}
	return history.Find(tx, pageID, next.Previous)
}
