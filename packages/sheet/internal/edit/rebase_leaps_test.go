package edit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
)

func TestLeapsLeadWhereTheirStepsDo(t *testing.T) {
	random, sheets := rand.New(rand.NewPCG(1, 2)), []*book.Sheet{{Name: "One"}, {Name: "Two"}}
	anyBox := func(rows, columns int) box {
		first := address.Cell{Row: random.IntN(900), Column: random.IntN(90)}
		return box{sheets[random.IntN(2)], address.Sized(first, rows, columns)}
	}
	anyStep := func(rare int) step {
		switch b := anyBox(3, 2); random.IntN(rare) {
		case 0:
			return step{kind: cut, box: b, to: anyBox(3, 2)}
		case 1:
			return step{kind: sorted, box: b, places: []int32{2, 0, 1}, wholeRows: true}
		case 2, 3, 4:
			return shiftStep(shift{sheet: b.sheet, columns: true, index: b.area.Left, count: 2*random.IntN(2) - 1})
		default:
			return shiftStep(shift{sheet: b.sheet, index: b.area.Top, count: []int{1, 2, -1}[random.IntN(3)]})
		}
	}
	for round := range 6 {
		leaping, plodding := &rebasing{}, &rebasing{}
		for range 700 {
			leaping.steps = append(leaping.steps, anyStep(10+60*round))
		}
		plodding.steps, plodding.walks = leaping.steps, walksBeforeLeaps
		for range 200 {
			b := anyBox(1+random.IntN(2)*random.IntN(40), 1+random.IntN(2))
			switch random.IntN(10) {
			case 0:
				b.area.Top, b.area.Bottom = 0, address.MaxRows-1
			case 1:
				b.area.Left, b.area.Right = 0, address.MaxColumns-1
			}
			got, gotErr := leaping.spanned(b)
			want, wantErr := plodding.spanned(b)
			if got != want || (gotErr == nil) != (wantErr == nil) {
				t.Fatalf("the range %v leaps to %v (%v), not %v (%v)", b.area, got.area, gotErr, want.area, wantErr)
			}
			for _, how := range []precision{exactly, asSet} {
				got, want := leaping.followWhile(b, how, staysWithItsRow), plodding.followWhile(b, how, staysWithItsRow)
				if !slices.Equal(got.pieces, want.pieces) || got.loss != want.loss || got.split != want.split {
					t.Fatalf("the cells %v leap to %v, not %v", b.area, got, want)
				}
			}
		}
		if len(leaping.leaps) < 3 || plodding.leaps != nil {
			t.Fatalf("there were %d and %d levels of leaps", len(leaping.leaps), len(plodding.leaps))
		}
	}
}
