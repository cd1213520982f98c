package document

import (
	"fmt"
	"strings"
	"testing"
)

// column returns twelve cells, or their values for shows, from a function of the row.
func column(letter string, input func(row int) any) (cells []string, shown string) {
	var values []string
	for row := 1; row <= 12; row++ {
		cells, values = append(cells, fmt.Sprint(letter, row, " ", input(row))), append(values, fmt.Sprint(input(row)))
	}
	return cells, fmt.Sprintf("%[1]s1:%[1]s12 %s", letter, strings.Join(values, ";"))
}

func TestFormulasOfOneShapeKeepTheirOwnOperands(t *testing.T) {
	for template, want := range map[string]func(row, own, mirrored int) any{
		`=A%[2]d*%[1]d+$A$%[1]d`:                      func(row, own, mirrored int) any { return mirrored*row + own },
		`=SUM(A%[2]d:A%[2]d,%[1]d)&"x%[2]d"`:          func(row, _, mirrored int) any { return fmt.Sprint(mirrored+row, "x", 13-row) },
		`=LET(f,LAMBDA(x,x+%[1]d),f(f(A%[2]d)))`:      func(row, _, mirrored int) any { return mirrored + 2*row },
		`=SUM(Sheet1:Sheet1!A%[2]d,{1,2}*%[1]d)`:      func(row, _, mirrored int) any { return mirrored + 3*row },
		`=SUMIF($A$1:$A$12,"="&A%[2]d,$A$1:$A$%[1]d)`: func(_, _, mirrored int) any { return mirrored },
	} {
		w := filled(t)
		formulas, _ := column("B", func(row int) any { return fmt.Sprintf(template, row, 13-row) })
		w.set(formulas...)
		for _, scale := range []int{10, 7} {
			numbers, _ := column("A", func(row int) any { return scale * row })
			for _, number := range numbers {
				w.set(number)
			}
			_, shown := column("B", func(row int) any { return want(row, scale*row, scale*(13-row)) })
			w.shows(shown)
		}
	}
}

func TestAChainThatReadsDownwardsFollowsEdits(t *testing.T) {
	w := filled(t, "A1 =A2+B1", "A201 1", "B1 1")
	w.do(`range.fill "source":"A1:B1","range":"A1:B200","series":false`)
	w.shows("A1 201")
	w.set("B130 5")
	w.shows("A1 205", "A130:A131 76;71")
	w.set("A201 =A150")
	w.answers(`cell.get "cell":"A1"`, "CIRC")
	w.set("A201 0")
	w.shows("A1 204")
}

func TestUndoOfASortReordersAndMendsBrokenReferences(t *testing.T) {
	w := filled(t, "A1 3", "A2 2", "A3 1", "B3 =A1", "B2 =A1+A3")
	before := w.snapshot()
	inverse, _, err := w.undoing(`range.sort "range":"A:B","keys":[{"column":"A"}]`)
	if err != nil {
		t.Fatal(err)
	}
	w.holds("B1 =#REF!")
	contains(t, inverse[0], `"range.reorder"`, `"rows":[3,2,1]`)
	if w.do(inverse...); w.snapshot() != before {
		t.Errorf("undoing led to %s", w.snapshot())
	}
	w.refuses("listed twice", `range.reorder "range":"A1:B3","rows":[1,1,2]`)
	w.refuses("each of the range's 3 rows", `range.reorder "range":"A1:B3","rows":[1,2]`)
	w.refuses("from 1 to 3", `range.reorder "range":"A1:B3","rows":[1,2,4]`)
}

func TestASortMovesAnArrayOfOneRowWhole(t *testing.T) {
	w := filled(t, "A1 2", "A2 1", "B2 plain")
	w.do(`range.array "range":"B1:C1","input":"=A1*{1,2}"`, `range.sort "range":"A1:C2","keys":[{"column":"A"}]`)
	w.shows("A1:C2 1,plain,;2,2,4")
	w.refuses("one array", setCommand("C2 5"))
}

func TestAMoveRewritesOnlyTheFilledFormulasThatReadIt(t *testing.T) {
	w := filled(t, "B1 =A3+$A$50", "C1 =SUM(A$1:A1)")
	w.do(`range.fill "source":"B1:C1","range":"B1:C100"`, `range.move "range":"A50:A51","to":"A70"`)
	w.holds("B47:B50 =A49+$A$70;=A70+$A$70;=A71+$A$70;=A52+$A$70", "B67:B70 =A69+$A$70;=#REF!+$A$70;=#REF!+$A$70;=A72+$A$70",
		"C49:C52 =SUM(A$1:A49);=SUM(A$1:A70);=SUM(A$1:A71);=SUM(A$1:A52)")
}

func TestADateWithoutAYearFollowsTheClockAndTheZone(t *testing.T) {
	const newYear = 1735689600000 // 2025 in UTC
	w := filled(t, "B1 =YEAR(A1)")
	typeAt := func(time int64, year string) {
		t.Helper()
		w.moment.Time = time
		w.set("A1 3/4")
		w.shows("B1 " + year)
	}
	typeAt(newYear-1, "2024")
	typeAt(newYear, "2025")
	typeAt(newYear-1, "2024")
	w.do(`workbook.set "settings":{"time_zone":"Europe/Prague"}`)
	typeAt(newYear-1, "2025")
}
