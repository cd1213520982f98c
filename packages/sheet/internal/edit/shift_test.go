package edit

import (
	"math/rand/v2"
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

func TestSteadyRowsGetTheSameReferences(t *testing.T) {
	random, sheet, compared := rand.New(rand.NewPCG(1, 2)), &book.Sheet{}, 0
	nearAnEdge := func() int { return (random.IntN(40) - 20) & (address.MaxRows - 1) }
	for range 50_000 {
		lines := &shift{sheet: sheet, index: nearAnEdge()}
		lines.count = min(1+random.IntN(4), address.MaxRows-lines.index) * (2*random.IntN(2) - 1)
		at := address.Cell{Row: nearAnEdge()}
		end := func() formula.Coordinate {
			return formula.Coordinate{Absolute: random.IntN(2) == 0}.To(nearAnEdge(), at.Row)
		}
		f := &formula.Formula{Refs: []formula.Ref{{Shape: formula.Range, Top: end(), Bottom: end()}}}
		resultAt := func(from address.Cell) (formula.Ref, bool) {
			to, kept := lines.cell(from)
			return lines.ref(f.Refs[0], &site{sheet: sheet, destination: sheet, from: from, to: to}), kept
		}
		want, kept := resultAt(at)
		steady := lines.steady(f, at.Row)
		for _, below := range []int{1, 2, steady / 2, steady - 1, steady} {
			if !kept || below < 1 || below > steady {
				continue
			}
			if got, _ := resultAt(at.Offset(below, 0)); got != want {
				t.Fatalf("%+v makes %+v in %s into %+v, but %d rows below into %+v", *lines, f.Refs[0], at, want, below, got)
			}
			compared++
		}
	}
	if compared < 50_000 {
		t.Errorf("only %d rows were steady", compared)
	}
}
