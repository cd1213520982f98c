package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

func (r *rebasing) restoreSheet(c request.Fields) error {
	s, err := r.sheet(c, "sheet")
	if err = cmp.Or(err, r.readsAlike()); err != nil {
		return err
	}
	if !r.respelled {
		return r.keepRestoring(c, s)
	}
	part, err := readPart(c, "part")
	if err != nil {
		return err
	}
	r.widenSorts()
	cleared := readCleared(c)
	switch hasCells := len(cleared) > 0 || part.Sheets[0].Cells.Count() > 0; {
	case !c.Has("layout"):
		return r.restoreCells(c, s, part, cleared)
	case hasCells:
		return r.layoutLost(s)
	}
	return r.restoreLayout(c, s)
}

// widenSorts lets a row that the author has put back among sorted ones stay in one piece, with its heading.
func (r *rebasing) widenSorts() {
	for i := range r.steps {
		if s := &r.steps[i]; s.gainedRows && s.area.Left != heading {
			s.area.Left, s.area.Right = heading, address.MaxColumns-1
			r.changed()
		}
	}
}

func (r *rebasing) keepRestoring(c request.Fields, s *book.Sheet) error {
	err := r.keepTried(c)
	if r.latest != 0 && errors.Is(r.refusal, errLayoutChanged) {
		r.refusal = nil
		return clashAt(r.latest, box{s, settingsBox}.region(), "%v", errLayoutChanged)
	}
	return err
}

func (r *rebasing) layoutLost(s *book.Sheet) error {
	version := cmp.Or(r.movedAt, r.latest)
	return clashAt(version, box{s, settingsBox}.region(), "the layout cannot be put back, since content has moved")
}

// restoreCells keeps a command for each sheet that the cells now lie on.
func (r *rebasing) restoreCells(c request.Fields, s *book.Sheet, part *book.Book, cleared []address.Area) error {
	var emptied []piece
	for _, area := range cleared {
		pieces, err := r.entered(box{s, area})
		if err != nil {
			return err
		}
		emptied = append(emptied, pieces...)
	}
	cells := part.Sheets[0].Cells
	filled, err := r.piecesOf(s, cells)
	if err != nil {
		return err
	}
	for _, to := range r.now.Sheets {
		elsewhere := func(p piece) bool { return p.sheet != to }
		moved := grid.New(part.Journal)
		for _, p := range without(filled, elsewhere) {
			if err := r.carryCells(s, cells, p, moved); err != nil {
				return err
			}
		}
		var ranges []string
		for _, p := range without(emptied, elsewhere) {
			ranges = append(ranges, p.area.String())
		}
		if len(ranges) == 0 && moved.Count() == 0 {
			continue
		}
		part.Sheets[0].Cells = moved
		c.Set("part", func(w *jsonio.Writer) { native.Write(w, part) })
		if c.Has("clear") {
			c.Set("clear", func(w *jsonio.Writer) { w.Strings(ranges) })
		}
		setSheet(c, "sheet", to)
		if err := r.keepTried(c); err != nil {
			return err
		}
	}
	return nil
}

// piecesOf follows the cells of a part: all at once or, if something between them is gone, one by one.
func (r *rebasing) piecesOf(s *book.Sheet, cells *grid.Grid) ([]piece, error) {
	var all hull
	for at, cell := range cells.ByColumn(address.Everything) {
		all.addIf(true, at)
		if cell.Role.Has(grid.Anchor) {
			if _, err := r.intact(box{s, cell.Role.Area(at)}); err != nil {
				return nil, err
			}
		}
	}
	if pieces, err := r.entered(box{s, all.area}); err == nil {
		return pieces, nil
	}
	var pieces []piece
	for at := range cells.ByColumn(address.Everything) {
		found, err := r.entered(box{s, at.Area()})
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, found...)
	}
	return pieces, nil
}

