package rules

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// ReadTable adds the table in a part to the sheet.
func (r *Reader) ReadTable(part string) {
	e := r.Tree(part)
	if e == nil {
		return
	}
	area, ok := address.ParseArea(e.Get("ref"))
	name, columns := e.Take("name"), e.Cut("tableColumns").List()
	table := book.Table{
		Name: markup.Decode(cmp.Or(e.Take("displayName"), name)), Area: area, Filter: readFilter(e.Cut("autoFilter")),
		Header: e.Take("headerRowCount") != "0", Totals: markup.Int(e.Take("totalsRowCount")) > 0,
	}
	twin, _ := r.Book.Table(table.Name)
	if !ok || twin != nil || !formula.IsName(table.Name) || len(columns) != area.Columns() || !table.Data().Valid() ||
		slices.ContainsFunc(r.Sheet.Tables, func(other book.Table) bool { return other.Area.Overlaps(area) }) {
		r.Drop(part, "a table whose name, range or columns are not valid; its cells are kept")
		return
	}
	for i, column := range columns {
		column.Take("totalsRowLabel") // a copy of its cell
		table.Columns = append(table.Columns, book.TableColumn{
			Name:    markup.Decode(column.Take("name")),
			Formula: r.columnFormula(&table, i, column, "calculatedColumnFormula"), TotalsFormula: r.columnFormula(&table, i, column, "totalsRowFormula"),
			Extra: markup.Leftover(column),
		})
	}
	if e.Get("tableType") != "" || e.Get("connectionId") != "" {
		// The table is filled from a query or an XML map, which lists these columns.
		e.Set("source", part).Set("sourceColumns", strconv.Itoa(len(columns)))
		r.Follow(part, r.Related(part).List)
	}
	table.Extra = markup.Leftover(e)
	r.Sheet.Tables = append(r.Sheet.Tables, table)
}

func (r *Reader) columnFormula(table *book.Table, offset int, column *markup.Element, name string) *formula.Formula {
	e, at := column.Cut(name), table.Data().First().Offset(0, offset)
	f := r.Formula(e.Content(), at, r.Sheet.Address(at.Area()))
	if f == nil {
		return nil
	}
	column.Add(e.WithText("").OrNil())
	return carry.Qualified(f, table)
}

// TableID returns the id that a table had in its file, or 0.
func TableID(table *book.Table) int {
	return markup.Int(markup.Restore(table.Extra, "table").Get("id"))
}

// WriteTables adds the sheet's tables to the file, and returns their list or nil.
func (w *Writer) WriteTables(related *ooxml.Relationships) *markup.Element {
	if w.tableIDs == nil {
		w.tableIDs = &Numbers{}
		for _, sheet := range w.Book.Sheets {
			for i := range sheet.Tables {
				w.tableIDs.Expect(TableID(&sheet.Tables[i]))
			}
		}
	}
	list := markup.New("tableParts")
	for i := range w.Sheet.Tables {
		list.Add(markup.New("tablePart", "r:id", related.Add("table", w.table(&w.Sheet.Tables[i]))))
	}
	return list.Counted()
}

func (w *Writer) table(table *book.Table) string {
	e := markup.Restore(table.Extra, "table")
	oldID := markup.Int(e.Get("id"))
	id, name := w.tableIDs.Claim(oldID), markup.Encode(table.Name)
	e.Set("id", strconv.Itoa(id)).Set("name", name).Set("displayName", name).
		Set("headerRowCount", markup.Off(!table.Header)).Set("totalsRowCount", markup.Flag(table.Totals))
	setArea(e, table.Area)
	if table.Extra == nil {
		e.Add(markup.New("tableStyleInfo", "name", "TableStyleMedium2", "showRowStripes", "1"))
	}
	if table.Filter != nil && table.Header {
		filter := *table.Filter
		filter.Area, filter.Area.Bottom = table.Area, table.Data().Bottom
		e.Add(w.filter(&filter))
	}
	source, isWhole := e.Take("source"), markup.Int(e.Take("sourceColumns")) == len(table.Columns)
	isWhole = isWhole && id == oldID && !slices.ContainsFunc(table.Columns, func(column book.TableColumn) bool { return column.Extra == nil })
	e.Add(w.tableColumns(table))
	if source != "" && !isWhole {
		w.Drop(w.Sheet.Address(table.Area), "a table's link to its data source, since the table was copied or its columns changed")
		detach(e)
	}
	part := w.AddTree("xl/tables/table1.xml", carry.ContentType("table"), e.Order("autoFilter sortState tableColumns tableStyleInfo extLst"))
	if isWhole {
		w.Relate(part, w.Follow(source).List)
	}
	return part
}

