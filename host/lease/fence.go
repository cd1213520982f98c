package lease

import (
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
)

// Claim is the custody under which a write comes. The zero Claim is a one-shot command.
type Claim struct {
	// Generation is that of the exclusive lease, which the visit's admission holds.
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
	visitor Visitor
	shared  *SharedSession
	// lapsed is set when the row still names a holder whose lease has run out.
	lapsed bool
}

// Pass is the lease fence, for a visitor who entered in the same transaction.
func (v Visitor) Pass(tx *store.Tx, claim Claim) (Passage, error) {
	passage := Passage{visitor: v}
	if claim.SharedSession != "" {
		session, err := v.sharedSession(tx, claim.SharedSession)
		if err != nil {
			return passage, err
		}
		passage.shared = &session
	}
	if claim.Generation == 0 && !v.Content.Leased {
		return passage, nil
	}
	s := readState(tx, v.PageID)
	if claim.Generation != 0 {
		return passage, s.requireHolder(v.SessionID, int64(claim.Generation))
	}
	if s.live() && (v.Task == nil || s.sessionID != v.SessionID) {
		return passage, s.refuseOthers()
	}
	passage.lapsed = s.sessionID != "" && !s.live()
	return passage, nil
}

// Commit records the passage, in the transaction that checked it.
func (p Passage) Commit(tx *store.Tx) {
	if p.lapsed {
		// A new generation shuts the old holder out, whatever any clock says later.
		p.visitor.grant(tx, "")
	}
	if p.shared != nil {
		p.shared.touch(tx)
	}
}
