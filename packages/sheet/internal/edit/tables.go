package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// setTable makes a table whose first row is its header, or gives one that exists another size.
func (e *Editor) setTable(fields request.Fields) error {
	s, name, area := e.sheet(fields), fields.String("name"), fields.Area("range")
	if err := cmp.Or(fields.Err(), permit(s, anyOtherChange), e.guard(s, area), checkNoMerges(s, area)); err != nil {
		return err
	}
	index := slices.IndexFunc(s.Tables, func(t book.Table) bool { return strings.EqualFold(t.Name, name) })
	table := book.Table{Name: name, Area: area, Header: true, Filter: &book.Filter{}}
	if index >= 0 {
		table = s.Tables[index]
	} else if err := e.checkNewName(name, e.book.Names); err != nil {
		return err
	}
	if err := checkTableArea(s, &table, area); err != nil || index >= 0 && table.Area == area {
		e.aimed(s.Sheet, area)
		return err
	}
	if index < 0 {
		e.changeSheet(s.Sheet)
		index, s.Tables = len(s.Tables), appended(s.Tables, table)
	}
	if !table.Totals || area.Bottom == table.Area.Bottom {
		e.resizeTable(s, index, area)
	} else if err := e.resizeWithTotals(s, index, area); err != nil {
		return err
	}
	e.headersWritten = true
	e.renamedAt(s.Sheet, area.First(), tableSet, digest(name))
	e.wroteSettings(s.Sheet)
	e.breakLostColumns(table.Name)
	return nil
}

func checkTableArea(s sheet, table *book.Table, area address.Area) error {
	resized := *table
	switch resized.Area = area; {
	case area.First() != table.Area.First():
		return errors.New("a table keeps its first cell")
	case !resized.Data().Valid():
		return errors.New("a table needs a row of data below its header")
	case s.Filter != nil && s.Filter.Area.Overlaps(area):
		return errors.New("the range has a filter; clear it first")
	}
	for i := range s.Tables {
		if other := &s.Tables[i]; other.Name != table.Name && other.Area.Overlaps(area) {
			return fmt.Errorf("the range overlaps the table %s", other.Name)
		}
	}
	return checkArrays(s, area, address.Area.IsCell)
}

// deleteTable leaves a table's cells as they are, and turns references to it into ordinary ones.
func (e *Editor) deleteTable(fields request.Fields) error {
	name := fields.String("name")
	table, index := e.book.Table(name)
	if err := fields.Err(); err != nil || table == nil {
		return cmp.Or(err, fmt.Errorf("there is no table named %.64q", name))
	}
	s := request.SheetAt(e.book, index)
	if err := permit(s, anyOtherChange); err != nil {
		return err
	}
	e.rewrite(byTree(func(f *formula.Formula, holder *book.Sheet) *formula.Formula {
		refs := slices.Clip(f.Refs)
		plain := rewriteTables(withTableBrackets(f, table.Name), func(ref *formula.Table) *formula.Node {
			if !strings.EqualFold(ref.Name, table.Name) {
				return nil
			}
			cells, ok := calc.TableRef(table, ref)
			if !ok {
				return brokenNode()
			}
			if holder != s.Sheet {
				cells.Sheet = s.Name
			}
			refs = append(refs, *cells)
			return &formula.Node{Kind: formula.Reference, Ref: int32(len(refs) - 1)}
		})
		return plain.WithRefs(refs)
	}))
	e.removedTable(s.Sheet, table)
	e.showFiltered(s, table.Filter)
	e.changeSheet(s.Sheet)
	s.Tables = without(s.Tables, func(t book.Table) bool { return t.Name == table.Name })
	e.wroteSettings(s.Sheet)
	return nil
}

// withTableBrackets spells a table's bare name as a structured reference.
func withTableBrackets(f *formula.Formula, table string) *formula.Formula {
	return f.WithRoot(f.Root.Map(func(n *formula.Node) *formula.Node {
		if n.Kind != formula.Name || n.Ref != formula.NoRef || !strings.EqualFold(n.Text, table) {
			return n
		}
		return &formula.Node{Kind: formula.TableRef, Ref: formula.NoRef, Space: n.Space, Table: &formula.Table{Name: table}}
	}))
}

// breakLostColumns turns references to what is gone of a table, or to all of it, into #REF!.
func (e *Editor) breakLostColumns(name string) {
	table, _ := e.book.Table(name)
	e.rewrite(byTree(func(f *formula.Formula, _ *book.Sheet) *formula.Formula {
		if table == nil {
			f = withTableBrackets(f, name)
		}
		return rewriteTables(f, func(ref *formula.Table) *formula.Node {
			if strings.EqualFold(ref.Name, name) && (table == nil || !hasColumn(table, ref.First) || !hasColumn(table, ref.Last)) {
				return brokenNode()
			}
			return nil
		})
	}))
}

func hasColumn(table *book.Table, name string) bool { return name == "" || table.Column(name) >= 0 }

