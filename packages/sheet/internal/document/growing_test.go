package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
)

const (
	oneToNine = `validation.set "rule":{"ranges":["A2:A3"],"type":"whole","formulas":["=1","=9"]}`
	overTwo   = `conditional.add "rule":{"ranges":["A2:A3"],"type":"cellIs","operator":"greaterThan","formulas":["=2"]}`
)

// growingTable has the table T in A1:B3, with a calculated column and two rules, and its total in E1.
func growingTable(t *testing.T) *tester {
	w := filled(t, "A1 Qty", "B1 Twice", "A2 2", "A3 3")
	w.do(`table.set "name":"T","range":"A1:B3"`, oneToNine, overTwo, `range.style "range":"B2:B3","style":{"number_format":"0.0"}`)
	w.set("B2 =[@Qty]*2", "B3 =[@Qty]*2", "E1 =SUM(T[Twice])+0")
	return w
}

func (w *tester) hasRules(areas string) {
	w.t.Helper()
	s := bookOf(w).Sheets[0]
	var conditional, validated []string
	for _, rule := range s.Conditionals {
		conditional = append(conditional, fmt.Sprint(rule.Areas))
	}
	for _, rule := range s.Validations {
		validated = append(validated, fmt.Sprint(rule.Areas))
	}
	if got := strings.Join(validated, ""); got != areas || !slices.Equal(conditional, validated) {
		w.t.Errorf("the validations are on %s and the conditional formats on %s, want both on %s", got, conditional, areas)
	}
}

func (w *tester) hasTable(area string) {
	w.t.Helper()
	if got := bookOf(w).Sheets[0].Tables[0].Area.String(); got != area {
		w.t.Errorf("the table is %s, want %s", got, area)
	}
}

func TestATableGrowsWithItsCalculatedColumnsAndRules(t *testing.T) {
	for _, batch := range [][]string{
		{setCommand("A4 5")},
		{`range.set "cell":"A4","inputs":[["5"]]`},
		{`table.set "name":"T","range":"A1:B4"`, setCommand("A4 5")},
		{setCommand("G9 5"), `range.copy "range":"G9","to":"A4","what":"values"`},
		{`range.fill "source":"A3","range":"A3:A4","series":false`, setCommand("A4 5")},
	} {
		w := growingTable(t)
		w.do(batch...)
		w.hasTable("A1:B4")
		w.shows("A4:B4 5,10.0", "E1 20")
		w.hasRules("[A2:A4]")
	}
	w := growingTable(t)
	w.refuses("from 1 to 9", setCommand("A4 50"))
	w.do(`range.set "cell":"A4","inputs":[[1],[2,7],[3]]`)
	w.shows("B4:B6 2.0;7.0;6.0", "E1 25")
	w.set("C1 Half", "C2 =[@Qty]/2", "E2 =SUM(T[Half])")
	w.hasTable("A1:C6")
	w.shows("E2 1")
}

func TestATableLeavesOtherContentOutside(t *testing.T) {
	for _, cells := range [][]string{{"A5 1"}, {"B4 =SUM(B2:B3)", "A4 Total"}, {"B4 =SUM(T[Twice])"}, {"B4 +SUM(T)"}, {"A4 "}, {"C4 1"}} {
		w := growingTable(t)
		w.set(cells...)
		w.hasTable("A1:B3")
	}
}

func TestARowOfTotalsStaysOutsideWithItsLabel(t *testing.T) {
	for inputs, area := range map[string]string{
		`["Total","=SUM(B2:B3)"]`:      "A1:B3",
		`[null,"=[@Qty]/SUM(T[Qty])"]`: "A1:B4",
		`[5,"=A4/SUM($A$2:$A$3)"]`:     "A1:B4",
		`[5,null,null,"=SUM(T[Qty])"]`: "A1:B4",
	} {
		w := growingTable(t)
		w.do(`range.set "cell":"A4","inputs":[` + inputs + `]`)
		w.hasTable(area)
	}
	w := growingTable(t)
	w.refuses("needs the table's name", setCommand("B4 =SUM([Twice])"))
	w.set("A2 =MAX(A$1:A1)+1", "A3 =MAX(A$1:A2)+1", "A4 =MAX(A$1:A3)+1")
	w.shows("B4 6.0")
}

