package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
)

// withList returns the list A1:B6 on Sheet1, and an empty sheet Other.
func withList(t testing.TB) *tester {
	t.Helper()
	w := opened(t, nil)
	w.do(`sheet.add "name":"Other"`, `range.set "cell":"A1","inputs":[["Item","Cost"],["Rent",1200],["Food",400],`+
		`["Travel",150],["Power",90],["Total","=SUM(B2:B5)"]]`)
	return w
}

func brief(region abi.Region) string {
	if region.Box == nil {
		return region.Scope
	}
	return strings.NewReplacer("1048576", "end", "16384", "edge").Replace(fmt.Sprint(region.Scope, *region.Box))
}

func briefly(regions []abi.Region) string {
	var texts []string
	for _, region := range regions {
		texts = append(texts, brief(region))
	}
	return strings.Join(texts, ", ")
}

func briefMoves(moves []abi.Move) string {
	var texts []string
	for _, move := range moves {
		switch {
		case move.To != nil:
			texts = append(texts, brief(move.From)+" to "+brief(*move.To))
		case move.Order != nil:
			texts = append(texts, fmt.Sprint(brief(move.From), " as ", move.Order))
		default:
			texts = append(texts, brief(move.From)+" gone")
		}
	}
	return strings.Join(texts, ", ")
}

const sortByCost = `range.sort "range":"A1:B5","header":true,"keys":[{"column":"B"}]`

func TestReportsSayWhereContentWent(t *testing.T) {
	for _, test := range []struct{ batch, moves, written, changed string }{
		{`rows.insert "row":3`, "Sheet1[3 0 1048575 edge] to Sheet1[4 0 end edge]", "", ""},
		{`rows.delete "row":4`, "Sheet1[4 0 4 edge] gone, Sheet1[5 0 end edge] to Sheet1[4 0 1048575 edge]",
			"Other[1 1 1 1]", "Sheet1[5 2 5 2], Other[1 1 1 1]"},
		{`columns.insert "column":"A","count":2`, "Sheet1[0 1 end 16382] to Sheet1[0 3 end edge]", "", ""},
		{`range.move "range":"A4:B4","to":"B4"`, "Sheet1[4 3 4 3] gone, Sheet1[4 1 4 2] to Sheet1[4 2 4 3]",
			"", "Sheet1[6 2 6 2]"},
		{sortByCost, "Sheet1[2 1 5 2] as [3 2 1 0]", "", "Other[1 1 1 1]"},
		{`sheet.rename "name":"Data"`, "Sheet1 to Data", "", ""},
		{`sheet.delete "sheet":"Sheet1"`, "Sheet1 gone", "Other[1 1 1 1]", "Other[1 1 1 1]"},
		{`sheet.move "position":2`, "Sheet1 to Sheet1", "", ""},
		{`sheet.add "name":"New"`, "New to New", "New", ""},
		{`name.set "name":"Rate","formula":"=1"`, "", "name:rate", ""},
		{`name.set "name":"A","formula":"=1"; name.rename "name":"A","to":"B"`, "name:a to name:b", "name:a, name:b",
			""},
		{`protection.set "sheet":"Sheet1","protected":true`, "", "Sheet1[0 0 0 0]", ""},
		{`workbook.set "settings":{"active_sheet":1}`, "", "workbook:settings", ""},
		{`workbook.set "settings":{"locale":"fr-FR"}`, "", "", ""},
		{`rows.set "row":4,"height":30; cell.set "cell":"A4","input":"Trips"; rows.insert "row":1; sheet.rename "name":"Data"`,
			"Sheet1[1 0 1048575 edge] to Sheet1[2 0 end edge], Sheet1 to Data", "Data[5 0 5 1]", ""},
		{`cell.set "cell":"A2","input":"Home"; ` + sortByCost, "Sheet1[2 1 5 2] as [3 2 1 0]", "Sheet1[5 1 5 1]",
			"Other[1 1 1 1]"},
		{`cell.set "cell":"D9","input":1; columns.delete "column":"D"`,
			"Sheet1[0 4 end 4] gone, Sheet1[0 5 end edge] to Sheet1[0 4 end 16383]", "", ""},
	} {
		w := withList(t)
		w.set("Other!A1 =Sheet1!B4")
		applied := w.do(strings.Split(test.batch, "; ")...)
		got := [...]string{briefMoves(applied.Moves), briefly(applied.Written), briefly(applied.Changed)}
		if want := [...]string{test.moves, test.written, test.changed}; got != want {
			t.Errorf("%s reports %q, want %q", test.batch, got, want)
		}
	}
}

