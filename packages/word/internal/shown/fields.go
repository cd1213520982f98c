package shown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"

	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/numeral"
	"github.com/crafthost/crafthost/packages/word/internal/symbol"
)

// field is one field of a paragraph (ECMA-376 part 1, 17.16).
type field struct {
	begin     int // its place among the inline nodes
	code      []byte
	separated bool // it has a place for its result
	hasResult bool
}

const (
	maxCodeBytes    = 1 << 14
	maxNestedFields = 20
)

// fields gives the start of each field what the field shows, where no result says so.
func (r *refresher) fields(paragraph *model.Node, inlines []*model.Node) {
	var open []*field
	finish := func(f *field) {
		text := r.fieldText(paragraph, inlines[f.begin], f)
		if last := len(open) - 1; last >= 0 && !open[last].separated {
			open[last].add(text) // It is part of another's code.
			text = ""
		} else if last >= 0 {
			open[last].hasResult = true
		}
		inlines[f.begin] = withText(inlines[f.begin], text)
	}
	var wrapper model.Attrs
	for i, inline := range inlines {
		if own, _ := inline.Marks.Get(model.WrapperMark); !own.Equal(wrapper) {
			wrapper = own
			code := model.FindTag(own.Text(model.XML), "fldSimple").Get("instr")
			r.fieldText(paragraph, inline, &field{code: []byte(code), hasResult: true}) // It may count.
		}
		role, last := inline.Attrs.Text(model.Field), len(open)-1
		switch code := SimpleField(inline); {
		case code != "":
			finish(&field{begin: i, code: []byte(code)})
		case role == "begin":
			open = append(open, &field{begin: i})
		case last < 0:
		case role == "separate":
			open[last].separated = true
		case role == "end":
			ended := open[last]
			open = open[:last]
			finish(ended)
		case inline.Type == model.FieldCode && !open[last].separated && last < maxNestedFields:
			if !inline.Marks.Has(model.DeletionMark) || inlines[open[last].begin].Marks.Has(model.DeletionMark) {
				open[last].add(r.codeOf(paragraph, inline, open[last]))
			}
		case inline.Text != "" || inline.Type == model.Opaque || inline.Type == model.Image:
			open[last].hasResult = open[last].hasResult || open[last].separated
		}
	}
	for _, unended := range open {
		inlines[unended.begin] = withText(inlines[unended.begin], "")
	}
}

func (f *field) add(code string) {
	if len(f.code)+len(code) <= maxCodeBytes {
		f.code = append(f.code, code...)
	}
}

// codeOf returns a piece of a field's code. In those that show their code, its font and position count.
func (r *refresher) codeOf(paragraph, piece *model.Node, f *field) string {
	code := piece.Attrs.Text(model.Content)
	name, _ := firstWord(string(f.code[:min(len(f.code), 32)]))
	if name = strings.ToUpper(name); name != "EQ" && !strings.HasSuffix(name, "BUTTON") {
		return code
	}
	code = r.doc.LookOf(paragraph, piece).OtherFont.Text(code)
	switch {
	case name != "EQ" || strings.ContainsAny(code, `\(),;`):
	case piece.Marks.Has(model.SuperscriptMark):
		return `\s\up(` + code + ")"
	case piece.Marks.Has(model.SubscriptMark):
		return `\s\do(` + code + ")"
	}
	return code
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\\' }); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

func (r *refresher) fieldText(paragraph, begin *model.Node, f *field) string {
	name, rest := firstWord(string(f.code))
	name = strings.ToUpper(name)
	if numbersItself(name) {
		return r.counted(paragraph, begin, name, wordsOf(rest), f.hasResult || f.separated && name == "SEQ")
	}
	if f.hasResult {
		return ""
	}
	words, form := wordsOf(rest), r.parse(begin.Attrs.Text(model.XML)).child("ffData")
	if box := form.child("checkBox"); box != nil || name == "FORMCHECKBOX" {
		return boxOf(cmp.Or(box.child("checked"), box.child("default")).on())
	}
	if list := form.child("ddList"); list != nil {
		chosen, _ := strconv.Atoi(cmp.Or(list.child("result"), list.child("default")).attribute("val"))
		if entries := list.each("listEntry"); chosen >= 0 && chosen < len(entries) {
			return entries[chosen].attribute("val")
		}
	}
	switch name {
	case "SYMBOL":
		return symbolField(words, r.doc.LookOf(paragraph, begin).OtherFont)
	case "MACROBUTTON", "GOTOBUTTON":
		_, label := firstWord(rest)
		return label
	case "EQ":
		return equationField(rest)
	}
	if f.separated { // Its result is empty, as when someone has deleted it.
		return ""
	}
	switch name {
	case "FORMTEXT":
		return form.child("textInput", "default").attribute("val")
	case "QUOTE":
		return words.argument()
	case "HYPERLINK":
		return cmp.Or(words.argument(), words.after(`\l`))
	case "MERGEFIELD":
		return "«" + words.argument() + "»"
	case "REF":
		if !words.has(`\n`) && !words.has(`\r`) && !words.has(`\w`) && !words.has(`\p`) { // These ask for its place.
			return r.referenced(begin, words.argument())
		}
	case "PAGE":
		if story := paragraph.Story().Type; story == model.Header || story == model.Footer { // It is shown once.
			return numeral.Format(1, switchFormats[words.after(`\*`)])
		}
	case "FILLIN":
		return words.after(`\d`)
	}
	return ""
}

// words are the arguments and switches of a field's code, without their quotes.
type words []string

func wordsOf(code string) (all words) {
	for i, piece := range strings.Split(strings.ReplaceAll(code, `\"`, "\x00"), `"`) {
		if i%2 == 1 {
			all = append(all, strings.NewReplacer("\x00", `"`, `\\`, `\`).Replace(piece))
		} else {
			all = append(all, strings.Fields(strings.ReplaceAll(piece, `\`, ` \`))...)
		}
	}
	return all
}

// Argument returns the first argument in a field's code.
func Argument(code string) string {
	_, rest := firstWord(code)
	return wordsOf(rest).argument()
}

func (w words) argument() string {
	if len(w) == 0 || strings.HasPrefix(w[0], `\`) {
		return ""
	}
	return w[0]
}

func (w words) has(option string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return strings.EqualFold(word, option) })
}

// after returns the argument of a switch.
func (w words) after(option string) string {
	for i, word := range w {
		if len(word) >= len(option) && strings.EqualFold(word[:len(option)], option) {
			return cmp.Or(word[len(option):], w[i+1:].argument())
		}
	}
	return ""
}

func symbolField(w words, font symbol.Font) string {
	if name := w.after(`\f`); name != "" {
		font = symbol.Named(name)
	}
	digits, base := strings.ToLower(w.argument()), 10
	if hex, found := strings.CutPrefix(digits, "0x"); found {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	switch {
	case err != nil:
		return font.Text(w.argument())
	case code <= 0xFF && !w.has(`\u`):
		return font.Text(string(charmap.Windows1252.DecodeByte(byte(code))))
	}
	return font.Text(string(rune(code)))
}
