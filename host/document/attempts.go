package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

const (
	maxRetiredAttempts = 8
	// unchargedAttemptLifetime is how long an attempt is remembered when no revision pays for its row.
	unchargedAttemptLifetime = 30 * 24 * time.Hour
)

var attemptPattern = regexp.MustCompile(`^[A-Za-z0-9_.:-]{0,160}$`)

func (r *Request) checkAttemptID() error {
	if !attemptPattern.MatchString(r.Attempt) {
		return problem.BadRequest("an attempt's id must be at most 160 letters, digits and _ . : -")
	}
	return nil
}

// fingerprintOf identifies a change by everything that the caller chose.
func (r *Request) fingerprintOf(kind string, content ...string) string {
	if r.Rebase {
		kind += " rebased"
	}
	chosen := fmt.Appendf(nil, "%s %d %d %d %q %q", kind, r.Base, r.Epoch, r.Claim.Generation, r.Claim.SharedSession, content)
	return history.Digest(chosen)
}

type attempt struct {
	fingerprint string
	version     int64
	unchanged   bool
	// result is the engine's, when no revision keeps it.
	result string
}

// attemptOwner gives each task attempt ids of its own, apart from its person's.
func attemptOwner(at lease.Handle) string { return cmp.Or(at.TaskID(), at.UserID) }

// LastReceipt returns that of the latest version that a task wrote, or nil.
func LastReceipt(tx *store.Tx, at lease.Handle, taskID string) *Receipt {
	var request Request
	var version int64
	if !tx.Query(`SELECT attempt_id, version FROM attempts WHERE page_id = $1 AND actor_id = $2 AND NOT unchanged ORDER BY version DESC`, at.PageID, taskID).
		First(&request.Attempt, &version) {
		return nil
	}
	return new(request.receiptOf(tx, at, attempt{version: version}))
}

func findAttempt(tx *store.Tx, at lease.Handle, id string) (a attempt, found bool) {
	found = id != "" && tx.Query(`SELECT fingerprint, version, unchanged, result FROM attempts WHERE page_id = $1 AND actor_id = $2 AND attempt_id = $3`,
		at.PageID, attemptOwner(at), id).First(&a.fingerprint, &a.version, &a.unchanged, &a.result)
	return a, found
}

// repeat stops a change whose attempt has a receipt already.
type repeat struct{ receipt Receipt }

func (*repeat) Error() string { return "this attempt has committed before" }

// orRepeat gives a repeated attempt its first receipt, in place of the error that stopped it.
func orRepeat(receipt Receipt, err error) (Receipt, error) {
	if first, isRepeat := errors.AsType[*repeat](err); isRepeat {
		return first.receipt, nil
	}
	return receipt, err
}

// checkRepeat is the fence of attempt ids.
func (g *gate) checkRepeat(tx *store.Tx, at lease.Handle) error {
	known, found := findAttempt(tx, at, g.Attempt)
	switch {
	case found && known.fingerprint == g.fingerprint:
		return &repeat{g.receiptOf(tx, at, known)}
	case found:
		return problem.Conflict("conflict",
			"the attempt %s was already used for a different change; send this one with a new id", g.Attempt)
	case g.Claim.Generation != 0 && g.isRetired(tx, at):
		return problem.Conflict("attempt_retired", "the attempt %s was retired by reconcile; save again with a new id", g.Attempt)
	}
	return nil
}

func (r *Request) receiptOf(tx *store.Tx, at lease.Handle, made attempt) Receipt {
	revision, _ := history.Find(tx, at.PageID, made.version)
	if revision.Effects.Rebased && !made.unchanged {
		revision = revision.WithCommands(tx, at.PageID)
	}
	revision.Version, revision.AttemptID = made.version, r.Attempt
	if made.unchanged {
		revision.Effects = history.Effects{Result: []byte(made.result)}
	}
	receipt := newReceipt(at, revision)
	receipt.Unchanged = made.unchanged
	return receipt
}

func (g *gate) recordAttempt(tx *store.Tx, at lease.Handle, made attempt) {
	if g.Attempt != "" {
		tx.Exec(`INSERT INTO attempts (page_id, actor_id, attempt_id, fingerprint, version, unchanged, charged, created_at, result)
			VALUES ($1, $2, $3, $4, $5, $6, NOT $6, $7, $8)`,
			at.PageID, attemptOwner(at), g.Attempt, g.fingerprint, made.version, made.unchanged, tx.Now(), made.result)
	}
}

