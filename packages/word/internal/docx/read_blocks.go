package docx

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// storyBlocks reads the children of a header, note, comment or text box.
func (r *reader) storyBlocks() []*model.Node {
	outer := r.flow
	r.flow = flow{}
	blocks := r.finished(r.blocks(nil))
	outer.lastParaID = r.lastParaID
	r.flow = outer
	return blocks
}

// finished gives a story the paragraph that it must have, and places the anchors that still wait for one.
func (r *reader) finished(blocks []*model.Node) []*model.Node {
	if len(blocks) == 0 || r.last == nil && len(r.waiting) > 0 {
		r.last = model.New(model.Paragraph)
		blocks = append(blocks, r.last)
	}
	if len(r.waiting) > 0 {
		r.last.Holding(r.waiting...)
	}
	return blocks
}

// blocks appends the remaining children of the open element.
func (r *reader) blocks(blocks []*model.Node) []*model.Node {
	for depth := r.s.Depth(); r.s.Child(depth); {
		blocks = r.block(blocks)
	}
	return blocks
}

func (r *reader) block(blocks []*model.Node) []*model.Node {
	if r.depth++; r.depth > model.MaxDepth {
		r.s.Abort(model.ErrTooDeep)
	}
	switch name := r.s.Local(); {
	case name == "p":
		blocks = r.paragraph(blocks)
	case name == "tbl":
		blocks = append(blocks, r.table())
	case name == "sdt" || name == "customXml":
		blocks = append(blocks, r.contentControl())
	case name == "sectPr":
		r.bodySection = r.section()
		blocks = append(blocks, r.bodySection)
	case !r.strayAnchor():
		id := r.ownID()
		object := r.object(false)
		blocks = append(blocks, opaqueBlock(id, object.Attrs.Only(model.XML, model.Label, model.Content)))
	}
	r.depth--
	return blocks
}

// ownID returns the id that an earlier export wrote before carried XML, which can take no attribute.
func (r *reader) ownID() string {
	start, _ := r.s.Span()
	before, found := strings.CutSuffix(r.s.Input()[max(start-model.MaxIDBytes-len(idOpening+idClosing), 0):start], idClosing)
	if i := strings.LastIndex(before, idOpening); found && i >= 0 && model.ValidID(before[i+len(idOpening):]) {
		return before[i+len(idOpening):]
	}
	return ""
}

// The comment around an id that ownID reads.
const idOpening, idClosing = "<!--id ", " -->"

func opaqueBlock(id string, attrs model.Attrs) *model.Node {
	return &model.Node{Type: model.OpaqueBlock, ID: id, Attrs: attrs}
}

func (r *reader) contentControl() *model.Node {
	id := r.ownID()
	var blocks []*model.Node
	shell, empty := r.wrapper(func() { blocks = r.block(blocks) })
	if len(blocks) == 0 {
		return opaqueBlock(id, model.NewAttrs(model.XML.Text(empty)))
	}
	return &model.Node{Type: model.ContentControl, ID: id, Attrs: model.NewAttrs(model.XML.Text(props.Sealed(shell, blocks))), Content: blocks}
}

// strayAnchor moves a bookmark or the like from between blocks, rows or cells into the nearest paragraph.
func (r *reader) strayAnchor() bool {
	name := r.s.Local()
	if name == "proofErr" {
		return true
	}
	anchor := r.anchor(name)
	if anchor == nil {
		return false
	}
	if strings.HasSuffix(name, "End") && r.last != nil && len(r.waiting) == 0 {
		r.last.Holding(anchor)
	} else {
		r.waiting = append(r.waiting, anchor)
	}
	return true
}

// wrapper reads a content control, smart tag or the like, and calls child on each element that it wraps.
// It returns the wrapper's XML with a hole in place of those, and the same XML without the hole.
func (r *reader) wrapper(child func()) (shell, empty string) {
	s := r.s
	start, from := s.Span()
	to, isControl := -1, s.Name() == "sdt"
	for depth := s.Depth(); s.Child(depth); {
		switch name := s.Local(); {
		case isControl && name == "sdtContent":
			if to < 0 {
				_, from = s.Span()
			}
			for s.Child(depth + 1) {
				child()
			}
			to, _ = s.Span()
		case isControl || to < 0 && (strings.HasSuffix(name, "Pr") && name != "sectPr" || name == "fldData"):
			if s.Skip(); to < 0 {
				_, from = s.Span()
			}
		default:
			if child(); s.Depth() > depth {
				s.Skip()
			}
			_, to = s.Span()
		}
	}
	if s.Err() != nil {
		return "", ""
	}
	_, end := s.Span()
	opening, closing := s.Input()[start:from], s.Input()[max(from, to):end]
	return s.SelfContained(opening + model.ContentHole + closing), s.SelfContained(opening + closing)
}

