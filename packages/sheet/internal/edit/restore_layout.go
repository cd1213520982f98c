package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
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
		r.lines(&shift{sheet: to}, from.Rows)
		r.lines(&shift{sheet: to, columns: true}, from.Columns)
	case "merges":
		for _, merge := range differing(to.Merges, from.Merges, func(merge *address.Area) address.Area { return *merge }) {
			r.engine.MergesChanged(r.to.Index, merge)
			r.wrote(to, merge)
		}
		to.Merges = from.Merges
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
	name, cells := r.to.Name, r.to.Cells
	*r.to.Sheet = *r.from
	r.to.Name, r.to.Cells, r.to.Rows, r.to.Columns = name, cells, r.restyled(r.from.Rows), r.restyled(r.from.Columns)
	r.names()
	r.book.Carried = r.part.Carried
	r.wroteSheet(r.to.Sheet)
	// Cells that come back with the whole layout take back a move, and nothing says from where.
	r.emptied = slices.DeleteFunc(r.emptied, func(b box) bool {
		if b.sheet == r.to.Sheet {
			r.addMove(abi.Move{From: b.region()}, rangeRestored)
		}
		return b.sheet == r.to.Sheet
	})
	return nil
}

func (r *restoring) names() {
	r.changeBook()
	for _, pair := range [...][2]*[]book.Name{{&r.book.Names, &r.part.Names}, {&r.to.Names, &r.from.Names}} {
		names := differing(*pair[0], *pair[1], spelling(writeName))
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

func (r *restoring) lines(axis *shift, lines book.Lines) {
	old, restored := *axis.layout(), r.restyled(lines)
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
	for _, rule := range differing(r.to.Conditionals, r.from.Conditionals, spelling((*native.Codec).Conditional)) {
		r.wroteAreas(r.to, rule.Areas)
	}
	for _, rule := range differing(r.to.Validations, r.from.Validations, spelling((*native.Codec).Validation)) {
		r.wroteAreas(r.to, rule.Areas)
	}
	r.to.Conditionals, r.to.Validations = r.from.Conditionals, r.from.Validations
}

func (r *restoring) notes() {
	for _, note := range differing(r.to.Notes, r.from.Notes, func(n *book.Note) [3]string { return [3]string{n.Cell.String(), n.Author, n.Text} }) {
		r.wrote(r.to.Sheet, note.Cell.Area())
	}
	writeLink := func(c *native.Codec, link *book.Hyperlink) { native.Object(c, link, native.HyperlinkFields) }
	for _, link := range differing(r.to.Hyperlinks, r.from.Hyperlinks, spelling(writeLink)) {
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

func spelling[T any](write func(*native.Codec, *T)) func(*T) string {
	return func(item *T) string {
		var w jsonio.Writer
		write(native.Writing(&w), item)
		return string(w.Buffer)
	}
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
