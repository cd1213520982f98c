package xlsx

import (
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const maxPageBreaks = 1026

// fitPrinting brings a sheet's headers, footers and page breaks within Excel's limits.
func fitPrinting(owner *carry.Owner, sheet *markup.Element) {
	for _, line := range sheet.Child("headerFooter").List() {
		text := markup.Decode(line.Text)
		if short := markup.Shorten(text, book.MaxShortText); short != text {
			line.Text = markup.Encode(wholeCodes(short))
			owner.Drop(carry.Where(owner.Sheet),
				"the end of a header or footer, which is longer than Excel's limit of 255 characters")
		}
	}
	for _, list := range [...]*markup.Element{sheet.Child("rowBreaks"), sheet.Child("colBreaks")} {
		if len(list.List()) > maxPageBreaks {
			list.Children = list.Children[:maxPageBreaks]
			list.Counted().Set("manualBreakCount", list.Get("count"))
			owner.Drop(carry.Where(owner.Sheet), "the page breaks past Excel's limit of 1,026")
		}
	}
}

// wholeCodes removes a code, such as &"Arial,Bold", that the end of a header cuts short.
func wholeCodes(header string) string {
	for i := 0; i < len(header); i++ {
		if header[i] != '&' {
			continue
		}
		length := len("&P")
		if name, isFont := strings.CutPrefix(header[i:], `&"`); isFont {
			length = len(`&""`) + strings.IndexByte(name+`"`, '"')
		} else if strings.HasPrefix(header[i:], "&K") {
			length = len("&KFF0000")
		}
		if i+length > len(header) {
			return header[:i]
		}
		i += length - 1
	}
	return header
}
