package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/patch"
)

// layout restores one part of the layout. It reports all that differs, so that a later change by someone else is a conflict.
func (r *restoring) layout(name string) error {
	if name != "view" && name != "names" && name != "headers" {
		if err := permit(r.to, anyOtherChange); err != nil {
			return err
		}
	}
	r.changeSheet(r.to.Sheet)
	to, from := r.to.Sheet, r.from
	switch name {
	case "all":
		return r.wholeLayout()
	case "names":
		r.names()
	case "lines":
		r.allLines()
	case "merges":
		r.merges()
	case "rules":
		r.rules()
	case "notes":
		r.notes()
	case "headers":
		r.headers()
	case "tables":
		r.tables()
	case "filters":
		r.filters()
	case "view":
		if r.wroteSettings(to); to.Visibility != from.Visibility {
			if err := r.showOrHide(r.to); err != nil {
				return err
			}
		}
		to.View, to.TabColor, to.Visibility = from.View, from.TabColor, from.Visibility
	default:
		return fmt.Errorf("a layout has no part %.64q", name)
	}
	return nil
}

func (r *restoring) wholeLayout() error {
	held := r.book.Blobs()
	if slices.ContainsFunc(r.part.Blobs(), func(hash string) bool { return !slices.Contains(held, hash) }) {
		return errors.New("the sheet had pictures or other parts that only restoring an earlier version brings back")
	}
	if r.to.Visibility == "" && r.from.Visibility != "" {
		if err := r.showOrHide(r.to); err != nil {
			return err
		}
	}
	before, own, reported := *r.to.Sheet, patch.OfBook(r.book), slices.Clone(r.boxes)
	r.allLines()
	r.merges()
	r.rules()
	r.notes()
	r.names()
	r.allTables()
	rest := *r.to.Sheet
	*r.to.Sheet = *r.from
	r.to.Name, r.to.Cells, r.book.Carried = before.Name, before.Cells, r.part.Carried
	if slices.Equal(reported, r.boxes) {
		rest = before // A list may differ only in its order.
	}
	own.Names = r.book.Names
	_, _, carriedDiffer := patch.Between(own, patch.OfBook(r.book))
	if carriedDiffer || len(native.SheetChanges(r.book, &rest, r.book, r.to.Sheet)) > 0 {
		r.wroteSettings(r.to.Sheet)
		r.outdate(r.to.Name)
	}
	// A sheet that comes back whole takes back a move, and nothing says from where.
	if index := slices.Index(r.emptied, r.to.Sheet); index >= 0 {
		r.emptied = slices.Delete(r.emptied, index, index+1)
		r.addMove(abi.Move{From: box{r.to.Sheet, address.Everything}.region()}, rangeRestored)
		r.wroteSheet(r.to.Sheet)
	}
	return nil
}

var errLayoutChanged = errors.New("a rule, table, name or other part of the layout that is put back has been changed")

// merge replaces the part's layout with the sheet's own, changed only where the part differs from was.
func (r *restoring) merge(was *restoring) error {
	merged, own := *r.to.Sheet, patch.OfBook(r.book)
	if !patch.Merge(&merged, was.from, r.from) || !patch.Merge(own, patch.OfBook(was.part), patch.OfBook(r.part)) {
		return errLayoutChanged
	}
	for i, table := range merged.Tables {
		clashes := func(other book.Table) bool {
			return strings.EqualFold(other.Name, table.Name) || other.Area.Overlaps(table.Area)
		}
		named, index := r.book.Table(table.Name)
		if named != nil && index != r.to.Index || slices.ContainsFunc(merged.Tables[:i], clashes) {
			return errLayoutChanged
		}
	}
	*r.from = merged
	r.part.Names, r.part.Carried, r.isPatch = own.Names, own.Carried, true
	return nil
}

