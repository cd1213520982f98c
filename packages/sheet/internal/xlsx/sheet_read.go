package xlsx

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/rules"
)

func (r *reader) readSheet(part *sheetPart) {
	sheet, collector := part.sheet, part.rules.Collector
	collector.Add(book.Carried{Kind: kindSheetID, Name: part.id})
	if part.name == "" || r.Err() != nil {
		return
	}
	s, err := r.Scan(part.name)
	if r.Fail(err); err != nil {
		return
	}
	root, trees := markup.New(sheetKind(sheet)), markup.Reader{Scanner: s}
	cells := r.newCellReader(sheet, s)
	for r.Err() == nil && s.Child(1) {
		switch s.Name() {
		case "sheetData":
			cells.readRows()
		case "cols":
			cells.readColumns(trees.Read())
		default:
			root.Add(trees.Read())
		}
	}
	if r.Fail(s.Err()); r.Err() != nil {
		return
	}
	cells.finish(root.Child("sheetFormatPr"))
	r.readLayout(sheet, root)
	part.rules.Read(root)
	if sheet.Filter != nil {
		sheet.Names = withoutFilterName(sheet.Names)
	}
	rules.MarkFiltered(sheet)
	r.readHyperlinks(sheet, root.Cut("hyperlinks"), &part.related)
	if sheet.Kind != chartsheet {
		r.notes.Read(collector, sheet, &part.related, part.related.ByID(root.Cut("legacyDrawing").Get("r:id")).Target)
	}
	carryRest(collector, sheet, root)
	isHyperlink := func(link ooxml.Relationship) bool { return link.Kind() == "hyperlink" }
	collector.Follow(carry.Self, slices.DeleteFunc(slices.Clone(part.related.List), isHyperlink))
}

// carryRest carries the children of a sheet that the model did not take.
func carryRest(collector *carry.Collector, sheet *book.Sheet, root *markup.Element) {
	for _, e := range root.Children {
		switch name := e.Subject().Name; {
		case name == "dimension" || name == "tableParts":
		case markup.OneOf(name, sheetOrder(sheet)) != "":
			collector.Element(name, e)
		default:
			collector.Drop(carry.Where(sheet), fmt.Sprintf("an element <%.64s> that is no part of a sheet", name))
		}
	}
}

func (r *reader) readLayout(sheet *book.Sheet, root *markup.Element) {
	properties := root.Child("sheetPr")
	properties.Take("codeName")
	properties.Take("filterMode")
	sheet.TabColor = r.styles.Color(properties.Cut("tabColor"))
	sheet.View = readView(root.Cut("sheetViews").Child("sheetView"))
	sheet.Protection = readLocks(root.Cut("sheetProtection"), sheetLocks(sheet))
	var merges []address.Area
	for e := range root.Cut("mergeCells").All("mergeCell") {
		if area, ok := address.ParseArea(e.Get("ref")); ok && !area.IsCell() {
			merges = append(merges, area)
		}
	}
	sheet.Merges = disjoint(merges, func(area address.Area) {
		r.Drop(sheet.Address(area), "a merge of cells that overlaps another")
	})
}

// disjoint sorts areas, and leaves out each that overlaps an earlier one.
func disjoint(areas []address.Area, dropped func(address.Area)) []address.Area {
	slices.SortStableFunc(areas, func(a, b address.Area) int { return cmp.Or(a.Top-b.Top, a.Left-b.Left) })
	var open []address.Area // from left to right, the areas that may reach the current row
	return slices.DeleteFunc(areas, func(area address.Area) bool {
		first, _ := slices.BinarySearchFunc(open, area.Left, func(a address.Area, left int) int { return a.Right - left })
		end := first
		for ; end < len(open) && open[end].Left <= area.Right; end++ {
			if open[end].Bottom >= area.Top {
				dropped(area)
				return true
			}
		}
		open = slices.Replace(open, first, end, area)
		return false
	})
}
