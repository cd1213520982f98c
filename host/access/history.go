package access

import "github.com/crafthost/crafthost/host/store"

// A grant opens history from the document's head at the time when it reached each person.
// For those whom it reached only after it was issued, late_grantees says where that was.

// startHistory follows someone's joining a crew or a workspace, which is the subject.
func startHistory(tx *store.Tx, workspaceID, userID, subjectID string) {
	noteLateGrantee(tx, `g.subject_id = $4`, workspaceID, userID, subjectID)
}

// startEditorsHistory follows the promotion of a VIEWER, to whom write grants had opened no history.
func startEditorsHistory(tx *store.Tx, workspaceID, userID string) {
	crews := store.Column[string](tx.Query(`SELECT crew_id FROM crew_members WHERE user_id = $1`, userID))
	for _, subjectID := range append(crews, workspaceID, userID) {
		noteLateGrantee(tx, `g.subject_id = $4 AND g.level IN `+editingLevels, workspaceID, userID, subjectID)
	}
}

// noteLateGrantee reads grants and not the relation, which leaves out someone who joins while suspended.
func noteLateGrantee(tx *store.Tx, grants, workspaceID, userID, subjectID string) {
	tx.Exec(`INSERT INTO late_grantees (page_id, subject_id, level, user_id, history_from, reached_at)
		SELECT g.page_id, g.subject_id, g.level, $2, d.head, $3
		FROM (SELECT page_id, subject_id, level FROM grants g WHERE `+grants+`
			UNION SELECT page_id, subject_id, level FROM inherited_grants g WHERE `+grants+`) g
		JOIN pages p ON p.id = g.page_id JOIN documents d ON d.page_id = p.id
		WHERE p.workspace_id = $1
		ON CONFLICT (page_id, subject_id, level, user_id)
			DO UPDATE SET history_from = excluded.history_from, reached_at = $3`,
		workspaceID, userID, tx.Now(), subjectID)
}
