package docx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

func (r *reader) add(node *model.Node, marks model.Marks) {
	node.Marks = marks
	r.inlines = append(r.inlines, node)
}

// inline reads one child of a paragraph, inside the link and tracked changes that enclosing holds.
func (r *reader) inline(enclosing model.Marks) {
	switch name := r.s.Local(); name {
	case "r":
		r.run(enclosing)
	case "proofErr":
	case "hyperlink":
		r.hyperlink(enclosing)
	case "ins", "moveTo":
		r.enclosed(enclosing.With(model.InsertionMark, r.revision(name == "moveTo")...), enclosing)
	case "del", "moveFrom":
		r.enclosed(enclosing.With(model.DeletionMark, r.revision(name == "moveFrom")...), enclosing)
	case "sdt", "smartTag", "customXml", "fldSimple", "dir", "bdo":
		r.wrappedInlines(enclosing)
	default:
		node := r.anchor(name)
		if node == nil {
			node = r.object(true)
			node.Attrs = node.Attrs.With(model.OutsideRun.Bool(true))
		}
		r.add(node, enclosing)
	}
}

func (r *reader) revision(moved bool) model.Attrs {
	attrs := r.textAttributes([]string{"author", "date", "id"}, model.Author, model.Date)
	if moved {
		return attrs.With(model.Move.Bool(true))
	}
	return attrs
}

// enclosed reads the children of a link or tracked change. One that has none is carried whole.
func (r *reader) enclosed(marks, outer model.Marks) {
	count := len(r.inlines)
	start, _ := r.s.Span()
	for depth := r.s.Depth(); r.s.Child(depth); {
		r.inline(marks)
	}
	if _, end := r.s.Span(); len(r.inlines) == count && r.s.Err() == nil {
		r.add(invisible(r.s.SelfContained(r.s.Input()[start:end])), outer)
	}
}

func invisible(xml string) *model.Node {
	return model.New(model.Marker, model.XML.Text(xml), model.OutsideRun.Bool(true))
}

func (r *reader) hyperlink(enclosing model.Marks) {
	attrs := r.textAttributes([]string{"anchor", "tooltip", "id", "history"}, model.Anchor, model.Title)
	if id, found := r.s.Lookup(ooxml.OfficeRelationships, "id"); found {
		if !r.relationships.ByID(id).External {
			r.wrappedInlines(enclosing)
			return
		}
		attrs, r.used[id] = attrs.With(model.Href.Text(model.Scrub(r.relationships.ByID(id).Target))), true
	}
	if enclosing.Has(model.LinkMark) {
		r.wrappedInlines(enclosing)
		return
	}
	r.enclosed(enclosing.With(model.LinkMark, attrs...), enclosing)
}

func (r *reader) wrappedInlines(enclosing model.Marks) {
	if r.wrappers == model.MaxWrappers {
		node := r.object(false)
		r.add(&model.Node{Type: model.Opaque, Attrs: node.Attrs.With(model.OutsideRun.Bool(true))}, enclosing)
		return
	}
	count := len(r.inlines)
	r.wrappers++
	shell, empty := r.wrapper(func() { r.inline(enclosing) })
	r.wrappers--
	if len(r.inlines) == count {
		r.add(invisible(empty), enclosing)
		return
	}
	attrs := model.NewAttrs(model.Depth.Int(r.wrappers), model.XML.Text(props.Sealed(shell, r.inlines[count:])))
	if count > 0 { // Two equal wrappers side by side must stay two.
		for _, mark := range r.inlines[count-1].Marks {
			if mark.Type == model.WrapperMark && mark.Attrs.Equal(attrs) && count > r.paragraphStart {
				attrs = attrs.With(model.Copy.Int(1))
			}
		}
	}
	for _, node := range r.inlines[count:] {
		node.Marks = node.Marks.With(model.WrapperMark, attrs...)
	}
}

