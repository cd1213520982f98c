package document

import (
	"fmt"
	"strings"
	"testing"
)

func TestFillSkipsFilteredRows(t *testing.T) {
	w := withList(t)
	w.do(`filter.set "range":"A1:B5","columns":[{"values":["Rent","Power"]}]`)
	w.set("C2 =B2*2", "C4 x")
	w.refuses("a filter hides all of the source", `range.fill "source":"C4","range":"C4:C5","visible_only":true`)
	for _, source := range []string{"C2", "C2:C3", "C2:C4"} {
		w.do(`range.clear "range":"C5"`, `range.fill "source":"`+source+`","range":"C2:C5","visible_only":true`)
		w.holds("C2:C5 =B2*2;;x;=B5*2")
	}
}

func TestFindInBothAndCountReplacements(t *testing.T) {
	w := filled(t, "A1 1,200", "A2 =A1+0", "A3 1,200 apples")
	w.do(`range.style "range":"A1:A2","style":{"number_format":"#,##0"}`)
	w.answers(`text.find "find":"1,200","in":"both"`, `"total":3`)
	w.answers(`text.find "find":"1200","in":"both"`, `"total":1`)
	w.answers(`text.find "find":"A1+","in":"both"`, `"total":1`)

	w = filled(t, "A1 tea", "A2 tea tea", "A3 milk")
	for _, want := range []string{`{"replaced":2}`, `{"replaced":2}`} {
		contains(t, string(w.do(`text.replace "find":"tea","replace":"teas"`).Result), want)
	}
	contains(t, string(w.do(`text.replace "find":"oats","replace":""`).Result), `{"replaced":0}`)
	contains(t, string(w.set("B1 1").Result), "not replaced")
}

func TestABoundIsReadAsAnEntry(t *testing.T) {
	const rule = `"rule":{"ranges":["A1"],"type":%q,"operator":%q,"formulas":[%q]}`
	for _, each := range [][3]string{
		{"en-US", "$100", "=100"}, {"en-US", " 1,200 ", "=1200"}, {"en-US", "5%", "=0.05"}, {"en-US", "(30)", "=-30"},
		{"en-US", "3/4/2024", "=DATE(2024,3,4)"}, {"en-GB", "3/4/2024", "=DATE(2024,4,3)"}, {"en-US", "12:00", "=0.5"},
		{"de-DE", "1.200,5 €", "=1200.5"}, {"en-US", "=B1", "=B1"}, {"en-US", "007", "=7"},
	} {
		for kind, ruleType := range map[string]string{"conditional.add ": "cellIs", "validation.set ": "decimal"} {
			w := opened(t, nil)
			w.do(`workbook.set "settings":{"locale":"` + each[0] + `"}`)
			command := kind + fmt.Sprintf(rule, ruleType, "lessThan", each[1])
			batch, _, err := w.rebased(w.since(`rows.insert "row":9`), command)
			if err != nil {
				t.Fatal(err)
			}
			contains(t, batch[0], encoded(each[2]))
			w.do(command)
			w.answers("sheet.get", `"formulas":[`+encoded(each[2])+"]")
		}
	}
	w := opened(t, nil)
	w.do("conditional.add " + fmt.Sprintf(rule, "cellIs", "equal", `say "hi"`))
	w.do("conditional.add " + fmt.Sprintf(rule, "cellIs", "equal", "007"))
	w.answers("sheet.get", encoded(`="say ""hi"""`), encoded(`="007"`))
	w.refuses("is not a number", "conditional.add "+fmt.Sprintf(rule, "cellIs", "lessThan", "31/31/2024"))
	w.refuses("is not a number", "validation.set "+fmt.Sprintf(rule, "decimal", "lessThan", "lots"))
	w.refuses("is empty", "validation.set "+fmt.Sprintf(rule, "decimal", "lessThan", ""))
	w.refuses("must start with =", "validation.set "+fmt.Sprintf(rule, "custom", "lessThan", "A1>1"))
}

func TestAListsChoicesStayText(t *testing.T) {
	w := filled(t, "F1 '7-9")
	w.do(`validation.set "rule":{"ranges":["A1:A5"],"type":"list","formulas":["=\"1-2, 3-5, 2024-03-01, 5%\""]}`,
		`validation.set "rule":{"ranges":["A6"],"type":"list","formulas":["=$F$1:$F$2"]}`)
	w.answers(`cell.get "cell":"A1"`, `"choices":["'1-2","'3-5",`)
	w.set("A1 1-2", "A2 '3-5", "A3 3/1/2024", "A4 5%", "A6 7-9", "B1 =COUNT(A1:A6)")
	w.shows("A1:A2 1-2;3-5", "A6 7-9", "B1 2")
	w.refuses("must be one of", setCommand("A5 1-3"))
}

func TestALenientPasteKeepsTextThatIsNoFormula(t *testing.T) {
	const paste = `range.set "cell":"A2","inputs":[["=== Notes ==="],["=1+1"],["=Nowhere!A1"]]`
	w := opened(t, nil)
	w.refuses("A2", paste)
	batch, clashes, err := w.rebased(w.since(`rows.insert "row":1`), paste+`,"lenient":true`)
	if err != nil || len(clashes) > 0 {
		t.Fatal(err, clashes)
	}
	w.do(batch...)
	w.shows("A3:A5 === Notes ===;2;=Nowhere!A1")
	long := strings.Repeat("x", 40_000)
	w.refuses("longer than the limit", `range.set "cell":"A1","lenient":true,"inputs":[["=`+long+`"]]`)
}
