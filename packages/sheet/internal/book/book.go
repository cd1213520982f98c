// Package book is the model of a workbook.
//
// An importer fills it in directly. An edit never changes a slice's elements or
// anything behind a pointer other than a sheet and its cells: it puts a changed
// copy in place, so that a shallow copy of a Book or Sheet can undo it.
package book

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// Limits on a workbook.
const (
	MaxSheets          = 1000
	MaxSheetNameLength = 31
	MaxIterations      = 32767
	// MaxCells bounds the cells of a workbook that are not empty, and the elements of an array.
	MaxCells = 4 << 20
)

// Book is a workbook.
type Book struct {
	Sheets   []*Sheet
	Settings Settings
	Styles   *Styles
	// Names are those of the whole workbook. Each sheet has its own too.
	Names      []Name
	Protection Attributes // of workbookProtection; nil if there is none
	Carried    []Carried
	Journal    *grid.Journal
	nameFinder nameFinder
}

// Settings are the choices that hold for a whole workbook.
type Settings struct {
	Locale   string // a BCP 47 tag
	TimeZone string // an IANA name
	Date1904 bool
	// AsDisplayed rounds every number to what its cell's format shows.
	AsDisplayed bool
	// Iterate calculates cycles up to MaxIterations times, or until no value moves by MaxChange.
	Iterate       bool
	MaxIterations int
	MaxChange     float64
	ActiveSheet   int
}

// New returns a workbook with no sheets.
func New() *Book {
	return &Book{
		Settings: Settings{Locale: "en-US", TimeZone: "UTC", MaxIterations: 100, MaxChange: 0.001},
		Styles:   NewStyles(),
		Journal:  &grid.Journal{},
	}
}

// Copy returns a workbook that can be edited without changing this one. They share formulas and style ids.
func (b *Book) Copy() *Book {
	copied := *b
	copied.Sheets, copied.Journal = nil, &grid.Journal{}
	copied.Styles = &Styles{list: slices.Clone(b.Styles.list), ids: maps.Clone(b.Styles.ids)}
	for _, s := range b.Sheets {
		own := *s
		own.Cells = grid.New(copied.Journal)
		for at, cell := range s.Cells.ByColumn(address.Everything) {
			own.Cells.Put(at, cell)
		}
		copied.Sheets = append(copied.Sheets, &own)
	}
	return &copied
}

// AddSheet appends an empty sheet.
func (b *Book) AddSheet(name string) (*Sheet, error) {
	if len(b.Sheets) == MaxSheets {
		return nil, fmt.Errorf("a workbook has at most %d sheets", MaxSheets)
	}
	if err := CheckSheetName(name); err != nil {
		return nil, err
	}
	if b.Sheet(name) != nil {
		return nil, fmt.Errorf("there is already a sheet named %q", name)
	}
	sheet := &Sheet{Name: name, Cells: grid.New(b.Journal)}
	b.Sheets = append(slices.Clip(b.Sheets), sheet)
	return sheet, nil
}

// CheckSheetName applies Excel's rules for a sheet's name.
func CheckSheetName(name string) error {
	switch {
	case name == "":
		return errors.New("a sheet's name cannot be empty")
	case value.TextLength(name) > MaxSheetNameLength:
		return fmt.Errorf("the sheet name %.64q is longer than %d characters", name, MaxSheetNameLength)
	case strings.ContainsAny(name, `:\/?*[]`) || strings.ContainsFunc(name, func(c rune) bool { return c < ' ' }):
		return fmt.Errorf(`the sheet name %q cannot hold : \ / ? * [ ] or a control character`, name)
	case name[0] == '\'' || name[len(name)-1] == '\'':
		return fmt.Errorf("the sheet name %q cannot start or end with an apostrophe", name)
	}
	return nil
}

// SheetIndex returns the position of the sheet with that name, in any case, or -1.
func (b *Book) SheetIndex(name string) int {
	return slices.IndexFunc(b.Sheets, func(s *Sheet) bool { return s.Name == name || strings.EqualFold(s.Name, name) })
}

// Sheet returns the sheet with that name, in any case, or nil.
func (b *Book) Sheet(name string) *Sheet {
	if index := b.SheetIndex(name); index >= 0 {
		return b.Sheets[index]
	}
	return nil
}

// Table returns the table with that name, in any case, and its sheet's position. The table is nil if there is none.
func (b *Book) Table(name string) (*Table, int) {
	for position, sheet := range b.Sheets {
		for i := range sheet.Tables {
			if strings.EqualFold(sheet.Tables[i].Name, name) {
				return &sheet.Tables[i], position
			}
		}
	}
	return nil, 0
}

// Cells returns the number of cells that are not empty.
func (b *Book) Cells() (count int) {
	for _, sheet := range b.Sheets {
		count += sheet.Cells.Count()
	}
	return count
}

// CheckSize refuses a workbook that has, or with extra more cells would have, too many.
func (b *Book) CheckSize(extra int) error {
	if b.Cells()+extra > MaxCells {
		return abi.Refuse(abi.TooLarge, "the workbook would have more than the limit of %d cells", MaxCells)
	}
	return nil
}

// Blobs returns the hashes of the blobs that the workbook carries, sorted and without repeats.
func (b *Book) Blobs() (hashes []string) {
	collect := func(carried []Carried) {
		for i := range carried {
			if carried[i].Blob != "" {
				hashes = append(hashes, carried[i].Blob)
			}
		}
	}
	collect(b.Carried)
	for _, sheet := range b.Sheets {
		collect(sheet.Carried)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// IsProtected reports whether sheets may not be added, deleted, renamed, moved, hidden or shown.
func (b *Book) IsProtected() bool { return b.Protection.IsTrue("lockStructure") }
