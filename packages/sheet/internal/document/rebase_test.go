package document

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
)

// changeOf copies a report, which lasts only until the next batch.
func changeOf(t testing.TB, version int, applied abi.Applied) (change abi.Change) {
	t.Helper()
	if err := json.Unmarshal([]byte(encoded(applied)), &change); err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(change.Moves, func(move abi.Move) bool { return !move.Valid() }) {
		t.Fatalf("a move is malformed: %s", encoded(change.Moves))
	}
	change.Version = int64(version)
	return change
}

// since applies each command as a version of its own, from version 2 on.
func (w *tester) since(commands ...string) (changes []abi.Change) {
	w.t.Helper()
	for i, command := range commands {
		changes = append(changes, changeOf(w.t, i+2, w.do(command)))
	}
	return changes
}

// rebased returns the commands of a rebased batch, and checks that rebasing left the workbook alone.
func (w *tester) rebased(changes []abi.Change, commands ...string) ([]string, []abi.Clash, error) {
	w.t.Helper()
	var batch []string
	for _, command := range commands {
		batch = append(batch, spell(command))
	}
	before := w.snapshot()
	text, clashes, err := guest.RebaseBatch(w.doc.(guest.Rebaser), changes, []byte("["+strings.Join(batch, ",")+"]"))
	if w.snapshot() != before {
		w.t.Fatalf("rebasing %v changed the workbook", commands)
	}
	if err != nil || len(clashes) > 0 {
		return nil, clashes, err
	}
	var kept []json.RawMessage
	if err := json.Unmarshal(text, &kept); err != nil {
		w.t.Fatalf("%v: %s", err, text)
	}
	batch = nil
	for _, command := range kept {
		batch = append(batch, string(command))
	}
	return batch, nil, nil
}

// race has lists with "; " between their items. Mine is one batch, made before theirs and after the set-up.
type race struct{ setUp, theirs, mine, want string }

func list(items string) []string {
	if items == "" {
		return nil
	}
	return strings.Split(items, "; ")
}

// commands also takes an entry as "B4 175".
func commands(items string) []string {
	batch := list(items)
	for i, item := range batch {
		if kind, _, _ := strings.Cut(item, " "); !strings.Contains(kind, ".") {
			batch[i] = setCommand(item)
		}
	}
	return batch
}

func (test race) start(t *testing.T) (*tester, []string, []abi.Clash) {
	t.Helper()
	w := withList(t)
	w.do(commands(test.setUp)...)
	batch, clashes, err := w.rebased(w.since(commands(test.theirs)...), commands(test.mine)...)
	if err != nil {
		t.Fatal(err)
	}
	return w, batch, clashes
}

func each(t *testing.T, tests []race, check func(*testing.T, race)) {
	for _, test := range tests {
		t.Run(test.mine+" after "+test.theirs, func(t *testing.T) { check(t, test) })
	}
}

const (
	insertAbove  = `rows.insert "row":2`
	insertInside = `rows.insert "row":4`
	deleteFood   = `rows.delete "row":3`
	deleteTravel = `rows.delete "row":4`
	deleteTotal  = `rows.delete "row":6`
	insertLeft   = `columns.insert "column":"A"`
	renameData   = `sheet.rename "name":"Data"`
	moveList     = `range.move "range":"A1:B6","to":"D11"`
	moveToOther  = `range.move "range":"A1:B6","to":"C3","to_sheet":"Other"`
	sortByItem   = `range.sort "range":"A2:B5","keys":[{"column":"A"}]` // Food, Power, Rent, Travel
	makeTable    = `table.set "name":"Costs","range":"A1:B5"`
	defineRate   = `name.set "name":"Rate","formula":"=Sheet1!$B$2"`
	renameRate   = `name.rename "name":"Rate","to":"Fee"`
)

