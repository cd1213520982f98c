package edit

import (
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// These leave a field as its author spelled it if it still means the same.

func setSheet(c request.Fields, field string, s *book.Sheet) {
	if !c.Has(field) || !strings.EqualFold(c.String(field), s.Name) {
		c.SetString(field, s.Name)
	}
}

func setArea(c request.Fields, field string, area address.Area) {
	if c.AreaOr(field, address.Everything) != area {
		c.SetString(field, rangeText(area))
	}
}

func setBox(c request.Fields, field string, b box) {
	setSheet(c, "sheet", b.sheet)
	setArea(c, field, b.area)
}

func setText(c request.Fields, field, text string) {
	if c.String(field) != text {
		c.SetString(field, text)
	}
}

func setLines(c request.Fields, lines shift) {
	setSheet(c, "sheet", lines.sheet)
	if lines.columns && c.Column("column") != lines.index {
		c.SetString("column", address.ColumnName(lines.index))
	}
	if !lines.columns {
		c.SetInt("row", lines.index+1)
	}
	if count := max(lines.count, -lines.count); count != 1 || c.Has("count") {
		c.SetInt("count", count)
	}
}

// rangeText spells whole rows and columns as people do.
func rangeText(area address.Area) string {
	switch {
	case area.Rows() == address.MaxRows:
		return address.ColumnName(area.Left) + ":" + address.ColumnName(area.Right)
	case area.Columns() == address.MaxColumns:
		return strconv.Itoa(area.Top+1) + ":" + strconv.Itoa(area.Bottom+1)
	}
	return area.String()
}

// edit copies one JSON value from a reader to a writer, and may change it on the way.
type edit func(*jsonio.Reader, *jsonio.Writer)

func editField(c request.Fields, field string, change edit) {
	var edited jsonio.Writer
	c.Read(field, func(r *jsonio.Reader) { change(r, &edited) })
	c.Set(field, func(w *jsonio.Writer) { w.Raw(edited.Buffer) })
}

// inMembers edits some members of an object. It leaves a null alone.
func inMembers(changes map[string]edit) edit {
	return func(r *jsonio.Reader, w *jsonio.Writer) {
		w.BeginObject()
		for r.Object(); r.Member(); {
			key := string(r.Key())
			if change := changes[key]; change != nil && r.Peek() != jsonio.Null {
				change(r, w.Key(key))
			} else {
				w.Key(key).Raw(r.Raw())
			}
		}
		w.EndObject()
	}
}

func inElements(change edit) edit {
	return func(r *jsonio.Reader, w *jsonio.Writer) {
		w.BeginArray()
		for r.Array(); r.Element(); {
			change(r, w)
		}
		w.EndArray()
	}
}

// ofNumber edits a whole number from 0 to a limit.
func ofNumber(limit int, change func(int) int) edit {
	return func(r *jsonio.Reader, w *jsonio.Writer) { w.Int(int64(change(int(r.Int(0, int64(limit)))))) }
}
