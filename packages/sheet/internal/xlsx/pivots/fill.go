package pivots

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const recordsKind = "pivotCacheRecords"

// Fill makes the caches of a detached workbook ready for a file.
func Fill(t *carry.Target) {
	hoist(t)
	b, tables := t.Book, tablesOf(t.Book)
	var lost []string
	var added []book.Carried
	local := map[string]bool{}
	for i := range b.Carried {
		part := &b.Carried[i]
		if !isCache(part) || isForeign(t.Context, part) {
			continue
		}
		root := t.Workbook.Open(part)
		if root == nil || !isResolved(t.Context, part) {
			lost = append(lost, part.Name)
			for _, each := range tables[part.Name] {
				t.Drop(carry.Where(each.sheet), "a pivot table whose source was deleted; its cells are kept")
			}
			continue
		}
		c := &cache{Target: t, part: part, root: root, tables: tables[part.Name], texts: map[string]string{}}
		added, local[part.Name] = append(added, c.fill()...), true
	}
	dropRecords(b, local)
	b.Carried = append(b.Carried, added...)
	if len(lost) > 0 {
		remove(b, lost)
	}
}

// cache is one that is being filled.
type cache struct {
	*carry.Target
	part   *book.Carried
	root   *markup.Element
	tables []table
	// texts has the v of each item that was filled in, by digest.
	texts map[string]string
	// stale says that the cells have other fields or items than the tables know.
	stale bool
}

// fill returns the part with the records and its relationship, if the cache can have them.
func (c *cache) fill() (records []book.Carried) {
	stripItems(c.root)
	var fields []*field
	if isConsolidation(c.root) {
		fields, c.stale = c.consolidatedFields(), true
	} else {
		fields = c.fields(c.source())
	}
	for _, f := range fields {
		c.fillItems(f)
	}
	c.fillGroups(fields)
	switch id := c.root.Get("r:id"); {
	case c.stale:
		c.root.Set("r:id", "").Set("recordCount", "")
		c.root.Set("saveData", "0").Set("refreshOnLoad", "1").Set("missingItemsLimit", "0")
	case id != "":
		name := strings.TrimSuffix(strings.Replace(c.part.Name, "Definition", "Records", 1), ".xml") + "_.xml"
		link := ooxml.Relationship{ID: id, Type: markup.Relationships + "/" + recordsKind, Target: name}
		records = append(records, carry.NewRelationship(c.part.Name, link),
			carry.NewPart(name, carry.ContentType(recordsKind), c.Blobs.Add(c.records(fields))))
	}
	c.Workbook.Save(c.part, c.root)
	return records
}

// source returns the cache's cells, and spells them as a file must.
func (c *cache) source() source {
	s, f := locate(c.Context, c.part, 0), c.part.Links[0].Formula
	e := c.root.Child("cacheSource").Child("worksheetSource")
	switch {
	case e.Get("name") == "" || e.Get("ref") != "":
	case s.table != nil:
		e.Set("name", markup.Encode(s.table.Name))
	case f.Root.Kind == formula.Name && f.Root.Ref != formula.NoRef:
		e.Set("name", markup.Encode(f.Root.Text)).Set("sheet", markup.Encode(f.Refs[f.Root.Ref].Sheet))
	case f.Root.Kind == formula.Reference: // the data of a table that became a plain range
		s.area.Top = max(0, s.area.Top-1)
		e.Set("name", "").Set("sheet", markup.Encode(s.sheet.Name)).Set("ref", s.area.String())
	}
	return s
}

// headings returns the names that Excel gives to the fields of a source.
func (c *cache) headings(s source) (names []string) {
	taken := map[string]bool{}
	for offset := range s.area.Columns() {
		at := s.area.First().Offset(0, offset)
		stem := c.Shown(s.sheet, at, s.sheet.Cells.Cell(at))
		if s.table != nil {
			stem = s.table.Columns[offset].Name
		}
		if stem = markup.Shorten(stem, book.MaxShortText); stem == "" {
			stem = "Column"
		}
		name := stem
		for number := 2; taken[value.Fold(name)]; number++ {
			name = stem + strconv.Itoa(number)
		}
		names, taken[value.Fold(name)] = append(names, name), true
	}
	return names
}

