// Package ordering finds the order that a sort gives to rows, both to carry it out and to undo it.
package ordering

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

const maxKeys = 64

// Sort is what a range.sort command asks for.
type Sort struct {
	// Area is the range without its header, and without the empty rows at the sheet's end once Trim has been called.
	Area address.Area
	keys []key
}

type key struct {
	column     int
	descending bool
	cells      *grid.Column
}

// Read reads the fields range, keys and header.
func Read(fields request.Fields) *Sort {
	s := &Sort{Area: fields.Area("range")}
	for _, args := range fields.Objects("keys") {
		each := request.Fields{Args: args}
		s.keys = append(s.keys, key{column: each.Column("column"), descending: each.Flag("descending")})
	}
	if fields.Flag("header") {
		s.Area.Top++
	}
	return s
}

// Check refuses keys that do not suit the range.
func (s *Sort) Check() error {
	if len(s.keys) == 0 || len(s.keys) > maxKeys {
		return fmt.Errorf("a sort needs from 1 to %d keys", maxKeys)
	}
	if slices.ContainsFunc(s.keys, func(k key) bool { return k.column < s.Area.Left || k.column > s.Area.Right }) {
		return errors.New("each key's column must be in the range")
	}
	return nil
}

// Trim ends the area at the sheet's last row, and reports whether there are rows to sort.
func (s *Sort) Trim(sheet *book.Sheet) bool {
	rows, _ := sheet.Cells.Extent()
	s.Area.Bottom = min(s.Area.Bottom, rows-1)
	return s.Area.Rows() > 1
}

// Order returns, for each row of the area, the row that comes there. Rows that a filter hides stay where they are.
func (s *Sort) Order(sheet *book.Sheet) []int {
	places, order := make([]int, 0, s.Area.Rows()), make([]int, s.Area.Rows())
	for i := range order {
		order[i] = s.Area.Top + i
	}
	for _, part := range sheet.Unfiltered(s.Area) {
		for row := part.Top; row <= part.Bottom; row++ {
			places = append(places, row)
		}
	}
	for i := range s.keys {
		s.keys[i].cells = sheet.Cells.Column(s.keys[i].column)
	}
	for i, row := range s.sorted(places) {
		order[places[i]-s.Area.Top] = row
	}
	return order
}

// rowBits is the room for a row below its rank.
const rowBits = 20

// sorted first orders rows by a rank that their first key has, and then compares only those whose ranks are close.
func (s *Sort) sorted(rows []int) []int {
	ranked := make([]uint64, len(rows))
	for i, row := range rows {
		ranked[i] = s.keys[0].rank(row)<<rowBits | uint64(row)
	}
	ranked = byRank(ranked)
	order, start := make([]int, len(rows)), 0
	for i, each := range ranked {
		order[i] = int(each % (1 << rowBits))
		if end := i + 1; end == len(ranked) || ranked[end]>>rowBits > each>>rowBits+1 {
			if end-start > 1 {
				slices.SortFunc(order[start:end], s.compare)
			}
			start = end
		}
	}
	return order
}

// byRank is a stable radix sort.
func byRank(ranked []uint64) []uint64 {
	const digitBits, digits = 11, 1 << 11
	var varying uint64
	for _, each := range ranked {
		varying |= each ^ ranked[0]
	}
	spare := make([]uint64, len(ranked))
	for shift := rowBits; shift < rowBits+value.RankBits; shift += digitBits {
		if varying>>shift%digits == 0 {
			continue
		}
		var places [digits + 1]int32
		for _, each := range ranked {
			places[each>>shift%digits+1]++
		}
		for digit := range digits {
			places[digit+1] += places[digit]
		}
		for _, each := range ranked {
			place := &places[each>>shift%digits]
			spare[*place] = each
			*place++
		}
		ranked, spare = spare, ranked
	}
	return ranked
}

func (s *Sort) compare(a, b int) int {
	for i := range s.keys {
		k := &s.keys[i]
		if result := k.compare(k.cells.Value(a), k.cells.Value(b)); result != 0 {
			return result
		}
	}
	return a - b
}

func (k *key) rank(row int) uint64 {
	const last = 1<<value.RankBits - 1
	switch v := k.cells.Value(row); {
	case v.IsBlank():
		return last
	case k.descending:
		return last - value.Rank(v)
	default:
		return value.Rank(v)
	}
}

// compare puts blanks last in either direction, and leaves errors in their order.
func (k *key) compare(a, b value.Value) int {
	switch {
	case value.Same(a, b), a.IsError() && b.IsError():
		return 0
	case a.IsBlank():
		return 1
	case b.IsBlank():
		return -1
	case k.descending:
		return value.Compare(b, a)
	}
	return value.Compare(a, b)
}
