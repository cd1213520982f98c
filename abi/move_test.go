package abi_test

import (
	_ "embed"
	"encoding/json"
	"flag"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/crafthost/crafthost/abi"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func area(scope string, top, left, bottom, right int32) abi.Region {
	return abi.Region{Scope: scope, Box: &abi.Box{top, left, bottom, right}}
}

// The bridge's carry.js is tested against the same cases.
//
//go:embed testdata/carry.json
var carryCases []byte

func TestCarry(t *testing.T) {
	var cases []struct {
		Name    string
		Moves   []abi.Move
		Region  abi.Region
		Carried []abi.Region
	}
	if err := json.Unmarshal(carryCases, &cases); err != nil {
		t.Fatal(err)
	}
	for _, test := range cases {
		if got := abi.Carry([]abi.Region{test.Region}, test.Moves); !reflect.DeepEqual(got, test.Carried) {
			t.Errorf("%s: got %v, want %v", test.Name, got, test.Carried)
		}
	}
}

// A grid of labels is moved cell by cell. The carried region must then hold the labels that are left, and no other.
func TestCarryFollowsEveryCell(t *testing.T) {
	const size = 6
	box := func(t *rapid.T) abi.Region {
		top, left := rapid.Int32Range(0, size-1).Draw(t, "top"), rapid.Int32Range(0, size-1).Draw(t, "left")
		return area("a", top, left, rapid.Int32Range(top, size-1).Draw(t, "bottom"), rapid.Int32Range(left, size-1).Draw(t, "right"))
	}
	rapid.Check(t, func(t *rapid.T) {
		region, move := box(t), abi.Move{From: box(t)}
		from := move.From.Box
		var rows []int32
		for row := range from[2] - from[0] + 1 {
			rows = append(rows, row)
		}
		switch rapid.IntRange(0, 2).Draw(t, "form") {
		case 0:
			down, right := rapid.Int32Range(-size, size).Draw(t, "down"), rapid.Int32Range(-size, size).Draw(t, "across")
			move.To = new(area("a", from[0]+down, from[1]+right, from[2]+down, from[3]+right))
		case 1:
			move.Order = rapid.Permutation(rows).Draw(t, "order")
		}
		if !move.Valid() {
			t.Fatal("the move is not valid")
		}
		carried := move.Carry([]abi.Region{region})
		for row := int32(-size); row < 2*size; row++ {
			for column := int32(-size); column < 2*size; column++ {
				cell := area("a", row, column, row, column)
				source := cell
				switch {
				case move.To != nil && cell.Meets(*move.To):
					top, left := row-move.To.Box[0]+from[0], column-move.To.Box[1]+from[1]
					source = area("a", top, left, top, left)
				case move.Order != nil && cell.Meets(move.From):
					top := from[0] + move.Order[row-from[0]]
					source = area("a", top, column, top, column)
				case cell.Meets(move.From) && move.To != nil:
					continue // It was emptied, and may be taken in as a gap.
				case cell.Meets(move.From):
					source = area("gone", 0, 0, 0, 0)
				}
				if cell.Within(carried) != source.Meets(region) {
					t.Fatalf("cell %d, %d holds what was at %v, and the region is carried to %v", row, column, source.Box, carried)
				}
			}
		}
	})
}

func TestMalformedMoves(t *testing.T) {
	for name, move := range map[string]abi.Move{
		"boxes of two sizes":    {From: area("a", 0, 0, 1, 1), To: new(area("a", 0, 0, 2, 1))},
		"a box to a scope":      {From: area("a", 0, 0, 1, 1), To: &abi.Region{Scope: "b"}},
		"the document":          {From: abi.Region{}, To: &abi.Region{Scope: "b"}},
		"a row twice":           {From: area("a", 0, 0, 1, 1), Order: []int32{1, 1}},
		"a row out of range":    {From: area("a", 0, 0, 1, 1), Order: []int32{0, 2}},
		"too few rows":          {From: area("a", 0, 0, 1, 1), Order: []int32{0}},
		"an order of no box":    {From: abi.Region{Scope: "a"}, Order: []int32{0}},
		"an order and a target": {From: area("a", 0, 0, 0, 0), To: new(area("a", 1, 1, 1, 1)), Order: []int32{0}},
	} {
		if move.Valid() {
			t.Errorf("%s is valid", name)
		}
	}
}
