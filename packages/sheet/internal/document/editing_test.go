package document

import (
	"encoding/json"
	"testing"
)

func TestReferencesFollowInsertedAndDeletedLines(t *testing.T) {
	for _, test := range []struct{ before, command, after string }{
		{"C1 =SUM(A1:B1)", `columns.delete "column":"A"`, "B1 =SUM(A1:A1)"},
		{"C1 =A1+B1", `columns.delete "column":"A"`, "B1 =#REF!+A1"},
		{"C1 =SUM(A2:A4)", `rows.delete "row":2,"count":3`, "C1 =SUM(#REF!)"},
		{"C1 =SUM(A2:A4)", `rows.insert "row":4`, "C1 =SUM(A2:A5)"},
		{"C1 =SUM(A2:A4)", `rows.insert "row":5`, "C1 =SUM(A2:A4)"},
		{"C9 =SUM($A$2:A4)*$B7", `rows.insert "row":2,"count":2`, "C11 =SUM($A$4:A6)*$B9"},
		{"C9 =SUM(A:A,2:3)", `rows.delete "row":2`, "C8 =SUM(A:A,2:2)"},
		{"C9 =SUM(A2:A1048576)", `rows.insert "row":1`, "C10 =SUM(A3:A1048576)"},
		{"C9 =Other!A5+A5", `rows.insert "row":1`, "C10 =Other!A5+A6"},
		{"Other!A1 =Sheet1!B5+B5", `columns.insert "column":"A"`, "Other!A1 =Sheet1!C5+B5"},
		{"Other!A1 =Sheet1!B5", `rows.delete "row":5`, "Other!A1 =Sheet1!#REF!"},
		{"A1 =Other!B5", `sheet.rename "sheet":"Other","name":"Q1's"`, "A1 ='Q1''s'!B5"},
		{"A1 =Other!B5+SUM(Sheet1:Other!B1)", `sheet.delete "sheet":"Other"`, "A1 =#REF!+SUM(Sheet1!B1)"},
		{"C1 =A1+SUM(A1:A3)", `range.move "range":"A1:A3","to":"B2"`, "C1 =B2+SUM(B2:B4)"},
		{"C1 =SUM(A1:A3)", `range.move "range":"A3","to":"A6"`, "C1 =SUM(A1:A6)"},
		{"C1 =A1+B1", `range.move "range":"A1","to":"B1"`, "C1 =B1+#REF!"},
		{"C1 =A1+D1", `range.move "range":"C1:D1","to":"A5","to_sheet":"Other"`, "Other!A5 =Sheet1!A1+B5"},
		{"C2 =A1+$A$1+B$2", `range.copy "range":"C2","to":"D4"`, "D4 =B3+$A$1+C$2"},
		{"C2 =A1+B2", `range.copy "range":"C2","to":"B2"`, "B2 =#REF!+A2"},
		{"C2 =B2", `range.copy "range":"B2:C2","to":"F1","transpose":true`, "F2 =F1"},
	} {
		w := opened(t, nil)
		w.do(`sheet.add "name":"Other"`, setCommand(test.before))
		w.do(test.command)
		w.holds(test.after)
	}
}

func TestAllThatIsTiedToCellsMovesWithThem(t *testing.T) {
	w := filled(t, "B2 Head", "B3 1")
	w.do(`range.merge "range":"D2:E3"`, `note.set "cell":"B3","text":"hi"`, `link.set "range":"B2","location":"B3"`, `rows.set "row":3,"height":30`,
		`sheet.set "view":{"frozen_rows":2}`, `name.set "name":"Head","formula":"=$B$2"`, `filter.set "range":"B2:B3"`, `range.style "range":"B2","style":{"font":{"bold":true}}`,
		`conditional.add "rule":{"ranges":["B2:B9"],"type":"expression","formulas":["=$A2>$C$5"]}`, `validation.set "rule":{"ranges":["B3"],"type":"list","formulas":["=$H$5:$H$6"]}`)
	w.do(`rows.insert "row":3`, `rows.delete "row":1`, `columns.insert "column":"A"`)
	w.answers(`sheet.get`, `"frozen_rows":1`, `"merges":["E1:F3"]`, `"filter":{"range":"C1:C3"}`, `"rows":[{"first":3,"last":3,"size":30}]`,
		`"ranges":["C1:C9"],"type":"expression","formulas":["=$B1>$D$5"]`, `"ranges":["C3"],"type":"list","formulas":["=$I$5:$I$6"]`)
	w.answers(`viewport "range":"A1:F5"`, `"notes":["C3"]`, `"links":[{"range":"C1","location":"C3"}]`, `"lists":["C3"]`)
	w.answers(`cell.get "cell":"C2"`, `"bold":true`)
	w.answers(`workbook`, `"formula":"=Sheet1!$C$1"`)
}

