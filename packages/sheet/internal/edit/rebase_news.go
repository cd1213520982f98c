package edit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// news is what others have done since a batch's base. A field that ends in At is the version that last did
// something, or 0.
type news struct {
	// now has an empty stand-in for each sheet, by its present name. Steps and boxes point to these, so that no
	// renaming concerns them. A sheet that was deleted has one too, which is not listed.
	now book.Book
	// seen lists the sheets as the author knows them, and standIns leads from there to now.
	seen     book.Book
	standIns map[*book.Sheet]*book.Sheet
	fates    map[*book.Sheet]*fate

	path
	written  writes
	names    []nameChange
	headings []headingChange
	// These are by a scope that lies on no sheet, or by a table's digest.
	scopeWrittenAt, tableSetAt, tableDeletedAt map[string]int64

	latest, movedAt, sheetMovedAt, untoldAt int64
	// respelled is false if every formula still means what it did.
	respelled bool
}

// fate is what others did to a sheet as a whole.
type fate struct{ addedAt, renamedAt, deletedAt int64 }

type nameChange struct {
	// from and to are scopes. A name that is gone has no to.
	from, to string
	// sheet is the one that the renamed name belongs to, if any.
	sheet   *book.Sheet
	version int64
}

// headingChange has digests of a table's name, and of a column's old and new names.
type headingChange struct {
	table, from, to string
	withPrevious    bool
	version         int64
}

// newsReader goes from the open workbook back to the base, since only that tells which sheet a name meant.
type newsReader struct {
	*news
	version int64
	// stepsAfter has, for each write, how many steps came after it.
	stepsAfter []int
}

func readNews(head *book.Book, changes []abi.Change) news {
	n := news{
		standIns: map[*book.Sheet]*book.Sheet{}, fates: map[*book.Sheet]*fate{},
		scopeWrittenAt: map[string]int64{}, tableSetAt: map[string]int64{}, tableDeletedAt: map[string]int64{},
	}
	for index, s := range head.Sheets {
		n.now.Sheets = append(n.now.Sheets, n.see(s.Name, index))
	}
	r := newsReader{news: &n}
	for _, change := range slices.Backward(changes) {
		r.version, n.latest = change.Version, max(n.latest, change.Version)
		for _, region := range change.Written {
			r.readWritten(region)
		}
		for _, move := range slices.Backward(change.Moves) {
			n.movedAt = max(n.movedAt, change.Version)
			if !r.readMove(move) {
				n.untoldAt = change.Version
				return n
			}
		}
	}
	n.respelled = n.movedAt != 0
	slices.Reverse(n.steps)
	slices.Reverse(n.names)
	slices.Reverse(n.headings)
	r.carryWrites()
	return n
}

// see adds a sheet to those that the author knows, and returns its stand-in.
func (n *news) see(name string, index int) *book.Sheet {
	seen, standIn := &book.Sheet{Name: name}, &book.Sheet{Name: name}
	n.seen.Sheets = slices.Insert(n.seen.Sheets, index, seen)
	n.standIns[seen], n.fates[standIn] = standIn, &fate{}
	return standIn
}

// named returns the stand-in of the sheet that the author knows by a name, or nil.
func (n *news) named(name string) *book.Sheet { return n.standIns[n.seen.Sheet(name)] }

func (r *newsReader) boxOf(region abi.Region) box {
	if region.Box == nil {
		return box{r.named(region.Scope), allOfSheet}
	}
	return box{r.named(region.Scope), request.AreaOf(*region.Box)}
}

func (r *newsReader) readWritten(region abi.Region) {
	b := r.boxOf(region)
	if b.sheet == nil {
		r.note(r.scopeWrittenAt, region.Scope)
		return
	}
	r.written.list = append(r.written.list, write{piece: wholeOf(b), version: r.version})
	r.stepsAfter = append(r.stepsAfter, len(r.steps))
}

func (r *newsReader) note(versions map[string]int64, key string) {
	versions[key] = max(versions[key], r.version)
}

// carryWrites brings each write to where its content is now.
func (r *newsReader) carryWrites() {
	writes := r.written.list
	r.written.list = nil
	for i, w := range writes {
		for _, p := range r.followFrom(len(r.steps)-r.stepsAfter[i], w.box, roughly, nil).pieces {
			r.written.list = append(r.written.list, write{wholeOf(p.box), p.sheet.Name, w.version})
		}
	}
}

