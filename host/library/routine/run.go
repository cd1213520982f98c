package routine

import (
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	// Memory is how long an idempotency key is remembered, and how long a run's token works.
	Memory  = 24 * time.Hour
	keptFor = 7 * 24 * time.Hour

	outboxTopic = "outbox"
	tokenPrefix = "crafthost_"
)

// The states of a run.
const (
	Pending   = "pending"
	Delivered = "delivered"
	Failed    = "failed"
)

// Message is why a routine runs. It never holds a panel's data, which could have been written to mislead.
type Message struct {
	Routine  string                     `json:"routine"`
	Cause    string                     `json:"cause" jsonschema:"action, wake, refresh, failure or task"`
	Page     string                     `json:"page"`
	Panel    string                     `json:"panel"`
	Action   string                     `json:"action,omitempty"`
	Inputs   map[string]json.RawMessage `json:"inputs,omitempty"`
	Reason   string                     `json:"reason,omitempty" jsonschema:"the gate's condition, the refresh event or the lapse"`
	Produces []string                   `json:"produces,omitempty" jsonschema:"the panels that this run may push to"`
	Task     *Task                      `json:"task,omitempty"`
}

// Task is an agent's work, for the routine that it is registered with. The delivery's token is the task's credential.
type Task struct {
	ID          string `json:"id"`
	Agent       string `json:"agent"`
	Instruction string `json:"instruction,omitempty"`
}

// TaskToken returns a task's credential, so that the outbox need not store it.
func (s *Service) TaskToken(taskID string) string {
	return tokenPrefix + "task_" + hex.EncodeToString(s.Seal("task", taskID))
}

// Run is one call of a routine, and how its delivery stands.
type Run struct {
	ID string `json:"id"`
	Message
	ActorID       string     `json:"actor_id"`
	State         string     `json:"state" jsonschema:"pending, delivered or failed"`
	Attempts      int        `json:"attempts"`
	CreatedAt     clock.Time `json:"created_at"`
	NextAttemptAt clock.Time `json:"next_attempt_at,omitempty"`
	FinishedAt    clock.Time `json:"finished_at,omitempty"`
	LastStatus    int        `json:"last_status,omitempty" jsonschema:"the receiver's latest answer"`
	LastError     string     `json:"last_error,omitempty"`

	WorkspaceID string `json:"-"`
	PageID      string `json:"-"`
	// PanelID and RoutineID are empty once those are gone. CrewID is the panel's.
	PanelID   string `json:"-"`
	RoutineID string `json:"-"`
	CrewID    string `json:"-"`
	// Trigger names what started the run, within its page.
	Trigger        string `json:"-"`
	IdempotencyKey string `json:"-"`
	url, salt      string
}

func runs(tx *store.Tx, condition string, args ...any) []Run {
	return store.All(tx.Query(`SELECT r.id, r.message, r.actor_id, r.state, r.attempts, r.created_at, r.next_attempt_at, r.finished_at, r.last_status, r.last_error,
			p.workspace_id, p.id, COALESCE(n.id, ''), COALESCE(n.crew_id, ''), COALESCE(o.id, ''), COALESCE(o.url, ''), COALESCE(o.salt, '')
		FROM routine_runs r JOIN pages p ON p.id = r.page_id LEFT JOIN panels n ON n.id = r.panel_id
		LEFT JOIN routines o ON o.id = r.routine_id AND p.deleted_at = 0 WHERE `+condition, args...), func(r *Run) []any {
		return []any{
			&r.ID, store.JSON{Of: &r.Message}, &r.ActorID, &r.State, &r.Attempts, &r.CreatedAt, &r.NextAttemptAt, &r.FinishedAt, &r.LastStatus, &r.LastError,
			&r.WorkspaceID, &r.PageID, &r.PanelID, &r.CrewID, &r.RoutineID, &r.url, &r.salt,
		}
	})
}

// OfPage returns a page's latest runs, or with an id, that one.
func OfPage(tx *store.Tx, pageID, id string) []Run {
	const most = 200
	return runs(tx, `r.page_id = $1 AND $2 IN ('', r.id) ORDER BY r.created_at DESC, r.id LIMIT $3`, pageID, id, most)
}

// Repeated finds the run that the same person started under the same idempotency key.
func (r *Run) Repeated(tx *store.Tx) (Run, bool) {
	found := runs(tx, `r.page_id = $1 AND r.trigger_key = $2 AND r.created_at > $3 AND r.actor_id = $4 AND r.idempotency_key = $5 AND $5 <> ''`,
		r.PageID, r.Trigger, tx.Now().Add(-Memory), r.ActorID, r.IdempotencyKey)
	if len(found) == 0 {
		return Run{}, false
	}
	return found[0], true
}

// Tally counts runs. Unsent ones are among those that are pending.
type Tally struct{ All, Pending, Unsent int }

// Recent counts the runs of the same trigger in the last hour.
func (r *Run) Recent(tx *store.Tx) (t Tally) {
	tx.Query(`SELECT COUNT(*), COUNT(*) - COUNT(NULLIF(finished_at, 0)), COUNT(*) - COUNT(NULLIF(attempts, 0))
		FROM routine_runs WHERE page_id = $1 AND trigger_key = $2 AND created_at > $3`,
		r.PageID, r.Trigger, tx.Now().Add(-time.Hour)).First(&t.All, &t.Pending, &t.Unsent)
	return t
}

// Enqueue puts the run into the outbox, in the transaction of whatever caused it.
func (r *Run) Enqueue(tx *store.Tx) {
	r.ID, r.State, r.CreatedAt, r.NextAttemptAt = store.NewID("run"), Pending, tx.Now(), tx.Now()
	tx.Exec(`INSERT INTO routine_runs (id, page_id, panel_id, routine_id, trigger_key, actor_id, idempotency_key, state, created_at, next_attempt_at, message)
		VALUES ($1, $2, NULLIF($3, ''), NULLIF($4, ''), $5, $6, $7, $8, $9, $9, $10)`,
		r.ID, r.PageID, r.PanelID, r.RoutineID, r.Trigger, r.ActorID, r.IdempotencyKey, r.State, tx.Now(), store.JSON{Of: r.Message})
	if tx.Query(`SELECT 1 FROM holds`).Exists() {
		r.NextAttemptAt, r.LastError = 0, heldNote
		tx.Exec(hold+` AND id = $2`, heldNote, r.ID)
	}
	tx.Announce(outboxTopic, "")
}

func (s *Service) token(r Run) string {
	return tokenPrefix + r.ID + "." + hex.EncodeToString(s.Seal("run", r.salt, r.ID)[:20])
}

// Redeem finds the run whose delivery carried a token, while that token works.
func (s *Service) Redeem(tx *store.Tx, token string) (Run, bool) {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, tokenPrefix), ".")
	for _, run := range runs(tx, `r.id = $1`, id) {
		if run.RoutineID != "" && tx.Now().Sub(run.CreatedAt) < Memory && hmac.Equal([]byte(token), []byte(s.token(run))) {
			return run, true
		}
	}
	return Run{}, false
}

// ForgetOld deletes the runs that finished more than a week ago.
func ForgetOld(tx *store.Tx) {
	tx.Exec(`DELETE FROM routine_runs WHERE finished_at BETWEEN 1 AND $1`, tx.Now().Add(-keptFor))
}
