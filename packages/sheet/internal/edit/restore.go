package edit

import (
	"fmt"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// restoring copies from a native workbook of one sheet, as the undo query writes it.
type restoring struct {
	*Editor
	to      sheet
	part    *book.Book
	from    *book.Sheet
	styleOf map[grid.StyleID]grid.StyleID
}

func (e *Editor) restoreSheet(fields request.Fields) (err error) {
	r := restoring{Editor: e, to: e.sheet(fields), styleOf: map[grid.StyleID]grid.StyleID{0: 0}}
	var data []byte
	var layout []string
	fields.Read("part", func(in *jsonio.Reader) { data = in.Raw() })
	if fields.Has("layout") {
		layout = fields.Strings("layout")
	}
	cleared := fields.AreaOr("clear", address.Area{})
	if err := fields.Err(); err != nil {
		return err
	}
	if r.part, err = readPart(data); err != nil {
		return err
	}
	r.from = r.part.Sheets[0]
	if len(layout) > 0 {
		for f := range r.from.LayoutFormulas() {
			r.useAllOf(f)
		}
		for f := range r.part.OwnFormulas() {
			r.useAllOf(f)
		}
	}
	// A table's column names come back with the layout, and must not follow cells that are half restored.
	defer func(before bool) { e.headersWritten = before }(e.headersWritten)
	if fields.Has("clear") {
		err = r.clear(cleared)
	}
	if err == nil {
		err = r.cells()
	}
	for i := 0; i < len(layout) && err == nil; i++ {
		err = r.layout(layout[i])
	}
	return err
}

// useAllOf notes what a formula mentions, since the part spells it as an earlier version did.
func (r *restoring) useAllOf(f *formula.Formula) {
	if f == nil || f == r.latestEntered {
		return
	}
	r.latestEntered = f
	r.useWordsOf(f)
	r.useSheetsOf(f)
	isMissing := func(name string) bool { return name != "" && r.book.Sheet(name) == nil }
	for _, ref := range f.Refs {
		if ref.Book == "" && (isMissing(ref.Sheet) || isMissing(ref.LastSheet)) {
			r.aimedAt("") // It may have been renamed.
		}
	}
}

func readPart(data []byte) (*book.Book, error) {
	part, err := native.Read(data)
	if err != nil {
		return nil, fmt.Errorf(`the field "part": %w`, err)
	}
	return part, nil
}

func (r *restoring) style(id grid.StyleID) grid.StyleID {
	own, known := r.styleOf[id]
	if !known {
		own = r.book.Styles.Intern(*r.part.Styles.At(id))
		r.styleOf[id] = own
	}
	return own
}

// permitCells is guard without its care for arrays, which a part always holds whole.
func (r *restoring) permitCells(area address.Area) error {
	if r.to.Kind != "" || r.to.IsProtected() {
		return r.guard(r.to, area)
	}
	return nil
}

func (r *restoring) clear(area address.Area) error {
	if err := r.permitCells(area); err != nil {
		return err
	}
	for at := range r.to.Cells.ByColumn(area) {
		r.replace(at, grid.Cell{})
	}
	r.wrote(r.to.Sheet, area)
	r.emptied = append(r.emptied, box{r.to.Sheet, area})
	return nil
}

func (r *restoring) cells() error {
	for at, cell := range r.from.Cells.ByColumn(address.Everything) {
		if err := r.permitCells(at.Area()); err != nil {
			return err
		}
		cell = portable(r.from.Cells, at, cell)
		cell.Style = r.style(cell.Style)
		r.useAllOf(cell.Formula)
		r.replace(at, cell)
		r.wrote(r.to.Sheet, at.Area())
	}
	return nil
}

// replace first removes an array that the cell is a part of, so that none is left in pieces.
func (r *restoring) replace(at address.Cell, cell grid.Cell) {
	cells := r.to.Cells
	if role := cells.Cell(at).Role; role.Has(grid.Spilled) {
		anchor := role.Anchor(at)
		if array, whole := wholeArray(cells, anchor, cells.Cell(anchor).Role); whole {
			r.engine.Put(r.to.Index, anchor, grid.Cell{Style: cells.Cell(anchor).Style})
			r.wrote(r.to.Sheet, array)
		}
	}
	// Protection follows from a style, so a protected sheet keeps its own.
	old := cells.Cell(at)
	if r.to.IsProtected() {
		cell.Style = old.Style
	}
	if old.HasInput() || cell.HasInput() || cell.Role.Has(grid.Spilled) {
		r.engine.Put(r.to.Index, at, cell)
	} else {
		setStyle(r.to, at, old, cell.Style)
	}
}
