package edit

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// The first word of each kind of move. A rebase reads them back, with the words that follow.
const (
	rowsInserted    = "rows.insert"
	rowsDeleted     = "rows.delete"
	columnsInserted = "columns.insert"
	columnsDeleted  = "columns.delete"
	rangeMoved      = "range.move"
	rowsMoved       = "rows.move" // a cut of all that its rows hold
	rangeSorted     = "range.sort"
	rowsSorted      = "rows.sort" // a sort of all that its rows hold
	rangeRestored   = "sheet.restore"
	sheetAdded      = "sheet.add"
	sheetRenamed    = "sheet.rename"
	sheetMoved      = "sheet.move"   // then the index that it had
	sheetDeleted    = "sheet.delete" // then the index that it had
	nameRenamed     = "name.rename"  // then the index of its sheet, or -1
	nameDeleted     = "name.delete"
	tableSet        = "table.set"    // then the table's digest
	tableDeleted    = "table.delete" // then the table's digest
	headingRenamed  = "heading"      // then the digests of the table, the old name and the new one
	headingAlso     = "heading+"     // the same, at one stroke with the move before
	// consequence is a part of the move before or after it: the content that it destroys, or the gap that closes.
	consequence = "consequence"
	// untold stands for more moves than a reply has room for.
	untold = "untold"
)

// Scopes for what lies on no sheet. A sheet's name cannot hold a colon.
const (
	namePrefix      = "name:"
	settingsScope   = "workbook:settings"
	protectionScope = "workbook:protection"
)

// nameScopeOf is shared by the names that are spelled alike, of whichever sheet.
func nameScopeOf(name string) string {
	scope := namePrefix + value.Fold(name)
	if len(scope) > abi.MaxScopeBytes {
		return namePrefix + "#" + digest(name)
	}
	return scope
}

