package api

import (
	"errors"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/folder"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
)

// The inputs of the routes about folders.
type (
	// OnFolder names a folder.
	OnFolder struct {
		Folder string `json:"-" path:"folder" jsonschema:"the folder's slug, or @ and its id"`
	}
	// FolderRenaming gives a folder another name.
	FolderRenaming struct {
		OnFolder
		Name string `json:"name" jsonschema:"the new display name"`
	}
	// FolderTransfer gives a folder another owner.
	FolderTransfer struct {
		OnFolder
		To string `json:"to" jsonschema:"the new owner's email or id, or crew/SLUG"`
	}
	// FolderMove is a step in moving a folder.
	FolderMove struct {
		OnFolder
		folder.Moving
	}
	// FolderGrantChange issues or revokes a folder's grant.
	FolderGrantChange struct {
		OnFolder
		access.GrantRequest
	}
	// Inheritance says whether a page has the grants of its folders.
	Inheritance struct {
		OnPage
		Inherits *bool `json:"inherits" jsonschema:"false leaves the page only its own grants"`
	}
)

// The routes about folders.
var (
	ListFolders = define("listFolders", "GET /folders", "List the folders that you reach", plain, listing(folder.List))

	CreateFolder = define("createFolder", "POST /folders", "Create a folder", creates, submitting(folder.Create))

	GetFolder = define("getFolder", "GET /folders/{folder}", "Describe a folder, and count its pages", plain,
		reading(func(tx *store.Tx, c *call, in OnFolder) (folder.Counted, error) {
			return folder.Get(tx, c.caller, in.Folder)
		}))

	RenameFolder = define("renameFolder", "PATCH /folders/{folder}", "Rename a folder", plain,
		writing(func(tx *store.Tx, c *call, in FolderRenaming) (folder.Folder, error) {
			return folder.Rename(tx, c.caller, in.Folder, in.Name)
		}))

	DeleteFolder = define("deleteFolder", "DELETE /folders/{folder}", "Delete an empty folder", plain,
		doing(func(tx *store.Tx, c *call, in OnFolder) error { return folder.Delete(tx, c.caller, in.Folder) }))

	TransferFolder = define("transferFolder", "POST /folders/{folder}/transfer", "Give a folder a new owner", plain,
		writing(func(tx *store.Tx, c *call, in FolderTransfer) (folder.Folder, error) {
			return folder.Transfer(tx, c.caller, in.Folder, in.To)
		}))

	MoveFolder = define("moveFolder", "POST /folders/{folder}/move", "Move a folder, with all that it holds", plain,
		moving(func(tx *store.Tx, caller access.Caller, in FolderMove) (folder.Moved, error) {
			return folder.Move(tx, caller, in.Folder, in.Moving)
		}))

	ListFolderGrants = define("listFolderGrants", "GET /folders/{folder}/grants",
		"List the grants that a folder passes down", plain,
		reading(func(tx *store.Tx, c *call, in OnFolder) (access.FolderGrants, error) {
			return access.ListFolderGrants(tx, c.caller, in.Folder)
		}))

	IssueFolderGrant = define("issueFolderGrant", "PUT /folders/{folder}/grants",
		"Let a person, crew or the whole workspace use all that a folder holds", plain,
		writing(func(tx *store.Tx, c *call, in FolderGrantChange) (access.FolderGrants, error) {
			return access.IssueFolderGrant(tx, c.caller, in.Folder, in.GrantRequest)
		}))

	RevokeFolderGrant = define("revokeFolderGrant", "DELETE /folders/{folder}/grants", "Take a folder's grant back", plain,
		writing(func(tx *store.Tx, c *call, in FolderGrantChange) (access.FolderGrants, error) {
			return access.RevokeFolderGrant(tx, c.caller, in.Folder, in.GrantRequest)
		}))

	MovePages = define("movePages", "POST /moves", "Move pages into a folder, or out of theirs", plain, moving(page.File))

	SetInheritance = define("setInheritance", "PUT /pages/{page}/inheritance",
		"Say whether the grants of a page's folders hold for it", plain,
		writing(func(tx *store.Tx, c *call, in Inheritance) (page.Access, error) {
			return page.SetInheritance(tx, c.caller, in.Page, *in.Inherits)
		}))
)

// moving is submitting for work whose dry run is rolled back, and still answers.
func moving[In, Out any](work func(*store.Tx, access.Caller, In) (Out, error)) func(*call, In) (Out, error) {
	return func(c *call, in In) (out Out, err error) {
		err = c.Store.Write(c, func(tx *store.Tx) (err error) {
			out, err = work(tx, c.caller, in)
			return err
		})
		if errors.Is(err, page.ErrDryRun) {
			return out, nil
		}
		return out, err
	}
}
