package edit

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// What a copy takes along.
const (
	copyAll      = "all"
	copyFormulas = "formulas"
	copyValues   = "values"
	copyFormats  = "formats"
)

// clip is cells that were copied, with positions counted from the first.
type clip struct {
	from          sheet
	area          address.Area
	rows, columns int
	cells         []clipped
	// parts are the pieces of area that were copied, which lie one below the other, unless they are transposed.
	parts []address.Area
	// starts has the row of the clip at which each part starts.
	starts     []int
	transposed bool
}

type clipped struct {
	at   address.Cell
	cell grid.Cell // with the style that it showed
}

func (e *Editor) copyRange(fields request.Fields) error {
	from, source := e.sheet(fields), fields.Area("range")
	to, target := fields.SheetOr("to_sheet", from), fields.Area("to")
	what := fields.Choice("what", copyAll, copyFormulas, copyValues, copyFormats)
	transpose, visibleOnly := fields.Flag("transpose"), fields.Flag("visible_only")
	if err := fields.Err(); err != nil {
		return err
	}
	e.use(to.Name)
	e.useSheetsReadBy(from, source)
	copied, err := e.clip(from, source, what, visibleOnly)
	if err != nil {
		return err
	}
	if transpose {
		if err := copied.transpose(); err != nil {
			return err
		}
	}
	target = tiled(target, copied.rows, copied.columns)
	if !target.Valid() {
		return errOffSheet
	}
	return e.paste(copied, to, target, what)
}

// tiled returns the cells that a copy of some size covers. A larger target takes as many whole copies as fit.
func tiled(target address.Area, rows, columns int) address.Area {
	down, across := max(target.Rows()/rows, 1), max(target.Columns()/columns, 1)
	return address.Sized(target.First(), down*rows, across*columns)
}

func (e *Editor) clip(s sheet, area address.Area, what string, visibleOnly bool) (*clip, error) {
	if what == copyValues {
		e.engine.Recalculate()
	}
	c := &clip{from: s, area: area, columns: area.Columns(), parts: visibleParts(s, area, visibleOnly)}
	for _, part := range c.parts {
		if what == copyAll || what == copyFormulas {
			if err := checkArrays(s, part, part.Covers); err != nil {
				return nil, err
			}
		}
		c.cells = slices.Grow(c.cells, s.Cells.CountIn(part))
		for at := range e.styledCells(s, part) {
			if cell, found := e.copyOf(s, at, what, part); found {
				c.cells = append(c.cells, clipped{address.Cell{Row: c.rows + at.Row - part.Top, Column: at.Column - area.Left}, cell})
			}
		}
		c.starts = append(c.starts, c.rows)
		c.rows += part.Rows()
	}
	if c.rows == 0 {
		return nil, errors.New("a filter hides all of the range")
	}
	return c, nil
}

// styledCells yields the cells of an area that may show anything. Of whole rows or columns, it yields only those in use.
func (e *Editor) styledCells(s sheet, area address.Area) iter.Seq[address.Cell] {
	const small = 1 << 14
	if area.Size() < small {
		return area.Cells()
	}
	return func(yield func(address.Cell) bool) {
		for at := range s.Cells.ByColumn(area) {
			if !yield(at) {
				return
			}
		}
	}
}

func (e *Editor) copyOf(s sheet, at address.Cell, what string, area address.Area) (grid.Cell, bool) {
	cell := s.Cells.Cell(at)
	copied := grid.Cell{Style: s.StyleAt(at, cell.Style)}
	hidden := cell.Formula != nil && s.HidesFormula(e.book.Styles.At(copied.Style))
	switch {
	case what == copyFormats:
	case what == copyValues, hidden, cell.Formula == nil && (!cell.Role.Has(grid.Spilled) || !area.Contains(cell.Role.Anchor(at))):
		copied.Value = cell.Value
	case cell.Role.Has(grid.Fixed):
		copied.Formula, copied.Role = cell.Formula, grid.AnchorOf(cell.Role.Area(at), grid.Fixed)
	default:
		copied.Formula = cell.Formula
	}
	return copied, copied.HasInput() || copied.Style != 0
}

// turned makes a relative reference turn with the cell that holds it.
func turned(ref formula.Ref) formula.Ref {
	if ref.HasArea() && !ref.Top.Absolute && !ref.Left.Absolute && !ref.Bottom.Absolute && !ref.Right.Absolute {
		ref.Top, ref.Left, ref.Bottom, ref.Right = ref.Left, ref.Top, ref.Right, ref.Bottom
	}
	return ref
}