// anchor reads the start or end of a range, or returns nil for any other element.
func (r *reader) anchor(name string) *model.Node {
	switch name {
	case "bookmarkStart", "bookmarkEnd":
		number, err := strconv.Atoi(r.attribute("id"))
		if err != nil || !model.Number.Int(number).Valid() {
			return invisible(r.s.Carry())
		}
		if name == "bookmarkEnd" {
			return r.node(model.BookmarkEnd, r.textAttributes([]string{"id"}).With(model.Number.Int(number)))
		}
		attrs := model.NewAttrs(model.Name.Text(""), model.Number.Int(number))
		return r.node(model.BookmarkStart, attrs.With(r.textAttributes([]string{"name", "id"}, model.Name)...))
	case "commentRangeStart":
		return r.reference(model.CommentStart, model.Comment)
	case "commentRangeEnd":
		return r.reference(model.CommentEnd, model.Comment)
	}
	if strings.HasSuffix(name, "RangeStart") || strings.HasSuffix(name, "RangeEnd") || name == "permStart" || name == "permEnd" {
		return invisible(r.s.Carry())
	}
	return nil
}

func (r *reader) reference(t, storyType model.Type) *model.Node {
	node := r.node(t, r.textAttributes([]string{"id"}))
	r.pointers = append(r.pointers, pointer{node, model.Ref, storyKey{storyType, r.attribute("id")}})
	return node
}

func (r *reader) run(enclosing model.Marks) {
	s, marks := r.s, enclosing
	for depth := s.Depth(); s.Child(depth); {
		switch name := s.Local(); name {
		case "rPr":
			formatting := once(r, r.knownRuns, "</w:rPr>", func() (model.Marks, bool) {
				return model.Marks{}.WithFormat(props.ReadRun(s, r.properties)), true
			})
			if marks = formatting; len(enclosing) > 0 {
				marks = slices.Concat(enclosing, formatting)
			}
		case "t", "delText":
			r.text(name, marks)
		case "tab":
			r.addText("\t", marks)
		case "lastRenderedPageBreak":
		default:
			r.add(r.runObject(name), marks)
		}
	}
}

// usualTextElement returns the element that Word keeps text in, under these marks.
func usualTextElement(marks model.Marks) string {
	if deletion, deleted := marks.Get(model.DeletionMark); deleted && !deletion.Bool(model.Move) {
		return "delText"
	}
	return "t"
}

func (r *reader) text(element string, marks model.Marks) {
	if element != usualTextElement(marks) {
		deletion, deleted := marks.Get(model.DeletionMark)
		if !deleted {
			r.add(model.New(model.Marker, model.XML.Text(r.s.Carry())), marks)
			return
		}
		marks = marks.With(model.DeletionMark, deletion.With(model.TextElement.Text(element))...)
	}
	preserve := r.preserveSpace || r.s.AttributeCount() > 0 && r.s.AttributeIn(ooxml.XML, "space") == "preserve"
	text := r.s.Text()
	if !preserve && text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
		text = strings.Trim(text, " \t\r\n")
	}
	if !model.Storable(text, false) {
		text = strings.ReplaceAll(model.Scrub(text), "\n", " ")
	}
	if text != "" {
		r.addText(text, marks)
	}
}

func (r *reader) addText(text string, marks model.Marks) {
	node := r.node(model.Text, nil)
	node.Text = text
	r.add(node, marks)
}

func (r *reader) runObject(name string) *model.Node {
	switch name {
	case "br", "cr":
		attrs := r.textAttributes([]string{"type"})
		if kind := model.Break.Text(r.attribute("type")); kind.Valid() {
			attrs = attrs.With(kind)
		}
		return r.node(model.HardBreak, attrs)
	case "fldChar":
		if role := model.Field.Text(r.attribute("fldCharType")); role.Valid() {
			attrs := r.textAttributes([]string{"fldCharType"}).With(role)
			depth := r.s.Depth()
			return r.node(model.FieldBoundary, attrs.WithText(model.XML, r.carryRest(depth, r.s.Child(depth))))
		}
	case "instrText", "delInstrText":
		return model.New(model.FieldCode, model.Content.Text(model.Scrub(r.s.Text())))
	case "footnoteReference":
		return r.reference(model.NoteReference, model.Footnote)
	case "endnoteReference":
		return r.reference(model.NoteReference, model.Endnote)
	case "commentReference":
		return r.reference(model.CommentReference, model.Comment)
	case "footnoteRef", "endnoteRef", "annotationRef", "separator", "continuationSeparator", "softHyphen":
		return model.New(model.Marker, model.XML.Text(r.s.Carry()))
	}
	return r.object(true)
}

// carryRest returns the children of the open element at a depth, from the current one on if there is one.
func (r *reader) carryRest(depth int, more bool) string {
	var xml strings.Builder
	for ; more; more = r.s.Child(depth) {
		xml.WriteString(r.s.Carry())
	}
	return xml.String()
}
