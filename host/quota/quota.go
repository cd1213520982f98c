// Package quota is the fence on stored bytes, for each page and for each workspace.
package quota

import (
	"net/http"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// Exceeded is the code of a refusal by this fence.
const Exceeded = "quota_exceeded"

// Level says how close a quota is to full.
type Level string

// The levels, with the share of the limit at which each starts.
const (
	None     Level = "none"
	Near     Level = "near"     // 80%
	Critical Level = "critical" // 95%
	Full     Level = "full"     // 100%
)

// Usage is the state of one quota.
type Usage struct {
	UsedBytes  Bytes `json:"usedBytes"`
	LimitBytes Bytes `json:"limitBytes"`
	Warning    bool  `json:"warning"`
	Level      Level `json:"level" jsonschema:"none, near (from 80%), critical (from 95%) or full"`
	// Retention tells an editor that no write ever frees space by itself.
	Retention string `json:"retention"`
}

func usageOf(used, limit Bytes) Usage {
	usage := Usage{UsedBytes: used, LimitBytes: limit, Level: None, Retention: "keep_all"}
	switch {
	case used >= limit:
		usage.Level = Full
	case used*100 >= limit*95:
		usage.Level = Critical
	case used*100 >= limit*80:
		usage.Level = Near
	}
	usage.Warning = usage.Level != None
	return usage
}

func (u Usage) share() float64 { return float64(u.UsedBytes) / float64(u.LimitBytes) }

func read(tx *store.Tx, pageID string) (page, workspace Usage, workspaceID string) {
	tx.Query(`SELECT COALESCE(q.used_bytes, 0), COALESCE(q.quota_bytes, w.document_quota_bytes),
			w.used_bytes, w.quota_bytes, w.id
		FROM pages p JOIN workspaces w ON w.id = p.workspace_id LEFT JOIN page_quotas q ON q.page_id = p.id
		WHERE p.id = $1`, pageID).
		First(&page.UsedBytes, &page.LimitBytes, &workspace.UsedBytes, &workspace.LimitBytes, &workspaceID)
	return usageOf(page.UsedBytes, page.LimitBytes), usageOf(workspace.UsedBytes, workspace.LimitBytes), workspaceID
}

// Of returns a page's usage. Its level is the workspace's when that is nearer to full.
func Of(tx *store.Tx, pageID string) Usage {
	page, workspace, _ := read(tx, pageID)
	if workspace.share() > page.share() {
		page.Level, page.Warning = workspace.Level, workspace.Warning
	}
	return page
}

// Charge counts bytes against a page and its workspace, or refuses before it writes anything.
// A negative size frees bytes.
func Charge(tx *store.Tx, pageID string, size int64) error {
	bytes := Bytes(size)
	page, workspace, workspaceID := read(tx, pageID)
	if bytes >= 0 && page.UsedBytes+bytes > page.LimitBytes {
		return refusal("document", page, bytes)
	}
	if bytes >= 0 && workspace.UsedBytes+bytes > workspace.LimitBytes {
		return refusal("workspace", workspace, bytes)
	}
	if bytes > 0 {
		tx.AddsContent()
	}
	add(tx, workspaceID, pageID, page, bytes)
	return nil
}

// Settle records what a page holds after history was deleted. It never refuses.
func Settle(tx *store.Tx, pageID string, usedBytes int64) {
	page, _, workspaceID := read(tx, pageID)
	add(tx, workspaceID, pageID, page, Bytes(usedBytes)-page.UsedBytes)
}

func add(tx *store.Tx, workspaceID, pageID string, before Usage, bytes Bytes) {
	// A page that uses anything has its row, and a plain update costs half as much as an upsert.
	if before.UsedBytes == 0 {
		tx.Exec(`INSERT INTO page_quotas (page_id) VALUES ($1) ON CONFLICT DO NOTHING`, pageID)
	}
	tx.Exec(`UPDATE page_quotas SET used_bytes = used_bytes + $2 WHERE page_id = $1`, pageID, bytes)
	tx.Exec(`UPDATE workspaces SET used_bytes = used_bytes + $2 WHERE id = $1`, workspaceID, bytes)
}

func refusal(scope string, usage Usage, bytes Bytes) error {
	return problem.New(http.StatusRequestEntityTooLarge, Exceeded,
		"the %s's quota of %s has no room for %s more (%s used); an admin can raise it with `crafthost quota set`; "+
			"to make room, delete old versions with `crafthost doc compact`, "+
			"or deleted pages for good with `crafthost page purge`",
		scope, usage.LimitBytes, bytes, usage.UsedBytes).With("scope", scope)
}
