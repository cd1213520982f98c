package main

import "github.com/crafthost/crafthost/abi"

// A card is a scope, named by its id. Its title and its place are two boxes in it, so one person can
// rename a card while another moves it.
func wholeCard(id string) abi.Region { return abi.Region{Scope: id} }
func titleOf(id string) abi.Region   { return abi.Region{Scope: id, Box: &abi.Box{0, 0, 0, 0}} }
func placeOf(id string) abi.Region   { return abi.Region{Scope: id, Box: &abi.Box{1, 0, 1, 0}} }

// A column is a scope too, with a row for each position. Its rows are never written: they only move.
const (
	columnPrefix = "column:"
	bottom       = 1 << 30
)

func positions(column string, first, last int) abi.Region {
	return abi.Region{Scope: columnPrefix + column, Box: &abi.Box{int32(first), 0, int32(last), 0}}
}

// carry returns where a position is after some moves: above the same card or, once that has left, above the next.
func carry(column string, position int, moves []abi.Move) int {
	for _, move := range moves {
		rest := move.Carry([]abi.Region{positions(column, position, bottom)})
		position = int(rest[0].Box[0])
	}
	return min(position, maxCards)
}
