package edit

import (
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// writes is where others have written.
type writes struct {
	list []write
	// indexes are made once the list has been searched often enough without a move in between.
	indexes  map[*book.Sheet]*writeIndex
	searches int
}

// write keeps in its scope and origin where it lies in the open workbook, whatever the batch itself moves.
type write struct {
	piece
	scope   string
	version int64
}

type writeIndex struct {
	address.Index
	writes []*write
}

const searchesBeforeIndex = 32

func (w *writes) carry(s *step) {
	var few [4]piece
	for i := range len(w.list) {
		if !s.touches(&w.list[i].box) {
			continue
		}
		each := w.list[i]
		pieces, _ := s.carry(few[:0], each.piece, roughly)
		w.list[i].piece = piece{} // on no sheet, unless something is left
		for j, p := range pieces {
			if j == 0 {
				w.list[i].piece = p
			} else {
				w.list = append(w.list, write{p, each.scope, each.version})
			}
		}
	}
	w.list = slices.DeleteFunc(w.list, func(each write) bool { return each.sheet == nil })
	w.changed()
}

func (w *writes) changed() { w.indexes, w.searches = nil, 0 }

// latestIn returns the last write that meets a box, or nil.
func (w *writes) latestIn(b box) (latest *write) {
	consider := func(each *write) {
		if latest == nil || each.version > latest.version {
			latest = each
		}
	}
	w.searches++
	if w.searches < searchesBeforeIndex {
		for i := range w.list {
			if w.list[i].overlaps(b) {
				consider(&w.list[i])
			}
		}
		return latest
	}
	index := w.indexOf(b.sheet)
	for position := range index.Overlapping(b.area) {
		consider(index.writes[position])
	}
	return latest
}

func (w *writes) indexOf(s *book.Sheet) *writeIndex {
	if index := w.indexes[s]; index != nil {
		return index
	}
	index := &writeIndex{}
	var areas []address.Area
	for i := range w.list {
		if w.list[i].sheet == s {
			areas, index.writes = append(areas, w.list[i].area), append(index.writes, &w.list[i])
		}
	}
	index.Index = address.NewIndex(areas)
	if w.indexes == nil {
		w.indexes = map[*book.Sheet]*writeIndex{}
	}
	w.indexes[s] = index
	return index
}

// unwritten clashes if others have written in any of some boxes.
func (n *news) unwritten(boxes ...box) error {
	for _, b := range boxes {
		if w := n.written.latestIn(b); w != nil {
			shared, _ := w.area.Intersect(b.area)
			area := address.Sized(w.part(shared).origin, shared.Rows(), shared.Columns())
			return &clash{Version: w.version, Region: &abi.Region{Scope: w.scope, Box: new(request.Box(area))}}
		}
	}
	return nil
}

func (n *news) scopesUnwritten(scopes ...string) error {
	for _, scope := range scopes {
		if version := n.scopeWrittenAt[scope]; version != 0 {
			return &clash{Version: version, Region: &abi.Region{Scope: scope}}
		}
	}
	return nil
}

// readsAlike clashes if typed text may now stand for another value.
func (n *news) readsAlike() error {
	if version := n.scopeWrittenAt[""]; version != 0 {
		return clashAt(version, abi.Region{Scope: settingsScope},
			"the workbook's locale, date system or precision was changed")
	}
	return nil
}
