package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/word/internal/compare"
	"github.com/crafthost/crafthost/packages/word/internal/markdown"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// markdownKeys are the formats that Markdown can say, besides code and links.
var markdownKeys = []model.Key{model.Bold, model.Italic, model.Underline, model.Strike, model.Script, model.Highlight}

// rewordMarkdown changes only the words of a paragraph that differ from the Markdown, in their text or their format.
// It does nothing unless that is one paragraph of the same kind, and reports whether it was.
func (b *Batch) rewordMarkdown(old *model.Node, source, author string) bool {
	library := props.NewLibrary(b.doc) // What it defines is installed only if the paragraph is used.
	var report conversion.Report
	reader := markdown.Reader{Library: library, Report: &report, NewID: b.newID, Objects: markdown.Objects(old)}
	blocks, err := reader.Read(strings.ReplaceAll(source, "\v", "<br>"))
	dropped := slices.ContainsFunc(
		report.Notes(),
		func(note abi.Note) bool { return note.Kind == abi.NoteDropped },
	)
	if err != nil || dropped || len(blocks) != 1 || !blocks[0].IsParagraph() || len(reader.Notes) > 0 {
		return false
	}
	fresh := blocks[0]
	name := fresh.Attrs.Text(model.Style)
	if name != "" && b.doc.StyleNamed(name) == nil && !fresh.Attrs.Has(model.List) || b.kindOf(fresh) != b.kindOf(old) {
		return false
	}
	b.doc.Append(
		b.doc.Styles,
		slices.DeleteFunc(
			library.Styles,
			func(style *model.Node) bool { return style.Attrs.Text(model.Name) == name },
		)...)
	before := wordingOf(old.Content, 0)
	after := wordingOf(fresh.Content, 0).spellingOut(before)
	gaps := compare.Rewordings(b.formattedWords(old, before), b.formattedWords(fresh, after))
	replacements, spans := make([]replacement, len(gaps)), make([]model.Span, len(gaps))
	for i, gap := range gaps {
		replacements[i].Span, spans[i] = before.span(gap.From, gap.To), after.span(gap.NewFrom, gap.NewTo)
	}
	for i, inlines := range model.Divide(fresh.Content, spans...) {
		if i%2 == 1 {
			replacements[i/2].inlines = inlines
		}
	}
	b.replace(old, replacements, author)
	return true
}

// spellingOut takes the words that spell the text of an older object, such as an equation, for that object.
func (w wording) spellingOut(older wording) wording {
	keyOf := func(object *model.Node) string { return fmt.Sprint(object.Type, object.Attrs) }
	named := map[string]bool{}
	for _, object := range w.objects {
		if object != nil {
			named[keyOf(object)] = true
		}
	}
	from := 0
	for i, object := range older.objects {
		if object == nil || isFormBox(object) || named[keyOf(object)] {
			continue
		}
		if start, end := w.spelling(older.words[i], from); end > start {
			w.spans = slices.Replace(w.spans, start, end, w.span(start, end))
			w.words = slices.Replace(w.words, start, end, older.words[i])
			w.objects = slices.Replace(w.objects, start, end, object)
			from = start + 1
		}
	}
	return w
}

// isFormBox reports whether an object is compared as the character that it shows.
func isFormBox(object *model.Node) bool {
	return object.Type == model.FieldBoundary && compare.IsBox(object.Characters())
}

// spelling returns the first stretch of plain words that make up a text, or an empty one.
func (w wording) spelling(text string, from int) (start, end int) {
	for start = from; start < len(w.words); start++ {
		rest := text
		for end = start; end < len(w.words) && w.objects[end] == nil && strings.HasPrefix(rest, w.words[end]); end++ {
			if rest = rest[len(w.words[end]):]; rest == "" {
				return start, end + 1
			}
		}
	}
	return 0, 0
}

// formattedWords returns a paragraph's words, each with as much of its format as Markdown can say.
func (b *Batch) formattedWords(paragraph *model.Node, w wording) []string {
	words := slices.Clone(w.words)
	latest := make([]string, len(words))
	next, at := 0, 0
	for inline, link := range paragraph.Links {
		end := at + len(inline.Characters())
		look := b.markdownLook(inline, link)
		for next < len(words) && w.spans[next].To <= at {
			next++
		}
		for i := next; end > at && i < len(words) && w.spans[i].From < end; i++ {
			if w.objects[i] != nil && !isFormBox(w.objects[i]) {
				words[i] = fmt.Sprint(w.objects[i].Type, w.objects[i].Attrs)
			} else if look != latest[i] && !compare.Blank(w.words[i]) {
				words[i] += fmt.Sprint("\x00", max(at-w.spans[i].From, 0), look)
				latest[i] = look
			}
		}
		at = end
	}
	return words
}

