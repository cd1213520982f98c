package edit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/ordering"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

func (e *Editor) sortRange(fields request.Fields) error {
	s, sort := e.sheet(fields), ordering.Read(fields)
	if err := cmp.Or(fields.Err(), sort.Check(), permit(s, sorting)); err != nil {
		return err
	}
	e.engine.Recalculate()
	if !sort.Trim(s.Sheet) {
		return nil
	}
	if err := cmp.Or(e.guard(s, sort.Area), checkNoMerges(s, sort.Area), checkOneRowArrays(s, sort.Area)); err != nil {
		return err
	}
	e.permute(s, sort.Area, sort.Order(s.Sheet))
	return nil
}

func (e *Editor) reorderRange(fields request.Fields) error {
	s, area := e.sheet(fields), fields.Area("range")
	var order []int
	fields.Read("rows", func(r *jsonio.Reader) { order = readOrder(r, area) })
	if err := fields.Err(); err != nil {
		return err
	}
	inOneRow := func(array address.Area) bool { return array.Rows() == 1 }
	if err := cmp.Or(permit(s, sorting), e.guard(s, area), checkNoMerges(s, area), checkArrays(s, area, inOneRow)); err != nil {
		return err
	}
	e.permute(s, area, order)
	return nil
}

// readOrder reads a list that has each row of an area once. It returns nil for any other.
func readOrder(r *jsonio.Reader, area address.Area) (order []int) {
	taken := make([]bool, area.Rows())
	for r.Array(); r.Element(); {
		row := int(r.Int(int64(area.Top+1), int64(area.Bottom+1))) - 1
		if taken[row-area.Top] {
			r.Fail("row %d is listed twice", row+1)
		}
		order, taken[row-area.Top] = append(order, row), true
	}
	if len(order) != area.Rows() {
		r.Fail("expected each of the range's %d rows", area.Rows())
	}
	if r.Err() != nil {
		return nil
	}
	return order
}

// checkOneRowArrays refuses to sort rows that an array ties together, or to part a row's array from its formula.
func checkOneRowArrays(s sheet, area address.Area) error {
	for column := range s.Cells.Columns(area.Left, area.Right) {
		for at, role := range column.Roles(area.Top, area.Bottom, grid.Anchor|grid.Spilled) {
			array, whole := wholeArray(s.Cells, at, role)
			if !role.Has(grid.Blocked) && (array.Rows() > 1 || !area.Contains(array.First()) || whole && !area.Covers(array)) {
				return fmt.Errorf("%s is the result of one formula, so it cannot be sorted; use SORT in the formula", s.Address(array))
			}
		}
	}
	return nil
}

// permute gives each row of the area the cells of the row that order lists for it.
func (e *Editor) permute(s sheet, area address.Area, order []int) {
	if slices.IsSorted(order) {
		e.aimed(s.Sheet, area)
		return
	}
	e.engine.Rearrange()
	e.keepResults(box{s.Sheet, area})
	e.movedRows(s.Sheet, area, order)
	e.headersWritten = true
	// A formula moves as a copy would, except that what it has from other sheets goes with its row.
	change := byRef(func(ref formula.Ref, where *site) formula.Ref {
		if ref.HasArea() && !pointsInto(&ref, s.Sheet, s.Sheet) {
			return follow(ref, ref.Area(where.from), where)
		}
		return ref
	})
	columns := slices.Collect(s.Cells.Columns(area.Left, area.Right))
	for _, column := range columns {
		if hasResults(column, area.Top, area.Bottom) {
			cells := address.Area{Top: area.Top, Left: column.Index, Bottom: area.Bottom, Right: column.Index}
			e.results = append(e.results, box{s.Sheet, cells})
		}
	}
	for _, column := range columns {
		for at, role := range column.Roles(area.Top, area.Bottom, grid.Anchor|grid.Spilled) {
			if _, whole := wholeArray(s.Cells, at, role); !whole {
				e.engine.Put(s.Index, at, portable(s.Cells, at, s.Cells.Cell(at))) // takes back a spill
			}
		}
	}
	var where site
	for _, column := range columns {
		before := column.Frozen(area.Top, area.Bottom)
		for i, row := range order {
			var cell grid.Cell
			if b := before.Block(row); b != nil {
				cell = b.Cell(uint(row))
			}
			where.from, where.to = address.Cell{Row: row, Column: column.Index}, address.Cell{Row: area.Top + i, Column: column.Index}
			if cell.Formula != nil {
				if !namesOnlyOwnSheet(cell.Formula) {
					cell.Formula = change.formula(cell.Formula, &where)
				}
				cell.Formula = cell.Formula.CopiedTo(where.to)
			}
			s.Cells.Put(where.to, cell)
		}
	}
	e.permuteAttachments(s, area, order)
}

// hasResults reports whether some rows of a column hold a formula, or what one spills.
func hasResults(column *grid.Column, top, bottom int) bool {
	for first, b := range column.Blocks(top, bottom) {
		if b.Computed()&grid.Slots(first, top, bottom) != 0 {
			return true
		}
	}
	for range column.Roles(top, bottom, grid.Spilled) {
		return true
	}
	return false
}

func namesOnlyOwnSheet(f *formula.Formula) bool {
	for i := range f.Refs {
		if f.Refs[i].Sheet != "" || f.Refs[i].Book != "" {
			return false
		}
	}
	return true
}

func (e *Editor) permuteAttachments(s sheet, area address.Area, order []int) {
	if len(s.Notes)+len(s.Hyperlinks) == 0 {
		return
	}
	distance := make([]int, len(order))
	for i, row := range order {
		distance[row-area.Top] = area.Top + i - row
	}
	e.changeSheet(s.Sheet)
	s.Notes = mapped(s.Notes, func(note *book.Note) bool {
		if area.Contains(note.Cell) {
			note.Cell.Row += distance[note.Cell.Row-area.Top]
		}
		return true
	})
	s.Hyperlinks = mapped(s.Hyperlinks, func(link *book.Hyperlink) bool {
		if area.Covers(link.Area) && link.Area.Rows() == 1 {
			link.Area = link.Area.Offset(distance[link.Area.Top-area.Top], 0)
		}
		return true
	})
}
