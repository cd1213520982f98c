package page

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Unfiled stands for no folder. No slug can look like it.
const Unfiled = "~unfiled"

const maxMoved = 100

// Confirmation is one of the two steps of a move: a dry run, and then its confirmation.
type Confirmation struct {
	DryRun      bool   `json:"dry_run,omitempty" jsonschema:"report who would gain and lose access, and change nothing"`
	Confirm     bool   `json:"confirm,omitempty"`
	ReviewToken string `json:"review_token,omitempty" jsonschema:"the dry run's token"`
	ACLVersion  int64  `json:"acl_version,omitempty" jsonschema:"refuse unless this is still the destination's acl_version"`
}

// ErrDryRun comes with the answer to a dry run. It has made the move, so that it shows just what that does,
// and this error rolls it back.
var ErrDryRun = errors.New("this was a dry run")

var errOutdated = problem.Conflict("review_outdated",
	"what would move, or who may use it, has changed since that review; send dry_run again")

// Destination finds the folder that something moves to, which has no id if it is Unfiled.
func (c Confirmation) Destination(tx *store.Tx, p access.Person, folder string) (to access.FolderDecision, err error) {
	if c.DryRun == c.Confirm || c.Confirm && c.ReviewToken == "" {
		return to, problem.BadRequest("send dry_run first, and then confirm with the review_token that it gives")
	}
	if folder == "" {
		return to, problem.BadRequest("name the folder to move to, or %s for none", Unfiled)
	}
	if folder != Unfiled {
		to, err = p.DecideFolder(tx, folder, access.Edit)
	}
	if err == nil && c.ACLVersion != 0 && c.ACLVersion != to.ACLVersion {
		err = errOutdated
	}
	return to, err
}

// Settle ends a move whose effects are known. A dry run gets the token that a confirmation of the same effects needs.
func (c Confirmation) Settle(effects ...any) (token string, err error) {
	token = access.HashSecret(fmt.Sprintln(effects...))
	switch {
	case c.DryRun:
		return token, ErrDryRun
	case c.ReviewToken != token:
		return "", errOutdated
	}
	return "", nil
}

// Filing asks for some pages to move to one folder. Either all do, or none.
type Filing struct {
	Pages    []string `json:"pages" jsonschema:"up to 100 slugs or @ids"`
	Folder   string   `json:"folder" jsonschema:"the folder's slug or @id, or ~unfiled for none"`
	Revision int64    `json:"pages_version,omitempty" jsonschema:"refuse unless the one page still has this pages_version"`
	Confirmation
}

// Filed is what a Filing would do, or did.
type Filed struct {
	DryRun      bool   `json:"dry_run"`
	Folder      string `json:"folder"`
	ACLVersion  int64  `json:"acl_version,omitempty"`
	Pages       []Move `json:"pages"`
	ReviewToken string `json:"review_token,omitempty"`
}

// Move is what becomes of one page.
type Move struct {
	PageID   string         `json:"page_id"`
	Page     string         `json:"page"`
	Name     string         `json:"name"`
	Revision int64          `json:"pages_version"`
	Changed  bool           `json:"changed" jsonschema:"false if it is there already"`
	Changes  []access.Shift `json:"changes" jsonschema:"whose rights change"`
	Withheld int            `json:"withheld,omitempty" jsonschema:"for how many more they do, if you may not see who uses the page"`
}

// File moves pages into a folder, or out of theirs.
func File(tx *store.Tx, caller access.Caller, filing Filing) (Filed, error) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err != nil {
		return Filed{}, err
	}
	if len(filing.Pages) == 0 || len(filing.Pages) > maxMoved {
		return Filed{}, problem.BadRequest("pages must name from 1 to %d pages", maxMoved)
	}
	if filing.Revision != 0 && len(filing.Pages) > 1 {
		return Filed{}, problem.BadRequest("pages_version belongs only with one page")
	}
	decisions, err := filing.decide(tx, caller)
	if err != nil {
		return Filed{}, err
	}
	to, err := filing.Destination(tx, person, filing.Folder)
	if err != nil {
		return Filed{}, err
	}
	filed := Filed{DryRun: filing.DryRun, Folder: Unfiled, ACLVersion: to.ACLVersion}
	if to.FolderID != "" {
		filed.Folder = to.Slug
	}
	for _, decision := range decisions {
		move := refile(tx, decision, to.FolderID)
		if filing.Revision != 0 && filing.Revision != move.Revision {
			return Filed{}, errOutdated
		}
		filed.Pages = append(filed.Pages, move)
	}
	filed.ReviewToken, err = filing.Settle(person.UserID, person.Role, to.FolderID, to.ACLVersion, filed.Pages)
	for i, move := range filed.Pages {
		if move.Changed && filing.Confirm {
			filed.Pages[i].Revision++
		}
	}
	return filed, err
}

// decide returns each page once.
func (f Filing) decide(tx *store.Tx, caller access.Caller) (decisions []access.Decision, err error) {
	right := access.Move
	if f.Folder == Unfiled {
		right = access.Unfile
	}
	for _, page := range f.Pages {
		decision, err := access.Decide(tx, caller, page, right)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(decisions, func(d access.Decision) bool { return d.PageID == decision.PageID }) {
			decisions = append(decisions, decision)
		}
	}
	return decisions, nil
}

// refile moves one page, and returns the pages_version that it had.
func refile(tx *store.Tx, decision access.Decision, folderID string) Move {
	move := Move{PageID: decision.PageID, Page: decision.Slug, Changes: []access.Shift{}}
	var from string
	tx.Query(`SELECT name, revision, COALESCE(folder_id, '') FROM pages WHERE id = $1`, decision.PageID).
		First(&move.Name, &move.Revision, &from)
	if from == folderID {
		return move
	}
	before := decision.Audience(tx)
	tx.Exec(`UPDATE pages SET folder_id = NULLIF($2, ''), revision = revision + 1 WHERE id = $1`,
		decision.PageID, folderID)
	access.PageFiled(tx, decision.WorkspaceID, decision.PageID)
	decision.Record(tx, "page.moved", audit.Detail{"from": from, "to": folderID})
	move.Changed, move.Changes = true, before.ShiftsTo(decision.Audience(tx))
	if !decision.Can(access.Oversee) {
		shifted := len(move.Changes)
		move.Changes = slices.DeleteFunc(move.Changes, func(s access.Shift) bool { return s.ID != decision.UserID })
		move.Withheld = shifted - len(move.Changes)
	}
	return move
}

// PassDeletedUp goes before a folder's deletion. Its deleted pages go to the folder above, where they can be recovered.
func PassDeletedUp(tx *store.Tx, folder access.FolderDecision) {
	const deleted = `folder_id = $1 AND deleted_at <> 0`
	pageIDs := store.Column[string](tx.Query(`SELECT id FROM pages WHERE `+deleted, folder.FolderID))
	tx.Exec(`UPDATE pages SET folder_id = (SELECT parent_id FROM folders WHERE id = $1) WHERE `+deleted, folder.FolderID)
	for _, pageID := range pageIDs {
		access.PageFiled(tx, folder.WorkspaceID, pageID)
	}
}
