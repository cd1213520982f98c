package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// maxChangedBoxes is how many boxes of a sheet are reported as changed before one covers them all.
const maxChangedBoxes = 16

// maxNamesUsed is how many names a batch is said to use before it counts as aimed at the whole workbook.
const maxNamesUsed = 1000

// heading is the row or column, in a reported area, that stands for the layout of columns or rows.
const heading = -1

// report is what a batch has moved, written and used so far. Its boxes follow their content through later moves.
type report struct {
	moves                  []abi.Move
	orderedRows, moveBytes int

	boxes []box
	// sheets and scopes are written whole. The scopes lie on no sheet.
	sheets     []*book.Sheet
	scopes     []string
	everything bool
	uses       []string
	// outdated is the sheets, or with "" the workbook, where only a rebase can merge another's older batch.
	outdated  []string
	namesUsed map[string]bool
	// latestEntered saves a search for the names in each filled copy of a formula.
	latestEntered *formula.Formula
	// aims and aimedWhole are what commands set without changing it.
	aims       []box
	aimedWhole []abi.Region
	// results covers the calculated values that the journal cannot compare, since they moved.
	results []box
	// ruled is where validations were set, and emptied the sheets that sheet.restore cleared whole.
	ruled   []box
	emptied []*book.Sheet
	growths []growth
	// recalculated says that recalculation was the batch's purpose, so that what it changes counts as written.
	recalculated   bool
	headersWritten bool
	// replaced counts the cells that text.replace changed, if the batch has one.
	replaced    int
	hasReplaced bool

	// These are kept from batch to batch, so that a small edit allocates nothing.
	changed []box
	regions []abi.Region
	corners []abi.Box
}

func (r *report) resetReport() {
	// Field by field is quicker in a guest than replacing the whole.
	r.boxes, r.uses, r.aims, r.regions, r.corners = r.boxes[:0], r.uses[:0], r.aims[:0], r.regions[:0], r.corners[:0]
	r.moves, r.sheets, r.scopes, r.outdated = nil, r.sheets[:0], r.scopes[:0], r.outdated[:0]
	r.aimedWhole, r.results, r.ruled, r.emptied, r.growths = nil, r.results[:0], nil, nil, nil
	r.namesUsed, r.latestEntered, r.orderedRows, r.moveBytes = nil, nil, 0, 0
	r.everything, r.recalculated, r.headersWritten = false, false, false
	r.replaced, r.hasReplaced = 0, false
}

type box struct {
	sheet *book.Sheet
	area  address.Area
}

func (r *report) use(name string) {
	if !slices.Contains(r.uses, name) {
		r.uses = append(r.uses, name)
	}
}

func (e *Editor) useSheetsOf(formulas ...*formula.Formula) {
	for _, f := range formulas {
		for i := 0; f != nil && i < len(f.Refs); i++ {
			if ref := &f.Refs[i]; ref.Sheet != "" && ref.Book == "" {
				first, last := e.book.SheetIndex(ref.Sheet), e.book.SheetIndex(cmp.Or(ref.LastSheet, ref.Sheet))
				for index := max(min(first, last), 0); index <= max(first, last); index++ {
					e.use(e.book.Sheets[index].Name)
				}
			}
		}
	}
}

// useSheetsReadBy notes the sheets that some cells' formulas refer to, since a move there changes what copies mean.
func (e *Editor) useSheetsReadBy(s sheet, area address.Area) {
	for column := range s.Cells.Columns(area.Left, area.Right) {
		for run := range column.Runs(area.Top, area.Bottom) {
			e.useSheetsOf(run.Formula)
		}
	}
}

// useWordsOf notes the names and tables that a formula mentions, since renaming one changes what it means.
func (e *Editor) useWordsOf(f *formula.Formula) {
	f.Root.Any(func(n *formula.Node) bool {
		word := wordOf(n)
		if word == "" || e.namesUsed[word] {
			return false
		}
		if e.namesUsed == nil {
			e.namesUsed = map[string]bool{}
		}
		e.namesUsed[word] = true
		table, index := e.book.Table(word)
		switch {
		case table != nil:
			e.use(e.book.Sheets[index].Name)
		case len(e.namesUsed) <= maxNamesUsed:
			e.use(nameScopeOf(word))
		default:
			e.aimedAt("")
		}
		return false
	})
}

// wordOf returns the defined name or table that a node may mention, or "".
func wordOf(n *formula.Node) string {
	switch {
	case n.Kind == formula.TableRef:
		return n.Table.Name
	case n.Kind == formula.Name, n.Kind == formula.Call && calc.Lookup(n.Text) == nil:
		return n.Text
	}
	return ""
}

// wrote records a box, and joins it to those before it while they form a rectangle.
func (r *report) wrote(s *book.Sheet, area address.Area) {
	for i := range s.Tables {
		table := &s.Tables[i]
		r.headersWritten = r.headersWritten || table.Header && table.Area.Overlaps(area) && area.Top <= table.Area.Top
	}
	r.boxes = joined(r.boxes, s, area)
}

// aimed records an area that a command has set, unless the command's own last box covers it.
func (r *report) aimed(s *book.Sheet, areas ...address.Area) {
	for _, area := range areas {
		last := len(r.boxes) - 1
		if last < 0 || r.boxes[last].sheet != s || !r.boxes[last].area.Covers(area) {
			r.aims = joined(r.aims, s, area)
		}
	}
}

// aimedAt records a scope that a command found as it should be.
func (r *report) aimedAt(scope string) {
	if !slices.Contains(r.aimedWhole, abi.Region{Scope: scope}) {
		r.aimedWhole = append(r.aimedWhole, abi.Region{Scope: scope})
	}
}

