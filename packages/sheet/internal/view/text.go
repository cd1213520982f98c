package view

import (
	"iter"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// Passages yields each sheet's name and then its cells, row by row, from the passage with an address on.
// A cell's passage is the text that it shows, and its note on a line below.
func (v Viewer) Passages(from string) iter.Seq[abi.Passage] {
	return func(yield func(abi.Passage) bool) {
		first, start, inCells := v.passageAt(from)
		for _, s := range v.book.Sheets[first:] {
			if !inCells && !yield(abi.Passage{Address: formula.QuoteSheet(s.Name), Text: s.Name}) {
				return
			}
			if !v.cellPassages(s, start, yield) {
				return
			}
			start, inCells = address.Cell{}, false
		}
	}
}

// passageAt returns the sheet and the cell that an address names. One that names nothing lies past the last sheet.
func (v Viewer) passageAt(text string) (sheet int, at address.Cell, isCell bool) {
	if text == "" {
		return 0, at, false
	}
	for index, s := range v.book.Sheets {
		rest, found := strings.CutPrefix(text, formula.QuoteSheet(s.Name))
		if found && rest == "" {
			return index, at, false
		}
		if cell, isCell := address.ParseCell(strings.TrimPrefix(rest, "!")); found && isCell && rest[0] == '!' {
			return index, cell, true
		}
	}
	return len(v.book.Sheets), at, false
}

func inReadingOrder(a, b address.Cell) int {
	return (a.Row-b.Row)*address.MaxColumns + a.Column - b.Column
}

func (v Viewer) cellPassages(s *book.Sheet, start address.Cell, yield func(abi.Passage) bool) bool {
	isEarlier := func(note book.Note) bool { return inReadingOrder(note.Cell, start) < 0 }
	notes := slices.DeleteFunc(slices.Clone(s.Notes), isEarlier)
	slices.SortStableFunc(notes, func(a, b book.Note) int { return inReadingOrder(a.Cell, b.Cell) })
	prefix := formula.QuoteSheet(s.Name) + "!"
	// emit takes the cell's notes from the list.
	emit := func(at address.Cell, text string) bool {
		for ; len(notes) > 0 && notes[0].Cell == at; notes = notes[1:] {
			text += "\n" + notes[0].Text
		}
		text = strings.TrimSpace(text)
		return text == "" || yield(abi.Passage{Address: prefix + at.String(), Text: text})
	}
	rows := address.Everything
	rows.Top = start.Row
	for at, cell := range s.Cells.ByRow(rows) {
		for len(notes) > 0 && inReadingOrder(notes[0].Cell, at) < 0 {
			if !emit(notes[0].Cell, "") {
				return false
			}
		}
		if inReadingOrder(at, start) >= 0 && !emit(at, v.shown(s, at, &cell)) {
			return false
		}
	}
	for len(notes) > 0 {
		if !emit(notes[0].Cell, "") {
			return false
		}
	}
	return true
}
