// Package plaintext reads and writes plain text, a paragraph to a line.
package plaintext

import (
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/textfile"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// MaxLines bounds a text or Markdown file. More paragraphs than this cannot fit in the native bytes.
const MaxLines = 500_000

// Decode returns a text file with newlines for line ends, and only characters that a document can hold but for form feeds.
func Decode(file []byte, encoding string, report *conversion.Report) (string, error) {
	if len(file) > abi.MaxNativeBytes {
		return "", abi.Refuse(abi.TooLarge, "the file is larger than the limit of %d MiB for text", abi.MaxNativeBytes>>20)
	}
	text, err := textfile.Decode(file, encoding)
	if err != nil {
		return "", err
	}
	pages := strings.Split(text, "\f")
	for i, page := range pages {
		if pages[i] = model.Scrub(page); !model.Storable(page, true) {
			report.Note(abi.NoteDiffers, "Control characters were replaced with U+FFFD")
		}
	}
	if text = strings.Join(pages, "\f"); strings.Count(text, "\n")+len(pages) > MaxLines {
		return "", abi.Refuse(abi.TooLarge, "the file has more than the limit of %d lines", MaxLines)
	}
	return text, nil
}

// Import makes a paragraph of each line, and a page break of each form feed.
func Import(file []byte, encoding string, report *conversion.Report) (*model.Document, error) {
	text, err := Decode(file, encoding, report)
	if err != nil {
		return nil, err
	}
	blank, err := props.Blank()
	if err != nil {
		return nil, err
	}
	var blocks []*model.Node
	for line := range strings.Lines(text) {
		paragraph := model.New(model.Paragraph)
		for i, piece := range strings.Split(strings.TrimSuffix(line, "\n"), "\f") {
			if i > 0 {
				paragraph.Holding(model.New(model.HardBreak, model.Break.Text("page")))
			}
			paragraph.Holding(model.Inlines(piece, nil)...)
		}
		blocks = append(blocks, paragraph)
	}
	return props.NewLibrary(blank).Fill(blocks, nil)
}

type writer struct {
	strings.Builder
	numbering *model.Numbering
	doc       *model.Document
	lineEnd   string // a space inside a table, whose rows are lines
	formatted bool
}

// Export writes the body and then the notes. Tabs separate the cells of a row.
func Export(d *model.Document, report *conversion.Report) []byte {
	d.ReportReading(report, false)
	w := writer{doc: d, numbering: d.Numbering(), lineEnd: "\n"}
	w.blocks(d.Body.Content)
	for i, note := range d.ReadableNotes() {
		if i == 0 {
			w.WriteString("\n")
		}
		w.WriteString(strings.TrimSpace(w.noteMark(note.ID)+" "+strings.TrimSpace(w.flat(note.Content))) + "\n")
	}
	if w.formatted {
		report.Note(abi.NoteDropped, "Formatting, pictures and the targets of links were left out")
	}
	return []byte(w.String())
}

func (w *writer) noteMark(id string) string {
	if label := w.numbering.NoteLabels[id]; label != "" {
		return "[" + label + "]"
	}
	return "" // Its mark is in the text.
}

func (w *writer) flat(blocks []*model.Node) string {
	inner := writer{doc: w.doc, numbering: w.numbering, lineEnd: " "}
	inner.blocks(blocks)
	w.formatted = w.formatted || inner.formatted
	return strings.TrimSuffix(strings.ReplaceAll(inner.String(), "\t", " "), " ")
}

func (w *writer) blocks(blocks []*model.Node) {
	for _, block := range blocks {
		switch {
		case w.doc.Omitted(block):
		case block.IsParagraph():
			w.paragraph(block)
			w.blocks(w.doc.TextBoxes(block))
		case block.Type == model.Row:
			w.row(block)
		case block.Attrs.Has(model.Content) || block.Attrs.Has(model.Alt):
			w.WriteString(strings.ReplaceAll(w.doc.Shown(block), "\n", w.lineEnd) + w.lineEnd)
		default:
			w.blocks(block.Content)
		}
	}
}

func (w *writer) row(row *model.Node) {
	layout, top := w.doc.Layout(row.Parent), row.Index()
	cells := make([]string, layout.Columns)
	for _, slot := range layout.Rows[top] {
		if slot.Top == top {
			cells[slot.Column] = w.flat(slot.Cell.Content)
		}
	}
	w.formatted = true
	w.WriteString(strings.Join(cells, "\t") + w.lineEnd)
}

func (w *writer) paragraph(paragraph *model.Node) {
	if item, listed := w.numbering.Items[paragraph]; listed && item.Label != "" {
		w.WriteString(strings.Repeat("  ", item.Level) + item.Label + item.Gap)
	}
	w.formatted = w.formatted || len(paragraph.Attrs) > 0
	for _, inline := range paragraph.Content {
		w.formatted = w.formatted || len(inline.Marks) > 0 || inline.Attrs.Has(model.Blob)
		switch {
		case !w.doc.Readable(inline):
		case inline.Attrs.Text(model.Break) == "page" && w.lineEnd == "\n":
			w.WriteString("\f")
		case inline.Type == model.HardBreak:
			w.WriteString(w.lineEnd)
		case inline.Type == model.NoteReference:
			w.WriteString(w.noteMark(inline.Attrs.Text(model.Ref)))
		case inline.Type == model.Text:
			w.WriteString(w.doc.Shown(inline))
		default:
			w.WriteString(strings.ReplaceAll(w.doc.Shown(inline), "\n", w.lineEnd))
		}
	}
	w.WriteString(w.lineEnd)
}
