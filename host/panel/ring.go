package panel

import (
	"cmp"
	"encoding/json"
	"math"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const ringSize = 200

// keep stores the panel's newest payload, drops the drawing of the one before, and returns how many bytes that adds.
func keep(tx *store.Tx, r *row, provenance Provenance, push Push, html string) (growth int64) {
	var oldDrawing int64
	tx.Query(`SELECT html_size FROM panel_payloads WHERE panel_id = $1 AND seq = $2`, r.key, r.seq-1).First(&oldDrawing)
	tx.Exec(`UPDATE panel_payloads SET html = '', html_size = 0 WHERE panel_id = $1 AND seq = $2`, r.key, r.seq-1)
	tx.Exec(`INSERT INTO panel_payloads (panel_id, seq, produced_at, producer, run_id, failed, size, html_size, payload,
		html)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		r.key, r.seq, provenance.ProducedAt, provenance.Producer, provenance.RunID,
		push.State == string(page.Failed), len(push.Payload), len(html), string(push.Payload), html)
	return int64(len(push.Payload)+len(html)) - oldDrawing
}

// anyAge lets evict go by count alone.
const anyAge = clock.Time(math.MaxInt64)

// evict deletes a panel's payloads up to seq that are from before a time. It returns the bytes freed.
func evict(tx *store.Tx, key string, seq int64, before clock.Time) (freed int64) {
	const which = ` FROM panel_payloads WHERE panel_id = $1 AND seq <= $2 AND produced_at < $3`
	if tx.Query(`SELECT COALESCE(SUM(size + html_size), 0)`+which, key, seq, before).First(&freed); freed > 0 {
		tx.Exec(`DELETE`+which, key, seq, before)
	}
	return freed
}

func (l Limits) oldest(now clock.Time) clock.Time {
	return now.Add(-time.Duration(l.RetentionDays) * 24 * time.Hour)
}

// ForgetOld deletes the payloads that are past their workspace's retention.
// A panel's newest always stays, so that a dead producer shows as stale and not as one that never ran.
func ForgetOld(tx *store.Tx) (err error) {
	type aged struct {
		key, pageID string
		seq         int64
	}
	for _, workspaceID := range store.Column[string](tx.Query(`SELECT id FROM workspaces`)) {
		oldest := limitsOf(tx, workspaceID).oldest(tx.Now())
		for _, panel := range store.All(tx.Query(`SELECT n.id, p.id, n.seq
			FROM pages p JOIN panels n ON n.page_id = p.id WHERE p.workspace_id = $1
			AND (SELECT produced_at FROM panel_payloads WHERE panel_id = n.id AND seq < n.seq
			ORDER BY seq LIMIT 1) < $2`, workspaceID, oldest),
			func(a *aged) []any { return []any{&a.key, &a.pageID, &a.seq} }) {
			err = cmp.Or(err, quota.Charge(tx, panel.pageID, -evict(tx, panel.key, panel.seq-1, oldest)))
		}
	}
	return err
}

// Kept is one payload of a panel's ring.
type Kept struct {
	Seq        int64           `json:"seq"`
	Failed     bool            `json:"failed" jsonschema:"the producer's own verdict"`
	Provenance Provenance      `json:"provenance"`
	Data       json.RawMessage `json:"data"`
}

// History returns a panel's latest payloads, newest first.
func History(tx *store.Tx, caller access.Caller, at Address, limit int64) ([]Kept, error) {
	_, panel, err := at.open(tx, caller)
	if err != nil {
		return nil, err
	}
	return store.All(tx.Query(`SELECT seq, failed, producer, run_id, produced_at, payload FROM panel_payloads
		WHERE panel_id = $1 AND (seq = $2 OR produced_at >= $3) ORDER BY seq DESC LIMIT $4`,
		panel.key, panel.seq, limitsOf(tx, panel.workspaceID).oldest(tx.Now()), limit),
		func(k *Kept) []any {
			return []any{
				&k.Seq, &k.Failed, &k.Provenance.Producer, &k.Provenance.RunID, &k.Provenance.ProducedAt,
				(*[]byte)(&k.Data),
			}
		}), nil
}
