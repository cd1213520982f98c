package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
)

// withLongList has the rows r11 to r22 and a total, with rules, names, notes and readers that span them.
func withLongList(t *testing.T, g generator) *tester {
	w := opened(t, nil)
	batch := commands(`sheet.add "name":"Other"; A2 top; A23 total; B23 =SUM(B11:B22); ` +
		`Other!A1 =Sheet1!B12+SUM(Sheet1!B11:B22); name.set "name":"All","formula":"=Sheet1!$B$11:$B$22"; ` +
		`conditional.add "rule":{"ranges":["B11:B22"],"type":"cellIs","operator":"lessThan","formulas":["=$B$13"]}; ` +
		`validation.set "rule":{"ranges":["B11:B22"],"type":"decimal","operator":"greaterThan","formulas":["=-1"]}; ` +
		`note.set "cell":"A12","text":"mine"; note.set "cell":"A19","text":"theirs"; rows.set "row":13,"height":30; ` +
		`link.set "range":"A13","location":"B15"; range.style "range":"A11:B11","style":{"font":{"bold":true}}`)
	for row := 11; row <= 22; row++ {
		batch = append(batch, commands(fmt.Sprintf("A%[1]d r%[1]d; B%[1]d %d; C%[1]d =B%[1]d*2", row, g.IntN(90)))...)
	}
	w.do(batch...)
	return w
}

func (w *tester) rowOf(label string) int {
	for at, cell := range bookOf(w).Sheets[0].Cells.ByColumn(address.Everything) {
		if cell.Value.Text() == label {
			return at.Row + 1
		}
	}
	w.t.Fatalf("%s is gone", label)
	return 0
}

// TestUndoLeavesWhatOthersDidAlone compares an undo with a workbook in which the edit was never made.
func TestUndoLeavesWhatOthersDidAlone(t *testing.T) {
	edits := []string{
		`cell.set "cell":"B1№","input":"=B20+1"`, `range.set "cell":"A1№","inputs":[["x",1],["y",2]]`,
		`range.copy "range":"A14:C15","to":"A1№"`, `range.clear "range":"A11:C1№","what":"all"`,
		`rows.insert "row":1№,"count":№`, `rows.delete "row":1№`, `rows.delete "row":11,"count":№`,
		`rows.delete "row":14; rows.delete "row":1№`,
		`range.move "range":"A1№:C13","to":"H6"`, `range.move "range":"A14:C14","to":"A1№"`,
		`range.move "range":"A1№:B13","to":"A1","to_sheet":"Other"`,
		`range.sort "range":"A11:C14","keys":[{"column":"B"}]`,
	}
	for seed := range 8 * *histories {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		w := withLongList(t, g)
		never, mine := opened(t, []byte(w.snapshot())), g.expand(edits[seed%len(edits)])
		inverse, _, err := w.undoing(list(mine)...)
		if err != nil {
			t.Fatal(mine, err)
		}
		var changes []abi.Change
		var theirs []string
		for i := range 1 + g.IntN(5) {
			label, roll := fmt.Sprint("r", 17+g.IntN(6)), g.IntN(5)
			aimed := func(w *tester) string {
				row := w.rowOf(label)
				return []string{
					setCommand(fmt.Sprintf("B%d %d", row, 100+i)),
					fmt.Sprintf(`rows.insert "row":%d`, row),
					fmt.Sprintf(`rows.insert "row":%d,"count":2`, w.rowOf("top")),
					fmt.Sprintf(`rows.set "row":%d,"height":%d`, row, 40+i),
					fmt.Sprintf(`range.sort "range":"A%d:C%d","keys":[{"column":"A","descending":%t}]`,
						w.rowOf("r16")+1, w.rowOf("total")-1, i%2 == 0),
				}[roll]
			}
			theirs = append(theirs, aimed(w))
			changes = append(changes, changeOf(t, i+2, w.do(aimed(w))))
			never.do(aimed(never))
		}
		batch, clashes, err := w.rebased(changes, inverse...)
		if err != nil || len(clashes) > 0 {
			t.Fatalf("seed %d: undoing %s after %q gave %v %s", seed, mine, theirs, err, encoded(clashes))
		}
		if w.do(batch...); w.authored() != never.authored() {
			t.Fatalf("seed %d: undoing %s after %q gave\n%s\nnot\n%s", seed, mine, theirs,
				w.authored(), never.authored())
		}
	}
}

func undoneAfter(t *testing.T, test race) (*tester, []string, []abi.Clash) {
	w := withList(t)
	w.do(commands(test.setUp)...)
	inverse, _, err := w.undoing(commands(test.mine)...)
	if err != nil {
		t.Fatal(err)
	}
	batch, clashes, err := w.rebased(w.since(commands(test.theirs)...), inverse...)
	if err != nil {
		t.Fatal(err)
	}
	return w, batch, clashes
}

