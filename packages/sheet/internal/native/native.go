// Package native reads and writes the native format, which docs/sheet-format.md describes.
// Commands and queries use the same JSON for styles and rules.
package native

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/numfmt"
)

// What a native file says that it is.
const (
	formatName = "crafthost-sheet"
	version    = 1
)

type file struct {
	format  string
	version int
}

// Write writes a workbook's canonical bytes.
func Write(w *jsonio.Writer, b *book.Book) { write(w, b, true) }

func write(w *jsonio.Writer, b *book.Book, withCells bool) {
	Object(&Codec{w: w, book: b, withCells: withCells}, &file{formatName, version}, fileFields)
}

// Read loads native bytes.
func Read(data []byte) (*book.Book, error) {
	c := &Codec{r: jsonio.NewReader(data), book: book.New(), withCells: true}
	c.book.Settings = book.Settings{}
	var header file
	Object(c, &header, fileFields)
	err := c.r.End()
	switch {
	case header.version > version:
		return nil, abi.Refuse(abi.Unsupported, "the workbook is in version %d of the format, and this engine reads up to version %d", header.version, version)
	case err != nil:
	case header != file{formatName, version}:
		err = fmt.Errorf(`it must have "format":%q and "version":%d`, formatName, version)
	default:
		err = c.finishBook()
	}
	if err != nil {
		return nil, fmt.Errorf("this is not a valid workbook: %w", err)
	}
	return c.book, nil
}

// Check makes sure that all but the cells of an imported workbook can be read back.
func Check(b *book.Book) error {
	var w jsonio.Writer
	write(&w, b, false)
	_, err := Read(w.Buffer)
	return err
}

func fileFields(c *Codec, f *file) {
	b := c.book
	c.text("format", &f.format)
	c.whole("version", &f.version, 1, math.MaxInt32)
	bookFields(c, b)
	list(c, "sheets", &b.Sheets, (*Codec).sheet)
	// Styles come last, so that they can be numbered as they are met.
	list(c, "styles", &c.styles, (*Codec).style)
}

func bookFields(c *Codec, b *book.Book) {
	group(c, "settings", &b.Settings, SettingsFields)
	if base := *b.Styles.At(0); field(c, "default_style", &base, false) {
		if c.r != nil {
			base = book.Style{}
		}
		Object(c, &base, StyleFields)
		b.Styles.SetDefault(base)
	}
	c.Names(&b.Names)
	c.attributes("protection", &b.Protection)
	list(c, "carried", &b.Carried, (*Codec).Carried)
}

// SettingsFields describes a workbook's settings.
func SettingsFields(c *Codec, s *book.Settings) {
	c.text("locale", &s.Locale)
	c.text("time_zone", &s.TimeZone)
	c.flag("date_1904", &s.Date1904)
	c.flag("precision_as_displayed", &s.AsDisplayed)
	c.flag("iterate", &s.Iterate)
	c.whole("max_iterations", &s.MaxIterations, 1, book.MaxIterations)
	c.number("max_change", &s.MaxChange, 0, math.MaxFloat64)
	c.whole("active_sheet", &s.ActiveSheet, 0, book.MaxSheets-1)
}

// CheckSettings makes sure that the engine knows the locale and the time zone, and gives the locale its proper case.
func CheckSettings(s *book.Settings) error {
	locale := numfmt.FindLocale(s.Locale)
	if locale == nil {
		return fmt.Errorf("unknown locale %.64q; use one of %s", s.Locale, strings.Join(numfmt.Tags(), ", "))
	}
	s.Locale = locale.Tag
	_, err := calc.LoadZone(s.TimeZone)
	return err
}

func (c *Codec) finishBook() error {
	b := c.book
	if len(b.Sheets) == 0 {
		return errors.New("it has no sheets")
	}
	if b.Settings.ActiveSheet < 0 || b.Settings.ActiveSheet >= len(b.Sheets) {
		return errors.New("its active sheet does not exist")
	}
	if int(c.highestID) > len(c.styles) {
		return fmt.Errorf("it uses style %d but lists only %d", c.highestID, len(c.styles))
	}
	for i, style := range c.styles {
		if id := b.Styles.Intern(style); int(id) != i+1 {
			return fmt.Errorf("styles %d and %d are the same", id, i+1)
		}
	}
	return CheckSettings(&b.Settings)
}

func (c *Codec) styleID(id *grid.StyleID) {
	if c.r != nil {
		*id = grid.StyleID(c.r.Int(1, math.MaxInt32))
		c.highestID = max(c.highestID, *id)
		return
	}
	if c.styleIDs == nil {
		c.styleIDs = make([]grid.StyleID, c.book.Styles.Len())
	}
	if c.styleIDs[*id] == 0 {
		c.styles = append(c.styles, *c.book.Styles.At(*id))
		c.styleIDs[*id] = grid.StyleID(len(c.styles))
	}
	c.w.Int(int64(c.styleIDs[*id]))
}
