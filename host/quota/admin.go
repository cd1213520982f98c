package quota

import (
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// maxLimit keeps the arithmetic on limits far from overflow.
const maxLimit = 1 << 50

// Overview is every quota of a workspace.
type Overview struct {
	Workspace          Usage       `json:"workspace"`
	DocumentLimitBytes Bytes       `json:"documentLimitBytes" jsonschema:"the limit of each page that has none of its own"`
	Pages              []PageUsage `json:"pages"`
}

// PageUsage is one page's quota.
type PageUsage struct {
	PageID        string `json:"pageId"`
	Slug          string `json:"slug"`
	Name          string `json:"name"`
	ApplicationID string `json:"applicationId,omitempty" jsonschema:"left out unless the page holds a document"`
	Deleted       bool   `json:"deleted"`
	Usage
}

// Show returns a workspace's quotas to one of its admins, the largest page first.
func Show(tx *store.Tx, caller access.Caller) (Overview, error) {
	admin, err := access.Enter(tx, caller, access.Administer)
	if err != nil {
		return Overview{}, err
	}
	var overview Overview
	var used, limit Bytes
	tx.Query(`SELECT used_bytes, quota_bytes, document_quota_bytes FROM workspaces WHERE id = $1`, admin.WorkspaceID).
		First(&used, &limit, &overview.DocumentLimitBytes)
	overview.Workspace = usageOf(used, limit)
	overview.Pages = store.All(tx.Query(`SELECT p.id, p.slug, p.name, COALESCE(d.application_id, ''),
			p.deleted_at <> 0, COALESCE(q.used_bytes, 0) AS used, COALESCE(q.quota_bytes, $2)
		FROM pages p LEFT JOIN documents d ON d.page_id = p.id LEFT JOIN page_quotas q ON q.page_id = p.id
		WHERE p.workspace_id = $1 ORDER BY used DESC, p.slug`, admin.WorkspaceID, overview.DocumentLimitBytes),
		func(p *PageUsage) []any {
			return []any{&p.PageID, &p.Slug, &p.Name, &p.ApplicationID, &p.Deleted, &p.UsedBytes, &p.LimitBytes}
		})
	for i, page := range overview.Pages {
		overview.Pages[i].Usage = usageOf(page.UsedBytes, page.LimitBytes)
	}
	return overview, nil
}

// Limits are new limits. One that is left out stays as it is.
type Limits struct {
	Workspace Bytes  `json:"workspace_limit,omitempty" jsonschema:"the workspace's limit, such as 100GiB"`
	Document  Bytes  `json:"document_limit,omitempty" jsonschema:"the limit of one page or, without one, of every page that has none of its own"`
	Page      string `json:"page,omitempty" jsonschema:"the page that document_limit is for"`
}

// Set changes limits. One below what is already used deletes nothing; it only stops writes.
func Set(tx *store.Tx, caller access.Caller, limits Limits) error {
	admin, err := access.Enter(tx, caller, access.Administer)
	if err != nil {
		return err
	}
	larger := max(limits.Workspace, limits.Document)
	if larger <= 0 || larger > maxLimit || min(limits.Workspace, limits.Document) < 0 {
		return problem.BadRequest("give a workspace or document limit from 1 byte to 1 PiB")
	}
	detail := audit.Detail{}
	if limits.Workspace > 0 {
		tx.Exec(`UPDATE workspaces SET quota_bytes = $2 WHERE id = $1`, admin.WorkspaceID, limits.Workspace)
		detail["workspace_bytes"] = limits.Workspace
	}
	if limits.Document > 0 {
		detail["document_bytes"] = limits.Document
		if limits.Page == "" {
			tx.Exec(`UPDATE workspaces SET document_quota_bytes = $2 WHERE id = $1`, admin.WorkspaceID, limits.Document)
		} else {
			page, err := access.Decide(tx, caller, limits.Page, access.Oversee)
			if err != nil {
				return err
			}
			tx.Exec(`INSERT INTO page_quotas (page_id, quota_bytes) VALUES ($1, $2)
				ON CONFLICT (page_id) DO UPDATE SET quota_bytes = $2`, page.PageID, limits.Document)
			detail["page_id"] = page.PageID
		}
	}
	admin.Record(tx, "quota.set", detail)
	return nil
}
