package grid

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// A journal keeps copies for reuse: as many as the last batch took, or else up to this many.
const fewSpare = 1024

// Journal saves each block of a workbook before a batch first writes to it.
// Until the first Begin it saves nothing.
type Journal struct {
	batch   uint32
	saved   []savedBlock
	spare   []*Block
	changes []Change
}

type savedBlock struct {
	column *Column
	first  int
	block  *Block
	before *Block // nil if the block was empty
}

// Begin starts a batch, and forgets how to undo the one before.
func (j *Journal) Begin() {
	if len(j.spare) > fewSpare {
		j.spare = slices.Clone(j.spare[:fewSpare])
	}
	for i := range j.saved {
		if before := j.saved[i].before; before != nil {
			j.spare = append(j.spare, before)
		}
		j.saved[i] = savedBlock{}
	}
	if cap(j.saved) > 4*max(len(j.saved), fewSpare) {
		j.saved = nil
	}
	j.saved = j.saved[:0]
	j.batch++
}

// Rollback restores every block that was written since Begin.
func (j *Journal) Rollback() {
	for _, s := range j.saved {
		g, restored := s.column.grid, cmp.Or(s.before, &emptyBlock)
		g.size += restored.size - s.block.size
		g.count += bits.OnesCount64(restored.occupied) - bits.OnesCount64(s.block.occupied)
		*s.block = *restored
		s.column.wrote(s.first)
	}
	j.Begin()
}

// Settle makes what a grid now holds count as there since Begin. It is for a new grid, which a rollback discards.
func (j *Journal) Settle(g *Grid) {
	j.saved = slices.DeleteFunc(j.saved, func(s savedBlock) bool {
		if s.column.grid == g {
			s.block.batch = 0
		}
		return s.column.grid == g
	})
}

// Save must come before any write to b, the block that holds row.
func (c *Column) Save(b *Block, row int) {
	if b.batch != c.grid.journal.batch {
		c.save(b, row)
	}
}

func (c *Column) save(b *Block, row int) {
	j := c.grid.journal
	s := savedBlock{column: c, first: row &^ (BlockRows - 1), block: b}
	if b.occupied != 0 {
		if last := len(j.spare) - 1; last >= 0 {
			s.before, j.spare = j.spare[last], j.spare[:last]
		} else {
			s.before = new(Block)
		}
		*s.before = *b
	}
	j.saved = append(j.saved, s)
	b.batch, b.touched, b.shared = j.batch, 0, allParts
}

// Frozen returns a column for reading only, which keeps the rows from top to bottom as they are now.
func (c *Column) Frozen(top, bottom int) *Column {
	frozen := &Column{Index: c.Index, blocks: make([]*Block, min(len(c.blocks), bottom/BlockRows+1))}
	frozen.capacity = len(frozen.blocks) * BlockRows
	for first, b := range c.Blocks(top, bottom) {
		frozen.setBlock(first, new(*b))
		b.shared = allParts
	}
	return frozen
}

// Written yields the cells of a grid that were written since Begin, and whether each has another style.
// The loop may replace the cell that it is given.
func (j *Journal) Written(g *Grid) iter.Seq2[address.Cell, bool] {
	return func(yield func(address.Cell, bool) bool) {
		for _, s := range j.saved {
			for slots := s.block.touched; slots != 0 && s.column.grid == g; slots &= slots - 1 {
				slot := bits.TrailingZeros64(slots)
				restyled := read(cmp.Or(s.before, &emptyBlock).styles, uint(slot)) != read(s.block.styles, uint(slot))
				if !yield(address.Cell{Row: s.first + slot, Column: s.column.Index}, restyled) {
					return
				}
			}
		}
	}
}

// Change covers the rows of a column whose results differ from those at Begin.
type Change struct {
	Column *Column
	Span
}

// Changes returns one Change for each column that has any, in a list that the next call reuses.
// A constant that was entered or cleared is no result.
func (j *Journal) Changes() []Change {
	changes := j.changes[:0]
	for i := range j.saved {
		s := &j.saved[i]
		slots := s.block.touched
		for slots != 0 && !s.differs(bits.TrailingZeros64(slots)) {
			slots &= slots - 1
		}
		for slots&(slots-1) != 0 && !s.differs(bits.Len64(slots)-1) {
			slots &^= 1 << (bits.Len64(slots) - 1)
		}
		if slots == 0 {
			continue
		}
		if s.column.change >= len(changes) || changes[s.column.change].Column != s.column {
			s.column.change, changes = len(changes), append(changes, Change{Column: s.column})
		}
		changes[s.column.change].Add(s.first+bits.TrailingZeros64(slots), s.first+bits.Len64(slots)-1)
	}
	j.changes = changes
	return changes
}

func (s *savedBlock) differs(index int) bool {
	slot, before, now := uint(index), cmp.Or(s.before, &emptyBlock), s.block
	if before.Role(slot) != now.Role(slot) {
		return true
	}
	return (now.computed>>slot&1 != 0 || now.Role(slot).Has(Spilled)) && !value.Same(before.Value(slot), now.Value(slot))
}

var emptyBlock Block
