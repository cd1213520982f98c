package markdown

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

type inlineWriter struct {
	doc               *model.Document
	blobs             guest.Blobs
	report            *conversion.Report
	objects           map[*model.Node]int
	noteKeys          map[string]string
	inTable, inHeader bool
}

// emphases are the formats that Markdown keeps, outermost first. A piece has one bit for each.
var emphases = [...]struct{ delimiter, tag string }{{"**", "strong"}, {"*", "em"}, {"~~", "del"}, {"", "u"}, {"", "sub"}, {"", "sup"}, {"", "mark"}}

// piece is a stretch of a paragraph in one format.
type piece struct {
	text     string
	isText   bool // else it is Markdown already
	code     bool
	emphasis uint8
	link     string // the part between the parentheses
}

const lineBreak = "<br>"

// inlines writes inline nodes. Where lines is set, a line break may be a real one.
func (w *inlineWriter) inlines(nodes []*model.Node, lines bool) string {
	pieces := w.pieces(nodes)
	var out strings.Builder
	for len(pieces) > 0 {
		count := 1
		for count < len(pieces) && pieces[count].link == pieces[0].link {
			count++
		}
		text := w.emphasized(pieces[:count], 0)
		if pieces[0].link != "" {
			text = "[" + text + "](" + pieces[0].link + ")"
		} else if rest, found := strings.CutSuffix(text, "!"); found && count < len(pieces) {
			text = rest + `\!`
		}
		out.WriteString(text)
		pieces = pieces[count:]
	}
	text := strings.Trim(out.String(), " \t")
	for trimmed := true; trimmed; {
		text, trimmed = strings.CutSuffix(strings.TrimRight(text, " \t"), "\n")
	}
	parts := strings.Split(text, "\n")
	if !lines {
		return strings.Join(parts, lineBreak)
	}
	for i, part := range parts {
		parts[i] = escapeStart(strings.TrimLeft(part, " \t"))
	}
	return strings.Join(parts, "\\\n")
}

func (w *inlineWriter) pieces(nodes []*model.Node) (pieces []piece) {
	var texts [][]string
	for inline, link := range (&model.Node{Content: nodes}).Links {
		if !w.doc.Readable(inline) {
			continue
		}
		next := w.piece(inline)
		if address := model.Address(link); address != "" && inline.Type != model.NoteReference {
			next.link = w.target(address, link.Text(model.Title))
			next.emphasis &^= 1 << 3 // A link is underlined anyway.
		}
		text := next.text
		if next.text = ""; text == "" {
			continue
		}
		if last := len(pieces) - 1; last >= 0 && next.isText && pieces[last] == next {
			texts[last] = append(texts[last], text)
		} else {
			pieces, texts = append(pieces, next), append(texts, []string{text})
		}
	}
	for i := range pieces {
		pieces[i].text = strings.Join(texts[i], "")
	}
	return pieces
}

func (w *inlineWriter) piece(inline *model.Node) piece {
	format, code := w.doc.TextFormat(inline.Marks)
	p := piece{text: inline.Text + inline.Attrs.Text(model.Content), isText: true, code: code}
	if w.objects == nil { // A query gives the text as it is stored, since that is what comes back in an edit.
		p.text = w.doc.Shown(inline)
	}
	for bit, set := range [...]bool{
		format.Bool(model.Bold) && !w.inHeader, format.Bool(model.Italic), format.Bool(model.Strike), cmp.Or(format.Text(model.Underline), "none") != "none",
		format.Text(model.Script) == "subscript", format.Text(model.Script) == "superscript", format.Has(model.Highlight),
	} {
		if set {
			p.emphasis |= 1 << bit
		}
	}
	description := inline.Attrs.Text(model.Alt) + inline.Attrs.Text(model.Content)
	index, isObject := w.objects[inline]
	switch {
	case isObject:
		return piece{text: "![" + escape(cmp.Or(description, inline.Attrs.Text(model.Label), inline.Type.String())) + "](" + objectScheme + strconv.Itoa(index) + ")"}
	case inline.Type == model.HardBreak:
		return piece{text: "\n"}
	case inline.Type == model.NoteReference:
		return piece{text: "[^" + w.noteKeys[inline.Attrs.Text(model.Ref)] + "]"}
	case model.IsRaster(inline.Attrs.Text(model.MediaType)) && w.blobs != nil:
		address := model.DataURI(inline.Attrs, w.blobs[inline.Attrs.Text(model.Blob)])
		return piece{text: "![" + escape(description) + "](" + w.target(address, inline.Attrs.Text(model.Title)) + ")"}
	case inline.Type == model.Image:
		if p.text = description; w.blobs == nil {
			w.report.Note(abi.NoteDropped, "A picture was left out, as asked")
		}
	}
	return p
}

