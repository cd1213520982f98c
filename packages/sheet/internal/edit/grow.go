package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
)

// As in Excel, a table takes in what is entered in the empty row below it or the empty column to its right.

// growth is a table that has gained rows, and whose readers have yet to follow.
// They follow once for a run of entries, and not once for each row.
type growth struct {
	sheet  *book.Sheet
	before book.Table
	// formulas has that of each calculated column, and nil for any other.
	formulas []*formula.Formula
}

// growForEntries is growTables for cells that are typed side by side. A row of totals stays outside, with its label.
func (e *Editor) growForEntries(s sheet, first address.Cell, row ...input) {
	for i := range s.Tables {
		table := &s.Tables[i]
		for offset := 0; first.Row == table.Area.Bottom+1 && offset < len(row); offset++ {
			at := first.Offset(0, offset)
			isBelow := at.Column >= table.Area.Left && at.Column <= table.Area.Right
			if isBelow && e.summarises(s, at, row[offset].value.Text(), table) {
				return
			}
		}
	}
	for offset := 0; len(s.Tables) > 0 && offset < len(row); offset++ {
		v := row[offset].value
		if !v.IsBlank() && (!v.IsText() || v.Text() != "") {
			e.growTables(s, first.Offset(0, offset).Area())
		}
	}
}

// summarises reports whether a text is a formula over many of a table's rows. Inside the table, it would count twice.
func (e *Editor) summarises(s sheet, at address.Cell, text string, table *book.Table) bool {
	if e.isSignedFormula(s, text, "") {
		text = "=" + text
	}
	if !entry.IsFormula(text, "") {
		return false
	}
	f, err := entry.Formula(&e.formulas, text, at)
	return err == nil && readsRowsOf(f, s.Sheet, at, table)
}

// readsRowsOf reports whether a formula below a table reads many of its rows, and is not one for a row of data:
// such a one reads its own row, or repeats the formula above it.
func readsRowsOf(f *formula.Formula, s *book.Sheet, at address.Cell, table *book.Table) bool {
	var many, own bool
	f.Root.Any(func(n *formula.Node) bool {
		switch {
		case n.Kind == formula.Name:
			many = many || strings.EqualFold(n.Text, table.Name)
		case n.Kind == formula.TableRef && strings.EqualFold(cmp.Or(n.Table.Name, table.Name), table.Name):
			own = own || n.Table.Items == formula.ThisRow
			many = many || n.Table.Items != formula.ThisRow
		}
		return own
	})
	row := address.Area{Top: at.Row, Left: table.Area.Left, Bottom: at.Row, Right: table.Area.Right}
	for _, ref := range f.Refs {
		if area := ref.Area(at); ref.HasArea() && pointsInto(&ref, s, s) {
			own = own || row.Covers(area)
			many = many || ref.Shape != formula.OneCell && area.Overlaps(table.Data()) && area.Bottom < at.Row
		}
	}
	return many && !own && !formula.Equal(f, s.Cells.Cell(at.Offset(-1, 0)).Formula)
}

// growForMove is growTables for cells that are cut and pasted. Those that leave a table stay outside it.
func (e *Editor) growForMove(m *move, moved []clipped) {
	if slices.ContainsFunc(m.from.Tables, func(table book.Table) bool { return table.Area.Overlaps(m.source) }) {
		return
	}
	var content hull
	for _, each := range moved {
		isTotal := func(table book.Table) bool {
			return each.at.Row > table.Area.Bottom && readsRowsOf(each.cell.Formula, m.to.Sheet, each.at, &table)
		}
		if each.cell.Role.Has(grid.Fixed) || each.cell.Formula != nil && slices.ContainsFunc(m.to.Tables, isTotal) {
			return
		}
		content.addIf(each.cell.HasInput(), each.at)
	}
	hasMerge := slices.ContainsFunc(m.from.Merges, m.source.Overlaps)
	hasFilter := m.from.Filter != nil && m.from.Filter.Area.Overlaps(m.source)
	if content.found && !hasMerge && !hasFilter {
		e.growTables(m.to, content.area)
	}
}

// growAtEdge follows rows that were inserted before the first or after the last of a table's rows.
func (e *Editor) growAtEdge(s sheet, fresh address.Area) {
	for _, before := range s.Tables {
		switch data := before.Data(); {
		case fresh.Top == data.Top:
			before.Area.Top, before.Area.Bottom, before.Header = fresh.Bottom+1, data.Bottom, false
		case fresh.Bottom == data.Bottom:
			before.Area.Bottom = fresh.Top - 1
		default:
			continue
		}
		before.Totals = false
		e.growths = append(e.growths, growth{sheet: s.Sheet, before: before})
	}
	e.followGrowths()
}

// growTables comes before content is entered in an area.
func (e *Editor) growTables(s sheet, area address.Area) {
	if s.IsProtected() {
		return
	}
	for i := range s.Tables {
		own := s.Tables[i].Area
		below := address.Area{Top: own.Bottom + 1, Left: own.Left, Bottom: area.Bottom, Right: own.Right}
		if !s.Tables[i].Totals && area.Top <= below.Top && isFree(s, below, area) {
			e.resizeTable(s, i, own.Hull(below))
		}
		own = s.Tables[i].Area
		beside := address.Area{Top: own.Top, Left: own.Right + 1, Bottom: own.Bottom, Right: area.Right}
		if area.Left <= beside.Left && area.Top >= own.Top && isFree(s, beside, area) {
			e.resizeTable(s, i, own.Hull(beside))
		}
	}
}