// In these, want is what some ranges hold in the end.
func TestRebasedBatchesLandWhereTheyWereAimed(t *testing.T) {
	each(t, []race{
		{"", insertAbove, "B4 =B3+$B$2", "A5:B5 Travel,=B4+$B$3"},
		{"", deleteFood, "B4 =B2+B5", "A3:B3 Travel,=B2+B4"},
		{"", insertLeft, "B4 =SUM(A:A,2:3)", "B4:C4 Travel,=SUM(B:B,2:3)"},
		{"", insertAbove, "D1 =SUM(B2:B5,B:B,2:3)", "D1 =SUM(B3:B6,B:B,3:4)"},
		{"", moveList, "B4 =B3+H1", "D14:E14 Travel,=E13+H1"},
		{"", moveToOther, "B4 =B3+H1", "Other!C6:D6 Travel,=D5+Sheet1!H1"},
		{"", sortByItem, "B4 =B3&A4&SUM(B2:B5)", "A5:B5 Travel,=B2&A5&SUM(B2:B5)"},
		{"", renameData, "B4 =Sheet1!B3", "Data!B4 =Data!B3"},
		{"", renameData + `; sheet.rename "sheet":"Other","name":"Sheet1"`,
			"B4 =Other!A1; Other!A1 =SUM(Sheet1:Other!B2)",
			"Data!B4 =Sheet1!A1; A1 =SUM(Data:Sheet1!B2)"},
		{"", insertAbove, "Other!A1 =Sheet1!B4+B4", "Other!A1 =Sheet1!B5+B4"},
		{"",
			insertAbove + "; " + insertLeft + `; range.sort "range":"B3:C6","keys":[{"column":"B"}]; rows.delete "row":1; ` + renameData,
			"B4 175", "Data!B5:C5 Travel,175"},
		{"", insertAbove, "B4 +B3*2; B5 -none; B3 '=B2", "B4:B6 '=B2;=+B4*2;'-none"},
		{`range.style "range":"B4","style":{"number_format":"@"}`, insertAbove, "B4 =B3", "B5 =B3"},
		{"", insertAbove, `range.style "range":"B4","style":{"number_format":"@"}; B4 =B3`, "B5 =B3"},
		{"", "B3 1; Other!B4 2; " + defineRate + `; sheet.add "position":1; sheet.move "position":1`, "B4 175",
			"B3:B4 1;175"},

		{defineRate, renameRate, "B4 =rate+LET(Rate,1,Rate)", "B4 =Fee+LET(Rate,1,Rate)"},
		{defineRate + `; name.set "name":"Tax","formula":"=1"`,
			renameRate + `; name.rename "name":"Tax","to":"Rate"; name.rename "name":"Fee","to":"Tax"`, "B4 =Rate-Tax",
			"B4 =Tax-Rate"},
		{`name.set "sheet":"Other","name":"Rate","formula":"=1"; ` + defineRate,
			`name.rename "sheet":"Other","name":"Rate","to":"Fee"`,
			"B4 =Rate+Other!Rate; Other!A1 =Rate", "B4 =Rate+Other!Fee; Other!A1 =Fee"},
		{makeTable, "B1 Price", "D1 =SUM(Costs[cost]); A3 =[@Cost]", "D1 =SUM(Costs[Price]); A3 =Costs[@Price]"},
		{makeTable, `range.set "cell":"A1","inputs":[["Cost","Item"]]`, "D1 =SUM(Costs[Cost])", "D1 =SUM(Costs[Item])"},

		{"", insertInside + "; A4 Gym", `range.set "cell":"B2","inputs":[[1],[2],["=B3"],[{"input":"=B4"}]]`,
			"A2:B6 Rent,1;Food,2;Gym,;Travel,=B3;Power,=B5"},
		{"", sortByItem, `range.set "cell":"B2","inputs":[[1],[null],[3]]`, "A2:B5 Food,400;Power,90;Rent,1;Travel,3"},
		{"", `columns.insert "column":"B"; B4 new`, `range.set "cell":"A4","inputs":[["Trips",1]]`,
			"A4:C4 Trips,new,1"},
		{"", deleteFood, `range.set "cell":"B2","inputs":[[1],[null],[3]]`, "A2:B3 Rent,1;Travel,3"},
		{"", insertAbove, `range.array "range":"D4:D5","input":"=B4:B5"`, "D5 =B5:B6"},
		{"", insertInside + "; A4 Gym", `range.clear "range":"A3:B4"`, "A2:A6 Rent;;Gym;;Power"},
		{"", sortByItem, `range.clear "range":"A2:B3"`, "A2:A5 ;Power;;Travel"},
		{"", deleteTravel, `range.clear "range":"A4:B4"`, "A2:A4 Rent;Food;Power"},
		{"C2 =B2*2", insertInside, `range.fill "source":"C2","range":"C2:C5"`, "C6 =B6*2"},
		{"C2 =B2/SUM(B$2:B$5)", `range.sort "range":"A2:C5","keys":[{"column":"A"}]`,
			`range.fill "source":"C2","range":"C2:C5"`, "C2 =B2/SUM(B$2:B$5)"},
		{"C3 =B3-B2", `columns.insert "column":"C"`, `range.fill "source":"C3","range":"C3:C5"`, "D5 =B5-B4"},
		{"C3 =B3-B2", insertAbove, `range.copy "range":"B3:C3","to":"F9","transpose":true`, "F11 =F10-E10"},
		{"F1 x", sortByItem, `range.copy "range":"F1","to":"C2:C5"`, "C2:C5 x;x;x;x"},
		{"C2 apart", "C4 1", sortByItem, "A2:A5 Food;Power;Rent;Travel"},
		{"", insertAbove, `range.copy "range":"A4:B4","to":"A9"`, "A10:B10 Travel,150"},
		{"", insertAbove + "; B5 1", `range.move "range":"A4:B4","to":"A9"; A9 Trips`, "A10:B10 Trips,1"},
		{"", insertInside + `; range.set "cell":"A4","inputs":[["Gym",1]]; ` + insertLeft, sortByCost,
			"B1:B6 Item;Gym;Power;Travel;Food;Rent"},
		{"", insertAbove, sortByItem + "; B5 175", "A6:B6 Travel,175"},
		{"", insertAbove, `range.reorder "range":"A2:B3","rows":[3,2]; B2 1`, "A3:B4 Food,1;Rent,1200"},
		{"", insertAbove, `text.replace "sheet":"Sheet1","range":"A2:A3","find":"o","replace":"0"`,
			"A4:A6 F00d;Travel;Power"},

		{"", insertInside + "; A4 Gym", `rows.delete "row":3,"count":2`, "A2:A4 Rent;Gym;Power"},
		{"", deleteTravel, deleteTravel + "; B4 1", "A2:B4 Rent,1200;Food,400;Power,1"},
		{"", sortByItem, `rows.delete "row":2,"count":2; B2 175`, "A2:B3 Power,90;Travel,175"},
		{"", insertLeft, `columns.delete "column":"A"; A4 175`, "B4 175"},
		{"", insertAbove, insertInside + "; A4 Gym; B5 =B4", "A4:B6 Food,400;Gym,;Travel,=B5"},
		{"", insertInside + "; A4 Art", insertInside + "; A4 Gym; B5 175", "A4:B6 Art,;Gym,;Travel,175"},
		{"", `rows.delete "row":3,"count":2`, insertInside + "; A4 Gym; B6 1", "A2:B4 Rent,1200;Gym,;Power,1"},
		{"", sortByItem, insertInside + "; A4 Gym; B5 175", "A4:B6 Rent,1200;Gym,;Travel,175"},
		{"", `range.set "cell":"B3","inputs":[[1],[2]]`, insertInside + "; B4 3", "B3:B5 1;3;2"},
		{"", insertAbove, renameData + "; Data!B4 =Data!B3", "Data!B5 =Data!B4"},
		{"", renameData, `sheet.add "name":"New"; New!A1 =Sheet1!B4`, "New!A1 =Data!B4"},
		{"", `sheet.add; Sheet3!A1 theirs`, `sheet.add; Sheet3!A1 mine; D1 =Sheet3!A1`,
			"Sheet3!A1 theirs; Sheet4!A1 mine; D1 =Sheet4!A1"},
		{"", insertAbove, `sheet.copy "name":"Copy"; Copy!B4 175`, "Copy!A5:B5 Travel,175; B5 150"},
	}, func(t *testing.T, test race) {
		w, batch, clashes := test.start(t)
		if len(clashes) > 0 {
			t.Fatalf("clashes: %s", encoded(clashes))
		}
		w.do(batch...)
		w.holds(list(test.want)...)
	})
}

