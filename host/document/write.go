package document

import (
	"context"
	"errors"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// write is a document's next version, on its way through the fences.
type write struct {
	*gate
	// replaces is set for a save, an import or a restore, which a governed document refuses.
	replaces bool
	// checked, unless it is nil, stands in for the first check.
	checked *passed
	reservation
}

// drafter runs the engine, outside any transaction.
type drafter func(context.Context, lease.Handle) (*draft, error)

// draft is a change that its engine has accepted.
type draft struct {
	// revision is nil when nothing would change.
	revision *history.Revision
	// parent is the version that the draft was worked out from, or 0 if any head will do.
	parent int64
	// sender is who the caller was when an edit was worked out.
	sender     *abi.Actor
	checkpoint *history.Checkpoint
	blobs      history.Blobs
	refersTo   []string
	governed   bool
	// result is the engine's, for the receipt of an edit that makes no revision.
	result []byte
	// alongside, unless it is nil, runs in the commit, and can still refuse it.
	alongside func(*store.Tx, lease.Handle) error

	// An edit is held by the open document, and a whole version by an instance of its own.
	edited *opened
	whole  *whole
}

// undo takes an edit that will not be committed back out of the open document.
func (d *draft) undo() {
	if d.edited != nil {
		d.edited.rollBack()
	}
}

// run takes a write from the first fence to its receipt, and starts over whenever another overtakes it.
func (s *Service) run(ctx context.Context, w *write, prepare drafter) (outcome, error) {
	if err := w.checkAttemptID(); err != nil {
		return outcome{}, err
	}
	result, err := s.contend(ctx, w, func() (outcome, error) { return s.try(ctx, w, prepare) })
	result.Receipt, err = orRepeat(result.Receipt, err)
	return result, s.path.Refuse(err)
}

func (s *Service) try(ctx context.Context, w *write, prepare drafter) (outcome, error) {
	var d *draft
	change := fence.Change[passed, outcome]{
		Check:   w.check,
		Checked: w.checked,
		Prepare: func(ctx context.Context, at passed) (err error) {
			d, err = prepare(ctx, at.Handle)
			return err
		},
		Commit: func(tx *store.Tx, at passed) (outcome, error) { return w.commit(tx, at, d) },
	}
	w.checked = nil
	result, err := change.Try(ctx, s.path)
	s.settle(d, result, err)
	if result.overtaken {
		return outcome{}, errOvertaken
	}
	return result, err
}

func (w *write) check(tx *store.Tx) (passed, error) {
	at, err := w.gate.check(tx)
	switch {
	case err != nil:
		return at, err
	case w.replaces && at.Content.Governed:
		return at, errGoverned
	case w.mustWait(tx, at.Content):
		return at, errReserved
	}
	return at, nil
}

// settle keeps what a draft's instance holds if that has become a version, and otherwise undoes it.
func (s *Service) settle(d *draft, result outcome, err error) {
	if d == nil {
		return
	}
	committed := err == nil && result.fresh
	if committed {
		s.path.Metrics.Committed(result.ApplicationID, string(d.revision.Kind))
	}
	switch {
	case d.whole != nil && committed:
		s.keepOpen(result.PageID, int64(result.Version), d.whole)
	case d.whole != nil:
		d.whole.instance.Close()
	case d.edited == nil:
	case committed:
		d.edited.version = int64(result.Version)
	case errors.Is(err, store.ErrOutcomeUnknown):
		d.edited.instance.Close()
	default:
		d.undo()
		// The edit may now wait for another write, which must not have to wait for this one's memory.
		d.edited.instance.Park()
	}
}
