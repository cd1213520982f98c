package xlsx

import (
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/richtext"
)

// storedText is a string of a file. Its layout is empty if it has no formatting.
type storedText struct{ plain, layout string }

// textReader holds a file's shared strings, and numbers the layouts of each formatted text.
type textReader struct {
	shared  []storedText
	numbers map[string]int // by layout
	counts  map[string]int // by digest
}

func (r *reader) readSharedStrings(part string) {
	if !r.Has(part) || !r.Claim(part) {
		return
	}
	s, err := r.Scan(part)
	if r.Fail(err); err != nil {
		return
	}
	for s.Child(1) {
		if s.Name() != "si" {
			continue
		}
		text, runs, _ := readText(s)
		if r.texts.shared = append(r.texts.shared, newStoredText(text, runs)); len(r.texts.shared) > book.MaxCells {
			s.Abort(abi.Refuse(abi.TooLarge, "the workbook has more than the limit of %d texts", book.MaxCells))
		}
	}
	r.Fail(s.Err())
}

// readText reads an si or is element: either a text, with its place if that is all there is, or a tree of runs.
func readText(s *ooxml.Scanner) (text string, runs *markup.Element, place span) {
	var trees *markup.Reader
	for depth := s.Depth(); s.Child(depth); {
		switch name := s.Name(); {
		case runs == nil && name == "t":
			var isSimple bool
			if place, isSimple = textSpan(s); !isSimple {
				place = span{}
			}
			text = s.Text()
		case runs == nil && name == "phoneticPr":
		case runs == nil:
			runs, trees, place = markup.New("si").Add(markup.New("t").WithText(text).OrNil()), &markup.Reader{Scanner: s}, span{}
			fallthrough
		default:
			runs.Add(trees.Read())
		}
	}
	return text, runs, place
}

// newStoredText does not hold on to the part that the text came from.
func newStoredText(text string, runs *markup.Element) storedText {
	if runs == nil {
		return storedText{plain: strings.Clone(markup.Decode(text))}
	}
	plain, layout := richtext.Split(runs)
	return storedText{plain, layout.String()}
}

// layoutNumber carries a formatted text's layout, and returns its place among those of that text, from 1.
func (r *reader) layoutNumber(text storedText) int {
	t := &r.texts
	if t.numbers == nil {
		t.numbers, t.counts = map[string]int{}, map[string]int{}
	}
	if t.numbers[text.layout] == 0 {
		digest := richtext.Digest(text.plain)
		t.counts[digest]++
		t.numbers[text.layout] = t.counts[digest]
		r.Add(book.Carried{Kind: richtext.Kind, Name: digest, XML: text.layout})
	}
	return t.numbers[text.layout]
}

// textWriter builds the shared strings.
type textWriter struct {
	plain     map[string]sharedText
	formatted map[formattedText]int
	part      *ooxml.Stream
	name      string
	count     int
}

type sharedText struct {
	index int32
	// ambiguous text would become a number or formula if it were typed.
	ambiguous bool
}

type formattedText struct {
	plain string
	runs  int
}

// share returns the shared string for a text, in the layout that its style's mark names if it has that.
func (w *writer) share(text string, runs int) sharedText {
	t := &w.texts
	if t.part == nil {
		t.plain, t.formatted, t.name = map[string]sharedText{}, map[formattedText]int{}, w.Name("xl/sharedStrings.xml")
		t.part = w.Stream(t.name, carry.ContentType("sharedStrings"))
		markup.StartPart(&t.part.XMLWriter, "sst")
	}
	if runs > 0 {
		if index, found := w.shareFormatted(formattedText{text, runs}); found {
			return sharedText{index: int32(index)}
		}
	}
	shared, found := t.plain[text]
	if !found {
		shared = sharedText{int32(t.count), w.isAmbiguous(text)}
		t.plain[text], t.count = shared, t.count+1
		if t.part.Start("si").Start("t"); text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ' || strings.IndexByte(text, '\n') >= 0) {
			t.part.Attribute("xml:space", "preserve")
		}
		t.part.Text(markup.Encode(text)).End("t").End("si")
		t.part.Drain()
	}
	return shared
}

func (w *writer) shareFormatted(text formattedText) (index int, found bool) {
	t := &w.texts
	if index, found = t.formatted[text]; found {
		return index, true
	}
	layouts := w.Workbook.Carried(richtext.Kind, richtext.Digest(text.plain))
	if text.runs > len(layouts) {
		return 0, false
	}
	layout, err := markup.Parse("a carried text layout", layouts[text.runs-1].XML)
	w.Fail(err)
	richtext.Join("si", text.plain, layout).Write(&t.part.XMLWriter)
	t.part.Drain()
	t.formatted[text], t.count = t.count, t.count+1
	return t.count - 1, true
}

func (w *writer) isAmbiguous(text string) bool {
	if text == "" || text[0] >= 'A' {
		return false
	}
	_, _, isNumber := w.Format.Parse(text)
	return isNumber || strings.IndexByte("=+-@'", text[0]) >= 0
}

func (w *writer) writeSharedStrings(related *ooxml.Relationships) {
	if w.texts.part != nil {
		w.texts.part.End("sst")
		w.Fail(w.texts.part.Close())
		related.Add("sharedStrings", w.texts.name)
	}
}
