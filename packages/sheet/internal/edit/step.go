package edit

import (
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
)

// step is one rearrangement of cells. A report carries its boxes through the steps of its own batch,
// and a rebase carries a command's addresses through those of others.
type step struct {
	kind stepKind
	// box is what was sorted, cut or lost. A shift has only its sheet.
	box
	lines shift
	to    box
	// places has the new row of each sorted row. Both count from the top of the box.
	places []int32
	// wholeRows says that the rows that were sorted or cut had nothing outside the box.
	wholeRows bool
	// gainedRows says that the batch being rebased has inserted rows among those that were sorted.
	gainedRows bool
	version    int64
}

type stepKind uint8

const (
	shifted  stepKind = iota
	cut               // and pasted
	sorted            // into a known order
	shuffled          // sorted into an order that is not known
	lost              // replaced by what lay elsewhere
	dropped           // with its sheet
)

func shiftStep(lines shift) step {
	return step{kind: shifted, box: box{sheet: lines.sheet}, lines: lines}
}

// inverse turns an order of rows into their places, or their places into the order.
func inverse[T int | int32](rows []T, top T) []int32 {
	inverted := make([]int32, len(rows))
	for i, row := range rows {
		inverted[row-top] = int32(i)
	}
	return inverted
}

// piece is a part of a box that has stayed together.
type piece struct {
	box
	// origin is where its first cell was before the steps.
	origin address.Cell
}

func wholeOf(b box) piece { return piece{b, b.area.First()} }

// part returns some of a piece's cells, where they lie.
func (p piece) part(area address.Area) piece {
	return piece{box{p.sheet, area}, p.origin.Offset(area.Top-p.area.Top, area.Left-p.area.Left)}
}

// at returns the piece with its first cell at another place.
func (p piece) at(s *book.Sheet, first address.Cell) piece {
	return piece{box{s, address.Sized(first, p.area.Rows(), p.area.Columns())}, p.origin}
}

func (b box) overlaps(other box) bool { return b.sheet == other.sheet && b.area.Overlaps(other.area) }

func (b box) covers(other box) bool { return b.sheet == other.sheet && b.area.Covers(other.area) }

// precision is how closely a box is followed.
type precision uint8

const (
	// exactly says where each cell went.
	exactly precision = iota
	// unsorted is exact, but leaves rows where they were before any sort.
	unsorted
	// asSet finds the same cells, in any order. Whole rows and columns stay whole.
	asSet
	// roughly finds a few boxes that hold the same cells, and perhaps others.
	roughly
)

// fewRows is how many sorted rows are followed one by one when a rough answer will do.
const fewRows = 64

// touches is false if the step leaves a box as it is.
func (s *step) touches(b *box) bool {
	switch {
	case s.kind == cut:
		return s.overlaps(*b) || s.to.overlaps(*b)
	case s.sheet != b.sheet:
		return false
	case s.kind != shifted:
		return s.area.Overlaps(b.area)
	case s.lines.columns:
		return b.area.Right >= s.lines.index
	}
	return b.area.Bottom >= s.lines.index
}

// carry appends what the step makes of a piece that it touches, and reports whether all of it was found.
func (s *step) carry(pieces []piece, p piece, how precision) ([]piece, bool) {
	switch s.kind {
	case shifted:
		return s.carryShifted(pieces, p, how)
	case cut:
		return s.carryCut(pieces, p, how)
	case lost, dropped:
		if how == roughly && s.kind == lost {
			return append(pieces, p), true
		}
		return appendOutside(pieces, p, s.box), false
	}
	return s.carrySorted(pieces, p, how)
}

func appendOutside(pieces []piece, p piece, hole box) []piece {
	if p.sheet != hole.sheet {
		return append(pieces, p)
	}
	for _, area := range p.area.Without(hole.area) {
		pieces = append(pieces, p.part(area))
	}
	return pieces
}

func (s *step) carryShifted(pieces []piece, p piece, how precision) ([]piece, bool) {
	lines, before, after := &s.lines, p.area, p.area
	first, last := lines.ends(&after)
	if how >= asSet && *first <= 0 && *last == lines.limit()-1 {
		return append(pieces, p), true
	}
	if *first < lines.index {
		_, end := lines.ends(&before)
		*end = lines.index - 1
		pieces = append(pieces, p.part(before))
	}
	wanted := *last - max(*first, lines.index)
	*first = max(*first, lines.index-min(lines.count, 0))
	*last = min(*last, lines.limit()-1-lines.count)
	if *first <= *last {
		moved := p.part(after)
		*first, *last = *first+lines.count, *last+lines.count
		moved.area = after
		pieces = append(pieces, moved)
	}
	return pieces, *last-*first == wanted
}

func (s *step) carryCut(pieces []piece, p piece, how precision) ([]piece, bool) {
	if how >= asSet && p.covers(s.box) && p.covers(s.to) {
		return append(pieces, p), true
	}
	found := true
	for _, rest := range appendOutside(nil, p, s.box) {
		found = found && !rest.overlaps(s.to)
		pieces = appendOutside(pieces, rest, s.to)
	}
	if p.overlaps(s.box) {
		taken, _ := p.area.Intersect(s.area)
		first := s.to.area.First().Offset(taken.Top-s.area.Top, taken.Left-s.area.Left)
		pieces = append(pieces, p.part(taken).at(s.to.sheet, first))
	}
	return pieces, found
}

func (s *step) carrySorted(pieces []piece, p piece, how precision) ([]piece, bool) {
	taken, _ := p.area.Intersect(s.area)
	if how == unsorted || how >= asSet && taken.Rows() == s.area.Rows() {
		return append(pieces, p), true
	}
	pieces = appendOutside(pieces, p, s.box)
	if how == roughly && (s.kind == shuffled || taken.Rows() > fewRows) {
		taken.Top, taken.Bottom = s.area.Top, s.area.Bottom
		return append(pieces, p.part(taken)), true
	}
	if s.kind == shuffled {
		return pieces, false
	}
	places := s.places[taken.Top-s.area.Top : taken.Bottom-s.area.Top+1]
	if how >= asSet && len(places) > 1 {
		places = slices.Sorted(slices.Values(places))
	}
	for start, i := 0, 0; i < len(places); i++ {
		if i+1 < len(places) && places[i+1] == places[i]+1 {
			continue
		}
		run := taken
		run.Top, run.Bottom = taken.Top+start, taken.Top+i
		first := address.Cell{Row: s.area.Top + int(places[start]), Column: taken.Left}
		pieces = append(pieces, p.part(run).at(p.sheet, first))
		start = i + 1
	}
	return pieces, true
}

// cover returns boxes that hold what is left of the content of some boxes after the step.
func (s *step) cover(boxes []box) []box {
	var few [4]piece
	var added []box
	kept := boxes[:0]
	for i := range boxes {
		if !s.touches(&boxes[i]) {
			kept = append(kept, boxes[i])
			continue
		}
		pieces, _ := s.carry(few[:0], wholeOf(boxes[i]), roughly)
		for j, p := range pieces {
			if j == 0 {
				kept = append(kept, p.box)
			} else {
				added = append(added, p.box)
			}
		}
	}
	return append(kept, added...)
}
