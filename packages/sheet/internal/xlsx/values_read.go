package xlsx

import (
	"strconv"
	"strings"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/calendar"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/stylesheet"
)

// value returns a cell's stored value, and marks what more there is to it.
func (c *cellReader) value(stored *storedCell, marks *stylesheet.Marks) value.Value {
	text := stored.value
	switch {
	case stored.hasInline:
		return c.text(newStoredText(text, stored.runs), marks)
	case stored.kind == "str" || stored.kind == "inlineStr":
		if !stored.hasValue {
			return value.Blank()
		}
		return c.text(newStoredText(text, nil), marks)
	case stored.kind == "" || stored.kind == "n":
		if number, ok := readNumber(text); ok {
			return value.Number(number)
		}
	}
	if text = strings.TrimSpace(text); text == "" {
		return value.Blank()
	}
	if v, ok := c.typedValue(stored, text, marks); ok {
		return v
	}
	c.NoteAt(abi.NoteDiffers, c.where(), "a stored value is not of the type that its cell states, and is kept as text")
	return c.text(storedText{plain: strings.Clone(text)}, marks)
}

func (c *cellReader) typedValue(stored *storedCell, text string, marks *stylesheet.Marks) (value.Value, bool) {
	switch stored.kind {
	case "s":
		if index := wholeNumber(text); uint(index) < uint(len(c.texts.shared)) && text[0]-'0' < 10 {
			return c.text(c.texts.shared[index], marks), true
		}
		c.Drop(c.where(), "a text that is missing from the file's shared strings")
		return value.Blank(), true
	case "b":
		return value.Bool(markup.IsTrue(text)), markup.IsTrue(text) || markup.IsFalse(text)
	case "e":
		vm := wholeNumber(stored.vm)
		if rich := c.metadata.at(vm); rich.carried {
			marks.Value = vm
			c.NoteAt(abi.NoteUnsupported, c.where(), "a picture or data type in a cell is kept for Excel, and reads as #VALUE! here")
		} else if rich.code != value.NoError {
			return rich.code.Value(), true
		}
		code := value.ParseError(text)
		return code.Value(), code != value.NoError && code != value.ErrCircular
	case "d":
		serial, ok := readDate(text, calendar.System(c.Book.Settings.Date1904))
		return value.Number(serial), ok
	}
	number, ok := readNumber(text)
	return value.Number(number), ok
}

func (c *cellReader) text(text storedText, marks *stylesheet.Marks) value.Value {
	if value.TooLong(text.plain) {
		c.Drop(c.where(), "the end of a text that is longer than the limit of 32,767 characters")
		return value.Text(markup.Shorten(text.plain, value.MaxTextLength))
	}
	if text.layout != "" {
		marks.Runs = c.layoutNumber(text)
	}
	return value.Text(text.plain)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// readNumber is exact for up to 15 digits by one division, which is several times quicker than strconv in wasm.
func readNumber(text string) (float64, bool) {
	digits, decimals := 0, 0
	for i := 0; i < len(text); i++ {
		if digit := text[i] - '0'; digit < 10 && len(text) < len(powersOfTen) {
			digits = digits*10 + int(digit)
		} else if text[i] == '.' && decimals == 0 && i+1 < len(text) && len(text) < len(powersOfTen) {
			decimals = len(text) - i - 1
		} else {
			number, err := strconv.ParseFloat(text, 64)
			return number, err == nil
		}
	}
	return float64(digits) / powersOfTen[decimals], text != ""
}

// readDate reads an ISO 8601 date, time or duration. A zone is ignored, as in Excel.
func readDate(text string, system calendar.System) (serial float64, ok bool) {
	const day = float64(24 * time.Hour)
	if duration, found := strings.CutPrefix(text, "PT"); found {
		length, err := time.ParseDuration(strings.ToLower(duration))
		return float64(length) / day, err == nil
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly, time.RFC3339, time.TimeOnly, "T15:04:05", "15:04:05Z07:00", "2006-01-02T15:04", "15:04", time.DateTime} {
		moment, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		year, month, date := moment.Date()
		serial = float64(moment.Sub(time.Date(year, month, date, 0, 0, 0, 0, moment.Location()))) / day
		if days := system.Serial(calendar.Date{Year: year, Month: int(month), Day: date}); year > 0 && text[:len("1899-12-3")] != "1899-12-3" {
			serial += float64(days)
		}
		return serial, true
	}
	return 0, false
}
