package agent

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// maxRequests is how many changes one task may try, applied or proposed.
const maxRequests = 64

var requestPattern = regexp.MustCompile(`^[A-Za-z0-9_.:-]{1,128}$`)

// Once counts a change against the task's limit, and makes sure that repeating it never runs the engine again.
// Change itself finds an earlier receipt or proposal; an earlier refusal by the engine is kept here.
func (r *Run) Once(id string, request any, change func() (any, error)) (any, error) {
	if !requestPattern.MatchString(id) {
		return nil, problem.BadRequest("the request's id must be 1 to 128 letters, digits and _ . : -")
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	isNew, err := store.Writing(r, r.Store, func(tx *store.Tx) (bool, error) { return r.admit(tx, id, history.Digest(encoded)) })
	if err != nil {
		return nil, err
	}
	result, err := change()
	refusal := problem.Of(err)
	if refusal == nil || !isNew {
		return result, err
	}
	// The refusal stands even if it cannot be noted.
	_ = r.Store.Write(context.WithoutCancel(r), func(tx *store.Tx) error {
		if cameBeforeEngine(refusal) {
			tx.Exec(`DELETE FROM task_requests WHERE task_id = $1 AND request_id = $2`, r.task.ID, id)
		} else {
			tx.Exec(`UPDATE task_requests SET refusal = $3 WHERE task_id = $1 AND request_id = $2`, r.task.ID, id, store.JSON{Of: refusal})
		}
		return nil
	})
	return nil, err
}

func cameBeforeEngine(refusal *problem.Problem) bool {
	return refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusServiceUnavailable || refusal.Status == http.StatusTooManyRequests ||
		slices.Contains([]string{lease.Held, lease.Stale, "unknown_command"}, refusal.Code)
}

func (r *Run) admit(tx *store.Tx, id, fingerprint string) (isNew bool, err error) {
	if _, err := r.Ref.Enter(tx, application.Closed, access.Edit); err != nil {
		return false, err
	}
	var known string
	var refusal *problem.Problem
	var count int
	switch {
	case !tx.Query(`SELECT fingerprint, refusal FROM task_requests WHERE task_id = $1 AND request_id = $2`, r.task.ID, id).First(&known, store.JSON{Of: &refusal}):
	case known != fingerprint:
		return false, problem.Conflict("conflict", "the request id %s was already used for a different change", id)
	case refusal != nil:
		return false, refusal
	default:
		return false, nil
	}
	tx.Query(`SELECT COUNT(*) FROM task_requests WHERE task_id = $1`, r.task.ID).First(&count)
	if count >= maxRequests {
		return false, problem.New(http.StatusTooManyRequests, "too_many_attempts", "this task has made its limit of %d changes", maxRequests)
	}
	tx.Exec(`INSERT INTO task_requests (task_id, request_id, fingerprint) VALUES ($1, $2, $3)`, r.task.ID, id, fingerprint)
	return true, nil
}
