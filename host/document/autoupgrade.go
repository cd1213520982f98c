package document

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

const (
	// recheckAfter is how long a held upgrade rests before an edit, or a failure, earns it another try.
	recheckAfter = time.Hour
	maxHeldNotes = 50
)

var (
	errDiffers = errors.New("the upgrade would make a difference")
	errInUse   = problem.Conflict(reasonInUse, "the document is in use, or its upgrade is no longer due")
)

// UpgradePending moves each document to the package that came with this release, if nobody
// is using it and nothing would differ. It holds the others for a person to decide.
func (s *Service) UpgradePending(ctx context.Context) error {
	pending, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]PendingUpgrade, error) { return findPending(tx, `TRUE`), nil })
	if err != nil {
		return err
	}
	var failures error
	for _, u := range pending {
		if u.due(s.store.Now().Sub(u.checkedAt)) && ctx.Err() == nil {
			failures = errors.Join(failures, s.upgradeIfSame(ctx, u))
		}
	}
	return failures
}

func (u *PendingUpgrade) due(sinceCheck time.Duration) bool {
	mayDifferNow := u.checked != u.head || u.Failure != ""
	return !u.restored && !u.inUse && mayDifferNow && sinceCheck >= recheckAfter
}

func (s *Service) upgradeIfSame(ctx context.Context, u PendingUpgrade) error {
	u.Failure, u.Notes = "", nil
	w := upgradeOf(lease.Ref{Caller: access.HostCaller(u.workspaceID), Page: "@" + u.PageID})
	// A document that is edited meanwhile is in use, and its people must not wait for this.
	w.Base = u.head
	_, err := s.run(ctx, w, func(ctx context.Context, at lease.Handle) (*draft, error) {
		d, err := s.draftUpgrade(ctx, at, u.Pin)
		if err != nil || d.revision == nil {
			return d, err
		}
		// Nobody has asked for this document, so its instance is not kept open.
		d.whole.instance.Close()
		d.whole = nil
		u.Notes = differences(d.revision.Effects.Notes)
		if len(u.Notes) > 0 {
			return nil, errDiffers
		}
		d.alongside = u.requireStillDue
		return d, nil
	})
	refusal := problem.Of(err)
	switch {
	case errors.Is(err, errDiffers):
		return s.hold(ctx, u)
	case refusal == nil:
		return err
	case mayPass(refusal):
		return nil
	}
	u.Failure = refusal.Message
	return s.hold(ctx, u)
}

// mayPass reports whether a refusal is about the moment, and not about the document.
func mayPass(refusal *problem.Problem) bool {
	switch refusal.Status {
	case http.StatusNotFound, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return refusal.Status == http.StatusServiceUnavailable && refusal.Code != "package_damaged"
}

func (u *PendingUpgrade) requireStillDue(tx *store.Tx, _ lease.Handle) error {
	for _, now := range findPending(tx, `d.page_id = $2`, u.PageID) {
		if now.Pin == u.Pin && !now.inUse {
			return nil
		}
	}
	return errInUse
}

func (s *Service) hold(ctx context.Context, u PendingUpgrade) error {
	if len(u.Notes) > maxHeldNotes {
		u.Notes = append(u.Notes[:maxHeldNotes], abi.Note{Kind: abi.NoteDiffers, Message: "and more"})
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM held_upgrades WHERE page_id = $1`, u.PageID)
		if tx.Query(`SELECT 1 FROM pages WHERE id = $1`, u.PageID).Exists() {
			tx.Exec(`INSERT INTO held_upgrades (page_id, pin, version, checked_at, failure, notes) VALUES ($1, $2, $3, $4, $5, $6)`,
				u.PageID, u.Pin, u.head, tx.Now(), u.Failure, store.JSON{Of: u.Notes})
		}
		return nil
	})
}
