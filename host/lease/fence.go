package lease

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
)

// Claim is the custody under which a write comes. The zero Claim is a one-shot command.
type Claim struct {
	// Generation is that of the exclusive lease, which the caller's admission holds.
	Generation    Number
	SharedSession string
}

// Mode is the least that the application must allow: a drain lets editors finish, but nobody start.
func (c Claim) Mode() application.Mode {
	if c == (Claim{}) {
		return application.Open
	}
	return application.Draining
}

// Passage is a write that the fence has let through.
type Passage struct {
	handle Handle
	shared *SharedSession
	// lapsed is set when the row still names a holder whose lease has run out.
	lapsed bool
}

// Pass is the lease fence, for a handle from the same transaction.
func (h Handle) Pass(tx *store.Tx, claim Claim) (Passage, error) {
	passage := Passage{handle: h}
	// Someone who may only approve or run sends one-shot commands.
	if claim != (Claim{}) && !h.Can(access.Edit) {
		return passage, h.Require(access.Edit)
	}
	if claim.SharedSession != "" {
		session, err := h.sharedSession(tx, claim.SharedSession)
		if err != nil {
			return passage, err
		}
		passage.shared = &session
	}
	if claim.Generation == 0 && !h.Content.Leased {
		return passage, nil
	}
	s := readState(tx, h.PageID)
	if claim.Generation != 0 {
		return passage, s.requireHolder(h.SessionID, int64(claim.Generation))
	}
	if s.live() && (h.Task == nil || s.sessionID != h.SessionID) {
		return passage, s.refuseOthers()
	}
	passage.lapsed = s.sessionID != "" && !s.live()
	return passage, nil
}

// Commit records the passage, in the transaction that checked it.
func (p Passage) Commit(tx *store.Tx) {
	if p.lapsed {
		// A new generation shuts the old holder out, whatever any clock says later.
		p.handle.grant(tx, "")
	}
	if p.shared != nil {
		p.shared.touch(tx)
	}
}
