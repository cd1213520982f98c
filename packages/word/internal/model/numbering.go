package model

import (
	"strconv"
	"strings"
)

// Item is a paragraph's place in a list.
type Item struct {
	List, Level int
	Bullet      bool
	Value       int
	Label       string // as Word shows it, such as "2.a)"
}

// Numbering holds what depends on counting from the start of the document.
type Numbering struct {
	Items map[*Node]Item
	// Notes lists the footnotes and endnotes that the text refers to, in that order, and NoteLabels what each shows.
	Notes      []*Node
	NoteLabels map[string]string
}

type listState struct {
	levels   [MaxLevels]Attrs
	restarts [MaxLevels]bool
	counters *listCounters // shared by the lists of one template, as in Word
}

type listCounters struct {
	values  [MaxLevels]int
	running [MaxLevels]bool
}

// Numbering counts the lists and notes.
func (d *Document) Numbering() *Numbering {
	if d.numbering != nil {
		return d.numbering
	}
	n := &Numbering{Items: map[*Node]Item{}, NoteLabels: map[string]string{}}
	lists, noteCounts := d.listStates(), map[Type]int{}
	for node := range d.Root.All() {
		if node.IsParagraph() {
			if number, level := d.listOf(node, lists); lists[number].has(level) {
				n.Items[node] = lists[number].next(number, level)
			}
		} else if id := node.Attrs.Text(Ref); node.Type == NoteReference && n.NoteLabels[id] == "" {
			note, format := d.Find(id), "decimal"
			if note.Type == Endnote {
				format = "lowerRoman"
			}
			noteCounts[note.Type]++
			n.Notes, n.NoteLabels[id] = append(n.Notes, note), formatNumber(noteCounts[note.Type], format)
		}
	}
	d.numbering = n
	return n
}

// ItemOf returns a paragraph's place in a list. It counts the lists only if the paragraph may be in one.
func (d *Document) ItemOf(paragraph *Node) (item Item, listed bool) {
	if paragraph.Attrs.Has(List) || d.ParagraphStyle(paragraph.Attrs).Attrs.Has(List) {
		item, listed = d.Numbering().Items[paragraph]
	}
	return item, listed
}

// ListOf returns the list and level that a paragraph is in, without counting the lists.
func (d *Document) ListOf(paragraph *Node) (number, level int, listed bool) {
	lists := d.listStates()
	number, level = d.listOf(paragraph, lists)
	return number, level, lists[number].has(level)
}

// listOf returns a paragraph's own list and level, or else its style's.
func (d *Document) listOf(paragraph *Node, lists map[int]*listState) (number, level int) {
	if len(lists) == 0 {
		return 0, 0
	}
	attrs := paragraph.Attrs
	if attrs.Has(List) {
		return attrs.Int(List), attrs.Int(ListLevel)
	}
	style := d.ParagraphStyle(attrs).Attrs
	number = style.Int(List)
	if attrs.Has(ListLevel) || lists[number] == nil {
		return number, attrs.Int(ListLevel)
	}
	for level, definition := range &lists[number].levels {
		if definition.Text(Style) == style.Text(Name) {
			return number, level
		}
	}
	return number, style.Int(ListLevel)
}

func (d *Document) listStates() map[int]*listState {
	templates, definitions := map[int]*Node{}, map[int]*Node{}
	for _, node := range d.Lists.Content {
		if node.Type == ListTemplate {
			templates[node.Attrs.Int(Number)] = node
		} else if node.Type == ListDefinition && node.Attrs.Int(Number) != 0 {
			definitions[node.Attrs.Int(Number)] = node
		}
	}
	lists, counters := map[int]*listState{}, map[*Node]*listCounters{}
	for number, definition := range definitions {
		template := templates[definition.Attrs.Int(Template)]
		if template != nil && template.Attrs.Has(Style) { // It borrows the levels of a list style.
			if lender := definitions[d.Resolve(template.Attrs.Text(Style)).Attrs.Int(List)]; lender != nil {
				template = templates[lender.Attrs.Int(Template)]
			}
		}
		if template == nil {
			continue
		}
		if counters[template] == nil {
			counters[template] = &listCounters{}
		}
		lists[number] = newListState(template, definition, counters[template])
	}
	return lists
}

func newListState(template, definition *Node, counters *listCounters) *listState {
	list := &listState{counters: counters}
	for _, level := range template.Content[:min(len(template.Content), MaxLevels)] {
		list.levels[level.Attrs.Int(ListLevel)] = level.Attrs
	}
	for _, override := range definition.Content {
		index := override.Attrs.Int(ListLevel)
		for _, level := range override.Content {
			list.levels[index] = level.Attrs
		}
		if start, found := override.Attrs.Get(Start); found {
			list.levels[index], list.restarts[index] = list.levels[index].With(start), true
		}
	}
	return list
}

func (l *listState) has(level int) bool { return l != nil && l.levels[level] != nil }

func (l *listState) next(number, level int) Item {
	c := l.counters
	for above := range level + 1 {
		if !c.running[above] || above == level && l.restarts[level] {
			c.values[above], c.running[above], l.restarts[above] = l.levels[above].Int(Start), true, false
		} else if above == level {
			c.values[level]++
		}
	}
	clear(c.running[level+1:])
	item := Item{List: number, Level: level, Value: c.values[level], Bullet: l.levels[level].Text(NumberFormat) == "bullet"}
	if item.Label = "•"; !item.Bullet {
		item.Label = l.label(l.levels[level])
	}
	return item
}

const maxPatternBytes = 256

// label puts the value of level N in place of each %N of a level's pattern. Legal numbering writes them all in digits.
func (l *listState) label(definition Attrs) string {
	pattern, legal := definition.Text(Pattern), switchedOn(definition.Text(XML), "<w:isLgl")
	var label strings.Builder
	for i := 0; i < min(len(pattern), maxPatternBytes); i++ {
		if pattern[i] == '%' && i+1 < len(pattern) && pattern[i+1]-'1' < MaxLevels {
			i++
			level := pattern[i] - '1'
			format := l.levels[level].Text(NumberFormat)
			if legal && format != "decimalZero" {
				format = "decimal"
			}
			label.WriteString(formatNumber(l.counters.values[level], format))
		} else {
			label.WriteByte(pattern[i])
		}
	}
	return strings.ToValidUTF8(label.String(), "")
}

// formatNumber falls back on digits for the formats of other scripts, and for values that letters cannot spell briefly.
func formatNumber(value int, format string) string {
	switch {
	case format == "none" || format == "bullet":
		return ""
	case format == "decimalZero" && value < 10:
		return "0" + strconv.Itoa(value)
	case value < 1 || value >= 4000:
	case format == "upperLetter" || format == "upperRoman":
		return strings.ToUpper(formatNumber(value, "lower"+format[len("upper"):]))
	case format == "lowerLetter":
		return strings.Repeat(string(rune('a'+(value-1)%26)), (value-1)/26+1)
	case format == "lowerRoman":
		return strings.Repeat("m", value/1000) + romanDigit(value/100%10, "cdm") + romanDigit(value/10%10, "xlc") + romanDigit(value%10, "ivx")
	}
	return strconv.Itoa(value)
}

// romanDigit spells one decimal digit with the letters for its one, five and ten.
func romanDigit(digit int, letters string) string {
	shape := [...]string{"", "0", "00", "000", "01", "1", "10", "100", "1000", "02"}[digit]
	return strings.Map(func(index rune) rune { return rune(letters[index-'0']) }, shape)
}
