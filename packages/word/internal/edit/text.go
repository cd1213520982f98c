package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

func (b *Batch) replaceText(a *guest.Args) error {
	ranges, err := b.rangeFields(a, false)
	text, author := textField(a, "text"), tracker(a)
	if err := cmp.Or(err, a.Err()); err != nil {
		return err
	}
	b.replaceSpans(ranges[0].paragraph, []model.Span{ranges[0].Span}, text, author)
	return nil
}

func (b *Batch) replaceAll(a *guest.Args) error {
	search := model.Search{Text: nameField(a, "find"), MatchCase: flag(a, "matchCase"), WholeWord: flag(a, "wholeWord")}
	text, author, scope := textField(a, "replace"), tracker(a), b.scope(a)
	if err := a.Err(); err != nil {
		return err
	}
	var paragraphs []*model.Node
	for _, root := range scope {
		for paragraph := range root.Passages() {
			if a.Has("blocks") || paragraph.Story().Type != model.Comment { // Comments are other people's words.
				paragraphs = append(paragraphs, paragraph)
			}
		}
	}
	matches, found := search.Matcher(), false
	for _, paragraph := range slices.Backward(paragraphs) {
		spans := b.replaceable(paragraph, matches(paragraph.InlineText()))
		if err := b.checkGrowth(len(spans) * (len(text) + 64*strings.Count(text, "\n"))); err != nil {
			return err
		}
		if len(spans) > 0 {
			found = true
			b.replaceSpans(paragraph, spans, text, author)
		}
	}
	if !found || a.Has("blocks") {
		b.aimWithin(scope)
	}
	return nil
}

// replaceable returns the matches that lie in no object, and counts the others for the receipt.
func (b *Batch) replaceable(block *model.Node, matches []model.Span) []model.Span {
	if len(matches) == 0 {
		return nil
	}
	found, objects := len(matches), block.ObjectSpans()
	matches = slices.DeleteFunc(
		matches,
		func(match model.Span) bool { return !block.IsParagraph() || match.Cuts(objects) },
	)
	b.leftInObjects += found - len(matches)
	return matches
}

// result returns what the receipt keeps.
func (b *Batch) result() []byte {
	if b.leftInObjects == 0 {
		return nil
	}
	return []byte(`{"leftInObjects":` + strconv.Itoa(b.leftInObjects) + "}")
}

// paragraphEnd stands among inline nodes for a newline of typed text.
var paragraphEnd = model.New(model.Paragraph)

// replaceSpans puts text in place of each span, where it changes only the words that differ. It returns where the last
// one ends.
func (b *Batch) replaceSpans(paragraph *model.Node, spans []model.Span, text, author string) point {
	var replacements []replacement
	for i, inside := range model.Divide(paragraph.Content, spans...) {
		if i%2 == 1 {
			replacements = append(replacements, reword(inside, spans[i/2], text)...)
		}
	}
	following := lengthOf(paragraph) - spans[len(spans)-1].To
	last := b.replace(paragraph, replacements, author)
	return point{last, max(lengthOf(last)-following, 0)}
}

func lengthOf(paragraph *model.Node) (bytes int) {
	for _, inline := range paragraph.Content {
		bytes += len(inline.Characters())
	}
	return bytes
}

