package recalc

import (
	"math/bits"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// marking is the state of one round's search for affected cells.
type marking struct {
	queue      []region // marked cells whose readers are not marked yet
	columns    []sheetColumn
	spentTiles []*tile
	found      []*tile // by the latest search
}

type sheetColumn struct {
	sheet int
	*grid.Column
}

// list returns a column's notes, which endRound will clear.
func (e *Engine) list(sheet int, column *grid.Column) *grid.Work {
	if !column.Work.Listed {
		column.Work.Listed = true
		e.columns = append(e.columns, sheetColumn{sheet, column})
	}
	return &column.Work
}

func (e *Engine) noteChange(sheet int, column *grid.Column, top, bottom int) {
	e.list(sheet, column).Changed.Add(top, bottom)
}

func (e *Engine) endRound() {
	for _, column := range e.columns {
		column.Work = grid.Work{}
	}
	for _, t := range e.spentTiles {
		t.spent = 0
	}
	e.queue, e.columns, e.spentTiles = e.queue[:0], e.columns[:0], e.spentTiles[:0]
}

func (e *Engine) markEverything() {
	for position, sheet := range e.book.Sheets {
		for column := range sheet.Cells.Columns(0, address.MaxColumns) {
			e.noteChange(position, column, 0, address.MaxRows)
			if e.book.Settings.Iterate && column.MayBeCircular {
				clearCycleErrors(sheet.Cells, column.Index)
			}
			for first, b := range column.Blocks(0, address.MaxRows) {
				e.mark(position, column, b, first, b.Computed()&^b.Pending)
			}
			e.queue = e.queue[:0]
		}
	}
}

// clearCycleErrors gives an iteration zeros to start from.
func clearCycleErrors(cells *grid.Grid, column int) {
	for at, cell := range cells.ByColumn(address.Area{Left: column, Bottom: address.MaxRows - 1, Right: column}) {
		if cell.Formula != nil && cell.Value.Err() == value.ErrCircular {
			cell.Value = value.Int(0)
			cells.Put(at, cell)
		}
	}
}

// mark makes some formulas of a block pending, with what they spilled, and queues them.
func (e *Engine) mark(sheet int, column *grid.Column, b *grid.Block, first int, slots uint64) {
	if slots == 0 {
		return
	}
	e.setPending(sheet, column, b, first, slots)
	for rest := slots; rest != 0; {
		top := bits.TrailingZeros64(rest)
		length := bits.TrailingZeros64(^(rest >> top))
		e.enqueue(sheet, column.Index, first+top, first+top+length-1)
		rest &= rest + rest&-rest
	}
	for ; slots != 0 && b.HasRoles(); slots &= slots - 1 {
		slot := bits.TrailingZeros64(slots)
		if role := b.Role(uint(slot)); role.Has(grid.Anchor) && (!role.Has(grid.Blocked) || b.Value(uint(slot)).Err() == value.ErrCircular) {
			e.markSpill(sheet, address.Cell{Row: first + slot, Column: column.Index}, role)
		}
	}
}

func (e *Engine) setPending(sheet int, column *grid.Column, b *grid.Block, first int, slots uint64) {
	column.Save(b, first)
	b.Pending |= slots
	work := e.list(sheet, column)
	work.Remaining += bits.OnesCount64(slots)
	work.Pending.Add(first+bits.TrailingZeros64(slots), first+bits.Len64(slots)-1)
}

func (e *Engine) markSpill(sheet int, anchor address.Cell, role grid.Role) {
	e.queue = append(e.queue, region{sheet, role.Area(anchor)})
	e.eachSpilled(place{sheet, anchor}, role, func(column *grid.Column, b *grid.Block, row int) {
		if bit := bitOf(row); b.Pending&bit == 0 {
			e.setPending(sheet, column, b, row&^(grid.BlockRows-1), bit)
		}
	})
}

func bitOf(row int) uint64 { return 1 << (uint(row) % grid.BlockRows) }

func (e *Engine) enqueue(sheet, column, top, bottom int) {
	if last := len(e.queue) - 1; last >= 0 {
		if r := &e.queue[last]; r.area.Bottom+1 == top && r.sheet == sheet && r.area.Left == column && r.area.Right == column {
			r.area.Bottom = bottom
			return
		}
	}
	e.queue = append(e.queue, region{sheet, address.Area{Top: top, Left: column, Bottom: bottom, Right: column}})
}

func (e *Engine) markRun(sheet int, column *grid.Column, run grid.Run) {
	for first, b := range column.Blocks(run.Top, run.Bottom) {
		e.mark(sheet, column, b, first, b.Holding(run.Formula, grid.Slots(first, run.Top, run.Bottom)&^b.Pending))
	}
}

func (e *Engine) markCell(cell place) {
	column := e.book.Sheets[cell.sheet].Cells.Column(cell.at.Column)
	b := column.Block(cell.at.Row)
	e.mark(cell.sheet, column, b, cell.at.Row&^(grid.BlockRows-1), bitOf(cell.at.Row)&b.Computed()&^b.Pending)
}

func (e *Engine) markDependents(runs []dependent) {
	for i := range runs {
		d := &runs[i]
		e.markRun(int(d.sheet), e.columnOf(d), grid.Run{Formula: d.formula, Top: int(d.top), Bottom: int(d.bottom)})
	}
}

func (e *Engine) columnOf(d *dependent) *grid.Column {
	return e.book.Sheets[d.sheet].Cells.Column(int(d.column))
}

func (e *Engine) propagate() {
	for len(e.queue) > 0 {
		last := len(e.queue) - 1
		changed := e.queue[last]
		e.queue = e.queue[:last]
		e.markReaders(changed, nil)
	}
}

// markReaders marks the formulas that read a region, and the anchors but one that want some of it.
func (e *Engine) markReaders(changed region, except *address.Cell) {
	for _, t := range e.tilesOver(&changed) {
		for i := t.spent; i < len(t.edges); i++ {
			link := &t.edges[i]
			top, bottom := link.readers(changed.area)
			switch {
			case top > bottom:
			case link.formula == nil:
				e.markAnchor(link, changed, except)
			default:
				e.markReading(link, changed.sheet, top, bottom)
				if top == int(link.top) && bottom == int(link.bottom) {
					e.spend(t, i)
				}
			}
		}
	}
}

func (e *Engine) tilesOver(r *region) []*tile {
	e.found = e.graph.sheets[r.sheet].search(e.found[:0], &r.area)
	return e.found
}

func (e *Engine) spend(t *tile, index int) {
	if t.spent == 0 {
		e.spentTiles = append(e.spentTiles, t)
	}
	t.edges[index], t.edges[t.spent] = t.edges[t.spent], t.edges[index]
	t.spent++
}

func (e *Engine) markReading(link *edge, sheet, top, bottom int) {
	column := e.columnOf(&link.dependent)
	// Follow a chain here, rather than search again for each cell of it.
	if link.isChain(sheet, -1) {
		bottom = link.chainEnd(column, bottom, int(link.bottom), 1)
	}
	if link.isChain(sheet, 1) {
		top = link.chainEnd(column, top, int(link.top), -1)
	}
	e.markRun(int(link.sheet), column, grid.Run{Formula: link.formula, Top: top, Bottom: bottom})
}

// chainEnd returns the furthest row towards limit up to which the cells from start have the edge's formula and are not marked.
func (link *edge) chainEnd(column *grid.Column, start, limit, step int) int {
	end := start
	for row := start; row != limit+step; row += step {
		if b := column.Block(row); b == nil || b.Formula(uint(row)) != link.formula || b.Pending&bitOf(row) != 0 {
			break
		}
		end = row
	}
	return end
}

// markAnchorsOver marks the anchors but one that want some of a region.
func (e *Engine) markAnchorsOver(changed region, except *address.Cell) {
	for _, t := range e.tilesOver(&changed) {
		for i := range t.edges {
			if link := &t.edges[i]; link.formula == nil {
				e.markAnchor(link, changed, except)
			}
		}
	}
}

func (e *Engine) markAnchor(link *edge, changed region, except *address.Cell) {
	at := address.Cell{Row: int(link.top), Column: int(link.column)}
	role := e.book.Sheets[changed.sheet].Cells.Cell(at).Role
	if role.Has(grid.Anchor) && role.Area(at).Overlaps(changed.area) && (except == nil || *except != at) {
		e.markCell(place{changed.sheet, at})
	}
}
