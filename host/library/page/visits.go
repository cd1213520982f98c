package page

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
)

// keptVisits is how many of the pages that a person last opened in a workspace are remembered.
const keptVisits = 50

// NoteVisit puts a page first among those that the caller last opened. Nobody else can read that list.
func NoteVisit(tx *store.Tx, caller access.Caller, page string) error {
	decision, err := access.Decide(tx, caller, page, access.Reach)
	if err != nil {
		return err
	}
	if err := decision.Meets(access.Withdraw); err != nil {
		return err
	}
	const own = `user_id = $1 AND workspace_id = $2`
	tx.OnlyContent()
	tx.Exec(`INSERT INTO page_visits (user_id, workspace_id, page_id, seq)
		VALUES ($1, $2, $3, (SELECT COALESCE(MAX(seq), 0) + 1 FROM page_visits WHERE `+own+`))
		ON CONFLICT (user_id, page_id) DO UPDATE SET seq = excluded.seq`,
		decision.UserID, decision.WorkspaceID, decision.PageID)
	tx.Exec(`DELETE FROM page_visits WHERE `+own+`
		AND seq <= (SELECT seq FROM page_visits WHERE `+own+` ORDER BY seq DESC LIMIT 1 OFFSET $3)`,
		decision.UserID, decision.WorkspaceID, keptVisits)
	return nil
}
