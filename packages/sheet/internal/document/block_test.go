package document

import (
	"strings"
	"testing"
)

func TestBlockEndsAtEmptyRowsAndColumns(t *testing.T) {
	w := filled(t, "B2 Item", "C2 Price", "B3 Tea", "C3 3", "D4 5", "B6 far", "B7 away")
	w.answers(`range.block "cell":"B3"`, `{"range":"B2:D4","header":true}`)
	w.answers(`range.block "cell":"B7"`, `{"range":"B6:B7"}`)
	w.answers(`range.block "cell":"XFD1048576"`, `{"range":"XFD1048576"}`)
}

func TestBlockKnowsHeadingsAndTotals(t *testing.T) {
	const rows = `["Rent",1200],["Food",400],["Travel",150]`
	const headed = `["Item","Cost"],` + rows
	const threeTotals = `,["Sum","=SUM(B2:B4)"],["Mean","=AVERAGE(B2:B4)"],["Tax","=B5/5"]`
	for inputs, want := range map[string]string{
		rows:                                   `"A1:B3"}`,
		headed:                                 `"A1:B4","header":true}`,
		`["Item"],` + rows:                     `"A1:B4","header":true}`,
		`["Item","Cost"],["Tea"],` + rows:      `"A1:B5","header":true}`,
		`["Item","Cost"],["Tea","?"],` + rows:  `"A1:B5","header":true}`,
		`["Item",2024,2025],["Tea",1,2]`:       `"A1:C2","header":true}`,
		`["Rent",2024,2100],["Tea",1,2]`:       `"A1:C2"}`,
		`["Mail"],["a@x.org"],["b@x.org"]`:     `"A1:A3","header":true}`,
		`["Side"],["N"],["S"],["N"],["S"]`:     `"A1:A5","header":true}`,
		`["Ann"],["Bo"],["Cy"],["Di"],["Ed"]`:  `"A1:A5"}`,
		headed + `,["Total","=SUM(B2:B4)"]`:    `"A1:B5","header":true,"totals":1}`,
		headed + `,["Total","=B2+B3+B4"]`:      `"A1:B5","header":true,"totals":1}`,
		headed + `,["Gym","=B3"]`:              `"A1:B5","header":true}`,
		headed + `,["","=SUM(B2:B4)"],["x",1]`: `"A1:B6","header":true}`,
		headed + threeTotals:                   `"A1:B7","header":true,"totals":3}`,
		`["a",1],["b",2],["c",3,"=SUM(B$1:B2)"],["d",4,"=SUM(B$1:B3)"]`: `"A1:C4"}`,
	} {
		w := opened(t, nil)
		w.do(`range.set "cell":"A1","inputs":[` + inputs + `]`)
		w.answers(`range.block "cell":"A2"`, `{"range":`+want)
	}
}

func TestBlockOfAFilterOrTable(t *testing.T) {
	for _, filtered := range []string{"A1:B5", "A1:B6", "A1:B50"} {
		w := withList(t)
		w.do(`filter.set "range":"`+filtered+`","columns":[{"values":["Rent"]}]`, `range.clear "range":"A3:B3"`)
		w.answers(`range.block "cell":"B2"`, `{"range":"A1:B6","header":true,"totals":1}`)
	}
	w := withList(t)
	w.answers(`range.block "range":"A2:B9"`, `{"range":"A2:B6","totals":1}`)
	w.do(makeTable)
	w.answers(`range.block "cell":"B2"`, `{"range":"A1:B5","header":true}`)
	w = opened(t, []byte(strings.Replace(w.snapshot(), `"header":true`, `"header":true,"totals":true`, 1)))
	w.answers(`range.block "cell":"B2"`, `{"range":"A1:B5","header":true,"totals":1}`)
}
