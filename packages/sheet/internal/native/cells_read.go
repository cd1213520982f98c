package native

import (
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// cellReader reads the columns of one sheet.
type cellReader struct {
	*Codec
	cells  *grid.Grid
	column int
	next   int // the first row that the next entry may have
	room   int // how many cells the sheet may have
	shared formula.Cache
}

func (c *Codec) readCells(cells *grid.Grid) {
	r := &cellReader{Codec: c, cells: cells, column: -1, room: book.MaxCells - c.book.Cells()}
	for c.r.Array(); c.r.Element(); {
		r.findColumn()
		Object(c, r, func(c *Codec, r *cellReader) {
			if field(c, "at", new(bool), false) {
				c.r.Raw()
			}
			r.entries("values", (*cellReader).values)
			r.entries("formulas", (*cellReader).formulas)
			r.entries("styles", (*cellReader).styles)
			r.entries("spills", (*cellReader).array)
			r.entries("flags", (*cellReader).flags)
		})
	}
	if c.hasRead() {
		r.linkArrays()
	}
}

// findColumn looks ahead for "at", which the column's other fields need wherever it stands.
func (r *cellReader) findColumn() {
	ahead, column, named := *r.r, 0, false
	for ahead.Object(); ahead.Member(); ahead.Raw() {
		if string(ahead.Key()) == "at" {
			column, named = address.ParseColumn(ahead.Bytes())
			break
		}
	}
	r.require(named && column > r.column, `columns must be named by letters in "at", and be in order`)
	r.column = column
}

// entries reads a list of arrays that each start with a row.
func (r *cellReader) entries(name string, rest func(r *cellReader, at address.Cell)) {
	if !field(r.Codec, name, new(bool), false) {
		return
	}
	r.next = 0
	for r.r.Array(); r.r.Element(); {
		r.r.Array()
		if row := r.count(r.next+1, address.MaxRows) - 1; r.hasRead() {
			rest(r, address.Cell{Row: row, Column: r.column})
		}
	}
}

func (r *cellReader) element() {
	r.require(r.r.Element(), "an entry of a column is too short")
}

func (r *cellReader) end() {
	r.require(!r.r.Element(), "an entry of a column is too long")
}

func (r *cellReader) count(low, high int) int {
	r.element()
	return int(r.r.Int(int64(low), int64(high)))
}

func (r *cellReader) put(at address.Cell, cell grid.Cell) {
	if r.cells.Put(at, cell); r.cells.Count() > r.room {
		r.r.Fail("it has more than the limit of %d cells", book.MaxCells)
	}
}

func (r *cellReader) values(at address.Cell) {
	for ; r.r.Element(); at.Row++ {
		if at.Row == address.MaxRows {
			r.r.Fail("values run past the last row")
			return
		}
		cell := r.cells.Cell(at)
		cell.Value = ReadValue(r.r)
		r.put(at, cell)
	}
	r.next = at.Row
}

// ReadValue reads what WriteValue writes for a cell that is not blank.
func ReadValue(r *jsonio.Reader) value.Value {
	switch r.Peek() {
	case jsonio.String:
		text := r.String()
		if value.TooLong(text) {
			r.Fail("a text is longer than the limit of %d characters", value.MaxTextLength)
		}
		return value.Text(text)
	case jsonio.Bool:
		return value.Bool(r.Bool())
	case jsonio.Object:
		var name string
		Object(&Codec{r: r}, &name, func(c *Codec, name *string) { c.text("error", name) })
		code := value.ParseError(name)
		if code == value.NoError {
			r.Fail("%.64q is not an error value", name)
		}
		return code.Value()
	default:
		return value.Number(r.Float())
	}
}

// run reads the rest of [top, bottom, thing]. Read gets the last cell, and returns the change to make to each.
func (r *cellReader) run(at address.Cell, read func(last address.Cell) func(*grid.Cell)) {
	r.next = r.count(at.Row+1, address.MaxRows)
	r.element()
	change := read(address.Cell{Row: r.next - 1, Column: at.Column})
	var cell grid.Cell
	for r.end(); at.Row < r.next && r.hasRead(); at.Row++ {
		cell = r.cells.Cell(at)
		change(&cell)
		r.put(at, cell)
	}
}

func (r *cellReader) formulas(at address.Cell) {
	r.run(at, func(last address.Cell) func(*grid.Cell) {
		var f *formula.Formula
		if r.formulaBy(r.shared.Parse, &f, at); r.hasRead() {
			r.require(f.CopiedTo(last) == f, "a filled formula refers to cells off the sheet")
		}
		return func(cell *grid.Cell) { cell.Formula = f }
	})
}

func (r *cellReader) styles(at address.Cell) {
	r.run(at, func(address.Cell) func(*grid.Cell) {
		var id grid.StyleID
		r.styleID(&id)
		return func(cell *grid.Cell) { cell.Style = id }
	})
}

func (r *cellReader) flags(at address.Cell) {
	r.run(at, func(address.Cell) func(*grid.Cell) {
		flags := r.word(flagWords[:])
		return func(cell *grid.Cell) { cell.Role.Flags |= flags }
	})
}

func (r *cellReader) word(words []word) grid.Flags {
	text := r.r.Bytes()
	for _, w := range words {
		if w.text == string(text) {
			return w.flags
		}
	}
	r.r.Fail("unknown word %.64q", text)
	return 0
}

func (r *cellReader) array(at address.Cell) {
	r.next = at.Row + 1
	rows, columns := r.count(1, address.MaxRows-at.Row), r.count(1, address.MaxColumns-at.Column)
	r.element()
	cell := r.cells.Cell(at)
	cell.Role = grid.AnchorOf(address.Sized(at, rows, columns), cell.Role.Flags|r.word(arrayKinds[:]))
	r.end()
	r.put(at, cell)
}

// linkArrays ties spilled cells to their anchors, which is possible only once all columns are in.
func (r *cellReader) linkArrays() {
	for column := range r.cells.Columns(0, address.MaxColumns) {
		for at, role := range column.Roles(0, address.MaxRows, grid.Anchor|grid.Unsupported|grid.Uncertain) {
			hasFormula := r.cells.Cell(at).Formula != nil
			if !hasFormula && (role.Has(grid.Anchor|grid.Unsupported) || !role.Has(grid.Spilled)) {
				r.r.Fail("%s has an array or a flag but no formula", at)
			}
			if role.Has(grid.Anchor) && !role.Has(grid.Blocked) {
				r.linkArray(role.Area(at))
			}
		}
	}
}

func (r *cellReader) linkArray(area address.Area) {
	anchor := area.First()
	for i := 1; i < area.Size() && r.hasRead(); i++ {
		at := anchor.Offset(i%area.Rows(), i/area.Rows())
		cell := r.cells.Cell(at)
		if cell.Formula != nil || cell.Role.Has(grid.Spilled|grid.Anchor) {
			r.r.Fail("the array at %s overlaps a formula or another array at %s", anchor, at)
		}
		cell.Role = grid.SpilledFrom(anchor, at, cell.Role.Flags)
		r.put(at, cell)
	}
}
