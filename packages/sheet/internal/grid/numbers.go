package grid

import (
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// AppendNumbers appends the numbers from top to bottom, and stops at the first error. The column may be nil.
func (c *Column) AppendNumbers(numbers []float64, top, bottom int) ([]float64, value.Error) {
	for first, b := range c.Blocks(top, bottom) {
		for slot, end := max(top-first, 0), min(bottom-first+1, BlockRows); slot < end; slot++ {
			if kind := b.kinds[slot]; kind == value.KindNumber {
				numbers = append(numbers, b.numbers[slot])
			} else if kind == value.KindError {
				return numbers, value.Error(b.numbers[slot])
			}
		}
	}
	return numbers, value.NoError
}

// partialSums holds the sums from one row of a column to the end of its block, and of each block after it.
type partialSums struct {
	top    int
	totals []float64
}

// Sum adds the numbers from top to bottom onto total, and stops at the first error. The column may be nil.
// It goes on from recent sums with the same top, so that a running total, a share of the whole
// or a sum whose last rows changed costs about one block.
func (c *Column) Sum(total float64, top, bottom int) (float64, value.Error) {
	if bottom = min(bottom, c.Capacity()-1); total != 0 || bottom-top < 2*BlockRows {
		return c.sum(total, top, bottom)
	}
	known := c.sumsFrom(top)
	wanted := (bottom+1)/BlockRows - top/BlockRows
	for count := len(known.totals); count < wanted; count++ {
		if count > 0 {
			total = known.totals[count-1]
		}
		first := (top/BlockRows + count) * BlockRows
		next, failure := c.sum(total, max(first, top), first+BlockRows-1)
		if failure != value.NoError {
			return next, failure
		}
		known.totals = append(known.totals, next)
	}
	return c.sum(known.totals[wanted-1], (bottom+1)&^(BlockRows-1), bottom)
}

// sumsFrom returns what still holds of the sums from a row. New ones replace those that were least recently used.
func (c *Column) sumsFrom(top int) *partialSums {
	place := len(c.sums) - 1
	for i := range c.sums {
		s := &c.sums[i]
		if s.totals = s.totals[:min(len(s.totals), max(c.unwritten/BlockRows-s.top/BlockRows, 0))]; s.top == top {
			place = min(place, i)
		}
	}
	c.unwritten = address.MaxRows
	for ; place > 0; place-- {
		c.sums[place], c.sums[place-1] = c.sums[place-1], c.sums[place]
	}
	latest := &c.sums[0]
	if latest.top != top {
		latest.top, latest.totals = top, latest.totals[:0]
	}
	return latest
}

func (c *Column) sum(total float64, top, bottom int) (float64, value.Error) {
	for first, b := range c.Blocks(top, bottom) {
		for slot, end := max(top-first, 0), min(bottom-first+1, BlockRows); slot < end; slot++ {
			if kind := b.kinds[slot]; kind == value.KindNumber {
				total += b.numbers[slot]
			} else if kind == value.KindError {
				return total, value.Error(b.numbers[slot])
			}
		}
	}
	return total, value.NoError
}