func (r *reader) paragraph(blocks []*model.Node) []*model.Node {
	s := r.s
	paragraph := r.node(model.Paragraph, nil)
	var section *model.Node
	var own model.Attrs
	var paraID string
	var filler bool
	if s.AttributeCount() > 0 {
		paragraph.ID, paraID, filler = r.identity()
		own = own.WithText(model.XMLAttributes, s.OtherAttributes()).WithText(model.Language, model.Scrub(s.AttributeIn(ooxml.OtherNamespace, "language")))
	}
	start := len(r.inlines)
	r.paragraphStart, r.inlines, r.waiting = start, append(r.inlines, r.waiting...), nil
	for depth := s.Depth(); s.Child(depth); {
		if s.Local() != "pPr" {
			r.inline(nil)
		} else if attrs := r.paragraphProperties(&section); paragraph.Attrs == nil {
			paragraph.Attrs = attrs
		} else {
			paragraph.Attrs = paragraph.Attrs.With(attrs...).WithText(model.XML, paragraph.Attrs.Text(model.XML)+attrs.Text(model.XML))
		}
	}
	paragraph.Attrs = paragraph.Attrs.With(own...)
	paragraph.Content = slices.Clone(model.Coalesce(r.inlines[start:]))
	r.inlines, r.lastParaID = r.inlines[:start], paraID
	if !filler || len(paragraph.Content) > 0 {
		blocks, r.last = append(blocks, paragraph), paragraph
	}
	if section != nil {
		blocks = append(blocks, section)
	}
	return blocks
}

// longestKnown bounds the search for the end of properties that may have been seen before.
const longestKnown = 2048

// upcoming returns the text from the current start tag to the first such end tag, or "".
func (r *reader) upcoming(endTag string) string {
	start, _ := r.s.Span()
	rest := r.s.Input()[start:]
	if r.s.BindingCount() == r.rootBindings {
		if i := strings.Index(rest[:min(len(rest), longestKnown)], endTag); i >= 0 {
			return rest[:i+len(endTag)]
		}
	}
	return ""
}

// once reads properties, or skips them if the same bytes have been read before. Most repeat all through a document.
func once[T any](r *reader, known map[string]T, endTag string, read func() (value T, reusable bool)) T {
	xml := r.upcoming(endTag)
	if value, found := known[xml]; found {
		r.s.SkipKnown(len(xml))
		return value
	}
	start, _ := r.s.Span()
	value, reusable := read()
	if _, end := r.s.Span(); reusable && end-start == len(xml) && xml != "" {
		known[xml] = value
	}
	return value
}

func (r *reader) paragraphProperties(section **model.Node) model.Attrs {
	return once(r, r.knownBlocks, "</w:pPr>", func() (model.Attrs, bool) {
		reading := props.Paragraph.Begin(r.s)
		for depth := r.s.Depth(); r.s.Child(depth); {
			if r.s.Local() == "sectPr" {
				*section = r.section()
			} else {
				reading.Child(r.s)
			}
		}
		return reading.Attrs(), *section == nil
	})
}

// sectionStories lists the attributes of a section that name a header or footer.
var sectionStories = [...]struct {
	key           model.Key
	element, kind string
}{
	{model.DefaultHeader, "headerReference", "default"}, {model.FirstHeader, "headerReference", "first"}, {model.EvenHeader, "headerReference", "even"},
	{model.DefaultFooter, "footerReference", "default"}, {model.FirstFooter, "footerReference", "first"}, {model.EvenFooter, "footerReference", "even"},
}

func (r *reader) section() *model.Node {
	section := model.New(model.Section)
	section.ID, _, _ = r.identity()
	others := r.s.OtherAttributes()
	reading := props.Section.Begin(r.s)
	for depth := r.s.Depth(); r.s.Child(depth); {
		name := r.s.Local()
		if !strings.HasSuffix(name, "erReference") {
			reading.Child(r.s)
			continue
		}
		kind := r.attribute("type")
		if kind != "first" && kind != "even" {
			kind = "default"
		}
		for _, slot := range sectionStories {
			if slot.element == name && slot.kind == kind {
				related := r.relationships.ByID(r.s.AttributeIn(ooxml.OfficeRelationships, "id"))
				story := storyKey{model.Header, related.Target}
				if slot.key >= model.DefaultFooter {
					story.storyType = model.Footer
				}
				r.pointers = append(r.pointers, pointer{section, slot.key, story})
			}
		}
	}
	section.Attrs = reading.Attrs().WithText(model.XMLAttributes, others)
	return section
}