// carryCells puts what a part has of one piece where that is now.
func (r *rebasing) carryCells(s *book.Sheet, cells *grid.Grid, p piece, moved *grid.Grid) error {
	down, right := p.area.Top-p.origin.Row, p.area.Left-p.origin.Column
	for at, cell := range cells.ByColumn(p.area.Offset(-down, -right)) {
		now := box{p.sheet, at.Offset(down, right).Area()}
		if cell.Formula != nil && !cell.Formula.IsOpaque() {
			text, err := r.formula(cell.Formula.Text(at), holderOf(box{s, at.Area()}, now))
			if err != nil {
				return blame(err, now)
			}
			cell.Formula, err = formula.Syntax{}.Parse(strings.TrimPrefix(text, "="), now.area.First())
			if err != nil {
				return err
			}
		}
		moved.Put(now.area.First(), cell)
	}
	return nil
}

// restoreLayout does to a layout what others have done to the cells. It holds addresses all over the workbook.
func (r *rebasing) restoreLayout(c request.Fields, s *book.Sheet) error {
	isRenamed := func(seen *book.Sheet) bool { return seen.Name != r.standIns[seen].Name }
	if len(r.names)+len(r.headings)+len(r.tableDeletedAt) > 0 || slices.ContainsFunc(r.seen.Sheets, isRenamed) {
		return r.layoutLost(s)
	}
	for _, field := range [...]string{"part", "was"} {
		if !c.Has(field) {
			continue
		}
		part, err := readPart(c, field)
		if err != nil {
			return err
		}
		if !r.replay(part, s) {
			return r.layoutLost(s)
		}
		c.Set(field, func(w *jsonio.Writer) { native.Write(w, part) })
	}
	return r.keepRestoring(c, s)
}

// replay takes the steps in a part whose sheet stands for s, and reports whether it could.
func (r *rebasing) replay(part *book.Book, s *book.Sheet) bool {
	only := part.Sheets[0]
	only.Name, part.Sheets = s.Name, []*book.Sheet{only}
	sheets := map[*book.Sheet]sheet{s: {Sheet: only}}
	for _, other := range r.now.Sheets {
		if other != s {
			empty := &book.Sheet{Name: other.Name, Cells: grid.New(part.Journal)}
			sheets[other], part.Sheets = sheet{Sheet: empty, Index: len(part.Sheets)}, append(part.Sheets, empty)
		}
	}
	e := New(part)
	e.Begin(abi.Moment{})
	for i := range r.steps {
		if each := &r.steps[i]; each.sheet != nil && !e.take(each, sheets[each.sheet], sheets[each.to.sheet]) {
			return false
		}
	}
	only.Cells, part.Sheets = grid.New(part.Journal), part.Sheets[:1]
	isNew := func(column book.TableColumn) bool { return column.Name == "" }
	return !slices.ContainsFunc(only.Tables, func(t book.Table) bool { return slices.ContainsFunc(t.Columns, isNew) })
}

// take repeats a step in a workbook that has only the layout of its first sheet.
func (e *Editor) take(s *step, from, to sheet) bool {
	lines := s.lines
	lines.sheet = from.Sheet
	switch {
	case from.Sheet == nil, s.kind == dropped, s.kind == lost:
		return false
	case s.kind == shifted && lines.count > 0:
		return e.insert(from, &lines, !lines.columns) == nil
	case s.kind == shifted:
		e.shift(from, &lines)
	case s.kind == cut:
		crossesOver := from != to && (from.Index == 0 || to.Index == 0)
		m := &move{from: from, to: to, source: s.area, target: s.to.area}
		return !crossesOver && e.moveCells(m) == nil
	case from.Index > 0:
	case s.kind == shuffled, slices.ContainsFunc(from.Merges, s.area.Overlaps):
		return false
	default:
		e.permuteLayout(from, s)
	}
	return true
}

func (e *Editor) permuteLayout(s sheet, sort *step) {
	area, order := sort.area, make([]int, len(sort.places))
	for i, place := range sort.places {
		order[place] = area.Top + i
	}
	e.permuteAttachments(s, area, order)
	if area.Left != heading {
		return
	}
	before := s.Rows
	for i, row := range order {
		if line := before.At(row); line != before.At(area.Top+i) {
			s.Rows = s.Rows.Update(area.Top+i, area.Top+i, func(old *book.Line) { *old = line })
		}
	}
}
