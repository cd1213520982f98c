// Package fence is the path that every change to a page's content takes, be it a version, a blob, a proposal or a push:
// the fences, then the engine, then the fences again and the commit in one transaction.
package fence

import (
	"context"

	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/server/metrics"
	"github.com/crafthost/crafthost/host/store"
)

// Path is where changes are stored, and where their refusals are counted.
type Path struct {
	Store   *store.Store
	Metrics *metrics.Set
}

// Passed is what the fences found.
type Passed interface {
	// Sender is whose share of the engines' memory the change uses.
	Sender() string
}

// Change is the steps of one change.
type Change[At Passed, Result any] struct {
	// Check passes the fences that come before the engine. It writes nothing.
	Check func(*store.Tx) (At, error)
	// Checked, unless it is nil, stands in for Check before the engine. The commit checks all the same.
	Checked *At
	// Prepare, unless it is nil, runs the engine, outside any transaction.
	Prepare func(context.Context, At) error
	// Commit passes the fences that come after the engine, and stores the change.
	Commit func(*store.Tx, At) (Result, error)
}

// Run takes the change from the first fence to its result.
func (c Change[At, Result]) Run(ctx context.Context, path Path) (Result, error) {
	result, err := c.Try(ctx, path)
	return result, path.Refuse(err)
}

// Try is Run for a caller that may start over. That caller gives its last error to Refuse.
func (c Change[At, Result]) Try(ctx context.Context, path Path) (none Result, err error) {
	if c.Prepare != nil {
		err = sandbox.UntilRoom(func() error { return c.prepare(ctx, path) })
	}
	if err != nil {
		return none, err
	}
	return store.Writing(ctx, path.Store, c.commit)
}

func (c Change[At, Result]) commit(tx *store.Tx) (none Result, err error) {
	at, err := c.Check(tx)
	if err != nil {
		return none, err
	}
	return c.Commit(tx, at)
}

func (c *Change[At, Result]) prepare(ctx context.Context, path Path) error {
	at, err := c.checkFirst(ctx, path)
	if err != nil {
		return err
	}
	sandbox.JobOf(ctx).Begin(at.Sender())
	refusal := c.Prepare(ctx, at)
	if refusal == nil {
		return nil
	}
	// The refusal can quote content, or be the doing of this same attempt's twin, so the earlier fences speak first.
	if _, err := store.Reading(ctx, path.Store, c.Check); err != nil {
		return err
	}
	return refusal
}

func (c *Change[At, Result]) checkFirst(ctx context.Context, path Path) (At, error) {
	checked := c.Checked
	c.Checked = nil
	if checked != nil {
		return *checked, nil
	}
	return store.Reading(ctx, path.Store, c.Check)
}

// Refuse puts an engine's error in the caller's terms, and counts it against its fence.
func (p Path) Refuse(err error) error {
	err = application.Explain(err)
	p.Metrics.Refused(err)
	return err
}