// ForgetAttempts deletes old attempts that made no revision, or whose revision was compacted away.
func ForgetAttempts(tx *store.Tx) {
	tx.Exec(`DELETE FROM attempts WHERE NOT charged AND created_at < $1`, tx.Now().Add(-unchargedAttemptLifetime))
}

// Outcome is what became of an attempt, and where the document stands now.
type Outcome struct {
	Receipt Receipt      `json:"receipt"`
	Head    lease.Number `json:"head"`
	Epoch   int64        `json:"epoch"`
}

// Outcome returns the receipt of one of the caller's own attempts.
func (s *Service) Outcome(ctx context.Context, ref lease.Ref, attemptID string) (Outcome, error) {
	return store.Reading(ctx, s.store, func(tx *store.Tx) (Outcome, error) {
		at, err := ref.Enter(tx, application.Closed, access.ReadPrivate)
		if err != nil {
			return Outcome{}, err
		}
		known, found := findAttempt(tx, at, attemptID)
		if !found {
			return Outcome{}, problem.NotFound("no attempt of yours with that id has committed on this page")
		}
		request := Request{Attempt: attemptID}
		return Outcome{request.receiptOf(tx, at, known), lease.Number(at.Content.Version), at.Content.Epoch}, nil
	})
}

var errUnconfirmed = problem.Conflict("unconfirmed", "this save is not proven to have committed, and cannot be ruled out; send nothing, and ask again later")

// Reconcile settles a save whose reply was lost. It returns the original
// receipt, or retires the attempt so that it can never commit and answers 410.
func (s *Service) Reconcile(ctx context.Context, r Request, snapshot Snapshot) (Receipt, error) {
	fingerprint := snapshot.fingerprint(r)
	receipt, err := store.Writing(ctx, s.store, func(tx *store.Tx) (*Receipt, error) {
		at, err := r.Enter(tx, application.Closed, access.Edit)
		if err != nil {
			return nil, err
		}
		if err := r.Binding.checkIdentity(at); err != nil {
			return nil, err
		}
		known, found := findAttempt(tx, at, r.Attempt)
		if found && known.fingerprint == fingerprint {
			return new(r.receiptOf(tx, at, known)), nil
		}
		successor, _ := history.After(tx, at.PageID, r.Base)
		sameSnapshot := successor.Fingerprint == fingerprint
		if r.Attempt == "" && sameSnapshot {
			return new(newReceipt(at, successor)), nil
		}
		// A version saved without an id, or compacted away, may or may not be this attempt.
		compacted := successor.Version != 0 && !successor.Follows(r.Base)
		if found || r.Attempt == "" || sameSnapshot && successor.AttemptID == "" || compacted {
			return nil, errUnconfirmed
		}
		return nil, r.retire(tx, at)
	})
	if err != nil {
		return Receipt{}, err
	}
	if receipt == nil {
		return Receipt{}, problem.New(http.StatusGone, "attempt_retired",
			"this save did not commit, and now never will; capture the document again and save with a new attemptId")
	}
	return *receipt, nil
}

func (r *Request) isRetired(tx *store.Tx, at lease.Handle) bool {
	return tx.Query(`SELECT 1 FROM retired_attempts WHERE page_id = $1 AND session_id = $2 AND attempt_id = $3`, at.PageID, at.SessionID, r.Attempt).Exists()
}

// retire is for the live holder alone, since nobody else could still publish the attempt.
func (r *Request) retire(tx *store.Tx, at lease.Handle) error {
	if r.isRetired(tx, at) {
		return nil
	}
	if _, err := at.Pass(tx, r.Claim); err != nil {
		return errUnconfirmed
	}
	// The lease and base fences refuse these for good, so their rows can go.
	tx.Exec(`DELETE FROM retired_attempts WHERE page_id = $1 AND (generation <> $2 OR base_version < $3)`, at.PageID, r.Claim.Generation, at.Content.Version)
	var count int
	tx.Query(`SELECT COUNT(*) FROM retired_attempts WHERE page_id = $1`, at.PageID).First(&count)
	if count >= maxRetiredAttempts {
		return errUnconfirmed
	}
	tx.Exec(`INSERT INTO retired_attempts (page_id, session_id, attempt_id, generation, base_version) VALUES ($1, $2, $3, $4, $5)`,
		at.PageID, at.SessionID, r.Attempt, r.Claim.Generation, r.Base)
	return nil
}
