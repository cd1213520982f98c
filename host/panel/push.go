package panel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/sandbox/view"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// MaxPayloadBytes bounds one push.
const MaxPayloadBytes = 64 << 10

const reportedFailure = "the producer's last push reported a failure"

// Push is what a producer sends.
type Push struct {
	// Payload may be cut one byte past MaxPayloadBytes.
	Payload []byte
	// State is the producer's verdict: ok, failed, or empty for ok.
	State string
}

// Receipt says that a push is durable.
type Receipt struct {
	Accepted   bool       `json:"accepted"`
	Page       string     `json:"page"`
	Panel      string     `json:"panel"`
	Seq        int64      `json:"seq"`
	State      page.State `json:"state"`
	Provenance Provenance `json:"provenance"`
}

// admitted is a producer that may write to a panel.
type admitted struct {
	*row
	actorID string
	// via and runID make the push's run id. A run has one of its own.
	via, runID string
	// then runs in the commit.
	then func(*store.Tx)
}

// door says which panel a producer may write to. It writes nothing.
type door func(*store.Tx) (admitted, error)

// passage is a push that has passed the fences before the engine.
type passage struct {
	admitted
	pin                     string
	limits                  Limits
	panelPace, combinedPace clock.Time
}

func (d door) pass(tx *store.Tx) (p passage, err error) {
	if p.admitted, err = d(tx); err != nil {
		return p, err
	}
	if p.pin, err = application.Default(tx, p.applicationID); err != nil {
		return p, err
	}
	p.limits = limitsOf(tx, p.workspaceID)
	if p.panelPace, err = (rate{"panel", "minute", p.limits.PanelRate, p.limits.PanelBurst}).spend(p.pace, tx.Now()); err != nil {
		return p, err
	}
	tx.Query(`SELECT push_pace FROM workspaces WHERE id = $1`, p.workspaceID).First(&p.combinedPace)
	p.combinedPace, err = rate{"workspace", "minute", p.limits.WorkspaceRate, p.limits.WorkspaceRate}.spend(p.combinedPace, tx.Now())
	return p, err
}

func (p passage) Sender() string { return p.actorID }

// accept is the one write path for payloads: authority, mode and rate, then the engine,
// and then in one transaction those fences again, the quota and the commit.
func (s *Service) accept(ctx context.Context, d door, push Push) (Receipt, error) {
	var drawnFor, html string
	return fence.Change[passage, Receipt]{
		Check: d.pass,
		Prepare: func(ctx context.Context, p passage) (err error) {
			push.Payload, err = push.checked()
			if err != nil {
				return err
			}
			drawnFor = p.key
			html, err = s.render(ctx, p, push.Payload)
			return err
		},
		Commit: func(tx *store.Tx, p passage) (Receipt, error) {
			if p.key != drawnFor {
				return Receipt{}, problem.Conflict("panel_changed",
					"the panel was replaced while this push was being drawn; send it again")
			}
			if err := checkSuggestions(&p.Panel, push.Payload); err != nil {
				return Receipt{}, err
			}
			return p.commit(tx, push, html)
		},
	}.Run(ctx, s.path)
}

func invalid(format string, args ...any) *problem.Problem {
	return problem.New(http.StatusUnprocessableEntity, string(abi.Invalid), format, args...)
}

// checked returns the payload as compact JSON.
func (p Push) checked() ([]byte, error) {
	if p.State != "" && p.State != "ok" && p.State != string(page.Failed) {
		return nil, problem.BadRequest("state must be ok or failed, not %.20q; the host works out fresh and stale itself", p.State)
	}
	if len(p.Payload) > MaxPayloadBytes {
		return nil, problem.New(http.StatusUnprocessableEntity, "too_large", "the payload is larger than the limit of %d KiB", MaxPayloadBytes>>10).
			With("rejected", true).With("limit_bytes", MaxPayloadBytes)
	}
	var compact bytes.Buffer
	if !utf8.Valid(p.Payload) {
		return nil, problem.BadRequest("the payload is not UTF-8")
	}
	if err := json.Compact(&compact, bytes.TrimPrefix(p.Payload, []byte("\ufeff"))); err != nil {
		return nil, problem.BadRequest("the payload is not JSON: %v", err)
	}
	return compact.Bytes(), nil
}

