package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// The largest row height in points and column width in characters.
const (
	maxHeight = 409
	maxWidth  = 255
)

// readLines reads the rows or columns that a command names, as their insertion.
func (e *Editor) readLines(fields request.Fields) (sheet, *shift) {
	s := e.sheet(fields)
	return s, readShift(fields, s.Sheet)
}

func readShift(fields request.Fields, s *book.Sheet) *shift {
	lines := &shift{sheet: s, columns: strings.HasPrefix(fields.Kind, "columns.")}
	if lines.columns {
		lines.index = fields.Column("column")
	} else {
		lines.index = fields.Int("row", 1, address.MaxRows) - 1
	}
	lines.count = fields.IntOr("count", 1, lines.limit()-lines.index, 1)
	return lines
}

// action returns the name that protection has for doing something to these lines.
func (s *shift) action(verb string) string {
	if s.columns {
		return verb + "Columns"
	}
	return verb + "Rows"
}

func (s *shift) layout() *book.Lines {
	if s.columns {
		return &s.sheet.Columns
	}
	return &s.sheet.Rows
}

func (e *Editor) setLines(fields request.Fields) error {
	s, lines := e.readLines(fields)
	sizeName, largest := "height", float64(maxHeight)
	if lines.columns {
		sizeName, largest = "width", maxWidth
	}
	var size float64
	if fields.Has(sizeName) && !fields.Null(sizeName) {
		fields.Read(sizeName, func(r *jsonio.Reader) {
			if size = r.Float(); size <= 0 || size > largest {
				r.Fail("expected more than 0 and at most %g, or null for the default", largest)
			}
		})
	}
	hidden := fields.Flag("hidden")
	if err := cmp.Or(fields.Err(), permit(s, lines.action("format"))); err != nil {
		return err
	}
	e.updateLines(lines, lines.layout().Update(lines.index, lines.index+lines.count-1, func(line *book.Line) {
		if fields.Has(sizeName) {
			line.Size, line.Fitted = size, false
		}
		if fields.Has("hidden") {
			line.Hidden, line.Filtered = hidden, line.Filtered && hidden
		}
	}))
	e.aimed(s.Sheet, lines.headings())
	return nil
}

// updateLines gives a sheet a layout that differs only in the given lines.
func (e *Editor) updateLines(lines *shift, layout book.Lines) {
	if slices.Equal(layout, *lines.layout()) {
		return
	}
	e.changeSheet(lines.sheet)
	*lines.layout() = layout
	e.wrote(lines.sheet, lines.headings())
	if !lines.columns {
		e.engine.RowsHiddenOrShown()
	}
}

// headings returns the box that stands for the layout of the lines.
func (s *shift) headings() address.Area {
	area := settingsBox
	first, last := s.ends(&area)
	*first, *last = s.index, s.index+s.count-1
	return area
}

func (e *Editor) insertLines(fields request.Fields) error {
	s, lines := e.readLines(fields)
	grows := !lines.columns && !fields.Flag("keep_references")
	if err := cmp.Or(fields.Err(), permit(s, lines.action("insert"))); err != nil {
		return err
	}
	for _, cell := range s.Cells.ByColumn(lines.band(lines.limit()-lines.count, lines.limit()-1)) {
		if cell.HasInput() || cell.Role.Has(grid.Spilled) {
			return errors.New("that would push content off the edge of the sheet")
		}
	}
	unsplit := func(array address.Area) bool {
		first, _ := lines.ends(&array)
		return *first == lines.index
	}
	if err := cmp.Or(checkArrays(s, lines.band(lines.index, lines.index), unsplit), e.checkShift(s, lines)); err != nil {
		return err
	}
	return e.insert(s, lines, grows)
}

// insert adds lines. With grows, references to all of a table's rows take in new ones at its edges.
func (e *Editor) insert(s sheet, lines *shift, grows bool) error {
	e.shift(s, lines)
	if err := e.inheritStyles(s, lines); err != nil {
		return err
	}
	fresh := lines.band(lines.index, lines.index+lines.count-1)
	e.asPartOfMove(func() {
		e.inheritRules(s, lines)
		e.fillTableRows(s, lines)
		if grows {
			e.growAtEdge(s, fresh)
		}
	})
	for i := range s.Tables {
		if rows, found := s.Tables[i].Data().Intersect(fresh); found && hasContent(s, rows) {
			e.wrote(s.Sheet, rows) // with the formulas of calculated columns
		}
	}
	return nil
}

// inheritStyles makes new lines look like the one before them.
func (e *Editor) inheritStyles(s sheet, lines *shift) error {
	var previous book.Line
	if lines.index > 0 {
		previous = lines.layout().At(lines.index - 1)
	}
	*lines.layout() = lines.layout().Update(lines.index, lines.index+lines.count-1, func(line *book.Line) {
		*line = book.Line{Size: previous.Size, Fitted: previous.Fitted, Outline: previous.Outline, Style: previous.Style}
	})
	if lines.index == 0 {
		return nil
	}
	for at, cell := range s.Cells.ByColumn(lines.band(lines.index-1, lines.index-1)) {
		if cell.Style == 0 {
			continue
		}
		if err := e.book.CheckSize(lines.count); err != nil {
			return err
		}
		fresh := at.Area()
		first, last := lines.ends(&fresh)
		*first, *last = lines.index, lines.index+lines.count-1
		for at := range fresh.Cells() {
			s.Cells.Put(at, grid.Cell{Style: cell.Style})
		}
	}
	return nil
}

