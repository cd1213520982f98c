package edit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// move is a cut and paste.
type move struct {
	from, to       sheet
	source, target address.Area
	// isTotals says that a table's totals row moves. That grows no table, and breaks no reference to the target.
	isTotals bool
}

func (m *move) carry(area address.Area) address.Area {
	return area.Offset(m.target.Top-m.source.Top, m.target.Left-m.source.Left)
}

func (m *move) carryCell(at address.Cell) address.Cell { return m.carry(at.Area()).First() }

func (e *Editor) moveRange(fields request.Fields) error {
	m := &move{from: e.sheet(fields), source: fields.Area("range")}
	m.to, m.target = fields.SheetOr("to_sheet", m.from), address.Sized(fields.Cell("to"), m.source.Rows(), m.source.Columns())
	if err := fields.Err(); err != nil || m.from == m.to && m.source == m.target {
		return err
	}
	if !m.target.Valid() {
		return errOffSheet
	}
	if err := cmp.Or(e.checkMovable(m.from, m.source, m.source.Covers), e.checkMovable(m.to, m.target, m.leaves)); err != nil {
		return err
	}
	return e.moveCells(m)
}

func (e *Editor) moveCells(m *move) error {
	change := byRef(m.ref)
	change.steady, change.concerns = m.steady, pointingInto(m.from.Sheet, m.to.Sheet)
	moved := e.lift(m, change)
	e.keepResults(box{m.from.Sheet, m.source})
	e.movedCells(m)
	var err error
	e.asPartOfMove(func() {
		e.clearContents(m.from, m.source, false)
		e.clearContents(m.to, m.target, false)
		toDefault := func(grid.StyleID) grid.StyleID { return 0 }
		err = cmp.Or(e.restyle(m.from, m.source, toDefault), e.restyle(m.to, m.target, toDefault))
	})
	if err != nil {
		return err
	}
	e.rewrite(change)
	if !m.isTotals {
		e.growForMove(m, moved)
	}
	for _, each := range moved {
		each.cell.Style = e.ownStyle(m.to, each.at, each.cell.Style)
		e.engine.Put(m.to.Index, each.at, each.cell)
	}
	e.asPartOfMove(func() { e.moveAttachments(m) })
	e.moveCarried(m)
	e.headersWritten = true
	return nil
}

// leaves reports whether an area in the target's way is itself being moved.
func (m *move) leaves(area address.Area) bool { return m.from == m.to && m.source.Covers(area) }

// checkMovable refuses to tear a table apart, or to bury one.
func (e *Editor) checkMovable(s sheet, area address.Area, goesAlong func(address.Area) bool) error {
	for i := range s.Tables {
		if table := &s.Tables[i]; area.Overlaps(table.Area) && !goesAlong(table.Area) && !table.Area.Covers(area) {
			return fmt.Errorf("%s crosses the edge of the table %s", s.Address(area), table.Name)
		}
	}
	return cmp.Or(permit(s, anyOtherChange), e.guard(s, area), checkWholeMerges(s, area))
}

// lift returns the cells that move, as they will be in their new places.
func (e *Editor) lift(m *move, change rewriting) []clipped {
	moved := make([]clipped, 0, m.from.Cells.CountIn(m.source))
	var where site
	var calculated hull
	for at := range e.styledCells(m.from, m.source) {
		cell := m.from.Cells.Cell(at)
		calculated.addIf(cell.Formula != nil || cell.Role.Has(grid.Spilled), at)
		cell = portable(m.from.Cells, at, cell)
		where = site{sheet: m.from.Sheet, destination: m.to.Sheet, from: at, to: m.carryCell(at)}
		if cell.Formula != nil {
			cell.Formula = change.formula(cell.Formula, &where)
		}
		if cell.Style = m.from.StyleAt(at, cell.Style); cell.HasInput() || cell.Style != 0 || cell.Role.Flags != 0 {
			moved = append(moved, clipped{where.to, cell})
		}
	}
	if calculated.found {
		e.results = append(e.results, box{m.from.Sheet, calculated.area})
	}
	return moved
}

// ref makes a reference follow the cells that move, and breaks one whose cells they bury.
func (m *move) ref(ref formula.Ref, where *site) formula.Ref {
	if !ref.HasArea() || where.floating && (!ref.IsAbsolute(true) || !ref.IsAbsolute(false)) {
		return ref
	}
	inSource, inTarget := pointsInto(&ref, where.sheet, m.from.Sheet), pointsInto(&ref, where.sheet, m.to.Sheet)
	area, moved, buried := m.reach(ref.Area(where.from), ref.Shape, inSource, inTarget)
	if buried {
		return ref.Break()
	}
	owner := where.sheet
	if moved {
		owner = m.to.Sheet
	}
	if moved && ref.Sheet != "" {
		ref.Sheet = owner.Name
	}
	if ref.Sheet == "" && ref.Book == "" && owner != where.destination {
		ref.Sheet = owner.Name
	}
	return follow(ref, area, where)
}

