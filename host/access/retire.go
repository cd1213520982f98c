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
	for _, pageID := range store.Column[string](tx.Query(`SELECT DISTINCT page_id FROM sessions WHERE NOT retired AND `+condition, args...)) {
		tx.Announce(pageID, "")
	}
	tx.Exec(`UPDATE sessions SET retired = TRUE WHERE NOT retired AND `+condition, args...)
}

// personChanged follows a change to someone's role, status or crews.
func personChanged(tx *store.Tx, workspaceID, userID string) {
	retireSessions(tx, `user_id = $1 AND EXISTS (SELECT 1 FROM pages p WHERE p.id = page_id AND p.workspace_id = $2)`, userID, workspaceID)
	retireGrantsWithoutStanding(tx, workspaceID, userID)
	tx.Announce(userID, "")
}

// PageChanged follows a change of the page's owner, or its deletion. The standing is the one from before.
func PageChanged(tx *store.Tx, before Decision) {
	retireSessions(tx, `page_id = $1`, before.PageID)
	for _, issuerID := range store.Column[string](tx.Query(`SELECT granted_by FROM grants WHERE page_id = $1
		UNION SELECT w.created_by FROM panel_webhooks w JOIN panels n ON n.id = w.panel_id WHERE n.page_id = $1`, before.PageID)) {
		retireGrantsWithoutStanding(tx, before.WorkspaceID, issuerID)
	}
	tx.Announce(before.PageID, "")
	for _, g := range findGrants(tx, `g.page_id = $1 AND g.retired_at = 0`, before.PageID) {
		subjectChanged(tx, before.WorkspaceID, before.PageID, g.SubjectID)
	}
}

// subjectChanged follows a change to what a user, crew or workspace was granted on a page.
func subjectChanged(tx *store.Tx, workspaceID, pageID, subjectID string) {
	named := store.Column[string](tx.Query(`SELECT user_id FROM members m WHERE workspace_id = $1 AND NOT suspended
		AND ($2 IN (user_id, workspace_id) OR EXISTS (SELECT 1 FROM crew_members c WHERE c.user_id = m.user_id AND c.crew_id = $2))`,
		workspaceID, subjectID))
	// No grant alters what the owner may do, so their editor stays open.
	connected := store.Column[string](tx.Query(`SELECT DISTINCT s.user_id FROM sessions s JOIN pages p ON p.id = s.page_id
		WHERE s.page_id = $1 AND NOT s.retired AND s.user_id <> COALESCE(p.owner_user_id, '')`, pageID))
	for _, userID := range named {
		if slices.Contains(connected, userID) {
			retireSessions(tx, `page_id = $1 AND user_id = $2`, pageID, userID)
		}
		tx.Announce(userID, pageID)
	}
}

// managesPage is true when the user $1 of the workspace $2 may issue grants on the page p.
const managesPage = `EXISTS (SELECT 1 FROM members m WHERE m.user_id = $1 AND m.workspace_id = $2 AND NOT m.suspended
	AND (m.role IN ('OWNER', 'ADMIN') OR m.role = 'MEMBER' AND ` + ownsPage + `))`

// retireGrantsWithoutStanding ends each grant and webhook that its issuer could no longer issue.
func retireGrantsWithoutStanding(tx *store.Tx, workspaceID, issuerID string) {
	retireWebhooksWithoutStanding(tx, workspaceID, issuerID)
	for _, g := range findGrants(tx, `g.granted_by = $1 AND p.workspace_id = $2 AND g.retired_at = 0 AND NOT `+managesPage, issuerID, workspaceID) {
		tx.Exec(`UPDATE grants SET retired_at = $4 WHERE page_id = $1 AND subject_id = $2 AND level = $3`, g.pageID, g.SubjectID, g.Level, tx.Now())
		g.changed(tx, audit.Source{WorkspaceID: workspaceID, ActorID: audit.System}, "page.grant_retired")
	}
}