// In these, want is the rebased batch.
func TestRebaseRewritesEveryKindOfAddress(t *testing.T) {
	each(t, []race{
		{"", insertAbove, `cell.set "cell":"b1","input":"=sum( a1 )"`, `cell.set "cell":"b1","input":"=sum( a1 )"`},
		{"", insertAbove, `note.set "cell":"B4","text":"=B3"`, `note.set "cell":"B5","text":"=B3"`},
		{"", insertAbove + "; " + renameData, `link.set "sheet":"Other","range":"A4","location":"Sheet1!B4"`,
			`link.set "sheet":"Other","range":"A4","location":"Data!B5"`},
		{"", insertInside, `range.style "range":"A3:B4","outline":{}`, `range.style "range":"A3:B5","outline":{}`},
		{"", insertInside, `range.style "range":"B:B","style":{}`, `range.style "range":"B:B","style":{}`},
		{"", sortByItem, `range.style "range":"A2:B3","style":{}`,
			`range.style "range":"A2:B2","style":{}; range.style "range":"A4:B4","style":{}`},
		{"", insertLeft, `range.merge "range":"D1:E1"; range.unmerge "range":"D:E"`,
			`range.merge "range":"E1:F1"; range.unmerge "range":"E:F"`},
		{"", insertInside, `rows.set "row":3,"count":2,"hidden":true`,
			`rows.set "row":3,"count":1,"hidden":true; rows.set "row":5,"count":1,"hidden":true`},
		{"", insertLeft, `columns.set "column":"B","width":9`, `columns.set "column":"C","width":9`},
		{"", `rows.insert "row":1`, `sheet.set "view":{"frozen_rows":1,"zoom":null}`,
			`sheet.set "view":{"frozen_rows":2,"zoom":null}`},
		{"", `rows.delete "row":2`,
			`conditional.add "rule":{"ranges":["B2:B5"],"type":"expression","formulas":["=B2>$B$5"]}`,
			`conditional.add "rule":{"ranges":["B2:B4"],"type":"expression","formulas":["=B2>$B$4"]}`},
		{"", sortByItem, `conditional.add "rule":{"ranges":["B2:B5"],"type":"expression","formulas":["=B2>$B$5"]}`,
			`conditional.add "rule":{"ranges":["B2:B5"],"type":"expression","formulas":["=B2>$B$3"]}`},
		{"", `rows.insert "row":1`,
			`conditional.add "rule":{"ranges":["B:B"],"type":"dataBar","stops":[{"type":"formula","value":"=B1+$D$1"}]}`,
			`conditional.add "rule":{"ranges":["B:B"],"type":"dataBar","stops":[{"type":"formula","value":"=B1+$D$2"}]}`},
		{"", insertAbove,
			`validation.set "rule":{"ranges":["D4"],"type":"list","allow_blank":false,"formulas":["=$A$2:$A$5"]}`,
			`validation.set "rule":{"ranges":["D5"],"type":"list","allow_blank":false,"formulas":["=$A$3:$A$6"]}`},
		{"", insertAbove, `validation.clear "range":"B4"; conditional.clear`,
			`validation.clear "range":"B5"; conditional.clear`},
		{"", `columns.insert "column":"B"`, `filter.set "range":"A1:B5","columns":[{"offset":1,"values":["90"]}]`,
			`filter.set "range":"A1:C5","columns":[{"offset":2,"values":["90"]}]`},
		{"", insertLeft, `filter.clear "range":"A1"`, `filter.clear "range":"B1"`},
		{"", insertInside, makeTable, `table.set "name":"Costs","range":"A1:B6"`},
		{makeTable, `table.delete "name":"Costs"`, `table.delete "name":"Costs"`, ""},
		{defineRate, renameRate + "; " + insertAbove, `name.set "name":"Rate","formula":"=Sheet1!$B$4+Sheet1!B4"`,
			`name.set "name":"Fee","formula":"=Sheet1!$B$5+Sheet1!B4"`},
		{`sheet.delete "sheet":"Other"`, `sheet.add`, `name.set "name":"Rate","formula":"=$B$4"`,
			`name.set "name":"Rate","formula":"=Sheet1!$B$4"`},
		{"", `sheet.add "position":1`,
			`sheet.add "name":"New","position":2; sheet.move "position":3; workbook.set "settings":{"active_sheet":0}`,
			`sheet.add "name":"New","position":3; sheet.move "position":4; workbook.set "settings":{"active_sheet":1}`},
		{"", renameData,
			`protection.set "sheet":"Sheet1","protected":true; workbook.recalculate; sheet.delete "sheet":"Sheet1"`,
			`protection.set "sheet":"Data","protected":true; workbook.recalculate; sheet.delete "sheet":"Data"`},
		{"", `sheet.delete "sheet":"Other"`, `sheet.delete "sheet":"Other"`, ""},
	}, func(t *testing.T, test race) {
		_, got, clashes := test.start(t)
		want := commands(test.want)
		for i := range want {
			want[i] = spell(want[i])
		}
		if len(clashes) > 0 || !slices.Equal(got, want) {
			t.Errorf("got %s %s, want %s", got, encoded(clashes), want)
		}
	})
}

