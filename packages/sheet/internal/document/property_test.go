package document

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/recalc"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

var histories = flag.Int("histories", 30, "how many random histories each property is tried on")

const batchesInHistory = 80

// withKeptValues has cells that only an import can make.
const withKeptValues = `{"format":"crafthost-sheet","version":1,"settings":{"locale":"en-US","time_zone":"UTC"},"sheets":[{"name":"Sheet1","cells":[
	{"at":"B","values":[[62,7],[65,8]],"formulas":[[62,62,"=LATER(A61)"],[65,65,"=[1]Far!A1"]],"spills":[[62,1,2,"dynamic"]],"flags":[[62,62,"kept"],[65,65,"kept"]]},
	{"at":"C","values":[[62,9]],"flags":[[62,62,"uncertain"]]}]}]}`

// eachBatch makes random histories. Step applies each batch, or lets it be refused.
func eachBatch(t *testing.T, calm bool, step func(w *tester, batch []string)) {
	for seed := range *histories {
		g, w := generator{rand.New(rand.NewPCG(uint64(seed), 0)), calm}, opened(t, nil)
		if !calm && seed%2 == 0 {
			w = opened(t, []byte(withKeptValues))
		}
		w.do(`sheet.add "name":"Other"`)
		for range batchesInHistory {
			before, batch := w.snapshot(), g.batch()
			w.moment = abi.Moment{Time: w.moment.Time + g.Int64N(1e8), Seed: g.Int64N(1 << 53)}
			func() {
				finished := false
				defer func() {
					if !finished || t.Failed() {
						t.Logf("in history %d, after %q on\n%s", seed, batch, before)
					}
				}()
				step(w, batch)
				finished = true
			}()
			if t.Failed() {
				return
			}
		}
	}
}

func bookOf(w *tester) *book.Book { return w.doc.(*workbook).book }

func TestIncrementalEqualsFullRecalculation(t *testing.T) {
	eachBatch(t, true, func(w *tester, batch []string) {
		if _, err := w.try(batch...); err != nil {
			return
		}
		fresh := bookOf(opened(t, []byte(w.snapshot())))
		forgetResults(fresh)
		if _, err := recalc.New(fresh, w.moment).Import(); err != nil {
			t.Fatal(err)
		}
		for index, s := range bookOf(w).Sheets {
			for _, cells := range [...]*grid.Grid{s.Cells, fresh.Sheets[index].Cells} {
				for at := range cells.ByColumn(address.Everything) {
					got, want := s.Cells.Cell(at), fresh.Sheets[index].Cells.Cell(at)
					if !value.Same(got.Value, want.Value) || got.Role.Has(grid.Uncertain) != want.Role.Has(grid.Uncertain) {
						t.Fatalf("%s is %v %v, but from scratch %v %v", s.Address(at.Area()), got.Value, got.Role, want.Value, want.Role)
					}
				}
			}
		}
	})
}

// forgetResults leaves only what was entered.
func forgetResults(b *book.Book) {
	for _, s := range b.Sheets {
		var fixed []address.Area
		for at, cell := range s.Cells.ByColumn(address.Everything) {
			if cell.Role.Has(grid.Fixed) {
				fixed = append(fixed, cell.Role.Area(at))
			}
			if cell.Formula != nil || !cell.HasInput() {
				s.Cells.Put(at, grid.Cell{Formula: cell.Formula, Style: cell.Style})
			}
		}
		for _, area := range fixed {
			s.Cells.PutArray(area, true)
		}
	}
}

func TestRollbackRestoresTheExactBytes(t *testing.T) {
	eachBatch(t, false, func(w *tester, batch []string) {
		before := w.snapshot()
		first, err := w.try(batch...)
		after, wrote := w.snapshot(), !first.Empty()
		if err == nil {
			w.doc.Rollback()
		}
		if got := w.snapshot(); got != before {
			t.Fatalf("the rollback left\n%s", got)
		}
		if err != nil {
			return
		}
		second := w.do(batch...)
		if w.snapshot() != after {
			t.Fatalf("after the rollback the batch gave\n%s\nnot\n%s", w.snapshot(), after)
		}
		if !sameEffects(second, first) {
			t.Fatalf("after the rollback the batch reported\n%s\nnot\n%s", effects(second), effects(first))
		}
		if !wrote && after != before {
			t.Fatalf("nothing was reported, but the result is\n%s", after)
		}
	})
}

func effects(applied abi.Applied) string {
	applied.Size, applied.Written = 0, append([]abi.Region{}, applied.Written...)
	return encoded(applied)
}

// sameEffects compares the changed cells as sets, because their regions overlap and follow the order of recalculation.
func sameEffects(a, b abi.Applied) bool {
	covers := func(regions, others []abi.Region) bool {
		return !slices.ContainsFunc(others, func(other abi.Region) bool { return !other.Within(regions) })
	}
	sameCells := covers(a.Changed, b.Changed) && covers(b.Changed, a.Changed)
	a.Changed, b.Changed = nil, nil
	return sameCells && effects(a) == effects(b)
}

func TestReplayEqualsTheLiveState(t *testing.T) {
	eachBatch(t, false, func(live *tester, batch []string) {
		replayed := opened(t, []byte(live.snapshot()))
		replayed.moment = live.moment
		live.ask(`viewport "range":"A55:H75"`)
		want, wantErr := live.try(batch...)
		got, gotErr := replayed.try(batch...)
		if (gotErr == nil) != (wantErr == nil) || !sameEffects(got, want) || replayed.snapshot() != live.snapshot() {
			t.Fatalf("the replay gave %v %s\n%s\nbut live it was %v %s\n%s", gotErr, effects(got), replayed.snapshot(), wantErr, effects(want), live.snapshot())
		}
	})
}

// TestReportsCoverEveryChangedCell follows each cell through the reported moves, and compares it with what lies there.
func TestReportsCoverEveryChangedCell(t *testing.T) {
	eachBatch(t, false, func(w *tester, batch []string) {
		before := bookOf(opened(t, []byte(w.snapshot())))
		applied, _ := w.try(batch...)
		for _, old := range before.Sheets {
			for from := range (address.Area{Top: 50, Bottom: 80, Right: 12}).Cells() {
				carried := abi.Carry([]abi.Region{cellRegion(old.Name, from)}, applied.Moves)
				if len(carried) == 0 {
					continue
				}
				s, at := bookOf(w).Sheet(carried[0].Scope), firstCell(carried[0])
				was, is := old.Cells.Cell(from), s.Cells.Cell(at)
				followed := len(applied.Moves) > 0 && was.Formula != nil && is.Formula != nil
				// A row's or column's style stays behind in a sort.
				restyled := len(applied.Moves) == 0 && *before.Style(old, from, was.Style) != *bookOf(w).Style(s, at, is.Style)
				edited := !followed && !was.SameInput(&is) || restyled
				recalculated := !value.Same(was.Value, is.Value)
				if !reports(applied.Written, s, at) && (edited || recalculated && !reports(applied.Changed, s, at)) {
					t.Fatalf("%s changed, but the report is %s", s.Address(at.Area()), effects(applied))
				}
			}
		}
	})
}

func cellRegion(sheet string, at address.Cell) abi.Region {
	return abi.Region{Scope: sheet, Box: new(request.Box(at.Area()))}
}

func firstCell(region abi.Region) address.Cell {
	return address.Cell{Row: int(region.Box[0]) - 1, Column: int(region.Box[1]) - 1}
}

func reports(regions []abi.Region, s *book.Sheet, at address.Cell) bool {
	return slices.ContainsFunc(regions, cellRegion(s.Name, at).Meets)
}
