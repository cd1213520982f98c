package edit

import (
	"cmp"
	"errors"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// fillRange repeats the cells of source over the rest of a range that holds it.
func (e *Editor) fillRange(fields request.Fields) error {
	s, source, area := e.sheet(fields), fields.Area("source"), fields.Area("range")
	series, visibleOnly := fields.Flag("series"), fields.Flag("visible_only")
	if err := fields.Err(); err != nil {
		return err
	}
	across := area.Columns() > source.Columns()
	switch {
	case !area.Covers(source):
		return errors.New("the range must hold the source")
	case series && across && area.Rows() > source.Rows():
		return errors.New("a series runs either down or across, not both")
	}
	err := cmp.Or(e.checkRoom(s, area.Size()), checkNoMerges(s, area), checkArrays(s, source, address.Area.IsCell))
	targets := area.Without(source)
	for _, target := range targets {
		err = cmp.Or(err, e.guard(s, target))
	}
	if err != nil {
		return err
	}
	e.useSheetsReadBy(s, source)
	f := filler{Editor: e, sheet: s, source: source, across: across}
	if visibleOnly && !across && !series {
		for _, part := range s.Unfiltered(source) {
			for row := part.Top; row <= part.Bottom; row++ {
				f.shownRows = append(f.shownRows, row)
			}
		}
		if len(f.shownRows) == 0 {
			return errors.New("a filter hides all of the source")
		}
	}
	if series {
		f.series = map[int]entry.Series{}
	}
	for _, target := range targets {
		if hasContent(s, source) {
			e.growTables(s, target)
		}
		copiesRules := !s.IsProtected() && rulesVary(s, source.Hull(target))
		parts := visibleParts(s, target, visibleOnly)
		var written hull
		for _, part := range parts {
			for at := range part.Cells() {
				written.addIf(e.put(s, at, f.cell(at)), at)
			}
		}
		if copiesRules {
			visible := address.NewIndex(parts)
			e.cutConditionals(s, parts...)
			e.cutValidations(s, parts...)
			e.spreadRules(s, source, target, visible.Outside([]address.Area{target})...)
		}
		written.report(e, s)
		e.aimed(s.Sheet, parts...)
	}
	return nil
}

type filler struct {
	*Editor
	sheet  sheet
	source address.Area
	across bool
	// shownRows, if there are any, are the rows of the source to repeat.
	shownRows []int
	series    map[int]entry.Series // by column, or by row when filling across; nil to copy
}

func (f *filler) cell(at address.Cell) grid.Cell {
	wrap := func(distance, size int) int { return (distance%size + size) % size }
	down, right := at.Row-f.source.Top, at.Column-f.source.Left
	model := f.source.First().Offset(wrap(down, f.source.Rows()), wrap(right, f.source.Columns()))
	if len(f.shownRows) > 0 {
		if down > 0 {
			down -= f.source.Rows()
		}
		model.Row = f.shownRows[wrap(down, len(f.shownRows))]
	}
	cell, _ := f.copyOf(f.sheet, model, copyAll, f.source)
	if cell.Style = f.ownStyle(f.sheet, at, cell.Style); f.sheet.IsProtected() {
		cell.Style = f.sheet.Cells.Cell(at).Style
	}
	if cell.Formula != nil {
		cell.Formula = cell.Formula.CopiedTo(at)
	} else if series := f.seriesThrough(model); series != nil && f.across {
		cell.Value = series(right)
	} else if series != nil {
		cell.Value = series(down)
	}
	return cell
}

func (f *filler) seriesThrough(model address.Cell) entry.Series {
	if f.series == nil {
		return nil
	}
	lane, key := address.Area{Top: f.source.Top, Left: model.Column, Bottom: f.source.Bottom, Right: model.Column}, model.Column
	if f.across {
		lane, key = address.Area{Top: model.Row, Left: f.source.Left, Bottom: model.Row, Right: f.source.Right}, model.Row
	}
	series, known := f.series[key]
	if known {
		return series
	}
	var values []value.Value
	for at := range lane.Cells() {
		if cell := f.sheet.Cells.Cell(at); cell.Formula == nil {
			values = append(values, cell.Value)
		}
	}
	if len(values) == lane.Size() {
		format := f.book.Style(f.sheet.Sheet, model, f.sheet.Cells.Cell(model).Style).NumberFormat
		series = entry.Continue(f.Context().Settings, values, format)
	}
	f.series[key] = series
	return series
}