// isFree reports whether a table may take in a band of cells, for the sake of an area that is being entered.
func isFree(s sheet, band, entered address.Area) bool {
	if !band.Valid() || !band.Overlaps(entered) || hasContent(s, band) || slices.ContainsFunc(s.Merges, band.Overlaps) {
		return false
	}
	filtered := s.Filter != nil && s.Filter.Area.Overlaps(band)
	return !filtered && !slices.ContainsFunc(s.Tables, func(other book.Table) bool { return other.Area.Overlaps(band) })
}

// hasContent reports whether any cell of an area has an input, or shows a result that spills there.
func hasContent(s sheet, area address.Area) bool {
	for _, cell := range s.Cells.ByColumn(area) {
		if cell.HasInput() || cell.Role.Has(grid.Spilled) {
			return true
		}
	}
	return false
}

// resizeTable gives a table another area with the same first cell. New rows take after the last one.
func (e *Editor) resizeTable(s sheet, index int, area address.Area) {
	before := s.Tables[index]
	table := before
	table.Area = area
	table.Columns = appended(table.Columns, make([]book.TableColumn, area.Columns())...)[:area.Columns()]
	if table.Filter != nil {
		filter := *table.Filter
		filter.Columns = without(filter.Columns, func(c book.FilterColumn) bool { return c.Offset >= area.Columns() })
		filter.Area = area
		filter.Area.Bottom = table.Data().Bottom
		table.Filter = &filter
	}
	e.changeSheet(s.Sheet)
	s.Tables = replaced(s.Tables, index, table)
	e.engine.Restructure()
	if area.Bottom > before.Area.Bottom {
		kept := min(area.Right, before.Area.Right)
		fresh := address.Area{Top: before.Area.Bottom + 1, Left: area.Left, Bottom: area.Bottom, Right: kept}
		e.fillNewRows(s, fresh, fresh.Top-1, e.growthOf(s, &before).formulas)
	}
	if area.Right > before.Area.Right {
		e.headersWritten = true
		e.wrote(s.Sheet, address.Area{Top: area.Top, Left: before.Area.Right + 1, Bottom: area.Bottom, Right: area.Right})
	}
}

func (e *Editor) growthOf(s sheet, table *book.Table) growth {
	index := slices.IndexFunc(e.growths, func(g growth) bool { return g.before.Name == table.Name })
	if index >= 0 {
		return e.growths[index]
	}
	started := growth{sheet: s.Sheet, before: *table, formulas: s.CalculatedColumns(table, table.Data())}
	e.growths = append(e.growths, started)
	return started
}

// fillNewRows gives a table's new rows the styles and rules of a model row, and their empty cells its calculated columns.
func (e *Editor) fillNewRows(s sheet, fresh address.Area, model int, formulas []*formula.Formula) {
	for column := fresh.Left; column <= fresh.Right; column++ {
		style := s.Cells.Cell(address.Cell{Row: model, Column: column}).Style
		var calculated *formula.Formula
		if offset := column - fresh.Left; offset < len(formulas) {
			calculated = formulas[offset]
		}
		if style == 0 && calculated == nil {
			continue
		}
		for row := fresh.Top; row <= fresh.Bottom && s.Cells.Count() <= book.MaxCells; row++ {
			at := address.Cell{Row: row, Column: column}
			cell := s.Cells.Cell(at)
			if cell.Style == 0 {
				setStyle(s, at, cell, style)
				cell.Style = style
			}
			if calculated != nil && !cell.HasInput() && !cell.Role.Has(grid.Spilled) {
				e.engine.Put(s.Index, at, grid.Cell{Formula: calculated.CopiedTo(at), Style: cell.Style})
			}
		}
	}
	source := fresh
	source.Top, source.Bottom = model, model
	e.spreadRules(s, source, fresh)
	e.wrote(s.Sheet, fresh)
}

// followGrowths extends each reference that named all the rows of a table to the rows that it has gained.
func (e *Editor) followGrowths() {
	growths := e.growths
	e.growths = nil
	for _, g := range growths {
		table, _ := e.book.Table(g.before.Name)
		change := byRef(func(ref formula.Ref, where *site) formula.Ref {
			if !g.isNamedWhole(&ref, where) {
				return ref
			}
			e.outdate(g.sheet.Name)
			area := ref.Area(where.from)
			area.Top, area.Bottom = min(area.Top, table.Data().Top), table.Data().Bottom
			return follow(ref, area, where)
		})
		change.concerns = func(f *formula.Formula, holder *book.Sheet) bool {
			return slices.ContainsFunc(f.Refs, func(ref formula.Ref) bool { return ref.Shape == formula.Range && pointsInto(&ref, holder, g.sheet) })
		}
		change.grown = g.sheet
		e.rewrite(change)
	}
}

func (g *growth) isNamedWhole(ref *formula.Ref, where *site) bool {
	if ref.Shape != formula.Range || !pointsInto(ref, where.sheet, g.sheet) || where.floating && !ref.IsAbsolute(false) {
		return false
	}
	area, table := ref.Area(where.from), &g.before
	if !table.Area.Covers(area) || area.Bottom != table.Area.Bottom || area.Top > table.Data().Top {
		return false
	}
	// A range that ends in its own row is a running figure, and one in a new row was written with that row in mind.
	onSameSheet := where.sheet == g.sheet && !ref.Bottom.Absolute
	isRunning := where.from.Row == area.Bottom && ref.Top.Absolute
	grown := g.sheet.TableAt(where.from)
	inTable := grown != nil && grown.Name == table.Name && where.from.Row <= grown.Data().Bottom
	return !onSameSheet || !isRunning && !inTable
}