// readMove reports false for a move that it cannot follow.
func (r *newsReader) readMove(move abi.Move) bool {
	kind, rest, _ := strings.Cut(move.Kind, " ")
	words := strings.Fields(rest)
	index, _ := strconv.Atoi(rest)
	switch {
	case kind == consequence:
	case kind == nameDeleted:
		r.names = append(r.names, nameChange{from: move.From.Scope, version: r.version})
	case kind == nameRenamed && move.To != nil && index < len(r.seen.Sheets):
		change := nameChange{from: move.From.Scope, to: move.To.Scope, version: r.version}
		if index >= 0 {
			change.sheet = r.standIns[r.seen.Sheets[index]]
		}
		r.names = append(r.names, change)
	case kind == tableSet:
		r.note(r.tableSetAt, rest)
	case kind == tableDeleted:
		r.note(r.tableDeletedAt, rest)
	case (kind == headingRenamed || kind == headingAlso) && len(words) == 3:
		r.headings = append(r.headings, headingChange{words[0], words[1], words[2], kind == headingAlso, r.version})
	case move.From.Box == nil:
		return r.readSheetMove(move, kind, index)
	default:
		return r.readStep(move, kind)
	}
	return true
}

// readSheetMove takes back what a move did to the list of sheets.
func (r *newsReader) readSheetMove(move abi.Move, kind string, index int) bool {
	if kind == sheetDeleted && index >= 0 && index <= len(r.seen.Sheets) {
		s := r.see(move.From.Scope, index)
		r.fates[s].deletedAt = r.version
		r.steps = append(r.steps, step{kind: dropped, box: box{s, allOfSheet}, version: r.version})
		return true
	}
	if move.To == nil || r.named(move.To.Scope) == nil {
		return false
	}
	place := r.seen.SheetIndex(move.To.Scope)
	seen := r.seen.Sheets[place]
	fate := r.fates[r.standIns[seen]]
	switch {
	case kind == sheetRenamed:
		seen.Name, fate.renamedAt = move.From.Scope, max(fate.renamedAt, r.version)
	case kind == sheetAdded:
		r.seen.Sheets, fate.addedAt = slices.Delete(r.seen.Sheets, place, place+1), r.version
	case kind == sheetMoved && index >= 0 && index < len(r.seen.Sheets):
		r.seen.Sheets = slices.Insert(slices.Delete(r.seen.Sheets, place, place+1), index, seen)
		r.sheetMovedAt = max(r.sheetMovedAt, r.version)
	default:
		return false
	}
	return true
}

func (r *newsReader) readStep(move abi.Move, kind string) bool {
	s := step{box: r.boxOf(move.From), version: r.version}
	if move.To != nil {
		s.to = r.boxOf(*move.To)
	}
	if s.sheet == nil || move.To != nil && s.to.sheet == nil {
		return false
	}
	switch kind {
	case rowsInserted, rowsDeleted, columnsInserted, columnsDeleted:
		s.kind, s.lines = shifted, shiftOf(kind, s.box, s.to)
	case rangeMoved, rowsMoved:
		s.kind, s.wholeRows = cut, kind == rowsMoved
	case rangeSorted, rowsSorted:
		s.kind, s.wholeRows = shuffled, kind == rowsSorted
		if move.Order != nil {
			s.kind, s.places = sorted, inverse(move.Order, 0)
		}
	case rangeRestored:
		s.kind = lost
	default:
		return false
	}
	r.steps = append(r.steps, s)
	return s.kind != cut || move.To != nil
}

// shiftOf reads what movedLines reported.
func shiftOf(kind string, from, to box) shift {
	lines := shift{sheet: from.sheet, columns: kind == columnsInserted || kind == columnsDeleted}
	first, last := lines.ends(&from.area)
	arrival, _ := lines.ends(&to.area)
	lines.index, lines.count = *first, *last-*first+1
	switch {
	case kind == rowsDeleted || kind == columnsDeleted:
		lines.count = -lines.count
	case to.sheet != nil:
		lines.count = *arrival - *first
	}
	return lines
}
