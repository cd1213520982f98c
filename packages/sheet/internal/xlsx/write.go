package xlsx

import (
	"strconv"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/notes"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/tidy"
)

// writer is one export.
type writer struct {
	*carry.Target
	styles   *styleWriter
	texts    textWriter
	rules    rules.Writer
	notes    notes.Writer
	metadata metadataWriter
	active   int
}

// Write returns a workbook as a file. Blobs must hold all that it carries. The notes list what a file cannot hold.
// With recalculate, the file asks to be calculated when it is opened.
func Write(b *book.Book, blobs guest.Blobs, recalculate bool) ([]byte, []abi.Note, error) {
	b = carry.Detached(b)
	tidied := carry.NewTarget(b, blobs)
	tidy.Workbook(tidied)
	w := &writer{Target: carry.NewTarget(b, blobs), active: activeSheet(b)}
	w.Report = tidied.Report
	if active := b.Sheets[w.active]; active.Visibility != "" {
		active.Visibility = ""
		w.Drop(carry.Where(active), "that the sheet is hidden, since Excel needs one that is not")
	}
	main := w.Name("xl/workbook.xml")
	w.openStyles()
	w.checkSlicers(tidied.WithoutSlicers)
	w.openMetadata()
	parts := make([]string, len(b.Sheets))
	for i, sheet := range b.Sheets {
		parts[i] = w.writeSheet(sheet, i)
	}
	related := w.Workbook.Follow(carry.Self)
	workbook := w.workbookElement(w.sheetList(parts, related), related)
	if recalculate {
		workbook.Child("calcPr").Set("fullCalcOnLoad", "1")
	}
	w.writeStyles(related)
	w.writeSharedStrings(related)
	w.writeMetadata(related)
	w.Add(main, carry.ContentType("sheet.main"), workbook.Part())
	w.Relate(main, related.List)
	root := w.Workbook.Follow(carry.Root)
	root.Add("officeDocument", main)
	w.Relate("", root.List)
	if w.Err() != nil {
		return nil, nil, w.Err()
	}
	file, err := w.Bytes()
	return file, w.Notes(), err
}

// activeSheet returns the sheet that Excel opens on, which it would show even if it were hidden.
func activeSheet(b *book.Book) int {
	for step := range b.Sheets {
		if index := (max(0, b.Settings.ActiveSheet) + step) % len(b.Sheets); b.Sheets[index].Visibility == "" {
			return index
		}
	}
	return 0
}

func (w *writer) sheetList(parts []string, related *ooxml.Relationships) *markup.Element {
	list, ids := markup.New("sheets"), rules.Numbers{}
	for _, sheet := range w.Book.Sheets {
		ids.Expect(sheetID(sheet))
	}
	for i, sheet := range w.Book.Sheets {
		list.Add(markup.New("sheet", "name", markup.Encode(sheet.Name), "sheetId", strconv.Itoa(ids.Claim(sheetID(sheet))),
			"state", sheet.Visibility, "r:id", related.Add(sheetKind(sheet), parts[i])))
	}
	return list
}

func sheetKind(sheet *book.Sheet) string {
	if sheet.Kind == chartsheet {
		return chartsheet
	}
	return "worksheet"
}

// sheetID returns the id that a sheet had in its file, or 0.
func sheetID(sheet *book.Sheet) int {
	for i := range sheet.Carried {
		if sheet.Carried[i].Kind == kindSheetID {
			return markup.Int(sheet.Carried[i].Name)
		}
	}
	return 0
}
