// Package folder keeps the tree of folders. Who may use one, and what that gives on its pages, is for access to say.
package folder

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

const (
	// MaxDepth is how many folders can lie one inside the other.
	MaxDepth = 16
	// maxFolders bounds those of a workspace, since a listing has them all.
	maxFolders = 10_000
)

// Spec describes a new folder.
type Spec struct {
	access.Naming
	Parent string `json:"parent,omitempty" jsonschema:"the slug or @id of the folder to put it in"`
	Owner  string `json:"owner,omitempty" jsonschema:"crew/SLUG, to make it that crew's folder and not your own"`
}

// Create makes a folder.
func Create(tx *store.Tx, caller access.Caller, spec Spec) (Folder, error) {
	person, err := access.Enter(tx, caller, access.Create)
	if err != nil {
		return Folder{}, err
	}
	naming, err := spec.Checked()
	if err != nil {
		return Folder{}, err
	}
	owner, err := spec.owner(tx, person)
	if err != nil {
		return Folder{}, err
	}
	var parent access.FolderDecision
	if spec.Parent != "" {
		parent, err = person.DecideFolder(tx, spec.Parent, access.Edit)
	}
	if err != nil {
		return Folder{}, err
	}
	if err := checkDepth(tx, parent, 1); err != nil {
		return Folder{}, err
	}
	if err := checkRoom(tx, person.WorkspaceID, naming.Slug); err != nil {
		return Folder{}, err
	}
	made := access.FolderDecision{Person: person, FolderID: store.NewID("fld")}
	tx.Exec(`INSERT INTO folders (id, workspace_id, slug, name, acl_version, created_at) VALUES ($1, $2, $3, $4, 0, $5)`,
		made.FolderID, person.WorkspaceID, naming.Slug, naming.Name, tx.Now())
	tx.Exec(`INSERT INTO folder_paths (folder_id, above_id, distance) VALUES ($1, $1, 0)`, made.FolderID)
	attach(tx, made.FolderID, parent.FolderID)
	made.SetOwner(tx, owner)
	person.Record(tx, "folder.created", audit.Detail{
		"id": made.FolderID, "slug": naming.Slug, "parent_id": parent.FolderID, "owner_id": owner.UserID + owner.CrewID,
	})
	return describe(tx, made), nil
}

func (s Spec) owner(tx *store.Tx, creator access.Person) (access.Holder, error) {
	if s.Owner == "" {
		return access.Holder{UserID: creator.UserID}, nil
	}
	owner, err := creator.FindHolder(tx, s.Owner)
	switch {
	case err != nil:
		return owner, problem.BadRequest("owner: %v", err)
	case owner.CrewID == "":
		return owner, problem.BadRequest("owner must be crew/SLUG")
	case !creator.CrewSet(tx).Includes(owner.CrewID):
		return owner, problem.Forbidden("only a member of %s or an admin may create a folder for it", s.Owner)
	}
	return owner, nil
}

func checkRoom(tx *store.Tx, workspaceID, slug string) error {
	if tx.Query(`SELECT 1 FROM folders WHERE workspace_id = $1 AND slug = $2`, workspaceID, slug).Exists() {
		return problem.Conflict("slug_taken", "a folder in this workspace has the slug %s already", slug)
	}
	var folders int
	tx.Query(`SELECT COUNT(*) FROM folders WHERE workspace_id = $1`, workspaceID).First(&folders)
	if folders >= maxFolders {
		return problem.Conflict("too_many_folders", "the workspace has the limit of %d folders", maxFolders)
	}
	return nil
}

// Rename sets a folder's name. Its slug stays.
func Rename(tx *store.Tx, caller access.Caller, folder, name string) (Folder, error) {
	decision, err := access.DecideFolder(tx, caller, folder, access.Edit)
	if err != nil {
		return Folder{}, err
	}
	naming, err := access.Naming{Slug: decision.Slug, Name: name}.Checked()
	if err != nil {
		return Folder{}, err
	}
	tx.Exec(`UPDATE folders SET name = $2 WHERE id = $1`, decision.FolderID, naming.Name)
	decision.Record(tx, "folder.renamed", audit.Detail{"id": decision.FolderID})
	return describe(tx, decision), nil
}

// Transfer gives a folder to a member, by email or id, or to crew/SLUG. Its grants stay.
func Transfer(tx *store.Tx, caller access.Caller, folder, to string) (Folder, error) {
	decision, err := access.DecideFolder(tx, caller, folder, access.Manage)
	if err != nil {
		return Folder{}, err
	}
	owner, err := decision.FindHolder(tx, to)
	if err != nil {
		return Folder{}, err
	}
	decision.HandOver(tx, owner)
	return describe(tx, decision), nil
}

// Delete removes an empty folder and its grants.
func Delete(tx *store.Tx, caller access.Caller, folder string) error {
	decision, err := access.DecideFolder(tx, caller, folder, access.Manage)
	if err != nil {
		return err
	}
	if err := checkEmpty(tx, decision); err != nil {
		return err
	}
	page.PassDeletedUp(tx, decision)
	tx.Exec(`DELETE FROM folder_paths WHERE folder_id = $1`, decision.FolderID)
	tx.Exec(`DELETE FROM folders WHERE id = $1`, decision.FolderID)
	decision.Record(tx, "folder.deleted", audit.Detail{"id": decision.FolderID})
	return nil
}

func checkEmpty(tx *store.Tx, folder access.FolderDecision) error {
	if tx.Query(`SELECT 1 FROM folders WHERE parent_id = $1`, folder.FolderID).Exists() {
		return problem.Conflict("folder_not_empty", "the folder still holds folders; move or delete them first")
	}
	if !tx.Query(`SELECT 1 FROM pages WHERE folder_id = $1 AND deleted_at = 0`, folder.FolderID).Exists() {
		return nil
	}
	every := page.Filter{Folder: "@" + folder.FolderID, Archived: "include", TestItems: "include"}
	seen, err := page.Count(tx, folder.Person, every)
	switch {
	case err != nil:
		return err
	case seen == 0:
		return problem.Conflict("folder_not_empty",
			"the folder still holds pages that are closed to you; their owners or an admin can move them")
	}
	return problem.Conflict("folder_not_empty",
		"the folder still holds pages, counting archived ones and test items; move or delete them first")
}
