package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/limits"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

func (b *Batch) settledFormat(format model.Attrs) model.Attrs {
	return b.lib().Settle(props.Run, format)
}

// textPatch is what text.format asks for.
type textPatch struct {
	patch
	clear   bool
	code    *bool
	link    string
	relinks bool
}

func (b *Batch) textPatchFields(a *guest.Args) (p textPatch) {
	p.patch = patchFields(a, model.Bold, model.Italic, model.Strike, model.Script, model.Font, model.Size, model.Color, model.Highlight, model.Background)
	p.clear = flag(a, "clear")
	if a.Null("underline") {
		p.cleared = append(p.cleared, model.Underline)
	} else if a.Has("underline") {
		p.set = p.set.With(model.Underline.Text(map[bool]string{true: "single", false: "none"}[a.Bool("underline")]))
	}
	b.styleField(a, "character", &p.patch)
	if a.Has("code") {
		p.code = new(a.Bool("code"))
	}
	if p.relinks = a.Has("link"); p.relinks && !a.Null("link") {
		p.link = checked(a, "link", func(r *jsonio.Reader, address string) string {
			if address == "" || !model.SafeLink(address) || !model.Storable(address, false) {
				r.Fail("expected an http, https, mailto, tel or ftp address, a relative one, or # and a bookmark's name")
			}
			bookmark, inside := strings.CutPrefix(address, "#")
			if inside && limits.Length(bookmark) > limits.MaxBookmarkName {
				r.Fail("a bookmark's name is up to %d characters", limits.MaxBookmarkName)
			} else if !inside {
				address = ooxml.URI(address)
			}
			return address
		})
	}
	return p
}

// styleField reads a style by its name or title, which is the document's own or a built-in one.
func (b *Batch) styleField(a *guest.Args, styleType string, p *patch) {
	if a.Null("style") {
		p.cleared = append(p.cleared, model.Style)
	} else if a.Has("style") {
		p.set = p.set.With(model.Style.Text(checked(a, "style", func(r *jsonio.Reader, name string) string {
			style := cmp.Or(b.doc.StyleNamed(name), b.doc.StyleTitled(name))
			if title, builtIn := props.BuiltInTitle(name); style == nil && builtIn {
				name = b.lib().Style(title)
				b.library.Install()
				style = b.doc.StyleNamed(name)
			}
			if style == nil || cmp.Or(style.Attrs.Text(model.StyleType), "paragraph") != styleType {
				r.Fail("the document has no %s style %.64q; the styles query lists those that it has", styleType, name)
				return name
			}
			return style.Attrs.Text(model.Name)
		})))
	}
}

func (b *Batch) formatText(a *guest.Args) error {
	ranges, err := b.rangeFields(a, true)
	p := b.textPatchFields(a)
	if err := cmp.Or(err, a.Err()); err != nil {
		return err
	}
	for _, within := range ranges {
		pieces := model.Divide(within.paragraph.Content, within.Span)
		chosen := map[*model.Node]bool{}
		for i, node := range pieces[1] {
			pieces[1][i] = node.WithMarks(b.reformatted(node, within.paragraph, p))
			chosen[pieces[1][i]] = true
		}
		inlines := slices.Concat(pieces...)
		if p.relinks { // A field may be the link that is there.
			inlines = model.WithoutLinkFields(inlines, func(result []*model.Node) bool {
				return !slices.ContainsFunc(result, func(n *model.Node) bool { return n.Characters() != "" && !chosen[n] })
			})
		}
		b.setInlines(within.paragraph, inlines)
	}
	return nil
}

func (b *Batch) reformatted(node, paragraph *model.Node, p textPatch) model.Marks {
	marks := node.Marks
	if p.relinks {
		if marks = marks.Without(model.LinkMark); p.link != "" {
			marks = b.lib().Linked(marks, p.link, "")
		} else if format := marks.Format(); strings.EqualFold(b.doc.Resolve(format.Text(model.Style)).Attrs.Text(model.Title), props.LinkStyle) {
			marks = marks.WithFormat(format.Without(model.Style))
		}
	}
	if !node.InRun() {
		return marks.WithFormat(nil)
	}
	if node.Type == model.NoteReference || node.Type == model.CommentReference { // Their style is what makes them show as they do.
		return marks.WithFormat(node.Marks.Format())
	}
	format := marks.Format()
	if p.clear {
		format = format.Only(model.Direction)
	}
	if p.code != nil && *p.code {
		format = format.With(model.Style.Text(b.lib().Style(props.CodeStyle)))
	} else if _, isCode := b.doc.TextFormat(marks); p.code != nil && isCode {
		format = format.Without(model.Style)
	}
	format = p.onto(format)
	// "Off" is stored only where a style would otherwise turn the effect on.
	inherited := b.doc.ParagraphStyle(paragraph.Attrs).Attrs.With(b.doc.Resolve(format.Text(model.Style)).Attrs...)
	for _, attr := range p.set {
		if given, _ := inherited.Get(attr.Key); isOff(attr) && (!inherited.Has(attr.Key) || isOff(given)) {
			format = format.Without(attr.Key)
		}
	}
	return marks.WithFormat(b.lib().InAllScripts(format, node.Text, p.keys()...))
}

