package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// cell returns the cell of an entry as its author saw it and as it is now, and gives the command the new address.
func (r *rebasing) cell(c request.Fields) (from, to box, err error) {
	from, err = r.box(c, c.Cell("cell").Area())
	if err != nil {
		return from, to, err
	}
	pieces, err := r.entered(from)
	if err != nil {
		return from, to, err
	}
	to = pieces[0].box
	setBox(c, "cell", to)
	return from, to, r.unwritten(to)
}

func (r *rebasing) setNote(c request.Fields) error {
	if _, _, err := r.cell(c); err != nil {
		return err
	}
	return r.keep(c)
}

func (r *rebasing) setCell(c request.Fields) error {
	from, to, err := r.cell(c)
	if err = cmp.Or(err, r.readsAlike()); err != nil {
		return err
	}
	editField(c, "input", func(in *jsonio.Reader, w *jsonio.Writer) { err = r.input(in.Raw(), from, to, w) })
	if err != nil {
		return err
	}
	return r.keep(c)
}

// input writes an input, or an entry of range.set, for the cell in which it now lands.
func (r *rebasing) input(raw []byte, from, to box, w *jsonio.Writer) error {
	if !r.respelled || len(raw) == 0 || raw[0] != '"' && raw[0] != '{' {
		w.Raw(raw)
		return nil
	}
	in := r.editor.readEntry(jsonio.NewReader(raw))
	text, err := r.typed(in.value.Text(), in.style, from, to)
	switch {
	case err != nil || text == in.value.Text():
		w.Raw(raw)
	case raw[0] == '"':
		w.String(text)
	default:
		respelled := func(old *jsonio.Reader, w *jsonio.Writer) {
			old.Raw()
			w.String(text)
		}
		inMembers(map[string]edit{"input": respelled})(jsonio.NewReader(raw), w)
	}
	return err
}

// entries are the inputs of a range.set. One that skips its cell is nil.
type entries struct {
	from box
	rows [][][]byte
}

func (e *entries) at(cell address.Cell) []byte {
	row, column := e.rows[cell.Row-e.from.area.Top], cell.Column-e.from.area.Left
	if column < len(row) {
		return row[column]
	}
	return nil
}

// stretches returns the runs of cells that are set, joined where those of neighbouring rows line up.
func (e *entries) stretches() (boxes []box) {
	// above has the boxes that reach down to the row before, by their left edges.
	above := map[int]int{}
	for i, row := range e.rows {
		for start, j := 0, 0; j <= len(row); j++ {
			if j < len(row) && row[j] != nil {
				continue
			}
			area := address.Sized(e.from.area.First().Offset(i, start), 1, j-start)
			index, found := above[area.Left]
			switch {
			case start == j:
			case found && boxes[index].area.Bottom == area.Top-1 && boxes[index].area.Right == area.Right:
				boxes[index].area.Bottom++
			default:
				above[area.Left], boxes = len(boxes), append(boxes, box{e.from.sheet, area})
			}
			start = j + 1
		}
	}
	return boxes
}

func (r *rebasing) readEntries(c request.Fields) (*entries, error) {
	e, width := &entries{}, 0
	corner := c.Cell("cell")
	c.Read("inputs", func(in *jsonio.Reader) {
		for in.Array(); in.Element(); {
			var row [][]byte
			for in.Array(); in.Element(); {
				if in.Null() {
					row = append(row, nil)
				} else {
					row = append(row, in.Raw())
				}
			}
			e.rows, width = append(e.rows, row), max(width, len(row))
		}
	})
	var err error
	e.from, err = r.box(c, address.Sized(corner, len(e.rows), width))
	return e, err
}

// manyCommands is how many a range.set is split into before the gaps between its rows are filled with empty ones.
const manyCommands = 1000

// setRange makes one command for each run of neighbouring rows that the entries now lie in.
func (r *rebasing) setRange(c request.Fields) error {
	e, err := r.readEntries(c)
	if err = cmp.Or(err, r.readsAlike()); err != nil {
		return err
	}
	var pieces []piece
	for _, b := range e.stretches() {
		if !b.area.Valid() {
			return errOffSheet
		}
		found, err := r.entered(b)
		if err != nil {
			return err
		}
		pieces = append(pieces, found...)
	}
	for _, p := range pieces {
		if err := r.unwritten(p.box); err != nil {
			return err
		}
	}
	if !r.respelled {
		return r.keep(c)
	}
	for _, group := range neighbouring(pieces) {
		// Cells that were moved far to the side would need a great many nulls before them.
		const mostNewColumns = 64
		together := len(group)
		if hullOf(group).area.Columns() > e.from.area.Columns()+mostNewColumns {
			together = 1
		}
		for some := range slices.Chunk(group, together) {
			if err := r.keepEntries(c, e, some); err != nil {
				return err
			}
		}
	}
	return nil
}

func hullOf(pieces []piece) box {
	hull := pieces[0].box
	for _, p := range pieces {
		hull.area = hull.area.Hull(p.area)
	}
	return hull
}

