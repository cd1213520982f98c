package docx

import (
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

// survey is what one pass over a drawing, an equation or an unknown element finds.
type survey struct {
	label, alt, title string
	textPart          string   // the relationship id of a part that holds its text
	pictures          []string // the relationship id of each, or "" for one that is only linked
	width, height     string
	pictureEdits      []replacement
	boxes             []*model.Node
	boxEdits          []replacement
	// fallbackDepth is that of the open mc:Fallback, whose text boxes repeat those from nextBox on.
	fallbackDepth, nextBox int
}

// replacement stands in for a span of the part.
type replacement struct {
	from, to int
	xml      string
}

// object reads an element that has no plain meaning: as a picture, as a shape with text boxes if that is allowed, or else as opaque.
func (r *reader) object(interpret bool) *model.Node {
	s := r.s
	start, _ := s.Span()
	found := survey{label: labelOf(s.Namespace(), s.Name())}
	isDrawing := s.Local() == "drawing"
	found.textPart = textPartOf(s.Scanner)
	for depth := s.Depth(); s.Descendant(depth); {
		r.surveyElement(&found, interpret)
	}
	if s.Err() != nil {
		return model.New(model.Opaque)
	}
	_, end := s.Span()
	edited := func(edits []replacement) string { return s.SelfContained(replaced(s.Input(), start, end, edits)) }
	if len(found.boxes) > 0 {
		return model.New(model.Shape, model.XML.Text(edited(found.boxEdits))).Holding(found.boxes...)
	}
	var picture model.Attrs
	if len(found.pictures) == 1 {
		picture = r.picture(found.pictures[0])
	}
	if size, ok := found.size(); ok && interpret && isDrawing && picture != nil && found.label == "picture" {
		r.used[found.pictures[0]] = true
		attrs := picture.With(size...).WithText(model.Alt, found.alt).WithText(model.Title, found.title)
		if shell := edited(found.pictureEdits); shell != plainPicture(r.doc.Strict) {
			attrs = attrs.With(model.XML.Text(shell))
		}
		return r.node(model.Image, attrs)
	}
	if found.label != "" && picture == nil {
		r.file.Note(abi.NoteUnsupported,
			"An object ("+found.label+") shows only its text here, and cannot be edited; it is kept, and written back to .docx")
	}
	attrs := picture.With(model.XML.Text(edited(nil))).WithText(model.Label, found.label)
	return r.node(model.Opaque, attrs.WithText(model.Content, r.partText(found.textPart)))
}

func labelOf(space ooxml.Namespace, name string) string {
	switch {
	case space == ooxml.Math:
		return "equation"
	case name == "drawing" || name == "pict":
		return "drawing"
	case name == "object":
		return "embedded object"
	case name == "altChunk" || name == "subDoc":
		return "embedded document"
	}
	return ""
}

func replaced(input string, start, end int, edits []replacement) string {
	var xml strings.Builder
	for _, edit := range edits {
		xml.WriteString(input[start:edit.from])
		xml.WriteString(edit.xml)
		start = edit.to
	}
	return xml.String() + input[start:end]
}

func (r *reader) surveyElement(found *survey, interpret bool) {
	s := r.s
	if s.Depth() <= found.fallbackDepth {
		found.fallbackDepth = 0
	}
	space, name := s.Namespace(), s.Name()
	switch {
	case interpret && s.Local() == "txbxContent":
		r.textBox(found)
	case found.fallbackDepth > 0:
	case space == ooxml.MarkupCompatibility && name == "Choice":
		found.nextBox = len(found.boxes)
	case space == ooxml.MarkupCompatibility && name == "Fallback":
		found.fallbackDepth = s.Depth()
	case textPartOf(s.Scanner) != "":
		found.textPart = textPartOf(s.Scanner)
	case space == ooxml.Drawing || space == ooxml.WordprocessingDrawing || space == ooxml.VML:
		r.surveyDrawing(found, name)
	case found.label == "":
		found.label = labelOf(space, name)
	}
}

func (r *reader) surveyDrawing(found *survey, name string) {
	s := r.s
	switch name {
	case "graphicData":
		if kind := path.Base(s.Attribute("uri")); kind == "picture" || kind == "chart" || kind == "diagram" {
			found.label = kind
		}
	case "imagedata":
		found.pictures = append(found.pictures, s.AttributeIn(ooxml.OfficeRelationships, "id"))
	case "blip":
		found.pictures = append(found.pictures, s.AttributeIn(ooxml.OfficeRelationships, "embed"))
		r.retag(found, map[string]string{"embed": pictureHole})
	case "docPr":
		found.alt, found.title = model.Scrub(s.Attribute("descr")), model.Scrub(s.Attribute("title"))
		r.retag(found, map[string]string{"id": identityHole, "descr": "", "title": ""})
	case "extent", "ext":
		if name == "extent" {
			found.width, found.height = s.Attribute("cx"), s.Attribute("cy")
		}
		if found.width != "" && found.width == s.Attribute("cx") && found.height == s.Attribute("cy") {
			r.retag(found, map[string]string{"cx": widthHole, "cy": heightHole})
		}
	}
}

// retag notes how the latest start tag reads with holes in place of some attributes, should the object be a picture.
func (r *reader) retag(found *survey, holes map[string]string) {
	from, to := r.s.Span()
	tag := r.s.Input()[from:to]
	xml := tag[:strings.IndexAny(tag, " \t\r\n/>")]
	for i := range r.s.AttributeCount() {
		a := r.s.AttributeAt(i)
		if hole, replace := holes[a.Name]; replace && !a.IsBinding() {
			xml += hole
		} else {
			xml += " " + a.Raw
		}
	}
	if strings.HasSuffix(tag, "/>") {
		xml += "/"
	}
	found.pictureEdits = append(found.pictureEdits, replacement{from, to, xml + ">"})
}

// emuPerPoint converts DrawingML's unit. Five decimals of a point keep every whole number of them.
const emuPerPoint = 12_700

func (found *survey) size() (size model.Attrs, ok bool) {
	for key, text := range map[model.Key]string{model.Width: found.width, model.Height: found.height} {
		emu, err := strconv.ParseUint(text, 10, 40)
		attr := key.Number(PointsOf(float64(emu) / emuPerPoint))
		if err != nil || !attr.Valid() {
			return nil, false
		}
		size = size.With(attr)
	}
	return size, true
}

// PointsOf rounds a picture's width or height to one that a .docx file keeps.
func PointsOf(points float64) float64 {
	return math.Round(math.Round(points*emuPerPoint)/emuPerPoint*1e5) / 1e5
}

// picture returns the blob and media type behind a relationship, or nil if the file does not hold it.
func (r *reader) picture(id string) model.Attrs {
	related := r.relationships.ByID(id)
	if related.External || !r.file.Has(related.Target) {
		return nil
	}
	hash, err := r.file.Blob(related.Target)
	if err != nil {
		r.s.Abort(err)
		return nil
	}
	mediaType := model.Scrub(r.file.ContentType(related.Target))
	if named := mediaTypeOf(related.Target); extensionOf(mediaType) == unknownExtension && (named != unknownMediaType || mediaType == "") {
		mediaType = named // Producers also write types such as image/jpg.
	}
	return model.NewAttrs(model.Blob.Text(hash), model.MediaType.Text(mediaType))
}

// textBox reads a w:txbxContent. Word writes each twice, the second time for old readers, so both holes take one box.
func (r *reader) textBox(found *survey) {
	s := r.s
	start, from := s.Span()
	if strings.HasSuffix(s.Input()[start:from], "/>") {
		return
	}
	index := len(found.boxes)
	if found.fallbackDepth > 0 && found.nextBox < index {
		index = found.nextBox
		found.nextBox++
		for depth := s.Depth(); s.Descendant(depth); {
			for _, a := range relationshipAttributes(s.Scanner) {
				r.used[a.Value] = true
			}
		}
	} else {
		box := &model.Node{Type: model.TextBox}
		box.ID, box.Content = r.boxBlocks()
		if found.boxes = append(found.boxes, box); found.fallbackDepth > 0 {
			found.nextBox = len(found.boxes)
		}
	}
	to, _ := s.Span()
	found.boxEdits = append(found.boxEdits, replacement{from, to, model.TextBoxHole(index)})
}

// boxBlocks reads a text box's blocks, and its id from the comment that an earlier export put first.
func (r *reader) boxBlocks() (id string, blocks []*model.Node) {
	_, from := r.s.Span()
	rest := r.s.Input()[from:]
	if rest, found := strings.CutPrefix(rest[:min(len(rest), 2*model.MaxIDBytes)], boxOpening); found {
		if id, _, _ = strings.Cut(rest, idClosing); !model.ValidID(id) {
			id = ""
		}
	}
	return id, r.storyBlocks()
}

const boxOpening = "<!--box "