func TestAResultThatChangedBeforeItsCellMovedIsReportedWhereItEnds(t *testing.T) {
	w := filled(t, "A1 =SEQUENCE(2)")
	applied := w.do(`range.clear "range":"A1"`, `range.move "range":"A2","to":"D9"`)
	contains(t, briefly(applied.Changed), "Sheet1[9 4 9 4]")
}

func TestAFormulaWhoseReferenceBreaksIsWritten(t *testing.T) {
	for _, test := range []race{
		{setUp: "F9 =B4", mine: `range.move "range":"B2","to":"B4"`, want: "Sheet1[9 6 9 6]"},
		{setUp: "F9 =B4", mine: deleteTravel, want: ""},
		{setUp: "Other!A1 =Sheet1!B4+#REF!", mine: deleteFood, want: ""},
		{setUp: defineRate, mine: `rows.delete "row":2`, want: "name:rate"},
		{setUp: `link.set "sheet":"Other","range":"A1","location":"Sheet1!B4"`,
			mine: deleteTravel, want: "Other[0 0 0 0]"},
		{setUp: makeTable + "; Other!A1 =SUM(Costs[Cost])",
			mine: `columns.delete "column":"B"`, want: "Other[1 1 1 1]"},
	} {
		w := withList(t)
		w.do(commands(test.setUp)...)
		if got := briefly(w.do(test.mine).Written); got != test.want {
			t.Errorf("%s after %s writes %q, want %q", test.mine, test.setUp, got, test.want)
		}
	}
}

func TestADeletionTouchesTheFormulasAboveItThatItBreaks(t *testing.T) {
	w := withList(t)
	w.set("F1 =B4", "G1 =B5")
	contains(t, briefly(abi.Touched(w.do(deleteTravel).Moves)), "Sheet1[1 6 1 6]", "not Sheet1[1 7")
}

func TestSortsAndCutsAimAtTheCellsBesideTheirRows(t *testing.T) {
	for command, want := range map[string]string{sortByCost: "Sheet1[2 3 5 3]", moveList: "Sheet1[1 3 6 3]"} {
		if got := briefly(withList(t).do(command).Aimed); got != want {
			t.Errorf("%s aims at %s, want %s", command, got, want)
		}
	}
}

func TestFormulasUseTheScopesThatTheyMention(t *testing.T) {
	w := withList(t)
	w.do(`sheet.add "name":"Third"`, `table.set "name":"Costs","range":"A1:B5"`)
	uses := w.set("Third!A1 =Other!A1+Rate+SUM(Costs[Cost])").Uses
	if got := slices.Sorted(slices.Values(uses)); !slices.Equal(got, []string{"Other", "Sheet1", "Third", "name:rate"}) {
		t.Errorf("the formula uses %q", got)
	}
}

func TestACopyUsesTheSheetsThatItsFormulasMention(t *testing.T) {
	for _, command := range []string{`range.copy "range":"D1","to":"D2"`, `range.fill "source":"D1","range":"D1:D2"`} {
		w := withList(t)
		w.set("D1 =Other!A1")
		if uses := w.do(command).Uses; !slices.Contains(uses, "Other") {
			t.Errorf("%s uses %q", command, uses)
		}
	}
}

