package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

func (r *rebasing) setLines(c request.Fields) error {
	s, err := r.sheet(c, "sheet")
	if err != nil {
		return err
	}
	lines := *readShift(c, s)
	from := box{s, lines.headings()}
	t := r.followWhile(from, asSet, func(s *step, area address.Area) bool {
		hasAllRows := area.Top <= s.area.Top && area.Bottom >= s.area.Bottom
		return s.kind != cut && hasAllRows || staysWithItsRow(s, area)
	})
	switch {
	case len(t.pieces) == 0 && t.loss != nil:
		return r.missing(from, t.loss)
	case len(t.pieces) == 0:
		return r.torn(from, t.split, "the rows %s were sorted or moved")
	}
	for _, p := range t.pieces {
		first, last := lines.ends(&p.area)
		lines.index, lines.count = *first, *last-*first+1
		setLines(c, lines)
		if err := r.keepUnless(c, r.unwritten(p.box)); err != nil {
			return err
		}
	}
	return nil
}

// crossing takes the author's insertion or deletion past the steps of others. Each changes the other's addresses.
type crossing struct {
	*rebasing
	command request.Fields
	// seen is the lines as the author gave them.
	seen box
}

func (r *rebasing) crossingOf(c request.Fields) (crossing, shift, error) {
	s, err := r.sheet(c, "sheet")
	lines := *readShift(c, s)
	r.changed()
	return crossing{r, c, box{s, lines.band(lines.index, lines.index+lines.count-1)}}, lines, err
}

func (x *crossing) blockedBy(s *step) error {
	switch s.kind {
	case dropped:
		return x.missing(x.seen, s)
	case sorted, shuffled:
		return x.torn(x.seen, s, "%s lies among cells that were sorted")
	}
	return x.torn(x.seen, s, "%s lies among cells that were moved")
}

// pass moves the boxes of a step that the lines do not come between, and reports whether that was so.
func (s *step) pass(mine *shift) bool {
	isSort := s.kind == sorted || s.kind == shuffled
	for _, b := range [...]*box{&s.box, &s.to} {
		if b.sheet != mine.sheet {
			continue
		}
		first, last := mine.ends(&b.area)
		isParted := false
		if end := mine.index - mine.count - 1; mine.count < 0 {
			takesAll := mine.index <= *first && end >= *last
			isParted = mine.index <= *last && end >= *first && (!isSort || !takesAll)
		} else {
			// New lines belong with the content below them, which a cut may have taken away.
			tookNext := s.kind == cut && b == &s.box && mine.index == *first
			isParted = tookNext || mine.index <= *last && (mine.index > *first || *last+mine.count >= mine.limit())
		}
		if s.kind == dropped || isParted && (!isSort || !mine.columns) {
			return false
		}
		area, kept := mine.area(b.area)
		b.area = area
		if !kept {
			*s = step{}
		}
	}
	return true
}

func (r *rebasing) insertLines(c request.Fields) error {
	x, mine, err := r.crossingOf(c)
	if err != nil {
		return err
	}
	for i := 0; i < len(r.steps); i++ {
		s := &r.steps[i]
		theirs := &s.lines
		switch {
		case s.kind != shifted && s.pass(&mine):
		case s.kind == sorted && s.wholeRows && mine.index > s.area.Top:
			s.insertRows(&mine)
		case s.kind != shifted:
			return x.blockedBy(s)
		case s.sheet != mine.sheet || theirs.columns != mine.columns:
		case mine.index >= theirs.index-min(theirs.count, 0):
			mine.index += theirs.count
		case mine.index <= theirs.index:
			theirs.index += mine.count
		default:
			// The new lines lie amid those that were deleted, and now part them.
			above := *s
			above.lines.count = theirs.index - mine.index
			theirs.index, theirs.count = mine.index+mine.count, theirs.count-above.lines.count
			mine.index = above.lines.index
			i++
			r.steps = slices.Insert(r.steps, i, above)
		}
	}
	if mine.index+mine.count > mine.limit() {
		return errOffSheet
	}
	return x.keepLines(mine)
}

