package lease

import (
	"context"
	"errors"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
)

// Keeper moves the exclusive lease between admissions.
type Keeper struct {
	store *store.Store
	*Traffic
}

// NewKeeper returns a Keeper.
func NewKeeper(s *store.Store) *Keeper { return &Keeper{store: s, Traffic: newTraffic()} }

// change runs one move of the lease, and returns the status after it.
func (k *Keeper) change(
	ctx context.Context, ref Ref, mode application.Mode, move func(*store.Tx, Handle, state) error,
) (Status, error) {
	return store.Writing(ctx, k.store, func(tx *store.Tx) (Status, error) {
		handle, err := ref.Enter(tx, mode, access.Edit)
		if err != nil {
			return Status{}, err
		}
		if err := move(tx, handle, readState(tx, handle.PageID)); err != nil {
			return Status{}, err
		}
		return handle.Status(tx), nil
	})
}

var errOwnHolderBusy = errors.New("the caller's other admission is not done")

// Acquire takes the lease if it is free. A person also takes it from their own
// admission whose event stream has closed, once that one's last save has landed.
func (k *Keeper) Acquire(ctx context.Context, ref Ref) (Status, error) {
	var ownHolder string
	attempt := func(patient bool) (Status, error) {
		return k.change(ctx, ref, application.Open, func(tx *store.Tx, h Handle, s state) error {
			if s.heldBy(h.SessionID) {
				h.renew(tx)
				return nil
			}
			own := s.live() && s.holder.ActorID == h.UserID && h.Task == nil
			if own && patient && k.mayBeLeaving(s.secretHash, s.abandoned) {
				ownHolder = s.secretHash
				return errOwnHolderBusy
			}
			if s.live() && (!own || !s.abandoned) {
				return s.refuseOthers()
			}
			generation := h.grant(tx, h.SessionID)
			h.Record(tx, "lease.acquired", audit.Detail{"generation": generation})
			return nil
		})
	}
	status, err := attempt(true)
	if !errors.Is(err, errOwnHolderBusy) {
		return status, err
	}
	if k.awaitStreamEnd(ctx, ownHolder) {
		k.awaitWrites(ctx, ownHolder)
	}
	return attempt(false)
}

// grant starts the next generation, and returns it.
func (h Handle) grant(tx *store.Tx, sessionID string) int64 {
	generation := readState(tx, h.PageID).generation + 1
	tx.Exec(`INSERT INTO leases (page_id, generation, session_id, renewed_at, abandoned) VALUES ($1, $2, $3, $4, FALSE)
		ON CONFLICT (page_id) DO UPDATE SET generation = $2, session_id = $3, renewed_at = $4, abandoned = FALSE`,
		h.PageID, generation, sessionID, tx.LeaseTime())
	tx.Exec(`DELETE FROM handoff_requests WHERE page_id = $1`, h.PageID)
	tx.Announce(h.PageID, "")
	return generation
}

func (h Handle) renew(tx *store.Tx) {
	tx.Exec(`UPDATE leases SET renewed_at = $2, abandoned = FALSE WHERE page_id = $1`, h.PageID, tx.LeaseTime())
}

// Prolong extends the lease under a write of its holder's, who may have closed their event stream.
func (h Handle) Prolong(tx *store.Tx, generation Number) {
	if readState(tx, h.PageID).requireHolder(h.SessionID, int64(generation)) == nil {
		tx.Exec(`UPDATE leases SET renewed_at = $2 WHERE page_id = $1`, h.PageID, tx.LeaseTime())
	}
}

// Renew extends the holder's lease. One that has lapsed stays lapsed.
func (k *Keeper) Renew(ctx context.Context, ref Ref, generation Number) (Status, error) {
	return k.change(ctx, ref, application.Draining, func(tx *store.Tx, h Handle, s state) error {
		if err := s.requireHolder(h.SessionID, int64(generation)); err != nil {
			return err
		}
		h.renew(tx)
		return nil
	})
}

// Release frees the lease, after any save of this admission that has already begun to arrive.
func (k *Keeper) Release(ctx context.Context, ref Ref, generation Number) (Status, error) {
	k.awaitWrites(ctx, access.HashSecret(ref.Admission))
	return k.change(context.WithoutCancel(ctx), ref, application.Closed, func(tx *store.Tx, h Handle, s state) error {
		if err := s.requireHolder(h.SessionID, int64(generation)); err != nil {
			return err
		}
		tx.Exec(`UPDATE leases SET session_id = '' WHERE page_id = $1`, h.PageID)
		tx.Announce(h.PageID, "")
		return nil
	})
}

// ReleaseAll frees every lease without asking its holder, for a development host between two builds.
func ReleaseAll(tx *store.Tx) { tx.Exec(`UPDATE leases SET session_id = ''`) }

// Abandon notes that the holder's event stream has closed. The lease runs on, in case the stream returns.
func (k *Keeper) Abandon(ctx context.Context, h Handle) error {
	return k.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		tx.Exec(`UPDATE leases SET abandoned = TRUE WHERE page_id = $1 AND session_id = $2`, h.PageID, h.SessionID)
		return nil
	})
}

// HandoffTicket is the answer to a request for the lease.
type HandoffTicket struct {
	RequestID  string `json:"request_id"`
	Generation Number `json:"generation"`
}

// RequestHandoff asks the holder for the lease. Asking again finds the same request.
func (r Ref) RequestHandoff(tx *store.Tx) (HandoffTicket, error) {
	handle, err := r.Enter(tx, application.Open, access.Edit)
	if err != nil {
		return HandoffTicket{}, err
	}
	s := readState(tx, handle.PageID)
	if !s.live() || s.sessionID == handle.SessionID {
		return HandoffTicket{}, problem.Conflict("no_other_holder", "nobody else holds the lease; acquire it instead")
	}
	if s.holder.Kind == agent {
		return HandoffTicket{}, s.refuseOthers()
	}
	ticket := HandoffTicket{RequestID: store.NewID("hr"), Generation: Number(s.generation)}
	if !tx.Query(`SELECT id FROM handoff_requests WHERE session_id = $1`, handle.SessionID).First(&ticket.RequestID) {
		tx.Exec(`INSERT INTO handoff_requests (id, page_id, session_id, created_at) VALUES ($1, $2, $3, $4)`,
			ticket.RequestID, handle.PageID, handle.SessionID, tx.Now())
		tx.Announce(handle.PageID, "")
	}
	return ticket, nil
}

// Handoff gives the lease, as a new generation, to an admission that asked for it.
func (k *Keeper) Handoff(ctx context.Context, ref Ref, generation Number, requestID string) (Status, error) {
	k.awaitWrites(ctx, access.HashSecret(ref.Admission))
	return k.change(ctx, ref, application.Open, func(tx *store.Tx, h Handle, s state) error {
		if err := s.requireHolder(h.SessionID, int64(generation)); err != nil {
			return err
		}
		var sessionID, userID string
		if !tx.Query(`SELECT s.id, u.id FROM `+liveRequests+` AND r.id = $3`,
			h.PageID, tx.Now(), requestID).First(&sessionID, &userID) {
			return problem.Conflict("no_such_request", "that handoff request is not open")
		}
		next := h.grant(tx, sessionID)
		h.Record(tx, "lease.handed_off", audit.Detail{"generation": next, "to": userID})
		return nil
	})
}
