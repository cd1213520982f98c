package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/numeral"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// writer writes the blocks of one story.
type writer struct {
	inlineWriter
	out bytes.Buffer
	// open holds the list items that later blocks may belong to, outermost first.
	open           []openItem
	listed, quoted bool // what the last block was
}

type openItem struct {
	model.Item
	marker        string
	quoted, empty bool
}

// Export writes the body and its notes. With nil for blobs, it leaves pictures out.
func Export(d *model.Document, blobs guest.Blobs, report *conversion.Report) ([]byte, error) {
	if blobs != nil {
		if err := blobs.Require(model.RasterBlobs(d)); err != nil {
			return nil, err
		}
	}
	d.ReportReading(report, false)
	w := writer{inlineWriter: inlineWriter{doc: d, blobs: blobs, report: report, noteKeys: noteKeys(d)}}
	w.out = *bytes.NewBuffer(model.EmbeddingBuffer(blobs))
	w.blocks(d.Body.Content)
	for _, note := range d.ReadableNotes() {
		inner := writer{inlineWriter: w.inlineWriter}
		inner.blocks(note.Content)
		text := indented(strings.TrimSuffix(inner.out.String(), "\n"), "    ")
		w.out.WriteString("\n[^" + w.noteKeys[note.ID] + "]: " + text + "\n")
	}
	for node := range d.Body.All() {
		if len(node.Marks.Format().Only(model.Font, model.Size, model.Color)) > 0 || node.IsParagraph() && node.Attrs.Has(model.Align) && node.Parent.Type != model.Cell {
			report.Note(abi.NoteDropped, "Fonts, colours and layout were left out")
			break
		}
	}
	return w.out.Bytes(), nil
}

// noteKeys names each note by its label. Word's labels may repeat or be missing, and Markdown's may not.
func noteKeys(d *model.Document) map[string]string {
	keys, taken := map[string]string{}, map[string]bool{"": true}
	for i, note := range d.ReadableNotes() {
		key := strings.ReplaceAll(d.Numbering().NoteLabels[note.ID], " ", "")
		if taken[strings.ToLower(key)] {
			key += "_" + strconv.Itoa(i+1)
		}
		keys[note.ID], taken[strings.ToLower(key)] = key, true
	}
	return keys
}

// Paragraph writes some of a paragraph's inline nodes by themselves, for a query. Each object is a picture
// with the address object:N, which stands for the same object when the paragraph is replaced.
func Paragraph(d *model.Document, paragraph *model.Node, inlines []*model.Node) string {
	w := writer{inlineWriter: inlineWriter{doc: d, report: &conversion.Report{}, objects: map[*model.Node]int{}}}
	for i, object := range Objects(paragraph) {
		w.objects[object] = i
	}
	w.paragraph(paragraph, inlines)
	return strings.TrimSuffix(w.out.String(), "\n")
}

// Objects returns the pictures, note references and other objects of a paragraph.
func Objects(paragraph *model.Node) (objects []*model.Node) {
	for _, inline := range paragraph.Content {
		isText := inline.Type == model.Text || inline.Type == model.HardBreak || inline.Type == model.FieldBoundary
		if !isText && !inline.IsSymbol() && inline.Characters() != "" {
			objects = append(objects, inline)
		}
	}
	return objects
}

const objectScheme = "object:"

func (w *writer) blocks(blocks []*model.Node) {
	for _, block := range blocks {
		switch {
		case w.doc.Omitted(block):
		case block.IsParagraph():
			w.paragraph(block, block.Content)
			w.blocks(w.doc.TextBoxes(block))
		case block.Type == model.Table:
			w.open = nil
			w.emit(w.table(block), "", false, false)
		case block.Type == model.OpaqueBlock:
			for _, line := range w.objectLines(block) {
				w.open = nil
				w.emit(escapeStart(line), "", false, false)
			}
		default:
			w.blocks(block.Content)
		}
	}
}

func (w *writer) objectLines(block *model.Node) (lines []string) {
	for line := range strings.Lines(w.doc.Shown(block)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, escape(line))
		}
	}
	return lines
}

// hasMarker reports whether a list of Markdown's says what an item's label does, or gives that label when imported.
func hasMarker(item model.Item) bool {
	number, format := strconv.Itoa(item.Value), [...]string{"decimal", "lowerLetter", "lowerRoman"}[item.Level%3]
	return item.Bullet || item.Label == number+"." || item.Label == number+")" ||
		item.Label == numeral.Format(item.Value, format)+"."
}

func (w *writer) paragraph(paragraph *model.Node, inlines []*model.Node) {
	role := w.doc.ParagraphStyle(paragraph.Attrs).Role
	item, listed := w.doc.ItemOf(paragraph)
	level := min(paragraph.Attrs.Int(model.Level), 6)
	if role == model.TitleRole {
		level = 1
	}
	var text string
	switch {
	case level > 0:
		if text = w.inlines(inlines, false); listed && !item.Bullet && w.objects == nil {
			text = strings.TrimSpace(escape(item.Label) + item.Gap + text)
		}
		text, listed = strings.TrimSpace(strings.Repeat("#", level)+" "+text), listed && item.Bullet
	case role == model.CodeRole && len(Objects(paragraph)) == 0:
		text = fenced(w.readableText(inlines), paragraph.Attrs.Text(model.Language))
	default:
		if text = w.inlines(inlines, true); text == "" && role == model.RuleRole {
			text = "___"
		}
	}
	if listed && w.objects == nil && (!hasMarker(item) || item.Bullet && !item.PlainBullet()) {
		gap := item.Gap
		if role == model.CodeRole {
			gap = "\n"
		}
		text = strings.TrimSpace(escapeStart(escape(item.Label)) + gap + text)
	}
	switch {
	case listed && w.objects == nil && !hasMarker(item):
		w.open = w.open[:min(len(w.open), item.Level)]
		w.emit(text, "", false, role == model.QuoteRole)
	case listed:
		w.item(item, text, role == model.QuoteRole)
	case text != "":
		w.open = w.open[:min(len(w.open), max(paragraph.Attrs.Int(model.Indent), 0)/props.ListIndent)]
		w.emit(text, "", false, role == model.QuoteRole)
	}
}

