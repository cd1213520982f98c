package notes

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/richtext"
)

const (
	// Controls names what is left of the VML drawing without the notes, and the source of its relationships.
	Controls = "vml"
	// KindLook is the book.Carried for a box's shape without its place. Its Name is the digest of its XML.
	KindLook = "noteLook"
)

// box is where and how a note is shown. Its anchor is relative to its cell.
type box struct {
	cell         address.Cell
	look, anchor string
}

// readDrawing returns the notes' boxes, and carries any other shapes.
func (r *Reader) readDrawing(c *carry.Collector, part string) map[address.Cell]box {
	if !c.Has(part) || !c.Claim(part) {
		return nil
	}
	content, err := c.Read(part)
	c.Fail(err)
	s := ooxml.NewScanner(part, wellFormed(string(content)))
	others, boxes, trees := markup.New("shapes"), map[address.Cell]box{}, markup.Reader{Scanner: s}
	for hasRoot := s.Child(0); hasRoot && s.Child(1); {
		before := trees
		switch shape := trees.Read(); {
		case shape.Child("ClientData").Get("ObjectType") == "Note":
			b := r.box(c, shape)
			boxes[b.cell], trees = b, before // its tree is not kept, and so does not count
		case shape.Name != "shapelayout" && shape.Get("id") != boxType:
			others.Add(shape)
		}
	}
	if s.Err() != nil {
		c.Drop(part, "the boxes of notes and any form controls, because "+s.Err().Error())
		return nil
	}
	if len(others.Children) > 0 {
		c.Element(Controls, others)
	}
	c.Follow(Controls, c.Related(part).List)
	return boxes
}

// wellFormed mends a drawing, in which Excel writes a few things as HTML does, and text in the system's code page.
func wellFormed(vml string) string {
	vml = strings.ToValidUTF8(vml, "?")
	if !strings.Contains(vml, "br>") && !strings.Contains(vml, "&nbsp;") && !strings.Contains(vml, "<![") {
		return vml
	}
	return strings.NewReplacer("<br>", "<br/>", "</br>", "", "&nbsp;", "&#160;", "<![if ", "<?if ", "<![endif]>", "<?endif?>", "]]>", "]]>", "]>", "]?>").Replace(vml)
}

// box parts a note's shape into its place and its look, which the workbook carries once.
func (r *Reader) box(c *carry.Collector, shape *markup.Element) box {
	take := func(name string) (text string) {
		if e := shape.Child("ClientData").Child(name); e != nil {
			text, e.Text = e.Text, ""
		}
		return text
	}
	cell := address.Cell{Row: markup.Int(take("Row")), Column: markup.Int(take("Column"))}
	anchor := carry.MovedAnchor(take("Anchor"), func(corner address.Cell) address.Cell { return corner.Offset(-cell.Row, -cell.Column) })
	style := slices.DeleteFunc(strings.Split(shape.Get("style"), ";"), func(property string) bool {
		name, _, _ := strings.Cut(property, ":")
		return markup.OneOf(strings.TrimSpace(name), "margin-left margin-top z-index") != ""
	})
	xml := shape.Set("id", "").Set("o:spid", "").Set("style", strings.Join(style, ";")).String()
	look := richtext.Digest(xml)
	if !r.looks[look] {
		if r.looks == nil {
			r.looks = map[string]bool{}
		}
		r.looks[look] = true
		c.Workbook().Add(book.Carried{Kind: KindLook, Name: look, XML: xml})
	}
	return box{cell, look, anchor}
}
