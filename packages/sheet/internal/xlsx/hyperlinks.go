package xlsx

import (
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

func (r *reader) readHyperlinks(sheet *book.Sheet, list *markup.Element, related *ooxml.Relationships) {
	for e := range list.All("hyperlink") {
		area, ok := address.ParseArea(e.Get("ref"))
		link := book.Hyperlink{
			Area: area, URL: strings.Clone(related.ByID(e.Get("r:id")).Target),
			Tooltip: markup.Decode(e.Get("tooltip")),
		}
		location := e.Get("location")
		if strings.HasPrefix(link.URL, "#") {
			link.URL, location = "", link.URL
		}
		switch {
		case !ok || link.URL == "" && location == "":
			r.Drop(carry.Where(sheet), "a hyperlink that has no valid cell or no target")
			continue
		case link.URL == "":
			link.Location = r.Formula(strings.TrimPrefix(location, "#"), address.Cell{}, sheet.Address(area))
		case location != "":
			link.Location = formula.Unparsed(markup.Decode(location))
		}
		sheet.Hyperlinks = append(sheet.Hyperlinks, link)
	}
}

func hyperlinksElement(owner *carry.Owner, related *ooxml.Relationships) *markup.Element {
	sheet, list := owner.Sheet, markup.New("hyperlinks")
	for _, link := range sheet.Hyperlinks {
		where, url, location := sheet.Address(link.Area), ooxml.URI(link.URL), owner.Spell(link.Location, address.Cell{})
		if len(list.Children) == book.MaxHyperlinks {
			owner.Drop(where, "a hyperlink past Excel's limit of 65,530 on a sheet")
			continue
		}
		if value.TextLength(url)+value.TextLength(location) > book.MaxURL {
			owner.Drop(where, "a hyperlink whose address is longer than Excel's limit of 2,079 characters")
			continue
		}
		tip := owner.Fit(link.Tooltip, book.MaxShortText, where, "a link's tip")
		e := markup.New("hyperlink", "ref", link.Area.String(), "location", location, "tooltip", tip)
		if url != "" {
			e.Set("r:id", related.AddExternal("hyperlink", url))
		} else if cell := sheet.Cells.Cell(link.Area.First()); cell.Value.IsText() {
			// Some programs show this in place of the cell's text, so it is never an older text.
			e.Set("display", markup.EncodeAttribute(markup.Shorten(cell.Value.Text(), book.MaxURL)))
		}
		list.Add(e)
	}
	return list.OrNil()
}
