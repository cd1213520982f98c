package audit

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/crafthost/crafthost/host/store"
)

// nameQueries finds a name, and whether its bearer is deleted, by the prefix of an id.
var nameQueries = map[string]string{
	"pg":    `SELECT name, deleted_at <> 0 FROM pages WHERE id = $1`,
	"fld":   `SELECT name, FALSE FROM folders WHERE id = $1`,
	"usr":   `SELECT name, FALSE FROM users WHERE id = $1`,
	"crew":  `SELECT name, FALSE FROM crews WHERE id = $1`,
	"agent": `SELECT name, FALSE FROM agents WHERE id = $1`,
	"rtn":   `SELECT name, FALSE FROM routines WHERE id = $1`,
	"wks":   `SELECT name, FALSE FROM workspaces WHERE id = $1`,
}

// subject is what an id stands for.
type subject struct {
	name    string
	deleted bool
}

// directory names the ids of one listing, and looks each up once.
type directory struct {
	tx          *store.Tx
	workspaceID string
	known       map[string]subject
}

func (d directory) label(entry *Entry) {
	if entry.Chain != d.workspaceID {
		page := d.find(entry.Chain)
		entry.Page, entry.PageDeleted = page.name, page.deleted
	}
	entry.Actor = cmp.Or(d.find(entry.ActorID).name, entry.Actor)
	var detail Detail
	_ = json.Unmarshal(entry.Detail, &detail) // An altered entry is still listed, and Verify reports it.
	entry.Names = map[string]string{}
	for key, value := range detail {
		// People choose slugs, and could spell another workspace's id with one.
		if !strings.HasSuffix(key, "id") && key != "from" && key != "to" {
			continue
		}
		id, _ := value.(string)
		if name := d.find(id).name; name != "" {
			entry.Names[id] = name
		}
	}
}

func (d directory) find(id string) subject {
	found, known := d.known[id]
	prefix, _, _ := strings.Cut(id, "_")
	if known || nameQueries[prefix] == "" {
		return found
	}
	exists := d.tx.Query(nameQueries[prefix], id).First(&found.name, &found.deleted)
	if !exists {
		found = subject{name: d.firstSlug(prefix, id), deleted: true}
	}
	d.known[id] = found
	return found
}

// firstSlug reads the slug of something that is gone from the entry that recorded its creation.
func (d directory) firstSlug(prefix, id string) string {
	creation := d.tx.Query(`SELECT detail FROM audit_entries WHERE chain = $1 AND action LIKE '%.created' AND detail LIKE $2`,
		d.workspaceID, `%"`+id+`"%`)
	if prefix == "pg" {
		creation = d.tx.Query(`SELECT detail FROM audit_entries WHERE chain = $1 AND seq = 1`, id)
	}
	var detail struct{ Slug string }
	creation.First(store.JSON{Of: &detail})
	return detail.Slug
}

// ChainOf finds the chain of the page that has a slug or, failing that, of the last one that had it.
func ChainOf(tx *store.Tx, workspaceID, slug string) (chain string, found bool) {
	found = tx.Query(`SELECT id FROM pages WHERE workspace_id = $1 AND slug = $2 ORDER BY deleted_at <> 0, deleted_at DESC`,
		workspaceID, slug).First(&chain)
	if !found {
		found = tx.Query(`SELECT chain FROM audit_entries WHERE workspace_id = $1 AND action = 'page.created' AND detail = $2
			ORDER BY recorded_at DESC`, workspaceID, store.JSON{Of: Detail{"slug": slug}}).First(&chain)
	}
	return chain, found
}
