package edit

import (
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// replaceText replaces text in what was typed into cells, formulas included.
func (e *Editor) replaceText(fields request.Fields) error {
	search, replacement := fields.Search(), fields.String("replace")
	if err := fields.Err(); err != nil {
		return err
	}
	e.hasReplaced = true
	for _, s := range search.Sheets {
		e.use(s.Name)
		var written hull
		for at, cell := range s.Cells.ByColumn(search.Area) {
			changed, err := e.replaceIn(s, at, &cell, search, replacement)
			if err != nil {
				return err
			}
			written.addIf(changed, at)
			if changed {
				e.replaced++
			}
		}
		written.report(e, s)
	}
	return nil
}

func (e *Editor) replaceIn(s sheet, at address.Cell, cell *grid.Cell, search *request.Search, replacement string) (bool, error) {
	style := e.book.Style(s.Sheet, at, cell.Style)
	old, isText := cell.Value.Text(), cell.Formula == nil && cell.Value.IsText()
	if !isText {
		old = entry.Input(e.Context().Settings, cell, at, style.NumberFormat)
	}
	if !cell.HasInput() || s.HidesFormula(style) && cell.Formula != nil {
		return false, nil
	}
	text := search.Replace(old, replacement)
	if text == old {
		return false, nil
	}
	if cell.Role.Has(grid.Fixed) && entry.IsFormula(text, "") {
		return true, e.enterArray(s, cell.Role.Area(at), text)
	}
	// Text may become a number, as it does in Excel, but never a formula.
	isSigned := entry.Signed(e.Context().Settings, text, style.NumberFormat) != nil
	if isText && (isSigned || strings.HasPrefix(text, "=") || strings.HasPrefix(text, "'")) {
		text = "'" + text
	}
	return e.enterGuarded(s, at, &input{value: value.Text(text)})
}
