package markdown

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	_ "image/gif" // for the sizes of embedded pictures
	_ "image/jpeg"
	_ "image/png"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/docx"
	"github.com/crafthost/crafthost/packages/word/internal/limits"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

type inlineState struct {
	inTable, inNote bool
	escaped         bytes.Buffer
	escaper         *bufio.Writer
}

// tagMarks lists the HTML tags that are read as formatting, and written where Markdown has no other way.
var tagMarks = map[string]model.Type{
	"strong": model.BoldMark, "b": model.BoldMark, "em": model.ItalicMark, "i": model.ItalicMark, "u": model.UnderlineMark,
	"del": model.StrikeMark, "s": model.StrikeMark, "sub": model.SubscriptMark, "sup": model.SuperscriptMark, "mark": model.HighlightMark,
}

func (r *Reader) inlinesOf(parent ast.Node, marks model.Marks) []*model.Node {
	return model.Coalesce(r.inlines(nil, parent, marks))
}

func (r *Reader) inlines(nodes []*model.Node, parent ast.Node, marks model.Marks) []*model.Node {
	if r.enter() {
		tags := r.pairedTags(parent)
		outer := marks
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			switch tag, paired := tags[node]; {
			case !paired:
				nodes = r.inline(nodes, node, marks)
			case tag[0] != '/':
				marks = formatted(marks, tagMarks[tag])
			case !outer.Has(tagMarks[tag[1:]]):
				marks = marks.Without(tagMarks[tag[1:]])
			}
		}
	}
	r.depth--
	return nodes
}

// formatted adds a mark in the one way that a .docx file can hold it: sub- and superscript exclude each other, as do character styles.
func formatted(marks model.Marks, t model.Type) model.Marks {
	return marks.WithFormat(marks.Format().With(model.Marks{{Type: t}}.Format()...))
}

// pairedTags returns those of parent's children that open or close a pair of formatting tags, with the text between < and >.
func (r *Reader) pairedTags(parent ast.Node) map[ast.Node]string {
	var paired map[ast.Node]string
	var open map[string]ast.Node
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		raw, isHTML := node.(*ast.RawHTML)
		if !isHTML {
			continue
		}
		if paired == nil {
			paired, open = map[ast.Node]string{}, map[string]ast.Node{}
		}
		tag := r.tag(raw)
		if name, closes := strings.CutPrefix(tag, "/"); closes && open[name] != nil {
			paired[open[name]], paired[node], open[name] = name, tag, nil
		} else if _, known := tagMarks[tag]; known {
			open[tag] = node
		}
	}
	return paired
}

func (r *Reader) tag(raw *ast.RawHTML) string {
	return strings.ToLower(strings.Trim(string(raw.Segments.Value(r.source)), "<>"))
}

func appendText(nodes []*model.Node, text string, marks model.Marks) []*model.Node {
	if text == "" {
		return nodes
	}
	return append(nodes, &model.Node{Type: model.Text, Text: strings.ReplaceAll(text, "\n", " "), Marks: marks})
}

func (r *Reader) inline(nodes []*model.Node, node ast.Node, marks model.Marks) []*model.Node {
	switch node := node.(type) {
	case *ast.Text:
		if nodes = appendText(nodes, r.unescaped(node.Value(r.source)), marks); node.HardLineBreak() {
			return append(nodes, model.Inlines("\n", marks)...)
		} else if node.SoftLineBreak() {
			return appendText(nodes, " ", marks)
		}
		return nodes
	case *ast.CodeSpan:
		r.Library.Style(props.CodeStyle)
		return appendText(nodes, r.code(node), formatted(marks, model.CodeMark))
	case *ast.Emphasis:
		return r.inlines(nodes, node, marks.With([...]model.Type{1: model.ItalicMark, 2: model.BoldMark}[node.Level]))
	case *extended.Strikethrough:
		return r.inlines(nodes, node, marks.With(model.StrikeMark))
	case *ast.Link:
		address, count := r.unescaped(node.Destination), len(nodes)
		marks = r.linked(marks, address, r.unescaped(node.Title))
		if nodes = r.inlines(nodes, node, marks); len(nodes) == count && address != "" {
			r.Report.Note(abi.NoteDropped, "A link without text was left out")
		}
		return nodes
	case *ast.AutoLink:
		address := string(node.URL(r.source))
		if node.AutoLinkType == ast.AutoLinkEmail && model.Scheme(address) != "mailto" {
			address = "mailto:" + address
		}
		return appendText(nodes, string(node.Label(r.source)), r.linked(marks, address, ""))
	case *ast.Image:
		return r.picture(nodes, node, marks)
	case *ast.RawHTML:
		if strings.TrimRight(r.tag(node), " /") == "br" {
			return append(nodes, model.Inlines("\n", marks)...)
		}
		r.Report.Note(abi.NoteDiffers, htmlNote)
		return appendText(nodes, string(node.Segments.Value(r.source)), marks)
	case *extended.FootnoteLink:
		return r.footnote(nodes, r.footnotes[node.Index])
	}
	return r.inlines(nodes, node, marks)
}

