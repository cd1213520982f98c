package numeric_test

import (
	"testing"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/grid"
	"github.com/crafthost/crafthost/packages/sheet/internal/sheettest"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// BenchmarkFunctions compiles and evaluates each formula, with nothing cached, over 100,000 rows.
func BenchmarkFunctions(b *testing.B) {
	workbook := sheettest.Book(b, nil)
	for row := range 100_000 {
		for column, number := range []int{row * 7919 % 100_003, row % 97} {
			workbook.Sheets[0].Cells.Put(address.Cell{Row: row, Column: column}, grid.Cell{Value: value.Int(number)})
		}
	}
	for _, text := range []string{
		"SUM(A:A)", "SUM(A:B)", "COUNT(A:A)", "COUNTA(A:A)", "MAX(A:A)", "MAX(A:B)", "AVERAGE(A:A)", "STDEV(A:A)", "MEDIAN(A:A)",
		"MODE(A:A)", "SUMPRODUCT(A:A,B:B)", "SUBTOTAL(9,A:A)", "CORREL(A:A,B:B)", "LINEST(A1:A100000,B1:B100000)",
		"MAX(0,A2)", "ROUND(A2/3,2)", "NORM.S.INV(0.3)", "T.INV(0.975,20)", "BETA.INV(0.3,2,5)", "RATE(360,-600,100000)",
	} {
		parsed, err := calc.Syntax.Parse(text, sheettest.Home)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				c := calc.NewContext(workbook, sheettest.Moment)
				c.Evaluate(parsed, 0, sheettest.Home)
			}
		})
	}
}