// In these, want is the first clash: its command, version, region and message.
func TestRebaseSaysWhatClashes(t *testing.T) {
	const leftBehind = "Sheet1!C4 lay beside rows that were sorted or moved"
	each(t, []race{
		{"", deleteTravel, "B4 175", "0 2 gone Sheet1!B4 is gone: its row was deleted"},
		{"", `columns.delete "column":"B"`, "A4 x; B4 175", "1 2 gone Sheet1!B4 is gone: its column was deleted"},
		{"", renameData + `; sheet.delete "sheet":"Data"; sheet.add "name":"Sheet1"`, "B4 175",
			"0 3 gone Sheet1!B4 is gone: its sheet was deleted"},
		{"", `range.move "range":"B2","to":"B4"`, "B4 175",
			"0 2 gone Sheet1!B4 is gone: other cells were moved over it"},
		{"", "B4 1; " + insertAbove + "; " + renameData, "B4 175", "0 2 Data[5 2 5 2] "},
		{"", "B4 1", insertAbove + "; B5 175", "1 2 Sheet1[4 2 4 2] "},
		{"", deleteFood, "B4 =B3",
			"0 2 Sheet1[3 2 3 2] the formula cannot be kept, since Sheet1!B3 is gone: its row was deleted"},
		{"", sortByItem, "D1 =SUM(B2:B3)",
			"0 2 Sheet1[1 4 1 4] the formula cannot be kept, since Sheet1!B2:B3 is no longer in one piece: its rows were sorted"},
		{"", sortByItem, "C4 paid", "0 2 Sheet1[4 3 4 3] Sheet1!C4 lay beside rows that were sorted or moved"},
		{"", moveList, "C4 paid", "0 2 Sheet1[4 3 4 3] Sheet1!C4 lay beside rows that were sorted or moved"},
		{"", sortByItem, `range.copy "range":"B4","to":"C4"`, "0 2 Sheet1[4 3 4 3] " + leftBehind},
		{"", sortByItem, `range.move "range":"B4","to":"C4"`, "0 2 Sheet1[4 3 4 3] " + leftBehind},
		{"", sortByItem, `range.array "range":"C4","input":"=1"`, "0 2 Sheet1[4 3 4 3] " + leftBehind},
		{"", sortByItem, `link.set "range":"C4","url":"https://example.org"`, "0 2 Sheet1[4 3 4 3] " + leftBehind},
		{"", "C4 paid", sortByCost,
			"0 2 Sheet1[4 3 4 3] what was entered beside Sheet1!A2:B5 would be parted from its row"},
		{"", "C4 paid", moveList,
			"0 2 Sheet1[4 3 4 3] what was entered beside Sheet1!A1:B6 would be parted from its row"},
		{"C3 =B3-B2", `rows.insert "row":3`, `range.fill "source":"C3","range":"C3:C5"`,
			"0 2 Sheet1[5 3 5 3] the formula that is copied to Sheet1!C4 would now refer to other cells"},
		{"D2 =A2", insertLeft, `range.copy "range":"D2","to":"C1"`,
			"0 2 Sheet1[1 4 1 4] the formula that is copied to Sheet1!C1 would now refer to other cells"},
		{"Other!A1 =Sheet1!B2", insertInside, `range.copy "sheet":"Other","range":"A1","to":"A2:A4"`,
			"0 2 Other[3 1 3 1] the formula that is copied to Other!A3 would now refer to other cells"},
		{"", sortByItem, `rows.set "row":4,"hidden":true`,
			"0 2 Sheet1[4 0 4 0] the rows Sheet1!4:4 were sorted or moved"},
		{"", `sheet.move "position":2`, "D1 =SUM(Sheet1:Other!A1)",
			"0 2 Sheet1[1 4 1 4] the formula cannot be kept, since the sheets were put in another order"},
		{defineRate, `name.delete "name":"Rate"`, "D1 =Rate",
			"0 2 Sheet1[1 4 1 4] the formula cannot be kept, since the name Rate was deleted, or renamed beside another like it"},
		{makeTable, `table.delete "name":"Costs"`, "D1 =SUM(Costs)",
			"0 2 Sheet1[1 4 1 4] the formula cannot be kept, since the table Costs was deleted"},
		{"", `workbook.set "settings":{"locale":"de-DE"}`, insertAbove + "; B4 1,5",
			"1 2 workbook:settings the workbook's locale, date system or precision was changed"},
		{"", deleteTravel, `range.set "cell":"B3","inputs":[[1],[2]]`,
			"0 2 gone some of Sheet1!B3:B4 is gone: its row was deleted"},
		{"", "B4 1", `range.clear "range":"A:B"`, "0 2 Sheet1[4 2 4 2] "},
		{"", "B4 1", deleteTravel, "0 2 Sheet1[4 2 4 2] "},
		{"", "Other!A1 1", `sheet.delete "sheet":"Other"`, "0 2 Other[1 1 1 1] "},
		{"", moveToOther, `sheet.delete "sheet":"Other"`, `0 2 Other[0 0 0 0] cells were moved onto the sheet "Other"`},
		{"", "E12 1", moveList, "0 2 Sheet1[12 5 12 5] "},
		{"", "B4 1", `range.copy "range":"B4","to":"D1"`, "0 2 Sheet1[4 2 4 2] "},
		{"", "B4 150 euros", `text.replace "find":"150","replace":"160"`, "0 2 Sheet1[4 2 4 2] "},
		{"", insertAbove, `text.replace "find":"B5","replace":"B4"`,
			"0 2 Sheet1[7 2 7 2] the text would be replaced in formulas, whose references may have changed"},
		{"", insertInside, moveList,
			"0 2 Sheet1[1 1 7 2] Sheet1!A1:B6 is no longer in one piece: rows or columns were inserted in it"},
		{"", moveList, deleteTravel, "0 2 Sheet1[4 3 4 edge] Sheet1!4:4 lies among cells that were moved"},
		{"D4 apart", sortByItem, deleteTravel, "0 2 Sheet1[4 3 4 edge] Sheet1!4:4 lies among cells that were sorted"},
		{"", "B2 1", sortByCost + "; B3 175",
			"1 2 gone Sheet1!B3 cannot be found: its rows were sorted into an order that is not known"},
		{"", insertInside, sortByCost + `; range.clear "range":"A2:B5"`,
			"1 2 gone some of Sheet1!A2:B5 cannot be found: its rows were sorted into an order that is not known"},
		{"", `rows.delete "row":1`, sortByCost, "0 2 gone some of Sheet1!A1:B1 is gone: its row was deleted"},
		{"", `sheet.add "name":"New"`, `sheet.add "name":"new"; new!A1 1`,
			`0 2 New[0 0 0 0] another sheet has been given the name "New"`},
		{"", renameData, `sheet.rename "name":"Mine"`, `0 2 Data[0 0 0 0] the sheet "Sheet1" was renamed "Data"`},
		{"", defineRate, defineRate, "0 2 name:rate "},
		{defineRate, renameRate, `name.set "name":"Fee","formula":"=1"`,
			"0 2 name:fee a name was renamed from or to Fee"},
		{"", makeTable, `table.set "name":"Costs","range":"A1:B3"`,
			"0 2 name:costs the table Costs was made or resized"},
		{"", "D1 1", `conditional.clear "range":"A1","priority":1`,
			`0 2 Sheet1[0 0 0 0] the rules of "Sheet1" may have other priorities by now`},
	}, func(t *testing.T, test race) {
		_, batch, clashes := test.start(t)
		if len(clashes) == 0 {
			t.Fatalf("rebased as %s", batch)
		}
		first, where := clashes[0], "gone"
		if first.Region != nil {
			where = brief(*first.Region)
		}
		if got := fmt.Sprint(first.Command, first.Version, " ", where, " ", first.Message); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	})
}