const (
	noteTravel = `note.set "cell":"A4","text":"by train"; rows.set "row":4,"height":30`
	ruleCosts  = `validation.set "rule":{"ranges":["B2:B5"],"type":"whole","operator":"greaterThan","formulas":["=0"]}`
	sortThree  = `range.sort "range":"A2:B4","keys":[{"column":"A"}]`
	pasteTwo   = `range.set "cell":"B3","inputs":[[1],[2]]`
)

func TestUndoFindsItsCellsAmongOthersChanges(t *testing.T) {
	each(t, []race{
		{"", sortByItem, "B4 175", "A5:B5 Travel,150"},
		{"", insertInside, pasteTwo, "A3:B5 Food,400;,;Travel,150"},
		{"", sortByItem, pasteTwo, "A2:B5 Food,400;Power,90;Rent,1200;Travel,150"},
		{"", "B3 1; " + insertAbove, `rows.delete "row":5`, "A4:B7 Food,1;Travel,150;Power,90;Total,=SUM(B3:B6)"},
		{noteTravel, sortThree, deleteTravel, "A2:B6 Food,400;Travel,150;Power,90;Rent,1200;Total,=SUM(B2:B5)"},
		{ruleCosts, "B2 1; " + insertInside, `rows.delete "row":2`, "A2:B3 Rent,1200;Food,1"},
		{makeTable, "B2 1; " + insertInside, `rows.delete "row":2`, "A2:B3 Rent,1200;Food,1"},
		{"", "B3 1; " + insertInside, sortByItem, "A2:B6 Rent,1200;Food,400;,;Travel,150;Power,1"},
		{"", "C3 1; " + insertAbove, `columns.delete "column":"A"`, "A4:D4 Food,400,,1"},
		{"", "E13 1; " + `rows.insert "row":9`, moveList, "A3:B3 Food,1"},
		{"", "B2 1; B6 2", insertInside, "A2:B5 Rent,1;Food,400;Travel,150;Power,2"},
	}, func(t *testing.T, test race) {
		w, batch, clashes := undoneAfter(t, test)
		if len(clashes) > 0 {
			t.Fatal(encoded(clashes))
		}
		w.do(batch...)
		w.holds(test.want)
		if test.setUp == noteTravel {
			w.answers(`cell.get "cell":"A3"`, "by train")
			w.answers("sheet.get", `{"first":3,"last":3,"size":30`)
		}
	})
}

func TestUndoClashesWhereOthersWrote(t *testing.T) {
	each(t, []race{
		{"", "B4 1; " + sortByItem, "B4 175", `"box":[5,2,5,2]`},
		{"", "B4 1", insertInside, `"box":[4,2,4,2]`},
		{"", "B5 1", `rows.delete "row":5`, `"box":[5,2,5,2]`},
		{"", "B3 1", moveList, `"box":[3,2,3,2]`},
		{ruleCosts, `validation.clear "range":"B3"`, `rows.delete "row":2`, "has been changed"},
	}, func(t *testing.T, test race) {
		_, _, clashes := undoneAfter(t, test)
		contains(t, encoded(clashes), test.want)
	})
}

// In these, want is what the undo writes.
func TestUndoWritesOnlyWhatItMust(t *testing.T) {
	each(t, []race{
		{ruleCosts, "", insertInside, ""},
		{noteTravel, "", insertLeft, ""},
		{noteTravel, "", sortByItem, ""},
		{ruleCosts, "", moveList, ""},
		{ruleCosts, "", deleteFood, "[3,1,3,2]"},
		{ruleCosts, "", `rows.delete "row":2`, "[2,1,2,2] [6,2,6,2] [2,2,2,2]"},
		{"", "", `range.move "range":"A2","to":"A4"`, "[4,1,4,1]"},
		{"", "", `range.set "cell":"B2","inputs":[[1],[400],[2]]`, "[2,2,2,2] [4,2,4,2]"},
	}, func(t *testing.T, test race) {
		w, batch, _ := undoneAfter(t, test)
		applied := w.do(batch...)
		var wanted []abi.Region
		for corners := range strings.FieldsSeq(test.want) {
			var box abi.Box
			_, _ = fmt.Sscanf(corners, "[%d,%d,%d,%d]", &box[0], &box[1], &box[2], &box[3])
			wanted = append(wanted, abi.Region{Scope: "Sheet1", Box: &box})
		}
		for at := range (address.Area{Top: -1, Left: -1, Bottom: 20, Right: 9}).Cells() {
			if s := bookOf(w).Sheets[0]; reports(applied.Written, s, at) != reports(wanted, s, at) {
				t.Fatalf("it wrote %s", encoded(applied.Written))
			}
		}
		contains(t, encoded(applied.Moves), "not sheet.restore")
	})
}
