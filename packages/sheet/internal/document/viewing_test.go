package document

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
)

func TestStandardQueries(t *testing.T) {
	w := filled(t, "B5 7", "C900 =B5")
	w.do(`sheet.add "name":"My plan"`, `name.set "name":"Seven","formula":"=Sheet1!$B$5"`)
	for address, want := range map[string]string{
		"sheet1!b5:c6": `{"scope":"Sheet1","box":[5,2,6,3]}`, "B5": `{"scope":"Sheet1","box":[5,2,5,2]}`, "Seven": `{"scope":"Sheet1","box":[5,2,5,2]}`,
		"my plan": `{"scope":"My plan"}`, "My plan!B:B": `{"scope":"My plan","box":[0,2,1048576,2]}`,
	} {
		w.answers(`regions "address":"`+address+`"`, `{"regions":[`+want+`]}`)
	}
	if _, err := guest.Query(w.doc, []byte(spell(`regions "address":"Nope!A1"`))); err == nil {
		t.Error("an address on a missing sheet was accepted")
	}
	w.answers(`value "region":{"scope":"Sheet1","box":[5,2,6,2]}`,
		`{"address":"Sheet1!B5:B6","value":[{"sheet":"Sheet1","cell":"B5","input":"7"},{"sheet":"Sheet1","cell":"B6","input":""}]}`)
	w.answers(`value "region":{"scope":"Sheet1"}`, `"cell":"C900","input":"=B5"`, `not "input":""`)
	w.answers(`value "region":{"scope":"Gone","box":[0,1,0,1]}`, `"value":[]`)
}

func TestLargeAnswersArePaged(t *testing.T) {
	w := filled(t, "A1 1")
	w.do(`range.fill "source":"A1","range":"A1:D9000"`)
	w.answers(`range.get "limit":10`, `"range":"A1:D2"`, `"next":"A3:D9000"`)
	w.answers(`viewport "range":"A:Z"`, `"range":"A1:Z769"`, `"next":"A770:Z1048576"`)
	w.answers(`range.summary "range":"B:C"`, `"count":18000`, `"sum":18000`)
	w.answers(`formula.evaluate "formula":"=SUM(A:A)*{1,2}"`, `"values":[[9000,18000]]`)
}

func TestEdges(t *testing.T) {
	w := filled(t, "A2 x", "A3 x", "A4 x", "A9 x", "C2 x")
	for from, to := range map[string]string{"A1": "A2", "A2": "A4", "A3": "A4", "A4": "A9", "A9": "A1048576"} {
		w.answers(`range.edge "cell":"`+from+`"`, `"`+to+`"`)
	}
	w.answers(`range.edge "cell":"C2","direction":"left"`, `"A2"`)
}

func TestConditionalFormats(t *testing.T) {
	const red = `"style":{"font":{"color":"#ff0000"}}`
	for rule, want := range map[string]string{
		`"type":"cellIs","operator":"greaterThan","formulas":["=$A$2"],` + red: "A3 A4 A5",
		`"type":"cellIs","formulas":["=9","=2"],` + red:                        "A2 A3 A4",
		`"type":"expression","formulas":["=ISODD(ROW(A1))"],` + red:            "A1 A3 A5",
		`"type":"duplicateValues",` + red:                                      "A3 A4",
		`"type":"top10","rank":2,"bottom":true,` + red:                         "A1 A2",
		`"type":"aboveAverage",` + red:                                         "A3 A4",
		`"type":"containsText","text":"EA",` + red:                             "A5",
		`"type":"containsBlanks",` + red:                                       "A6",
	} {
		w := filled(t, "A1 1", "A2 2", "A3 9", "A4 9", "A5 tea")
		w.do(`conditional.add "rule":{"ranges":["A1:A6"],` + rule + `}`)
		var answer struct {
			Cells []struct {
				Cell  string
				Style int
			}
		}
		if err := json.Unmarshal([]byte(w.ask(`viewport "range":"A1:B7"`)), &answer); err != nil {
			t.Fatal(err)
		}
		var styled []string
		for _, cell := range answer.Cells {
			if cell.Style > 0 {
				styled = append(styled, cell.Cell)
			}
		}
		if got := strings.Join(styled, " "); got != want {
			t.Errorf("%s applies to %s, want %s", rule, got, want)
		}
	}
}

func TestScalesAndPeriods(t *testing.T) {
	w := filled(t, "A1 0", "A2 5", "A3 10", "B1 2024-03-14")
	w.do(`conditional.add "rule":{"ranges":["A1:A3"],"type":"colorScale","stops":[{"type":"min","color":"#000000"},{"type":"max","color":"#ff0080"}]}`,
		`conditional.add "rule":{"ranges":["A1:A3"],"type":"dataBar","stops":[{"type":"min","color":"#0000ff"},{"type":"num","value":"=20"}]}`,
		`conditional.add "rule":{"ranges":["A1:A3"],"type":"iconSet","stops":[{"type":"min"},{"type":"percent","value":"=33"},{"type":"percent","value":"=67"}]}`,
		`conditional.add "rule":{"ranges":["B1"],"type":"timePeriod","period":"yesterday","style":{"number_format":"\"due\""}}`)
	w.answers(`viewport "range":"A2"`, `"color":"#800040"`, `"bar":0.25`, `"icons":"3TrafficLights1","icon":1`)
	w.answers(`viewport "range":"B1","time":1710504000000`, `"text":"due"`)
	w.do(`conditional.clear "range":"A2"`)
	w.answers(`viewport "range":"A2"`, `not bar`)
}

