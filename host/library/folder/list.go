package folder

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Folder is a folder as one person sees it.
type Folder struct {
	access.FolderName
	ParentID       string     `json:"parent_id,omitempty" jsonschema:"left out at the top, and if you do not reach the parent"`
	Parent         string     `json:"parent,omitempty" jsonschema:"its slug"`
	Owner          string     `json:"owner" jsonschema:"user/ID or crew/SLUG"`
	OwnerName      string     `json:"owner_name"`
	ACLVersion     int64      `json:"acl_version" jsonschema:"advances when the grants that it passes down change"`
	CreatedAt      clock.Time `json:"created_at"`
	CanRename      bool       `json:"can_rename"`
	CanShare       bool       `json:"can_share" jsonschema:"change its grants and its owner"`
	CanMove        bool       `json:"can_move"`
	CanDelete      bool       `json:"can_delete" jsonschema:"once it is empty"`
	CanAcceptPages bool       `json:"can_accept_pages" jsonschema:"you may put pages and folders into it"`
}

// Counted is a folder with the number of its pages.
type Counted struct {
	Folder
	PageCount int `json:"page_count" jsonschema:"those that you reach, without archived ones and test items"`
}

var (
	reached       = access.HoldsOnFolder(access.Reach)
	selectFolders = `SELECT f.id, f.slug, f.name, COALESCE(f.parent_id, ''),
			COALESCE('user/' || u.id, 'crew/' || crew.slug), COALESCE(u.name, crew.name), f.acl_version, f.created_at,
			` + access.HoldsOnFolder(access.Edit) + ` AS can_edit, ` + access.HoldsOnFolder(access.Manage) + ` AS can_manage
		FROM folders f JOIN folder_grants o ON o.folder_id = f.id AND o.level = 'own'
		LEFT JOIN users u ON u.id = o.subject_id LEFT JOIN crews crew ON crew.id = o.subject_id WHERE `
)

// find leaves it to its caller to name each parent, or to hide it.
func find(tx *store.Tx, person access.Person, condition string, args ...any) []Folder {
	folders := store.All(tx.Query(selectFolders+condition, person.Arguments(args...)...), func(f *Folder) []any {
		return []any{
			&f.ID, &f.Slug, &f.Name, &f.ParentID, &f.Owner, &f.OwnerName, &f.ACLVersion, &f.CreatedAt,
			&f.CanRename, &f.CanShare,
		}
	})
	for i := range folders {
		f := &folders[i]
		edits, manages := f.CanRename && person.MayChange(), f.CanShare && person.MayChange()
		f.CanRename, f.CanAcceptPages = edits, edits
		f.CanShare, f.CanMove, f.CanDelete = manages, manages, manages
	}
	return folders
}

func (f *Folder) setParent(parent *access.FolderName) {
	f.ParentID = ""
	if parent != nil {
		f.ParentID, f.Parent = parent.ID, parent.Slug
	}
}

// List returns the folders that the caller reaches, by name.
func List(tx *store.Tx, caller access.Caller) ([]Folder, error) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err != nil {
		return nil, err
	}
	folders := find(tx, person, reached)
	names, keys := map[string]*access.FolderName{}, map[string]string{}
	for _, f := range folders {
		names[f.ID], keys[f.ID] = &f.FolderName, page.Fold(f.Name)
	}
	for i, f := range folders {
		folders[i].setParent(names[f.ParentID])
	}
	slices.SortFunc(folders, func(a, b Folder) int {
		return cmp.Or(cmp.Compare(keys[a.ID], keys[b.ID]), cmp.Compare(a.Slug, b.Slug))
	})
	return folders, nil
}

// Get describes one folder.
func Get(tx *store.Tx, caller access.Caller, folder string) (Counted, error) {
	decision, err := access.DecideFolder(tx, caller, folder, access.Reach)
	if err != nil {
		return Counted{}, err
	}
	pages, err := page.Count(tx, decision.Person, page.Filter{Folder: folder})
	return Counted{describe(tx, decision), pages}, err
}

// describe also answers someone who has just given the folder away.
func describe(tx *store.Tx, decision access.FolderDecision) (folder Folder) {
	if found := find(tx, decision.Person, `f.id = $4`, decision.FolderID); len(found) > 0 {
		folder = found[0]
	}
	folder.setParent(decision.FolderNames().Of(tx, folder.ParentID))
	return folder
}