func TestCarriedLinksFollowEdits(t *testing.T) {
	w := opened(t, []byte(`{"format":"crafthost-sheet","version":1,"settings":{"locale":"en-US","time_zone":"UTC"},"sheets":[{"name":"Sheet1",
		"carried":[{"kind":"chart","links":[{"formula":"=Sheet1!$A$2:$A$5"},{"ranges":["B2:B3"]},{"anchor":"D3"}]}]}]}`))
	w.do(`rows.delete "row":2,"count":2`, `sheet.copy "name":"Copy"`, `sheet.rename "name":"Data"`)
	contains(t, w.snapshot(), `[{"formula":"=Data!$A$2:$A$3"},{},{"anchor":"D2"}]`, `"=Copy!$A$2:$A$3"`)
}

func TestSort(t *testing.T) {
	w := opened(t, nil)
	w.do(`range.set "cell":"A1","inputs":[["Name","Size","Twice"],["b",2,"=B2*2"],[null,9,"=B3*2"],["A",1,"=B4*2"],[5,1,"=B5*2"],["a",3,"=B6*2"]]`,
		`note.set "cell":"A2","text":"on b"`)
	w.do(`range.sort "range":"A:C","header":true,"keys":[{"column":"A"},{"column":"B","descending":true}]`)
	w.shows("A1:C6 Name,Size,Twice;5,1,2;a,3,6;A,1,2;b,2,4;,9,18")
	w.holds("C2 =B2*2")
	w.answers(`cell.get "cell":"A5"`, `"note":"on b"`)
	w.do(`range.sort "range":"A2:C6","keys":[{"column":"A","descending":true}]`)
	w.shows("A2:A6 b;a;A;5;")
}

func TestFill(t *testing.T) {
	w := opened(t, nil)
	w.do(`range.set "cell":"A1","inputs":[[0.2,"2024-01-31","Nov","Q08","x","=A1*2"],[0.1,"2024-02-29","Dec","Q09","y","=A2*2"]]`)
	w.do(`range.fill "source":"A1:F2","range":"A1:F4","series":true`)
	w.shows("A3:F4 0,2024-03-31,Jan,Q10,x,0;-0.1,2024-04-30,Feb,Q11,y,-0.2")
	w.do(setCommand("C6 Monday"), `range.fill "source":"C6","range":"B6:D6","series":true`, `range.fill "source":"A1","range":"A1:B2"`)
	w.shows("B6:D6 Sunday,Monday,Tuesday", "A1:B2 0.2,0.2;0.2,0.2")
}

func TestCopyKinds(t *testing.T) {
	w := filled(t, "A1 2", "B1 =A1*3")
	w.do(`range.style "range":"A1:B1","style":{"number_format":"0.0"}`, `range.merge "range":"C1:D1"`, `note.set "cell":"A1","text":"hi"`)
	w.do(setCommand("A1 4"), `range.copy "range":"A1:B1","to":"A2","what":"values"`, `range.copy "range":"A1:D1","to":"A3:D4"`,
		`range.copy "range":"A1:B1","to":"A5","what":"formulas"`, setCommand("A6 1"), `range.copy "range":"A1","to":"A6","what":"formats"`)
	w.shows("A2:B6 4,12;4.0,12.0;4.0,12.0;4,12;1.0,")
	w.holds("B2:B5 12;=A3*3;=A4*3;=A5*3")
	w.answers(`viewport "range":"A2:D6"`, `"merges":["C3:D3","C4:D4"]`, `"notes":["A3","A4"]`)
}

func TestStylesOfCellsRowsAndColumns(t *testing.T) {
	w := filled(t, "B2 1")
	w.do(`range.style "range":"B:B","style":{"font":{"bold":true}}`, `range.style "range":"3:3","style":{"fill":{"color":"#FFEE00"}}`,
		`range.style "range":"B4","style":{"font":{"bold":false}}`, `range.style "range":"D1:E2","outline":{"style":"thick"}`)
	w.answers(`cell.get "cell":"B999"`, `"bold":true`, `not fill`)
	w.answers(`cell.get "cell":"B3"`, `"bold":true`, `"fill":{"pattern":"solid","color":"#ffee00"}`)
	w.answers(`cell.get "cell":"B4"`, `not bold`)
	w.answers(`cell.get "cell":"E1"`, `"border":{"right":{"style":"thick"},"top":{"style":"thick"}}`)
	w.do(`range.clear "range":"A:XFD","what":"formats"`)
	contains(t, w.snapshot(), `not "styles"`, `"values":[[2,1]]`)
}

func TestEntriesRestoreWhatWasThere(t *testing.T) {
	w := filled(t, "A1 '12", "B1 =1/3", "C1 5%")
	w.do(`cell.set "cell":"D1","input":0.30000000000000004`)
	before := w.snapshot()
	var answer struct{ Rows json.RawMessage }
	if err := json.Unmarshal([]byte(w.ask(`range.get "range":"A1:E1","show":"entries"`)), &answer); err != nil {
		t.Fatal(err)
	}
	w.do(`range.clear "range":"A1:C1","what":"all"`, setCommand("E1 2024-01-01"))
	if w.do(`range.set "cell":"A1","inputs":` + string(answer.Rows)); w.snapshot() != before {
		t.Errorf("got\n%s\nwant\n%s", w.snapshot(), before)
	}
}

