package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// input is what a command puts in a cell: text as it is typed, or else a value as it is.
type input struct {
	value value.Value
	// style, if there is one, replaces the cell's.
	style *book.Style
	skip  bool
	// lenient keeps as text a formula that would be refused.
	lenient bool
}

func readInput(r *jsonio.Reader) value.Value {
	if r.Peek() == jsonio.String {
		return value.Text(r.String())
	}
	if r.Peek() != jsonio.Number && r.Peek() != jsonio.Bool {
		r.Fail("expected text, a number, true or false")
	}
	return native.ReadValue(r)
}

func (e *Editor) readEntry(r *jsonio.Reader) (in input) {
	if r.Peek() != jsonio.Object {
		if in.skip = r.Null(); !in.skip {
			in.value = readInput(r)
		}
		return in
	}
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "input":
			in.value = readInput(r)
		case "style":
			in.style = &book.Style{}
			native.Object(native.Reading(r), in.style, native.StyleFields)
			e.completeFont(in.style)
		default:
			r.FailUnknown()
		}
	}
	return in
}

// typedText copies a request's text, so that a cell does not keep the whole request alive.
// Digits become a number instead, and copying them would be the only allocation of such an entry.
func typedText(text []byte) value.Value {
	for _, c := range text {
		if c != '.' && (c < '0' || c > '9') {
			return value.Text(string(text))
		}
	}
	return value.Text(unsafe.String(unsafe.SliceData(text), len(text)))
}

func (e *Editor) setCell(fields request.Fields) error {
	s, at := e.sheet(fields), fields.Cell("cell")
	var in input
	if text, ok := fields.Plain("input"); ok {
		in.value = typedText(text)
	} else {
		fields.Read("input", func(r *jsonio.Reader) { in.value = readInput(r) })
	}
	if err := fields.Err(); err != nil {
		return err
	}
	if err := e.guard(s, at.Area()); err != nil {
		return err
	}
	e.growForEntries(s, at, in)
	changed, err := e.enter(s, at, &in)
	if err != nil || !changed {
		e.aimed(s.Sheet, at.Area())
		return err
	}
	e.wrote(s.Sheet, at.Area())
	if e.onTrial {
		return nil
	}
	return e.validate(s, at)
}

// validate refuses a typed entry that breaks a rule whose severity is stop.
func (e *Editor) validate(s sheet, at address.Cell) error {
	rule := rules.ValidationAt(s.Sheet, at)
	if rule == nil || !rule.ShowError || cmp.Or(rule.Severity, "stop") != "stop" || s.Cells.Cell(at).Formula == nil && s.Cells.Value(at).IsBlank() {
		return nil
	}
	// Recalculating for each of a batch's entries would take quadratic time.
	mayChange := s.Cells.Cell(at).Formula != nil || e.book.Settings.AsDisplayed
	if mayChange || slices.ContainsFunc(rule.Formulas, readsWorkbook) {
		e.engine.Recalculate()
	}
	if rules.IsValid(e.Context(), s.Index, at, rule) {
		return nil
	}
	return fmt.Errorf("%s does not accept this: %s", s.Address(at.Area()), rules.Requirement(rule, at))
}

// readsWorkbook is false for a formula that has only constants and operators.
func readsWorkbook(f *formula.Formula) bool {
	return f != nil && f.Root.Any(func(n *formula.Node) bool {
		return slices.Contains([]formula.Kind{formula.Reference, formula.Name, formula.TableRef, formula.Call}, n.Kind)
	})
}

func (e *Editor) setRange(fields request.Fields) error {
	s, corner := e.sheet(fields), fields.Cell("cell")
	lenient := fields.Flag("lenient")
	var inputs []byte
	fields.Read("inputs", func(r *jsonio.Reader) { inputs = r.Raw() })
	if err := fields.Err(); err != nil {
		return err
	}
	r := jsonio.NewReader(inputs)
	at := corner
	var written, aimed hull
	var row []input
	for r.Array(); r.Element(); at.Row++ {
		row = row[:0]
		for r.Array(); r.Element(); {
			if len(row) == address.MaxColumns {
				return errOffSheet
			}
			row = append(row, e.readEntry(r))
		}
		if r.Err() != nil {
			break
		}
		e.growForEntries(s, at, row...)
		for i := range row {
			if row[i].skip {
				continue
			}
			cell := at.Offset(0, i)
			row[i].lenient = lenient
			changed, err := e.enterGuarded(s, cell, &row[i])
			if err != nil {
				return err
			}
			written.addIf(changed, cell)
			aimed.addIf(!changed, cell)
		}
	}
	if r.End() != nil {
		return fmt.Errorf(`the field "inputs": %s`, r.Cause())
	}
	written.report(e, s)
	if aimed.found {
		e.aimed(s.Sheet, aimed.area)
	}
	return nil
}

