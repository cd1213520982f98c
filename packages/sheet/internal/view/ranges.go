package view

import (
	"math"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// The cells in one answer about a range, unless it asks for another number, and at most.
const (
	usualRangeCells = 2000
	maxRangeCells   = 100_000
)

// rangeContent answers with a range as rows of cells, cut to the part of the sheet that is in use.
func (q *query) rangeContent() error {
	s, asked := q.sheet(), q.AreaOr("range", address.Everything)
	show, limit := q.Choice("show", "values", "text", "inputs", "entries"), q.IntOr("limit", 1, maxRangeCells, usualRangeCells)
	if err := q.Err(); err != nil {
		return err
	}
	rows, columns := s.Cells.Extent()
	if show == "entries" {
		rows, columns = s.Cells.StyledExtent()
	}
	area := asked
	if asked.Size() > limit {
		area.Bottom, area.Right = max(min(area.Bottom, rows-1), area.Top), max(min(area.Right, columns-1), area.Left)
	}
	q.text("sheet", s.Name)
	q.w.Key("rows").BeginArray()
	row := area.Top
	for ; row <= area.Bottom && (row == area.Top || (row-area.Top+1)*area.Columns() <= limit && len(q.w.Buffer) < pageBytes); row++ {
		q.w.BeginArray()
		for column := area.Left; column <= area.Right; column++ {
			q.rangeCell(s, address.Cell{Row: row, Column: column}, show)
		}
		q.w.EndArray()
	}
	q.w.EndArray()
	if row <= area.Bottom {
		q.text("next", address.Area{Top: row, Left: area.Left, Bottom: area.Bottom, Right: area.Right}.String())
	}
	area.Bottom = row - 1
	q.text("range", area.String())
	q.flags(s, area)
	return nil
}

func (q *query) rangeCell(s sheet, at address.Cell, show string) {
	switch cell := s.Cells.Cell(at); show {
	case "values":
		native.WriteValue(q.w, cell.Value)
	case "text":
		q.w.String(q.shown(s.Sheet, at, &cell))
	case "inputs":
		q.w.String(q.input(s.Sheet, at, &cell))
	default:
		q.w.BeginObject()
		if q.w.Key("input"); cell.Formula == nil && cell.HasInput() && (cell.Value.IsNumber() || cell.Value.IsBool()) {
			native.WriteValue(q.w, cell.Value)
		} else {
			q.w.String(q.input(s.Sheet, at, &cell))
		}
		if q.w.Key("style"); s.StyleAt(at, cell.Style) == 0 {
			q.w.Raw([]byte("{}"))
		} else {
			native.Object(native.Writing(q.w), q.book.Style(s.Sheet, at, cell.Style), native.StyleFields)
		}
		q.w.EndObject()
	}
}

// flags names the cells of an area whose values cannot be trusted.
func (q *query) flags(s sheet, area address.Area) {
	q.w.Key("flags").BeginObject()
	for column := range s.Cells.Columns(area.Left, area.Right) {
		for at, role := range column.Roles(area.Top, area.Bottom, grid.Unsupported|grid.Uncertain) {
			q.text(at.String(), native.FlagWord(role))
		}
	}
	q.w.EndObject()
}

// summary answers with what a status bar shows of the visible cells of a range.
func (q *query) summary() error {
	s, area := q.sheet(), q.Area("range")
	if err := q.Err(); err != nil {
		return err
	}
	count, numbers, sum, least, most := 0, 0, 0.0, math.Inf(1), math.Inf(-1)
	for at, v := range s.Cells.Values(area) {
		if !s.Rows.At(at.Row).IsShown() || !s.Columns.At(at.Column).IsShown() {
			continue
		}
		if count++; v.IsNumber() {
			numbers, sum, least, most = numbers+1, sum+v.Number(), min(least, v.Number()), max(most, v.Number())
		}
	}
	q.count("count", count)
	if q.count("numbers", numbers); numbers > 0 {
		native.WriteValue(q.w.Key("sum"), value.Number(sum))
		native.WriteValue(q.w.Key("average"), value.Number(sum/float64(numbers)))
		q.w.Key("min").Float(least)
		q.w.Key("max").Float(most)
	}
	return nil
}

// edge answers with where Ctrl and an arrow key lead: the end of the filled cells, or else the next one.
func (q *query) edge() error {
	s, at, direction := q.sheet(), q.Cell("cell"), q.Choice("direction", "down", "up", "left", "right")
	if err := q.Err(); err != nil {
		return err
	}
	position, lines, count, step := &at.Row, s.Rows, address.MaxRows, 1
	if direction == "left" || direction == "right" {
		position, lines, count = &at.Column, s.Columns, address.MaxColumns
	}
	if direction == "up" || direction == "left" {
		step = -1
	}
	end, inside := at, !s.Cells.Value(at).IsBlank()
	for moved := false; uint(*position+step) < uint(count); {
		if *position += step; !lines.At(*position).IsShown() {
			continue
		}
		filled := !s.Cells.Value(at).IsBlank()
		if inside && moved && !filled {
			break
		}
		if end, inside, moved = at, inside && filled, true; filled && !inside {
			break
		}
	}
	q.text("cell", end.String())
	return nil
}

func (q *query) find() error {
	search, in := q.Search(), q.Choice("in", "inputs", "values", "both")
	skip, limit := q.IntOr("skip", 0, math.MaxInt32, 0), q.IntOr("limit", 1, maxListed, 100)
	if err := q.Err(); err != nil {
		return err
	}
	const maxExcerpt = 200
	total := 0
	q.w.Key("matches").BeginArray()
	for _, s := range search.Sheets {
		for at, cell := range s.Cells.ByRow(search.Area) {
			text := cell.Value.Text()
			if in == "values" {
				text = q.shown(s.Sheet, at, &cell)
			} else if cell.Formula != nil || !cell.Value.IsText() || !cell.HasInput() {
				text = q.input(s.Sheet, at, &cell)
			}
			if in == "both" && !search.Matches(text) {
				text = q.shown(s.Sheet, at, &cell)
			}
			if !search.Matches(text) {
				continue
			}
			if total++; total > skip && total <= skip+limit {
				q.w.BeginObject()
				q.text("sheet", s.Name)
				q.text("cell", at.String())
				q.text("text", value.Shortened(text, maxExcerpt))
				q.w.EndObject()
			}
		}
	}
	q.w.EndArray()
	q.count("total", total)
	return nil
}

// filterValues answers with the distinct texts of a range, in the order of their values, as a filter's list shows them.
func (q *query) filterValues() error {
	s, area := q.sheet(), q.Area("range")
	if err := q.Err(); err != nil {
		return err
	}
	const maxValues = 10_000
	type choice struct {
		value value.Value
		text  string
	}
	var choices []choice
	seen, filled, size := map[string]bool{"": true}, 0, 0
	for at, v := range s.Cells.Values(area) {
		text := rules.FilterText(q.context, s.Sheet, at)
		if text != "" {
			filled++
		}
		if key := value.Fold(text); !seen[key] && len(choices) <= maxValues && size < pageBytes {
			seen[key], choices, size = true, append(choices, choice{v, text}), size+len(text)
		}
	}
	q.flag("truncated", len(choices) > maxValues || size >= pageBytes)
	q.flag("blanks", filled < area.Size())
	slices.SortStableFunc(choices, func(a, b choice) int { return value.Compare(a.value, b.value) })
	q.w.Key("values").BeginArray()
	for _, each := range choices {
		q.w.String(each.text)
	}
	q.w.EndArray()
	return nil
}
