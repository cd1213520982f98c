package docx

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/limits"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// prepared returns the document as a file may hold it: without what deletions have left behind, and within Word's
// limits.
func prepared(d *model.Document, report *conversion.Report) (*model.Document, error) {
	fitter := limits.NewFitter(
		func(limit string) { report.Note(abi.NoteDiffers, limit+", so the file has the nearest that fits") },
		d.Root,
	)
	stranded, recorded, codec := strandedStories(d), model.FieldValues.Keys(d), props.NewCodec(d)
	return d.Rewritten(func(n *model.Node) *model.Node {
		switch {
		case n.Type == model.Text && len(n.Marks) == 0:
			return n
		case n.Type.Rule().Place == model.AmongStories && stranded[n.ID]:
			report.Note(abi.NoteDropped, "A "+n.Type.String()+" that nothing refers to was left out")
			return nil
		case n.Type.Allows(model.Ref) && stranded[n.Attrs.Text(model.Ref)]:
			return nil
		case (n.Type == model.ListExtra || n.Type == model.PartExtra) && lacksNamespace(d, n):
			report.Note(abi.NoteDropped, "An XML element that no word processor can read was left out")
			return nil
		case n.IsParagraph():
			n = withoutDeletedDefaults(codec, n, recorded)
			if inlines := model.WithoutEmptyLinks(n.Content); len(inlines) != len(n.Content) {
				n = n.WithContent(inlines)
			}
		}
		return fitter.Visit(n)
	})
}

func lacksNamespace(d *model.Document, extra *model.Node) (lacks bool) {
	if xml := extra.Attrs.Text(model.XML); !strings.HasPrefix(xml, "<w:") {
		props.NewCodec(d).Scan(xml, func(s props.Source) { lacks = s.Child(0) && s.Namespace() == ooxml.NoNamespace })
	}
	return lacks
}

// strandedStories returns the ids of those whose references were deleted.
func strandedStories(d *model.Document) map[string]bool {
	stranded := map[string]bool{}
	carriesMarks := sync.OnceValue(func() bool { return carriesCommentMarks(d) })
	anchored := func(story *model.Node) bool {
		return slices.ContainsFunc(
			d.Referrers(story.ID),
			func(n *model.Node) bool { return n.Type != model.Comment && !stranded[n.Story().ID] },
		)
	}
	for _, story := range d.Stories.Content { // Comments come after the notes that they may lie in.
		parent := d.Find(story.Attrs.Text(model.ReplyTo))
		switch {
		case story.Type != model.Comment: // A note keeps a number only if its file did not refer to it in the usual way.
			stranded[story.ID] = !anchored(story) && !story.Attrs.Has(model.Number) && !story.Attrs.Has(model.NoteType)
		case parent == nil:
			stranded[story.ID] = !anchored(story) && !slices.ContainsFunc(d.Referrers(story.ID), anchored) &&
				!carriesMarks()
		}
	}
	for again := true; again; { // A reply goes with its thread.
		again = false
		for _, story := range d.Stories.Content {
			if stranded[story.Attrs.Text(model.ReplyTo)] && !stranded[story.ID] {
				stranded[story.ID], again = true, true
			}
		}
	}
	return stranded
}

// carriesCommentMarks reports whether the mark of some comment lies in an equation or other carried XML.
func carriesCommentMarks(d *model.Document) bool {
	for node := range d.Root.All() {
		if strings.Contains(node.Attrs.Text(model.XML)+node.Attrs.Text(model.XMLCovered), "commentReference ") {
			return true
		}
	}
	return false
}

// WithoutStaleText takes out of a shape the copies of its text that Word keeps for older programs, which no edit
// reaches.
func WithoutStaleText(codec *props.Codec, shape *model.Node) string {
	return codec.Edit(shape.Attrs.Text(model.XML), func(e *ooxml.Editor) {
		e.SetAttributes(func(a ooxml.Attribute) (string, bool) {
			switch {
			case a.Name == "string" && e.Name() == "textpath" && len(shape.Content) == 1:
				return shape.PlainText(), true
			case a.Name == "alt" || a.Name == "descr":
				text, generated := strings.CutPrefix(a.Value, "Text Box: ")
				return a.Value, !generated ||
					strings.Contains(
						strings.Join(strings.Fields(shape.PlainText()), " "),
						strings.Join(strings.Fields(text), " "),
					)
			}
			return a.Value, a.Name != "gfxdata"
		})
	})
}