func (r *restoring) allLines() {
	r.lines(&shift{sheet: r.to.Sheet}, r.from.Rows)
	r.lines(&shift{sheet: r.to.Sheet, columns: true}, r.from.Columns)
}

func (r *restoring) merges() {
	for _, merge := range differing(r.to.Merges, r.from.Merges, (*address.Area).String) {
		r.engine.MergesChanged(r.to.Index, merge)
		r.wrote(r.to.Sheet, merge)
	}
	r.to.Merges = r.from.Merges
}

// allTables reports the cells that join or leave a table, and the headings whose columns get other names.
func (r *restoring) allTables() {
	for _, pair := range [...][2]*book.Sheet{{r.to.Sheet, r.from}, {r.from, r.to.Sheet}} {
		for _, table := range pair[0].Tables {
			isSame := func(other book.Table) bool { return other.Name == table.Name }
			var other book.Table
			outside := []address.Area{table.Area}
			if index := slices.IndexFunc(pair[1].Tables, isSame); index >= 0 {
				other = pair[1].Tables[index]
				outside = table.Area.Without(other.Area)
			}
			r.wroteAreas(r.to, outside)
			for i, column := range table.Columns {
				if other.Column(column.Name) < 0 {
					r.wrote(r.to.Sheet, table.Area.First().Offset(0, i).Area())
				}
			}
		}
	}
}

func (r *restoring) names() {
	r.changeBook()
	for _, pair := range [...][2]*[]book.Name{{&r.book.Names, &r.part.Names}, {&r.to.Names, &r.from.Names}} {
		names := differing(*pair[0], *pair[1], patch.Spelling(writeName))
		for _, name := range names {
			r.wroteScope(nameScopeOf(name.Name))
		}
		if !native.Same(pair[0], pair[1], (*native.Codec).Names) {
			r.outdate("")
			if len(names) == 0 {
				r.wroteScope(settingsScope) // Only their order differs.
			}
		}
		*pair[0] = *pair[1]
	}
	r.engine.Restructure()
}

func writeName(c *native.Codec, name *book.Name) { c.Names(&[]book.Name{*name}) }

func (r *restoring) restyled(lines book.Lines) book.Lines {
	return mapped(lines, func(run *book.LineRun) bool {
		run.Style = r.style(run.Style)
		return true
	})
}