// neighbouring sorts pieces into groups that have no row between them.
func neighbouring(pieces []piece) (groups [][]piece) {
	slices.SortStableFunc(pieces, func(a, b piece) int {
		return cmp.Or(strings.Compare(a.sheet.Name, b.sheet.Name), a.area.Top-b.area.Top)
	})
	for _, gap := range [...]int{0, address.MaxRows} {
		groups = groups[:0]
		start, bottom := 0, 0
		for i, p := range pieces {
			bottom = max(bottom, p.area.Bottom)
			if i+1 == len(pieces) || pieces[i+1].sheet != p.sheet || pieces[i+1].area.Top > bottom+1+gap {
				groups, start, bottom = append(groups, pieces[start:i+1]), i+1, 0
			}
		}
		if len(groups) <= manyCommands {
			break
		}
	}
	return groups
}

// keepEntries keeps one command for some pieces of one sheet.
func (r *rebasing) keepEntries(c request.Fields, e *entries, pieces []piece) error {
	hull := hullOf(pieces)
	origins := make([][]*address.Cell, hull.area.Rows())
	for _, p := range pieces {
		for at := range p.area.Cells() {
			row, column := &origins[at.Row-hull.area.Top], at.Column-hull.area.Left
			*row = append(*row, make([]*address.Cell, max(column+1-len(*row), 0))...)
			(*row)[column] = new(p.origin.Offset(at.Row-p.area.Top, at.Column-p.area.Left))
		}
	}
	var w jsonio.Writer
	w.BeginArray()
	for i, row := range origins {
		w.BeginArray()
		for j, origin := range row {
			if origin == nil {
				w.Null()
				continue
			}
			to := box{hull.sheet, hull.area.First().Offset(i, j).Area()}
			err := r.input(e.at(*origin), box{e.from.sheet, origin.Area()}, to, &w)
			if _, isClash := errors.AsType[*clash](err); isClash || err != nil && !c.Flag("lenient") {
				return err
			}
		}
		w.EndArray()
	}
	w.EndArray()
	setBox(c, "cell", box{hull.sheet, hull.area.First().Area()})
	c.Set("inputs", func(inputs *jsonio.Writer) { inputs.Raw(w.Buffer) })
	return r.keep(c)
}

func (r *rebasing) setArray(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	to, err := r.intact(from)
	if err = cmp.Or(err, r.stillBeside(from, false), r.unwritten(to)); err != nil {
		return err
	}
	text, err := r.formula(c.String("input"), holderOf(from, to))
	if err != nil {
		return blame(err, to)
	}
	setBox(c, "range", to)
	setText(c, "input", text)
	return r.keep(c)
}

func (r *rebasing) setLink(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	boxes, err := r.stretched(from)
	if err = cmp.Or(err, r.unwritten(boxes...)); err != nil {
		return err
	}
	location := c.TextOr("location", "")
	bare := strings.TrimPrefix(location, "=")
	for _, to := range boxes {
		text, err := r.formula("="+bare, &holder{site: site{sheet: from.sheet, destination: to.sheet}})
		if err != nil {
			return blame(err, to)
		}
		if location != "" {
			setText(c, "location", strings.TrimSuffix(location, bare)+text[1:])
		}
		if err := r.keepOn(c, to); err != nil {
			return err
		}
	}
	return nil
}

// keepOn keeps a command once for each of some ranges.
func (r *rebasing) keepOn(c request.Fields, boxes ...box) error {
	for _, b := range boxes {
		setBox(c, "range", b)
		if err := r.keep(c); err != nil {
			return err
		}
	}
	return nil
}

func (r *rebasing) replaceText(c request.Fields) error {
	if err := r.readsAlike(); err != nil {
		return err
	}
	area := c.AreaOr("range", address.Everything)
	if !c.Has("sheet") {
		for i := range r.steps {
			if s := &r.steps[i]; c.Has("range") && s.kind != dropped && s.touches(&box{s.sheet, area}) {
				return r.torn(box{s.sheet, area}, s, "%s no longer holds the same cells")
			}
		}
		return r.replaceIn(c)
	}
	from, err := r.box(c, area)
	if err != nil {
		return err
	}
	t, err := r.remains(from)
	for i := 0; i < len(t.pieces) && err == nil; i++ {
		setBox(c, "range", t.pieces[i].box)
		err = r.replaceIn(c)
	}
	return err
}

// replaceIn clashes if the text to find may be a part of references that have since been rewritten.
func (r *rebasing) replaceIn(c request.Fields) error {
	search := request.Fields{Args: c.Args, Book: r.head().book}.Search()
	_, findsCells := address.ParseArea(c.String("find"))
	for i := 0; i < len(search.Sheets) && r.movedAt != 0; i++ {
		s := search.Sheets[i]
		for at, cell := range s.Cells.ByColumn(search.Area) {
			f := cell.Formula
			if f != nil && len(f.Refs) > 0 && (findsCells || search.Matches(f.Text(at))) {
				return clashAt(r.movedAt, box{s.Sheet, at.Area()}.region(),
					"the text would be replaced in formulas, whose references may have changed")
			}
		}
	}
	return r.keepTried(c)
}