// insertRows puts new rows into a sort. They go where the row below them went.
func (s *step) insertRows(mine *shift) {
	offset, count := mine.index-s.area.Top, int32(mine.count)
	arrival := s.places[offset]
	places := make([]int32, 0, len(s.places)+mine.count)
	for i, place := range s.places {
		for fresh := int32(0); i == offset && fresh < count; fresh++ {
			places = append(places, arrival+fresh)
		}
		if place >= arrival {
			place += count
		}
		places = append(places, place)
	}
	s.places, mine.index = places, s.area.Top+int(arrival)
	s.area.Bottom += mine.count
	s.gainedRows = true
}

func (r *rebasing) deleteLines(c request.Fields) error {
	x, mine, err := r.crossingOf(c)
	if err != nil {
		return err
	}
	mine.count = -mine.count
	return x.delete(mine, 0)
}

// delete takes a deletion past the steps from one on. It takes only the lines that its author saw, wherever they are.
func (x *crossing) delete(mine shift, start int) error {
	for i := start; i < len(x.steps); i++ {
		s := &x.steps[i]
		var spans [][2]int
		switch {
		case s.kind == dropped && s.sheet == mine.sheet:
			return nil
		case s.kind != shifted && s.pass(&mine):
			continue
		case s.kind == sorted && s.wholeRows:
			spans = s.deleteRows(&mine)
		case s.kind != shifted:
			return x.blockedBy(s)
		case s.sheet != mine.sheet || s.lines.columns != mine.columns:
			continue
		default:
			spans = s.deleteLines(&mine)
		}
		if len(spans) == 0 {
			return nil
		}
		// The last lines go first, which leaves the others where they are.
		for _, span := range slices.Backward(spans[1:]) {
			mine.index, mine.count = span[0], span[0]-span[1]-1
			if err := x.delete(mine, i+1); err != nil {
				return err
			}
		}
		mine.index, mine.count = spans[0][0], spans[0][0]-spans[0][1]-1
	}
	band := mine.band(mine.index, mine.index-mine.count-1)
	if err := x.unwritten(box{mine.sheet, band}); err != nil {
		return err
	}
	return x.keepLines(mine)
}

// spansOf returns the first and last line of each run that a step leaves of an area, in order.
func (s *step) spansOf(area address.Area, axis *shift) (spans [][2]int) {
	pieces := []piece{wholeOf(box{s.sheet, area})}
	if s.touches(&pieces[0].box) {
		pieces, _ = s.carry(nil, pieces[0], exactly)
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(a.area.Top-b.area.Top, a.area.Left-b.area.Left) })
	for _, p := range pieces {
		first, last := axis.ends(&p.area)
		if end := len(spans) - 1; end >= 0 && spans[end][1]+1 == *first {
			spans[end][1] = *last
		} else {
			spans = append(spans, [2]int{*first, *last})
		}
	}
	return spans
}

// deleteLines takes some lines out of a shift, and returns where it had left them.
func (s *step) deleteLines(mine *shift) [][2]int {
	spans := s.spansOf(mine.band(mine.index, mine.index-mine.count-1), mine)
	theirs := &s.lines
	above := func(index int) int { return index - min(max(index-mine.index, 0), -mine.count) }
	if theirs.count < 0 {
		theirs.count = above(theirs.index) - above(theirs.index-theirs.count)
	}
	theirs.index = above(theirs.index)
	if theirs.count == 0 {
		*s = step{}
	}
	return spans
}

// deleteRows takes some rows out of a sort, and returns where it had left them.
func (s *step) deleteRows(mine *shift) [][2]int {
	rows := s.area
	rows.Top, rows.Bottom = mine.index, mine.index-mine.count-1
	spans := s.spansOf(rows, mine)
	first, end := max(rows.Top-s.area.Top, 0), min(rows.Bottom-s.area.Top+1, len(s.places))
	vacated := slices.Sorted(slices.Values(s.places[first:end]))
	s.places = slices.Concat(s.places[:first], s.places[end:])
	for i, place := range s.places {
		before, _ := slices.BinarySearch(vacated, place)
		s.places[i] -= int32(before)
	}
	s.area, _ = mine.area(s.area)
	return spans
}

func (x *crossing) keepLines(mine shift) error {
	x.written.carry(new(shiftStep(mine)))
	setLines(x.command, mine)
	return x.keep(x.command)
}
