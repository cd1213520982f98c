package edit

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// site is where a formula is held, before and after an edit.
type site struct {
	// sheet and destination are nil for something of the whole workbook.
	sheet, destination *book.Sheet
	from, to           address.Cell
	// floating is for a defined name, whose relative references follow the cell that uses it.
	floating bool
}

func staying(s *book.Sheet, at address.Cell) site {
	return site{sheet: s, destination: s, from: at, to: at}
}

// rewriting is a change to every formula of a workbook.
type rewriting struct {
	// formula returns f itself if it stays the same.
	formula func(f *formula.Formula, where *site) *formula.Formula
	// steady, if there is one, counts the rows below a cell in which the same formula is sure to get the same result.
	steady func(f *formula.Formula, row int) int
	// concerns, if there is one, says whether a formula on a sheet could change at all.
	concerns func(f *formula.Formula, s *book.Sheet) bool
	// placed is a sheet whose cells and rules the caller rewrites itself, since they also move.
	placed *book.Sheet
	// grown is the sheet of a table that references grow with. All that such a rewriting changes is written,
	// while any other writes only the formulas in which it breaks a reference.
	grown *book.Sheet
}

// byRef makes a rewriting that changes references one by one. Neighbours that end up the same share the result.
func byRef(change func(ref formula.Ref, where *site) formula.Ref) rewriting {
	var refs []formula.Ref
	var latest *formula.Formula
	return rewriting{formula: func(f *formula.Formula, where *site) *formula.Formula {
		refs = refs[:0]
		for _, ref := range f.Refs {
			refs = append(refs, change(ref, where))
		}
		if latest == nil || latest.Root != f.Root || !slices.Equal(latest.Refs, refs) || slices.Equal(f.Refs, refs) {
			latest = f.WithRefs(refs)
		}
		return latest
	}}
}

// byTree makes a rewriting that changes a formula in the same way in every cell.
func byTree(change func(f *formula.Formula, s *book.Sheet) *formula.Formula) rewriting {
	return rewriting{
		formula: func(f *formula.Formula, where *site) *formula.Formula { return change(f, where.sheet) },
		steady:  alwaysSteady,
	}
}

func alwaysSteady(*formula.Formula, int) int { return address.MaxRows }

// pointsInto reports whether a reference held on the sheet holder names cells of the sheet target only.
func pointsInto(ref *formula.Ref, holder, target *book.Sheet) bool {
	if ref.Sheet == "" {
		return holder == target && ref.Book == "" && ref.HasArea()
	}
	return ref.Book == "" && ref.LastSheet == "" && ref.HasArea() && (ref.Sheet == target.Name || strings.EqualFold(ref.Sheet, target.Name))
}

func pointingInto(targets ...*book.Sheet) func(*formula.Formula, *book.Sheet) bool {
	return func(f *formula.Formula, holder *book.Sheet) bool {
		return slices.ContainsFunc(f.Refs, func(ref formula.Ref) bool {
			return slices.ContainsFunc(targets, func(target *book.Sheet) bool { return pointsInto(&ref, holder, target) })
		})
	}
}

// rewrite changes every formula of the workbook.
func (e *Editor) rewrite(change rewriting) {
	e.engine.Restructure()
	own := rewriter{rewriting: change, report: &e.report}
	if names, carried := own.names(e.book.Names), own.carried(e.book.Carried); own.changed {
		e.changeBook()
		e.book.Names, e.book.Carried = names, carried
		if change.grown != nil {
			e.boxes = joined(e.boxes, change.grown, settingsBox)
		}
	}
	for _, s := range e.book.Sheets {
		e.rewriteSheet(s, change)
	}
}

func (e *Editor) rewriteSheet(s *book.Sheet, change rewriting) {
	r := rewriter{rewriting: change, sheet: s, report: &e.report}
	rewritten := *s
	rewritten.Names, rewritten.Carried = r.names(s.Names), r.carried(s.Carried)
	rewritten.Hyperlinks = mapped(s.Hyperlinks, func(link *book.Hyperlink) bool {
		r.apply(&link.Location, staying(s, address.Cell{}))
		return true
	})
	if s != change.placed {
		r.rules(&rewritten, func(areas []address.Area) ([]address.Area, site) { return areas, staying(s, book.Origin(areas)) })
		rewritten.Tables = mapped(s.Tables, func(table *book.Table) bool {
			r.tableFormulas(table, func(at address.Cell) site { return staying(s, at) })
			return true
		})
	}
	if r.changed {
		e.changeSheet(s)
		*s = rewritten
	}
	if r.wrote {
		e.boxes = joined(e.boxes, s, settingsBox)
	}
	if s != change.placed {
		r.cells()
	}
	if r.changed {
		e.outdate(s.Name)
	}
}

// rewriter applies a rewriting to the formulas of one sheet, or of the workbook itself.
type rewriter struct {
	rewriting
	sheet          *book.Sheet
	report         *report
	changed, wrote bool
	where          site // kept here, or each would be allocated
}

// apply rewrites one formula, and reports whether that counts as writing it.
func (r *rewriter) apply(f **formula.Formula, where site) bool {
	before := *f
	if before == nil {
		return false
	}
	r.where = where
	*f = r.formula(before, &r.where)
	if *f == before {
		return false
	}
	wrote := r.grown != nil || breaks(before, *f)
	r.changed, r.wrote = true, r.wrote || wrote
	return wrote
}

