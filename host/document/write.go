package document

import (
	"context"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// Request is what every change to an existing document comes with.
type Request struct {
	lease.Ref
	Claim lease.Claim
	// Base is the version that the change was made on. A one-shot command may leave it 0, to mean the head.
	Base int64
	// Epoch, when it is not 0, must be the document's.
	Epoch int64
	// Attempt names the change, so that repeating it returns the first receipt.
	Attempt string
	// ReadSet, when it is not nil, lets Base lag as a shared session's may, as long as none of these parts has changed.
	ReadSet []Read
	// Binding, when it is given, must describe the document.
	Binding *Binding
}

// write is one change on its way through the fences.
type write struct {
	Request
	right access.Right
	// birth is set when this is a document's first version.
	birth *birth
	// fingerprint tells a true repeat from another change under the same attempt id.
	fingerprint string
	// prepare runs the engine, outside any transaction.
	prepare func(context.Context, lease.Handle) (*draft, error)
	dryRun  bool
	// onAnyHead is set for a change that names no base even under a lease, because it checks the content instead.
	onAnyHead bool
	// live is set for an edit of the open document.
	live bool

	tried                     time.Time
	reservation, reservedPage string
	committed                 bool
}

// draft is a change that its engine has accepted.
type draft struct {
	// revision is nil when nothing would change.
	revision *history.Revision
	// parent is the version that the draft was worked out from, or 0 if any head will do.
	parent     int64
	checkpoint *history.Checkpoint
	blobs      history.Blobs
	refersTo   []string
	// result is the engine's, for the receipt of an edit that makes no revision.
	result []byte
	// alongside runs in the commit, and can still refuse it.
	alongside func(*store.Tx, lease.Handle) error
	// settle is told how the commit ended.
	settle func(outcome, error)
}

// passed is a write that may go on, or the receipt that it got the first time.
type passed struct {
	lease.Handle
	passage lease.Passage
	repeat  *Receipt
	waits   bool
}

// run takes a change from the first fence to its receipt.
func (s *Service) run(ctx context.Context, w *write) (Receipt, error) {
	if err := w.check(); err != nil {
		return Receipt{}, err
	}
	receipt, err := s.contend(ctx, w)
	err = application.Explain(err)
	s.metrics.Refused(err)
	return receipt, err
}

func (s *Service) try(ctx context.Context, w *write) (receipt Receipt, err error) {
	who := regular{w.Ref, w.Claim}
	at, err := s.passFirst(ctx, w, who)
	if err != nil || at.repeat != nil {
		return at.answer(err)
	}
	if at.waits {
		return Receipt{}, errReserved
	}
	if w.birth == nil {
		w.Ref = w.Pinned(at.Handle)
	}
	sandbox.JobOf(ctx).Begin(at.UserID)
	d, refused := w.prepare(ctx, at.Handle)
	if refused != nil {
		// The refusal can quote content, or be the doing of this same attempt's twin, so the earlier fences speak first.
		if at, err = store.Reading(ctx, s.store, w.pass); err != nil || at.repeat != nil {
			return at.answer(err)
		}
		return Receipt{}, refused
	}
	var result outcome
	if w.dryRun {
		result.Receipt = d.preview(at.Handle)
	} else {
		result, err = store.Writing(ctx, s.store, func(tx *store.Tx) (outcome, error) { return w.commit(tx, d) })
	}
	if d.settle != nil {
		d.settle(result, err)
	}
	if w.committed = result.fresh; result.fresh {
		s.metrics.Committed(result.ApplicationID, string(d.revision.Kind))
	}
	if result.fresh && w.live && result.at.Task == nil {
		s.regulars.keep(result.stamp, who, result.at)
	}
	if result.overtaken {
		err = errOvertaken
	}
	return result.Receipt, err
}

// passFirst checks the fences before the engine runs.
func (s *Service) passFirst(ctx context.Context, w *write, who regular) (passed, error) {
	if at, found := s.regulars.find(s.store, who); found && w.live {
		return passed{Handle: at}, nil
	}
	return store.Reading(ctx, s.store, w.pass)
}

func (p passed) answer(err error) (Receipt, error) {
	if err != nil {
		return Receipt{}, err
	}
	return *p.repeat, nil
}

// pass checks the fences that come before the engine. It writes nothing.
func (w *write) pass(tx *store.Tx) (at passed, err error) {
	if w.birth != nil {
		at.Handle, err = w.birth.enter(tx, w.Ref)
	} else {
		at.Handle, err = w.Enter(tx, w.Claim.Mode(), w.right)
	}
	if err != nil {
		return at, err
	}
	if err := w.Binding.checkIdentity(at.Handle); err != nil {
		return at, err
	}
	if at.repeat, err = w.findRepeat(tx, at.Handle); err != nil || at.repeat != nil {
		return at, err
	}
	if w.birth != nil {
		return at, w.birth.checkEmpty(at.Handle)
	}
	if at.passage, err = at.Pass(tx, w.Claim); err != nil {
		return at, err
	}
	at.waits = w.mustWait(tx, at.Content)
	return at, w.Binding.checkEngine(at.Handle)
}
