package panel

import (
	"cmp"
	"context"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup/hold"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxTokens bounds a page's live webhooks, and its live public links.
const maxTokens = 100

// Webhook lets whoever holds its token write one panel.
type Webhook struct {
	ID          string     `json:"id"`
	Panel       string     `json:"panel"`
	Name        string     `json:"name"`
	Token       string     `json:"token,omitempty" jsonschema:"shown once"`
	URL         string     `json:"url,omitempty" jsonschema:"the path to post payloads to; shown once"`
	CreatedBy   string     `json:"created_by"`
	CreatedAt   clock.Time `json:"created_at"`
	FireCount   int64      `json:"fire_count"`
	LastFiredAt clock.Time `json:"last_fired_at,omitempty"`
	Live        bool       `json:"live" jsonschema:"false once it is revoked, or its issuer could no longer issue it"`
}

// Webhooks is a page's webhooks.
type Webhooks struct {
	Page     string    `json:"page"`
	Webhooks []Webhook `json:"webhooks"`
}

// Revoked confirms that a token no longer works.
type Revoked struct {
	ID      string `json:"id"`
	Revoked bool   `json:"revoked"`
}

func webhooks(tx *store.Tx, condition string, args ...any) []Webhook {
	return store.All(tx.Query(`SELECT w.id, n.name, w.name, COALESCE(u.email, u.name), w.created_at, w.fire_count,
		w.last_fired_at, w.revoked_at = 0
		FROM panel_webhooks w JOIN panels n ON n.id = w.panel_id JOIN users u ON u.id = w.created_by
		WHERE `+condition+` ORDER BY w.created_at, w.id`, args...), func(w *Webhook) []any {
		return []any{&w.ID, &w.Panel, &w.Name, &w.CreatedBy, &w.CreatedAt, &w.FireCount, &w.LastFiredAt, &w.Live}
	})
}

// CreateWebhook issues a webhook. It is a produce grant in another form, so it takes the same right.
func CreateWebhook(tx *store.Tx, caller access.Caller, at Address, name string) (Webhook, error) {
	decision, err := enter(tx, caller, at.Page, access.Manage)
	if err != nil {
		return Webhook{}, err
	}
	panel, err := findRow(tx, decision.PageID, at.Panel)
	if err := cmp.Or(err, access.CheckName("name", name)); err != nil {
		return Webhook{}, err
	}
	if len(webhooks(tx, `n.page_id = $1 AND w.revoked_at = 0`, decision.PageID)) >= maxTokens {
		return Webhook{}, problem.Conflict("too_many_tokens",
			"this page has the limit of %d webhooks; revoke one first", maxTokens)
	}
	id, token := store.NewID("pgwh"), access.NewSecret("webhook")
	tx.Exec(`INSERT INTO panel_webhooks (id, panel_id, secret_hash, name, created_by, created_at)
		VALUES ($1, $2, $3, $4, $5, $6)`,
		id, panel.key, access.HashSecret(token), name, decision.UserID, tx.Now())
	panel.record(tx, decision.UserID, "page.webhook_issued", audit.Detail{"id": id})
	var issued Webhook
	for _, issued = range webhooks(tx, `w.id = $1`, id) {
		issued.Token = token
	}
	return issued, nil
}

// ListWebhooks returns a page's webhooks, without their tokens.
func ListWebhooks(tx *store.Tx, caller access.Caller, name string) (Webhooks, error) {
	decision, err := enter(tx, caller, name, access.Oversee)
	return Webhooks{decision.Slug, webhooks(tx, `n.page_id = $1`, decision.PageID)}, err
}

// RevokeWebhook ends a webhook.
func RevokeWebhook(tx *store.Tx, caller access.Caller, name, id string) (Revoked, error) {
	decision, err := enter(tx, caller, name, access.Manage)
	if err != nil {
		return Revoked{}, err
	}
	if len(webhooks(tx, `n.page_id = $1 AND w.id = $2`, decision.PageID, id)) == 0 {
		return Revoked{}, problem.NotFound("this page has no webhook with the id %.60q", id)
	}
	revoked := tx.Change(`UPDATE panel_webhooks SET revoked_at = $2 WHERE id = $1 AND revoked_at = 0`, id, tx.Now())
	if revoked > 0 {
		decision.Record(tx, "page.webhook_revoked", audit.Detail{"id": id})
	}
	return Revoked{id, true}, nil
}

// PushByWebhook stores a payload that comes with a webhook's token.
func (s *Service) PushByWebhook(ctx context.Context, token string, push Push) (Receipt, error) {
	return s.accept(ctx, func(tx *store.Tx) (admitted, error) {
		if err := hold.Require(tx); err != nil {
			return admitted{}, err
		}
		var id, key string
		tx.Query(`SELECT id, panel_id FROM panel_webhooks WHERE secret_hash = $1 AND revoked_at = 0`,
			access.HashSecret(token)).First(&id, &key)
		found := rows(tx, `n.id = $1`, key)
		if len(found) == 0 {
			return admitted{}, errDeadToken
		}
		return admitted{row: &found[0], actorID: id, via: "webhook:" + id, then: func(tx *store.Tx) {
			tx.Exec(`UPDATE panel_webhooks SET fire_count = fire_count + 1, last_fired_at = $2 WHERE id = $1`,
				id, tx.Now())
		}}, nil
	}, push)
}