var targetEscaper = strings.NewReplacer(" ", "%20", "\t", "%09", "\n", "%0A", "\r", "%0D", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C", "(", `\(`, ")", `\)`)

func (w *inlineWriter) target(address, title string) string {
	target := targetEscaper.Replace(address)
	if strings.ContainsRune(target, ';') {
		target = strings.ReplaceAll(target, "&", `\&`)
	}
	if title != "" {
		target += ` "` + strings.ReplaceAll(escape(title), `"`, `\"`) + `"`
	}
	return target
}

// emphasized writes pieces with the emphases from this one inwards.
func (w *inlineWriter) emphasized(pieces []piece, kind int) string {
	var all uint8
	for _, p := range pieces {
		all |= p.emphasis
	}
	if all>>kind == 0 {
		return w.plain(pieces)
	}
	var groups []string
	firstIsSet := pieces[0].emphasis>>kind&1 == 1
	for len(pieces) > 0 {
		count := 1
		for count < len(pieces) && (pieces[count].emphasis^pieces[0].emphasis)>>kind&1 == 0 {
			count++
		}
		groups, pieces = append(groups, w.emphasized(pieces[:count], kind+1)), pieces[count:]
	}
	var out strings.Builder
	for i, group := range groups {
		if (i%2 == 0) == firstIsSet {
			after := ""
			if i+1 < len(groups) {
				after = groups[i+1]
			}
			group = wrap(out.String(), group, after, kind)
		}
		out.WriteString(group)
	}
	return out.String()
}

// wrap uses a delimiter where its neighbours leave no doubt about it, and an HTML tag elsewhere.
func wrap(before, text, after string, kind int) string {
	core := strings.TrimFunc(text, unicode.IsSpace)
	if core == "" {
		return text
	}
	leading, trailing, _ := strings.Cut(text, core)
	outerLeft, _ := utf8.DecodeLastRuneInString(" " + cmp.Or(leading, before[max(len(before)-utf8.UTFMax, 0):]))
	outerRight, _ := utf8.DecodeRuneInString(cmp.Or(trailing, after, " "))
	innerLeft, _ := utf8.DecodeRuneInString(core)
	innerRight, _ := utf8.DecodeLastRuneInString(core)
	opening, closing := emphases[kind].delimiter, emphases[kind].delimiter
	// The parser takes no tilde next to the tildes of a strikethrough, even an escaped one.
	if opening == "" || innerRight == '~' || !clearEdge(outerLeft, innerLeft) || !clearEdge(outerRight, innerRight) {
		opening, closing = "<"+emphases[kind].tag+">", "</"+emphases[kind].tag+">"
	}
	return leading + opening + core + closing + trailing
}

func clearEdge(outer, inner rune) bool {
	return outer == ' ' || outer == '\n' || strings.ContainsRune(`.,;:!?()"'-`, outer) && (unicode.IsLetter(inner) || unicode.IsDigit(inner))
}

func (w *inlineWriter) plain(pieces []piece) string {
	var out strings.Builder
	for i, p := range pieces {
		switch {
		case !p.isText:
			out.WriteString(p.text)
		case p.code:
			out.WriteString(w.codeSpan(p.text))
		default:
			text := escape(p.text)
			if i > 0 && strings.HasPrefix(pieces[i-1].text, "[^") && strings.ContainsAny(text[:1], "(:") {
				text = `\` + text // It would make a link or a definition of the footnote before it.
			}
			out.WriteString(text)
		}
	}
	return out.String()
}

func (w *inlineWriter) codeSpan(code string) string {
	if code = strings.ReplaceAll(code, "\n", " "); w.inTable {
		code = strings.ReplaceAll(code, "|", `\|`)
	}
	fence := strings.Repeat("`", longestBackticks(code)+1)
	if strings.Trim(code, "` ") != code && strings.Trim(code, " ") != "" {
		code = " " + code + " "
	}
	return fence + code + fence
}

// escape keeps text from being read as markup anywhere but at the start of a line.
func escape(text string) string {
	if !strings.ContainsAny(text, "\\`*_[]<~|&#\r\n") {
		return text
	}
	alphanumeric := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < utf8.RuneSelf && text[i] != '_' && model.InWord(rune(text[i]))
	}
	var out strings.Builder
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\r' || c == '\n':
			out.WriteByte(' ')
			continue
		case c == '_' && alphanumeric(i-1) && alphanumeric(i+1), c == '&' && strings.HasPrefix(text[i+1:], " "), c == '#' && (alphanumeric(i-1) || alphanumeric(i+1)):
		case strings.IndexByte("\\`*_[]<~|&#", c) >= 0:
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// escapeStart keeps a line from opening a list, quote, heading or table.
func escapeStart(line string) string {
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	switch {
	case digits == len(line):
	case digits == 0 && (strings.IndexByte("-+=>", line[0]) >= 0 || strings.HasPrefix(line, ":-")), digits > 0 && (line[digits] == '.' || line[digits] == ')'):
		return line[:digits] + `\` + line[digits:]
	}
	return line
}
