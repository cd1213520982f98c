package page

import (
	"cmp"
	"math"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/store"
)

// Listed is a page in one person's listing. A flag that is left out is false.
type Listed struct {
	Summary
	Folder              *access.FolderName `json:"folder,omitempty" jsonschema:"the folder that it is in, if you reach that"`
	CanRename           bool               `json:"can_rename,omitempty"`
	CanManage           bool               `json:"can_manage,omitempty" jsonschema:"grant, transfer, archive and delete"`
	CanMove             bool               `json:"can_move,omitempty" jsonschema:"put it into a folder that has can_accept_pages"`
	CanRemoveFromFolder bool               `json:"can_remove_from_folder,omitempty"`
	folderID            string
}

// The tables of a listing. SQLite keeps the order of a CROSS JOIN.
const (
	withDocument = ` LEFT JOIN documents d ON d.page_id = p.id`
	updated      = `COALESCE(d.edited_at, p.updated_at)`
	byUpdate     = updated + ` DESC, p.slug, p.id`
	byName       = `p.folded_name, ` + byUpdate
)

var orders = map[string]string{
	"": byUpdate, "updated": byUpdate, "name": byName, "kind": `COALESCE(d.application_id, ''), ` + byUpdate,
}

// listing is a Filter in SQL.
type listing struct {
	*store.Tx
	person access.Person
	where  *conditions
	// candidates selects the ids of the pages to look at.
	candidates, order string
	limit, offset     int64
}

// List returns the pages that the caller reaches, and how many passed the filter before Limit and Offset.
// That number is 0 if the filter is Uncounted.
func List(tx *store.Tx, caller access.Caller, filter Filter) (pages []Listed, total int, err error) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err != nil {
		return nil, 0, err
	}
	l, err := newListing(tx, person, filter)
	if err != nil {
		return nil, 0, err
	}
	pages, found := l.nearStart()
	if !found {
		pages = l.amongCandidates()
	}
	l.complete(pages)
	switch {
	case filter.Uncounted:
		return pages, 0, nil
	case int64(len(pages)) < l.limit && (len(pages) > 0 || l.offset == 0):
		return pages, int(l.offset) + len(pages), nil
	}
	return pages, l.count(), nil
}

// Count returns how many pages pass a filter.
func Count(tx *store.Tx, person access.Person, filter Filter) (int, error) {
	l, err := newListing(tx, person, filter)
	if err != nil {
		return 0, err
	}
	return l.count(), nil
}

func newListing(tx *store.Tx, person access.Person, filter Filter) (*listing, error) {
	if err := filter.check(tx); err != nil {
		return nil, err
	}
	l := &listing{
		Tx: tx, person: person, where: filter.conditions(tx, person), candidates: access.MayReach,
		order: orders[filter.Sort], limit: cmp.Or(filter.Limit, math.MaxInt64), offset: filter.Offset,
	}
	if filter.Recent {
		l.candidates = `SELECT page_id FROM page_visits WHERE user_id = $1`
		if filter.Sort == "" {
			l.order = `(SELECT seq FROM page_visits WHERE user_id = $1 AND page_id = p.id) DESC`
		}
	}
	if filter.Folder == "" || filter.Folder == Unfiled {
		return l, nil
	}
	folder, err := person.DecideFolder(tx, filter.Folder, access.Reach)
	inFolder := `folder_id = ` + l.where.argument(folder.FolderID)
	if filter.Recent {
		l.where.add(`p.` + inFolder)
	} else {
		l.candidates = `SELECT id FROM pages WHERE ` + inFolder
	}
	return l, err
}

func (l *listing) count() (total int) {
	l.Query(`SELECT COUNT(*)`+l.passing(l.where), l.where.args...).First(&total)
	return total
}

// amongCandidates looks at every page that could be listed, so its cost grows with their number.
func (l *listing) amongCandidates() []Listed {
	c := l.where.clone()
	return l.read(c, `SELECT p.id`+l.passing(c)+` ORDER BY `+l.order+window(c, l.limit, l.offset))
}

func (l *listing) passing(c *conditions) string {
	return ` FROM (WITH every (id) AS (` + l.candidates + `) SELECT DISTINCT id FROM every) candidate
		CROSS JOIN pages p` + withDocument + ` WHERE p.id = candidate.id AND ` + c.String()
}

// window has its numbers cast, since SQLite prepares a statement anew at each run if its limit is a bare argument.
func window(c *conditions, limit, offset int64) string {
	return ` LIMIT CAST(` + c.argument(limit) + ` AS BIGINT) OFFSET CAST(` + c.argument(offset) + ` AS BIGINT)`
}

var listedColumns = summaryColumns + `, COALESCE(p.folder_id, ''),
	CASE WHEN p.definition_seq = 0 THEN ` + access.Holds(access.Rename) + `
		ELSE ` + access.Holds(access.Edit) + ` END AS can_rename,
	(` + access.Holds(access.Manage) + `) AS can_manage,
	(` + access.Holds(access.Move) + `) AS can_move,
	(p.folder_id IS NOT NULL AND ` + access.Holds(access.Unfile) + `) AS can_unfile`

// read describes the pages whose ids a query selects.
func (l *listing) read(c *conditions, ids string) []Listed {
	rows := l.Query(`SELECT `+listedColumns+` FROM (`+ids+`) listed CROSS JOIN `+summaryTables+`
		WHERE p.id = listed.id ORDER BY `+l.order, c.args...)
	return store.All(rows, func(p *Listed) []any {
		return append(p.columns(), &p.folderID, &p.CanRename, &p.CanManage, &p.CanMove, &p.CanRemoveFromFolder)
	})
}

// complete adds what does not come with a page's row.
func (l *listing) complete(pages []Listed) {
	names, crews := l.person.FolderNames(), l.person.CrewSet(l.Tx)
	for i := range pages {
		p := &pages[i]
		p.Folder = names.Of(l.Tx, p.folderID)
		if p.Version != 0 {
			p.Rollup = rollupOf(l.Tx, crews, p.ID)
		}
		if !l.person.MayChange() {
			p.CanRename, p.CanManage = false, false
		}
		if !l.person.MayChange() || p.DeletedAt != 0 {
			p.CanRename, p.CanMove, p.CanRemoveFromFolder = false, false, false
		}
	}
}
