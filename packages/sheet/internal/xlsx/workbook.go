package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const (
	// carriedByWorkbook lists the children of a workbook that are carried whole.
	carriedByWorkbook = "fileVersion fileSharing functionGroups oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing webPublishObjects extLst"
	workbookOrder     = "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups externalReferences definedNames calcPr " +
		"oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing webPublishObjects extLst"

	workbookLocks = "workbookPassword revisionsPassword lockStructure lockWindows lockRevision " +
		"revisionsAlgorithmName revisionsHashValue revisionsSaltValue revisionsSpinCount " +
		"workbookAlgorithmName workbookHashValue workbookSaltValue workbookSpinCount"

	// calculationEngine is the calcId of Excel 2016 and later, which recalculate a file from an older one.
	calculationEngine = "191029"
)

func (r *reader) readSettings(workbook *markup.Element) {
	settings := &r.Book.Settings
	properties, calculation, view := workbook.Cut("workbookPr"), workbook.Cut("calcPr"), workbook.Cut("bookViews").Child("workbookView")
	settings.Date1904 = markup.IsTrue(properties.Take("date1904"))
	settings.Iterate = markup.IsTrue(calculation.Take("iterate"))
	if count := markup.Int(calculation.Take("iterateCount")); count > 0 {
		settings.MaxIterations = min(count, book.MaxIterations)
	}
	if change := calculation.Take("iterateDelta"); change != "" {
		settings.MaxChange = max(0, markup.Float(change))
	}
	settings.AsDisplayed = markup.IsFalse(calculation.Take("fullPrecision"))
	settings.ActiveSheet = max(0, min(markup.Int(view.Take("activeTab")), len(r.Book.Sheets)-1))
	r.Book.Protection = readLocks(workbook.Cut("workbookProtection"), workbookLocks)
	workbook.Child("fileVersion").Take("codeName")
	properties.Take("codeName")
	properties.Take("dateCompatibility")
	view.Take("firstSheet")
	for _, e := range [...]*markup.Element{properties, calculation, view} {
		if e != nil {
			r.Element(e.Name, e)
		}
	}
	for _, e := range workbook.Children {
		if markup.OneOf(e.Name, carriedByWorkbook+" externalReferences") != "" {
			r.Element(e.Name, e)
		}
	}
}

// AdoptSettings moves into a stored workbook's settings what an older engine only carried.
func AdoptSettings(b *book.Book) {
	for i := range b.Carried {
		carried := &b.Carried[i]
		if carried.Name != "calcPr" {
			continue
		}
		calculation, err := markup.Parse(carried.Name, carried.XML)
		if err == nil && markup.IsFalse(calculation.Take("fullPrecision")) {
			b.Settings.AsDisplayed, carried.XML = true, calculation.String()
		}
	}
}

func readLocks(e *markup.Element, names string) (locks book.Attributes) {
	for name := range strings.FieldsSeq(names) {
		if value := e.Get(name); value != "" {
			locks = append(locks, book.Attribute{Name: name, Value: value})
		}
	}
	return locks
}

func locksElement(name string, locks book.Attributes, names string) *markup.Element {
	e := markup.New(name)
	for name := range strings.FieldsSeq(names) {
		e.Set(name, locks.Get(name))
	}
	return e.OrNil()
}

func (w *writer) workbookElement(sheets *markup.Element, related *ooxml.Relationships) *markup.Element {
	settings, usual := &w.Book.Settings, book.New().Settings
	calculation := w.Workbook.Element("calcPr", related).Set("iterate", markup.Flag(settings.Iterate))
	calculation.Set("calcId", cmp.Or(calculation.Get("calcId"), calculationEngine))
	if settings.AsDisplayed {
		calculation.Set("fullPrecision", "0")
	}
	if settings.MaxIterations != usual.MaxIterations {
		calculation.Set("iterateCount", strconv.Itoa(settings.MaxIterations))
	}
	if settings.MaxChange != usual.MaxChange {
		calculation.Set("iterateDelta", cmp.Or(markup.Number(settings.MaxChange), "0"))
	}
	workbook := markup.New("workbook").Declare("r").Add(
		w.Workbook.Element("workbookPr", related).Set("date1904", markup.Flag(settings.Date1904)),
		locksElement("workbookProtection", w.Book.Protection, workbookLocks),
		markup.New("bookViews").Add(w.Workbook.Element("workbookView", related).Set("activeTab", markup.Number(w.active))),
		sheets, w.namesElement(), calculation)
	for name := range strings.FieldsSeq(carriedByWorkbook) {
		workbook.Add(w.Workbook.Elements(name, related)...)
	}
	for _, view := range workbook.Child("customWorkbookViews").List() {
		if !slices.ContainsFunc(sheets.Children, func(sheet *markup.Element) bool { return sheet.Get("sheetId") == view.Get("activeSheetId") }) {
			view.Set("activeSheetId", sheets.Children[w.active].Get("sheetId"))
		}
	}
	return workbook.Add(w.ExternalReferences(related)).Order(workbookOrder)
}