func TestAnUndoUsesTheSheetsThatItsFormulasMention(t *testing.T) {
	for _, command := range []string{setCommand("D1 1"), `name.set "name":"Tax","formula":"=1"`, `note.set "cell":"A1","text":"x"`} {
		w := withList(t)
		w.do(setCommand("D1 =Other!A1"), `name.set "name":"Rate","formula":"=Other!$A$1"`,
			`link.set "range":"A1","location":"Other!A1"`)
		inverse, _, _ := w.undoing(command)
		if uses := w.do(inverse...).Uses; !slices.Contains(uses, "Other") {
			t.Errorf("undoing %s uses %q", command, uses)
		}
	}
}

func TestAMandateForASheetCoversAllThatMovesOnIt(t *testing.T) {
	for _, command := range []string{
		`rows.insert "row":3`, `rows.delete "row":3`, sortByCost, `cell.set "cell":"B1","input":"Price"`,
		`table.set "name":"Costs","range":"A1:B4"`, `table.delete "name":"Costs"`, `sheet.move "position":2`,
	} {
		w := withList(t)
		w.do(`table.set "name":"Costs","range":"A1:B5"`, setCommand("Other!A1 =SUM(Costs[Cost],Sheet1!B4)"))
		applied := w.do(command)
		outside := func(region abi.Region) bool { return region.Scope != "Sheet1" }
		if len(applied.Moves) == 0 || slices.ContainsFunc(slices.Concat(applied.Written, abi.Touched(applied.Moves)), outside) {
			t.Errorf("%s reports %s", command, effects(applied))
		}
	}
}

func TestMovesPastTheLimitsAreReportedAsLost(t *testing.T) {
	w := filled(t, "A1 1", "A2 2")
	rows := abi.MaxOrderedRows + 1
	applied, err := w.try(fmt.Sprintf(`range.fill "source":"A1:A2","range":"A1:A%d","series":true`, rows),
		`range.sort "range":"A:A","keys":[{"column":"A","descending":true}]`)
	if got := briefMoves(applied.Moves); err != nil || got != "Sheet1[1 1 262145 1] gone" {
		t.Errorf("the sort reports %s, %v", got, err)
	}
	w.shows("A1 262145")

	w = filled(t, "A1 1")
	applied, err = w.try(slices.Repeat([]string{`range.move "range":"C3:D4","to":"D4"`}, abi.MaxBatchCommands)...)
	if got := briefMoves(applied.Moves); err != nil || got != "Sheet1[0 0 end edge] gone" {
		t.Errorf("30,000 moves are reported as %.200s, %v", got, err)
	}
}

func TestPassagesHoldNamesShownTextAndNotes(t *testing.T) {
	w := filled(t, "B1 Rent", "A2 1200", "B2 =A2*2", "C2 =\"\"")
	w.do(`range.style "range":"A2:D2","style":{"number_format":"#,##0"}`, `note.set "cell":"D9","text":"last"`,
		`note.set "cell":"B1","text":"monthly"`, `note.set "cell":"A1","text":"first"`,
		`sheet.add "name":"B2"`, setCommand("B2!A1 x"), `sheet.add "name":"It's!"`)
	want := []abi.Passage{
		{Address: "Sheet1", Text: "Sheet1"},
		{Address: "Sheet1!A1", Text: "first"},
		{Address: "Sheet1!B1", Text: "Rent\nmonthly"},
		{Address: "Sheet1!A2", Text: "1,200"},
		{Address: "Sheet1!B2", Text: "2,400"},
		{Address: "Sheet1!D9", Text: "last"},
		{Address: "'B2'", Text: "B2"},
		{Address: "'B2'!A1", Text: "x"},
		{Address: "'It''s!'", Text: "It's!"},
	}
	doc := w.doc.(guest.Searchable)
	if got := slices.Collect(doc.Passages("")); !slices.Equal(got, want) {
		t.Fatalf("the passages are %q", got)
	}
	for i, passage := range want {
		if got := slices.Collect(doc.Passages(passage.Address)); !slices.Equal(got, want[i:]) {
			t.Errorf("from %s the passages are %q", passage.Address, got)
		}
		w.answers(`regions "address":`+encoded(passage.Address), `"scope"`)
	}
}