func (r *restoring) lines(axis *shift, restored book.Lines) {
	old := *axis.layout()
	cuts := []int{axis.limit()}
	for _, run := range slices.Concat(old, restored) {
		cuts = append(cuts, run.First, run.Last+1)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i, first := range cuts[:len(cuts)-1] {
		if was, now := old.At(first), restored.At(first); was != now {
			band := axis.band(first, cuts[i+1]-1)
			if was.Style != now.Style {
				r.wrote(r.to.Sheet, band)
			}
			if axis.columns {
				band.Top, band.Bottom = heading, heading
			} else {
				band.Left, band.Right = heading, heading
			}
			r.wrote(r.to.Sheet, band)
		}
	}
	if *axis.layout() = restored; !axis.columns && !slices.Equal(old, restored) {
		r.engine.RowsHiddenOrShown()
	}
}

func (r *restoring) rules() {
	conditional, validation := patch.Spelling((*native.Codec).Conditional), patch.Spelling((*native.Codec).Validation)
	// A patch mends references, and to mend one is not to write every cell that the rule covers.
	nowhere := []address.Area{{}}
	reportRules(r, r.to.Conditionals, r.from.Conditionals, conditional, func(rule book.Conditional) ruledAreas {
		areas := rule.Areas
		if r.isPatch {
			rule.Formulas, rule.Stops = nil, nil
		}
		rule.Areas = nowhere
		return ruledAreas{conditional(&rule), areas}
	})
	reportRules(r, r.to.Validations, r.from.Validations, validation, func(rule book.Validation) ruledAreas {
		areas := rule.Areas
		if r.isPatch {
			rule.Formulas = nil
		}
		rule.Areas = nowhere
		return ruledAreas{validation(&rule), areas}
	})
	r.to.Conditionals, r.to.Validations = r.from.Conditionals, r.from.Validations
}

// ruledAreas is a rule taken apart into what it does, and where.
type ruledAreas struct {
	effect string
	areas  []address.Area
}

// reportRules reports the cells that gain or lose a rule or, if rules differ and no cell does, the sheet's settings.
func reportRules[T any](r *restoring, old, restored []T, spell func(*T) string, split func(T) ruledAreas) {
	changed := map[string]bool{}
	for _, rule := range differing(old, restored, spell) {
		changed[spell(&rule)] = true
	}
	var sides [2]map[string][]address.Area
	for i, list := range [...][]T{old, restored} {
		sides[i] = map[string][]address.Area{}
		for _, rule := range list {
			if each := split(rule); changed[spell(&rule)] {
				sides[i][each.effect] = append(sides[i][each.effect], each.areas...)
			}
		}
	}
	var cells []address.Area
	for i, side := range sides {
		for _, effect := range slices.Sorted(maps.Keys(side)) {
			others := address.NewIndex(sides[1-i][effect])
			cells = append(cells, others.Outside(side[effect])...)
		}
	}
	r.wroteAreas(r.to, cells)
	if len(cells) == 0 && len(changed) > 0 {
		r.wroteSettings(r.to.Sheet)
	}
}

func (r *restoring) notes() {
	for _, note := range differing(r.to.Notes, r.from.Notes, func(n *book.Note) [3]string { return [3]string{n.Cell.String(), n.Author, n.Text} }) {
		r.wrote(r.to.Sheet, note.Cell.Area())
	}
	writeLink := func(c *native.Codec, link *book.Hyperlink) { native.Object(c, link, native.HyperlinkFields) }
	for _, link := range differing(r.to.Hyperlinks, r.from.Hyperlinks, patch.Spelling(writeLink)) {
		r.wrote(r.to.Sheet, link.Area)
	}
	r.to.Notes, r.to.Hyperlinks = r.from.Notes, r.from.Hyperlinks
}

func (r *restoring) headers() {
	sameName := func(a, b book.TableColumn) bool { return a.Name == b.Name }
	r.to.Tables = mapped(r.to.Tables, func(table *book.Table) bool {
		if old := r.from.TableAt(table.Area.First()); old != nil && old.Area == table.Area && !slices.EqualFunc(old.Columns, table.Columns, sameName) {
			table.Columns = old.Columns
			r.wrote(r.to.Sheet, address.Sized(table.Area.First(), 1, table.Area.Columns()))
			r.engine.Restructure()
		}
		return true
	})
}

// tables takes back what each table has grown by.
func (r *restoring) tables() {
	for index, table := range r.to.Tables {
		old := r.from.TableAt(table.Area.First())
		if old == nil || old.Area == table.Area || old.Area.First() != table.Area.First() || !table.Area.Covers(old.Area) {
			continue
		}
		r.wroteAreas(r.to, table.Area.Without(old.Area))
		r.resizeTable(r.to, index, old.Area)
	}
}

func (r *restoring) filters() {
	r.to.Filter = r.from.Filter
	r.to.Tables = mapped(r.to.Tables, func(table *book.Table) bool {
		table.Filter = cmp.Or(r.from.TableAt(table.Area.First()), table).Filter
		return true
	})
	r.wroteSettings(r.to.Sheet)
}

// differing returns the items whose key is more often in one list than in the other.
func differing[T any, Key comparable](a, b []T, keyOf func(*T) Key) []T {
	surplus := map[Key]int{}
	for i := range a {
		surplus[keyOf(&a[i])]++
	}
	for i := range b {
		surplus[keyOf(&b[i])]--
	}
	return slices.DeleteFunc(slices.Concat(a, b), func(item T) bool { return surplus[keyOf(&item)] == 0 })
}
