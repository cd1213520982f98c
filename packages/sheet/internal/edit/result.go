package edit

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// findings are the cells of a batch that break a rule or came out as errors, grouped by what is wrong with them.
type findings struct {
	invalid, errors []finding
	// bytes is an upper bound on their length in the result.
	bytes int
	more  bool
}

type finding struct {
	sheet, cause string
	cells        []string
}

// resultRoom leaves room for the result's own members.
const resultRoom = abi.MaxResultBytes - 100

func (f *findings) add(list *[]finding, s *book.Sheet, at address.Cell, cause string) {
	const cellBytes, groupBytes, worstEscape = len(`"",`), len(`{"sheet":"","cells":[],"message":""},`), len(`\u0000`)
	cell := at.String()
	f.bytes += len(cell) + cellBytes
	index := slices.IndexFunc(*list, func(other finding) bool { return other.sheet == s.Name && other.cause == cause })
	if index < 0 {
		f.bytes += groupBytes + worstEscape*(len(s.Name)+len(cause))
	}
	f.more = f.bytes > resultRoom
	switch {
	case f.more:
	case index < 0:
		*list = append(*list, finding{s.Name, cause, []string{cell}})
	default:
		(*list)[index].cells = append((*list)[index].cells, cell)
	}
}

// result returns what the receipt says of the batch, or nil if there is nothing to say.
func (e *Editor) result() []byte {
	hasRules := func(s *book.Sheet) bool { return len(s.Validations) > 0 }
	if !e.hasReplaced && !e.book.Journal.MayHaveErrors() && !slices.ContainsFunc(e.book.Sheets, hasRules) {
		return nil
	}
	var found findings
	for position, s := range e.book.Sheets {
		e.findInvalid(&found, position, s)
	}
	for _, s := range e.book.Sheets {
		e.findErrors(&found, s)
	}
	if found.bytes == 0 && !e.hasReplaced {
		return nil
	}
	var w jsonio.Writer
	w.BeginObject()
	if e.hasReplaced {
		w.Key("replaced").Int(int64(e.replaced))
	}
	writeFindings(&w, "invalid", "message", found.invalid)
	writeFindings(&w, "errors", "value", found.errors)
	if found.more {
		w.Key("more").Bool(true)
	}
	w.EndObject()
	return w.Buffer
}

// wasShifted reports whether the batch gave a sheet a new grid, in which every cell counts as new.
func (e *Editor) wasShifted(s *book.Sheet) bool {
	before, changed := e.sheetsBefore[s]
	return changed && before.Cells != s.Cells
}

func (e *Editor) findInvalid(found *findings, position int, s *book.Sheet) {
	if len(s.Validations) == 0 || e.wasShifted(s) {
		return
	}
	checker := rules.NewChecker(e.Context(), position)
	check := func(at address.Cell) bool {
		if rule := checker.Broken(at); rule != nil {
			found.add(&found.invalid, s, at, value.Shortened(rules.Requirement(rule, at), book.MaxShortText))
		}
		return !found.more
	}
	var areas []address.Area
	for _, b := range e.ruled {
		if b.sheet == s {
			areas = append(areas, b.area)
		}
	}
	ruled := address.NewIndex(areas)
	for _, area := range disjoint(areas, &ruled) {
		for at := range s.Cells.ByColumn(area) {
			if !check(at) {
				return
			}
		}
	}
	eachCell(e.book.Journal.NewValues(s.Cells), func(at address.Cell) bool {
		_, isChecked := ruled.Find(at.Area())
		return isChecked || check(at)
	})
}

// disjoint returns what each of an index's areas adds to those before it.
func disjoint(areas []address.Area, index *address.Index) (pieces []address.Area) {
	for i, area := range areas {
		var earlier []address.Area
		for position, other := range index.Overlapping(area) {
			if position < i {
				earlier = append(earlier, other)
			}
			if position < i && other.Covers(area) {
				break
			}
		}
		holes := address.NewIndex(earlier)
		pieces = append(pieces, holes.Outside(areas[i:i+1])...)
	}
	return pieces
}

func (e *Editor) findErrors(found *findings, s *book.Sheet) {
	shifted := e.wasShifted(s)
	eachCell(e.book.Journal.NewErrors(s.Cells), func(at address.Cell) bool {
		if v := s.Cells.Value(at); !shifted || value.Same(v, value.ErrRef.Value()) {
			found.add(&found.errors, s, at, string(v.AppendLiteral(nil)))
		}
		return !found.more
	})
}

// eachCell goes by column and row, since the order of calculation must not show.
func eachCell(stretches []grid.Stretch, visit func(address.Cell) bool) {
	slices.SortFunc(stretches, func(a, b grid.Stretch) int { return cmp.Or(a.First.Column-b.First.Column, a.First.Row-b.First.Row) })
	for _, stretch := range stretches {
		for slots := stretch.Slots; slots != 0; slots &= slots - 1 {
			if !visit(stretch.First.Offset(bits.TrailingZeros64(slots), 0)) {
				return
			}
		}
	}
}

func writeFindings(w *jsonio.Writer, name, cause string, list []finding) {
	if len(list) == 0 {
		return
	}
	w.Key(name).BeginArray()
	for _, each := range list {
		w.BeginObject()
		w.Key("sheet").String(each.sheet)
		w.Key("cells").Strings(each.cells)
		w.Key(cause).String(each.cause)
		w.EndObject()
	}
	w.EndArray()
}
