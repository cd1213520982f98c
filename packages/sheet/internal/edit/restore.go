package edit

import (
	"cmp"
	"fmt"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// restoring copies from a native workbook of one sheet, as the undo query writes it.
type restoring struct {
	*Editor
	to      sheet
	part    *book.Book
	from    *book.Sheet
	styleOf map[grid.StyleID]grid.StyleID
	// isPatch says that the layout was merged with the sheet's, so that nothing of others' can be lost.
	isPatch bool
	// altered is the cells that differ from what they were.
	altered []box
}

// maxRestoredBoxes is how many boxes of cells a sheet.restore reports before one covers them all.
const maxRestoredBoxes = 1024

func (e *Editor) restoringFrom(fields request.Fields, name string) (*restoring, error) {
	part, err := readPart(fields, name)
	if err != nil {
		return nil, err
	}
	r := &restoring{Editor: e, to: e.sheet(fields), part: part, from: part.Sheets[0]}
	r.styleOf = map[grid.StyleID]grid.StyleID{0: 0}
	r.from.Rows, r.from.Columns = r.restyled(r.from.Rows), r.restyled(r.from.Columns)
	return r, nil
}

func (e *Editor) restoreSheet(fields request.Fields) error {
	var layout []string
	if fields.Has("layout") {
		layout = fields.Strings("layout")
	}
	cleared := readCleared(fields)
	r, err := e.restoringFrom(fields, "part")
	var was *restoring
	if fields.Has("was") && err == nil {
		was, err = e.restoringFrom(fields, "was")
	}
	if err := cmp.Or(fields.Err(), err); err != nil {
		return err
	}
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
	err = r.cells(cleared)
	if was != nil && err == nil {
		err = r.merge(was)
	}
	for i := 0; i < len(layout) && err == nil; i++ {
		err = r.layout(layout[i])
	}
	return err
}

// readCleared reads one range, or a list of them.
func readCleared(fields request.Fields) (areas []address.Area) {
	if !fields.Has("clear") {
		return nil
	}
	var texts []string
	fields.Read("clear", func(r *jsonio.Reader) {
		if r.Peek() == jsonio.String {
			texts = []string{r.String()}
		} else {
			texts = r.Strings()
		}
	})
	for _, text := range texts {
		area, ok := address.ParseArea(text)
		if !ok {
			fields.Fail("clear", "%.64q is not a range", text)
			return nil
		}
		areas = append(areas, area)
	}
	return areas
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

func readPart(fields request.Fields, name string) (*book.Book, error) {
	var data []byte
	fields.Read(name, func(in *jsonio.Reader) { data = in.Raw() })
	part, err := native.Read(data)
	if err != nil {
		return nil, fmt.Errorf("the field %q: %w", name, err)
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

// cells puts back those of the part, and empties the others of some areas.
func (r *restoring) cells(cleared []address.Area) error {
	for _, area := range cleared {
		if err := r.permitCells(area); err != nil {
			return err
		}
		for at := range r.to.Cells.ByColumn(area) {
			if !r.from.Cells.Has(at) {
				r.replace(at, grid.Cell{})
			}
		}
		if area == address.Everything {
			r.emptied = append(r.emptied, r.to.Sheet)
		}
	}
	for at, cell := range r.from.Cells.ByColumn(address.Everything) {
		if err := r.permitCells(at.Area()); err != nil {
			return err
		}
		cell = portable(r.from.Cells, at, cell)
		cell.Style = r.style(cell.Style)
		r.useAllOf(cell.Formula)
		r.replace(at, cell)
	}
	if len(r.altered) > maxRestoredBoxes {
		r.altered = covering(r.altered)
	}
	for _, b := range r.altered {
		r.wrote(b.sheet, b.area)
	}
	return nil
}

// replace first removes an array that the cell is a part of, so that none is left in pieces.
func (r *restoring) replace(at address.Cell, cell grid.Cell) {
	cells := r.to.Cells
	old := cells.Cell(at)
	// Protection follows from a style, so a protected sheet keeps its own.
	if r.to.IsProtected() {
		cell.Style = old.Style
	}
	if SameContent(cells, r.from.Cells, at) {
		if setStyle(r.to, at, old, cell.Style) {
			r.altered = joined(r.altered, r.to.Sheet, at.Area())
		}
		return
	}
	if array, whole := wholeArray(cells, at, old.Role); whole {
		r.engine.Put(r.to.Index, array.First(), grid.Cell{Style: cells.Cell(array.First()).Style})
		r.altered = joined(r.altered, r.to.Sheet, array)
	}
	r.engine.Put(r.to.Index, at, cell)
	r.altered = joined(r.altered, r.to.Sheet, at.Area())
}

// SameContent reports whether two grids have the same in a cell, apart from its style and what can be calculated.
func SameContent(a, b *grid.Grid, at address.Cell) bool {
	one, other := portable(a, at, a.Cell(at)), portable(b, at, b.Cell(at))
	shape := func(role grid.Role) grid.Role {
		role.Flags &= grid.Anchor | grid.Fixed | grid.Spilled | grid.Kept
		return role
	}
	isKept := one.Formula != nil && one.Role.Has(grid.Kept)
	if isKept && !value.Same(one.Value, other.Value) {
		return false
	}
	return one.SameInput(&other) && shape(one.Role) == shape(other.Role)
}
