package shown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/numeral"
)

// fieldCounter counts the fields that number themselves, from the start of the document.
type fieldCounter struct {
	sequences map[string]*sequence
	headings  [model.MaxLevels]int // how many there have been of each level or a higher one
}

type sequence struct {
	values   [model.MaxLevels + 1]int
	headings [model.MaxLevels]int // as they stood at its last field
}

func (c *fieldCounter) heading(level int) {
	for i := level - 1; i < len(c.headings); i++ {
		c.headings[i]++
	}
}

func (c *fieldCounter) sequence(name string) *sequence {
	if c.sequences == nil {
		c.sequences = map[string]*sequence{}
	}
	if c.sequences[name] == nil {
		c.sequences[name] = &sequence{}
	}
	return c.sequences[name]
}

func numbersItself(name string) bool {
	return name == "SEQ" || name == "LISTNUM" || strings.HasPrefix(name, "AUTONUM")
}

// HasCountedField reports whether a paragraph has a field without a result whose text comes from other paragraphs.
func HasCountedField(paragraph *model.Node) bool {
	isCounted := func(code string) bool {
		name := model.FieldName(code)
		return numbersItself(name) || name == "REF"
	}
	hasText := func(inline *model.Node) bool { return inline.Characters() != "" }
	for _, field := range model.Fields(paragraph.Content) {
		if isCounted(field.Code) && !slices.ContainsFunc(field.Result(paragraph.Content), hasText) {
			return true
		}
	}
	return slices.ContainsFunc(paragraph.Content, func(n *model.Node) bool { return isCounted(SimpleField(n)) })
}

// counted returns the number of a SEQ, AUTONUM or LISTNUM field. One that has a result only counts.
func (r *refresher) counted(paragraph, begin *model.Node, name string, w words, hasResult bool) string {
	r.doc.HasCountedFields = r.doc.HasCountedFields || !hasResult
	if r.counter == nil { // A pass through the whole document follows.
		if hasResult {
			return ""
		}
		return begin.Attrs.Text(model.Content)
	}
	var text string
	switch {
	case begin.Marks.Has(model.DeletionMark):
	case name == "SEQ":
		text = r.counter.nextInSequence(w)
	default:
		text = r.counter.nextInOutline(name, w, paragraph.Attrs.Int(model.Level))
	}
	if hasResult {
		return ""
	}
	return text
}

var switchFormats = map[string]string{
	"ALPHABETIC": "upperLetter", "alphabetic": "lowerLetter", "ROMAN": "upperRoman", "Roman": "upperRoman",
	"roman": "lowerRoman", "Ordinal": "ordinal", "CardText": "english", "OrdText": "english-ordinal", "Hex": "hex",
}

func (c *fieldCounter) nextInSequence(w words) string {
	s := c.sequence("SEQ " + strings.ToLower(w.argument()))
	level, _ := strconv.Atoi(w.after(`\s`))
	if level >= 1 && level <= len(c.headings) && s.headings[level-1] != c.headings[level-1] {
		s.values[0] = 0
	}
	s.headings = c.headings
	if start, err := strconv.ParseInt(w.after(`\r`), 10, 32); err == nil {
		s.values[0] = int(start)
	} else if !w.has(`\c`) {
		s.values[0]++
	}
	if w.has(`\h`) {
		return ""
	}
	return numeral.Format(s.values[0], switchFormats[w.after(`\*`)])
}

// The labels of each level of Word's built-in outlines. The digit, letter or numeral stands for its format.
const (
	numberOutline  = "1) a) i) (1) (a) (i) 1. a. i."
	headingOutline = "I. A. 1. a) (1) (a) (i) (a) (i)"
)

var sampleFormats = map[string]string{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}

func (c *fieldCounter) nextInOutline(name string, w words, heading int) string {
	list, level := strings.ToLower(w.argument()), heading
	s := c.sequence(name + " " + list)
	deepest := 0
	for i, value := range s.values[:model.MaxLevels] {
		if value > 0 {
			deepest = i + 1
		}
	}
	switch {
	case name == "LISTNUM":
		asked, _ := strconv.Atoi(w.after(`\l`))
		level = min(max(cmp.Or(asked, deepest), 1), model.MaxLevels)
	case heading == 0: // Body text counts below the last heading.
		level = min(s.values[model.MaxLevels]+1, model.MaxLevels)
	default:
		s.values[model.MaxLevels] = heading
	}
	s.values[level-1]++
	clear(s.values[level:model.MaxLevels])
	if start, err := strconv.ParseInt(w.after(`\s`), 10, 32); err == nil && name == "LISTNUM" {
		s.values[level-1] = int(start)
	}
	value, outline := s.values[level-1], numberOutline
	switch {
	case name == "AUTONUM":
		return numeral.Format(value, switchFormats[w.after(`\*`)]) + cmp.Or(w.after(`\s`), ".")
	case name == "AUTONUMLGL" || list == "legaldefault":
		var label string
		for _, value := range s.values[:level] {
			label += strconv.Itoa(max(value, 1)) + "."
		}
		if w.has(`\e`) {
			return strings.TrimSuffix(label, ".")
		}
		return label
	case name == "AUTONUMOUT" || list == "outlinedefault":
		outline = headingOutline
	}
	label := strings.Fields(outline)[level-1]
	sample := strings.Trim(label, "().")
	return strings.Replace(label, sample, numeral.Format(value, sampleFormats[sample]), 1)
}
