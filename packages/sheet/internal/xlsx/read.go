// Package xlsx imports and exports Excel workbooks. docs/sheet-xlsx.md says what is kept.
package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/numfmt"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/notes"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/pivots"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/tidy"
)

// The kinds of book.Carried that this package adds to those of carry. They are stored in native files.
const (
	kindStyles  = "styles"  // the styles part, in a blob
	kindSheetID = "sheetId" // its Name is the sheet's id in the file
	kindSlicers = "slicers" // its attributes name what the slicers depend on
)

const chartsheet = "chartsheet"

// reader is one import.
type reader struct {
	*carry.Collector
	styles           *styleReader
	texts            textReader
	notes            notes.Reader
	metadata         metadata
	cells, gridBytes int
}

// sheetPart is a sheet that is yet to be read.
type sheetPart struct {
	sheet   *book.Sheet
	name    string // empty if there is nothing to read
	id      string
	related ooxml.Relationships
	rules   *rules.Reader
}

// Read builds a workbook from a file, with the values that the file stored, and adds what it carries to blobs.
// A known locale becomes the workbook's, and shapes the dates that a file leaves to it. The notes list what could not be kept.
func Read(file []byte, locale string, blobs guest.Blobs) (*book.Book, []abi.Note, error) {
	p, err := ooxml.Open(file)
	if err != nil {
		return nil, nil, err
	}
	main, err := p.Main()
	if err != nil {
		return nil, nil, err
	}
	if strings.HasSuffix(main.Target, ".bin") {
		return nil, nil, abi.Refuse(abi.Unsupported, "the file is a binary workbook (.xlsb); save it as .xlsx, and try again")
	}
	r := &reader{Collector: carry.NewSource(p, blobs).Collector()}
	if numfmt.FindLocale(locale) != nil {
		r.Book.Settings.Locale = locale
	}
	r.Strict = markup.IsStrict(main.Type)
	if r.read(main.Target); r.Err() != nil {
		return nil, nil, r.Err()
	}
	return r.Book, r.Notes(), nil
}

func (r *reader) read(main string) {
	workbook, related := r.Tree(main), r.Related(main)
	if workbook == nil || workbook.Name != "workbook" {
		r.Fail(abi.Refuse(abi.Invalid, "the file is an Office document but not a workbook: its main part is %.200q", main))
		return
	}
	parts := r.addSheets(workbook.Cut("sheets"), &related)
	if r.Err() != nil {
		return
	}
	r.readStyles(&related)
	r.readSharedStrings(related.Target("sharedStrings"))
	r.readMetadata(&related)
	r.readNames(workbook.Cut("definedNames"), parts)
	r.readSettings(workbook)
	r.Follow(carry.Root, r.Related("").List)
	r.Follow(carry.Self, related.List)
	// A cell's formula means what it does only once all tables are known.
	for i := range parts {
		r.readTables(&parts[i])
	}
	for i := range parts {
		r.readSheet(&parts[i])
	}
	r.noteSlicers()
	r.Finish()
	tidy.NoteModelSources(r.Book)
	if r.Err() == nil {
		pivots.Strip(carry.NewTarget(r.Book, r.Blobs))
	}
}

func (r *reader) addSheets(list *markup.Element, related *ooxml.Relationships) (parts []sheetPart) {
	if count := len(list.List()); count == 0 {
		r.Fail(abi.Refuse(abi.Invalid, "the file is damaged: the workbook has no sheets"))
	} else if count > book.MaxSheets {
		r.Fail(abi.Refuse(abi.TooLarge, "the workbook has more than the limit of %d sheets", book.MaxSheets))
		return nil
	}
	for e := range list.All("sheet") {
		sheet, err := r.Book.AddSheet(r.sheetName(markup.Decode(e.Get("name")), list))
		if r.Fail(err); err != nil {
			return nil
		}
		sheet.Visibility = markup.OneOf(e.Get("state"), "hidden veryHidden")
		link := related.ByID(e.Get("r:id"))
		part := sheetPart{sheet: sheet, id: e.Get("sheetId")}
		switch kind := link.Kind(); {
		case e.Get("r:id") == "" && sheet.Visibility != "", markup.OneOf(kind, "dialogsheet xlMacrosheet xlIntlMacrosheet") != "":
			r.Discard(link.Target)
			r.Drop(carry.Where(sheet), "the content of a macro or dialog sheet, which is now an empty sheet")
		case link.External || !r.Has(link.Target) || !r.Claim(link.Target):
			r.Fail(abi.Refuse(abi.Invalid, "the file is damaged: the content of the sheet %q is missing", sheet.Name))
		default:
			part.name, sheet.Kind = link.Target, markup.OneOf(kind, chartsheet)
		}
		parts = append(parts, part)
	}
	return parts
}

// sheetName returns a name that Excel would accept, for one that another program wrote.
func (r *reader) sheetName(old string, list *markup.Element) string {
	isTwin := r.Book.Sheet(old) != nil
	if book.CheckSheetName(old) == nil && !isTwin && !book.IsReservedSheetName(old) {
		return old
	}
	stem := strings.Map(func(c rune) rune {
		if c < ' ' || strings.ContainsRune(`:\/?*[]'`, c) {
			return '_'
		}
		return c
	}, cmp.Or(old, "Sheet"))
	name := markup.Shorten(stem, book.MaxSheetNameLength)
	isListed := func(e *markup.Element) bool { return strings.EqualFold(e.Get("name"), name) }
	for number := len(r.Book.Sheets) + 1; r.Book.Sheet(name) != nil || slices.ContainsFunc(list.Children, isListed); number++ {
		suffix := " (" + strconv.Itoa(number) + ")"
		name = markup.Shorten(stem, book.MaxSheetNameLength-len(suffix)) + suffix
	}
	if !isTwin {
		r.RenameSheet(old, name)
	}
	r.Drop("", fmt.Sprintf("the sheet name %.64q, which Excel does not allow; the sheet is now %q", old, name))
	return name
}

func (r *reader) readTables(part *sheetPart) {
	part.rules = &rules.Reader{Collector: r.For(part.sheet), Sheet: part.sheet, Styles: r.styles.Sheet}
	if part.name == "" {
		return
	}
	part.related = r.Related(part.name)
	for _, link := range part.related.List {
		if link.Kind() == "table" && !link.External {
			part.rules.ReadTable(link.Target)
		}
	}
}
