package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

// position is a place among blocks, next to an anchor unless it is the start or end of the body.
type position struct {
	parent, anchor *model.Node
	index          int
}

// positionFields reads "before", "after" or "at". The default is the end of the body.
func (b *Batch) positionFields(a *guest.Args) (position, error) {
	given := slices.DeleteFunc([]string{"before", "after", "at"}, func(name string) bool { return !a.Has(name) })
	switch {
	case len(given) > 1:
		return position{}, invalid(`give only one of "before", "after" and "at"`)
	case len(given) == 0 || given[0] == "at" && choiceField(a, "at", "start", "end") != "start":
		return position{parent: b.doc.Body, index: len(b.doc.Body.Content)}, nil
	case given[0] == "at":
		return position{parent: b.doc.Body}, nil
	}
	anchor := b.blockField(a, given[0])
	if anchor == nil || !standsAlone(anchor) {
		return position{}, a.Err()
	}
	return beside(anchor, given[0] == "after"), nil
}

func beside(anchor *model.Node, after bool) position {
	at := position{anchor.Parent, anchor, anchor.Index()}
	if after {
		at.index++
	}
	return at
}

// place inserts blocks. In the body that writes the blocks themselves, and elsewhere the cell or story that takes them.
func (b *Batch) place(at position, blocks ...*model.Node) {
	if len(blocks) == 0 {
		return
	}
	b.splice(at.parent, at.index, at.index, blocks...)
	if at.anchor != nil {
		b.used[at.anchor.ID] = true
	}
	if at.parent != b.doc.Body {
		b.write(at.parent)
	} else {
		for _, block := range blocks {
			b.written[block.ID] = true
		}
	}
	b.separateTables(at.parent, at.index+len(blocks))
	b.separateTables(at.parent, at.index)
}

// separateTables puts a paragraph between two tables that meet at an index, because Word would join them.
func (b *Batch) separateTables(parent *model.Node, index int) {
	if blocks := parent.Content; index > 0 && index < len(blocks) && blocks[index-1].Type == model.Table && blocks[index].Type == model.Table {
		b.splice(parent, index, index, model.New(model.Paragraph))
	}
}

// take removes a block. What it leaves empty gets a paragraph, except that a content control goes too.
func (b *Batch) take(block *model.Node) {
	parent, index := block.Parent, block.Index()
	switch {
	case len(parent.Content) > 1:
		b.splice(parent, index, index+1)
		b.separateTables(parent, index)
	case parent.Type == model.ContentControl:
		b.splice(parent, 0, 1)
		b.take(parent)
	default:
		b.splice(parent, 0, 1, model.New(model.Paragraph))
	}
}

func (b *Batch) insertBlocks(a *guest.Args) error {
	at, err := b.positionFields(a)
	if err != nil {
		return err
	}
	author := tracker(a)
	blocks, err := b.contentFields(a, at, nil)
	if err != nil {
		return err
	}
	b.place(at, blocks...)
	b.trackInsertion(blocks, author)
	return b.checkReferences(blocks)
}

func (b *Batch) replaceBlock(a *guest.Args) error {
	old, author := b.blockField(a, "block"), tracker(a)
	if old == nil || !standsAlone(old) {
		return a.Err()
	}
	if a.Has("text") && old.IsParagraph() {
		text := textField(a, "text")
		if err := a.Err(); err != nil {
			return err
		}
		b.replaceSpans(old, []model.Span{{To: len(old.InlineText())}}, text, author)
		return nil
	}
	if a.Has("markdown") && !a.Has("nodes") && old.IsParagraph() {
		source := textField(a, "markdown")
		if a.Err() != nil || b.rewordMarkdown(old, source, author) {
			return a.Err()
		}
	}
	b.aimWithin([]*model.Node{old})
	replaced := old
	if author != "" {
		replaced = nil // The old block stays, so the new ones can take nothing of it.
	}
	blocks, err := b.contentFields(a, beside(old, true), replaced)
	if err != nil {
		return err
	}
	switch index := old.Index(); {
	case author != "":
		b.splice(old.Parent, index+1, index+1, blocks...)
		b.trackInsertion(blocks, author)
		b.write(old)
		return cmp.Or(b.trackDeletion(old, author), b.checkReferences(blocks))
	case len(blocks) == 0:
		b.take(old)
	case len(blocks) > 1 || !b.identified(blocks[0]).Equal(old):
		b.splice(old.Parent, index, index+1, blocks...)
		b.separateTables(old.Parent, index+len(blocks))
		b.separateTables(old.Parent, index)
	}
	return b.checkReferences(blocks)
}

func (b *Batch) deleteBlocks(a *guest.Args) error {
	blocks, author := b.blockList(a, standsAlone), tracker(a)
	if err := a.Err(); err != nil {
		return err
	}
	if author == "" {
		for _, block := range slices.Backward(blocks) {
			b.take(block)
		}
		return nil
	}
	for _, block := range blocks {
		if err := b.trackDeletion(block, author); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) moveBlocks(a *guest.Args) error {
	blocks := b.blockList(a, standsAlone)
	at, err := b.positionFields(a)
	if err := cmp.Or(err, a.Err()); err != nil || len(blocks) == 0 {
		return err
	}
	var inlines []*model.Node
	for _, block := range blocks {
		if at.anchor != nil && at.anchor.Within(block) {
			return invalid("the block %q cannot move next to itself or into itself", block.ID)
		}
		if block.Story() != at.parent.Story() {
			return invalid("the block %q cannot move to another story, such as from the body into a note", block.ID)
		}
		inlines = slices.AppendSeq(inlines, block.All())
	}
	if unopened, unclosed := fieldBalance(inlines); unopened+unclosed > 0 {
		return errHalfField
	}
	b.aim(blocks...)
	if all := at.parent.Content; slices.Equal(all[at.index:min(at.index+len(blocks), len(all))], blocks) || slices.Equal(all[max(at.index-len(blocks), 0):at.index], blocks) {
		return nil
	}
	if err := b.checkPlace(at.parent, blocks); err != nil {
		return err
	}
	// A stand-in keeps the place, and keeps its parent from being left empty meanwhile.
	standIn := b.identified(model.New(model.Paragraph))
	b.doc.Splice(at.parent, at.index, at.index, standIn)
	for _, block := range slices.Backward(blocks) {
		b.take(block)
	}
	at.index = standIn.Index()
	b.doc.Remove(standIn)
	b.place(at, blocks...)
	return nil
}

func (b *Batch) joinBlocks(a *guest.Args) error {
	paragraph := b.paragraphField(a, "block")
	var named *model.Node
	if a.Has("next") {
		named = b.paragraphField(a, "next")
	}
	if err := a.Err(); err != nil {
		return err
	}
	next := paragraph.Sibling(1)
	switch {
	case next == nil || !next.IsParagraph():
		return invalid("no paragraph follows %q", paragraph.ID)
	case named == nil:
		b.aimEverywhere()
	case named != next:
		return invalid("the paragraph after %q is %q, not %q", paragraph.ID, next.ID, named.ID)
	}
	b.join(paragraph, next)
	return nil
}

// join moves the next paragraph's content, and its end mark, into a paragraph.
func (b *Batch) join(paragraph, next *model.Node) {
	b.write(paragraph)
	b.remove(next)
	b.setInlines(paragraph, slices.Concat(paragraph.Content, next.Content))
	b.setAttrs(paragraph, b.withMarkOf(paragraph.Attrs, next.Attrs))
}
