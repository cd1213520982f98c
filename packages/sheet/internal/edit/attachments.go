package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

func (e *Editor) setNote(fields request.Fields) error {
	s, at := e.sheet(fields), fields.Cell("cell")
	note := book.Note{Cell: at, Text: fields.String("text"), Author: fields.TextOr("author", "")}
	if err := cmp.Or(fields.Err(), entry.CheckText(note.Text), permit(s, anyOtherChange)); err != nil {
		return err
	}
	if err := checkLength("the note's author", note.Author, book.MaxShortText); err != nil {
		return err
	}
	defer e.aimed(s.Sheet, at.Area())
	var old book.Note
	notes := without(s.Notes, func(other book.Note) bool {
		if other.Cell == at {
			old = other
		}
		return other.Cell == at
	})
	if note.Author = cmp.Or(note.Author, old.Author); note.Text == old.Text && (note.Text == "" || note.Author == old.Author) {
		return nil
	}
	e.changeSheet(s.Sheet)
	if s.Notes = notes; note.Text != "" {
		s.Notes = append(s.Notes, note)
	}
	e.wrote(s.Sheet, at.Area())
	return nil
}

// setLink links cells to a URL, to a place in the workbook, or with neither to nothing.
func (e *Editor) setLink(fields request.Fields) (err error) {
	s, location := e.sheet(fields), fields.TextOr("location", "")
	link := book.Hyperlink{Area: fields.Area("range"), URL: fields.TextOr("url", ""), Tooltip: fields.TextOr("tooltip", "")}
	err = cmp.Or(fields.Err(), permit(s, insertHyperlinks),
		checkLength("the link's tip", link.Tooltip, book.MaxShortText),
		checkLength("the link's location", location, book.MaxShortText),
		checkLength("the link's address, once it is percent-encoded,", ooxml.URI(link.URL), book.MaxURL))
	if err != nil {
		return err
	}
	switch {
	case link.URL != "" && location != "":
		return errors.New("a link has either a url or a location")
	case link.URL != "" && !book.IsSafeURL(link.URL):
		return errors.New("a link must start with mailto:, https:// or http://")
	case location != "":
		if link.Location, err = e.parse(s, address.Cell{}, "="+strings.TrimPrefix(location, "=")); err != nil {
			return err
		}
	}
	defer e.aimed(s.Sheet, link.Area)
	e.cutLinks(s, link.Area)
	if link.URL != "" || location != "" {
		if len(s.Hyperlinks) >= book.MaxHyperlinks {
			return fmt.Errorf("a sheet has at most %d links", book.MaxHyperlinks)
		}
		e.changeSheet(s.Sheet)
		s.Hyperlinks = appended(s.Hyperlinks, link)
		e.wrote(s.Sheet, link.Area)
	}
	return nil
}

func (e *Editor) cutLinks(s sheet, area address.Area) {
	if !slices.ContainsFunc(s.Hyperlinks, func(link book.Hyperlink) bool { return link.Area.Overlaps(area) }) {
		return
	}
	e.changeSheet(s.Sheet)
	var rest []book.Hyperlink
	for _, link := range s.Hyperlinks {
		for _, link.Area = range link.Area.Without(area) {
			rest = append(rest, link)
		}
	}
	s.Hyperlinks = rest
	e.wrote(s.Sheet, area)
}

// cutAttachments removes the notes and links of an area.
func (e *Editor) cutAttachments(s sheet, area address.Area) {
	e.cutLinks(s, area)
	if inside := func(note book.Note) bool { return area.Contains(note.Cell) }; slices.ContainsFunc(s.Notes, inside) {
		e.changeSheet(s.Sheet)
		s.Notes = without(s.Notes, inside)
		e.wrote(s.Sheet, area)
	}
}

// moveCarried takes sparklines, pivot tables and the like along with their cells, within a sheet,
// and drops those that the cells bury.
func (e *Editor) moveCarried(m *move) {
	m.to.Carried = mapLinks(m.to.Carried, func(link *book.Link) {
		link.Areas = mapped(link.Areas, func(area *address.Area) bool {
			if m.leaves(*area) {
				*area = m.carry(*area)
				return true
			}
			return !m.target.Covers(*area)
		})
	})
}

// setProtection protects a sheet's locked cells or, with no sheet, the workbook's structure.
// It takes no password, which would stand in the document's history for every editor to read.
func (e *Editor) setProtection(fields request.Fields) error {
	protect := fields.Bool("protected")
	if !fields.Has("sheet") {
		if err := fields.Err(); err != nil || protect == e.book.IsProtected() {
			e.aimedAt(protectionScope)
			return err
		}
		e.changeBook()
		e.book.Protection = protection(protect, "lockStructure")
		e.wroteScope(protectionScope)
		e.outdate("")
		return nil
	}
	s := e.sheet(fields)
	if err := fields.Err(); err != nil || protect == s.IsProtected() {
		e.aimed(s.Sheet, settingsBox)
		return err
	}
	e.changeSheet(s.Sheet)
	s.Protection = protection(protect, "sheet", "objects", "scenarios")
	e.wroteSettings(s.Sheet)
	e.outdate(s.Name)
	return nil
}

func protection(protect bool, names ...string) (attributes book.Attributes) {
	for i := 0; protect && i < len(names); i++ {
		attributes = append(attributes, book.Attribute{Name: names[i], Value: "1"})
	}
	return attributes
}
