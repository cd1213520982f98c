// Package page keeps pages: the named, owned places that hold a document or panels.
// No other package writes their table.
package page

import (
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

const (
	maxDescriptionLength = 2000
	// maxReserved bounds the reserved pages that one person leaves empty.
	maxReserved = 5
)

// Spec describes a new page.
type Spec struct {
	access.Naming
	Description string `json:"description,omitempty"`
	TestItem    bool   `json:"test_item,omitempty" jsonschema:"mark it as a test, which listings leave out"`
	Folder      string `json:"folder,omitempty" jsonschema:"the slug or @id of the folder to put it in"`
	// ReservedFor is the only application whose document the page may hold.
	ReservedFor string `json:"-"`
	folderID    string
}

// Plan checks that the caller may create the page, and returns what they could do with it.
func (s *Spec) Plan(tx *store.Tx, caller access.Caller) (access.Decision, error) {
	person, err := access.Enter(tx, caller, access.Create)
	if err != nil {
		return access.Decision{}, err
	}
	if s.Naming, err = s.Checked(); err != nil {
		return access.Decision{}, err
	}
	if s.Folder != "" && s.Folder != Unfiled {
		folder, err := person.DecideFolder(tx, s.Folder, access.Edit)
		if err != nil {
			return access.Decision{}, err
		}
		s.folderID = folder.FolderID
	}
	if err := cmp.Or(checkDescription(s.Description), checkSlugFree(tx, person.WorkspaceID, s.Slug)); err != nil {
		return access.Decision{}, err
	}
	return person.OwnerOf(store.NewID("pg"), s.Slug, s.ReservedFor), nil
}

// Insert creates the page that Plan allowed in the same transaction.
func (s *Spec) Insert(tx *store.Tx, owner access.Decision) {
	tx.Exec(`INSERT INTO pages (id, workspace_id, slug, name, description, owner_user_id, owner_crew_id,
			reserved_for, test_item, created_at, updated_at, folded_name, folder_id)
		VALUES ($1, $2, $3, $4, $5, NULLIF($6, ''), NULLIF($7, ''), $8, $9, $10, $10, $11, NULLIF($12, ''))`,
		owner.PageID, owner.WorkspaceID, s.Slug, s.Name, s.Description, owner.OwnerID, owner.OwnerCrewID,
		s.ReservedFor, s.TestItem, tx.Now(), Fold(s.Name), s.folderID)
	owner.Record(tx, "page.created", audit.Detail{"slug": s.Slug})
	if s.folderID != "" {
		access.PageFiled(tx, owner.WorkspaceID, owner.PageID)
		owner.Record(tx, "page.moved", audit.Detail{"from": "", "to": s.folderID})
	}
}

// Filled follows the first version of a page's document.
func Filled(tx *store.Tx, pageID string) {
	tx.Exec(`UPDATE pages SET holds_document = TRUE WHERE id = $1`, pageID)
}

func checkDescription(description string) error {
	if utf8.RuneCountInString(description) > maxDescriptionLength || strings.ContainsRune(description, 0) {
		return problem.BadRequest("description must be text of at most %d characters", maxDescriptionLength)
	}
	return nil
}

func checkSlugFree(tx *store.Tx, workspaceID, slug string) error {
	if tx.Query(`SELECT 1 FROM pages WHERE workspace_id = $1 AND slug = $2 AND deleted_at = 0`,
		workspaceID, slug).Exists() {
		return problem.Conflict("slug_taken", "the slug %s is taken in this workspace", slug)
	}
	return nil
}

func create(tx *store.Tx, caller access.Caller, spec Spec) (Summary, error) {
	owner, err := spec.Plan(tx, caller)
	if err != nil {
		return Summary{}, err
	}
	spec.Insert(tx, owner)
	return summaryOf(tx, owner), nil
}

// Reserve makes an empty page that only spec.ReservedFor may fill.
// Repeating it finds the same page while that is empty.
func Reserve(tx *store.Tx, caller access.Caller, spec Spec) (summary Summary, created bool, err error) {
	person, err := access.Enter(tx, caller, access.Create)
	if err != nil {
		return Summary{}, false, err
	}
	waiting := summaries(tx, `p.workspace_id = $1 AND p.owner_user_id = $2 AND p.reserved_for = $3 AND p.deleted_at = 0
		AND d.page_id IS NULL`,
		person.WorkspaceID, person.UserID, spec.ReservedFor)
	naming, _ := spec.Checked()
	for _, page := range waiting {
		if page.Slug == naming.Slug && page.Name == naming.Name {
			return page, false, nil
		}
	}
	if summary, err = create(tx, caller, spec); err == nil && len(waiting) >= maxReserved {
		err = problem.New(http.StatusTooManyRequests, "too_many_empty_pages",
			"you have the limit of %d empty pages; fill or delete one first", maxReserved)
	}
	return summary, true, err
}
