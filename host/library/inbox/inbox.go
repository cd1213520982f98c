// Package inbox keeps each person's notices about pages.
package inbox

import (
	"slices"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	keptFor   = 90 * 24 * time.Hour
	maxListed = 500
)

// Post is a notice on its way. Like a journal entry, it holds no content and names people by id alone.
type Post struct {
	WorkspaceID, PageID, Panel string
	Kind, ActorID, Message     string
}

// ToOwner tells the page's owner, or each member of its owning crew.
func (p Post) ToOwner(tx *store.Tx) {
	p.send(tx, append(access.ByOwnership.People(tx, p.PageID), access.ByOwningCrew.People(tx, p.PageID)...))
}

// ToCrew tells each active member of a crew that the page's author has named, by its slug.
func (p Post) ToCrew(tx *store.Tx, crew string) {
	p.send(tx, store.Column[string](tx.Query(`SELECT m.user_id FROM crews c JOIN crew_members cm ON cm.crew_id = c.id
		JOIN members m ON m.user_id = cm.user_id AND m.workspace_id = c.workspace_id AND NOT m.suspended
		WHERE c.workspace_id = $1 AND c.slug = $2`, p.WorkspaceID, crew)))
}

// ToAdmins tells the workspace's owners and admins. So does any other way of sending that finds nobody.
func (p Post) ToAdmins(tx *store.Tx) { p.send(tx, nil) }

// send counts a repeat of a notice that is still unread, so that a looping script fills no inbox.
func (p Post) send(tx *store.Tx, userIDs []string) {
	if len(userIDs) == 0 {
		userIDs = access.ByAdminRole.People(tx, p.PageID)
	}
	for _, userID := range userIDs {
		repeated := tx.Change(`UPDATE notices SET repeats = repeats + 1, posted_at = $7
			WHERE user_id = $1 AND page_id = $2 AND panel = $3 AND kind = $4 AND actor_id = $5 AND message = $6
				AND read_at = 0`,
			userID, p.PageID, p.Panel, p.Kind, p.ActorID, p.Message, tx.Now())
		if repeated == 0 {
			tx.Exec(`INSERT INTO notices (id, workspace_id, user_id, page_id, panel, kind, actor_id, message, posted_at)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, store.NewID("ntc"), p.WorkspaceID, userID, p.PageID,
				p.Panel, p.Kind, p.ActorID, p.Message, tx.Now())
		}
	}
}

// Notice is one entry of an inbox.
type Notice struct {
	ID      string     `json:"id"`
	Kind    string     `json:"kind"`
	PageID  string     `json:"page_id"`
	Page    string     `json:"page"`
	Panel   string     `json:"panel,omitempty"`
	Message string     `json:"message"`
	Actor   string     `json:"actor,omitempty" jsonschema:"the name of whoever caused it"`
	Count   int64      `json:"count" jsonschema:"how often it happened while it was unread"`
	At      clock.Time `json:"at" jsonschema:"when it last happened"`
	Read    bool       `json:"read"`
}

// Inbox is one person's notices in one workspace.
type Inbox struct{ WorkspaceID, UserID string }

// List returns the newest notices: those that are unread, or all.
func (i Inbox) List(tx *store.Tx, all bool) []Notice {
	return store.All(tx.Query(`SELECT n.id, n.kind, p.id, p.slug, n.panel, n.message, COALESCE(u.name, ''), n.repeats,
		n.posted_at, n.read_at <> 0
		FROM notices n JOIN pages p ON p.id = n.page_id LEFT JOIN users u ON u.id = n.actor_id
		WHERE n.user_id = $1 AND n.workspace_id = $2 AND ($3 OR n.read_at = 0) AND p.deleted_at = 0
		ORDER BY n.posted_at DESC, n.kind, n.id LIMIT $4`,
		i.UserID, i.WorkspaceID, all, maxListed), func(n *Notice) []any {
		return []any{&n.ID, &n.Kind, &n.PageID, &n.Page, &n.Panel, &n.Message, &n.Actor, &n.Count, &n.At, &n.Read}
	})
}

// MarkRead marks the named notices, or without any, all that List shows. It returns how many were unread.
func (i Inbox) MarkRead(tx *store.Tx, ids []string) (marked int64) {
	for _, notice := range i.List(tx, false) {
		if len(ids) == 0 || slices.Contains(ids, notice.ID) {
			marked += tx.Change(`UPDATE notices SET read_at = $2 WHERE id = $1`, notice.ID, tx.Now())
		}
	}
	return marked
}

// ForgetOld deletes the notices of more than 90 days ago.
func ForgetOld(tx *store.Tx) {
	tx.Exec(`DELETE FROM notices WHERE posted_at < $1`, tx.Now().Add(-keptFor))
}