func TestAColumnIsCalculatedIfMostOfItsRowsAre(t *testing.T) {
	w := growingTable(t)
	w.set("A4 4")
	w.set("B2 =A2")
	w.set("A5 5")
	w.shows("B5 10.0")
	w.set("B3 1", "B4 1")
	w.set("A6 6")
	w.holds("B6 ")
}

func TestCellsThatAreMovedBelowATableJoinIt(t *testing.T) {
	w := growingTable(t)
	w.set("G9 5", "G8 =SUM(A2:A3)")
	w.do(`range.move "range":"G8","to":"A4"`)
	w.hasTable("A1:B3")
	w.do(`range.move "range":"A4","to":"G8"`)
	w.undoes(`range.move "range":"G9","to":"A4"`, func() { w.shows("E1 20", "G8 10") })
	w.undoes(`range.move "range":"G9","to":"C2"`, func() { w.hasTable("A1:C3") })
}

// undoes checks what a command did, and then that Undo takes all of it back.
func (w *tester) undoes(command string, check func()) {
	w.t.Helper()
	before := w.authored()
	inverse, _, err := w.undoing(command)
	if err != nil {
		w.t.Fatal(err)
	}
	check()
	w.do(inverse...)
	if w.authored() != before {
		w.t.Errorf("undoing %s led from\n%s\nto\n%s", command, before, w.authored())
	}
}

func TestReferencesTakeInRowsInsertedAtATablesEdge(t *testing.T) {
	w := growingTable(t)
	w.set("B4 =SUM(B2:B3)")
	w.do(`sheet.add "name":"Other"`, setCommand("Other!A1 =SUM(Sheet1!B1:B3)"))
	stored := strings.Replace(w.snapshot(), `"range":"A1:B3"`, `"range":"A1:B4","totals":true`, 1)
	w = opened(t, []byte(stored))
	w.undoes(`rows.insert "row":4`, func() { w.holds("B5 =SUM(B2:B4)", "Other!A1 =SUM(Sheet1!B1:B4)") })
	w.undoes(`rows.insert "row":2`, func() { w.holds("B5 =SUM(B2:B4)", "Other!A1 =SUM(Sheet1!B1:B4)") })
	w.set("Other!A1 =SUM(Sheet1!B1:B2)")
	w.undoes(`rows.delete "row":3`, func() { w.hasTable("A1:B3") })
}

// totalledTable is growingTable with a totals row, which other cells read.
func totalledTable(t *testing.T) *tester {
	w := growingTable(t)
	w.set("B4 =SUM(B$2:B3)")
	w.do(`sheet.add "name":"Other"`, setCommand("Other!A1 =Sheet1!B4"), setCommand("Other!A2 =SUM(Sheet1!A2:A3)"))
	w = opened(t, []byte(strings.Replace(w.snapshot(), `"range":"A1:B3"`, `"range":"A1:B4","totals":true`, 1)))
	w.set("A4 Total", "Other!A3 =Sheet1!A6")
	return w
}

func TestATotalsRowMovesWhenItsTableIsResized(t *testing.T) {
	w := totalledTable(t)
	w.set("A5 7")
	w.undoes(`table.set "name":"T","range":"A1:C6"`, func() {
		w.hasTable("A1:C6")
		w.shows("A4:B6 ,0.0;7,14.0;Total,24", "E1 24")
		w.holds("B6 =SUM(B$2:B5)", "Other!A1:A3 =Sheet1!B6;=SUM(Sheet1!A2:A5);=Sheet1!A6")
		w.hasRules("[A2:A5]")
	})
	w.set("A5 ")
	w.do(`table.set "name":"T","range":"A1:B5"`)
	w.undoes(`table.set "name":"T","range":"A1:B4"`, func() {
		w.hasTable("A1:B4")
		w.holds("A4:B5 Total,=SUM(B$2:B3);,", "Other!A1:A2 =Sheet1!B4;=SUM(Sheet1!A2:A3)")
		w.shows("B4 10", "E1 10")
		w.hasRules("[A2:A3]")
	})
}

