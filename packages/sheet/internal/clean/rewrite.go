package clean

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/tidy"
)

// rewriteCarried takes what is concealed out of the parts and elements of a workbook whose cells are clean.
func rewriteCarried(b *book.Book, blobs guest.Blobs) error {
	carry.Remove(b, func(_ *book.Sheet, c *book.Carried) bool { return concealedAs(c) != kind{} })
	t := carry.NewTarget(b, blobs)
	for s, list := range carry.Lists(b) {
		rewriteList(t.Owner(s), list)
	}
	tidy.NotePictures(b)
	tidy.RichValues(t)
	xlsx.DropUnused(t)
	return t.Err()
}

// rewriteList writes each tree anew, since it may hold references and values from before an edit.
func rewriteList(o *carry.Owner, list *[]book.Carried) {
	ids := map[string]map[string]bool{} // the relationships that each drawing still uses
	var kept []book.Carried
	for _, c := range *list {
		if carry.HasLinks(&c) {
			root := o.Open(&c)
			if root == nil {
				continue
			}
			root.Walk(func(e *markup.Element) {
				e.Remove(func(child *markup.Element) bool { return isConcealed(o.Sheet, child) })
				e.Take("macro")
				e.Take("customList")
			})
			if carry.PartKind(&c) == "drawing" {
				ids[c.Name] = carry.NamedRelationships(root)
			}
			if carry.IsDrawn(&c) {
				carry.SetChecked(&c, carry.Cleaned)
			}
			o.Save(&c, root)
		}
		if carry.PartKind(&c) == "vmlDrawing" {
			ids[c.Name] = rewriteHeaderPictures(o, &c)
		}
		if carry.IsPhoto(&c) {
			c.Blob = o.Blobs.Add(ooxml.WithoutMetadata(o.Blobs[c.Blob]))
			carry.SetChecked(&c, carry.Cleaned)
		}
		kept = append(kept, c)
	}
	*list = slices.DeleteFunc(kept, func(c book.Carried) bool {
		r := carry.Relationship(&c)
		// A diagram's drawing is named by its data, and not by the sheet's drawing.
		return r.ID != "" && ids[c.Name] != nil && !ids[c.Name][r.ID] && r.Kind() != "diagramDrawing"
	})
}

// rewriteHeaderPictures removes those of headers and footers that are not printed.
// It returns the relationships that the others use, or nil if it removed none.
func rewriteHeaderPictures(o *carry.Owner, part *book.Carried) map[string]bool {
	root, headers := o.Open(part), o.Stored("headerFooter")
	before := len(root.List())
	root.Remove(func(shape *markup.Element) bool {
		// A shape is named for its place, such as LHFIRST for the left of the first page's header.
		place := shape.Get("id")
		return strings.HasSuffix(place, "FIRST") && !markup.IsTrue(headers.Get("differentFirst")) ||
			strings.HasSuffix(place, "EVEN") && !markup.IsTrue(headers.Get("differentOddEven"))
	})
	if len(root.List()) == before {
		return nil
	}
	ids := carry.NamedRelationships(root)
	root.Walk(func(e *markup.Element) { ids[e.Get("o:relid")] = true })
	o.Save(part, root)
	return ids
}

// isConcealed recognises what goes from inside a part or element.
func isConcealed(s *book.Sheet, e *markup.Element) bool {
	switch e.Name {
	case "ext":
		// An rvb leads from a cell to its picture or data type.
		const shown = "sparklineGroups workbookPr calcFeatures ignoredErrors rvb dynamicArrayProperties"
		return e.Space == markup.Main && len(e.Children) > 0 && markup.OneOf(e.Children[0].Name, shown) == ""
	case "pivotSource", "pivotFmts", "FmlaMacro":
		return true
	case "shape": // of VML
		isHidden := strings.Contains(strings.ReplaceAll(e.Get("style"), " ", ""), "visibility:hidden")
		return isHidden && e.Find("textbox") != nil
	case "AlternateContent":
		return e.Subject() != e && isConcealed(s, e.Subject())
	case "twoCellAnchor", "oneCellAnchor", "absoluteAnchor":
		sizesWithCells := s != nil && e.Child("to") != nil && markup.OneOf(e.Get("editAs"), "oneCell absolute") == ""
		if sizesWithCells && isCollapsed(s, e) || e.Find("slicer") != nil || e.Find("timeslicer") != nil {
			return true
		}
	}
	return carry.IsHidden(e)
}

// isCollapsed reports whether a drawing that sizes with its cells has none that can be seen.
func isCollapsed(s *book.Sheet, anchor *markup.Element) bool {
	from, to := anchor.Child("from"), anchor.Child("to")
	collapses := func(lines book.Lines, name string) bool {
		first, last := markup.Int(from.Child(name).Content()), markup.Int(to.Child(name).Content())
		if markup.Int(to.Child(name+"Off").Content()) == 0 {
			last--
		}
		return last >= 0 && hidesAll(lines, min(first, last), last)
	}
	return collapses(s.Rows, "row") || collapses(s.Columns, "col")
}
