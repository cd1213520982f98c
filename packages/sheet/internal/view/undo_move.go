package view

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/ordering"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// reverseMove moves cells back, and then restores what their moving overwrote or broke.
func (u *undoing) reverseMove(kind string, done request.Fields) bool {
	var overwritten, broken []place
	switch kind {
	case "rows.insert", "columns.insert", "rows.delete", "columns.delete":
		overwritten, broken = u.reverseLines(kind, done)
	case "range.sort":
		s, area := done.Sheet("sheet").Sheet, done.Area("range")
		if u.reverseSort(s, done) {
			return true
		}
		overwritten, broken = []place{{sheet: s, area: area}}, tableHeaders(s, area)
	case "range.move":
		s, source := done.Sheet("sheet"), done.Area("range")
		target := address.Sized(done.Cell("to"), source.Rows(), source.Columns())
		to := place{sheet: done.SheetOr("to_sheet", s).Sheet, area: target, keepsTables: true}
		gained, tables := to.growth()
		overwritten = append([]place{{sheet: s.Sheet, area: source, keepsTables: true}, to}, gained...)
		broken = slices.Concat(overwritten, tables)
	case "sheet.delete", "sheet.move":
		s := done.Sheet("sheet")
		broken = []place{{sheet: s.Sheet, area: address.Everything, onlySpans: kind == "sheet.move"}}
		if position := func() { u.count("position", s.Index+1) }; kind == "sheet.move" {
			u.add(kind, s.Name, position)
		} else {
			u.add("sheet.add", "", func() { u.text("name", s.Name); position() })
			overwritten = broken
		}
	default:
		return false
	}
	for _, each := range overwritten {
		u.restoreArea(each.sheet, each.area)
	}
	layouts := u.restoreReaders(broken, u.book.Sheets)
	if kind != "sheet.move" {
		s := done.Sheet("sheet")
		layouts = append(layouts, s.Sheet, done.SheetOr("to_sheet", s).Sheet)
	}
	u.restoreLayouts(layouts)
	return true
}

// restoreLayouts puts back all of the layout of some sheets, which may be listed twice.
func (u *undoing) restoreLayouts(sheets []*book.Sheet) {
	for _, s := range u.book.Sheets {
		if slices.Contains(sheets, s) {
			u.restoreLayout(s, "all")
		}
	}
}

// growth returns the cells that tables may take in when the place is filled, and those tables.
func (p place) growth() (gained, tables []place) {
	for _, table := range p.sheet.Tables {
		reach := table.Area.Hull(table.Area.Offset(1, 1))
		if p.area.Overlaps(reach) && !p.area.Overlaps(table.Area) {
			tables = append(tables, place{sheet: p.sheet, area: table.Area, keepsTables: true})
			for _, area := range table.Area.Hull(p.area).Without(table.Area) {
				gained = append(gained, place{sheet: p.sheet, area: area})
			}
		}
	}
	return gained, tables
}

// maxReorderedRows keeps a list of rows within one page.
const maxReorderedRows = 2 * pageBytes / len("1048576,")

// reverseSort puts the rows back in their order, which is far shorter than all of their cells.
// It reports false for a sort that this might not undo.
func (u *undoing) reverseSort(s *book.Sheet, done request.Fields) bool {
	if !done.Has("keys") {
		return false
	}
	sort := ordering.Read(done)
	if sort.Check() != nil || !sort.Trim(s) || sort.Area.Rows() > maxReorderedRows || len(tableHeaders(s, sort.Area)) > 0 {
		return false
	}
	area, order := sort.Area, sort.Order(s)
	placeOf := make([]int, len(order))
	for i, row := range order {
		placeOf[row-area.Top] = area.Top + i
	}
	u.add("range.reorder", s.Name, func() {
		u.text("range", area.String())
		u.w.Key("rows").BeginArray()
		for _, row := range placeOf {
			u.w.Int(int64(row + 1))
		}
		u.w.EndArray()
	})
	u.restoreCells(s, area, false, func(at address.Cell, cell *grid.Cell) bool {
		// The sort broke the references that it took off the sheet.
		return cell.Formula != nil && cell.Formula.CopiedTo(address.Cell{Row: placeOf[at.Row-area.Top], Column: at.Column}) != cell.Formula
	})
	return true
}

func (u *undoing) reverseLines(kind string, done request.Fields) (overwritten, broken []place) {
	s, band := done.Sheet("sheet"), address.Everything
	lines, verb, _ := strings.Cut(kind, ".")
	first, last, limit := &band.Top, &band.Bottom, address.MaxRows
	if lines == "columns" {
		first, last, limit = &band.Left, &band.Right, address.MaxColumns
		*first = done.Column("column")
	} else {
		*first = done.Int("row", 1, limit) - 1
	}
	index, count := *first, done.IntOr("count", 1, limit-*first, 1)
	fields := func() {
		if u.count("count", count); lines == "rows" {
			u.count("row", index+1)
		} else {
			u.text("column", strings.TrimSuffix(address.Cell{Column: index}.String(), "1"))
		}
	}
	if verb == "insert" {
		u.add(lines+".delete", s.Name, fields)
		*first = limit - count // the lines that were pushed off the sheet
		return nil, []place{{sheet: s.Sheet, area: band}}
	}
	u.add(lines+".insert", s.Name, func() {
		fields()
		if lines == "rows" && len(s.Tables) > 0 {
			u.w.Key("keep_references").Bool(true)
		}
	})
	*last = index + count - 1
	return []place{{sheet: s.Sheet, area: band}}, []place{{sheet: s.Sheet, area: band}}
}