func TestAnUndoIsRebasedLikeAnyBatch(t *testing.T) {
	w := withList(t)
	inverse, _, _ := w.undoing(setCommand("B6 0"))
	batch, clashes, err := w.rebased(w.since(insertAbove, renameData), inverse...)
	if err != nil || len(clashes) > 0 {
		t.Fatal(clashes, err)
	}
	w.do(batch...)
	w.holds("Data!A7:B7 Total,=SUM(B3:B6)")

	w = withList(t)
	inverse, _, _ = w.undoing(moveList)
	undone := []abi.Change{changeOf(t, 2, w.do(inverse...))}
	batch, _, _ = w.rebased(undone, setCommand("Other!A1 =Sheet1!E14"))
	contains(t, batch[0], "=Sheet1!B4")

	inverse, _, _ = w.undoing(moveList, setCommand("H1 1"))
	undone = []abi.Change{changeOf(t, 2, w.do(inverse...))}
	_, clashes, _ = w.rebased(undone, setCommand("Other!A1 =Sheet1!E14"))
	contains(t, encoded(clashes), "Sheet1!E14 cannot be found: a move of its cells was undone")
}

func TestAnUndoPutsNothingBackBesideAnotherRow(t *testing.T) {
	w := withList(t)
	w.set("C4 paid")
	inverse, _, _ := w.undoing(`range.clear "range":"C4"`)
	_, clashes, _ := w.rebased(w.since(sortByItem), inverse...)
	contains(t, encoded(clashes), "Sheet1!C4 lay beside rows that were sorted or moved")
}

