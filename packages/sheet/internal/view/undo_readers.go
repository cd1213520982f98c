package view

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// A receipt does not list the formulas that only followed an edit, so undo finds them by what they refer to.

// place is some cells of a sheet.
type place struct {
	sheet *book.Sheet
	area  address.Area
	// onlyHeadings says that the cells stayed where they were, so that only the names of table columns changed.
	onlyHeadings bool
	// onlySpans says that the sheet moved among the others, which matters only to a range of sheets.
	onlySpans bool
}

type formulaTest = func(*formula.Formula, address.Cell) bool

// restoreReaders puts back the formulas that may have changed with some places.
// It returns the sheets that need their layout back for the same reason.
func (u *undoing) restoreReaders(broken []place, sheets []*book.Sheet) (layouts []*book.Sheet) {
	if len(broken) == 0 {
		return nil
	}
	readsOn := func(holder *book.Sheet) formulaTest {
		return func(f *formula.Formula, at address.Cell) bool {
			return slices.ContainsFunc(broken, func(p place) bool { return p.isUsedBy(f, holder, at) })
		}
	}
	for _, s := range sheets {
		u.restoreFormulas(s, readsOn(s))
		if anyPasses(s.LayoutFormulas(), readsOn(s)) {
			layouts = append(layouts, s)
		}
	}
	// The workbook's own names come back with any sheet's layout.
	if anyPasses(u.book.OwnFormulas(), readsOn(nil)) {
		layouts = append(layouts, broken[0].sheet)
	}
	return layouts
}

func anyPasses(formulas iter.Seq2[*formula.Formula, address.Cell], test formulaTest) bool {
	for f, at := range formulas {
		if test(f, at) {
			return true
		}
	}
	return false
}

// tableHeaders returns what an area has of tables' header rows. Writing there renames columns.
func tableHeaders(s *book.Sheet, area address.Area) (headers []place) {
	for i := range s.Tables {
		header := address.Sized(s.Tables[i].Area.First(), 1, s.Tables[i].Area.Columns())
		if part, found := header.Intersect(area); found {
			headers = append(headers, place{sheet: s, area: part, onlyHeadings: true})
		}
	}
	return headers
}

// isUsedBy reports whether a formula in a cell of holder may change when the place is moved, deleted or replaced.
func (p place) isUsedBy(f *formula.Formula, holder *book.Sheet, at address.Cell) bool {
	if p.onlySpans {
		return slices.ContainsFunc(f.Refs, func(ref formula.Ref) bool { return ref.LastSheet != "" })
	}
	for i := range p.sheet.Tables {
		table := &p.sheet.Tables[i]
		if table.Area.Overlaps(p.area) && p.namesPartOf(table, f, holder) {
			return true
		}
	}
	return !p.onlyHeadings && slices.ContainsFunc(f.Refs, func(ref formula.Ref) bool {
		onSheet := ref.Sheet == "" && holder == p.sheet || strings.EqualFold(ref.Sheet, p.sheet.Name)
		if ref.LastSheet != "" || !ref.HasArea() {
			return p.area == address.Everything && (onSheet || ref.LastSheet != "")
		}
		area := ref.Area(at)
		endsInside := p.area.Contains(area.First()) || p.area.Contains(area.Last())
		return onSheet && endsInside && p.canShorten(ref.Shape)
	})
}

// canShorten is false for whole rows or columns, unless the place is such lines too.
func (p place) canShorten(shape formula.Shape) bool {
	return (shape != formula.Rows || p.area.Columns() == address.MaxColumns) &&
		(shape != formula.Columns || p.area.Rows() == address.MaxRows)
}

// namesPartOf reports whether a formula names a table that lies in the place, or a column whose heading does.
func (p place) namesPartOf(table *book.Table, f *formula.Formula, holder *book.Sheet) bool {
	whole := p.area.Covers(table.Area)
	isInside := func(column string) bool {
		offset := table.Column(column)
		return offset >= 0 && p.area.Contains(table.Area.First().Offset(0, offset))
	}
	own := ""
	if holder == p.sheet {
		own = table.Name
	}
	return f.Root.Any(func(n *formula.Node) bool {
		if n.Kind == formula.TableRef && strings.EqualFold(cmp.Or(n.Table.Name, own), table.Name) {
			return whole || isInside(n.Table.First) || isInside(n.Table.Last)
		}
		return whole && n.Kind == formula.Name && strings.EqualFold(n.Text, table.Name)
	})
}