// inheritRules gives new lines the rules of the one before them.
func (e *Editor) inheritRules(s sheet, lines *shift) {
	if lines.index > 0 {
		e.spreadRules(s, lines.band(lines.index-1, lines.index-1), lines.band(lines.index, lines.index+lines.count-1))
	}
}

func (e *Editor) deleteLines(fields request.Fields) error {
	s, lines := e.readLines(fields)
	doomed := lines.band(lines.index, lines.index+lines.count-1)
	lines.count = -lines.count
	if err := cmp.Or(fields.Err(), permit(s, lines.action("delete")), e.guard(s, doomed), e.checkShift(s, lines)); err != nil {
		return err
	}
	e.shift(s, lines)
	return nil
}

// shift moves a sheet's cells and all that is tied to them, and makes references follow.
func (e *Editor) shift(s sheet, lines *shift) {
	change := byRef(lines.ref)
	change.steady, change.concerns, change.placed = lines.steady, pointingInto(s.Sheet), s.Sheet
	e.rewrite(change)
	e.changeSheet(s.Sheet)
	for i := range s.Tables {
		if _, kept := lines.area(s.Tables[i].Area); !kept {
			e.removedTable(s.Sheet, &s.Tables[i])
		}
	}

	r := rewriter{rewriting: change, sheet: s.Sheet}
	e.keepResults(box{s.Sheet, address.Everything})
	s.Cells = e.shiftedCells(s.Sheet, lines, change)
	e.movedLines(lines)
	where := staying(s.Sheet, address.Cell{})
	r.rules(s.Sheet, func(areas []address.Area) ([]address.Area, site) {
		if areas = lines.areas(areas); len(areas) > 0 {
			// Any cell that the shift keeps will do. The first of whole rows or columns may be a new one.
			where.from = lines.source(book.Origin(areas))
			where.to, _ = lines.cell(where.from)
		}
		return areas, where
	})
	shiftLayout(s.Sheet, lines)
	e.shiftTables(s, lines, &r)
}

// shiftedCells returns a new grid, in which each formula still has its value to be compared with.
func (e *Editor) shiftedCells(s *book.Sheet, lines *shift, change rewriting) *grid.Grid {
	cells, where := grid.New(e.book.Journal), staying(s, address.Cell{})
	// The latest formula, what it became, and the first row for which that may not hold.
	var original, rewritten *formula.Formula
	end, isBroken := 0, false
	var broken hull
	for at, cell := range s.Cells.ByColumn(address.Everything) {
		if cell.Role.Has(grid.Anchor) && !cell.Role.Has(grid.Blocked) {
			e.results = append(e.results, box{s, cell.Role.Area(at)})
		}
		to, kept := lines.cell(at)
		if !kept {
			continue
		}
		if cell.Role.Flags != 0 {
			cell = portable(s.Cells, at, cell)
		}
		if f := cell.Formula; f != nil {
			if f != original || at.Column != where.from.Column || at.Row >= end {
				where.from, where.to = at, to
				original, rewritten, end = f, change.formula(f, &where), at.Row+1+lines.steady(f, at.Row)
				isBroken = at == to && rewritten != f && breaks(f, rewritten)
			}
			cell.Formula = rewritten
			broken.addIf(isBroken, at)
		}
		cells.Put(to, cell)
	}
	if broken.found {
		e.brokeAt(box{s, broken.area})
	}
	e.book.Journal.Settle(cells)
	return cells
}

func shiftLayout(s *book.Sheet, lines *shift) {
	*lines.layout() = lines.lines(*lines.layout())
	frozen := &s.View.FrozenRows
	if lines.columns {
		frozen = &s.View.FrozenColumns
	}
	*frozen = lines.frozen(*frozen)
	s.Merges = without(lines.areas(s.Merges), address.Area.IsCell)
	s.Notes = mapped(s.Notes, func(note *book.Note) (kept bool) {
		note.Cell, kept = lines.cell(note.Cell)
		return kept
	})
	s.Hyperlinks = mapped(s.Hyperlinks, func(link *book.Hyperlink) (kept bool) {
		link.Area, kept = lines.area(link.Area)
		return kept
	})
	s.Carried = mapLinks(s.Carried, func(link *book.Link) {
		if link.Areas = lines.areas(link.Areas); link.Anchor != nil {
			anchor, _ := lines.cell(*link.Anchor)
			link.Anchor = &anchor
		}
	})
	s.Filter = shiftFilter(s, s.Filter, lines)
}

// shiftFilter returns nil if the filter's header is gone, and then shows the rows that it hid.
func shiftFilter(s *book.Sheet, filter *book.Filter, lines *shift) *book.Filter {
	if filter == nil {
		return nil
	}
	shifted, header := *filter, filter.Area
	header.Bottom = header.Top
	shifted.Area, _ = lines.area(filter.Area)
	if _, kept := lines.area(header); !kept {
		s.Rows = s.Rows.Update(shifted.Area.Top, shifted.Area.Bottom, func(line *book.Line) { line.Filtered = false })
		return nil
	}
	shifted.Columns = mapped(filter.Columns, func(column *book.FilterColumn) bool {
		at, kept := lines.cell(filter.Area.First().Offset(0, column.Offset))
		column.Offset = at.Column - shifted.Area.Left
		return kept
	})
	return &shifted
}
