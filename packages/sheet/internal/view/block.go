package view

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// block answers with the list around a cell, or a given range, and with the rows at its ends that a sort leaves alone.
func (q *query) block() error {
	s, given := q.sheet(), q.Has("range")
	var area address.Area
	if given {
		area = q.Area("range")
	} else {
		area = q.Cell("cell").Area()
	}
	if err := q.Err(); err != nil {
		return err
	}
	if given {
		area = filledRows(s, area)
	} else {
		area = listAround(s, area.First())
	}
	q.text("range", area.String())
	q.flag("header", area.Rows() > 1 && startsWithHeader(s, area))
	if totals := totalRows(s, area); totals > 0 {
		q.count("totals", totals)
	}
	return nil
}

// listAround returns a cell's table, or its filter with the rows that were added below, or else its block.
func listAround(s sheet, at address.Cell) address.Area {
	if table := s.TableAt(at); table != nil {
		return table.Area
	}
	if s.Filter == nil || !s.Filter.Area.Contains(at) {
		return enclosed(s, at.Area())
	}
	area := filledRows(s, s.Filter.Area)
	area.Bottom = enclosed(s, area).Bottom
	return filledRows(s, area)
}

// filledRows leaves out the empty rows at an area's end.
func filledRows(s sheet, area address.Area) address.Area {
	last := area.Top
	for at := range s.Cells.Values(area) {
		last = max(last, at.Row)
	}
	area.Bottom = last
	return area
}

// enclosed grows an area until empty rows and columns surround it.
func enclosed(s sheet, area address.Area) address.Area {
	hasValue := func(strip address.Area) bool {
		if strip, found := strip.Intersect(address.Everything); found {
			for range s.Cells.Values(strip) {
				return true
			}
		}
		return false
	}
	for before := (address.Area{Top: -1}); area != before; {
		before = area
		for hasValue(address.Area{Top: area.Bottom + 1, Left: area.Left - 1, Bottom: area.Bottom + 1, Right: area.Right + 1}) {
			area.Bottom++
		}
		for hasValue(address.Area{Top: area.Top - 1, Left: area.Left - 1, Bottom: area.Top - 1, Right: area.Right + 1}) {
			area.Top--
		}
		for hasValue(address.Area{Top: area.Top - 1, Left: area.Right + 1, Bottom: area.Bottom + 1, Right: area.Right + 1}) {
			area.Right++
		}
		for hasValue(address.Area{Top: area.Top - 1, Left: area.Left - 1, Bottom: area.Bottom + 1, Right: area.Left - 1}) {
			area.Left--
		}
	}
	return area
}

// sampledRows is how many rows of a list say what its columns hold, and how many at its end may be totals.
const sampledRows = 100

// startsWithHeader looks for a first row that a table or a filter has as its header, or that is made of labels
// and is frozen, or differs in kind or style from the rows below.
func startsWithHeader(s sheet, area address.Area) bool {
	if table := s.TableAt(area.First()); table != nil {
		return table.Header && table.Area.Top == area.Top
	}
	if s.Filter != nil && s.Filter.Area.Contains(area.First()) {
		return s.Filter.Area.Top == area.Top
	}
	row := address.Sized(area.First(), 1, area.Columns())
	years, differs := hasYears(s, row), s.View.FrozenRows == area.Top+1
	for at := range row.Cells() {
		top, below := s.Cells.Cell(at), s.Cells.Cell(at.Offset(1, 0))
		if !top.Value.IsText() && !top.Value.IsBlank() && !years {
			return false
		}
		column := address.Sized(at.Offset(1, 0), min(area.Rows()-1, sampledRows), 1)
		differs = differs || top.Value.IsText() && top.Style != below.Style || standsOut(s, top.Value, column)
	}
	return differs || years
}

// hasYears reports whether a row's numbers are several years that follow each other.
func hasYears(s sheet, row address.Area) bool {
	const firstYear, lastYear = 1900, 2200
	var years []float64
	for at := range row.Cells() {
		if v := s.Cells.Value(at); v.IsNumber() {
			years = append(years, v.Number())
		}
	}
	slices.Sort(years)
	for i, year := range years {
		if year < firstYear || year > lastYear || year != float64(int(years[0])+i) {
			return false
		}
	}
	return len(years) > 1
}

// standsOut reports whether a label is unlike a column: one of numbers, codes or addresses, or of a few other words.
func standsOut(s sheet, label value.Value, column address.Area) bool {
	isCode := func(v value.Value) bool { return strings.ContainsAny(v.Text(), "0123456789@") }
	filled, others, codes, words := 0, 0, 0, map[string]bool{}
	for _, v := range s.Cells.Values(column) {
		filled++
		switch {
		case !v.IsText():
			others++
		case isCode(v):
			codes++
		}
		words[v.String()] = true
	}
	if !label.IsText() {
		return label.IsBlank() && others == column.Rows() && others > 1
	}
	first := s.Cells.Value(column.First())
	return !first.IsText() && !first.IsBlank() || 2*others > filled ||
		filled > 1 && codes == filled && !isCode(label) ||
		filled > 3 && 2*len(words) <= filled && !words[label.Text()]
}

// totalRows counts a list's last rows that add up those above, or that go on from such a row.
func totalRows(s sheet, area address.Area) int {
	// first is where the totals start that reach down to the current row.
	first := area.Bottom + 1
	for row := max(area.Top+1, area.Bottom-sampledRows); row <= area.Bottom; row++ {
		switch {
		case !isTotalRow(s, area, row, first):
			first = area.Bottom + 1
		case first > row:
			first = row
		}
	}
	return area.Bottom + 1 - first
}

func isTotalRow(s sheet, area address.Area, row, firstTotal int) bool {
	for at, cell := range s.Cells.ByRow(address.Area{Top: row, Left: area.Left, Bottom: row, Right: area.Right}) {
		if table := s.TableAt(at); table != nil && table.Totals && row == table.Area.Bottom {
			return true
		}
		// A formula that is filled down belongs to its row, whatever it reads.
		f := cell.Formula
		if f != nil && !formula.Equal(f, s.Cells.Cell(at.Offset(-1, 0)).Formula) && addsUp(s, f, at, area, firstTotal) {
			return true
		}
	}
	return false
}

// addsUp reports whether a formula reads several of a list's rows above it, or a row of totals.
func addsUp(s sheet, f *formula.Formula, at address.Cell, list address.Area, firstTotal int) bool {
	cellsAbove := map[int]bool{}
	for _, ref := range f.Refs {
		area := ref.Area(at)
		onSheet := ref.Book == "" && (ref.Sheet == "" || strings.EqualFold(ref.Sheet, s.Name))
		if !ref.HasArea() || !onSheet || !area.Overlaps(list) || area.Bottom >= at.Row {
			continue
		}
		if area.Rows() > 1 || area.Bottom >= firstTotal {
			return true
		}
		if area.Left == at.Column {
			cellsAbove[area.Top] = true
		}
	}
	return len(cellsAbove) > 1 || f.Root.Any(func(n *formula.Node) bool {
		above := s.TableAt(at.Offset(-1, 0))
		return n.Kind == formula.TableRef && n.Table.Items != formula.ThisRow && s.TableAt(at) == nil &&
			above != nil && strings.EqualFold(n.Table.Name, above.Name)
	})
}