func (r *Reader) code(span ast.Node) string {
	var code []byte
	for piece := span.FirstChild(); piece != nil; piece = piece.NextSibling() {
		code = append(code, piece.(*ast.Text).Value(r.source)...)
	}
	if r.inTable {
		return strings.ReplaceAll(string(code), `\|`, "|")
	}
	return string(code)
}

// unescaped resolves backslashes and entities. The library does so only on the way to HTML.
func (r *Reader) unescaped(source []byte) string {
	if bytes.IndexByte(source, '\\') < 0 && bytes.IndexByte(source, '&') < 0 {
		return string(source)
	}
	if r.escaped.Reset(); r.escaper == nil {
		r.escaper = bufio.NewWriter(&r.escaped)
	}
	html.DefaultWriter.Write(r.escaper, source)
	_ = r.escaper.Flush() // A bytes.Buffer cannot fail.
	return model.Scrub(ooxml.Unescape(r.escaped.String()))
}

func (r *Reader) linked(marks model.Marks, address, title string) model.Marks {
	if !model.SafeLink(address) {
		r.Report.Note(abi.NoteDropped, "A link that could run a program became plain text")
		return marks
	}
	if address == "" {
		return marks
	}
	return r.Library.Linked(marks, address, title)
}

func (r *Reader) picture(nodes []*model.Node, picture *ast.Image, marks model.Marks) []*model.Node {
	address, title := r.unescaped(picture.Destination), r.unescaped(picture.Title)
	if digits, found := strings.CutPrefix(address, objectScheme); found {
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(r.Objects) {
			return append(nodes, r.Objects[i].WithMarks(r.Objects[i].Marks))
		}
		r.Report.Note(abi.NoteDropped, "An object: address names no object of the paragraph that is being replaced")
	}
	var alt strings.Builder
	for _, inline := range r.inlines(nil, picture, nil) {
		alt.WriteString(inline.Text)
	}
	if model.Scheme(address) != "data" {
		r.Report.Note(abi.NoteDiffers, "A picture outside the file was not loaded, and became a link")
		if !marks.Has(model.LinkMark) {
			marks = r.linked(marks, address, title)
		}
		return appendText(nodes, cmp.Or(alt.String(), address), marks)
	}
	_, encoded, _ := strings.Cut(address, ";base64,")
	content, _ := base64.StdEncoding.DecodeString(encoded)
	config, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || r.Blobs == nil || config.Width == 0 {
		r.Report.Note(abi.NoteDropped, "An embedded picture was left out: only an imported file can bring one, as PNG, JPEG or GIF")
		return appendText(nodes, alt.String(), marks)
	}
	const pointsPerPixel, tallest = 0.75, limits.MaxPoints
	scale := min(pointsPerPixel, r.Library.TextWidth()/float64(config.Width), tallest/float64(config.Height))
	attrs := model.NewAttrs(model.Blob.Text(r.Blobs.Add(content)), model.MediaType.Text("image/"+format),
		model.Width.Number(docx.PointsOf(scale*float64(config.Width))), model.Height.Number(docx.PointsOf(scale*float64(config.Height))))
	return append(nodes, &model.Node{Type: model.Image, Attrs: attrs.WithText(model.Alt, alt.String()).WithText(model.Title, title), Marks: marks})
}

func (r *Reader) footnote(nodes []*model.Node, note *footnote) []*model.Node {
	if note.reference != nil {
		return append(nodes, note.reference.WithMarks(note.reference.Marks))
	}
	if r.inNote {
		r.Report.Note(abi.NoteDiffers, "A footnote inside a footnote became text in brackets")
		note.reference = &model.Node{Type: model.Text, Text: "[…]"}
		text := model.New(model.Doc).Holding(r.blocks(nil, note.definition, place{})...).PlainText()
		return appendText(nodes, " ["+text+"]", nil)
	}
	inTable := r.inTable
	r.inNote, r.inTable, note.reference = true, false, &model.Node{Type: model.Text, Text: "[…]"}
	story, marks := r.Library.Note(model.Footnote, r.blocks(nil, note.definition, place{}))
	r.inNote, r.inTable, story.ID = false, inTable, r.NewID()
	r.Notes, note.reference = append(r.Notes, story), model.New(model.NoteReference, model.Ref.Text(story.ID)).WithMarks(marks)
	return append(nodes, note.reference.WithMarks(marks))
}
