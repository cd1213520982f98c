package ordering

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

func TestRanksLeaveTheOrderOfPlainComparison(t *testing.T) {
	random, tenth := rand.New(rand.NewPCG(1, 2)), 0.1
	numbers := []float64{0, 1, 1 - 0x1p-53, 1 + 0x1p-52, 1 + 1e-12, 0.3, tenth + 0.2, 5e-324, 1e300, 1 << 40, 1<<40 + 1}
	letters := []rune("aAáÁbzZß09 _~!{ωЯ日")
	anyValue := func() value.Value {
		switch random.IntN(5) {
		case 0:
			return []value.Value{{}, value.Bool(true), value.Bool(false), value.ErrNA.Value(), value.ErrDiv0.Value()}[random.IntN(5)]
		case 1, 2:
			return value.Number(numbers[random.IntN(len(numbers))] * float64(random.IntN(5)-2))
		}
		text := []rune("common")[:random.IntN(2)*random.IntN(7)]
		for range random.IntN(4) {
			text = append(text, letters[random.IntN(len(letters))])
		}
		return value.Text(string(text))
	}
	for range 200 {
		cells, rows := grid.New(&grid.Journal{}), make([]int, 300)
		for row := range rows {
			rows[row] = row
			cells.Put(address.Cell{Row: row}, grid.Cell{Value: anyValue()})
			cells.Put(address.Cell{Row: row, Column: 1}, grid.Cell{Value: anyValue()})
		}
		s := &Sort{keys: []key{{descending: random.IntN(2) == 0, cells: cells.Column(0)}, {cells: cells.Column(1)}}}
		if got, want := s.sorted(rows), slices.SortedFunc(slices.Values(rows), s.compare); !slices.Equal(got, want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	}
}