// digest stands for a name, in any case, where it may be too long to spell out.
func digest(name string) string {
	hash := fnv.New64a()
	hash.Write([]byte(value.Fold(name)))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// maxMoveBytes leaves a quarter of a reply's header to its regions.
const maxMoveBytes = abi.MaxHeaderBytes * 3 / 4

func (b box) region() abi.Region {
	return abi.Region{Scope: b.sheet.Name, Box: new(request.Box(b.area))}
}

func (r *report) addMove(move abi.Move, kind ...string) {
	const markupBytes, rowBytes = 128, len("262143,")
	move.Kind = strings.Join(kind, " ")
	r.moves = append(r.moves, move)
	r.orderedRows += len(move.Order)
	r.moveBytes += markupBytes + len(move.Kind) + 2*len(move.From.Scope) + rowBytes*len(move.Order)
}

// took carries all that the batch has reported so far through a step.
func (r *report) took(s *step) {
	r.boxes, r.aims, r.results = s.cover(r.boxes), s.cover(r.aims), s.cover(r.results)
	if len(r.aims) > maxCarriedBoxes {
		r.aims = covering(r.aims)
	}
	if len(r.results) > maxCarriedBoxes {
		r.results = covering(r.results)
	}
}

// maxCarriedBoxes keeps down the work of carrying aims and results through each move.
const maxCarriedBoxes = 1024

// keepResults comes before some cells move, since the journal knows their changes so far only by the old place.
func (e *Editor) keepResults(moving box) {
	for _, changed := range appendChanges(nil, moving.sheet, e.book.Journal.Changes()) {
		if area, found := changed.area.Intersect(moving.area); found {
			e.results = append(e.results, box{moving.sheet, area})
		}
	}
}

// withHeadings returns whole lines together with the headings that stand for their layout.
func (s *shift) withHeadings(first, last int) box {
	area := allOfSheet
	from, to := s.ends(&area)
	*from, *to = first, last
	return box{s.sheet, area}
}

func (r *report) movedLines(lines *shift) {
	inserted, deleted := rowsInserted, rowsDeleted
	if lines.columns {
		inserted, deleted = columnsInserted, columnsDeleted
	}
	end := lines.limit() - 1
	shift := func(first, last int, kind string) {
		to := lines.withHeadings(first+lines.count, last+lines.count).region()
		r.addMove(abi.Move{From: lines.withHeadings(first, last).region(), To: &to}, kind)
	}
	remove := func(first, last int, kind string) {
		r.addMove(abi.Move{From: lines.withHeadings(first, last).region()}, kind)
	}
	// offEdge is the first line that an insertion pushes off the sheet, and next the first that a deletion spares.
	offEdge, next := end+1-lines.count, lines.index-lines.count
	switch {
	case lines.count < 0:
		remove(lines.index, next-1, deleted)
		if next <= end {
			shift(next, end, consequence)
		}
	case offEdge == lines.index:
		remove(offEdge, end, inserted)
	case offEdge < lines.index+lines.count:
		remove(offEdge, end, consequence)
		shift(lines.index, offEdge-1, inserted)
	default:
		shift(lines.index, offEdge-1, inserted)
	}
	r.took(new(shiftStep(*lines)))
}

// brokeAt records formulas that a deletion on their own sheet breaks, though they stay where they are. As a move to
// the same place they must lie within a mandate, and yet conflict with no entry that replaces them.
func (r *report) brokeAt(b box) {
	r.addMove(abi.Move{From: b.region(), To: new(b.region())}, consequence)
}

// fillsItsRows reports whether a box has values, and its rows have no others.
func (b box) fillsItsRows() bool {
	rows := address.Area{Top: b.area.Top, Bottom: b.area.Bottom, Right: address.MaxColumns - 1}
	return b.sheet.Cells.HasValues(b.area) && !slices.ContainsFunc(rows.Without(b.area), b.sheet.Cells.HasValues)
}

// sidesOf returns the cells just left and right of an area, where its rows get their next column.
func sidesOf(area address.Area) (sides []address.Area) {
	for _, column := range [...]int{area.Left - 1, area.Right + 1} {
		side := address.Area{Top: area.Top, Left: column, Bottom: area.Bottom, Right: column}
		if side.Valid() {
			sides = append(sides, side)
		}
	}
	return sides
}

func (r *report) movedCells(m *move) {
	from, to := box{m.from.Sheet, m.source}, box{m.to.Sheet, m.target}
	for _, buried := range appendOutside(nil, wholeOf(to), from) {
		r.addMove(abi.Move{From: buried.region()}, consequence)
	}
	kind := rangeMoved
	if from.fillsItsRows() {
		kind = rowsMoved
	}
	r.addMove(abi.Move{From: from.region(), To: new(to.region())}, kind)
	r.took(&step{kind: cut, box: from, to: to})
	if !m.source.IsCell() {
		r.aimed(from.sheet, sidesOf(m.source)...)
	}
}

// movedRows records that each row of an area now holds the one that order lists for it.
func (r *report) movedRows(s *book.Sheet, area address.Area, order []int) {
	kind := rangeSorted
	if (box{s, area}).fillsItsRows() {
		kind = rowsSorted
	}
	taken := step{kind: shuffled, box: box{s, area}}
	move := abi.Move{From: taken.region()}
	if r.orderedRows+len(order) <= abi.MaxOrderedRows {
		move.Order = make([]int32, len(order))
		for i, row := range order {
			move.Order[i] = int32(row - area.Top)
		}
	}
	r.addMove(move, kind)
	if len(r.boxes)+len(r.aims)+len(r.results) > 0 {
		taken.kind, taken.places = sorted, inverse(order, area.Top)
		r.took(&taken)
	}
	r.aimed(s, sidesOf(area)...)
}

// movedScope records a scope's new name or, with the same one, its new place among the sheets.
func (r *report) movedScope(from, to string, kind ...string) {
	r.addMove(abi.Move{From: abi.Region{Scope: from}, To: &abi.Region{Scope: to}}, kind...)
}

func (r *report) removedSheet(s sheet) {
	r.addMove(abi.Move{From: abi.Region{Scope: s.Name}}, sheetDeleted, strconv.Itoa(s.Index))
	for _, boxes := range [...]*[]box{&r.boxes, &r.aims, &r.results} {
		*boxes = slices.DeleteFunc(*boxes, func(b box) bool { return b.sheet == s.Sheet })
	}
	r.sheets = slices.DeleteFunc(r.sheets, func(other *book.Sheet) bool { return other == s.Sheet })
}

// renamedAt records that the words which formulas have for a table mean something else. The move leaves a cell
// of the table where it is, so that it lies within the mandate of whoever may edit that.
func (r *report) renamedAt(s *book.Sheet, at address.Cell, kind ...string) {
	r.addMove(abi.Move{From: box{s, at.Area()}.region(), Order: []int32{0}}, kind...)
}

func (r *report) removedTable(s *book.Sheet, table *book.Table) {
	r.renamedAt(s, table.Area.First(), tableDeleted, digest(table.Name))
}

// reportedMoves returns the moves or, if a reply has no room for them, says only in which scopes content moved.
func (r *report) reportedMoves() []abi.Move {
	if len(r.moves) <= abi.MaxMoves && r.orderedRows <= abi.MaxOrderedRows && r.moveBytes <= maxMoveBytes {
		return r.moves
	}
	var moves []abi.Move
	positions := map[string]int{}
	for _, region := range abi.Touched(r.moves) {
		if _, listed := positions[region.Scope]; !listed {
			positions[region.Scope] = len(moves)
			cells := new(request.Box(allOfSheet))
			moves = append(moves, abi.Move{From: abi.Region{Scope: region.Scope, Box: cells}, Kind: untold})
		}
		if region.Box == nil {
			moves[positions[region.Scope]].From.Box = nil
		}
	}
	return moves
}
