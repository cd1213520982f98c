package clean

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	xlsxrules "github.com/crafthost/crafthost/packages/sheet/internal/xlsx/rules"
)

var (
	concealedName = kind{"hidden name, or name for concealed cells", "hidden names, or names for concealed cells"}
	columnFormula = kind{"table column with a concealed formula in", "table columns with a concealed formula in"}
)

// names finds the defined names that are hidden, or that stand for what goes.
func (v *survey) names() {
	scopes := []*[]book.Name{&v.book.Names}
	for _, s := range v.book.Sheets {
		scopes = append(scopes, &s.Names)
	}
	for scope, names := range scopes {
		for i := range *names {
			name := &(*names)[i]
			if v.isConcealed(name) || scope > 0 && v.book.Sheets[scope-1].Visibility != "" {
				v.lostNames[name], v.changesResults = true, true
			}
		}
	}
	for scope, names := range scopes {
		if scope > 0 && v.book.Sheets[scope-1].Visibility != "" {
			continue
		}
		var kept []book.Name
		for i, name := range *names {
			switch {
			case v.lostNames[&(*names)[i]] || v.namesLost(name.Formula, max(0, scope-1)):
				v.found(concealedName, nil, 1)
				continue
			case name.Comment != "":
				v.found(kind{"comment on a name", "comments on names"}, nil, 1)
			}
			kept = append(kept, book.Name{Name: name.Name, Formula: name.Formula, Hidden: name.Hidden})
		}
		v.later(func() { *names = kept })
	}
}

func (v *survey) isConcealed(name *book.Name) bool {
	f := name.Formula
	if f.Root.Kind != formula.Reference {
		return name.Hidden
	}
	// Excel's own hidden names are only the addresses of a filter or of a chart's series.
	isOwn := name.IsSeries() || name.Name == "_xlnm._FilterDatabase"
	ref := &f.Refs[f.Root.Ref]
	s := v.book.Sheet(ref.Sheet)
	isFixed := s != nil && ref.HasArea() && ref.IsAbsolute(true) && ref.IsAbsolute(false)
	return !isOwn && (name.Hidden || isFixed && isHidden(s, ref.Area(origin)))
}

// standInHeading names a column whose heading goes, since a table's column must have a name.
func standInHeading(table *book.Table, offset int) string {
	number := offset + 1
	for table.Column("Column"+strconv.Itoa(number)) >= 0 {
		number++
	}
	return "Column" + strconv.Itoa(number)
}

// saysNothing recognises a heading such as Column2.
func saysNothing(heading string) bool {
	number, found := strings.CutPrefix(heading, "Column")
	return found && len(number) <= len("16384") && strings.Trim(number, "0123456789") == ""
}

func isStandInHeading(s *book.Sheet, at address.Cell, text string) bool {
	if !saysNothing(text) {
		return false
	}
	table := s.TableAt(at)
	// A table that is all hidden goes, and then needs no headings.
	return table != nil && table.Header && at.Row == table.Area.Top && !isHidden(s, table.Area)
}

func (v *survey) losesHeading(s sheet, table *book.Table, offset int) bool {
	at := table.Area.First().Offset(0, offset)
	if table.Header {
		return v.removed[s.index].overlaps(at.Area())
	}
	return !s.Columns.At(at.Column).IsShown() && !saysNothing(table.Columns[offset].Name)
}

func (v *survey) tableNames(s sheet) {
	for i := range s.Tables {
		table := &s.Tables[i]
		v.lostTables[table] = isHidden(s.Sheet, table.Area)
		for offset := range table.Columns {
			v.lostTables[table] = v.lostTables[table] || v.losesHeading(s, table, offset)
		}
		v.changesResults = v.changesResults || v.lostTables[table]
	}
}

func (v *survey) tables(s sheet) {
	var kept []book.Table
	for i, table := range s.Tables {
		if v.lostTables[&s.Tables[i]] {
			v.found(kind{"table with hidden headings in", "tables with hidden headings in"}, s.Sheet, 1)
		}
		if isHidden(s.Sheet, table.Area) {
			continue
		}
		table.Columns, table.Filter = slices.Clone(table.Columns), v.shownFilter(s, table.Filter)
		for offset := range table.Columns {
			v.tableColumn(s, &table, offset)
		}
		xlsxrules.Detach(&table)
		kept = append(kept, table)
	}
	v.later(func() { s.Tables = kept })
}

func (v *survey) tableColumn(s sheet, table *book.Table, offset int) {
	column, heading := &table.Columns[offset], table.Area.First().Offset(0, offset)
	if v.losesHeading(s, table, offset) {
		name := standInHeading(table, offset)
		column.Name = name
		if table.Header {
			cell := grid.Cell{Value: value.Text(name), Style: s.Cells.Cell(heading).Style}
			v.later(func() { s.Cells.Put(heading, cell) })
		}
	}
	data := address.Sized(table.Data().First().Offset(0, offset), table.Data().Rows(), 1)
	total := address.Cell{Row: table.Area.Bottom, Column: heading.Column}
	if column.Formula != nil && !v.staysIn(s, data, column.Formula) {
		v.found(columnFormula, s.Sheet, 1)
		column.Formula = nil
	}
	if column.TotalsFormula != nil && (!table.Totals || !v.staysIn(s, total.Area(), column.TotalsFormula)) {
		v.found(columnFormula, s.Sheet, 1)
		column.TotalsFormula = nil
	}
}

// staysIn reports whether a cell of an area has a formula, and keeps it in the copy.
func (v *survey) staysIn(s sheet, area address.Area, f *formula.Formula) bool {
	for at, cell := range s.Cells.ByColumn(area) {
		goes := v.removed[s.index].overlaps(at.Area()) || v.frozen[s.index].overlaps(at.Area())
		if !goes && formula.Equal(cell.Formula, f) {
			return true
		}
	}
	return false
}

func (v *survey) filter(s sheet) {
	filter := v.shownFilter(s, s.Filter)
	v.later(func() { s.Filter = filter })
}

// shownFilter leaves a filter only the values that its columns show. The rows that it hides stay hidden.
func (v *survey) shownFilter(s sheet, filter *book.Filter) *book.Filter {
	if filter == nil {
		return nil
	}
	result := &book.Filter{Area: filter.Area}
	for _, column := range filter.Columns {
		cells, shown := filter.Area, map[string]bool{}
		cells.Left += column.Offset
		cells.Right = cells.Left
		for at, cell := range s.Cells.ByColumn(cells) {
			if !v.removed[s.index].overlaps(at.Area()) {
				text := v.context.Settings.Format(cell.Value, v.book.Style(s.Sheet, at, cell.Style).NumberFormat).Text
				shown[value.Fold(text)] = true
			}
		}
		isUnseen := func(text string) bool { return !shown[value.Fold(text)] }
		values := slices.DeleteFunc(slices.Clone(column.Values), isUnseen)
		hasOtherTest := len(column.Conditions) > 0 || len(markup.Restore(column.Extra, "filterColumn").Children) > 0
		if hasOtherTest || len(values) < len(column.Values) {
			v.found(kind{"filter's test in", "filters' tests in"}, s.Sheet, 1)
			column = book.FilterColumn{Offset: column.Offset, Values: values, Blanks: column.Blanks}
			if len(values) == 0 && !column.Blanks {
				continue
			}
		}
		result.Columns = append(result.Columns, column)
	}
	return result
}
