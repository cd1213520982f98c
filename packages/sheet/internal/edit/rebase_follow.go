package edit

import (
	"cmp"
	"errors"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// sheet returns the stand-in of the sheet that a field names.
func (r *rebasing) sheet(c request.Fields, field string) (*book.Sheet, error) {
	name := c.String(field)
	if s := r.named(name); s != nil {
		return s, nil
	}
	return nil, r.unknownSheet(name)
}

// unknownSheet is the error for a name that no sheet had when the batch was made.
func (r *rebasing) unknownSheet(name string) error {
	if s := r.now.Sheet(name); s != nil {
		return r.nameTaken(s)
	}
	return errNoSheet(name)
}

func (r *rebasing) nameTaken(s *book.Sheet) error {
	version := cmp.Or(r.fates[s].renamedAt, r.fates[s].addedAt, r.latest)
	return clashAt(version, box{s, settingsBox}.region(), "another sheet has been given the name %q", s.Name)
}

// livingSheet is sheet for a command on a sheet as a whole. It gives the field the sheet's present name.
func (r *rebasing) livingSheet(c request.Fields) (*book.Sheet, error) {
	s, err := r.sheet(c, "sheet")
	if err != nil {
		return nil, err
	}
	if version := r.fates[s].deletedAt; version != 0 {
		return nil, gone(version, "the sheet %q was deleted", c.String("sheet"))
	}
	setSheet(c, "sheet", s)
	return s, nil
}

// box returns some cells of the command's sheet.
func (r *rebasing) box(c request.Fields, area address.Area) (box, error) {
	s, err := r.sheet(c, "sheet")
	return box{s, area}, err
}

// trail is what became of a box.
type trail struct {
	pieces []piece
	// loss is a step after which some of it could not be found, and split the first that parted it.
	loss, split *step
}

// isUnsure reports whether some of the box may still exist, in a place that is not known.
func (t *trail) isUnsure() bool {
	return t.loss != nil && (t.loss.kind == shuffled || t.loss.kind == lost)
}

func (t *trail) boxes() []box {
	boxes := make([]box, len(t.pieces))
	for i := range t.pieces {
		boxes[i] = t.pieces[i].box
	}
	return boxes
}

func (p *path) follow(b box, how precision) trail { return p.followFrom(0, b, how, nil) }

// followWhile stops, with no pieces, at a sort or cut of whole rows that a piece fails the test of.
func (p *path) followWhile(b box, how precision, survives func(*step, address.Area) bool) trail {
	return p.followFrom(0, b, how, survives)
}

// followFrom follows a box from one of the steps on. Roughly, it takes in the lines that are inserted in it.
func (p *path) followFrom(start int, b box, how precision, survives func(*step, address.Area) bool) (t trail) {
	type onItsWay struct {
		piece
		next int
	}
	var few [4]piece
	p.start()
	for waiting := []onItsWay{{wholeOf(b), start}}; len(waiting) > 0; {
		each := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		i := p.next(&each.box, each.next, how == roughly)
		if i == len(p.steps) {
			t.pieces = append(t.pieces, each.piece)
			continue
		}
		s, parts, found := &p.steps[i], few[:0], true
		switch {
		case s.wholeRows && s.sheet == each.sheet && survives != nil && !survives(s, each.area):
			return trail{split: s}
		case !s.touches(&each.box), how == roughly && s.kind == shifted && s.span(&each.box):
			parts = append(parts, each.piece)
		case how != roughly || s.kind != shifted:
			parts, found = s.carry(parts, each.piece, how)
		}
		if !found && !t.isUnsure() {
			t.loss = s
		}
		if len(parts) > 1 && t.split == nil {
			t.split = s
		}
		for _, part := range slices.Backward(parts) {
			waiting = append(waiting, onItsWay{part, i + 1})
		}
	}
	return t
}

// staysWithItsRow is false for empty cells next to a list whose rows went elsewhere, and for those rows' headings.
// They belong to a row of the list, but were left behind.
func staysWithItsRow(s *step, area address.Area) bool {
	reaches := func(column int) bool { return area.Left <= column && area.Right >= column }
	isBeside := reaches(heading) || reaches(s.area.Left-1) || reaches(s.area.Right+1)
	for row := max(area.Top, s.area.Top); isBeside && row <= min(area.Bottom, s.area.Bottom); row++ {
		if offset := row - s.area.Top; s.kind != sorted || int(s.places[offset]) != offset {
			return false
		}
	}
	return true
}

// leftBehind is the clash of cells that belong to the rows of a list, which went elsewhere without them.
func (r *rebasing) leftBehind(b box, s *step) error {
	return r.torn(b, s, "%s lay beside rows that were sorted or moved")
}

// stillBeside clashes if some of a target was left behind. Where each row gets the same, their order is no matter.
func (r *rebasing) stillBeside(b box, sameInEachRow bool) error {
	var parting *step
	r.followWhile(b, roughly, func(s *step, area address.Area) bool {
		hasAllRows := area.Top <= s.area.Top && area.Bottom >= s.area.Bottom
		stays := sameInEachRow && hasAllRows || staysWithItsRow(s, area)
		if !stays {
			parting = s
		}
		return stays
	})
	if parting == nil {
		return nil
	}
	return r.leftBehind(b, parting)
}

// nothingNewBeside clashes if others have given a list another column, which a sort or a cut would leave behind.
func (r *rebasing) nothingNewBeside(from, to box) error {
	for _, side := range sidesOf(to.area) {
		if r.unwritten(box{to.sheet, side}) == nil {
			continue
		}
		var theirs error
		for at := range r.atHead(to).Cells.Values(side) {
			theirs = r.unwritten(box{to.sheet, at.Area()})
			if theirs == nil {
				break // The author saw this value, and left its column out.
			}
		}
		if found, isClash := errors.AsType[*clash](theirs); isClash {
			found.Message = "what was entered beside " + r.describe(from) + " would be parted from its row"
			return found
		}
	}
	return nil
}

// entered returns where the cells of an entry are now.
func (r *rebasing) entered(b box) ([]piece, error) {
	t := r.followWhile(b, exactly, staysWithItsRow)
	switch {
	case t.loss != nil:
		return nil, r.missing(b, t.loss)
	case len(t.pieces) == 0:
		return nil, r.leftBehind(b, t.split)
	}
	return t.pieces, nil
}

// remains returns what is left of the cells that the author saw.
func (r *rebasing) remains(b box) (trail, error) {
	t := r.follow(b, asSet)
	if t.isUnsure() {
		return t, r.missing(b, t.loss)
	}
	return t, nil
}

// intact returns where a box is now, if each of its cells has kept its place in it.
func (r *rebasing) intact(b box) (box, error) {
	t := r.follow(b, exactly)
	if t.loss != nil {
		return b, r.missing(b, t.loss)
	}
	movedBy := func(p piece) box {
		return box{p.sheet, b.area.Offset(p.area.Top-p.origin.Row, p.area.Left-p.origin.Column)}
	}
	now := movedBy(t.pieces[0])
	if slices.ContainsFunc(t.pieces, func(p piece) bool { return movedBy(p) != now }) {
		return b, r.parted(b, t.split)
	}
	return now, nil
}

// spanned returns where a box is now as a range, which takes in new lines and loses deleted ones.
func (r *rebasing) spanned(b box) (box, error) {
	now := b
	r.start()
	for i := r.next(&now, 0, true); i < len(r.steps); i = r.next(&now, i+1, true) {
		s, before := &r.steps[i], now
		if s.touches(&now) && !s.span(&now) {
			return b, r.failure(b, before, s)
		}
	}
	return now, nil
}

// failure explains why a box, which had come to some place, is no range after a step.
func (r *rebasing) failure(b, at box, s *step) error {
	if s.kind == sorted || s.kind == cut && (s.overlaps(at) || !s.to.covers(at)) {
		return r.parted(b, s)
	}
	return r.missing(b, s)
}

// span moves a box that the step touches, and reports whether it is still a range of the same content.
func (s *step) span(b *box) (kept bool) {
	switch {
	case s.kind == shifted:
		b.area, kept = s.lines.area(b.area)
		return kept
	case s.kind == cut && s.covers(*b):
		*b = box{s.to.sheet, s.asMove().carry(b.area)}
		return true
	case s.kind == cut:
		return b.covers(s.box) && b.covers(s.to)
	case s.kind == lost || s.kind == dropped:
		return s.kind == lost && b.covers(s.box)
	}
	taken, _ := b.area.Intersect(s.area)
	if taken.Rows() == s.area.Rows() || s.kind == shuffled {
		return taken.Rows() == s.area.Rows()
	}
	places := s.places[taken.Top-s.area.Top : taken.Bottom-s.area.Top+1]
	top, bottom := s.area.Top+int(slices.Min(places)), s.area.Top+int(slices.Max(places))
	switch {
	case bottom-top+1 != len(places):
		return false
	case top == taken.Top:
		return true
	case taken == b.area:
		b.area.Top, b.area.Bottom = top, bottom
		return true
	}
	return false
}

func (s *step) asMove() *move {
	return &move{from: sheet{Sheet: s.sheet}, to: sheet{Sheet: s.to.sheet}, source: s.area, target: s.to.area}
}

// stretched returns a box as one range if it can, and otherwise the cells that are left of it.
func (r *rebasing) stretched(b box) ([]box, error) {
	if err := r.stillBeside(b, true); err != nil {
		return nil, err
	}
	now, failure := r.spanned(b)
	if failure == nil {
		return []box{now}, nil
	}
	t, err := r.remains(b)
	hasWholeLines := b.area.Rows() == address.MaxRows || b.area.Columns() == address.MaxColumns
	if err != nil || len(t.pieces) == 0 || hasWholeLines {
		return nil, failure
	}
	return t.boxes(), nil
}

// describe names a box as the author knows it.
func (r *rebasing) describe(b box) string {
	name := b.sheet.Name
	for _, seen := range r.seen.Sheets {
		if r.standIns[seen] == b.sheet {
			name = seen.Name
		}
	}
	area := b.area
	if area.Right == heading {
		area.Left, area.Right = 0, address.MaxColumns-1
	}
	if area.Bottom == heading {
		area.Top, area.Bottom = 0, address.MaxRows-1
	}
	return formula.QuoteSheet(name) + "!" + rangeText(area)
}

// missing is the clash of a box that cannot all be found after a step.
func (r *rebasing) missing(b box, s *step) error {
	cause := "is gone: it was pushed off the sheet"
	switch {
	case s.kind == dropped:
		cause = "is gone: its sheet was deleted"
	case s.kind == cut:
		cause = "is gone: other cells were moved over it"
	case s.kind == lost:
		cause = "cannot be found: a move of its cells was undone"
	case s.kind == shuffled:
		cause = "cannot be found: its rows were sorted into an order that is not known"
	case s.lines.count < 0 && s.lines.columns:
		cause = "is gone: its column was deleted"
	case s.lines.count < 0:
		cause = "is gone: its row was deleted"
	}
	if s.kind != dropped && !b.area.IsCell() {
		return gone(s.version, "some of %s %s", r.describe(b), cause)
	}
	return gone(s.version, "%s %s", r.describe(b), cause)
}

// parted is the clash of a box whose cells a step took apart.
func (r *rebasing) parted(b box, s *step) error {
	switch s.kind {
	case shifted:
		return r.torn(b, s, "%s is no longer in one piece: rows or columns were inserted in it")
	case cut:
		return r.torn(b, s, "%s is no longer in one piece: cells were moved into it or out of it")
	}
	return r.torn(b, s, "%s is no longer in one piece: its rows were sorted")
}

// torn is a clash that points to the first of what is left of a box.
func (r *rebasing) torn(b box, s *step, format string) error {
	if t := r.follow(b, roughly); len(t.pieces) > 0 {
		return clashAt(s.version, t.pieces[0].region(), format, r.describe(b))
	}
	return gone(s.version, format, r.describe(b))
}

// sameRowsShown clashes if a command for visible cells may now meet others, since rows were hidden or shown.
func (r *rebasing) sameRowsShown(c request.Fields, boxes ...box) error {
	for i := 0; i < len(boxes) && c.Flag("visible_only"); i++ {
		if err := r.unwritten(boxes[i].rowHeadings()); err != nil {
			return err
		}
	}
	return nil
}

func (b box) rowHeadings() box {
	b.area.Left, b.area.Right = heading, heading
	return b
}
