package view

import (
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/edit"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/patch"
)

// clearsInCommand keeps a list of ranges well within a page.
const clearsInCommand = 10_000

// restoreDifferences leads back from a scratch copy of the workbook that has the same sheets.
func (u *undoing) restoreDifferences(copied *book.Book) {
	for i, s := range u.book.Sheets {
		u.restoreDifferentCells(s, copied.Sheets[i].Cells)
	}
	oldOwn, own, ownDiffer := patch.Between(patch.OfBook(copied), patch.OfBook(u.book))
	for i, s := range u.book.Sheets {
		was, wanted, differ := patch.Between(copied.Sheets[i], s)
		// The workbook's own lists go with a sheet that may be changed.
		withOwn := ownDiffer && (!s.IsProtected() || i == len(u.book.Sheets)-1)
		if !differ && !withOwn {
			continue
		}
		ownDiffer = ownDiffer && !withOwn
		write := func(key string, layout, own *book.Sheet) {
			part := book.New()
			layout.Name, layout.Cells = "Part", grid.New(part.Journal)
			part.Sheets, part.Styles = []*book.Sheet{layout}, copied.Styles
			if withOwn {
				part.Names, part.Carried = own.Names, own.Carried
			}
			native.Write(u.w.Key(key), part)
		}
		u.add("sheet.restore", s.Name, func() {
			u.w.Key("layout").Strings([]string{"all"})
			write("was", was, oldOwn)
			write("part", wanted, own)
		})
	}
}

func (u *undoing) restoreDifferentCells(s *book.Sheet, theirs *grid.Grid) {
	differs := func(at address.Cell, own *grid.Cell) bool {
		return own.Style != theirs.Cell(at).Style || !edit.SameContent(s.Cells, theirs, at)
	}
	var strays []address.Area
	for at := range theirs.ByColumn(address.Everything) {
		own, last := s.Cells.Cell(at), len(strays)-1
		switch {
		case own.HasInput() || own.Style != 0 || !differs(at, &own):
		case last >= 0 && strays[last].Last().Offset(1, 0) == at:
			strays[last].Bottom++
		default:
			strays = append(strays, at.Area())
		}
	}
	for some := range slices.Chunk(strays, clearsInCommand) {
		u.add("sheet.restore", s.Name, func() {
			u.w.Key("clear").BeginArray()
			for _, area := range some {
				u.w.String(area.String())
			}
			u.w.EndArray()
			u.writePart(func(*book.Book, *book.Sheet) {})
		})
	}
	u.restoreCells(s, address.Everything, false, differs)
}
