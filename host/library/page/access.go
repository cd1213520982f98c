package page

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Window is a stretch of a listing.
type Window struct {
	Limit  int64 `json:"limit,omitempty" jsonschema:"how many to list; all when left out"`
	Offset int64 `json:"offset,omitempty" jsonschema:"how many to skip"`
}

func (w Window) check() error {
	if min(w.Limit, w.Offset) < 0 {
		return problem.BadRequest("limit and offset cannot be negative")
	}
	return nil
}

// Access is who has which right on a page, and from where.
type Access struct {
	Page     string             `json:"page"`
	PageID   string             `json:"page_id"`
	Revision int64              `json:"pages_version"`
	Filed    bool               `json:"filed" jsonschema:"it is in a folder"`
	Folder   *access.FolderName `json:"folder,omitempty" jsonschema:"that folder, if you reach it"`
	Inherits bool               `json:"inherits" jsonschema:"the grants of its folders hold for it"`
	Subjects []access.Holding   `json:"subjects" jsonschema:"the active members who reach it, by email"`
	Total    int                `json:"total" jsonschema:"how many they are, before limit and offset"`
}

// AccessTo reports on a page to its owner or an admin.
func AccessTo(tx *store.Tx, caller access.Caller, page string, window Window) (Access, error) {
	decision, err := access.Decide(tx, caller, page, access.Reach)
	if err != nil {
		return Access{}, err
	}
	all, err := decision.Holdings(tx)
	if err != nil {
		return Access{}, err
	}
	if err := window.check(); err != nil {
		return Access{}, err
	}
	report := Access{Page: decision.Slug, PageID: decision.PageID, Total: len(all)}
	report.Subjects = all[min(window.Offset, int64(len(all))):]
	if window.Limit > 0 {
		report.Subjects = report.Subjects[:min(window.Limit, int64(len(report.Subjects)))]
	}
	var folderID string
	tx.Query(`SELECT revision, COALESCE(folder_id, ''), inherits FROM pages WHERE id = $1`, decision.PageID).
		First(&report.Revision, &folderID, &report.Inherits)
	report.Filed, report.Folder = folderID != "", decision.FolderNames().Of(tx, folderID)
	return report, nil
}

// SetInheritance says whether the grants of a page's folders hold for it.
func SetInheritance(tx *store.Tx, caller access.Caller, page string, inherits bool) (Access, error) {
	decision, err := access.Decide(tx, caller, page, access.Manage)
	if err != nil {
		return Access{}, err
	}
	changed := tx.Change(`UPDATE pages SET inherits = $2, revision = revision + 1 WHERE id = $1 AND inherits <> $2`,
		decision.PageID, inherits)
	if changed > 0 {
		access.PageFiled(tx, decision.WorkspaceID, decision.PageID)
		decision.Record(tx, "page.inheritance_set", audit.Detail{"inherits": inherits})
	}
	return AccessTo(tx, caller, page, Window{})
}
