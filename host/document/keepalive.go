package document

import (
	"context"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// renewalInterval is short because a write may come near the end of its lease.
const renewalInterval = time.Second

// keepAlive renews a write's lease and reservation until stop returns, so that neither runs out under a slow engine.
func (s *Service) keepAlive(ctx context.Context, w *write) (stop func()) {
	if w.Claim.Generation == 0 && w.reservation == "" {
		return func() {}
	}
	ref, claim, reservation, reservedPage := w.Ref, w.Claim, w.reservation, w.reservedPage
	renew := func(tx *store.Tx) error {
		at, err := ref.Enter(tx, claim.Mode(), access.Reach)
		if err != nil {
			return err
		}
		if claim.Generation != 0 {
			at.Prolong(tx, claim.Generation)
		}
		if reservation != "" {
			tx.Exec(`UPDATE documents SET reserved_until = $3 WHERE page_id = $1 AND reserved_by = $2 AND reserved_until <> 0`,
				reservedPage, reservation, tx.LeaseTime().Add(maxReservation))
		}
		return nil
	}
	return clock.Repeat(renewalInterval, renewalInterval, func() {
		_ = s.store.Write(ctx, renew) // The commit gives the refusal, if one is due.
	})
}
