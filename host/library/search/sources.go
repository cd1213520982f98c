package search

import (
	"context"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/store"
)

// Kind says what a text is of.
type Kind string

// The kinds.
const (
	Name   Kind = "name"
	Latest Kind = "latest"
	Shared Kind = "shared"
)

// source is one text of a page, as it stands now.
type source struct {
	pageID, workspaceID string
	kind                Kind
	item, state, name   string
	version             int64
	// writes is what the index had counted when this was read.
	writes int64
}

const (
	sharedState   = `CAST(d.shared_version AS TEXT) || CASE WHEN d.shares_concealed THEN '` + withConcealed + `' ELSE '' END`
	withConcealed = " with concealed"
)

// kinds has, for each kind, the SQL of what should be indexed of a page p, and of who may find it as s.
var kinds = []struct {
	kind                      Kind
	from, item, state, number string
	visible                   string
}{
	{
		kind: Name, from: `pages p`, item: `''`, state: `p.slug || ' ' || p.description`, number: `0`,
		visible: `s.name = p.name AND ` + access.Holds(access.Reach),
	},
	{
		kind: Latest, from: `pages p JOIN documents d ON d.page_id = p.id`,
		item: `''`, state: `CAST(d.head AS TEXT)`, number: `d.head`,
		visible: access.Holds(access.ReadPrivate),
	},
	{
		kind: Shared, from: `pages p JOIN documents d ON d.page_id = p.id AND d.shared_version <> 0`,
		item: `''`, state: sharedState, number: `d.shared_version`,
		visible: `s.state = (SELECT ` + sharedState + ` FROM documents d WHERE d.page_id = p.id)
			AND ` + access.Holds(access.Preview) + ` AND NOT (` + access.Holds(access.ReadPrivate) + `)`,
	},
}

// visible is true of a source s of a page p that the person $1 to $3 may read.
var visible = func() string {
	var cases strings.Builder
	for _, k := range kinds {
		cases.WriteString(` WHEN '` + string(k.kind) + `' THEN ` + k.visible)
	}
	return `p.deleted_at = 0 AND CASE s.kind` + cases.String() + ` END`
}()

// selectDue selects the sources that the index lacks or has otherwise, of the pages that meet a condition.
func selectDue(pages string) string {
	var selects []string
	for _, k := range kinds {
		kind := `'` + string(k.kind) + `'`
		selects = append(selects, `SELECT p.id, p.workspace_id, `+kind+`, `+k.item+`, `+k.state+`, p.name,
				`+k.number+`, COALESCE(s.writes, 0)
			FROM `+k.from+` LEFT JOIN search_sources s ON s.page_id = p.id AND s.kind = `+kind+` AND s.item = `+k.item+`
			WHERE `+pages+` AND p.deleted_at = 0 AND (s.page_id IS NULL OR s.state <> `+k.state+` OR s.name <> p.name)`)
	}
	return strings.Join(selects, ` UNION ALL `)
}

// gone is true of a row of search_sources whose text no longer exists.
var gone = func() string {
	var cases strings.Builder
	for _, k := range kinds {
		cases.WriteString(` WHEN '` + string(k.kind) + `' THEN NOT EXISTS (SELECT 1 FROM ` + k.from + `
			WHERE p.id = search_sources.page_id AND ` + k.item + ` = search_sources.item)`)
	}
	return `CASE search_sources.kind` + cases.String() + ` END`
}()

var dueOfPage, dueOfAll = selectDue(`p.id = $1`), selectDue(`TRUE`)

func findDue(rows store.Rows) []source {
	return store.All(rows, func(s *source) []any {
		return []any{&s.pageID, &s.workspaceID, &s.kind, &s.item, &s.state, &s.name, &s.version, &s.writes}
	})
}

// read cuts a source's text into parts.
func (s *Service) read(ctx context.Context, from source) ([]part, error) {
	var text cutter
	var err error
	of := document.TextOf{WorkspaceID: from.workspaceID, PageID: from.pageID}
	switch from.kind {
	case Name:
		text.add(abi.Passage{Text: from.state})
	case Latest:
		err = s.documents.LatestText(ctx, of, text.add)
	case Shared:
		err = s.documents.SharedText(ctx, of, from.version, strings.HasSuffix(from.state, withConcealed), text.add)
	}
	return text.parts, err
}
