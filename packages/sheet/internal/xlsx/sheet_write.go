package xlsx

import (
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// sheetOrder lists the children of a sheet's part in the schema's order.
func sheetOrder(sheet *book.Sheet) string {
	if sheet.Kind == chartsheet {
		return "sheetPr sheetViews sheetProtection customSheetViews pageMargins pageSetup headerFooter " +
			"drawing legacyDrawing legacyDrawingHF drawingHF picture webPublishItems extLst"
	}
	return "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges scenarios " +
		"autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks " +
		"printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags " +
		"drawing legacyDrawing legacyDrawingHF drawingHF picture oleObjects controls webPublishItems tableParts extLst"
}

// sheetLocks lists the attributes of sheetProtection.
func sheetLocks(sheet *book.Sheet) string {
	const password = "password algorithmName hashValue saltValue spinCount "
	if sheet.Kind == chartsheet {
		return password + "content objects"
	}
	return password + "sheet objects scenarios formatCells formatColumns formatRows insertColumns insertRows insertHyperlinks " +
		"deleteColumns deleteRows selectLockedCells sort autoFilter pivotTables selectUnlockedCells"
}

// writeSheet adds a sheet's part and all that it leads to, and returns its name.
func (w *writer) writeSheet(sheet *book.Sheet, position int) string {
	kind, owner := sheetKind(sheet), w.Owner(sheet)
	name := w.Name("xl/" + kind + "s/sheet" + strconv.Itoa(position+1) + ".xml")
	related, root := owner.Follow(carry.Self), markup.New(kind)
	for element := range strings.FieldsSeq(sheetOrder(sheet)) {
		root.Add(owner.Elements(element, related)...)
	}
	fitPrinting(owner, root)
	properties := root.Ensure("sheetPr").Add(w.styles.ColorElement("tabColor", sheet.TabColor)).Order("tabColor outlinePr pageSetUpPr")
	root.Add(markup.New("sheetViews").Add(viewElement(sheet, position == w.active)), locksElement("sheetProtection", sheet.Protection, sheetLocks(sheet)))
	if kind != chartsheet {
		properties.Set("filterMode", markup.Flag(sheet.Filter != nil && len(sheet.Filter.Columns) > 0))
		w.addWorksheetElements(owner, root, related)
	}
	part := w.Stream(name, carry.ContentType(kind))
	markup.StartPart(&part.XMLWriter, kind)
	for _, e := range root.Order(sheetOrder(sheet)).Children {
		if e.Name == "sheetData" {
			w.writeRows(owner, part)
		} else {
			e.OrNil().Write(&part.XMLWriter)
		}
	}
	part.End(kind)
	w.Fail(part.Close())
	w.Relate(name, related.List)
	return name
}

func (w *writer) addWorksheetElements(owner *carry.Owner, root *markup.Element, related *ooxml.Relationships) {
	sheet := owner.Sheet
	rows, columns := sheet.Cells.StyledExtent()
	merges := markup.New("mergeCells")
	for _, area := range sheet.Merges {
		merges.Add(markup.New("mergeCell", "ref", area.String()))
	}
	setLineDefaults(root.Ensure("sheetFormatPr"), sheet)
	w.rules.Owner = owner
	w.rules.Write(root)
	root.Add(
		markup.New("dimension", "ref", address.Sized(address.Cell{}, max(rows, 1), max(columns, 1)).String()),
		w.columnsElement(sheet), markup.New("sheetData"), merges.Counted(),
		hyperlinksElement(owner, related), w.notes.Write(owner, related), w.rules.WriteTables(related))
}
