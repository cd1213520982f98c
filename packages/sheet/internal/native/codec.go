package native

import (
	"math"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
)

// Codec reads or writes the model as JSON, so that each shape is described only once.
//
// A description is a function that names an object's fields in order. In writing it runs
// once, and zero values are left out. In reading it runs once for each member, and only the
// field with that name acts; other fields keep their values, and null makes one zero.
type Codec struct {
	r *jsonio.Reader
	w *jsonio.Writer
	// strict is for commands. It checks words and bounds that an imported file may have broken.
	strict bool
	member member

	book      *book.Book
	withCells bool
	styleIDs  []grid.StyleID // in writing, the number that each style has in the file
	styles    []book.Style   // the file's styles, in order
	highestID grid.StyleID
}

// member is the progress of one description over one member.
type member struct {
	key     []byte
	ordinal uint
	seen    uint64
	matched bool
}

// Reading returns a Codec for the fields of a command.
func Reading(r *jsonio.Reader) *Codec { return &Codec{r: r, strict: true} }

// Writing returns a Codec for the answer to a query.
func Writing(w *jsonio.Writer) *Codec { return &Codec{w: w} }

// Object reads or writes one object by its description.
func Object[T any](c *Codec, target *T, describe func(*Codec, *T)) {
	if c.w != nil {
		c.w.BeginObject()
		describe(c, target)
		c.w.EndObject()
		return
	}
	outer, seen := c.member, uint64(0)
	for c.r.Object(); c.r.Member(); seen = c.member.seen {
		c.member = member{key: c.r.Key(), seen: seen}
		if describe(c, target); !c.member.matched {
			c.r.FailUnknown()
		}
	}
	c.member = outer
}

// field reports whether the caller must now read or write the value of a field.
func field[T any](c *Codec, name string, target *T, isZero bool) bool {
	if c.w != nil {
		if !isZero {
			c.w.Key(name)
		}
		return !isZero
	}
	m := &c.member
	if m.ordinal++; m.matched || string(m.key) != name {
		return false
	}
	if m.seen>>m.ordinal&1 != 0 {
		c.r.Fail("the field %q appears twice", name)
	}
	if m.matched, m.seen = true, m.seen|1<<m.ordinal; c.r.Null() {
		var zero T
		*target = zero
		return false
	}
	return true
}

// item reads or writes one JSON value.
type item[T any] func(*Codec, *T)

func optional[T comparable](c *Codec, name string, target *T, convert item[T]) {
	var zero T
	if field(c, name, target, *target == zero) {
		convert(c, target)
	}
}

// group is a field whose value is an object, left out if it has no members.
func group[T any](c *Codec, name string, target *T, describe func(*Codec, *T)) {
	if c.w == nil {
		if field(c, name, target, false) {
			Object(c, target, describe)
		}
		return
	}
	start := len(c.w.Buffer)
	c.w.Key(name)
	if Object(c, target, describe); c.w.Buffer[len(c.w.Buffer)-2] == '{' {
		c.w.Buffer = c.w.Buffer[:start]
	}
}

func list[S ~[]T, T any](c *Codec, name string, target *S, convert item[T]) {
	switch {
	case !field(c, name, target, len(*target) == 0):
	case c.w != nil:
		c.w.BeginArray()
		for i := range *target {
			convert(c, &(*target)[i])
		}
		c.w.EndArray()
	default:
		*target = nil
		for c.r.Array(); c.r.Element(); {
			var element T
			*target = append(*target, element)
			convert(c, &(*target)[len(*target)-1])
		}
	}
}

// require fails the reading unless a condition holds.
func (c *Codec) require(condition bool, format string, args ...any) {
	if c.r != nil && !condition {
		c.r.Fail(format, args...)
	}
}

func (c *Codec) check(err error) {
	if err != nil {
		c.r.Fail("%s", err)
	}
}

// hasRead reports whether something was just read without a fault, and so can be checked as a whole.
func (c *Codec) hasRead() bool { return c.r != nil && c.r.Err() == nil }

func (c *Codec) textItem(text *string) {
	if c.w != nil {
		c.w.String(*text)
	} else {
		*text = c.r.String()
	}
}

func (c *Codec) text(name string, text *string) { optional(c, name, text, (*Codec).textItem) }

// word is a text from a list, which spaces separate.
func (c *Codec) word(name string, text *string, words string) {
	if field(c, name, text, *text == "") {
		if c.textItem(text); c.strict && *text != "" && !slices.Contains(strings.Fields(words), *text) {
			c.r.Fail("%s must be one of: %s", name, words)
		}
	}
}