// reach returns the cells that a reference names after the move, given which of the move's sheets it points into.
func (m *move) reach(
	area address.Area, shape formula.Shape, inSource, inTarget bool,
) (_ address.Area, moved, buried bool) {
	switch {
	case inSource && m.source.Covers(area):
		return m.carry(area), true, false
	case inTarget && !m.isTotals && m.target.Covers(area):
		return area, false, true
	case inSource && m.from == m.to && shape == formula.Range:
		return m.stretch(area), false, false
	}
	return area, false, false
}

// steady is rewriting.steady for the formulas that stay. A result can change only
// while a relative reference has rows in common with the cells that move or are buried.
func (m *move) steady(f *formula.Formula, row int) int {
	rows := address.MaxRows
	for i := range f.Refs {
		ref := &f.Refs[i]
		for _, area := range [...]*address.Area{&m.source, &m.target} {
			switch top, bottom := ref.Top.From(row), ref.Bottom.From(row); {
			case !ref.HasArea() || ref.IsAbsolute(false), min(top, bottom) > area.Bottom:
			case max(top, bottom) < area.Top:
				rows = min(rows, area.Top-1-max(top, bottom))
			default:
				return 0
			}
		}
	}
	return rows
}

// stretch moves the edge of a range when all of that edge moves straight in or out.
func (m *move) stretch(area address.Area) address.Area {
	part, found := area.Intersect(m.source)
	rest, carried := area.Without(part), m.carry(part)
	if !found || len(rest) != 1 {
		return area
	}
	stretched := rest[0].Hull(carried)
	if part.Columns() == area.Columns() && carried.Left == part.Left || part.Rows() == area.Rows() && carried.Top == part.Top {
		return stretched
	}
	return area
}

func (e *Editor) moveAttachments(m *move) {
	source := *m.from.Sheet
	if m.from != m.to {
		nameOwnSheet(&source)
	}
	for _, side := range [...]struct {
		sheet
		area address.Area
	}{{m.from, m.source}, {m.to, m.target}} {
		e.changeSheet(side.Sheet)
		e.unmerge(side.sheet, side.area)
		e.cutConditionals(side.sheet, side.area)
		e.cutValidations(side.sheet, side.area)
		e.cutAttachments(side.sheet, side.area)
	}
	whole := &clip{rows: m.source.Rows(), columns: m.source.Columns(), parts: []address.Area{m.source}}
	whole.starts = []int{0}
	e.pasteAttachments(&source, whole, m.to, m.target, true)

	isMoved := func(table book.Table) bool { return m.source.Covers(table.Area) }
	tables := mapped(source.Tables, func(table *book.Table) bool {
		moved := isMoved(*table)
		table.Area, table.Filter = m.carry(table.Area), m.carryFilter(table.Filter)
		return moved
	})
	m.from.Tables = without(m.from.Tables, isMoved)
	m.to.Tables = slices.Concat(m.to.Tables, tables)
	if source.Filter != nil && m.source.Covers(source.Filter.Area) && m.from == m.to {
		m.to.Filter = m.carryFilter(source.Filter)
	}
}

// nameOwnSheet makes a sheet's links, and the absolute references of its rules, mean the same on another sheet.
func nameOwnSheet(s *book.Sheet) {
	r := rewriter{rewriting: byRef(func(ref formula.Ref, where *site) formula.Ref {
		isFixed := !where.floating || ref.IsAbsolute(true) && ref.IsAbsolute(false)
		if ref.Sheet == "" && ref.Book == "" && ref.HasArea() && isFixed {
			ref.Sheet = s.Name
		}
		return ref
	})}
	r.rules(s, func(areas []address.Area) ([]address.Area, site) { return areas, site{floating: true} })
	s.Hyperlinks = mapped(s.Hyperlinks, func(link *book.Hyperlink) bool {
		r.apply(&link.Location, site{})
		return true
	})
}

func (m *move) carryFilter(filter *book.Filter) *book.Filter {
	if filter == nil {
		return nil
	}
	moved := *filter
	moved.Area = m.carry(filter.Area)
	return &moved
}