func flattened(n abi.Node, err error) string {
	if err != nil || n.Tag == "" {
		return n.Text
	}
	text := "<" + n.Tag
	for _, attribute := range n.Attributes {
		text += " " + attribute.Name + "=" + attribute.Value
	}
	text += ">"
	for _, child := range n.Children {
		text += flattened(child, nil)
	}
	return text
}

func TestThePreviewLeavesOutWhatIsHidden(t *testing.T) {
	w := filled(t, "A1 Title", "A2 secret row", "A3 =1+1", "A300 far")
	w.do(`sheet.add "name":"Private"`, setCommand("Private!A1 secret sheet"), `sheet.set "sheet":"Private","hidden":true`, `rows.set "row":2,"hidden":true`,
		`range.merge "range":"A1:B1"`, setCommand("B3 x"), `range.style "range":"A1","style":{"font":{"bold":true}}`)
	contains(t, flattened(w.doc.(guest.Renderer).Render()), "<td rowspan=1 colspan=2><strong>Title", "<td align=right title==1+1>2",
		"the start of 300 rows", "not secret", "not Private", "not far")
	w.answers(`concealed`, `{"notes":["1 hidden sheet: Private","1 hidden row in Sheet1"]}`)
}

func TestAHiddenTableLeavesNoHeadingsInTheCleanedCopy(t *testing.T) {
	w := opened(t, nil)
	w.do(`table.set "name":"Costs","range":"E2:G3"`,
		`filter.set "range":"A1:C9","columns":[{"offset":1,"conditions":[{"operator":"greaterThan","value":"5"}]}]`)
	cleaned, err := w.doc.(guest.Cleaner).Clean(w.moment, guest.Blobs{})
	if err != nil {
		t.Fatal(err)
	}
	w.doc = cleaned
	w.answers(`concealed`, `{"notes":[]}`)
}

func TestDiffListsChangedCells(t *testing.T) {
	w := filled(t, "A1 1", "B1 =A1*2", "C1 same", "D1 gone")
	older := []byte(w.snapshot())
	contains(t, flattened(w.doc.(guest.Differ).Diff(older)), "Nothing changed")
	w.do(setCommand("A1 5"), setCommand("D1 "), `range.style "range":"E1","style":{"font":{"bold":true}}`, `columns.set "column":"A","hidden":true`,
		`sheet.add "name":"New"`, `name.set "name":"One","formula":"=1"`)
	contains(t, flattened(w.doc.(guest.Differ).Diff(older)), "A1<td>edited<td><del>1<td><ins>5", "B1<td>recalculated<td><del>=A1*2 → 2<td><ins>=A1*2 → 10",
		"D1<td>edited<td><del>gone<td>", "E1<td>formatted", "New (added)", "in the workbook: names", "in the sheet: columns", "not same")
}

func TestDiffFollowsARenamedSheet(t *testing.T) {
	w := filled(t, "A1 1", "B1 same")
	older := []byte(w.snapshot())
	w.do(setCommand("A1 5"), `sheet.rename "name":"Budget"`)
	contains(t, flattened(w.doc.(guest.Differ).Diff(older)), "Budget (was Sheet1)", "A1<td>edited", "not same", "not deleted")
}

func TestDiffShowsEveryChange(t *testing.T) {
	long := strings.Repeat("x", 1000)
	for command, want := range map[string][]string{
		setCommand("A1 " + long + "paid" + long):                                           {"x<td><ins>xx", "xowedx", "xpaidx"},
		`range.copy "range":"B1","to":"C1:G400"`:                                           {"C1<td>", "G400<td>", "not more"},
		`range.style "range":"B1","style":{"number_format":";;;"}`:                         {`B1<td>formatted<td><td><ins>number format: ";;;"`},
		`name.set "name":"Rate","formula":"=0.25"`:                                         {"=0.2", "=0.25"},
		`link.set "range":"B1","url":"https://example.org/new"`:                            {"example.com/old", "example.org/new"},
		`note.set "cell":"B1","text":"Checked"`:                                            {"Checked"},
		`validation.set "rule":{"ranges":["B1"],"type":"list","formulas":["=\"4321,1\""]}`: {"4321"},
		`sheet.rename "name":"SHEET1"`:                                                     {"SHEET1 (was Sheet1)"},
	} {
		w := filled(t, "A1 "+long+"owed"+long, "B1 1")
		w.do(`name.set "name":"Rate","formula":"=0.2"`, `link.set "range":"B1","url":"https://example.com/old"`)
		older := []byte(w.snapshot())
		w.do(command)
		contains(t, flattened(w.doc.(guest.Differ).Diff(older)), want...)
	}
}

func TestDiffShowsAFormatThatChangesWithTheValue(t *testing.T) {
	w := filled(t, "A1 1")
	older := []byte(w.snapshot())
	w.do(setCommand("A1 2"), `range.style "range":"A1","style":{"font":{"bold":true}}`)
	contains(t, flattened(w.doc.(guest.Differ).Diff(older)), "A1<td>edited", "A1<td>formatted<td><td><ins>font bold: true")
}
