package native

import (
	"math"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
)

func (c *Codec) sheet(sheet **book.Sheet) {
	if c.r != nil {
		c.require(len(c.book.Sheets) <= book.MaxSheets, "a workbook has at most %d sheets", book.MaxSheets)
		*sheet = &book.Sheet{Cells: grid.New(c.book.Journal)}
	}
	if Object(c, *sheet, sheetFields); c.hasRead() {
		c.check(book.CheckSheetName((*sheet).Name))
		c.require(c.book.Sheet((*sheet).Name) == *sheet, "two sheets are named %q", (*sheet).Name)
	}
}

func sheetFields(c *Codec, s *book.Sheet) {
	LayoutFields(c, s)
	c.lines("rows", &s.Rows, address.MaxRows)
	c.lines("columns", &s.Columns, address.MaxColumns)
	list(c, "hyperlinks", &s.Hyperlinks, func(c *Codec, link *book.Hyperlink) { Object(c, link, HyperlinkFields) })
	list(c, "notes", &s.Notes, func(c *Codec, note *book.Note) { Object(c, note, NoteFields) })
	c.attributes("protection", &s.Protection)
	list(c, "carried", &s.Carried, (*Codec).Carried)
	if c.withCells && field(c, "cells", new(bool), s.Cells.Count() == 0) {
		c.cells(s.Cells)
	}
}

// LayoutFields describes the parts of a sheet that are usually small.
func LayoutFields(c *Codec, s *book.Sheet) {
	c.text("name", &s.Name)
	c.text("kind", &s.Kind)
	c.text("visibility", &s.Visibility)
	c.color("tab_color", &s.TabColor)
	group(c, "view", &s.View, ViewFields)
	c.number("default_height", &s.DefaultHeight, 0, math.MaxFloat64)
	c.number("default_width", &s.DefaultWidth, 0, math.MaxFloat64)
	c.areas("merges", &s.Merges)
	c.Names(&s.Names)
	list(c, "tables", &s.Tables, (*Codec).Table)
	c.filter("filter", &s.Filter)
	list(c, "conditionals", &s.Conditionals, (*Codec).Conditional)
	list(c, "validations", &s.Validations, (*Codec).Validation)
}

// ViewFields describes how a sheet is shown.
func ViewFields(c *Codec, v *book.View) {
	c.whole("frozen_rows", &v.FrozenRows, 0, address.MaxRows-1)
	c.whole("frozen_columns", &v.FrozenColumns, 0, address.MaxColumns-1)
	c.flag("hide_grid_lines", &v.HideGridLines)
	c.flag("hide_headings", &v.HideHeadings)
	c.flag("hide_zeros", &v.HideZeros)
	c.flag("right_to_left", &v.RightToLeft)
	c.whole("zoom", &v.Zoom, 10, 400)
	c.attributes("extra", &v.Extra)
}

func (c *Codec) lines(name string, lines *book.Lines, count int) {
	next := 0
	list(c, name, lines, func(c *Codec, run *book.LineRun) {
		if c.r != nil {
			run.First, run.Last = -1, -1
		}
		Object(c, run, func(c *Codec, run *book.LineRun) {
			LineFields(c, run)
			optional(c, "style", &run.Style, (*Codec).styleID)
		})
		if c.r != nil && (run.First < next || run.Last < run.First || run.Last >= count) {
			c.r.Fail("%s must be in order, and from 1 to %d", name, count)
		}
		next = run.Last + 1
	})
	if c.r != nil && next > 0 {
		*lines = lines.Update(0, -1, nil) // joins equal neighbours
	}
}

// LineFields describes a run of rows or columns, apart from its style.
func LineFields(c *Codec, run *book.LineRun) {
	first, last := run.First+1, run.Last+1
	c.whole("first", &first, 1, address.MaxRows)
	c.whole("last", &last, 1, address.MaxRows)
	run.First, run.Last = first-1, last-1
	c.number("size", &run.Size, 0, math.MaxFloat64)
	c.flag("fitted", &run.Fitted)
	c.flag("hidden", &run.Hidden)
	c.flag("filtered", &run.Filtered)
	c.flag("collapsed", &run.Collapsed)
	c.whole("outline", &run.Outline, 0, 7)
}

// Names is the field that lists defined names.
func (c *Codec) Names(names *[]book.Name) {
	list(c, "names", names, func(c *Codec, name *book.Name) {
		Object(c, name, nameFields)
		c.require(name.Name != "" && name.Formula != nil, "a defined name needs a name and a formula")
	})
}

func nameFields(c *Codec, name *book.Name) {
	c.text("name", &name.Name)
	c.formula("formula", &name.Formula, address.Cell{})
	c.text("comment", &name.Comment)
	c.flag("hidden", &name.Hidden)
	c.attributes("extra", &name.Extra)
}

// HyperlinkFields describes a hyperlink.
func HyperlinkFields(c *Codec, link *book.Hyperlink) {
	c.area("range", &link.Area)
	c.text("url", &link.URL)
	c.formula("location", &link.Location, address.Cell{})
	c.text("tooltip", &link.Tooltip)
	c.text("display", &link.Display)
}

// NoteFields describes a note.
func NoteFields(c *Codec, note *book.Note) {
	if field(c, "cell", &note.Cell, false) {
		c.cellItem(&note.Cell)
	}
	c.text("author", &note.Author)
	c.text("text", &note.Text)
	c.attributes("extra", &note.Extra)
}

// Carried reads or writes a part that is only carried.
func (c *Codec) Carried(carried *book.Carried) {
	Object(c, carried, func(c *Codec, carried *book.Carried) {
		c.text("kind", &carried.Kind)
		c.text("name", &carried.Name)
		c.text("xml", &carried.XML)
		c.text("blob", &carried.Blob)
		c.attributes("attributes", &carried.Attributes)
		list(c, "links", &carried.Links, func(c *Codec, link *book.Link) { Object(c, link, linkFields) })
	})
	const hashLength = 64
	isHash := len(carried.Blob) == hashLength && strings.Trim(carried.Blob, "0123456789abcdef") == ""
	c.require(carried.Blob == "" || isHash, "a blob must be named by its SHA-256 in lower-case hex")
}

func linkFields(c *Codec, link *book.Link) {
	c.formula("formula", &link.Formula, address.Cell{})
	c.areas("ranges", &link.Areas)
	if field(c, "anchor", &link.Anchor, link.Anchor == nil) {
		if c.r != nil {
			link.Anchor = &address.Cell{}
		}
		c.cellItem(link.Anchor)
	}
}
