package grid

import (
	"math/rand/v2"
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

func TestRememberedSumsEqualFreshOnes(t *testing.T) {
	random, journal := rand.New(rand.NewPCG(1, 2)), &Journal{}
	g := New(journal)
	journal.Begin()
	for step := range 100_000 {
		at := address.Cell{Row: random.IntN(100 + step/100)}
		switch roll := random.IntN(1000); {
		case roll < 10:
			journal.Rollback()
		case roll < 100:
			journal.Begin()
		case roll == 100:
			g.Put(at, Cell{Value: value.ErrNA.Value()})
		case roll < 400:
			g.Put(at, Cell{Value: value.Number(random.NormFloat64())})
		default:
			top, bottom := []int{0, 1, 63, 64, 200}[random.IntN(5)], at.Row+200
			got, gotFailure := g.Column(0).Sum(0, top, bottom)
			if want, failure := g.Column(0).sum(0, top, bottom); got != want || gotFailure != failure {
				t.Fatalf("rows %d to %d sum to %v %v, not %v %v", top, bottom, got, gotFailure, want, failure)
			}
		}
	}
}
