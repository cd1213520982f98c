package xlsx

import (
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/stylesheet"
)

// plainFormats is how many of Excel's cell formats are kept for those that have nothing but a number format.
const plainFormats = 490

// styleReader interns a file's cell formats as cells come to use them.
type styleReader struct {
	*stylesheet.Sheet
	styles *book.Styles
	ids    []grid.StyleID // one more than the id of each cell format, or 0
	marked map[markedStyle]grid.StyleID
}

type markedStyle struct {
	id    grid.StyleID
	marks stylesheet.Marks
}

func (r *reader) readStyles(related *ooxml.Relationships) {
	// A damaged theme is carried as it is, and colours then come from the usual one.
	theme, err := markup.ReadPart(r.Package, related.Target("theme"))
	if err != nil {
		theme = nil
	}
	root := r.Tree(related.Target("styles"))
	sheet := stylesheet.New(root, theme, r.Book)
	r.Book.Styles.SetDefault(sheet.Cell(0))
	r.styles = &styleReader{Sheet: sheet, styles: r.Book.Styles, ids: make([]grid.StyleID, sheet.CellCount()), marked: map[markedStyle]grid.StyleID{}}
	if root != nil {
		r.Add(book.Carried{Kind: kindStyles, Blob: r.Blobs.Add(sheet.Part())})
	}
}

// id returns the style of a cell format, which is 0 if it looks like the default.
func (s *styleReader) id(index int) grid.StyleID {
	if index <= 0 || index >= len(s.ids) {
		return 0
	}
	if s.ids[index] == 0 {
		s.ids[index] = 1
		if style := s.Cell(index); style != *s.styles.At(0) {
			s.ids[index] += s.styles.Intern(style)
		}
	}
	return s.ids[index] - 1
}

// withMarks returns a style that is never 0, and so hides that of a row or column.
func (s *styleReader) withMarks(id grid.StyleID, marks stylesheet.Marks) grid.StyleID {
	key := markedStyle{id, marks}
	if s.marked[key] == 0 {
		s.marked[key] = s.styles.Intern(stylesheet.WithMarks(*s.styles.At(id), marks))
	}
	return s.marked[key]
}

// styleWriter numbers a workbook's styles as cells come to use them.
type styleWriter struct {
	*stylesheet.Sheet
	styles *book.Styles
	known  []*writtenStyle // by id
	// simplified says that some cells lost their look to Excel's limit on cell formats.
	simplified bool
}

type writtenStyle struct {
	index, quotedIndex int // the latter is 0 until it is needed
	marks              stylesheet.Marks
}

func (w *writer) openStyles() {
	var root *markup.Element
	for _, carried := range w.Workbook.Carried(kindStyles, "") {
		root = w.Workbook.BlobTree(carried)
	}
	if len(root.Child("cellXfs").List())+2*w.Book.Styles.Len() > stylesheet.MaxCellFormats-plainFormats {
		stylesheet.KeepFirstCell(root)
	}
	sheet := stylesheet.New(root, w.Workbook.Tree("theme"), w.Book)
	w.styles = &styleWriter{Sheet: sheet, styles: w.Book.Styles, known: make([]*writtenStyle, w.Book.Styles.Len())}
	w.rules.Styles = sheet
}

func (s *styleWriter) at(id grid.StyleID) *writtenStyle {
	if s.known[id] == nil {
		s.known[id] = &writtenStyle{index: s.index(*s.styles.At(id), false), marks: stylesheet.MarksOf(s.styles.At(id))}
	}
	return s.known[id]
}

// index is CellIndex until the formats run out. Then a cell keeps only its number format, and in the end not that.
func (s *styleWriter) index(style book.Style, quoted bool) int {
	if s.CellCount() < stylesheet.MaxCellFormats-plainFormats || s.HasCell(style, quoted) {
		return s.CellIndex(style, quoted)
	}
	plain := *s.styles.At(0)
	plain.NumberFormat, s.simplified = style.NumberFormat, true
	if s.CellCount() < stylesheet.MaxCellFormats || s.HasCell(plain, quoted) {
		return s.CellIndex(plain, quoted)
	}
	return 0
}

// quoted returns the cell format under which Excel keeps a text as text when someone edits it.
func (s *styleWriter) quoted(id grid.StyleID) int {
	written := s.at(id)
	if written.quotedIndex == 0 {
		written.quotedIndex = s.index(*s.styles.At(id), s.styles.At(id).NumberFormat != "@")
	}
	return written.quotedIndex
}

func (w *writer) writeStyles(related *ooxml.Relationships) {
	if w.styles.simplified {
		w.Drop("", "the looks of some cells, since Excel allows at most 65,490 different cell formats")
	}
	w.styles.Fit(func(message string) { w.Drop("", message) })
	related.Add("styles", w.AddPart("xl/styles.xml", carry.ContentType("styles"), w.styles.Part()))
	if related.Target("theme") == "" {
		related.Add("theme", w.AddPart("xl/theme/theme1.xml", stylesheet.ThemeType, stylesheet.UsualTheme()))
	}
}
