package edit

import (
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// shift is the insertion or deletion of rows or columns.
type shift struct {
	sheet   *book.Sheet
	columns bool
	// Lines are inserted before index, or deleted from it on if count is negative.
	index, count int
}

func (s *shift) limit() int {
	if s.columns {
		return address.MaxColumns
	}
	return address.MaxRows
}

// ends returns the edges of an area that the shift moves.
func (s *shift) ends(area *address.Area) (first, last *int) {
	if s.columns {
		return &area.Left, &area.Right
	}
	return &area.Top, &area.Bottom
}

// band returns the whole lines from first to last.
func (s *shift) band(first, last int) address.Area {
	area := address.Everything
	from, to := s.ends(&area)
	*from, *to = first, last
	return area
}

// span returns where the lines from first to last end up. None are left if first is then past last.
func (s *shift) span(first, last int) (int, int) {
	if first == 0 && last == s.limit()-1 {
		return first, last
	}
	if first >= s.index {
		first = max(first+s.count, s.index)
	}
	if last >= s.index {
		last = min(max(last+s.count, s.index-1), s.limit()-1)
	}
	return first, last
}

func (s *shift) area(area address.Area) (address.Area, bool) {
	first, last := s.ends(&area)
	*first, *last = s.span(*first, *last)
	return area, *first <= *last
}

func (s *shift) areas(areas []address.Area) []address.Area {
	return mapped(areas, func(area *address.Area) (kept bool) {
		*area, kept = s.area(*area)
		return kept
	})
}

// cell returns where a cell ends up or, if it is gone, the nearest place and false.
func (s *shift) cell(at address.Cell) (address.Cell, bool) {
	line := at.Row
	if s.columns {
		line = at.Column
	}
	if line < s.index {
		return at, true
	}
	line += s.count
	nearest := min(max(line, s.index), s.limit()-1)
	if s.columns {
		return address.Cell{Row: at.Row, Column: nearest}, nearest == line
	}
	return address.Cell{Row: nearest, Column: at.Column}, nearest == line
}

// source returns where a cell that outlives the shift was before it.
func (s *shift) source(at address.Cell) address.Cell {
	area := at.Area()
	if first, _ := s.ends(&area); *first >= s.index {
		*first = max(*first-s.count, 0)
	}
	return area.First()
}

// frozen returns how many lines are frozen after the shift.
func (s *shift) frozen(count int) int {
	if s.index >= count {
		return count
	}
	return min(max(count+s.count, s.index), s.limit()-1)
}

func (s *shift) lines(lines book.Lines) (shifted book.Lines) {
	for _, run := range lines {
		if run.First == 0 && run.Last == s.limit()-1 {
			return lines
		}
		first, last := s.span(run.First, run.Last)
		shifted = shifted.Append(first, last, run.Line)
	}
	return shifted
}

// ref makes a reference follow the cells that it names.
func (s *shift) ref(ref formula.Ref, where *site) formula.Ref {
	if !ref.HasArea() {
		return ref
	}
	area := ref.Area(where.from)
	if where.floating && !ref.IsAbsolute(s.columns) {
		return ref
	}
	if pointsInto(&ref, where.sheet, s.sheet) {
		var kept bool
		if area, kept = s.area(area); !kept {
			return ref.Break()
		}
	}
	return follow(ref, area, where)
}

// steady is rewriting.steady. A result can change only where the cell, or a row that it refers to, meets an edge of the shift.
func (s *shift) steady(f *formula.Formula, row int) int {
	if s.columns {
		return address.MaxRows
	}
	rows := s.rowsToEdge(row)
	for i := range f.Refs {
		ends := [...]formula.Coordinate{f.Refs[i].Top, f.Refs[i].Bottom}
		for j, end := range ends {
			if end.Absolute || !f.Refs[i].HasArea() {
				continue
			}
			rows = min(rows, s.rowsToEdge(end.From(row)))
			if other := ends[1-j]; other.Absolute && end.From(row) <= other.From(row) {
				rows = min(rows, max(other.From(row)-end.From(row)-1, 0)) // The ends change places there.
			}
		}
	}
	return rows
}

// rowsToEdge counts the rows below one that the shift treats as it does that one.
func (s *shift) rowsToEdge(row int) int {
	switch {
	case row <= 0:
		return 0
	case row < s.index:
		return s.index - 1 - row
	case row < s.index-s.count:
		return 0
	}
	return max(address.MaxRows-2-max(s.count, 0)-row, 0)
}

// follow returns a reference changed to name area from where its formula now is.
func follow(ref formula.Ref, area address.Area, where *site) formula.Ref {
	if where.from == where.to && area == ref.Area(where.from) {
		return ref
	}
	return ref.Moved(area, where.from, where.to)
}
