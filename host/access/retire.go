package access

import (
	"slices"

	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/store"
)

// A change of authority ends the sessions that it touches in its own
// transaction, for good, so that changing it back revives nothing. A retired
// session's lease is free at once.
//
// Notices about a page go to the topic of its id. A notice to the topic of a
// person's id names a page whose access they should check again, or "" for all.

func retireSessions(tx *store.Tx, condition string, args ...any) {
	pageIDs := store.Column[string](tx.Query(`SELECT DISTINCT page_id FROM sessions
		WHERE NOT retired AND `+condition, args...))
	for _, pageID := range pageIDs {
		tx.Announce(pageID, "")
	}
	tx.Exec(`UPDATE sessions SET retired = TRUE WHERE NOT retired AND `+condition, args...)
}

// personChanged follows a change to someone's role, status or crews.
func personChanged(tx *store.Tx, workspaceID, userID string) {
	retireSessions(tx, `user_id = $1 AND EXISTS (SELECT 1 FROM pages p WHERE p.id = page_id AND p.workspace_id = $2)`,
		userID, workspaceID)
	retireIssued(tx, workspaceID, userID)
	tx.Announce(userID, "")
}

// PageChanged follows a change of a page's owner, or its deletion.
func PageChanged(tx *store.Tx, workspaceID, pageID string) {
	retireSessions(tx, `page_id = $1`, pageID)
	tx.Announce(pageID, "")
	grantsChanged(tx, pageID, append(grantees(tx, pageID, ""), byFolder.People(tx, pageID)...))
	issuerIDs := store.Column[string](tx.Query(`SELECT granted_by FROM grants WHERE page_id = $1
		UNION SELECT w.created_by FROM panel_webhooks w JOIN panels n ON n.id = w.panel_id WHERE n.page_id = $1`,
		pageID))
	for _, issuerID := range issuerIDs {
		retireIssued(tx, workspaceID, issuerID)
	}
}

// grantees returns the people whom a page's live grants reach: those to one subject or, without one, all.
func grantees(tx *store.Tx, pageID, subjectID string) []string {
	return byGrant.people(tx, pageID, `$2 IN ('', g.subject_id)`, subjectID)
}

// grantsChanged follows a change to what some people were granted on a page.
func grantsChanged(tx *store.Tx, pageID string, userIDs []string) {
	connected := store.Column[string](tx.Query(`SELECT DISTINCT user_id FROM sessions
		WHERE page_id = $1 AND NOT retired`, pageID))
	// No grant alters what an owner may do, so their editor stays open.
	owners := append(ByOwnership.People(tx, pageID), ByOwningCrew.People(tx, pageID)...)
	for _, userID := range userIDs {
		if slices.Contains(connected, userID) && !slices.Contains(owners, userID) {
			retireSessions(tx, `page_id = $1 AND user_id = $2`, pageID, userID)
		}
		tx.Announce(userID, pageID)
	}
}

// notManaged is true of a page p of the workspace $2 on which the user $1 may not issue grants.
var notManaged = `p.workspace_id = $2 AND NOT EXISTS (SELECT 1 FROM members m
	WHERE m.user_id = $1 AND m.workspace_id = $2 AND NOT m.suspended AND ` + holds(Manage) + `)`

// retireIssued ends for good each grant that its issuer could no longer issue.
// A webhook is a produce grant in another form, and ends in the same way.
func retireIssued(tx *store.Tx, workspaceID, issuerID string) {
	type webhook struct{ id, pageID string }
	webhooks := store.All(tx.Query(`SELECT w.id, p.id
		FROM panel_webhooks w JOIN panels n ON n.id = w.panel_id JOIN pages p ON p.id = n.page_id
		WHERE w.created_by = $1 AND w.revoked_at = 0 AND `+notManaged, issuerID, workspaceID),
		func(w *webhook) []any { return []any{&w.id, &w.pageID} })
	host := audit.Source{WorkspaceID: workspaceID, ActorID: audit.System}
	for _, w := range webhooks {
		tx.Exec(`UPDATE panel_webhooks SET revoked_at = $2 WHERE id = $1`, w.id, tx.Now())
		host.PageID = w.pageID
		audit.Record(tx, host, "page.webhook_retired", audit.Detail{"id": w.id})
	}
	for _, g := range findGrants(tx, `g.granted_by = $1 AND g.retired_at = 0 AND `+notManaged, issuerID, workspaceID) {
		g.announce(tx, host, "page.grant_retired")
		tx.Exec(`UPDATE grants SET retired_at = $4 WHERE page_id = $1 AND subject_id = $2 AND level = $3`,
			g.pageID, g.SubjectID, g.Level, tx.Now())
	}
}
