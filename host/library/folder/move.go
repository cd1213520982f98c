package folder

import (
	"cmp"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// Moving asks for a folder to move, with all that it holds.
type Moving struct {
	Parent string `json:"parent" jsonschema:"the slug or @id of the folder to put it in, or ~unfiled for none"`
	page.Confirmation
}

// Moved is what a Moving would do, or did.
type Moved struct {
	DryRun      bool           `json:"dry_run"`
	Folder      string         `json:"folder"`
	Parent      string         `json:"parent"`
	Changed     bool           `json:"changed" jsonschema:"false if it is there already"`
	Changes     []access.Shift `json:"changes" jsonschema:"whose levels on the folder change, and so on what inherits from it"`
	ReviewToken string         `json:"review_token,omitempty"`
}

// Move puts a folder into another, or at the top.
func Move(tx *store.Tx, caller access.Caller, folder string, moving Moving) (Moved, error) {
	decision, err := access.DecideFolder(tx, caller, folder, access.Manage)
	if err != nil {
		return Moved{}, err
	}
	to, err := moving.Destination(tx, decision.Person, moving.Parent)
	if err != nil {
		return Moved{}, err
	}
	if err := checkFits(tx, decision, to); err != nil {
		return Moved{}, err
	}
	var from string
	tx.Query(`SELECT COALESCE(parent_id, '') FROM folders WHERE id = $1`, decision.FolderID).First(&from)
	moved := Moved{
		DryRun: moving.DryRun, Folder: decision.Slug, Parent: cmp.Or(to.Slug, page.Unfiled), Changed: from != to.FolderID,
	}
	before := decision.Audience(tx)
	if moved.Changed {
		detach(tx, decision.FolderID)
		attach(tx, decision.FolderID, to.FolderID)
	}
	moved.Changes = before.ShiftsTo(decision.Audience(tx))
	moved.ReviewToken, err = moving.Settle(decision.UserID, decision.Role, decision.FolderID, decision.ACLVersion,
		to.FolderID, to.ACLVersion, moved.Changes)
	if err == nil && moved.Changed {
		access.FolderChanged(tx, decision.WorkspaceID, decision.FolderID)
		decision.Record(tx, "folder.moved", audit.Detail{"id": decision.FolderID, "from": from, "to": to.FolderID})
	}
	return moved, err
}

func checkFits(tx *store.Tx, folder, parent access.FolderDecision) error {
	if tx.Query(`SELECT 1 FROM folder_paths WHERE folder_id = $1 AND above_id = $2`,
		parent.FolderID, folder.FolderID).Exists() {
		return problem.Conflict("folder_cycle", "the folder %s cannot go into itself, or into a folder inside it",
			folder.Slug)
	}
	var levels int
	tx.Query(`SELECT MAX(distance) + 1 FROM folder_paths WHERE above_id = $1`, folder.FolderID).First(&levels)
	return checkDepth(tx, parent, levels)
}

// checkDepth refuses more levels of folders than fit into a parent, which has no id for the top.
func checkDepth(tx *store.Tx, parent access.FolderDecision, levels int) error {
	var above int
	tx.Query(`SELECT COUNT(*) FROM folder_paths WHERE folder_id = $1`, parent.FolderID).First(&above)
	if above+levels > MaxDepth {
		return problem.Conflict("folder_too_deep", "folders would lie %d deep, and the limit is %d",
			above+levels, MaxDepth)
	}
	return nil
}

// detach forgets the folders above a folder, for it and for all inside it.
func detach(tx *store.Tx, folderID string) {
	tx.Exec(`DELETE FROM folder_paths WHERE folder_id IN (SELECT folder_id FROM folder_paths WHERE above_id = $1)
		AND above_id IN (SELECT above_id FROM folder_paths WHERE folder_id = $1 AND distance > 0)`, folderID)
}

// attach puts a folder that has none above it into a parent, or with the empty id leaves it at the top.
func attach(tx *store.Tx, folderID, parentID string) {
	tx.Exec(`UPDATE folders SET parent_id = NULLIF($2, '') WHERE id = $1`, folderID, parentID)
	tx.Exec(`INSERT INTO folder_paths (folder_id, above_id, distance)
		SELECT inside.folder_id, above.above_id, inside.distance + above.distance + 1
		FROM folder_paths inside CROSS JOIN folder_paths above WHERE inside.above_id = $1 AND above.folder_id = $2`,
		folderID, parentID)
}
