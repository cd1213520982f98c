package page

import "github.com/crafthost/crafthost/host/access"

// Most listings want the first few of many pages. This file reads those in the order of an index, and stops when it
// has enough, so that its cost does not grow with the library.

const (
	// lookAhead is how many pages are looked at, at most, for each that is wanted.
	lookAhead = 20
	// maxWanted is the furthest that a window may reach and still be looked for in this way.
	maxWanted = 5000
)

// nearStart reports false if the window does not lie near the start of the order, as for someone who reaches few pages.
func (l *listing) nearStart() (pages []Listed, found bool) {
	if l.candidates != access.MayReach || l.limit > maxWanted || l.offset > maxWanted-l.limit {
		return nil, false
	}
	c, wanted := l.where.clone(), l.limit+l.offset
	var first string
	var looksAtAll bool
	switch l.order {
	case byUpdate:
		first, looksAtAll = l.latest(c, wanted)
	case byName:
		first, looksAtAll = l.firstByName(c, wanted)
	default:
		return nil, false
	}
	pages = l.read(c, `SELECT p.id FROM (`+first+`) start CROSS JOIN pages p`+withDocument+`
		WHERE p.id = start.id ORDER BY `+l.order+window(c, l.limit, l.offset))
	return pages, looksAtAll || int64(len(pages)) == l.limit
}

// latest selects the pages that changed last: documents by one index, and the others by another.
func (l *listing) latest(c *conditions, wanted int64) (query string, looksAtAll bool) {
	var earliest int64
	looksAtAll = !l.Query(`SELECT edited_at FROM documents ORDER BY edited_at DESC LIMIT 1 OFFSET CAST($1 AS BIGINT)`,
		wanted*lookAhead).First(&earliest)
	since, first := c.argument(earliest), window(c, wanted, 0)
	return `SELECT id FROM (SELECT p.id FROM documents d CROSS JOIN pages p
			WHERE d.edited_at >= ` + since + ` AND p.id = d.page_id AND ` + c.String() + `
			ORDER BY d.edited_at DESC, p.slug, p.id` + first + `) with_document
		UNION ALL SELECT id FROM (SELECT p.id FROM pages p` + withDocument + `
			WHERE NOT p.holds_document AND p.updated_at >= ` + since + ` AND ` + c.String() + `
			ORDER BY p.updated_at DESC, p.slug, p.id` + first + `) without_document`, looksAtAll
}

func (l *listing) firstByName(c *conditions, wanted int64) (query string, looksAtAll bool) {
	var last string
	looksAtAll = !l.Query(`SELECT folded_name FROM pages WHERE workspace_id = $1 AND folded_name IS NOT NULL
		ORDER BY folded_name LIMIT 1 OFFSET CAST($2 AS BIGINT)`, l.person.WorkspaceID, wanted*lookAhead).First(&last)
	if !looksAtAll {
		c.add(`p.folded_name <= ` + c.argument(last))
	}
	return `SELECT p.id FROM pages p` + withDocument + ` WHERE ` + c.String() + `
		ORDER BY ` + byName + window(c, wanted, 0), looksAtAll
}