func TestRebaseRefusesBadInput(t *testing.T) {
	w := withList(t)
	changes := w.since(insertAbove)
	for _, test := range [][2]string{
		{`cell.set "cell":"nowhere","input":1`, `command 1 (cell.set): the field "cell"`},
		{`cell.set "sheet":"Nowhere","cell":"A1","input":1`, `there is no sheet named "Nowhere"`},
		{`cell.fill`, "no such command"},
		{`range.merge "range":"A4:B4"; cell.set "cell":"D4","input":"=B4"`,
			"command 1 (range.merge): merging would hide"},
	} {
		_, _, err := w.rebased(changes, list(test[0])...)
		contains(t, fmt.Sprint(err), test[1])
	}
}

// longHistory returns changes in which a row is inserted or deleted, or a cell written, in turn.
func longHistory(w *tester, count int) (changes []abi.Change) {
	for i := range count {
		command := [...]string{`rows.insert "row":%d`, `cell.set "cell":"F%d","input":1`, `rows.delete "row":%d`}[i%3]
		row := 1 + i*7919%9000
		if i%3 == 2 {
			row += 100_000
		}
		applied, err := w.try(fmt.Sprintf(command, row))
		if err != nil {
			w.t.Fatal(err)
		}
		changes = append(changes, changeOf(w.t, i+2, applied))
		w.doc.Rollback()
	}
	return changes
}

func BenchmarkRebase(b *testing.B) {
	run := func(name string, w *tester, changes []abi.Change, commands ...string) {
		batch := []byte("[" + strings.Join(commands, ",") + "]")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, clashes, err := guest.RebaseBatch(w.doc.(guest.Rebaser), changes, batch); err != nil || len(clashes) > 0 {
					b.Fatal(clashes, err)
				}
			}
		})
	}
	var entries []string
	for row := 1; row <= abi.MaxBatchCommands; row++ {
		entries = append(entries, setCommand(fmt.Sprintf("C%d =A%d*B%d", row, row, row)))
	}
	w := opened(b, nil)
	run("6000 versions", w, longHistory(w, 6000), entries...)
	run("60000 versions", w, longHistory(w, 60_000), entries...)

	w = filled(b, "A1 1", "A2 2")
	w.do(`range.fill "source":"A1:A2","range":"A1:A200000","series":true`)
	sort := w.since(`range.sort "range":"A1:C200000","keys":[{"column":"A","descending":true}]`)
	run("sort", w, sort, entries...)
	run("paste", w, sort, spell(`range.set "cell":"B1","inputs":[`+strings.Repeat("[1],", 199_999)+`[2]]`))
}
