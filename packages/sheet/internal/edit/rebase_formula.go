package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// holder is where a command puts a formula: as its author saw the place, and as it is now.
type holder struct {
	site
	// A rule's formula is written as for its origin, which need not be the cell that the site follows.
	writtenFor, nowWrittenFor address.Cell
	// manyRows says that the formula stands for several rows, so that its relative references follow no one of them.
	manyRows bool
}

func holderOf(from, to box) *holder {
	where := site{sheet: from.sheet, destination: to.sheet, from: from.area.First(), to: to.area.First()}
	return &holder{site: where, writtenFor: where.from, nowWrittenFor: where.to}
}

// typed returns what must now be typed in a cell to mean a text. Style, if there is one, comes with the text.
func (r *rebasing) typed(text string, style *book.Style, from, to box) (string, error) {
	if len(text) < 2 || !r.respelled || !strings.Contains("=+-", text[:1]) {
		return text, nil
	}
	isSigned := text[0] != '='
	spelled := text
	if isSigned {
		spelled = "=" + text
	}
	now, err := r.formula(spelled, holderOf(from, to))
	if now == spelled && err == nil {
		return text, nil
	}
	e, s, at := r.head(), r.atHead(to), to.area.First()
	if style == nil {
		style = e.book.Style(s.Sheet, at, s.Cells.Cell(at).Style)
	}
	switch format := style.NumberFormat; {
	case format == entry.TextFormat, isSigned && entry.Signed(e.Context().Settings, text, format) == nil:
		return text, nil
	case err != nil:
		return "", blame(err, to)
	case isSigned && !e.isSignedFormula(s, now[1:], format):
		return text, nil
	case isSigned:
		return now[1:], nil
	}
	return now, nil
}

// blame points the clash of a formula to the cells that were to hold it, which are not gone.
func blame(err error, at box) error {
	if found, isClash := errors.AsType[*clash](err); isClash {
		found.Region = new(at.region())
	}
	return err
}

// formula returns the text that now means what a formula did. One that does not parse is left for apply to refuse.
func (r *rebasing) formula(text string, where *holder) (string, error) {
	if !r.respelled || !entry.IsFormula(text, "") {
		return text, nil
	}
	// The tree is this function's own, so it is changed in place.
	f, err := formula.Syntax{}.Parse(text[1:], where.writtenFor)
	if err != nil {
		return text, nil //nolint:nilerr // apply names the cause
	}
	before := f.Text(where.writtenFor)
	err = cmp.Or(r.followNames(f, where), r.followTables(f, where))
	for i := 0; i < len(f.Refs) && err == nil; i++ {
		err = r.followRef(&f.Refs[i], where)
	}
	if found, isClash := errors.AsType[*clash](err); isClash {
		found.Message = "the formula cannot be kept, since " + found.Message
	}
	if after := f.Text(where.nowWrittenFor); err == nil && after != before {
		return after, nil
	}
	return text, err
}

func (r *rebasing) followRef(ref *formula.Ref, where *holder) error {
	if ref.Book != "" || ref.LastSheet != "" || !ref.HasArea() {
		if ref.HasArea() {
			*ref = follow(*ref, ref.Area(where.from), &where.site)
		}
		return r.followSheets(ref)
	}
	b := box{where.sheet, ref.Area(where.from)}
	if ref.Sheet != "" {
		b.sheet = r.named(ref.Sheet)
	}
	if b.sheet == nil && ref.Sheet != "" {
		return r.unknownSheet(ref.Sheet)
	}
	if b.sheet == nil {
		return nil
	}
	now, err := r.referred(b, ref, where)
	if ref.Sheet != "" || now.sheet != where.destination {
		respell(&ref.Sheet, now.sheet.Name)
	}
	*ref = follow(*ref, now.area, &where.site)
	return err
}

func respell(name *string, now string) {
	if !strings.EqualFold(*name, now) {
		*name = now
	}
}

// referred returns the cells that a reference names now. They are those that it would name had it been in the
// workbook all along, except that it also follows a sorted row, and that it clashes where it would break.
func (r *rebasing) referred(b box, ref *formula.Ref, where *holder) (box, error) {
	now, broken := r.reference(b, ref, where)
	switch {
	case broken == nil:
		return now, nil
	case broken.kind == cut:
		return b, r.missing(b, broken)
	}
	return b, r.failure(b, now, broken)
}

// reference follows the cells of a reference to the end, or else up to the step that breaks it.
func (p *path) reference(b box, ref *formula.Ref, where *holder) (now box, broken *step) {
	fixedRows, fixedColumns := ref.IsAbsolute(false), ref.IsAbsolute(true)
	stays := func(s *step) bool {
		switch s.kind {
		case dropped:
			return false
		case shifted:
			return where.floating && !ref.IsAbsolute(s.lines.columns)
		case cut, lost:
			return where.floating && (!fixedRows || !fixedColumns)
		default:
			return !fixedRows && (where.floating || where.manyRows)
		}
	}
	now = b
	next := func(from int) int {
		if where.floating {
			return from
		}
		return p.next(&now, from, true)
	}
	p.start()
	for i := next(0); i < len(p.steps); i = next(i + 1) {
		s := &p.steps[i]
		if !s.touches(&now) || stays(s) {
			continue
		}
		before := now
		if s.kind != cut {
			if !s.span(&now) {
				return before, s
			}
			continue
		}
		area, moved, buried := s.asMove().reach(now.area, ref.Shape, now.sheet == s.sheet, now.sheet == s.to.sheet)
		if buried {
			return before, s
		}
		now.area = area
		if moved {
			now.sheet = s.to.sheet
		}
	}
	return now, nil
}

