package routine

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	maxInFlight    = 16
	attemptTimeout = 15 * time.Second
	// claimFor keeps others off a run that is being sent. After a crash, it is when the run is sent again.
	claimFor = time.Minute
)

// pauses come between attempts. They add up to under an hour, since a late click can do more harm than a lost one.
var pauses = []time.Duration{5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute}

var withoutRedirects = &http.Client{
	Timeout:       attemptTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Deliver sends runs as they fall due until ctx ends, looking at least once in each interval.
// Each is sent at least once. When one fails for good, gaveUp runs in the transaction that records it.
func (s *Service) Deliver(ctx context.Context, interval time.Duration, gaveUp func(*store.Tx, Run)) {
	notices := s.store.Listen(outboxTopic)
	defer notices.Close()
	var senders sync.WaitGroup
	defer senders.Wait()
	slots := make(chan struct{}, maxInFlight)
	for {
		due, err := s.claim(ctx, maxInFlight-len(slots))
		s.report(ctx, err)
		for _, run := range due {
			slots <- struct{}{}
			senders.Go(func() {
				status, failure := s.post(ctx, run)
				if <-slots; ctx.Err() == nil {
					s.report(ctx, s.store.Write(ctx, func(tx *store.Tx) error { return run.settle(tx, status, failure, gaveUp) }))
				}
			})
		}
		select {
		case <-notices.Ready:
			notices.Take()
		case <-time.After(interval):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Service) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.log.Error("working on the outbox failed", "error", err)
	}
}

// claim looks before it writes, so that an idle outbox never takes the writer.
func (s *Service) claim(ctx context.Context, most int) ([]Run, error) {
	find := func(tx *store.Tx) []Run {
		return runs(tx, `r.next_attempt_at <> 0 AND r.next_attempt_at <= $1 ORDER BY r.next_attempt_at LIMIT $2`, tx.Now(), most)
	}
	if due, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]Run, error) { return find(tx), nil }); len(due) == 0 {
		return nil, err
	}
	return store.Writing(ctx, s.store, func(tx *store.Tx) (claimed []Run, _ error) {
		for _, run := range find(tx) {
			won := tx.Change(`UPDATE routine_runs SET attempts = attempts + 1, next_attempt_at = $3
				WHERE id = $1 AND attempts = $2`, run.ID, run.Attempts, tx.Now().Add(claimFor))
			if won > 0 {
				run.Attempts++
				claimed = append(claimed, run)
			}
		}
		return claimed, nil
	})
}

// delivery is the body of a request.
type delivery struct {
	ID          string     `json:"id"`
	CreatedAt   clock.Time `json:"created_at"`
	WorkspaceID string     `json:"workspace_id"`
	ActorID     string     `json:"actor_id"`
	Message
	Token string `json:"token,omitempty"`
}

// post makes one attempt, signed as Standard Webhooks asks. Its failure is for a page's readers, so it names no address.
func (s *Service) post(ctx context.Context, run Run) (status int, failure string) {
	if run.RoutineID == "" {
		return 0, "the routine or the page no longer exists"
	}
	sent := delivery{ID: run.ID, CreatedAt: run.CreatedAt, WorkspaceID: run.WorkspaceID, ActorID: run.ActorID, Message: run.Message}
	if len(run.Produces) > 0 {
		sent.Token = s.token(run)
	} else if run.Task != nil {
		sent.Token = s.TaskToken(run.Task.ID)
	}
	response, err := s.send(ctx, run, sent)
	if wrapped, ok := errors.AsType[*url.Error](err); ok && wrapped.Timeout() {
		return 0, fmt.Sprintf("the receiver gave no answer within %s", attemptTimeout)
	} else if err != nil {
		s.log.Warn("a routine could not be reached", "routine", run.Routine, "run", run.ID, "error", errors.Unwrap(err))
		return 0, "the receiver could not be reached; the host's log has the cause"
	}
	defer response.Body.Close()
	switch status = response.StatusCode; status / 100 {
	case 2:
		return status, ""
	case 3:
		return status, fmt.Sprintf("the receiver answered %d, and redirects are not followed", status)
	}
	return status, fmt.Sprintf("the receiver answered %d", status)
}

func (s *Service) send(ctx context.Context, run Run, sent delivery) (*http.Response, error) {
	body, err := json.Marshal(sent)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, run.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	seconds := strconv.FormatInt(int64(s.store.Now())/1000, 10)
	signature := sign(s.signingKey(run.salt), run.ID+"."+seconds+"."+string(body))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Crafthost"},
		"Webhook-Id": {run.ID}, "Webhook-Timestamp": {seconds}, "Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(signature)},
	}
	return withoutRedirects.Do(request)
}

func (r Run) settle(tx *store.Tx, status int, failure string, gaveUp func(*store.Tx, Run)) error {
	r.State, r.LastError, r.NextAttemptAt, r.FinishedAt = Delivered, failure, 0, tx.Now()
	passing := status == 0 && r.RoutineID != "" || status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	if passing && r.Attempts <= len(pauses) {
		r.State, r.NextAttemptAt, r.FinishedAt = Pending, tx.Now().Add(pauses[r.Attempts-1]), 0
	} else if failure != "" {
		r.State = Failed
	}
	tx.Announce(outboxTopic, "")
	noted := tx.Change(`UPDATE routine_runs
		SET state = $3, next_attempt_at = $4, finished_at = $5, last_status = $6, last_error = $7
		WHERE id = $1 AND attempts = $2`,
		r.ID, r.Attempts, r.State, r.NextAttemptAt, r.FinishedAt, status, failure)
	if noted == 0 || r.State == Pending {
		return nil
	}
	audit.Record(tx, audit.Source{WorkspaceID: r.WorkspaceID, PageID: r.PageID, ActorID: audit.System}, "routine."+r.State,
		audit.Detail{"run_id": r.ID, "routine": r.Routine, "attempts": r.Attempts, "status": status})
	if r.State == Failed {
		gaveUp(tx, r)
	}
	return nil
}