func TestMergesNeverHideContent(t *testing.T) {
	w := filled(t, "A1 kept", "B2 other")
	w.refuses("would hide the content of Sheet1!B2", `range.merge "range":"A1:B2"`)
	w.do(`range.merge "range":"A1:B1"`)
	w.refuses("set A1 instead", setCommand("B1 x"))
	w.refuses("in the way", `range.sort "range":"A1:B2","keys":[{"column":"A"}]`)
}

func TestFiltersAndHiddenRows(t *testing.T) {
	w := opened(t, nil)
	w.do(`range.set "cell":"A1","inputs":[["Kind","Size",null,"=SUBTOTAL(9,B:B)","=SUBTOTAL(109,B:B)"],["tea",1],["Milk",2],["Tea",4],[null,8]]`)
	w.answers(`filter.values "range":"A2:A5"`, `"blanks":true`, `["Milk","tea"]`)
	w.do(`filter.set "range":"A:B","columns":[{"values":["TEA"],"blanks":true},{"offset":1,"conditions":[{"operator":"lessThan","value":"8"}]}]`)
	w.shows("D1:E1 5,5")
	w.answers(`viewport "range":"A1:B5"`, `"cell":"A4"`, `not Milk`)
	w.do(`rows.set "row":2,"hidden":true`, `range.copy "range":"B3:B5","to":"G1","visible_only":true`, `range.clear "range":"A3:A4","visible_only":true`)
	w.shows("D1:G1 5,4,,4", "A3:A4 Milk;")
	w.do(`filter.clear`)
	w.shows("D1:E1 15,14")
}

func TestValidation(t *testing.T) {
	w := filled(t, "H1 Red", "H2 Green")
	w.do(`validation.set "rule":{"ranges":["A1:A9"],"type":"list","formulas":["=$H$1:$H$3"]}`,
		`validation.set "rule":{"ranges":["B1:B9","A9"],"type":"whole","formulas":["=1","=10"]}`,
		`validation.set "rule":{"ranges":["C1:C9"],"type":"custom","formulas":["=COUNTIF(C:C,C1)=1"],"error_message":"No repeats."}`)
	w.set("A1 green", "B1 10", "A9 3", "C1 x")
	w.refuses("must be one of $H$1:$H$3", setCommand("A2 Blue"))
	w.refuses("a whole number from 1 to 10", setCommand("B2 =3/2"))
	w.refuses("No repeats.", setCommand("C2 X"))
	w.do(`range.set "cell":"A2","inputs":[["Blue"]]`)
	w.answers(`cell.get "cell":"A2"`, `"invalid":true`, `"choices":["Red","Green"]`)
}

func TestProtection(t *testing.T) {
	w := filled(t, "A1 =6*7")
	w.do(`range.style "range":"A1","style":{"formula_hidden":true}`, `range.style "range":"B:B","style":{"unlocked":true}`,
		`protection.set "sheet":"Sheet1","protected":true`, `protection.set "protected":true`)
	w.refuses("Sheet1!A1 is locked", setCommand("A1 1"))
	w.refuses("Sheet1!C1 is locked", `range.clear "range":"B1:C1"`)
	w.refuses("protected against this change", `rows.insert "row":1`)
	w.refuses("workbook is protected", `sheet.add`)
	w.do(`range.copy "range":"A1","to":"B1"`, `text.replace "find":"6*","replace":"5*"`)
	w.holds("A1:B1 ,42")
	w.answers(`text.find "find":"6*7"`, `"total":0`)
}

func TestFindAndReplace(t *testing.T) {
	w := filled(t, "A1 Straße und STRAßE", "A2 =SUM(B1:B2)", "A3 x=1", "B1 1", "B2 21", "C1 =\"a\"&\"sum\"")
	w.answers(`text.find "find":"sum"`, `"total":2`)
	w.answers(`text.find "find":"22","in":"values"`, `[{"sheet":"Sheet1","cell":"A2","text":"22"}]`)
	w.do(`text.replace "find":"straße","replace":"Weg"`, `text.replace "find":"SUM","replace":"MAX","match_case":true`,
		`text.replace "find":"1","replace":"5","whole_cell":true`, `text.replace "find":"x=","replace":"="`)
	w.holds("A1:B3 Weg und Weg,5;=MAX(B1:B2),21;'=1,")
	w.refuses("Sheet1!A2", `text.replace "find":")","replace":""`)
}

func TestARuleForWholeColumnsKeepsToItsRowsWhenOneIsInsertedFirst(t *testing.T) {
	w := filled(t, "B1 9")
	w.do(`conditional.add "rule":{"ranges":["B:B"],"type":"expression","formulas":["=B1>$D$1"]}`, `rows.insert "row":1`)
	w.answers(`sheet.get`, `"=B1>$D$2"`)
}