func (c *Codec) flag(name string, flag *bool) {
	switch {
	case !field(c, name, flag, !*flag):
	case c.w != nil:
		c.w.Bool(true)
	default:
		*flag = c.r.Bool()
	}
}

func (c *Codec) number(name string, number *float64, low, high float64) {
	switch {
	case !field(c, name, number, *number == 0 || *number*0 != 0):
	case c.w != nil:
		c.w.Float(*number)
	default:
		if *number = c.r.Float(); c.strict && (*number < low || *number > high) {
			c.r.Fail("%s must be from %g to %g", name, low, high)
		}
	}
}

func (c *Codec) whole(name string, number *int, low, high int64) {
	switch {
	case !field(c, name, number, *number == 0):
	case c.w != nil:
		c.w.Int(int64(*number))
	case c.strict:
		*number = int(c.r.Int(low, high))
	default:
		*number = int(c.r.Int(min(low, math.MinInt32), math.MaxUint32))
	}
}

func (c *Codec) areaItem(area *address.Area) {
	if c.w != nil {
		c.w.String(area.String())
		return
	}
	text := c.r.String()
	parsed, ok := address.ParseArea(text)
	*area = parsed
	c.require(ok, "%.64q is not a range such as A1:C9", text)
}

func (c *Codec) area(name string, area *address.Area) {
	if field(c, name, area, false) {
		c.areaItem(area)
	}
}

func (c *Codec) areas(name string, areas *[]address.Area) { list(c, name, areas, (*Codec).areaItem) }

func (c *Codec) cellItem(cell *address.Cell) {
	area := cell.Area()
	if c.areaItem(&area); c.r != nil {
		c.require(area.IsCell(), "expected one cell, not a range")
		*cell = area.First()
	}
}

// formulaItem writes a formula as seen from a cell. It reads one as seen from there too.
func (c *Codec) formulaItem(f **formula.Formula, at address.Cell) {
	c.formulaBy(formula.Syntax{}.Parse, f, at)
}

// formulaBy is formulaItem with a parser for what is read leniently.
func (c *Codec) formulaBy(parse func(string, address.Cell) (*formula.Formula, error), f **formula.Formula, at address.Cell) {
	switch {
	case c.w != nil && (*f).IsOpaque() && parses((*f).Root.Text):
		Object(c, &(*f).Root.Text, unparsedFields)
	case c.w != nil:
		c.w.String((*f).Text(at))
	case c.r.Peek() == jsonio.Object && !c.strict:
		var text string
		Object(c, &text, unparsedFields)
		*f = formula.Unparsed(text)
	default:
		text, isFormula := strings.CutPrefix(c.r.String(), "=")
		c.require(isFormula, "a formula must start with =")
		var err error
		if c.strict {
			*f, err = calc.Syntax.Parse(text, at)
			c.check(err)
		} else if *f, err = parse(text, at); err != nil {
			*f = formula.Unparsed(text) // One formula must not cost the whole document.
		}
	}
}

func parses(text string) bool {
	_, err := formula.Syntax{}.Parse(text, address.Cell{})
	return err == nil
}

func unparsedFields(c *Codec, text *string) { c.text("unparsed", text) }

// formula is a field that is written as seen from a cell. Since other fields
// say which cell, it is read as seen from A1, and the caller rebases it.
func (c *Codec) formula(name string, f **formula.Formula, at address.Cell) {
	if field(c, name, f, *f == nil) {
		c.formulaItem(f, c.whileWriting(at))
	}
}

func (c *Codec) formulas(name string, formulas *[]*formula.Formula, at address.Cell) {
	list(c, name, formulas, func(c *Codec, f **formula.Formula) { c.formulaItem(f, c.whileWriting(at)) })
}

func (c *Codec) whileWriting(at address.Cell) address.Cell {
	if c.w == nil {
		return address.Cell{}
	}
	return at
}

func (c *Codec) attributes(name string, attributes *book.Attributes) {
	if c.strict {
		return
	}
	list(c, name, attributes, func(c *Codec, attribute *book.Attribute) {
		if c.w != nil {
			c.w.Strings([]string{attribute.Name, attribute.Value})
		} else if pair := c.r.Strings(); len(pair) == 2 {
			*attribute = book.Attribute{Name: pair[0], Value: pair[1]}
		} else {
			c.r.Fail("expected a name and a value")
		}
	})
}
