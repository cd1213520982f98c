package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// A write is worked out on one version and committed on the next, so another host's write, or a whole-document
// change, can overtake it. It then reserves the next version and starts over, which keeps a slow write
// from losing for ever to a stream of quick ones. A reservation only decides who waits; safety rests on the head.

const (
	// maxContention bounds how long a write goes on starting over, after minTries. It outlasts another write's slow tries.
	maxContention = 10 * time.Minute
	minTries      = 4
	// A reservation lasts for twice the try that was overtaken, within these bounds, and is renewed under a longer try.
	minReservation, maxReservation = 250 * time.Millisecond, 20 * time.Second
	maxPause                       = 20 * time.Millisecond
)

var errOvertaken = problem.Conflict(preconditionFailed, "the document changed while this was being worked out; send it again").
	With("snapshot_required", false).With("conflicts", []Conflict{})

var errReserved = fmt.Errorf("the next version is reserved: %w", errOvertaken)

// reservation is a write's hold on the next version. It has an id once the write has been overtaken.
type reservation struct {
	id, pageID string
	// tried is when the latest try began.
	tried time.Time
}

// contend tries a write until nothing overtakes it.
func (s *Service) contend(ctx context.Context, w *write, try func() (outcome, error)) (result outcome, err error) {
	started := time.Now()
	for pause, tries := time.Millisecond, 1; ; tries++ {
		w.tried = time.Now()
		stopRenewing := s.keepAlive(ctx, w)
		result, err = try()
		stopRenewing()
		if !errors.Is(err, errOvertaken) || tries >= minTries && time.Since(started) > maxContention {
			break
		}
		if errors.Is(err, errReserved) {
			time.Sleep(rand.N(pause))
			pause = min(2*pause, maxPause)
		}
	}
	if w.id != "" && (err != nil || !result.fresh) {
		// If this fails, the reservation runs out by itself.
		_ = s.store.Write(context.WithoutCancel(ctx), w.release)
	}
	return result, err
}

// mustWait reports whether another write has reserved the next version.
func (r *reservation) mustWait(tx *store.Tx, content page.Content) bool {
	if content.ReservedUntil == 0 || content.ReservedBy == r.id {
		return false
	}
	left := content.ReservedUntil.Sub(tx.LeaseTime())
	return left > 0 && left <= maxReservation
}

func (r *reservation) reserve(tx *store.Tx, pageID string) {
	// The id stays, because this may be undone and run again while the write's earlier reservation stands.
	r.id, r.pageID = cmp.Or(r.id, store.NewID("rs")), pageID
	length := min(minReservation+2*time.Since(r.tried), maxReservation)
	tx.Exec(`UPDATE documents SET reserved_by = $2, reserved_until = $3 WHERE page_id = $1`,
		pageID, r.id, tx.LeaseTime().Add(length))
}

func (r *reservation) renew(tx *store.Tx) {
	tx.Exec(`UPDATE documents SET reserved_until = $3 WHERE page_id = $1 AND reserved_by = $2 AND reserved_until <> 0`,
		r.pageID, r.id, tx.LeaseTime().Add(maxReservation))
}

func (r *reservation) release(tx *store.Tx) error {
	tx.Exec(`UPDATE documents SET reserved_until = 0 WHERE page_id = $1 AND reserved_by = $2`, r.pageID, r.id)
	return nil
}

// renewalInterval is short because a write may come near the end of its lease.
const renewalInterval = time.Second

// keepAlive renews a write's lease and reservation until stop returns, so that neither runs out under a slow engine.
func (s *Service) keepAlive(ctx context.Context, w *write) (stop func()) {
	ref, claim, reserved := w.Ref, w.Claim, w.reservation
	if claim.Generation == 0 && reserved.id == "" {
		return func() {}
	}
	renew := func(tx *store.Tx) error {
		at, err := ref.Enter(tx, claim.Mode(), access.Reach)
		if err != nil {
			return err
		}
		if claim.Generation != 0 {
			at.Prolong(tx, claim.Generation)
		}
		if reserved.id != "" {
			reserved.renew(tx)
		}
		return nil
	}
	return clock.Repeat(renewalInterval, renewalInterval, func() {
		_ = s.store.Write(ctx, renew) // The commit gives the refusal, if one is due.
	})
}
