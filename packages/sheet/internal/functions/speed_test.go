package functions_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/recalc"
	"github.com/crafthost/crafthost/packages/sheet/internal/sheettest"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// tableOfRecords returns a workbook with a key in A, a category in B and an amount in C, and a formula filled down from E1.
func tableOfRecords(t testing.TB, records int, text string, formulas int) *book.Book {
	t.Helper()
	b := sheettest.Book(t, nil)
	cells, random := b.Sheets[0].Cells, rand.New(rand.NewPCG(1, 2))
	for row := range records {
		key, category := "Key "+strconv.Itoa(row*7919%records), "Kind "+strconv.Itoa(random.IntN(200))
		for column, v := range []value.Value{value.Text(key), value.Text(category), value.Number(random.Float64() * 1000)} {
			cells.Put(address.Cell{Row: row, Column: column}, grid.Cell{Value: v})
		}
	}
	f, err := calc.Syntax.Parse(text, address.Cell{Column: 4})
	if err != nil {
		t.Fatal(err)
	}
	for row := range formulas {
		cells.Put(address.Cell{Row: row, Column: 4}, grid.Cell{Formula: f})
	}
	return b
}

func BenchmarkOver20000Records(b *testing.B) {
	for _, test := range []struct {
		name, formula string
		count         int
	}{
		{"exact lookup", "VLOOKUP(A1,$A$1:$C$20000,3,FALSE)", 10000},
		{"nearest lookup", "XLOOKUP(C1+0.5,C:C,A:A,,-1)", 10000},
		{"sorted lookup", "MATCH(A1,A:A)", 10000},
		{"equal", "SUMIFS(C:C,B:B,B1)", 1000},
		{"equal and bound", `SUMIFS(C:C,B:B,B1,C:C,">500")`, 1000},
		{"between", `SUMIFS(C:C,C:C,">="&C1,C:C,"<"&C1+30)`, 1000},
		{"wildcard", `COUNTIF(B:B,B1&"*")`, 100},
		{"rank", `COUNTIF(C:C,">"&C1)`, 10000},
		{"running count", "COUNTIF(B$1:B1,B1)", 10000},
		{"match in array", "SUM(XMATCH(A1:A20000,UNIQUE(A1:A20000)))", 1},
		{"sort", "ROWS(SORT(A1:C20000))", 1},
		{"filter", "ROWS(FILTER(A:C,B:B=B1))", 10},
		{"group", "ROWS(GROUPBY(B1:B20000,C1:C20000,SUM))", 1},
		{"text", `LEFT(TEXT(C1,"#,##0.00")&UPPER(A1),LEN(B1))`, 10000},
	} {
		b.Run(test.name, func(b *testing.B) {
			workbook := tableOfRecords(b, 20000, test.formula, test.count)
			for b.Loop() {
				if _, err := recalc.New(workbook, sheettest.Moment).Import(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