// followSheets renames the sheets of a reference whose cells follow no move: a range of sheets, or a name's prefix.
func (r *rebasing) followSheets(ref *formula.Ref) error {
	for _, name := range [...]*string{&ref.Sheet, &ref.LastSheet} {
		if *name == "" || ref.Book != "" {
			continue
		}
		s := r.named(*name)
		switch {
		case s == nil:
			return r.unknownSheet(*name)
		case r.fates[s].deletedAt != 0:
			return gone(r.fates[s].deletedAt, "the sheet %q was deleted", *name)
		case ref.LastSheet != "" && r.sheetMovedAt != 0:
			return clashAt(r.sheetMovedAt, box{s, settingsBox}.region(), "the sheets were put in another order")
		}
		respell(name, s.Name)
	}
	return nil
}

func (r *rebasing) followNames(f *formula.Formula, where *holder) (err error) {
	if len(r.names)+len(r.tableDeletedAt) == 0 {
		return nil
	}
	var words []string
	f.Root.Any(func(n *formula.Node) bool {
		if word := value.Fold(wordOf(n)); word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
		return false
	})
	// All mentions are found before any changes, since two names may have changed places.
	var mentions []*formula.Node
	for _, word := range words {
		renamed(f.Root, word, word, func(n *formula.Node) bool {
			mentions = append(mentions, n)
			return false
		})
	}
	for _, n := range mentions {
		owner := where.sheet
		if n.Ref != formula.NoRef && f.Refs[n.Ref].Book != "" {
			continue
		}
		if n.Ref != formula.NoRef {
			owner = r.named(f.Refs[n.Ref].Sheet)
		}
		if err := r.tableKept(n.Text); err != nil {
			return err
		}
		scopes, err := r.nameScopes(n.Text, func(s *book.Sheet) bool { return s == nil || s == owner })
		if err != nil {
			return err
		}
		n.Text = r.spellingOf(n.Text, scopes[len(scopes)-1])
	}
	return nil
}

// nameScopes returns each scope that a name has had. Belongs tests the sheet of a name that is spelled alike.
func (r *rebasing) nameScopes(name string, belongs func(*book.Sheet) bool) ([]string, error) {
	scopes := []string{nameScopeOf(name)}
	for _, change := range r.names {
		switch {
		case change.from != scopes[len(scopes)-1]:
		case change.to == "":
			return nil, gone(change.version, "the name %.64s was deleted, or renamed beside another like it", name)
		case belongs(change.sheet):
			scopes = append(scopes, change.to)
		}
	}
	return scopes, nil
}

// spellingOf returns how the workbook spells the name that has a scope, unless that is still the author's.
func (r *rebasing) spellingOf(name, scope string) string {
	if scope == nameScopeOf(name) {
		return name
	}
	b := r.head().book
	names := slices.Clip(b.Names)
	for _, s := range b.Sheets {
		names = append(names, s.Names...)
	}
	if index := slices.IndexFunc(names, func(n book.Name) bool { return nameScopeOf(n.Name) == scope }); index >= 0 {
		return names[index].Name
	}
	return strings.TrimPrefix(scope, namePrefix)
}

func (r *rebasing) tableKept(name string) error {
	if version := r.tableDeletedAt[digest(name)]; version != 0 {
		return gone(version, "the table %.64s was deleted", name)
	}
	return nil
}

func (r *rebasing) followTables(f *formula.Formula, where *holder) (err error) {
	if len(r.headings)+len(r.tableDeletedAt) == 0 {
		return nil
	}
	f.Root = rewriteTables(f, func(ref *formula.Table) *formula.Node {
		name := ref.Name
		if name == "" && where.destination != nil {
			if table := r.atHead(box{sheet: where.destination}).TableAt(where.to); table != nil {
				name = table.Name
			}
		}
		err = cmp.Or(err, r.tableKept(name), r.followColumn(name, &ref.First), r.followColumn(name, &ref.Last))
		return nil
	}).Root
	return err
}

func (r *rebasing) followColumn(tableName string, name *string) error {
	own, column := digest(tableName), digest(*name)
	var version int64
	done := false
	for _, change := range r.headings {
		done = done && change.withPrevious
		if !done && change.table == own && change.from == column {
			column, version, done = change.to, change.version, true
		}
	}
	if version == 0 {
		return nil
	}
	if table, _ := r.head().book.Table(tableName); table != nil {
		for _, each := range table.Columns {
			if digest(each.Name) == column {
				*name = each.Name
				return nil
			}
		}
	}
	return gone(version, "the column %.64q of the table %.64s is gone", *name, tableName)
}