func isOff(attr model.Attr) bool {
	return attr.Key.Rule().Kind == model.BoolKind && attr.Number == 0 || attr == model.Underline.Text("none") || attr == model.Script.Text("baseline")
}

func (b *Batch) formatBlocks(a *guest.Args) error {
	blocks := b.blockList(a, anyBlock)
	p := patchFields(a, model.Align, model.Direction, model.Indent, model.FirstLine, model.Hanging, model.SpaceBefore, model.SpaceAfter, model.ListLevel, model.Background)
	b.styleField(a, "paragraph", &p)
	if p.set.Has(model.FirstLine) && !p.set.Has(model.Hanging) {
		p.cleared = append(p.cleared, model.Hanging) // It would outrank the first line's indent.
	}
	heading := -1
	if a.Has("heading") {
		heading = a.Int("heading", 0, model.MaxLevels)
	}
	unlist, err := b.listFields(a, &p)
	if err := cmp.Or(err, a.Err()); err != nil {
		return err
	}
	b.aimWithin(blocks)
	for _, block := range blocks {
		inCells := block.Type == model.Cell || block.Type == model.Row
		if inCells { // The cells take the shading, and their paragraphs the rest.
			b.shadeCells(block, p)
		}
		for paragraph := range block.Paragraphs() {
			attrs := p.onto(paragraph.Attrs)
			if inCells {
				attrs = attrs.Without(model.Background).With(paragraph.Attrs.Only(model.Background)...)
			}
			b.setAttrs(paragraph, b.leveled(attrs, heading, a.Has("style"), unlist))
		}
	}
	return nil
}

func (b *Batch) shadeCells(block *model.Node, p patch) {
	cells := block.Content
	if block.Type == model.Cell {
		cells = []*model.Node{block}
	}
	for _, cell := range cells {
		b.setAttrs(cell, cell.Attrs.Without(model.Background).With(p.onto(cell.Attrs).Only(model.Background)...))
	}
}

// leveled settles a paragraph's heading level and, if asked, takes it out of its list, even one that its style gives.
func (b *Batch) leveled(attrs model.Attrs, heading int, restyled, unlist bool) model.Attrs {
	if heading >= 0 {
		attrs = b.lib().WithHeading(attrs, heading)
		b.library.Install()
	}
	if heading >= 0 || restyled {
		_, attrs = b.doc.Classified(attrs)
	}
	if unlist {
		if attrs = attrs.Without(model.List, model.ListLevel); b.doc.ParagraphStyle(attrs).Attrs.Int(model.List) != 0 {
			return attrs.With(model.List.Int(0))
		}
	}
	return attrs
}

// listFields reads "list" or "sameListAs" into p, and reports whether the paragraphs are to leave their lists.
func (b *Batch) listFields(a *guest.Args, p *patch) (unlist bool, err error) {
	level := p.set.Int(model.ListLevel)
	switch {
	case a.Has("sameListAs") && !a.Has("list"):
		member := b.paragraphField(a, "sameListAs")
		if member == nil {
			return false, a.Err()
		}
		list, memberLevel, listed := b.doc.ListOf(member)
		if !listed {
			return false, invalid(`"sameListAs" must name a paragraph that is in a list`)
		}
		b.used[member.ID] = true
		p.set = model.NewAttrs(model.List.Int(list), model.ListLevel.Int(memberLevel)).With(p.set...)
	case a.Has("list"):
		kind := choiceField(a, "list", "bullet", "number", "none")
		if kind == "none" {
			return true, nil
		}
		p.set = p.set.With(model.List.Int(b.lib().List(kind == "bullet", level, 1)), model.ListLevel.Int(level))
	}
	return false, nil
}