// hull gathers the cells that one command changed into one box.
type hull struct {
	area  address.Area
	found bool
}

func (h *hull) addIf(changed bool, at address.Cell) {
	if changed && h.found {
		h.area = h.area.Hull(at.Area())
	} else if changed {
		h.area, h.found = at.Area(), true
	}
}

func (h *hull) report(e *Editor, s sheet) {
	if h.found {
		e.wrote(s.Sheet, h.area)
	}
}

func (e *Editor) enterGuarded(s sheet, at address.Cell, in *input) (changed bool, err error) {
	if !at.Valid() {
		return false, errOffSheet
	}
	if err = e.guard(s, at.Area()); err == nil && in.style != nil {
		err = permit(s, formatCells)
	}
	if err != nil {
		return false, err
	}
	return e.enter(s, at, in)
}

var errOffSheet = errors.New("the cells would run past the edge of the sheet")

func (e *Editor) enter(s sheet, at address.Cell, in *input) (changed bool, err error) {
	cell := grid.Cell{Value: in.value, Style: s.Cells.Cell(at).Style}
	if in.style != nil {
		cell.Style = e.ownStyle(s, at, e.styleID(*in.style))
	}
	if in.value.IsText() {
		err = e.read(s, at, in.value.Text(), &cell)
		if err != nil && in.lenient {
			cell.Value, cell.Formula, err = in.value, nil, entry.CheckText(in.value.Text())
		}
	}
	if err == nil && cell.HasInput() {
		err = checkNotCovered(s, at)
	}
	if errors.Is(err, formula.ErrLimit) {
		return false, abi.Refuse(abi.TooLarge, "%s: %v", s.Address(at.Area()), err)
	} else if err != nil {
		return false, fmt.Errorf("%s: %w", s.Address(at.Area()), err)
	}
	return e.put(s, at, cell), nil
}

// put gives a cell new content and style, and reports whether either differs.
func (e *Editor) put(s sheet, at address.Cell, cell grid.Cell) bool {
	old := s.Cells.Cell(at)
	if !old.SameInput(&cell) {
		e.engine.Put(s.Index, at, cell)
		return true
	}
	return setStyle(s, at, old, cell.Style)
}

func setStyle(s sheet, at address.Cell, cell grid.Cell, style grid.StyleID) bool {
	if cell.Style == style {
		return false
	}
	cell.Style = style
	s.Cells.Put(at, cell)
	return true
}

func (e *Editor) setArray(fields request.Fields) error {
	s, area, text := e.sheet(fields), fields.Area("range"), fields.String("input")
	if err := fields.Err(); err != nil {
		return err
	}
	return e.enterArray(s, area, text)
}

func (e *Editor) enterArray(s sheet, area address.Area, text string) error {
	if err := cmp.Or(e.guard(s, area), e.checkRoom(s, area.Size()), checkNoMerges(s, area), checkNoTables(s, area)); err != nil {
		return err
	}
	if !entry.IsFormula(text, "") {
		return errors.New("the input of an array must be a formula")
	}
	f, err := e.parse(s, area.First(), text)
	if err != nil {
		return err
	}
	e.clearContents(s, area, false)
	e.putArray(s, area, grid.Cell{Formula: f, Style: s.Cells.Cell(area.First()).Style})
	e.wrote(s.Sheet, area)
	return nil
}

// putArray makes a fixed array of an area that has no other content.
func (e *Editor) putArray(s sheet, area address.Area, anchor grid.Cell) {
	anchor.Role = grid.AnchorOf(area, grid.Fixed)
	e.engine.Put(s.Index, area.First(), anchor)
	for at := range area.Cells() {
		if at != area.First() {
			e.engine.Put(s.Index, at, grid.Cell{Style: s.Cells.Cell(at).Style, Role: grid.SpilledFrom(area.First(), at, 0)})
		}
	}
}
