package access

import "github.com/crafthost/crafthost/host/store"

// The table inherited_grants has each folder's grant once for each page that inherits it. So a decision never climbs
// the tree, and each row can say where the document stood when the grant reached it. Only this file writes it.

// FolderChanged follows a change to a folder's grants or owner, or to the folders above it.
func FolderChanged(tx *store.Tx, workspaceID, folderID string) {
	const below = `(SELECT folder_id FROM folder_paths WHERE above_id = $1)`
	tx.Exec(`UPDATE folders SET acl_version = acl_version + 1 WHERE id IN `+below, folderID)
	for _, userID := range inherit(tx, workspaceID, `p.folder_id IN `+below, folderID) {
		tx.Announce(userID, "")
	}
}

// PageFiled follows a change to a page's folder, or to whether it inherits.
// It tells only those whose access may have changed, so nobody else learns of the page.
func PageFiled(tx *store.Tx, workspaceID, pageID string) {
	for _, userID := range inherit(tx, workspaceID, `p.id = $1`, pageID) {
		tx.Announce(userID, pageID)
	}
	tx.Announce(pageID, "")
}

// inherit brings the pages p that meet a condition on $1 up to date, and ends the editors of those whose rights
// that changes. It returns the people whom a grant that came or went names.
func inherit(tx *store.Tx, workspaceID, pages, argument string) (userIDs []string) {
	// It is in these two places alone that a page's folder gives anything.
	stale := `FROM inherited_grants WHERE page_id IN (SELECT p.id FROM pages p WHERE ` + pages + `)
		AND NOT EXISTS (SELECT 1 FROM pages p
			JOIN folder_paths a ON a.folder_id = p.folder_id AND a.above_id = inherited_grants.folder_id
			JOIN folder_grants fg ON fg.folder_id = a.above_id
			WHERE p.id = inherited_grants.page_id AND p.inherits
				AND fg.subject_id = inherited_grants.subject_id AND fg.level = inherited_grants.level)`
	missing := `FROM pages p JOIN folder_paths a ON a.folder_id = p.folder_id
		JOIN folder_grants fg ON fg.folder_id = a.above_id
		WHERE ` + pages + ` AND p.inherits AND NOT EXISTS (SELECT 1 FROM inherited_grants i
			WHERE i.page_id = p.id AND i.subject_id = fg.subject_id AND i.level = fg.level AND i.folder_id = fg.folder_id)`

	lost := store.Column[string](tx.Query(`SELECT DISTINCT subject_id `+stale, argument))
	gained := store.Column[string](tx.Query(`SELECT DISTINCT fg.subject_id `+missing, argument))
	editors := findEditors(tx, pages, argument)
	if len(lost) > 0 {
		tx.Exec(`DELETE `+stale, argument)
	}
	if len(gained) > 0 {
		tx.Exec(`INSERT INTO inherited_grants (page_id, folder_id, subject_id, level, history_from, granted_at)
			SELECT p.id, fg.folder_id, fg.subject_id, fg.level,
				COALESCE((SELECT head FROM documents WHERE page_id = p.id), 0), $2 `+missing, argument, tx.Now())
	}
	for _, e := range editors {
		if e.rightsNow(tx) != e.rights {
			retireSessions(tx, `page_id = $1 AND user_id = $2`, e.pageID, e.userID)
		}
	}
	for _, subjectID := range append(lost, gained...) {
		userIDs = append(userIDs, store.Column[string](tx.Query(`SELECT m.user_id FROM members m
			WHERE m.workspace_id = $1 AND NOT m.suspended AND `+namesMember(`$2`), workspaceID, subjectID))...)
	}
	return userIDs
}

// editor is someone who has a page open, and their rights on it.
type editor struct {
	pageID, userID string
	rights         Right
}

func findEditors(tx *store.Tx, pages, argument string) []editor {
	editors := store.All(tx.Query(`SELECT DISTINCT s.page_id, s.user_id FROM sessions s JOIN pages p ON p.id = s.page_id
		WHERE NOT s.retired AND `+pages, argument), func(e *editor) []any { return []any{&e.pageID, &e.userID} })
	for i, e := range editors {
		editors[i].rights = e.rightsNow(tx)
	}
	return editors
}

// rightsNow leaves out those that no editor uses.
func (e editor) rightsNow(tx *store.Tx) Right {
	decision, _ := DecideFor(tx, e.userID, e.pageID, Reach) // Someone who is refused has none.
	return decision.rights &^ moveRights
}
