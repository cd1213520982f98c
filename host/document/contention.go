package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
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

// contend tries a write until nothing overtakes it.
func (s *Service) contend(ctx context.Context, w *write) (receipt Receipt, err error) {
	started := time.Now()
	for pause, tries := time.Millisecond, 1; ; tries++ {
		w.tried = time.Now()
		stopRenewing := s.keepAlive(ctx, w)
		err = sandbox.UntilRoom(func() (err error) {
			receipt, err = s.try(ctx, w)
			return err
		})
		stopRenewing()
		if !errors.Is(err, errOvertaken) || tries >= minTries && time.Since(started) > maxContention {
			break
		}
		if errors.Is(err, errReserved) {
			time.Sleep(rand.N(pause))
			pause = min(2*pause, maxPause)
		}
	}
	if w.reservation != "" && !w.committed {
		// If this fails, the reservation runs out by itself.
		_ = s.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
			tx.Exec(`UPDATE documents SET reserved_until = 0 WHERE page_id = $1 AND reserved_by = $2`, w.reservedPage, w.reservation)
			return nil
		})
	}
	return receipt, err
}

// mustWait reports whether another write has reserved the next version.
func (w *write) mustWait(tx *store.Tx, content page.Content) bool {
	if content.ReservedUntil == 0 || content.ReservedBy == w.reservation {
		return false
	}
	left := content.ReservedUntil.Sub(tx.LeaseTime())
	return left > 0 && left <= maxReservation
}

func (w *write) reserve(tx *store.Tx, pageID string) {
	// The name stays, because this may be undone and run again while the write's earlier reservation stands.
	w.reservation, w.reservedPage = cmp.Or(w.reservation, store.NewID("rs")), pageID
	tx.Exec(`UPDATE documents SET reserved_by = $2, reserved_until = $3 WHERE page_id = $1`,
		pageID, w.reservation, tx.LeaseTime().Add(min(minReservation+2*time.Since(w.tried), maxReservation)))
}
