package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// clearRange is for the commands that take something away. They reach only the cells that their author saw.
func (r *rebasing) clearRange(c request.Fields) error {
	from, err := r.box(c, c.AreaOr("range", address.Everything))
	if err != nil {
		return err
	}
	t, err := r.remains(from)
	boxes := t.boxes()
	if err = cmp.Or(err, r.unwritten(boxes...), r.sameRowsShown(c, boxes...)); err != nil {
		return err
	}
	if c.Has("priority") && len(boxes) > 1 {
		return r.parted(from, t.split) // The rule may be gone after the first piece, and the next have its priority.
	}
	if c.Has("priority") {
		err = r.sameRules(from.sheet)
	}
	if err != nil {
		return err
	}
	return r.keepOn(c, boxes...)
}

func (r *rebasing) styleRange(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	boxes, err := r.stretched(from)
	if err != nil {
		return err
	}
	seen := r.follow(from, asSet)
	if len(boxes) > 1 && c.Has("outline") {
		return r.parted(from, seen.split)
	}
	if err := cmp.Or(r.unwritten(seen.boxes()...), r.sameRowsShown(c, boxes...)); err != nil {
		return err
	}
	return r.keepOn(c, boxes...)
}

func (r *rebasing) mergeRange(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	to, err := r.spanned(from)
	if err := cmp.Or(err, r.stillBeside(from, true), r.unwritten(to)); err != nil {
		return err
	}
	return r.keepOn(c, to)
}

// repeatedOver returns where a copy or fill now goes. Where every row gets the same, the rows may have changed.
func (r *rebasing) repeatedOver(target box, sameInEachRow bool) (box, error) {
	if err := r.stillBeside(target, sameInEachRow); err != nil {
		return target, err
	}
	now, err := r.intact(target)
	if err == nil || !sameInEachRow {
		return now, err
	}
	stretched, failure := r.spanned(target)
	if failure != nil || stretched.area.Columns() != target.area.Columns() {
		return now, err
	}
	return stretched, nil
}

// source returns where the cells are that a command reads, which must be as its author saw them.
func (r *rebasing) source(b box) (box, error) {
	now, err := r.intact(b)
	return now, cmp.Or(err, r.unwritten(now))
}

func (r *rebasing) fillRange(c request.Fields) error {
	from, err := r.box(c, c.Area("source"))
	if err != nil {
		return err
	}
	source, err := r.source(from)
	if err != nil {
		return err
	}
	seen := box{from.sheet, c.Area("range")}
	target, err := r.repeatedOver(seen, from.area.Rows() == 1 && !c.Flag("series"))
	if err = cmp.Or(err, r.unwritten(target), r.sameRowsShown(c, target)); err != nil {
		return err
	}
	fill := copying{seenSource: from, seenTarget: seen, source: source, tile: from.area}
	fill.parts = []address.Area{source.area}
	if err := r.copiesAlike(&fill); err != nil {
		return err
	}
	setArea(c, "source", source.area)
	return r.keepOn(c, target)
}

// target returns cells on the sheet that a copy or a cut goes to.
func (r *rebasing) target(c request.Fields, from box, area address.Area) (box, error) {
	if !area.Valid() {
		return from, errOffSheet
	}
	if !c.Has("to_sheet") {
		return box{from.sheet, area}, nil
	}
	s, err := r.sheet(c, "to_sheet")
	return box{s, area}, err
}

func (r *rebasing) keepBetween(c request.Fields, source, to box) error {
	if c.Has("to_sheet") || to.sheet != source.sheet {
		setSheet(c, "to_sheet", to.sheet)
	}
	setArea(c, "to", to.area)
	return r.keepOn(c, source)
}

func (r *rebasing) copyRange(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	source, err := r.source(from)
	if err = cmp.Or(err, r.sameRowsShown(c, source)); err != nil {
		return err
	}
	copied := copying{seenSource: from, source: source, transposed: c.Flag("transpose")}
	copied.parts = []address.Area{source.area}
	if c.Flag("visible_only") {
		copied.parts = r.atHead(source).Unfiltered(source.area)
	}
	rows, columns, to := 0, from.area.Columns(), c.Area("to")
	for _, part := range copied.parts {
		rows += part.Rows()
	}
	if copied.transposed {
		rows, columns = columns, rows
	}
	copied.tile = address.Sized(to.First(), max(rows, 1), max(columns, 1))
	seen, err := r.target(c, from, tiled(to, copied.tile.Rows(), copied.tile.Columns()))
	if err != nil {
		return err
	}
	target, err := r.repeatedOver(seen, rows == 1 && seen.area.Rows() > 1)
	if err = cmp.Or(err, r.unwritten(target)); err != nil {
		return err
	}
	if what := c.TextOr("what", copyAll); what == copyAll || what == copyFormulas {
		copied.seenTarget = seen
		err = r.copiesAlike(&copied)
	}
	if err != nil {
		return err
	}
	if target.area.Size() == seen.area.Size() {
		// The author may have named only its first cells.
		rows, columns = min(to.Rows(), target.area.Rows()), min(to.Columns(), target.area.Columns())
		target.area = address.Sized(target.area.First(), rows, columns)
	}
	return r.keepBetween(c, source, target)
}

