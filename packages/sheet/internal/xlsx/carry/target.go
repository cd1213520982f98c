package carry

import (
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/numfmt"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// Target is a file that is being exported.
type Target struct {
	conversion.Report
	ooxml.Builder
	Book  *book.Book
	Blobs guest.Blobs
	// Workbook has what the workbook itself carries.
	Workbook *Owner
	// Context finds the cells that a formula names.
	Context *calc.Context
	// Format shows values in the workbook's locale.
	Format numfmt.Settings
	// WithoutSlicers leaves out slicers and timelines.
	WithoutSlicers bool

	numbers    map[string]int    // the latest number after each stem
	leaves     map[string]string // parts that sheets can share, by name and blob
	files      otherFiles
	pointCount int // of all charts
}

// NewTarget starts an export.
func NewTarget(b *book.Book, blobs guest.Blobs) *Target {
	t := &Target{
		Book: b, Blobs: blobs, Format: numfmt.Settings{Locale: numfmt.FindLocale(b.Settings.Locale), Date1904: b.Settings.Date1904, Year: 2000},
		Context: calc.NewContext(b, abi.Moment{}),
		numbers: map[string]int{}, leaves: map[string]string{},
	}
	t.Workbook = t.Owner(nil)
	t.files.imported = len(t.Workbook.Stored("externalReferences").List())
	return t
}

// Name reserves a part's name: the wanted one, with another number if that is taken, and with only harmless characters.
func (t *Target) Name(wanted string) string {
	wanted = path.Clean("/" + strings.Map(func(c rune) rune {
		if c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("/.-", c)) {
			return c
		}
		return '_'
	}, wanted))[1:]
	extension := path.Ext(wanted)
	if len(extension) < 2 || strings.EqualFold(extension, ".rels") {
		wanted, extension = wanted+"_.bin", ".bin"
	}
	stem := strings.TrimRight(strings.TrimSuffix(wanted, extension), "0123456789")
	for !t.Reserve(wanted) {
		t.numbers[stem]++
		wanted = stem + strconv.Itoa(t.numbers[stem]) + extension
	}
	return wanted
}

// ContentType returns the media type of a kind of SpreadsheetML part, such as "table".
func ContentType(kind string) string {
	return "application/vnd.openxmlformats-officedocument.spreadsheetml." + kind + "+xml"
}

// AddPart adds a part under a name from Name, which it returns.
func (t *Target) AddPart(wanted, contentType string, content []byte) string {
	name := t.Name(wanted)
	t.Add(name, contentType, content)
	return name
}

// AddTree is AddPart for XML.
func (t *Target) AddTree(wanted, contentType string, root *markup.Element) string {
	return t.AddPart(wanted, contentType, root.Part())
}

// Shown returns a cell's text as the sheet shows it.
func (t *Target) Shown(sheet *book.Sheet, at address.Cell, cell grid.Cell) string {
	return t.Format.Format(cell.Value, t.Book.Styles.At(sheet.StyleAt(at, cell.Style)).NumberFormat).Text
}

// Absolute returns a reference such as Sheet1!$A$1:$B$2.
func Absolute(sheet *book.Sheet, area address.Area) formula.Ref {
	at := func(position int) formula.Coordinate {
		return formula.Coordinate{Offset: int32(position), Absolute: true}
	}
	return formula.Ref{Sheet: sheet.Name, Shape: formula.Range, Top: at(area.Top), Left: at(area.Left), Bottom: at(area.Bottom), Right: at(area.Right)}
}