// checkShift refuses to leave a table without its header or its data.
func (e *Editor) checkShift(s sheet, lines *shift) error {
	if s.Kind != "" {
		return e.guard(s, address.Everything)
	}
	for i := range s.Tables {
		table := &s.Tables[i]
		header := table.Area
		header.Bottom = header.Top
		_, kept := lines.area(table.Area)
		_, hasHeader := lines.area(header)
		if _, hasData := lines.area(table.Data()); kept && (!hasData || table.Header && !hasHeader) {
			return fmt.Errorf("the table %s needs its header and a row of data; delete all of it, or the table first", table.Name)
		}
	}
	return nil
}

func (e *Editor) shiftTables(s sheet, lines *shift, r *rewriter) {
	var shrunk []string
	s.Tables = mapped(s.Tables, func(table *book.Table) bool {
		area, kept := lines.area(table.Area)
		if !kept || area.Columns() < table.Area.Columns() {
			shrunk = append(shrunk, table.Name)
		}
		if !kept {
			return false
		}
		data, _ := lines.area(table.Data())
		r.tableFormulas(table, func(at address.Cell) site {
			to, _ := lines.cell(at)
			to.Row = data.Top
			return site{sheet: s.Sheet, destination: s.Sheet, from: address.Cell{Row: lines.source(to).Row, Column: at.Column}, to: to}
		})
		columns := make([]book.TableColumn, area.Columns())
		for i, column := range table.Columns {
			if to, kept := lines.cell(table.Area.First().Offset(0, i)); kept || !lines.columns {
				columns[to.Column-area.Left] = column
			}
		}
		e.headersWritten = e.headersWritten || len(columns) > len(table.Columns)
		table.Area, table.Columns, table.Totals = area, columns, table.Totals && data.Bottom < area.Bottom
		table.Filter = shiftFilter(s.Sheet, table.Filter, lines)
		return true
	})
	for _, name := range shrunk {
		e.breakLostColumns(name)
	}
}

// fillTableRows makes rows that were inserted in a table like its others.
func (e *Editor) fillTableRows(s sheet, lines *shift) {
	for i := 0; i < len(s.Tables) && !lines.columns; i++ {
		table := s.Tables[i]
		fresh, found := table.Data().Intersect(lines.band(lines.index, lines.index+lines.count-1))
		if !found {
			continue
		}
		model := fresh.Top - 1
		if model < table.Data().Top {
			// They have taken after the header.
			model = fresh.Bottom + 1
			for at, cell := range s.Cells.ByColumn(fresh) {
				setStyle(s, at, cell, 0)
			}
		}
		e.fillNewRows(s, fresh, model, s.CalculatedColumns(&table, table.Data().Without(fresh)...))
	}
}

// syncTableHeaders names each table's columns after its header cells, which must be distinct texts.
func (e *Editor) syncTableHeaders() {
	for position, s := range e.book.Sheets {
		for index := range s.Tables {
			e.syncHeader(request.SheetAt(e.book, position), index)
		}
	}
	e.headersWritten = false
}

func (e *Editor) syncHeader(s sheet, index int) {
	table := s.Tables[index]
	table.Columns = slices.Clone(table.Columns)
	renamed, changed, kind := map[string]string{}, false, headingRenamed
	for i, name := range headerNames(s, &table) {
		at, column := table.Area.First().Offset(0, i), &table.Columns[i]
		if table.Header && e.put(s, at, grid.Cell{Value: value.Text(name), Style: s.Cells.Cell(at).Style}) {
			e.wrote(s.Sheet, at.Area())
		}
		if column.Name != "" && !strings.EqualFold(column.Name, name) {
			e.renamedAt(s.Sheet, at, kind, digest(table.Name), digest(column.Name), digest(name))
			kind = headingAlso
		}
		if column.Name != name {
			renamed[value.Fold(column.Name)], column.Name, changed = name, name, true
		}
	}
	if !changed {
		return
	}
	e.changeSheet(s.Sheet)
	s.Tables = replaced(s.Tables, index, table)
	delete(renamed, "")
	e.rewrite(byTree(func(f *formula.Formula, _ *book.Sheet) *formula.Formula {
		return rewriteTables(f, func(ref *formula.Table) *formula.Node {
			if strings.EqualFold(ref.Name, table.Name) {
				ref.First, ref.Last = cmp.Or(renamed[value.Fold(ref.First)], ref.First), cmp.Or(renamed[value.Fold(ref.Last)], ref.Last)
			}
			return nil
		})
	}))
}

// headerNames lets the columns whose headers did not change keep their names, and numbers the others' where they clash.
func headerNames(s sheet, table *book.Table) []string {
	names, taken := make([]string, len(table.Columns)), map[string]bool{}
	for i, column := range table.Columns {
		if names[i] = column.Name; table.Header {
			names[i] = s.Cells.Value(table.Area.First().Offset(0, i)).String()
		}
		if names[i] == column.Name {
			taken[value.Fold(names[i])] = true
		}
	}
	for i, name := range names {
		if name == table.Columns[i].Name && name != "" {
			continue
		}
		for number := 1; names[i] == "" || taken[value.Fold(names[i])]; number++ {
			names[i] = cmp.Or(name, "Column") + strconv.Itoa(number)
		}
		taken[value.Fold(names[i])] = true
	}
	return names
}