// replace makes replacements, which are in order, and returns the last of the paragraphs that result.
func (b *Batch) replace(paragraph *model.Node, replacements []replacement, author string) *model.Node {
	b.aim(paragraph)
	replacements = slices.DeleteFunc(
		replacements,
		func(r replacement) bool { return r.From == r.To && r.text == "" && r.inlines == nil },
	)
	if len(replacements) == 0 {
		return paragraph
	}
	spans := make([]model.Span, len(replacements))
	for i, r := range replacements {
		spans[i] = r.Span
	}
	pieces := model.Divide(paragraph.Content, spans...)
	var result []*model.Node
	var touched model.Marks
	var fresh []*model.Node
	for i, r := range replacements {
		before, inside, after := completeFields(pieces[2*i], pieces[2*i+1], pieces[2*i+2])
		if answered := b.answered(inside, r, author); answered != nil {
			result, pieces[2*i+2] = append(append(result, before...), answered...), after
			continue
		}
		if r.text == "" && len(r.inlines) == 0 {
			before, inside, after = withEmptiedField(before, inside, after)
		}
		var marks model.Marks
		switch {
		case r.extends != nil:
			before, after = adjoin(before, after, r.onLeft)
			marks = b.replacingMarks([]*model.Node{r.extends})
		case len(inside) == 0:
			before, after = settleBetween(before, after)
			marks = b.typingMarks(before, after)
		default:
			marks = b.replacingMarks(inside)
		}
		touched = appendStale(touched, append(inside, &model.Node{Marks: marks}))
		left, typed := b.deleted(inside, author), typedInlines(r.text, b.inserted(marks, author))
		if r.inlines != nil {
			typed = b.over(r.inlines, marks, author)
		}
		fresh = append(fresh, typed...)
		if author == "" {
			left, typed = typed, left
		}
		result, pieces[2*i+2] = append(append(append(result, before...), left...), typed...), after
	}
	result = append(result, pieces[len(pieces)-1]...)
	result, fresh = b.withoutStaleData(paragraph.Content, result, fresh, author)
	if slices.ContainsFunc(fresh, props.NeedsScripting) {
		length := lengthOf(paragraph)
		if spans[0] == (model.Span{To: length}) && (author == "" || length == 0) {
			b.setAttrs(paragraph, b.lib().Directed(paragraph.Attrs, result))
		}
		result = b.scripted(paragraph, result, fresh)
	}
	b.unbind(paragraph, result, touched)
	return b.setLines(paragraph, result, author)
}

// scripted gives the fresh ones among a paragraph's new nodes the directions and formats of their scripts.
func (b *Batch) scripted(paragraph *model.Node, inlines, fresh []*model.Node) []*model.Node {
	chosen := map[*model.Node]bool{}
	for _, node := range fresh {
		chosen[node] = true
	}
	return b.lib().
		Scripted(inlines, b.lib().DirectionOf(paragraph.Attrs), func(n *model.Node) bool { return chosen[n] })
}

func typedInlines(text string, marks model.Marks) (nodes []*model.Node) {
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			nodes = append(nodes, paragraphEnd)
		}
		nodes = append(nodes, model.Inlines(strings.ReplaceAll(line, "\v", "\n"), marks)...)
	}
	return nodes
}

// setLines sets a paragraph's content, and makes a new paragraph after each paragraphEnd in it. It returns the last.
func (b *Batch) setLines(paragraph *model.Node, inlines []*model.Node, author string) *model.Node {
	var lines [][]*model.Node
	for end := 0; end >= 0; {
		if end = slices.Index(inlines, paragraphEnd); end >= 0 {
			lines, inlines = append(lines, slices.Clip(inlines[:end])), inlines[end+1:]
		}
	}
	if lines = append(lines, inlines); len(lines) == 1 {
		b.setInlines(paragraph, inlines)
		return paragraph
	}
	// The paragraph's own end mark, with any change tracked on it, is now that of the last line.
	own, earlier := paragraph.Attrs, b.withMarkOf(paragraph.Attrs, b.insertedMark(author))
	endsHeading := paragraph.Type == model.Heading && len(lines[0]) > 0 &&
		strings.HasPrefix((&model.Node{Content: lines[0]}).InlineText(), paragraph.InlineText())
	b.write(paragraph)
	b.setInlines(paragraph, lines[0])
	b.setAttrs(paragraph, earlier)
	added := make([]*model.Node, len(lines)-1)
	for i, line := range lines[1:] {
		added[i] = &model.Node{Type: paragraph.Type, Attrs: earlier, Content: model.Coalesce(line)}
		if i == len(added)-1 {
			added[i].Attrs = own
		}
		if endsHeading { // As in Word, what follows a heading is body text.
			added[i].Type, added[i].Attrs = model.Paragraph, added[i].Attrs.Only(markKeys...)
		}
	}
	at := paragraph.Index() + 1
	b.splice(paragraph.Parent, at, at, added...)
	return added[len(added)-1]
}

// checkGrowth stops a small command from building a huge document before the host can refuse its size.
func (b *Batch) checkGrowth(bytes int) error {
	if b.doc.Size()+int64(bytes) > 2*abi.MaxNativeBytes {
		return model.ErrTooLarge
	}
	return nil
}