// transpose turns rows into columns.
func (c *clip) transpose() error {
	c.rows, c.columns, c.transposed = c.columns, c.rows, true
	turn := byRef(func(ref formula.Ref, _ *site) formula.Ref { return turned(ref) })
	for i := range c.cells {
		each := &c.cells[i]
		if each.cell.Role.Has(grid.Fixed) {
			return errors.New("an array that was entered as one cannot be transposed; copy its values")
		}
		if each.at.Row, each.at.Column = each.at.Column, each.at.Row; each.cell.Formula != nil {
			each.cell.Formula = turn.formula(each.cell.Formula, nil)
		}
	}
	return nil
}

// paste fills target, which is a whole number of the clip's size, with copies of it.
func (e *Editor) paste(c *clip, to sheet, target address.Area, what string) error {
	contents, formats := what != copyFormats, (what == copyAll || what == copyFormats) && permit(to, formatCells) == nil
	copies := target.Size() / (c.rows * c.columns)
	if err := e.checkPaste(to, target, what, copies*len(c.cells)); err != nil {
		return err
	}
	source := *c.from.Sheet
	if contents {
		e.clearContents(to, target, false)
	}
	if formats {
		if err := e.restyle(to, target, func(grid.StyleID) grid.StyleID { return 0 }); err != nil {
			return err
		}
		e.unmerge(to, target)
	}
	if filled, found := c.filled(); found && contents && !c.summarises(to, target) {
		filled = filled.Offset(target.Top, target.Left)
		e.growTables(to, filled.Hull(filled.Offset(target.Rows()-c.rows, target.Columns()-c.columns)))
	}
	for i := 0; i < copies && len(c.cells) > 0; i++ {
		if err := e.pasteCells(c, to, c.corner(target, i), contents, formats); err != nil {
			return err
		}
	}
	if formats && !to.IsProtected() {
		e.pasteAttachments(&source, c, to, target, what == copyAll)
	}
	e.wrote(to.Sheet, target)
	return nil
}

// corner returns where one of the copies that fill target starts.
func (c *clip) corner(target address.Area, index int) address.Cell {
	down := target.Rows() / c.rows
	return target.First().Offset(index%down*c.rows, index/down*c.columns)
}

// filled returns the area in which the clip has content.
func (c *clip) filled() (address.Area, bool) {
	var content hull
	for i := range c.cells {
		content.addIf(c.cells[i].cell.HasInput(), c.cells[i].at)
	}
	return content.area, content.found
}

// summarises reports whether the clip is a row of totals for a table just above the target.
func (c *clip) summarises(to sheet, target address.Area) bool {
	return c.rows == 1 && slices.ContainsFunc(to.Tables, func(table book.Table) bool {
		return table.Area.Bottom+1 == target.Top && slices.ContainsFunc(c.cells, func(each clipped) bool {
			return each.cell.Formula != nil && readsRowsOf(each.cell.Formula, to.Sheet, target.First().Offset(0, each.at.Column), &table)
		})
	})
}

func (e *Editor) checkPaste(to sheet, target address.Area, what string, cells int) error {
	if err := cmp.Or(checkWholeMerges(to, target), e.checkRoom(to, cells)); err != nil || what == copyFormats {
		return cmp.Or(err, permit(to, formatCells))
	}
	return e.guard(to, target)
}

func (e *Editor) pasteCells(c *clip, to sheet, corner address.Cell, contents, formats bool) error {
	for i := range c.cells {
		at, cell := corner.Offset(c.cells[i].at.Row, c.cells[i].at.Column), c.cells[i].cell
		old := to.Cells.Cell(at)
		if formats {
			cell.Style = e.ownStyle(to, at, cell.Style)
		} else {
			cell.Style = old.Style
		}
		if !contents || !cell.HasInput() {
			setStyle(to, at, old, cell.Style)
			continue
		}
		if err := checkNotCovered(to, at); err != nil {
			return fmt.Errorf("%s: %w", to.Address(at.Area()), err)
		}
		if cell.Formula != nil {
			cell.Formula = cell.Formula.CopiedTo(at)
		}
		if cell.Role.Has(grid.Fixed) {
			e.putArray(to, cell.Role.Area(at), cell)
		} else {
			e.engine.Put(to.Index, at, cell)
		}
	}
	return nil
}
