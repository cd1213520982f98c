package recalc

import (
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
)

// graph finds the formulas that read an area. A run of one formula has one edge for each reference.
//
// Edges are never removed. One counts only for cells that still hold its
// formula, so a rollback need not touch the graph, which is rebuilt when much of it is stale.
type graph struct {
	sheets              []index
	volatile, subtotals []dependent
	built, added        int
}

// dependent is a run of cells with one formula. With no formula it is an anchor, which depends on the area that it wants.
type dependent struct {
	formula                    *formula.Formula
	sheet, column, top, bottom int32
}

type edge struct {
	dependent
	// The rows that each cell of the run reads, and the columns that all do.
	first, last formula.Coordinate
	left, right int32
}

func (g *graph) isWasteful() bool {
	const slack = 4096
	return g.added > 2*g.built+slack
}

func (e *Engine) buildGraph() *graph {
	g := &graph{sheets: make([]index, len(e.book.Sheets))}
	for position, sheet := range e.book.Sheets {
		for column := range sheet.Cells.Columns(0, address.MaxColumns) {
			for run := range column.Runs(0, address.MaxRows) {
				e.addRun(g, position, column.Index, run)
			}
			for at, role := range column.Roles(0, address.MaxRows, grid.Anchor) {
				g.addAnchor(position, role.Area(at))
			}
		}
	}
	g.built = g.added
	return g
}

func (e *Engine) addRun(g *graph, sheet, column int, run grid.Run) {
	program := e.Context.Compile(run.Formula, sheet)
	cells := dependent{run.Formula, int32(sheet), int32(column), int32(run.Top), int32(run.Bottom)}
	if g.added++; program.Traits&calc.Volatile != 0 {
		g.volatile = append(g.volatile, cells)
		return
	}
	if program.Traits&calc.Subtotal != 0 {
		g.subtotals = append(g.subtotals, cells)
	}
	top, bottom := address.Cell{Row: run.Top, Column: column}, address.Cell{Row: run.Bottom, Column: column}
	for i := range program.Reads {
		read := &program.Reads[i]
		ref := read.Ref(run.Formula)
		if ref.Fits(top) && ref.Fits(bottom) {
			area := ref.Area(top).Hull(ref.Area(bottom))
			g.add(read.Sheet, area, edge{cells, ref.Top, ref.Bottom, int32(area.Left), int32(area.Right)})
			continue
		}
		// A name's reference wraps around the sheet's edge.
		for at := top; at.Row <= run.Bottom; at.Row++ {
			g.addFixed(read.Sheet, ref.Area(at), dependent{run.Formula, cells.sheet, cells.column, int32(at.Row), int32(at.Row)})
		}
	}
}

func (g *graph) addAnchor(sheet int, area address.Area) {
	g.addFixed(sheet, area, dependent{nil, int32(sheet), int32(area.Left), int32(area.Top), int32(area.Top)})
}

func (g *graph) addFixed(sheet int, area address.Area, cells dependent) {
	first, last := formula.Coordinate{Offset: int32(area.Top), Absolute: true}, formula.Coordinate{Offset: int32(area.Bottom), Absolute: true}
	g.add(sheet, area, edge{cells, first, last, int32(area.Left), int32(area.Right)})
}

func (g *graph) add(sheet int, area address.Area, link edge) {
	g.added++
	g.sheets[sheet].add(area, link)
}

// readers returns the rows of the edge's run that read some of area. There are none if top is past bottom.
func (link *edge) readers(area address.Area) (top, bottom int) {
	top, bottom = int(link.top), int(link.bottom)
	a, b := int(link.first.Offset), int(link.last.Offset)
	if link.last.Absolute {
		a, b = b, a
	}
	switch {
	case int(link.left) > area.Right || int(link.right) < area.Left:
		return 1, 0
	case !link.first.Absolute && !link.last.Absolute:
		return max(top, area.Top-max(a, b)), min(bottom, area.Bottom-min(a, b))
	case link.first.Absolute && link.last.Absolute:
		if min(a, b) > area.Bottom || max(a, b) < area.Top {
			return 1, 0
		}
	case a < area.Top:
		top = max(top, area.Top-b)
	case a > area.Bottom:
		bottom = min(bottom, area.Bottom-b)
	}
	return top, bottom
}

// isChain reports whether each cell of the run reads the one that is step rows from it, as a running total does.
func (link *edge) isChain(sheet int, step int32) bool {
	next := formula.Coordinate{Offset: step}
	return int(link.sheet) == sheet && link.left <= link.column && link.column <= link.right && (link.first == next || link.last == next)
}