// moveRange takes along what others have written in the source, but buries nothing of theirs.
func (r *rebasing) moveRange(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	seen, err := r.target(c, from, address.Sized(c.Cell("to"), from.area.Rows(), from.area.Columns()))
	if err != nil {
		return err
	}
	source, sourceErr := r.intact(from)
	target, targetErr := r.intact(seen)
	if err := cmp.Or(sourceErr, targetErr, r.stillBeside(seen, false)); err != nil {
		return err
	}
	if !source.area.IsCell() {
		err = r.nothingNewBeside(from, source)
	}
	if err != nil {
		return err
	}
	for _, buried := range appendOutside(nil, wholeOf(target), source) {
		if err := r.unwritten(buried.box); err != nil {
			return err
		}
	}
	r.written.carry(&step{kind: cut, box: source, to: target})
	return r.keepBetween(c, source, box{target.sheet, target.area.First().Area()})
}

// headed is spanned for a range whose first row has to be the one that the author saw.
func (r *rebasing) headed(from box) (box, error) {
	to, err := r.spanned(from)
	if err != nil {
		return to, err
	}
	header := box{from.sheet, address.Sized(from.area.First(), 1, from.area.Columns())}
	now, err := r.spanned(header)
	if err == nil && (now.sheet != to.sheet || now.area.Top != to.area.Top) {
		err = clashAt(r.movedAt, to.region(), "the first row of %s is no longer its first", r.describe(from))
	}
	return to, err
}

// column returns where one column of a range is now.
func (r *rebasing) column(of box, column int) (int, error) {
	of.area.Left, of.area.Right = column, column
	t := r.follow(of, unsorted)
	if len(t.pieces) == 0 {
		return column, r.missing(of, t.loss)
	}
	if slices.ContainsFunc(t.pieces, func(p piece) bool { return p.area.Left != t.pieces[0].area.Left }) {
		return column, r.parted(of, t.split)
	}
	return t.pieces[0].area.Left, nil
}

// sortRange sorts the list as it is now, with the rows and values that others have given it.
func (r *rebasing) sortRange(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	to, err := r.spanned(from)
	if c.Flag("header") {
		to, err = r.headed(from)
	}
	if err != nil {
		return err
	}
	s := r.atHead(to)
	_, rearranged := r.intact(from)
	mayDiffer := cmp.Or(rearranged, r.unwritten(to, to.rowHeadings())) != nil
	editField(c, "keys", inElements(inMembers(map[string]edit{"column": func(in *jsonio.Reader, w *jsonio.Writer) {
		letters := in.String()
		if key, isColumn := address.ParseColumn([]byte(letters)); isColumn {
			now, failure := r.column(from, key)
			letters, err = address.ColumnName(now), cmp.Or(err, failure)
			mayDiffer = mayDiffer || hasResults(s.Cells.Column(now), to.area.Top, to.area.Bottom)
		}
		w.String(letters)
	}})))
	setBox(c, "range", to)
	if c.Flag("header") {
		from.area.Top++
		to.area.Top++
	}
	err = r.keepUnless(c, err, r.nothingNewBeside(from, to))
	if err != nil || !mayDiffer || r.latest == 0 {
		return err
	}
	// The order may not be the one that the author saw, so later commands cannot find their rows in it.
	before, after := step{kind: shuffled, box: from, version: r.latest}, step{kind: shuffled, box: to, version: r.latest}
	r.steps, r.respelled = slices.Concat([]step{before}, r.steps, []step{after}), true
	r.changed()
	r.written.carry(&after)
	return nil
}

// reorderRange leaves rows that others have inserted in the range where they are.
func (r *rebasing) reorderRange(c request.Fields) error {
	from, err := r.box(c, c.Area("range"))
	if err != nil {
		return err
	}
	to, places, err := r.rowsOf(from)
	if err = cmp.Or(err, r.nothingNewBeside(from, to)); err != nil {
		return err
	}
	order := make([]int, to.area.Rows())
	for i := range order {
		order[i] = i
	}
	var listed []int
	c.Read("rows", func(in *jsonio.Reader) { listed = readOrder(in, from.area) })
	if len(listed) != len(places) {
		return c.Err()
	}
	for i, row := range listed {
		order[places[i]] = places[row-from.area.Top]
	}
	c.Set("rows", func(w *jsonio.Writer) {
		w.BeginArray()
		for _, row := range order {
			w.Int(int64(to.area.Top + row + 1))
		}
		w.EndArray()
	})
	r.written.carry(&step{kind: sorted, box: to, places: inverse(order, 0)})
	return r.keepOn(c, to)
}

// rowsOf returns where a range is now, and the place in it of each of its rows. Only insertions may have parted them.
func (r *rebasing) rowsOf(from box) (to box, places []int, err error) {
	to, err = r.intact(from)
	t := r.follow(from, exactly)
	if err != nil && t.loss != nil {
		return to, nil, err
	}
	if err != nil {
		to = hullOf(t.pieces)
		if spanned, failure := r.spanned(from); failure != nil || spanned != to {
			return to, nil, err
		}
	}
	places = slices.Repeat([]int{-1}, from.area.Rows())
	for _, p := range t.pieces {
		for i := range p.area.Rows() {
			place, now := &places[p.origin.Row-from.area.Top+i], p.area.Top-to.area.Top+i
			if *place >= 0 && *place != now {
				return to, nil, err
			}
			*place = now
		}
	}
	if !slices.IsSorted(places) {
		return to, nil, err
	}
	return to, places, nil
}