func (b *Batch) markdownLook(inline *model.Node, link model.Attrs) string {
	format, code := b.doc.TextFormat(inline.Marks)
	address := model.Address(link)
	underlined := address == "" && cmp.Or(format.Text(model.Underline), "none") != "none"
	return fmt.Sprint(
		format.Bool(model.Bold),
		format.Bool(model.Italic),
		format.Bool(model.Strike),
		format.Has(model.Highlight),
		underlined,
		code,
		strings.TrimPrefix(format.Text(model.Script), "baseline"),
		" ",
		address,
		" ",
		link.Text(model.Title),
	)
}

// over gives inline nodes from Markdown what that cannot say of the text which they stand in for.
func (b *Batch) over(inlines []*model.Node, marks model.Marks, author string) (result []*model.Node) {
	base := marks.Format().Without(markdownKeys...).Without(model.Style)
	if marks.Has(model.LinkMark) {
		base = base.Without(model.Color)
	}
	wrappers, _ := marks.Without(model.LinkMark).Split()
	for _, node := range inlines {
		own := node.Marks.Without(model.WrapperMark, model.InsertionMark)
		if node.Type == model.Text {
			own = own.WithFormat(b.lib().InAllScripts(base.With(own.Format()...), node.Text, model.Bold, model.Italic))
		}
		result = append(result, node.WithMarks(b.inserted(slices.Concat(wrappers, own), author)))
	}
	return result
}

// kindOf tells apart the kinds of paragraph that Markdown has.
func (b *Batch) kindOf(paragraph *model.Node) [3]int {
	style := b.doc.ParagraphStyle(paragraph.Attrs)
	if style.Role == model.TitleRole {
		return [3]int{1}
	}
	level := min(paragraph.Attrs.Int(model.Level), 6)
	return [3]int{
		level,
		int(style.Role),
		min(style.Attrs.With(paragraph.Attrs...).Int(model.List), 1) * (1 - min(level, 1)),
	}
}

func (b *Batch) fromMarkdown(source string, replaced *model.Node) ([]*model.Node, error) {
	reader := markdown.Reader{Library: b.lib(), Report: &conversion.Report{}, NewID: b.newID}
	rewrites := replaced != nil && replaced.IsParagraph()
	if rewrites {
		reader.Objects = markdown.Objects(replaced)
	}
	blocks, err := reader.Read(source)
	if err != nil {
		return nil, err
	}
	for _, note := range reader.Report.Notes() {
		if note.Kind == abi.NoteDropped {
			return nil, invalid("the Markdown would lose something. %s", note.Message)
		}
	}
	if err := checkLimits(b.library.Lists...); err != nil {
		return nil, err
	}
	b.library.Install()
	b.library.Direct(reader.Notes...)
	for _, note := range reader.Notes {
		b.addStory(note)
	}
	if rewrites && len(blocks) > 0 {
		b.carryOver(replaced, blocks)
	}
	b.library.Direct(blocks...)
	return blocks, nil
}

// carryOver gives rewritten paragraphs what Markdown cannot say of the old one: its look, if they are of its kind, and
// its anchors.
func (b *Batch) carryOver(old *model.Node, blocks []*model.Node) {
	var paragraphs []*model.Node
	first, font := blocks[0].Attrs, b.commonFormat(old).Format().Only(model.Font, model.Size, model.Color)
	alike := blocks[0].IsParagraph() && b.kindOf(blocks[0]) == b.kindOf(old)
	for _, block := range blocks {
		if !block.IsParagraph() {
			continue
		}
		if paragraphs = append(paragraphs, block); alike && block.Attrs.Equal(first) {
			block.Type, block.Attrs = old.Type, b.withMarkOf(old.Attrs, nil)
			for _, node := range block.Content {
				if node.Type == model.Text && len(font) > 0 {
					node.Marks = node.Marks.WithFormat(font.With(node.Marks.Format()...))
				}
			}
		}
	}
	if len(paragraphs) == 0 {
		return
	}
	var starts, ends []*model.Node
	for _, node := range old.Content {
		switch node.Type {
		case model.BookmarkStart, model.CommentStart:
			starts = append(starts, node.WithMarks(nil))
		case model.Marker:
			if node.InRun() && strings.HasSuffix(node.Attrs.Text(model.XML), "Ref/>") {
				starts = append(starts, node.WithMarks(model.Marks{}.WithFormat(node.Marks.Format())))
			}
		case model.BookmarkEnd, model.CommentEnd, model.CommentReference:
			ends = append(ends, node.WithMarks(model.Marks{}.WithFormat(node.Marks.Format())))
		}
	}
	paragraphs[0].Content = append(starts, paragraphs[0].Content...)
	paragraphs[len(paragraphs)-1].Holding(ends...)
}