func TestATotalsRowBuriesNothing(t *testing.T) {
	w := totalledTable(t)
	w.set("B6 mine")
	w.do(`note.set "cell":"A7","text":"mine"`)
	w.refuses("Sheet1!A3 is not empty", `table.set "name":"T","range":"A1:B3"`)
	w.refuses("Sheet1!B6 is not empty", `table.set "name":"T","range":"A1:B6"`)
	w.refuses("Sheet1!A7 has a note", `table.set "name":"T","range":"A1:B7"`)
	w.refuses("needs a row of data", `table.set "name":"T","range":"A1:B2"`)
}

func TestReferencesToAllOfATablesRowsGrowWithIt(t *testing.T) {
	w := growingTable(t)
	w.set("E2 =SUM(B2:B3)", "E4 =SUM($A$1:$A$3)", "D3 =SUM(A$2:A3)", "E5 =SUM(A3:B3)")
	w.do(`name.set "name":"Amounts","formula":"=Sheet1!$A$2:$A$3"`)
	before := w.authored()
	inverse, _, _ := w.undoing(`range.set "cell":"A4","inputs":[[4],[5]]`)
	w.holds("E2 =SUM(B2:B5)", "E4:E5 =SUM($A$1:$A$5);=SUM(A3:B3)", "D3 =SUM(A$2:A3)")
	w.answers("workbook", "$A$2:$A$5")
	if w.do(inverse...); w.authored() != before {
		t.Errorf("undoing it led from\n%s\nto\n%s", before, w.authored())
	}
}

func TestUndoTakesATablesGrowthBack(t *testing.T) {
	for _, command := range []string{setCommand("A4 5"), setCommand("C2 5"), `range.set "cell":"B3","inputs":[[1,2],[3,4]]`} {
		w := growingTable(t)
		before := w.authored()
		inverse, _, _ := w.undoing(command)
		if w.do(inverse...); w.authored() != before {
			t.Errorf("undoing %s led from\n%s\nto\n%s", command, before, w.authored())
		}
	}
}

func TestARowInsertedAtATablesTopIsLikeItsData(t *testing.T) {
	w := growingTable(t)
	w.do(`range.style "range":"B1","style":{"number_format":"@"}`, `rows.insert "row":2`, setCommand("A2 1"))
	w.shows("B2 2.0", "E1 12")
	w.hasRules("[A2:A4]")
}

func TestNewCellsTakeTheRulesOfThoseThatTheyCopy(t *testing.T) {
	for command, areas := range map[string]string{
		`rows.insert "row":4,"count":2`:                              "[A2:A5]",
		`rows.insert "row":2`:                                        "[A3:A4]",
		`columns.insert "column":"B"`:                                "[A2:B3]",
		`range.fill "source":"A3","range":"A3:A9","series":true`:     "[A2:A9]",
		`range.fill "source":"A2:A3","range":"A2:C3","series":false`: "[A2:C3]",
		`range.fill "source":"A3:A4","range":"A3:A8","series":false`: "[A2:A3 A5 A7]",
		`range.fill "source":"A4","range":"A3:A4","series":false`:    "[A2]",
		`range.copy "range":"A1:A3","to":"C1","transpose":true`:      "[A2:A3][D1:E1]",
	} {
		t.Run(command, func(t *testing.T) {
			w := filled(t, "A2 1", "A3 2")
			w.do(oneToNine, overTwo, command)
			w.hasRules(areas)
		})
	}
	w := filled(t, "A1 n", "A2 1", "A3 2")
	w.do(oneToNine, overTwo, `filter.set "range":"A1:A3","columns":[{"offset":0,"values":["2"]}]`,
		`range.copy "range":"A1:A3","to":"C8","visible_only":true`)
	w.hasRules("[A2:A3][C9]")
}

