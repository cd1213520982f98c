package notes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const (
	vmlType     = "application/vnd.openxmlformats-officedocument.vmlDrawing"
	boxType     = "_x0000_t202"
	shapePrefix = "_x0000_s"
	// A drawing lists the blocks of ids that its shapes use.
	blockSize   = 1024
	usualAnchor = "1, 15, 0, 2, 3, 31, 4, 2"
)

// shapes gives each box a shape, which is valid until the next. Boxes that look alike share it.
type shapes struct {
	*carry.Target
	related *ooxml.Relationships
	byLook  map[string]*markup.Element
}

func (s *shapes) of(b box) *markup.Element {
	if s.byLook[b.look] == nil {
		s.byLook[b.look] = usualBox()
		for _, carried := range s.Workbook.Carried(KindLook, b.look) {
			if shape, err := markup.Parse("a note's box", carried.XML); err == nil && shape.Child("ClientData") != nil {
				// A picture in a box stays behind when its note is copied to another sheet.
				shape.Remove(func(fill *markup.Element) bool { return fill.Get("o:relid") != s.related.ByID(fill.Get("o:relid")).ID })
				s.byLook[b.look] = shape
			}
		}
	}
	data := s.byLook[b.look].Child("ClientData")
	data.Ensure("x:Anchor").Text = carry.MovedAnchor(cmp.Or(b.anchor, usualAnchor), func(corner address.Cell) address.Cell {
		return carry.Clamp(corner.Offset(b.cell.Row, b.cell.Column))
	})
	data.Ensure("x:Row").Text, data.Ensure("x:Column").Text = strconv.Itoa(b.cell.Row), strconv.Itoa(b.cell.Column)
	return s.byLook[b.look]
}

// usualBox returns a hidden yellow box.
func usualBox() *markup.Element {
	return markup.New("v:shape", "type", "#"+boxType, "style", "position:absolute;width:108pt;height:60pt;visibility:hidden", "fillcolor", "#ffffe1", "o:insetmode", "auto").Add(
		markup.New("v:shadow", "on", "t", "obscured", "t"), markup.New("v:textbox"),
		markup.New("x:ClientData", "ObjectType", "Note").Add(
			markup.New("x:MoveWithCells"), markup.New("x:SizeWithCells"),
			markup.New("x:Anchor"), markup.New("x:AutoFill").WithText("False")))
}

func (w *Writer) writeDrawing(o *carry.Owner, sheet *ooxml.Relationships, boxes []box) *markup.Element {
	if len(boxes) == 0 && o.Stored(Controls) == nil {
		return nil
	}
	related := o.Follow(Controls)
	others := o.Element(Controls, related).Children
	// Controls keep their ids, which their sheets refer to. The boxes take the blocks after all those.
	if !w.hasSeenControls {
		w.hasSeenControls = true
		for _, other := range o.Book.Sheets {
			w.lastBlock = slices.Max(append(blocksOf(o.Target.Owner(other).Stored(Controls).List()), w.lastBlock))
		}
	}
	blocks, first := blocksOf(others), w.lastBlock+1
	for range (len(boxes) + blockSize - 2) / (blockSize - 1) {
		w.lastBlock++
		blocks = append(blocks, w.lastBlock)
	}
	slices.Sort(blocks)
	listed := strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(blocks)), "[]"), " ", ",")
	root := (&markup.Element{Name: "xml"}).Declare("v", "o", "x").Add(
		markup.New("o:shapelayout", "v:ext", "edit").Add(markup.New("o:idmap", "v:ext", "edit", "data", listed)),
		markup.New("v:shapetype", "id", boxType, "coordsize", "21600,21600", "o:spt", "202", "path", "m,l,21600r21600,l21600,xe").Add(
			markup.New("v:stroke", "joinstyle", "miter"), markup.New("v:path", "gradientshapeok", "t", "o:connecttype", "rect")))
	part, made := o.Name("xl/drawings/vmlDrawing1.vml"), shapes{o.Target, related, map[string]*markup.Element{}}
	o.Fail(root.Add(others...).Stream(o.Stream(part, vmlType), len(boxes), func(i int) *markup.Element {
		return made.of(boxes[i]).Set("id", shapePrefix+strconv.Itoa((first+i/(blockSize-1))*blockSize+i%(blockSize-1)+1))
	}))
	o.Relate(part, related.List)
	return markup.New("legacyDrawing", "r:id", sheet.Add("vmlDrawing", part))
}

func blocksOf(shapes []*markup.Element) (blocks []int) {
	for _, shape := range shapes {
		if id, found := strings.CutPrefix(cmp.Or(shape.Get("o:spid"), shape.Get("id")), shapePrefix); found {
			blocks = append(blocks, markup.Int(id)/blockSize)
		}
	}
	return blocks
}