// breaks reports whether a formula has gained a #REF!.
func breaks(before, after *formula.Formula) bool {
	count := func(f *formula.Formula) (broken int) {
		for i := range f.Refs {
			if f.Refs[i].Shape == formula.Broken {
				broken++
			}
		}
		if before.Root == after.Root {
			return broken
		}
		f.Root.Any(func(n *formula.Node) bool {
			if n.Kind == formula.Literal && n.Value.IsError() && n.Text == value.ErrRef.String() {
				broken++
			}
			return false
		})
		return broken
	}
	return count(after) > count(before)
}

func (r *rewriter) names(names []book.Name) []book.Name {
	return mapped(names, func(name *book.Name) bool {
		wrote := r.apply(&name.Formula, site{sheet: r.sheet, destination: r.sheet, floating: true})
		if wrote && r.sheet == nil && r.grown == nil {
			r.report.wroteScope(nameScopeOf(name.Name))
		}
		return true
	})
}

func (r *rewriter) carried(list []book.Carried) []book.Carried {
	return mapLinks(list, func(link *book.Link) { r.apply(&link.Formula, staying(r.sheet, address.Cell{})) })
}

func mapLinks(list []book.Carried, change func(*book.Link)) []book.Carried {
	return mapped(list, func(carried *book.Carried) bool {
		carried.Links = slices.Clone(carried.Links)
		for i := range carried.Links {
			change(&carried.Links[i])
		}
		return true
	})
}

func (r *rewriter) formulas(formulas []*formula.Formula, where site) []*formula.Formula {
	formulas = slices.Clone(formulas)
	for i := range formulas {
		r.apply(&formulas[i], where)
	}
	return formulas
}

// rules rewrites a sheet's rules. Place gives each its new areas, or none to drop it, and says how its formulas move.
func (r *rewriter) rules(s *book.Sheet, place func([]address.Area) ([]address.Area, site)) {
	var where site
	s.Conditionals = mapped(s.Conditionals, func(rule *book.Conditional) bool {
		rule.Areas, where = place(rule.Areas)
		rule.Formulas, rule.Stops = r.formulas(rule.Formulas, where), slices.Clone(rule.Stops)
		for i := range rule.Stops {
			r.apply(&rule.Stops[i].Value, where)
		}
		return len(rule.Areas) > 0
	})
	s.Validations = mapped(s.Validations, func(rule *book.Validation) bool {
		rule.Areas, where = place(rule.Areas)
		rule.Formulas = r.formulas(rule.Formulas, where)
		return len(rule.Areas) > 0
	})
}

func (r *rewriter) tableFormulas(table *book.Table, siteOf func(address.Cell) site) {
	table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		where := siteOf(table.Data().First().Offset(0, i))
		r.apply(&table.Columns[i].Formula, where)
		r.apply(&table.Columns[i].TotalsFormula, where)
	}
}

func (r *rewriter) cells() {
	cells := r.sheet.Cells
	for column := range cells.Columns(0, address.MaxColumns) {
		for _, run := range slices.Collect(column.Runs(0, address.MaxRows)) {
			if r.concerns == nil || r.concerns(run.Formula, r.sheet) {
				r.run(column.Index, run)
			}
		}
	}
}

func (r *rewriter) run(column int, run grid.Run) {
	for at := (address.Cell{Row: run.Top, Column: column}); at.Row <= run.Bottom; {
		rewritten, end := run.Formula, at.Row+1
		wrote := r.apply(&rewritten, staying(r.sheet, at))
		if r.steady != nil {
			end = min(end+r.steady(run.Formula, at.Row), run.Bottom+1)
		}
		if wrote {
			r.report.boxes = joined(r.report.boxes, r.sheet, address.Sized(at, end-at.Row, 1))
		}
		for ; at.Row < end && rewritten != run.Formula; at.Row++ {
			cell := r.sheet.Cells.Cell(at)
			cell.Formula = rewritten
			r.sheet.Cells.Put(at, cell)
		}
		at.Row = end
	}
}

// rewriteTables changes a formula's structured references. Change edits its copy of one, or returns a node to stand in its place.
func rewriteTables(f *formula.Formula, change func(*formula.Table) *formula.Node) *formula.Formula {
	var visit func(n *formula.Node) *formula.Node
	visit = func(n *formula.Node) *formula.Node {
		if n.Kind != formula.TableRef || n.Ref != formula.NoRef {
			return n.MapArgs(func(index int, arg *formula.Node) *formula.Node {
				if calc.Declares(n, index) {
					return arg // brackets there mark an optional parameter
				}
				return visit(arg)
			})
		}
		changed, table := *n, *n.Table
		if replacement := change(&table); replacement != nil {
			replacement.Space = n.Space
			return replacement
		}
		if changed.Table = &table; table == *n.Table {
			return n
		}
		return &changed
	}
	return f.WithRoot(visit(f.Root))
}

func brokenNode() *formula.Node {
	return &formula.Node{Kind: formula.Literal, Ref: formula.NoRef, Text: value.ErrRef.String(), Value: value.ErrRef.Value()}
}