func (w *writer) readableText(inlines []*model.Node) string {
	var text strings.Builder
	for _, inline := range inlines {
		if w.doc.Readable(inline) {
			text.WriteString(inline.Characters())
		}
	}
	return text.String()
}

func fenced(code, language string) string {
	fence := strings.Repeat("`", max(longestBackticks(code)+1, 3))
	if strings.ContainsAny(language, "` \t\r\n") {
		language = ""
	}
	return fence + escape(language) + "\n" + code + "\n" + fence
}

func longestBackticks(text string) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func (w *writer) item(item model.Item, text string, quoted bool) {
	var sibling openItem
	for len(w.open) > 0 && w.open[len(w.open)-1].Level >= item.Level {
		sibling, w.open = w.open[len(w.open)-1], w.open[:len(w.open)-1]
	}
	marker := "- "
	if !item.Bullet {
		// Only a change of delimiter starts the count again.
		delimiter, counting := ". ", sibling.marker != "" && !sibling.Bullet
		if counting && strings.HasSuffix(sibling.marker, ") ") == (item.Value == sibling.Value+1) {
			delimiter = ") "
		}
		marker = strconv.Itoa(min(item.Value, 999_999_999)) + delimiter
	}
	// A list can start right under a paragraph only with text, and with a bullet or a 1.
	continues := sibling.marker != "" && sibling.marker[len(sibling.marker)-2] == marker[len(marker)-2]
	starts := len(w.open) > 0 && (w.open[len(w.open)-1].empty || text != "" && (item.Bullet || item.Value == 1))
	w.emit(text, marker, w.listed && quoted == w.quoted && (continues || starts), quoted)
	w.open, w.listed = append(w.open, openItem{item, marker, quoted, text == ""}), true
}

// emit writes a block inside the open list items. Tight leaves out the empty line before it.
func (w *writer) emit(text, marker string, tight, quoted bool) {
	prefix, quote := "", ""
	if quoted {
		quote = "> "
	}
	for i, item := range w.open {
		if item.quoted && !quoted || item.empty && marker == "" { // The block cannot belong to this item.
			w.open = w.open[:i]
			break
		}
		if item.quoted {
			prefix, quote = prefix+quote, ""
		}
		prefix += strings.Repeat(" ", len(item.marker))
	}
	prefix += quote
	if w.out.Len() > 0 && !tight {
		if quoted && w.quoted {
			w.out.WriteString(prefix[:strings.IndexByte(prefix, '>')+1])
		}
		w.out.WriteString("\n")
	}
	w.out.WriteString(strings.TrimRight(prefix+marker+indented(text, prefix+strings.Repeat(" ", len(marker))), " ") + "\n")
	w.listed, w.quoted = false, quoted
}

func indented(text, prefix string) string { return strings.ReplaceAll(text, "\n", "\n"+prefix) }

var delimiters = map[string]string{"": "---", "justify": "---", "start": ":--", "center": ":-:", "end": "--:"}

func (w *writer) table(table *model.Node) string {
	layout := w.doc.Layout(table)
	var lines []string
	for top, slots := range layout.Rows {
		if table.Content[top].Withdrawn() {
			continue
		}
		cells, rule := make([]string, max(layout.Columns, 1)), make([]string, max(layout.Columns, 1))
		for i := range rule {
			rule[i] = delimiters[""]
		}
		w.inHeader = lines == nil
		for _, slot := range slots {
			if slot.Top == top {
				cells[slot.Column], rule[slot.Column] = w.cell(slot.Cell), delimiters[slot.Cell.Content[0].Attrs.Text(model.Align)]
			}
		}
		if lines = append(lines, "| "+strings.Join(cells, " | ")+" |"); w.inHeader {
			lines = append(lines, "| "+strings.Join(rule, " | ")+" |")
		}
	}
	w.inHeader = false
	return strings.Join(lines, "\n")
}

func (w *writer) cell(cell *model.Node) string {
	if cell.Span(model.Colspan)*cell.Span(model.Rowspan) > 1 {
		w.report.Note(abi.NoteDiffers, "A merged cell was split")
	}
	var lines []string
	w.inTable = true
	for node := range w.doc.ReadableBlocks(cell) {
		if node.Type == model.Table {
			w.report.Note(abi.NoteDiffers, "A table inside a table became lines of text")
		} else if node.Type == model.OpaqueBlock {
			lines = append(lines, w.objectLines(node)...)
		} else if node.IsParagraph() {
			item := w.doc.Numbering().Items[node]
			if text := strings.TrimSpace(escape(item.Label) + item.Gap + w.inlines(node.Content, false)); text != "" {
				lines = append(lines, text)
			}
		}
	}
	w.inTable = false
	return strings.Join(lines, "<br>")
}
