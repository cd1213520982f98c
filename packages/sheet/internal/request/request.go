// Package request reads the fields that many commands and queries share.
package request

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
)

// Fields is a command or query about a workbook. As with guest.Args, a wrong
// field gives a harmless value, and Err names it once all have been read.
type Fields struct {
	*guest.Args
	Book *book.Book
}

// Sheet is a sheet and its position.
type Sheet struct {
	*book.Sheet
	Index int
}

// SheetAt returns the sheet at a position.
func SheetAt(b *book.Book, index int) Sheet { return Sheet{b.Sheets[index], index} }

// Sheet returns the sheet that a field names.
func (f Fields) Sheet(name string) Sheet {
	index := 0
	if text := f.Bytes(name); string(text) != f.Book.Sheets[0].Name {
		if index = f.Book.SheetIndex(string(text)); index < 0 {
			f.Fail(name, "there is no sheet named %.64q", text)
		}
	}
	return SheetAt(f.Book, max(index, 0))
}

// SheetOr is Sheet for an optional field.
func (f Fields) SheetOr(name string, fallback Sheet) Sheet {
	if f.Has(name) {
		return f.Sheet(name)
	}
	return fallback
}

// Cell returns a field such as "B2".
func (f Fields) Cell(name string) address.Cell {
	return parsed(f, name, address.ParseCell, "a cell from A1 to XFD1048576")
}

// Area returns a field such as "B2", "A1:C9", "A:C" or "2:5".
func (f Fields) Area(name string) address.Area {
	return parsed(f, name, func(text []byte) (address.Area, bool) { return address.ParseArea(string(text)) }, "a range such as A1:C9, A:C or 2:5")
}

func parsed[T any](f Fields, name string, parse func([]byte) (T, bool), wanted string) (result T) {
	text := f.Bytes(name)
	if found, ok := parse(text); ok {
		return found
	}
	f.Fail(name, "%.64q is not %s", text, wanted)
	return result
}

// AreaOr is Area for an optional field.
func (f Fields) AreaOr(name string, fallback address.Area) address.Area {
	if f.Has(name) {
		return f.Area(name)
	}
	return fallback
}

// Column returns a field that holds a column's letters.
func (f Fields) Column(name string) int {
	return parsed(f, name, address.ParseColumn, "a column from A to XFD")
}

// Flag returns an optional field that is true or false.
func (f Fields) Flag(name string) bool { return f.Has(name) && f.Bool(name) }

// TextOr returns an optional string field.
func (f Fields) TextOr(name, fallback string) string {
	if f.Has(name) {
		return f.String(name)
	}
	return fallback
}

// IntOr returns an optional whole number from low to high.
func (f Fields) IntOr(name string, low, high, fallback int) int {
	if f.Has(name) {
		return f.Int(name, low, high)
	}
	return fallback
}

// Choice returns an optional field that is one of some words, or else the first of them.
func (f Fields) Choice(name string, words ...string) string {
	choice := words[0]
	if f.Has(name) {
		f.Read(name, func(r *jsonio.Reader) {
			if choice = r.String(); !slices.Contains(words, choice) {
				r.Fail("expected one of %s", strings.Join(words, ", "))
			}
		})
	}
	return choice
}

// Box returns an area as a region has it. Row 0 and column 0 of a box, which are -1 in an area, stand for the headings.
func Box(area address.Area) abi.Box {
	return abi.Box{int32(area.Top + 1), int32(area.Left + 1), int32(area.Bottom + 1), int32(area.Right + 1)}
}

// AreaOf is the opposite of Box.
func AreaOf(box abi.Box) address.Area {
	return address.Area{Top: int(box[0]) - 1, Left: int(box[1]) - 1, Bottom: int(box[2]) - 1, Right: int(box[3]) - 1}
}
