package formula

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
)

// Shape says how a reference is written.
type Shape uint8

// The shapes of a Ref.
const (
	OneCell   Shape = iota // A1
	Range                  // A1:B2
	Columns                // A:B
	Rows                   // 1:2
	Broken                 // #REF!
	SheetOnly              // the Sheet1! before a name
)

// Coordinate is a row or column: a position if Absolute, and otherwise a distance from the formula's cell.
type Coordinate struct {
	Offset   int32
	Absolute bool
}

// Ref is a reference as a formula holds it. Its corners may be in either order.
type Ref struct {
	// Book is the other file that the reference points into, without its brackets.
	Book string
	// Sheet is empty for the formula's own sheet. LastSheet ends a span of sheets.
	Sheet, LastSheet         string
	Top, Left, Bottom, Right Coordinate
	Shape                    Shape
}

// From returns the position that c means for a formula at origin. It may be off the sheet.
func (c Coordinate) From(origin int) int {
	if c.Absolute {
		return int(c.Offset)
	}
	return origin + int(c.Offset)
}

// To returns c changed to mean position for a formula at origin.
func (c Coordinate) To(position, origin int) Coordinate {
	if !c.Absolute {
		position -= origin
	}
	return Coordinate{int32(position), c.Absolute}
}

// Relative references wrap around the sheet's edges, which is how a name points up or to the left.
func (c Coordinate) row(at address.Cell) int { return c.From(at.Row) & (address.MaxRows - 1) }

func (c Coordinate) column(at address.Cell) int { return c.From(at.Column) & (address.MaxColumns - 1) }

// HasArea reports whether the reference names cells.
func (r *Ref) HasArea() bool { return r.Shape < Broken }

// IsAbsolute reports whether both the reference's columns, or else both its rows, are absolute.
func (r *Ref) IsAbsolute(columns bool) bool {
	if columns {
		return r.Left.Absolute && r.Right.Absolute
	}
	return r.Top.Absolute && r.Bottom.Absolute
}

// Area returns the cells that the reference names for a formula in the given cell.
func (r *Ref) Area(at address.Cell) address.Area {
	top, left, bottom, right := r.Top.row(at), r.Left.column(at), r.Bottom.row(at), r.Right.column(at)
	return address.Area{Top: min(top, bottom), Left: min(left, right), Bottom: max(top, bottom), Right: max(left, right)}
}

// Fits reports whether the reference stays on the sheet for a formula in the given cell.
func (r *Ref) Fits(at address.Cell) bool {
	return address.Cell{Row: r.Top.From(at.Row), Column: r.Left.From(at.Column)}.Valid() &&
		address.Cell{Row: r.Bottom.From(at.Row), Column: r.Right.From(at.Column)}.Valid()
}

// Moved returns the reference changed to name area for a formula at to. Before, the formula was at from.
func (r Ref) Moved(area address.Area, from, to address.Cell) Ref {
	if r.Top.row(from) > r.Bottom.row(from) {
		area.Top, area.Bottom = area.Bottom, area.Top
	}
	if r.Left.column(from) > r.Right.column(from) {
		area.Left, area.Right = area.Right, area.Left
	}
	r.Top, r.Bottom = r.Top.To(area.Top, to.Row), r.Bottom.To(area.Bottom, to.Row)
	r.Left, r.Right = r.Left.To(area.Left, to.Column), r.Right.To(area.Right, to.Column)
	return r
}

// Break returns the reference as #REF!, with its sheet prefix.
func (r Ref) Break() Ref {
	return Ref{Book: r.Book, Sheet: r.Sheet, LastSheet: r.LastSheet, Shape: Broken}
}

// CopiedTo returns the formula as a copy in the given cell has it: references that leave the sheet are #REF!.
func (f *Formula) CopiedTo(at address.Cell) *Formula {
	for i := range f.Refs {
		if ref := &f.Refs[i]; ref.HasArea() && !ref.Fits(at) {
			refs := slices.Clone(f.Refs)
			refs[i] = ref.Break()
			return f.WithRefs(refs).CopiedTo(at)
		}
	}
	return f
}

// Rebased returns the formula that, in the cell to, has the text that f has in the cell from. A nil formula stays nil.
func (f *Formula) Rebased(from, to address.Cell) *Formula {
	if f == nil || from == to {
		return f
	}
	refs := slices.Clone(f.Refs)
	for i, ref := range refs {
		if ref.HasArea() {
			refs[i] = ref.Moved(ref.Area(from), from, to)
		}
	}
	return f.WithRefs(refs)
}

func (r *Ref) append(text []byte, at address.Cell) []byte {
	text = r.appendPrefix(text)
	switch r.Shape {
	case OneCell:
		return appendRow(appendColumn(text, r.Left, at), r.Top, at)
	case Range:
		text = append(appendRow(appendColumn(text, r.Left, at), r.Top, at), ':')
		return appendRow(appendColumn(text, r.Right, at), r.Bottom, at)
	case Columns:
		return appendColumn(append(appendColumn(text, r.Left, at), ':'), r.Right, at)
	case Rows:
		return appendRow(append(appendRow(text, r.Top, at), ':'), r.Bottom, at)
	case Broken:
		return append(text, "#REF!"...)
	default:
		return text
	}
}

// growth bounds how much longer the reference's text is in one cell than in another.
func (r *Ref) growth() (bytes int) {
	if !r.IsAbsolute(true) {
		bytes += len("XFD") - len("A")
	}
	if !r.IsAbsolute(false) {
		bytes += len("1048576") - len("1")
	}
	if r.Shape != OneCell {
		bytes *= 2
	}
	return bytes
}

// appendRelative appends a form that is the same in every cell.
func (r *Ref) appendRelative(text []byte) []byte {
	if !r.HasArea() {
		return r.append(text, address.Cell{})
	}
	text = append(r.appendPrefix(text), 0, byte(r.Shape))
	for _, c := range [...]Coordinate{r.Top, r.Left, r.Bottom, r.Right} {
		text = binary.LittleEndian.AppendUint32(appendDollar(append(text, ';'), c), uint32(c.Offset)<<1|1)
	}
	return text
}

func appendDollar(text []byte, c Coordinate) []byte {
	if c.Absolute {
		return append(text, '$')
	}
	return text
}

func appendRow(text []byte, c Coordinate, at address.Cell) []byte {
	return address.AppendRow(appendDollar(text, c), c.row(at))
}

func appendColumn(text []byte, c Coordinate, at address.Cell) []byte {
	return address.AppendColumn(appendDollar(text, c), c.column(at))
}

func (r *Ref) appendPrefix(text []byte) []byte {
	if r.Sheet == "" && r.Book == "" {
		return text
	}
	prefix, plain := r.Sheet, r.Sheet == "" || isPlainSheet(r.Sheet)
	if r.LastSheet != "" {
		prefix, plain = prefix+":"+r.LastSheet, plain && isPlainSheet(r.LastSheet)
	}
	if r.Book != "" {
		folder := strings.LastIndexAny(r.Book, `\/`) + 1
		prefix, plain = r.Book[:folder]+"["+r.Book[folder:]+"]"+prefix, plain && nameLength(r.Book) == len(r.Book) && folder == 0
	}
	if !plain {
		prefix = quote(prefix)
	}
	return append(append(text, prefix...), '!')
}

// QuoteSheet returns a sheet's name as a reference spells it before the "!".
func QuoteSheet(name string) string {
	if isPlainSheet(name) {
		return name
	}
	return quote(name)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func isPlainSheet(name string) bool { return IsName(name) && !strings.ContainsAny(name, `\?`) }
