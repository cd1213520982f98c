package document

import (
	"cmp"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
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
	// Rebase asks for an edit to be rewritten for the head, if Base is older.
	Rebase bool
	// ReadSet, when it is not nil, lets Base lag as a shared session's may, as long as none of these parts has changed.
	ReadSet []Read
	// Binding, when it is given, must describe the document.
	Binding *Binding
}

// mayLag reports whether what others did since the request's base is compared, in place of the base itself.
func (r *Request) mayLag() bool { return r.Claim.SharedSession != "" || r.ReadSet != nil || r.Rebase }

// session is the writer whose edits never conflict with each other. A one-shot command has none.
func (r *Request) session(at lease.Handle) string { return cmp.Or(r.Claim.SharedSession, at.SessionID) }

// requireBase refuses a write under a lease or session that does not say which version it was made on.
func (r *Request) requireBase() error {
	if r.Claim != (lease.Claim{}) && r.Base == 0 {
		return problem.BadRequest("a write under a lease or editor session must name its base version")
	}
	return nil
}

// checkBase is the base-version fence.
func (r *Request) checkBase(content page.Content) error {
	head := content.Version
	switch {
	case r.Epoch != 0 && r.Epoch != content.Epoch:
		return outdated(head, "the document has been upgraded, or restored from a backup, since you read it")
	case r.Base == 0 || r.Base == head:
		return nil
	case !r.mayLag() || r.Base > head:
		return outdated(head, "conflict: this change is based on version %d, but the document is at version %d", r.Base, head)
	}
	return nil
}

// anyCommand is the right of a gate for commands. Which right each needs is known only with the manifest.
const anyCommand access.Right = 0

// gate is the fences that come before the engine: mode, authority, repeat and lease.
type gate struct {
	Request
	mode  application.Mode
	right access.Right
	// needsLease is set for a change that must not pass a holder of the lease.
	needsLease bool
	// fingerprint tells a true repeat from another change under the same attempt id.
	fingerprint string
}

// gateFor is the gate of a change that makes no version, and so needs no lease.
func gateFor(ref lease.Ref, mode application.Mode, right access.Right) *gate {
	return &gate{Request: Request{Ref: ref}, mode: mode, right: right}
}

// leaseGate is the gate of a change that comes under the request's claim.
func (r Request) leaseGate(right access.Right, fingerprint string) *gate {
	return &gate{Request: r, mode: r.Claim.Mode(), right: right, needsLease: true, fingerprint: fingerprint}
}

// passed is a change that may go on.
type passed struct {
	lease.Handle
	passage lease.Passage
}

func (p passed) Sender() string { return p.UserID }

// check writes nothing. From then on the gate names the page that it found, whatever becomes of its slug.
func (g *gate) check(tx *store.Tx) (at passed, err error) {
	at.Handle, err = g.enter(tx)
	if err != nil {
		return at, err
	}
	g.Ref = g.Pinned(at.Handle)
	if err := g.Binding.checkIdentity(at.Handle); err != nil {
		return at, err
	}
	if err := g.checkRepeat(tx, at.Handle); err != nil {
		return at, err
	}
	if g.needsLease {
		at.passage, err = at.Pass(tx, g.Claim)
	}
	return at, cmp.Or(err, g.Binding.checkEngine(at.Handle))
}

func (g *gate) enter(tx *store.Tx) (lease.Handle, error) {
	if g.right != anyCommand {
		return g.Enter(tx, g.mode, g.right)
	}
	at, err := g.Enter(tx, g.mode, access.Reach)
	if err != nil || at.Can(access.Approve) || at.Can(access.Run) {
		return at, err
	}
	return at, at.Require(access.Edit)
}

var errGoverned = problem.Conflict("governed",
	"this document is governed: it changes only by its application's commands, and by upgrades")