func TestARuleThatWrapsToTheLeftPointsUpWhenTransposed(t *testing.T) {
	w := filled(t, "A5 1")
	w.do(`validation.set "rule":{"ranges":["A5"],"type":"custom","formulas":["=XFC5>0"]}`,
		`range.copy "range":"A5","to":"E9","transpose":true`)
	if native := w.snapshot(); !strings.Contains(native, `"=E7>0"`) {
		t.Errorf("the copied rule does not point two rows up: %s", native)
	}
}

func TestTheResultListsWhatBreaksARuleOrIsAnError(t *testing.T) {
	w := filled(t, "A2 1", "A3 2", "B2 =A2*2", "B3 =1/A3", "C1 =NA()")
	w.do(oneToNine)
	for _, step := range [][2]string{
		{`range.set "cell":"A2","inputs":[["lots"],[0]]`, `{"invalid":[{"sheet":"Sheet1","cells":["A2","A3"],"message":"it must be a whole number from 1 to 9"}],` +
			`"errors":[{"sheet":"Sheet1","cells":["B2"],"value":"#VALUE!"},{"sheet":"Sheet1","cells":["B3"],"value":"#DIV/0!"}]}`},
		{`range.style "range":"A1:C3","style":{"font":{"bold":true}}`, ``},
		{`range.set "cell":"A2","inputs":[[1],[2]]`, ``},
		{`validation.set "rule":{"ranges":["B:B"],"type":"list","formulas":["=$A$2:$A$3"],"error_message":"Choose."}`,
			`{"invalid":[{"sheet":"Sheet1","cells":["B3"],"message":"Choose."}]}`},
		{setCommand("A2 3"), `{"invalid":[{"sheet":"Sheet1","cells":["B2"],"message":"Choose."}]}`},
		{`columns.delete "column":"A"`, `{"errors":[{"sheet":"Sheet1","cells":["A2","A3"],"value":"#REF!"}]}`},
	} {
		if got := string(w.do(step[0]).Result); got != step[1] {
			t.Errorf("%s gave %s, want %s", step[0], got, step[1])
		}
	}
	result := w.do(setCommand("F1 =1/0"), `range.fill "source":"F1","range":"F1:F9000","series":false`).Result
	if contains(t, string(result), `"F1","F2"`, `"more":true`); len(result) > abi.MaxResultBytes {
		t.Errorf("the result has %d bytes", len(result))
	}
}

func TestRepeatingACommandAimsWhereItWrote(t *testing.T) {
	for _, command := range []string{
		setCommand("A2 7"), `range.set "cell":"A2","inputs":[[7,8]]`, `range.clear "range":"A2:A3"`, `range.merge "range":"C5:D5"`,
		`range.fill "source":"A2","range":"A2:A5","series":false`, `range.style "range":"A2","style":{"font":{"bold":true}}`,
		`rows.set "row":2,"height":30`, `note.set "cell":"A2","text":"n"`, `sheet.set "tab_color":"#ff0000"`, `validation.clear`,
		`name.set "name":"Rate","formula":"=2"`, `workbook.set "settings":{"locale":"de-DE"}`, `protection.set "protected":true`,
	} {
		w := filled(t, "A2 1", "A3 2")
		w.do(oneToNine)
		written := slices.Clone(w.do(command).Written)
		first := written[0]
		if first.Box != nil {
			first.Box = new(*first.Box) // The next batch reuses the box.
		}
		again := w.do(command)
		if len(again.Written) > 0 || !first.Within(again.Aimed) {
			t.Errorf("%s wrote %s, and then aimed at %s and wrote %s", command, encoded(first), encoded(again.Aimed), encoded(again.Written))
		}
	}
}