// fields gives each field the column with its name, or else the first that no field has.
func (c *cache) fields(s source) (fields []*field) {
	elements, headings := sourceFields(c.root), c.headings(s)
	offsets, columns := map[string]int{}, map[*markup.Element]int{}
	for offset, name := range headings {
		offsets[item{"s", markup.Encode(name)}.digest()] = offset
	}
	taken := make([]bool, len(headings))
	for _, e := range elements {
		if offset, found := offsets[nameDigest(e)]; found && !taken[offset] {
			columns[e], taken[offset] = offset, true
		}
	}
	data := s.area
	if s.table == nil || s.table.Header {
		data.Top++
	}
	// Of the empty rows that end whole columns, one is enough.
	height, _ := s.sheet.Cells.Extent()
	data.Bottom = min(data.Bottom, max(height, data.Top))
	c.stale = len(elements) != len(headings) || !data.Valid()
	for i, e := range elements {
		offset, kept := columns[e]
		if !kept {
			offset = slices.Index(taken, false)
		}
		f, name := &field{Element: e}, "Deleted field "+strconv.Itoa(i+1)
		if offset >= 0 {
			name, taken[offset] = headings[offset], true
			for row := data.Top; row <= data.Bottom; row++ {
				c.read(f, s.sheet, address.Cell{Row: row, Column: data.Left + offset})
			}
		}
		if !kept {
			c.rename(i, e.Get("name"), markup.EncodeAttribute(name))
		}
		e.Set("digest", "").Set("name", markup.EncodeAttribute(name))
		fields, c.stale = append(fields, f), c.stale || offset != i
	}
	return fields
}

// rename follows a field whose heading changed into the captions and formulas that repeat it.
func (c *cache) rename(index int, old, name string) {
	c.stale = true
	c.WithoutSlicers = c.WithoutSlicers || c.hasSlicers()
	if old == "" {
		return
	}
	quoted := "'" + strings.ReplaceAll(name, "'", "''") + "'"
	for _, field := range c.root.Child("cacheFields").List() {
		field.Set("formula", withField(field.Get("formula"), old, quoted))
	}
	for _, each := range c.tables {
		change(c.Target, each, func(root *markup.Element) {
			for _, figure := range root.Child("dataFields").List() {
				caption, found := strings.CutSuffix(figure.Get("name"), old)
				if found && markup.Int(figure.Get("fld")) == index {
					figure.Set("name", markup.Shorten(caption+name, book.MaxShortText))
				}
			}
		})
	}
}

// hasSlicers reports whether any slicer or timeline filters a pivot table, which it does by a field's name.
func (c *cache) hasSlicers() bool {
	return slices.ContainsFunc(c.Book.Carried, func(part book.Carried) bool {
		isCache := markup.OneOf(carry.PartKind(&part), "slicerCache timelineCache") != ""
		return isCache && c.Workbook.Open(&part).Find("pivotTable") != nil
	})
}

// withField replaces the mentions of a field in a calculated field's formula.
func withField(text, old, quoted string) string {
	var result strings.Builder
	for text != "" {
		end := strings.IndexAny(text, "+-*/^&=<>(),%' ")
		switch {
		case text[0] == '\'':
			end = min(strings.IndexByte(text[1:]+"'", '\'')+2, len(text))
		case end < 0:
			end = len(text)
		}
		word := text[:max(end, 1)]
		if text = text[len(word):]; strings.Trim(word, "'") == old {
			word = quoted
		}
		result.WriteString(word)
	}
	return result.String()
}

// consolidatedFields lets each field draw on all the cells, which is enough to tell what was deleted.
func (c *cache) consolidatedFields() (fields []*field) {
	for _, e := range sourceFields(c.root) {
		f := &field{Element: e}
		for link := range c.part.Links {
			s := locate(c.Context, c.part, link)
			for at := range s.sheet.Cells.Values(s.area) {
				c.read(f, s.sheet, at)
			}
		}
		fields = append(fields, f)
	}
	return fields
}

func (c *cache) records(fields []*field) []byte {
	var w ooxml.XMLWriter
	count := 0
	if len(fields) > 0 {
		count = len(fields[0].cells)
	}
	c.root.Set("recordCount", strconv.Itoa(count))
	markup.StartPart(&w, recordsKind)
	w.IntAttribute("count", count)
	for row := range count {
		w.Start("r")
		for _, f := range fields {
			switch cell := f.cells[row]; {
			case f.indexes != nil:
				w.Start("x").IntAttribute("v", f.indexes[row]).End("x")
			case cell.kind == "m":
				w.Start("m").End("m")
			default:
				w.Start(cell.kind).Attribute("v", cell.text).End(cell.kind)
			}
		}
		w.End("r")
	}
	return w.End(recordsKind).Buffer
}
