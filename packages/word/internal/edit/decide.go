package edit

import (
	"math"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// verdict is what change.accept or change.reject asks for.
type verdict struct {
	accept bool
	author *string
	index  int // or -1 for all
}

// decision holds what a verdict comes to.
type decision struct {
	accept  bool
	changes map[*model.Node][]Change // by block
	markers map[*model.Node]bool     // that go, and the paragraphs that hold them
	cells   []*model.Node            // that go
}

// AcceptAll accepts every tracked change of a document.
func AcceptAll(d *model.Document, now abi.Moment) error {
	b := Begin(d, now)
	blocks := blocksIn(b.stories())
	all, err := b.choose(blocks, verdict{accept: true, index: -1})
	if err == nil {
		err = b.decideBlocks(blocks, all)
	}
	if err == nil {
		b.removeReleased()
		b.openFields = 0 // A note that goes may have held half a field.
		_, err = b.Finish()
	}
	return err
}

func blocksIn(roots []*model.Node) (blocks []*model.Node) {
	for _, root := range roots {
		for node := range root.All() {
			if node.ID != "" {
				blocks = append(blocks, node)
			}
		}
	}
	return blocks
}

func (b *Batch) decideChanges(a *guest.Args, accept bool) error {
	v := verdict{accept: accept, index: -1}
	var roots []*model.Node
	if a.Has("block") {
		roots, v.index = []*model.Node{b.nodeField(a, "block", "", anyBlock)}, a.Int("index", 0, math.MaxInt32)
	} else {
		roots = b.scope(a)
	}
	if a.Has("author") {
		v.author = new(a.String("author"))
	}
	if err := a.Err(); err != nil {
		return err
	}
	blocks := roots
	if v.index < 0 {
		blocks = blocksIn(roots)
	}
	d, err := b.choose(blocks, v)
	if err != nil {
		return err
	}
	b.aimWithin(roots)
	return b.decideBlocks(blocks, d)
}

func (b *Batch) codec() *props.Codec { return b.lib().Codec }

func (b *Batch) decideBlocks(blocks []*model.Node, d *decision) error {
	if b.completeMoves(d) {
		blocks = blocksIn(b.stories())
	}
	openFields := b.openFields // Whoever tracked half of a field's removal is trusted to have tracked the other.
	for _, block := range slices.Backward(blocks) {
		if b.doc.Find(block.ID) == block && (len(d.changes[block]) > 0 || d.markers[block]) {
			b.decide(block, d)
		}
	}
	err := b.removeCells(d.cells)
	b.openFields = openFields
	return err
}

// choose picks the changes of these blocks that a verdict is about.
func (b *Batch) choose(blocks []*model.Node, v verdict) (*decision, error) {
	d := &decision{accept: v.accept, changes: map[*model.Node][]Change{}, markers: map[*model.Node]bool{}}
	for _, block := range blocks {
		changes := Changes(block, b.codec)
		if v.index >= len(changes) {
			return nil, invalid("the block has %d tracked changes; the changes query lists them", len(changes))
		} else if v.index >= 0 {
			changes = changes[v.index : v.index+1]
		}
		changes = slices.DeleteFunc(changes, func(c Change) bool { return v.author != nil && *v.author != c.Author })
		if len(changes) > 0 {
			d.changes[block] = changes
		}
		for _, inline := range block.Content {
			if v.index < 0 && v.author == nil && tracksRange(inline) {
				d.markers[inline], d.markers[block] = true, true
			}
		}
	}
	return d, nil
}

// tracksRange reports whether a node marks an end of a move, or of a tracked content control.
func tracksRange(inline *model.Node) bool {
	xml := inline.Attrs.Text(model.XML)
	return inline.Type == model.Marker && (strings.Contains(xml, "RangeStart") || strings.Contains(xml, "RangeEnd"))
}

// completeMoves adds the rest of each move that the decision has a piece of, and reports whether there is any.
func (b *Batch) completeMoves(d *decision) bool {
	var moves *Moves
	names := map[string]bool{}
	for block, changes := range d.changes {
		for _, change := range changes {
			if !change.Moved && block.Type != model.Row {
				continue
			}
			if moves == nil {
				moves = FindMoves(b.doc, b.codec)
			}
			if name := moves.Name(block, change); name != "" {
				names[name] = true
			}
		}
	}
	if len(names) == 0 {
		return false
	}
	blocks := map[*model.Node]bool{}
	for name := range names {
		for _, block := range moves.blocks[name] {
			blocks[block] = true
		}
	}
	for block := range blocks {
		isPiece := func(change Change) bool { return names[moves.Name(block, change)] }
		pieces := slices.DeleteFunc(Changes(block, b.codec), func(change Change) bool { return !isPiece(change) })
		d.changes[block] = append(slices.DeleteFunc(d.changes[block], isPiece), pieces...)
	}
	for marker, name := range moves.markers {
		if names[name] {
			d.markers[marker], d.markers[marker.Parent] = true, true
		}
	}
	return true
}

func (b *Batch) decide(block *model.Node, d *decision) {
	attrs, goes, unmerges := block.Attrs, false, false
	decided := map[*model.Node][]Change{}
	for _, change := range d.changes[block] {
		switch {
		case len(change.Inlines) > 0:
			for _, inline := range change.Inlines {
				decided[inline] = append(decided[inline], change)
			}
			continue
		case change.inside:
			attrs = b.decidedInside(attrs, change, d.accept)
			goes = attrs.Text(model.XML) == ""
			continue
		case change.Kind == props.Formatting || block.Type == model.Cell:
			merged := tracksMerge(attrs)
			attrs = b.lib().Decide(props.Of(block.Type), attrs, change.Revision, d.accept)
			unmerges = unmerges || merged && !tracksMerge(attrs) && !d.accept
		case change.Kind == props.Insertion:
			attrs = attrs.Without(model.InsertedBy, model.InsertedAt)
		default:
			attrs = attrs.Without(model.DeletedBy, model.DeletedAt)
		}
		goes = goes || change.Removes(d.accept)
	}
	if block.IsParagraph() {
		b.decideInlines(block, decided, d)
		if attrs.Text(model.Style) != block.Attrs.Text(model.Style) ||
			attrs.Text(model.XML) != block.Attrs.Text(model.XML) {
			_, attrs = b.doc.Classified(attrs)
		}
	}
	b.setAttrs(block, attrs)
	switch {
	case unmerges:
		b.unmergeRows(block)
	case !goes:
	case block.Type == model.Row:
		b.removeRow(block.Parent, block.Index())
	case block.Type == model.Cell:
		d.cells = append(d.cells, block)
	case block.IsParagraph():
		b.removeEndMark(block)
	default:
		b.take(block)
	}
}

// tracksMerge reports whether a cell was tracked as it became the top of a merge.
func tracksMerge(cell model.Attrs) bool {
	xml := cell.Text(model.XML)
	return strings.Contains(xml, "cellMerge") && !strings.Contains(xml, "vMergeOrig")
}

// decidedInside returns an object's attributes once a change in its XML is decided.
func (b *Batch) decidedInside(object model.Attrs, change Change, accept bool) model.Attrs {
	return b.lib().WithObjectXML(object, b.lib().DecideInside(object.Text(model.XML), change.Revision, accept))
}

func (b *Batch) decideInlines(paragraph *model.Node, decided map[*model.Node][]Change, d *decision) {
	var inlines []*model.Node
	for _, old := range paragraph.Content {
		inline, goes := old.WithMarks(old.Marks), d.markers[old]
		for _, change := range decided[old] {
			switch {
			case change.inside:
				inline.Attrs = b.decidedInside(inline.Attrs, change, d.accept)
				goes = goes || inline.Attrs.Text(model.XML) == ""
			case change.Kind == props.Formatting:
				inline.Marks = inline.Marks.WithFormat(
					b.lib().Decide(props.Run, inline.Marks.Format(), change.Revision, d.accept),
				)
			default:
				// A bookmark's other end may stay, so this one does.
				stays := inline.Type == model.BookmarkStart || inline.Type == model.BookmarkEnd
				inline.Marks = inline.Marks.Without(markOf(change.Kind))
				goes = goes || change.Removes(d.accept) && !stays
			}
		}
		if !goes {
			inlines = append(inlines, inline)
		}
	}
	b.setInlines(paragraph, inlines)
}

// removeEndMark joins a paragraph to the next, or removes it if nothing is left in it.
func (b *Batch) removeEndMark(paragraph *model.Node) {
	if endsSection(paragraph) { // In a file the mark holds the section break.
		b.remove(paragraph.Sibling(1))
	}
	if len(paragraph.Content) > 0 {
		b.aimEverywhere()
	}
	next := paragraph.Sibling(1)
	switch {
	case len(paragraph.Content) == 0:
		if len(paragraph.Parent.Content) > 1 || paragraph.Parent.Type == model.ContentControl {
			b.take(paragraph)
		}
	case next == nil || !next.IsParagraph():
	case paragraph.InlineText() == "": // Only anchors are left, and the next paragraph keeps its look.
		b.remove(paragraph)
		b.setInlines(next, slices.Concat(paragraph.Content, next.Content))
	default:
		b.join(paragraph, next)
	}
}

// removeCells removes cells whose insertion was rejected or whose deletion was accepted, as columns where they fill
// those.
func (b *Batch) removeCells(cells []*model.Node) error {
	going := map[*model.Node]bool{}
	for _, cell := range cells {
		going[cell] = true
	}
	for _, cell := range cells {
		if b.doc.Find(cell.ID) != cell {
			continue
		}
		table, slot := cell.Parent.Parent, b.doc.SlotOf(cell)
		layout := b.doc.Layout(table)
		whole := cell.Span(model.Colspan) == 1
		for row := 0; whole && row < len(layout.Rows); row++ {
			other, _ := layout.At(row, slot.Column)
			whole = going[other.Cell] && other.Cell.Span(model.Colspan) == 1
		}
		merged := slices.ContainsFunc(layout.Rows[slot.Top], func(s model.Slot) bool {
			return s.Column >= slot.Column && s.Cell.Span(model.Rowspan) > 1
		})
		switch {
		case whole:
			if err := b.removeColumn(table, layout, slot.Column); err != nil {
				return err
			}
		case len(layout.Rows[slot.Top]) == 1:
			b.removeRow(table, slot.Top)
		case merged: // The cells to its right cannot move up to it.
			b.splice(cell, 0, len(cell.Content), model.New(model.Paragraph))
		default:
			b.write(table)
			b.remove(cell)
		}
	}
	return nil
}

// unmergeRows gives each row that a cell reaches into a cell of its own.
func (b *Batch) unmergeRows(cell *model.Node) {
	table, origin := cell.Parent.Parent, b.doc.SlotOf(cell)
	layout, bottom, covered := b.doc.Layout(table), origin.Bottom(), cell.Attrs.Strings(model.XMLCovered)
	b.write(table)
	b.setAttrs(cell, cell.Attrs.Without(model.Rowspan, model.XMLCovered))
	for top := origin.Top + 1; top < bottom; top++ {
		at, text := cellsBefore(layout, top, origin.Column), b.lib().TextOf(textAt(covered, top-origin.Top-1))
		b.splice(table.Content[top], at, at, b.cellLike(cell, text))
	}
}