// render uses an instance once, so that nothing of one crew's payload can reach another's drawing.
func (s *Service) render(ctx context.Context, p passage, payload []byte) (string, error) {
	engine, err := s.applications.Engine(ctx, p.applicationID, p.pin)
	if err != nil {
		return "", err
	}
	instance, err := engine.InstanceFor(ctx, sandbox.Live)
	if err != nil {
		return "", err
	}
	defer instance.Close()
	tree, err := instance.Render(abi.Rendering{Panel: p.Schema}, payload)
	if err != nil {
		return "", err
	}
	html, err := view.Panel(tree)
	// A database cannot hold NUL in text, and a browser would show this in its place.
	return strings.ReplaceAll(html, "\x00", "\ufffd"), err
}

// suggestionsField is the one member of a payload that the host reads, whatever the kind.
const suggestionsField = "actions"

// checkSuggestions lets a payload point at actions that the page declares, and never make one up.
func checkSuggestions(panel *definition.Panel, payload []byte) error {
	var top definition.Values
	if json.Unmarshal(payload, &top) != nil || top[suggestionsField] == nil {
		return nil //nolint:nilerr // A payload need not be an object.
	}
	var suggestions []struct {
		Index  *int
		Inputs definition.Values
	}
	decoder := json.NewDecoder(bytes.NewReader(top[suggestionsField]))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&suggestions) != nil || suggestions == nil || len(suggestions) > definition.MaxActions {
		return invalid(`actions must list at most %d of {"index": N, "inputs": {…}}; a payload can only point at actions that the page declares`, definition.MaxActions)
	}
	for i, suggestion := range suggestions {
		if suggestion.Index == nil || *suggestion.Index < 0 || *suggestion.Index >= len(panel.Actions) {
			return invalid("actions[%d].index is not one of the %d actions that the page declares for this panel", i, len(panel.Actions))
		}
		if _, err := panel.Actions[*suggestion.Index].Suggest(suggestion.Inputs); err != nil {
			return invalid("actions[%d]: %v", i, err)
		}
	}
	return nil
}

func (p passage) commit(tx *store.Tx, push Push, html string) (Receipt, error) {
	failed, before := push.State == string(page.Failed), p.pulse.State(tx.Now())
	p.seq++
	provenance := Provenance{string(p.Producer), cmp.Or(p.runID, fmt.Sprintf("%s:%d", p.via, p.seq)), tx.Now()}
	added := keep(tx, p.row, provenance, push, html)
	freed := evict(tx, p.key, p.seq-ringSize, anyAge)
	if err := quota.Charge(tx, p.pageID, added-freed); err != nil {
		return Receipt{}, err
	}
	p.pulse.ProducedAt, p.pulse.Failure = tx.Now(), ""
	if failed {
		p.pulse.Failure = reportedFailure
	}
	p.record(tx, p.actorID, "page.panel.updated", audit.Detail{"seq": p.seq, "failed": failed, "run_id": provenance.RunID})
	p.sense(tx, push.Payload, before == page.Fresh)
	tx.Exec(`UPDATE panels SET seq = $2, produced_at = $3, failure = $4, push_pace = $5, gates = $6 WHERE id = $1`,
		p.key, p.seq, tx.Now(), p.pulse.Failure, p.panelPace, store.JSON{Of: p.gates})
	tx.Exec(`UPDATE workspaces SET push_pace = $2 WHERE id = $1`, p.workspaceID, p.combinedPace)
	if p.seq == 1 && p.pulse.CrewID != "" {
		claim(tx, p.pageID, p.ID, p.pulse.CrewID)
	}
	p.noteLapse(tx)
	if p.then != nil {
		p.then(tx)
	}
	tx.Announce(p.pageID, p.ID)
	return Receipt{Accepted: true, Page: p.pageSlug, Panel: p.ID, Seq: p.seq, State: p.pulse.State(tx.Now()), Provenance: provenance}, nil
}
