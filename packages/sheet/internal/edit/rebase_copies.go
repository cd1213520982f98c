package edit

import (
	"iter"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// copying is a copy or a fill. A relative reference keeps its distance when it is copied, so once others have changed
// distances, the copies may name other cells than they did for the author.
type copying struct {
	// seenSource and seenTarget are as the author saw them, and source is where the first is now.
	seenSource, seenTarget, source box
	// parts are the pieces of source that are copied, one below the other.
	parts []address.Area
	// tile is one of the copies that are repeated over seenTarget.
	tile       address.Area
	transposed bool
}

// copiesOf yields where the author saw the copies of a cell, which is counted from the first that is copied.
func (c *copying) copiesOf(down, right int) iter.Seq[address.Cell] {
	if c.transposed {
		down, right = right, down
	}
	target, rows, columns := c.seenTarget.area, c.tile.Rows(), c.tile.Columns()
	top := target.Top + (c.tile.Top+down-target.Top)%rows
	left := target.Left + (c.tile.Left+right-target.Left)%columns
	return func(yield func(address.Cell) bool) {
		for row := top; row <= target.Bottom; row += rows {
			for column := left; column <= target.Right; column += columns {
				if !yield(address.Cell{Row: row, Column: column}) {
					return
				}
			}
		}
	}
}

// copiesAlike clashes if a copied formula would not name the cells that it did for the author.
func (r *rebasing) copiesAlike(c *copying) error {
	if len(r.steps) == 0 {
		return nil
	}
	cells, rowsAbove, copies := r.atHead(c.source).Cells, 0, 0
	for _, part := range c.parts {
		for at, cell := range cells.ByColumn(part) {
			if cell.Formula == nil {
				continue
			}
			for seen := range c.copiesOf(rowsAbove+at.Row-part.Top, at.Column-part.Left) {
				copies++
				if copies > book.MaxCells {
					return nil // The command will be refused.
				}
				if err := r.copyAlike(c, cell.Formula, at, box{c.seenTarget.sheet, seen.Area()}); err != nil {
					return err
				}
			}
		}
		rowsAbove += part.Rows()
	}
	return nil
}

// copyAlike checks one copy of the formula that is now at a cell of the source.
func (r *rebasing) copyAlike(c *copying, f *formula.Formula, at address.Cell, seenCopy box) error {
	pieces := r.follow(seenCopy, exactly).pieces
	if len(pieces) == 0 {
		return nil
	}
	nowCopy := pieces[0].box
	seenAt := c.seenSource.area.First().Offset(at.Row-c.source.area.Top, at.Column-c.source.area.Left)
	for _, ref := range f.Refs {
		isFixed := ref.IsAbsolute(false) && ref.IsAbsolute(true)
		if !ref.HasArea() || isFixed || ref.Book != "" || ref.LastSheet != "" {
			continue
		}
		named := box{c.source.sheet, ref.Area(at)}
		if ref.Sheet != "" {
			named.sheet = r.now.Sheet(ref.Sheet)
		}
		seenNamed, broken := r.backward().reference(named, &ref, &holder{})
		if broken != nil {
			return r.strayCopy(seenCopy, nowCopy)
		}
		seenRef := ref.Moved(seenNamed.area, at, seenAt)
		if c.transposed {
			ref, seenRef = turned(ref), turned(seenRef)
		}
		fits := seenRef.Fits(seenCopy.area.First())
		if fits != ref.Fits(nowCopy.area.First()) {
			return r.strayCopy(seenCopy, nowCopy)
		}
		if !fits {
			continue // It is #REF! either way.
		}
		if ref.Sheet == "" {
			named.sheet, seenNamed.sheet = nowCopy.sheet, seenCopy.sheet
		}
		meant, broken := r.reference(box{seenNamed.sheet, seenRef.Area(seenCopy.area.First())}, &ref, &holder{})
		if broken != nil || meant != (box{named.sheet, ref.Area(nowCopy.area.First())}) {
			return r.strayCopy(seenCopy, nowCopy)
		}
	}
	return nil
}

func (r *rebasing) strayCopy(seen, now box) error {
	return clashAt(r.movedAt, now.region(), "the formula that is copied to %s would now refer to other cells",
		r.describe(seen))
}