func joined(boxes []box, s *book.Sheet, area address.Area) []box {
	for len(boxes) > 0 {
		last := boxes[len(boxes)-1]
		hull := last.area.Hull(area)
		joins := hull == last.area || hull.Size() == last.area.Size()+area.Size() && !last.area.Overlaps(area)
		if last.sheet != s || !joins {
			break
		}
		area, boxes = hull, boxes[:len(boxes)-1]
	}
	return append(boxes, box{s, area})
}

// settingsBox stands for a sheet as a whole, apart from its cells.
var settingsBox = address.Cell{Row: heading, Column: heading}.Area()

// allOfSheet is a sheet's cells with their headings.
var allOfSheet = address.Everything.Hull(settingsBox)

// wroteSettings records a change to a sheet as a whole that leaves its cells alone.
func (r *report) wroteSettings(s *book.Sheet) { r.wrote(s, settingsBox) }

// wroteSheet records that all of a sheet is new.
func (r *report) wroteSheet(s *book.Sheet) {
	if !slices.Contains(r.sheets, s) {
		r.sheets = append(r.sheets, s)
	}
}

// wroteScope records a change to something that lies on no sheet.
func (r *report) wroteScope(scope string) { r.scopes = append(r.scopes, scope) }

func (r *report) outdate(scope string) {
	if !slices.Contains(r.outdated, scope) {
		r.outdated = append(r.outdated, scope)
	}
}

// asPartOfMove does work whose writes a move already accounts for.
func (r *report) asPartOfMove(work func()) {
	boxes, aims := r.boxes, r.aims
	r.boxes, r.aims = nil, nil
	work()
	r.boxes, r.aims = boxes, aims
}

func (e *Editor) applied() abi.Applied {
	if len(e.scopes) > 1 {
		e.scopes = slices.Compact(slices.Sorted(slices.Values(e.scopes)))
	}
	if e.everything || len(e.scopes) > abi.MaxRegions-book.MaxSheets {
		return abi.Applied{Moves: e.reportedMoves(), Written: []abi.Region{{}}, Uses: e.uses}
	}
	for _, s := range e.sheets {
		e.regions = append(e.regions, abi.Region{Scope: s.Name})
	}
	for _, scope := range e.scopes {
		e.regions = append(e.regions, abi.Region{Scope: scope})
	}
	if len(e.regions)+len(e.boxes) > abi.MaxRegions {
		e.boxes = covering(e.boxes)
	}
	e.addRegions(e.boxes)
	written := len(e.regions)
	if e.addRegions(e.changedBoxes()); e.recalculated {
		written = len(e.regions)
	}
	if written > 0 && len(e.uses) == 1 && e.uses[0] == e.regions[0].Scope {
		e.uses = e.uses[:0] // Writing there says as much.
	}
	changed := len(e.regions)
	if len(e.aimedWhole)+len(e.aims) > abi.MaxRegions {
		e.aims = covering(e.aims)
	}
	e.regions = append(e.regions, e.aimedWhole...)
	e.addRegions(e.aims)
	return abi.Applied{
		Moves:    e.reportedMoves(),
		Written:  e.regions[:written:written],
		Changed:  e.regions[written:changed:changed],
		Aimed:    e.regions[changed:],
		Uses:     e.uses,
		Outdates: e.outdated,
	}
}

func (r *report) addRegions(boxes []box) {
	for i := range boxes {
		if s := boxes[i].sheet; !slices.Contains(r.sheets, s) {
			r.corners = append(r.corners, request.Box(boxes[i].area))
			r.regions = append(r.regions, abi.Region{Scope: s.Name, Box: &r.corners[len(r.corners)-1]})
		}
	}
}

// covering returns one box for each sheet.
func covering(boxes []box) (hulls []box) {
	for _, b := range boxes {
		if index := slices.IndexFunc(hulls, func(hull box) bool { return hull.sheet == b.sheet }); index >= 0 {
			hulls[index].area = hulls[index].area.Hull(b.area)
		} else {
			hulls = append(hulls, b)
		}
	}
	return hulls
}

// changedBoxes covers the results that differ from those at Begin: a box for each column, joined where they touch.
func (e *Editor) changedBoxes() []box {
	spans, boxes := e.book.Journal.Changes(), e.changed[:0]
	for _, s := range e.book.Sheets {
		start := len(boxes)
		boxes = appendChanges(boxes, s, spans)
		for _, moved := range e.results {
			if moved.sheet == s {
				boxes = append(boxes, moved)
			}
		}
		boxes = append(boxes[:start], joinColumns(boxes[start:])...)
	}
	e.changed = boxes
	return boxes
}

func appendChanges(boxes []box, s *book.Sheet, spans []grid.Change) []box {
	for _, change := range spans {
		if column := change.Column; column.Grid() == s.Cells {
			area := address.Area{Top: change.Top, Left: column.Index, Bottom: change.End - 1, Right: column.Index}
			boxes = append(boxes, box{s, area})
		}
	}
	return boxes
}

func joinColumns(boxes []box) []box {
	slices.SortFunc(boxes, func(a, b box) int { return a.area.Left - b.area.Left })
	runs := boxes[:0]
	for _, next := range boxes {
		last := len(runs) - 1
		if last >= 0 && runs[last].area.Overlaps(next.area.Offset(0, -1)) {
			runs[last].area = runs[last].area.Hull(next.area)
		} else {
			runs = append(runs, next)
		}
	}
	if len(runs) > maxChangedBoxes {
		return covering(runs)
	}
	return runs
}