func detach(table *markup.Element) {
	table.Set("tableType", "").Set("connectionId", "")
	for _, column := range table.Child("tableColumns").List() {
		detachColumn(column)
	}
}

func detachColumn(column *markup.Element) {
	column.Set("queryTableFieldId", "").Set("uniqueName", "").Cut("xmlColumnPr")
}

// Detach makes a table forget its data source, its comment and its last sort. It changes the columns in place.
func Detach(table *book.Table) {
	e := markup.Restore(table.Extra, "table").Set("source", "").Set("sourceColumns", "").Set("comment", "")
	e.Cut("sortState")
	detach(e)
	table.Extra = markup.Leftover(e)
	for i := range table.Columns {
		column := markup.Restore(table.Columns[i].Extra, "tableColumn").Set("totalsRowLabel", "")
		detachColumn(column)
		table.Columns[i].Extra = markup.Leftover(column)
	}
}

// currentColumns returns a table's columns with the formulas that their cells have, in place of those of its file.
func (w *Writer) currentColumns(table *book.Table) []book.TableColumn {
	columns, calculated := slices.Clone(table.Columns), w.Sheet.CalculatedColumns(table, table.Data())
	// The one row of a table that Excel has emptied is blank, and its columns keep their formulas.
	isEmptied := markup.IsTrue(markup.Restore(table.Extra, "table").Get("insertRow"))
	for i := range columns {
		column, first := &columns[i], table.Data().First().Offset(0, i)
		if column.Formula != nil && calculated[i] != nil {
			column.Formula = calculated[i].CopiedTo(first)
		} else if !isEmptied {
			column.Formula = nil
		}
		if column.TotalsFormula != nil && table.Totals {
			column.TotalsFormula = w.Sheet.Cells.Cell(address.Cell{Row: table.Area.Bottom, Column: first.Column}).Formula
		}
	}
	return columns
}

func (w *Writer) tableColumns(table *book.Table) *markup.Element {
	list, ids := markup.New("tableColumns"), Numbers{}
	for i := range table.Columns {
		e := markup.Restore(table.Columns[i].Extra, "tableColumn")
		ids.Expect(markup.Int(e.Get("id")))
		list.Add(e)
	}
	for i, column := range w.currentColumns(table) {
		e, at := list.Children[i], table.Data().First().Offset(0, i)
		e.Set("id", strconv.Itoa(ids.Claim(markup.Int(e.Get("id"))))).Set("name", markup.EncodeAttribute(column.Name))
		e.Ensure("calculatedColumnFormula").Text = w.columnFormula(column.Formula, at)
		e.Ensure("totalsRowFormula").Text = w.columnFormula(column.TotalsFormula, at)
		e.Take("totalsRowLabel")
		if column.TotalsFormula == nil && e.Get("totalsRowFunction") == "custom" {
			e.Take("totalsRowFunction")
		}
		if table.Totals {
			w.describeTotal(e, address.Cell{Row: table.Area.Bottom, Column: at.Column})
		}
		e.Remove(func(child *markup.Element) bool {
			return child.Text == "" && child.Name != "xmlColumnPr" && child.Name != "extLst"
		})
		e.Order("calculatedColumnFormula totalsRowFormula xmlColumnPr extLst")
	}
	return list.Counted()
}

// describeTotal makes a column agree with what its cell in the totals row holds now.
func (w *Writer) describeTotal(column *markup.Element, at address.Cell) {
	if cell := w.Sheet.Cells.Cell(at); cell.Formula == nil {
		column.Set("totalsRowFunction", "").Set("totalsRowLabel", markup.EncodeAttribute(cell.Value.Text())).Cut("totalsRowFormula")
	}
}
