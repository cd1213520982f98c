package view

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// maxDiffRows bounds the cells of each kind of change that a comparison lists for a sheet, and maxDiffTotal all of them.
const (
	maxDiffRows  = 500
	maxDiffTotal = 2000
)

// The ways in which a cell can change, in the order in which they are listed.
const (
	edited = iota
	recalculated
	formatted
	unchanged
)

var changeNames = [...]string{"edited", "recalculated", "formatted"}

type comparison struct {
	older, newer Viewer
	listed       int
	// twins holds the latest formulas of the two workbooks that were found equal.
	twins [2]*formula.Formula
}

// Diff lists what changed since an older workbook: the cells that were edited first, then what followed from them.
func (v Viewer) Diff(older Viewer) abi.Node {
	c := &comparison{older: older, newer: v}
	root := abi.Element("div").With("class", "changes")
	add := func(nodes ...abi.Node) { root.Children = append(root.Children, nodes...) }
	if changed := native.BookChanges(older.book, v.book); len(changed) > 0 {
		add(remark("Changed in the workbook: %s.", spelled(changed)))
	}
	removed := slices.DeleteFunc(slices.Clone(older.book.Sheets), func(s *book.Sheet) bool { return v.book.Sheet(s.Name) != nil })
	for index, s := range v.book.Sheets {
		before, note := older.book.Sheet(s.Name), ""
		// A new name in the place of a lost one is a renaming.
		if at := slices.Index(removed, older.book.Sheets[min(index, len(older.book.Sheets)-1)]); before == nil && at >= 0 {
			before, note = removed[at], " (was "+removed[at].Name+")"
			removed = slices.Delete(removed, at, at+1)
		} else if before == nil {
			before, note = &book.Sheet{Name: s.Name, Cells: grid.New(nil)}, " (added)"
		}
		add(c.sheet(before, s, s.Name+note)...)
	}
	for _, s := range removed {
		add(c.sheet(s, &book.Sheet{Name: s.Name, Cells: grid.New(nil)}, s.Name+" (deleted)")...)
	}
	if len(root.Children) == 0 {
		add(remark("Nothing changed."))
	}
	return root
}

func spelled(fields []string) string { return strings.ReplaceAll(strings.Join(fields, ", "), "_", " ") }

func byRow(a, b address.Cell) int {
	if a.Row != b.Row {
		return a.Row - b.Row
	}
	return a.Column - b.Column
}

// firstCells keeps the first maxDiffRows cells by row, of those that it is given by column.
type firstCells struct {
	cells []address.Cell
	full  bool // the first maxDiffRows of cells are in order
}

func (f *firstCells) add(at address.Cell) {
	if f.full && byRow(at, f.cells[maxDiffRows-1]) > 0 {
		return
	}
	if f.cells = append(f.cells, at); len(f.cells) == 2*maxDiffRows {
		f.cells, f.full = f.inOrder(), true
	}
}

func (f *firstCells) inOrder() []address.Cell {
	slices.SortFunc(f.cells, byRow)
	return f.cells[:min(len(f.cells), maxDiffRows)]
}

// sheet returns nothing if the sheet is as it was.
func (c *comparison) sheet(before, after *book.Sheet, title string) []abi.Node {
	var changes [unchanged]firstCells
	total := 0
	record := func(at address.Cell, current *grid.Cell) {
		if kind := c.change(before, after, at, current); kind != unchanged {
			total++
			changes[kind].add(at)
		}
	}
	for at, current := range after.Cells.ByColumn(address.Everything) {
		record(at, &current)
	}
	for at := range before.Cells.ByColumn(address.Everything) {
		if !after.Cells.Has(at) {
			record(at, &grid.Cell{})
		}
	}
	layout := native.SheetChanges(c.older.book, before, c.newer.book, after)
	if total == 0 && len(layout) == 0 && title == after.Name {
		return nil
	}
	section := abi.Element("section", abi.Element("h2", abi.Text(title)))
	if len(layout) > 0 {
		section.Children = append(section.Children, remark("Changed in the sheet: %s.", spelled(layout)))
	}
	section.Children = append(section.Children, c.table(before, after, &changes, total)...)
	return []abi.Node{section}
}

func (c *comparison) change(before, after *book.Sheet, at address.Cell, current *grid.Cell) int {
	old := before.Cells.Cell(at)
	if pair := [...]*formula.Formula{old.Formula, current.Formula}; current.Formula != nil && (c.twins == pair || formula.Equal(pair[0], pair[1])) {
		c.twins, old.Formula = pair, current.Formula
	}
	switch {
	case !old.SameInput(current):
		return edited
	case !value.Same(old.Value, current.Value):
		return recalculated
	case (old.Style != 0 || current.Style != 0) && *c.older.book.Style(before, at, old.Style) != *c.newer.book.Style(after, at, current.Style):
		return formatted
	}
	return unchanged
}

func (c *comparison) table(before, after *book.Sheet, changes *[unchanged]firstCells, total int) (nodes []abi.Node) {
	body := abi.Element("tbody")
	for kind := range changes {
		list := changes[kind].inOrder()
		for _, at := range list[:min(len(list), maxDiffTotal-c.listed)] {
			c.listed++
			body.Children = append(body.Children, abi.Element("tr",
				heading(at.String(), "row"), abi.Element("td", abi.Text(changeNames[kind])),
				c.older.content(before, at, "del"), c.newer.content(after, at, "ins"),
			).With("class", changeNames[kind]))
		}
	}
	if len(body.Children) > 0 {
		header := abi.Element("tr", heading("Cell", "col"), heading("Change", "col"), heading("Before", "col"), heading("After", "col"))
		nodes = append(nodes, abi.Element("table", abi.Element("thead", header), body))
	}
	if more := total - len(body.Children); more > 0 {
		nodes = append(nodes, remark("%d more cells changed.", more))
	}
	return nodes
}

// content shows a cell's input and, for a formula, its result.
func (v Viewer) content(s *book.Sheet, at address.Cell, tag string) abi.Node {
	const maxCharacters = 300
	cell := s.Cells.Cell(at)
	text := shortened(v.input(s, at, &cell), maxCharacters)
	if shown := shortened(v.shown(s, at, &cell), maxCharacters); text == "" {
		text = shown
	} else if shown != strings.TrimPrefix(text, "'") {
		text += " → " + shown
	}
	if text == "" {
		return abi.Element("td")
	}
	return abi.Element("td", abi.Element(tag, abi.Text(text)))
}
