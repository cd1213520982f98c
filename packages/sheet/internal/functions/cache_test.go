package functions_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/recalc"
	"github.com/crafthost/crafthost/packages/sheet/internal/sheettest"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// A formula filled down is answered from indexes, while one evaluated alone scans. Both must agree to the last bit.
func TestIndexesAgreeWithScans(t *testing.T) {
	const rows = 120
	random := rand.New(rand.NewPCG(3, 4))
	choices := []string{"1", "2", "2.5", "0", "-7", `"2"`, `"a"`, `"A"`, `"é"`, `"É"`, `"a*"`, `""`, "TRUE", `"true"`, "#N/A", `"50%"`, "0.5"}
	cells := sheettest.Cells{}
	for row := 1; row <= rows; row++ {
		for _, column := range []string{"A", "B"} {
			if choice := random.IntN(len(choices) + 2); choice < len(choices) {
				cells[column+strconv.Itoa(row)] = choices[choice]
			}
		}
		cells["C"+strconv.Itoa(row)] = strconv.FormatFloat(random.Float64(), 'f', -1, 64)
	}
	for _, text := range []string{
		"MATCH(B1,A:A,0)", "MATCH(B1,A1:A50,0)", "XMATCH(B1,A$20:A$200,0,-1)", "XMATCH(C1*3,A:A,-1)", "XMATCH(B1,A$5:A$40,1,-1)", "COUNTIF(A$1:A1,A1)",
		"SUMIFS(C:C,A:A,A1,B:B,B1)", `SUMIFS(C1:C60,A1:A60,">="&C1,A1:A60,"<2.5",B1:B60,"<>a")`, `COUNTIFS(A:A,">"&B1,A:A,"<=2")`, `SUMIF(A$9:A$99,"<"&B1,C$1:C$91)`,
	} {
		b := sheettest.Book(t, cells)
		first := address.Cell{Column: 4}
		f, err := calc.Syntax.Parse(text, first)
		if err != nil {
			t.Fatal(err)
		}
		for row := range rows {
			b.Sheets[0].Cells.Put(first.Offset(row, 0), grid.Cell{Formula: f})
		}
		if _, err := recalc.New(b, sheettest.Moment).Import(); err != nil {
			t.Fatal(err)
		}
		for row := range rows {
			c, at := calc.NewContext(b, sheettest.Moment), first.Offset(row, 0)
			if scanned, _ := c.Evaluate(f, 0, at); !value.Same(scanned, b.Sheets[0].Cells.Value(at)) {
				t.Errorf("%s is %v from an index and %v from a scan", f.Text(at), b.Sheets[0].Cells.Value(at), scanned)
			}
		}
	}
}

func TestArraysAreIndexedLikeRanges(t *testing.T) {
	sheettest.Check(t, nil, []sheettest.Case{
		{"=SUM(XMATCH(SEQUENCE(100),SEQUENCE(100,,100,-1))*SEQUENCE(100))", "171700"},
		{"=SUM(MAP(SEQUENCE(20),LAMBDA(n,SUM(MATCH({50,51,52,53},SEQUENCE(60,,n),0)))))", "3360"},
	})
}
