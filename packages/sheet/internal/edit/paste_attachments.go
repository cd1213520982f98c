package edit

import (
	"slices"
	"sort"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// holds returns what the clip has of some areas of its sheet, with positions counted from its first cell.
func (c *clip) holds(areas ...address.Area) (held []address.Area) {
	for _, area := range areas {
		var own []box
		first := sort.Search(len(c.parts), func(i int) bool { return c.parts[i].Bottom >= area.Top })
		for i := first; i < len(c.parts) && c.parts[i].Top <= area.Bottom; i++ {
			part := c.parts[i]
			if piece, found := area.Intersect(part); found {
				own = joined(own, nil, piece.Offset(c.starts[i]-part.Top, -part.Left))
			}
		}
		for _, each := range own {
			piece := each.area
			if c.transposed {
				piece = address.Area{Top: piece.Left, Left: piece.Top, Bottom: piece.Right, Right: piece.Bottom}
			}
			held = append(held, piece)
		}
	}
	return held
}

// pasteAttachments copies merges and conditional formats and, with all, validations, notes and links.
func (e *Editor) pasteAttachments(source *book.Sheet, c *clip, to sheet, target address.Area, all bool) {
	first := address.Sized(target.First(), c.rows, c.columns)
	copies := min(target.Size()/first.Size(), book.MaxCells)
	place := func(areas ...address.Area) []address.Area {
		held := mapped(c.holds(areas...), func(area *address.Area) bool {
			*area = area.Offset(target.Top, target.Left)
			return true
		})
		return repeated(held, first, target)
	}
	for _, merge := range source.Merges {
		if held := c.holds(merge); len(held) == 1 && held[0].Size() == merge.Size() {
			e.pasteMerges(to, held[0], c, target, copies)
		}
	}
	copied := book.Sheet{Conditionals: source.Conditionals, Validations: source.Validations}
	turn := rewriter{rewriting: byRef(turnedInRule)}
	if !c.transposed {
		turn.rewriting = byTree(func(f *formula.Formula, _ *book.Sheet) *formula.Formula { return f })
	}
	turn.rules(&copied, func(areas []address.Area) ([]address.Area, site) { return place(areas...), site{} })
	e.cutConditionals(to, target)
	e.changeSheet(to.Sheet)
	to.Conditionals = appended(to.Conditionals, copied.Conditionals...)
	if !all {
		return
	}
	e.cutValidations(to, target)
	e.cutAttachments(to, target)
	to.Validations = appended(to.Validations, copied.Validations...)
	to.Notes, to.Hyperlinks = slices.Clip(to.Notes), slices.Clip(to.Hyperlinks)
	for _, note := range source.Notes {
		for _, placed := range place(note.Cell.Area()) {
			for note.Cell = range placed.Cells() {
				to.Notes = append(to.Notes, note)
			}
		}
	}
	for _, link := range source.Hyperlinks {
		for _, link.Area = range place(link.Area) {
			to.Hyperlinks = append(to.Hyperlinks, link)
		}
	}
}

// turnedInRule takes the shorter way round the sheet, because a rule's references wrap at its edges, and rows wrap later than columns.
func turnedInRule(ref formula.Ref, _ *site) formula.Ref {
	const half = address.MaxColumns / 2
	for _, column := range []*formula.Coordinate{&ref.Left, &ref.Right} {
		if !column.Absolute {
			column.Offset = (column.Offset+half)&(address.MaxColumns-1) - half
		}
	}
	return turned(ref)
}

// pasteMerges leaves out a merge that would hide content or lie in a table.
func (e *Editor) pasteMerges(to sheet, merge address.Area, c *clip, target address.Area, copies int) {
	var merges []address.Area
	for i := range copies {
		corner := c.corner(target, i)
		if placed := merge.Offset(corner.Row, corner.Column); checkMergeable(to, placed) == nil {
			merges = append(merges, placed)
		}
	}
	e.addMerges(to, merges...)
}
