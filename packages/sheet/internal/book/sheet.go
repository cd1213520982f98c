package book

import (
	"strings"
	"unicode"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
)

// Sheet is one sheet.
type Sheet struct {
	Name  string
	Cells *grid.Grid
	// Kind is empty for a worksheet. Another kind, such as "chartsheet", has no cells and is only carried.
	Kind string
	// Visibility is empty, "hidden" or "veryHidden".
	Visibility    string
	TabColor      Color
	View          View
	Rows, Columns Lines
	// DefaultHeight is in points and DefaultWidth in characters. Zero means the usual size.
	DefaultHeight, DefaultWidth float64
	Merges                      []address.Area
	Names                       []Name
	Tables                      []Table
	Filter                      *Filter
	Conditionals                []Conditional
	Validations                 []Validation
	Hyperlinks                  []Hyperlink
	Notes                       []Note
	Protection                  Attributes // of sheetProtection; nil if there is none
	Carried                     []Carried
	nameFinder                  nameFinder
}

// View is how a sheet is shown.
type View struct {
	FrozenRows, FrozenColumns              int
	HideGridLines, HideHeadings, HideZeros bool
	RightToLeft                            bool
	Zoom                                   int // percent; zero means 100
	Extra                                  Attributes
}

// Hyperlink makes cells point to an address outside the workbook, to a place in it, or both.
type Hyperlink struct {
	Area address.Area
	URL  string
	// Location is a reference or name, as seen from A1. With a URL it is the opaque text of the fragment.
	Location         *formula.Formula
	Tooltip, Display string
}

// Note is a remark attached to a cell.
type Note struct {
	Cell         address.Cell
	Author, Text string
	// Extra holds what else a file said of the note, such as its formatted text and its box.
	Extra Attributes
}

// StyleAt returns the style that shows in a cell whose own style is own: that, or its row's, or its column's.
func (s *Sheet) StyleAt(at address.Cell, own grid.StyleID) grid.StyleID {
	if own == 0 {
		own = s.Rows.At(at.Row).Style
	}
	if own == 0 {
		own = s.Columns.At(at.Column).Style
	}
	return own
}

// IsProtected reports whether the sheet's locked cells may not be edited.
func (s *Sheet) IsProtected() bool { return s.Protection.IsTrue("sheet") }

// TableAt returns the table that holds a cell, or nil.
func (s *Sheet) TableAt(at address.Cell) *Table {
	for i := range s.Tables {
		if s.Tables[i].Area.Contains(at) {
			return &s.Tables[i]
		}
	}
	return nil
}

// Address names an area for a person, as in Sheet1!B2.
func (s *Sheet) Address(area address.Area) string {
	return formula.QuoteSheet(s.Name) + "!" + area.String()
}

// Style returns the style that shows in a cell of a sheet, whose own style is own.
func (b *Book) Style(s *Sheet, at address.Cell, own grid.StyleID) *Style {
	return b.Styles.At(s.StyleAt(at, own))
}

// IsSafeURL reports whether following a link only opens a web page or starts an email.
func IsSafeURL(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), ":")
	return (scheme == "https" || scheme == "http" || scheme == "mailto") && !strings.ContainsFunc(url, unicode.IsControl)
}

// HidesFormula reports whether a cell with this style must not show its formula.
func (s *Sheet) HidesFormula(style *Style) bool { return style.FormulaHidden && s.IsProtected() }

// Unfiltered returns the parts of an area that no filter hides.
func (s *Sheet) Unfiltered(area address.Area) (parts []address.Area) {
	for _, run := range s.Rows.From(area.Top) {
		if run.Filtered && run.First <= area.Bottom {
			if run.First > area.Top {
				parts = append(parts, address.Area{Top: area.Top, Left: area.Left, Bottom: run.First - 1, Right: area.Right})
			}
			area.Top = run.Last + 1
		}
	}
	if area.Top <= area.Bottom {
		parts = append(parts, area)
	}
	return parts
}