// withAlt takes out of a picture a second copy of its alt text or title that says something else.
func (w *writer) withAlt(shell string, picture model.Attrs) string {
	if !strings.Contains(shell, " descr=") && !strings.Contains(shell, " title=") {
		return shell
	}
	return w.library.Edit(shell, func(e *ooxml.Editor) {
		e.SetAttributes(func(a ooxml.Attribute) (string, bool) {
			stale := a.Name == "descr" && a.Value != picture.Text(model.Alt) ||
				a.Name == "title" && a.Value != picture.Text(model.Title)
			return a.Value, !stale || e.Name() != "cNvPr"
		})
	})
}

// partContent returns a carried part without its copies of what the document no longer has.
func (ex *exporter) partContent(part *model.Node) []byte {
	name := part.Attrs.Text(model.Name)
	content, changed := ex.data.Parts[name]
	if !changed {
		content = ex.blobs[part.Attrs.Text(model.Blob)]
	}
	var stale func(*ooxml.Editor) bool
	switch ex.kinds[name] {
	case "people":
		stale = func(e *ooxml.Editor) bool {
			return e.Name() == "person" && !ex.namesAuthor(e.AttributeIn(ooxml.OtherNamespace, "author"))
		}
	case "extended-properties", "extendedProperties": // Word lists the title, the headings and the links there.
		stale = func(e *ooxml.Editor) bool {
			return slices.Contains([]string{"TitlesOfParts", "HeadingPairs", "HLinks"}, e.Name())
		}
	case "custom-properties", "customProperties":
		stale = func(e *ooxml.Editor) bool {
			return e.Name() == "property" && ex.deleted[valueKey("DOCPROPERTY", e.Attribute("name"))]
		}
	case "settings":
		stale = func(e *ooxml.Editor) bool {
			name := e.AttributeIn(ooxml.Wordprocessing, "name")
			return e.Name() == "docVar" && ex.deleted[valueKey("DOCVARIABLE", name)]
		}
	default:
		return content
	}
	edited, err := ooxml.EditPart(name, content, func(e *ooxml.Editor) {
		if stale(e) {
			e.Drop()
		}
	})
	if err != nil { // It goes back as it came.
		return content
	}
	return edited
}

func (ex *exporter) namesAuthor(author string) bool {
	var w ooxml.XMLWriter
	attribute := w.Attribute("w:author", author).Buffer
	return slices.ContainsFunc(ex.written, func(part []byte) bool { return bytes.Contains(part, attribute) })
}

// styleAttrs gives styles what complex scripts need, if there is such text and the styles came from no word processor.
func (ex *exporter) styleAttrs(style *model.Node) model.Attrs {
	first := ex.doc.Styles.Content
	if ex.complexScripts && !ex.hasSettings() && len(first) > 0 && first[0].Type == model.Defaults &&
		!first[0].Attrs.Has(model.XML) {
		return ex.library.StyleForAllScripts(style.Type, style.Attrs)
	}
	return style.Attrs
}

func (ex *exporter) hasSettings() bool {
	return slices.ContainsFunc(
		ex.bySource[documentSource],
		func(r ooxml.Relationship) bool { return r.Kind() == "settings" },
	)
}

// scripted returns a paragraph's nodes with the directions and formats that Word needs for their scripts.
func (ex *exporter) scripted(paragraph *model.Node) []*model.Node {
	if !slices.ContainsFunc(paragraph.Content, func(n *model.Node) bool { return props.HoldsComplexScript(n.Text) }) {
		return paragraph.Content
	}
	ex.complexScripts = true
	return ex.library.Scripted(paragraph.Content, ex.library.DirectionOf(paragraph.Attrs), func(n *model.Node) bool {
		return n.Marks.Format().Text(model.Direction) != "rtl"
	})
}
