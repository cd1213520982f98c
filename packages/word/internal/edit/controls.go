package edit

import (
	"slices"

	"github.com/crafthost/crafthost/packages/word/internal/bound"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// noteControls remembers what the bound controls show, before the batch first changes or removes one.
func (b *Batch) noteControls(parent *model.Node, removed []*model.Node) {
	if b.controls != nil || !touchesControl(parent, removed) {
		return
	}
	b.aimEverywhere() // An edit of another control may have changed this one's text.
	controls := bound.Controls(b.doc, b.codec())
	b.controls = map[bound.Identity]string{}
	for _, control := range controls {
		b.controls[control.Identity()] = control.Value()
	}
	b.unrecorded = controls
}

func touchesControl(parent *model.Node, removed []*model.Node) bool {
	for outer := parent; outer != nil; outer = outer.Parent {
		if bound.Binds(outer) {
			return true
		}
	}
	for _, root := range removed {
		for node := range root.All() {
			if bound.Binds(node) {
				return true
			}
		}
	}
	return false
}

// settleControls gives the text of each edited control to the others that are bound to its data.
func (b *Batch) settleControls() {
	if b.controls == nil {
		return
	}
	bound.Record(b.doc, b.codec(), b.unrecorded)
	controls := bound.Controls(b.doc, b.codec())
	var changed []*model.Node
	led := map[bound.Binding]bool{}
	for _, control := range controls {
		if before, known := b.controls[control.Identity()]; known && before != control.Value() &&
			!led[control.Binding] {
			led[control.Binding] = true
			changed = append(changed, bound.Follow(b.doc, control, controls)...)
		}
	}
	// As in an export, a control whose data cannot take its text is bound no longer.
	stale := slices.DeleteFunc(
		bound.Controls(b.doc, b.codec()),
		func(c *bound.Control) bool { return !c.Edited() || c.Writable(b.doc) },
	)
	for _, block := range append(changed, bound.Release(b.doc, b.codec(), stale)...) {
		b.derived[block.ID] = true
	}
}

// appendStale adds the wrappers of the nodes that say something about their text, such as that it is only a prompt.
func appendStale(stale model.Marks, nodes []*model.Node) model.Marks {
	for _, node := range nodes {
		for _, mark := range node.Marks {
			if mark.Type == model.WrapperMark && describesText(mark.Attrs.Text(model.XML)) &&
				!slices.ContainsFunc(stale, mark.Equal) {
				stale = append(stale, mark)
			}
		}
	}
	return stale
}

// describesText leaves the controls that are bound to data to settleControls.
func describesText(shell string) bool { return props.IsBound(shell) && !props.HasBinding(shell) }

// unbind frees the touched wrappers among a paragraph's new inlines, and the controls around the paragraph, as an
// export would.
func (b *Batch) unbind(paragraph *model.Node, inlines []*model.Node, touched model.Marks) {
	for _, mark := range touched {
		freed := mark.Attrs.With(model.XML.Text(b.lib().Unbound(mark.Attrs.Text(model.XML))))
		for i, node := range inlines {
			if slices.ContainsFunc(node.Marks, mark.Equal) {
				inlines[i] = node.WithMarks(node.Marks.With(model.WrapperMark, freed...))
			}
		}
	}
	for outer := paragraph.Parent; outer != nil; outer = outer.Parent {
		key := model.XMLWrappers
		if outer.Type == model.ContentControl {
			key = model.XML
		}
		if shells := outer.Attrs.Strings(key); outer.Type != model.Row && slices.ContainsFunc(shells, describesText) {
			for i, shell := range shells {
				if describesText(shell) {
					shells[i] = b.lib().Unbound(shell)
				}
			}
			b.doc.SetAttrs(outer, outer.Type, outer.Attrs.With(key.Strings(shells)))
			b.derived[outer.ID] = true
		}
	}
}

// answered returns the nodes of a form's box or list with the new text as its answer, or nil if it is not one.
func (b *Batch) answered(inside []*model.Node, r replacement, author string) []*model.Node {
	hasText := func(n *model.Node) bool { return n.Characters() != "" }
	i := slices.IndexFunc(inside, hasText)
	if i < 0 || inside[i].Type != model.FieldBoundary || slices.ContainsFunc(inside[i+1:], hasText) {
		return nil
	}
	text := r.text + (&model.Node{Content: r.inlines}).InlineText()
	xml := b.codec().Answered(inside[i].Attrs.Text(model.XML), text)
	if xml == "" {
		return nil
	}
	attrs := inside[i].Attrs.With(model.XML.Text(xml), model.Content.Text(text))
	begin := &model.Node{Type: model.FieldBoundary, Attrs: attrs, Marks: inside[i].Marks}
	answered := slices.Replace(slices.Clone(inside), i, i+1, begin)
	if author == "" {
		return answered
	}
	// A file cannot track an answer, so a copy of the field takes the place of the old one.
	if unopened, unclosed := fieldBalance(inside); unopened+unclosed > 0 {
		return nil
	}
	nodes := b.deleted(inside, author)
	for _, node := range answered[i:] {
		isPart := node.Type == model.FieldBoundary || node.Type == model.FieldCode
		if isPart && !node.Marks.Has(model.DeletionMark) {
			nodes = append(nodes, node.WithMarks(b.inserted(node.Marks, author)))
		}
	}
	return nodes
}
