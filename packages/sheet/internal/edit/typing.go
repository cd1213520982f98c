package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/numfmt"
	"github.com/crafthost/crafthost/packages/sheet/internal/rules"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// read fills in a cell from typed text, with the number format that the text suggests if it has none.
func (e *Editor) read(s sheet, at address.Cell, text string, cell *grid.Cell) (err error) {
	style := e.book.Style(s.Sheet, at, cell.Style)
	if e.isSignedFormula(s, text, style.NumberFormat) {
		text = "=" + text
	}
	var suggested string
	if entry.IsFormula(text, style.NumberFormat) {
		if cell.Formula, err = e.parse(s, at, text); err != nil {
			return err
		}
		if cell.Value = value.Blank(); style.NumberFormat == "" && !formula.Equal(cell.Formula, s.Cells.Cell(at).Formula) {
			suggested = cmp.Or(entry.FormatOf(cell.Formula), e.dateFormatOf(s, at, cell.Formula))
		}
	} else {
		cell.Value, suggested = entry.Constant(e.Context().Settings, text, style.NumberFormat)
		mayBeChoice := len(s.Validations) > 0 && isRespelled(cell.Value, text)
		if mayBeChoice && rules.IsTextChoice(e.Context(), s.Index, at, text) {
			cell.Value, suggested = value.Text(text), ""
		}
	}
	if suggested != "" && style.NumberFormat == "" {
		formatted := *style
		formatted.NumberFormat = suggested
		cell.Style = e.book.Styles.Intern(formatted)
	}
	return entry.CheckText(cell.Value.Text())
}

// isRespelled reports whether a text that is more than plain digits was read as a number.
func isRespelled(v value.Value, text string) bool {
	return v.IsNumber() && strings.Trim(text, "0123456789.") != ""
}

// isSignedFormula reports whether a text that starts with a sign is a formula. One whose words all mean nothing
// in the workbook, such as -none, is text.
func (e *Editor) isSignedFormula(s sheet, text, format string) bool {
	f := entry.Signed(e.Context().Settings, text, format)
	if f == nil {
		return false
	}
	isWord := func(n *formula.Node) bool {
		return n.Kind == formula.Name || n.Kind == formula.Call || n.Kind == formula.TableRef
	}
	isKnown := func(n *formula.Node) bool {
		switch n.Kind {
		case formula.Name:
			return e.book.Name(s.Sheet, n.Text) != nil
		case formula.Call:
			return calc.Lookup(n.Text) != nil
		case formula.TableRef:
			table, _ := e.book.Table(n.Table.Name)
			return table != nil || n.Table.Name == "" && len(s.Tables) > 0
		}
		return n.Kind == formula.Reference
	}
	return !f.Root.Any(isWord) || f.Root.Any(isKnown)
}

// dateFormatOf returns the format of the date that a formula such as =A1 or =A1+7 starts from.
func (e *Editor) dateFormatOf(s sheet, at address.Cell, f *formula.Formula) string {
	n := f.Root
	if n.Kind == formula.Binary && (n.Text == "+" || n.Text == "-") && n.Args[1].Kind == formula.Literal {
		n = n.Args[0]
	}
	if n.Kind != formula.Reference || f.Refs[n.Ref].Shape != formula.OneCell || f.Refs[n.Ref].Sheet != "" {
		return ""
	}
	source := f.Refs[n.Ref].Area(at).First()
	if format := e.book.Style(s.Sheet, source, s.Cells.Cell(source).Style).NumberFormat; numfmt.IsDate(format) {
		return format
	}
	return ""
}

// parse reads a typed formula, and refuses what Excel would.
func (e *Editor) parse(s sheet, at address.Cell, text string) (*formula.Formula, error) {
	f, err := entry.Formula(&e.formulas, text, at)
	if err == nil {
		f, err = e.resolved(f)
	}
	if err != nil {
		return nil, err
	}
	if table := s.TableAt(at); table != nil {
		f = rewriteTables(f, func(ref *formula.Table) *formula.Node {
			ref.Name = cmp.Or(ref.Name, table.Name)
			return nil
		})
	}
	err = calc.CheckEntry(e.book, f, calc.InCell)
	if err != nil {
		e.syncTableHeaders() // it may name a column by a header that this command has just written
		err = calc.CheckEntry(e.book, f, calc.InCell)
	}
	return f, err
}

// resolved returns a new formula with its sheets spelled as they are named, and notes that the batch uses them.
func (e *Editor) resolved(f *formula.Formula) (*formula.Formula, error) {
	if f != e.latestEntered {
		e.latestEntered = f
		e.useWordsOf(f)
	}
	if !slices.ContainsFunc(f.Refs, func(ref formula.Ref) bool { return ref.Sheet != "" }) {
		return f, nil
	}
	refs := slices.Clone(f.Refs)
	for i := range refs {
		for _, name := range [...]*string{&refs[i].Sheet, &refs[i].LastSheet} {
			if named := e.book.Sheet(*name); named != nil && refs[i].Book == "" {
				*name = named.Name
			} else if *name != "" && refs[i].Book == "" {
				return nil, errNoSheet(*name)
			}
		}
	}
	e.useSheetsOf(f)
	return f.WithRefs(refs), nil
}
