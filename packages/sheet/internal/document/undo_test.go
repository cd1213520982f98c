package document

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/view"
)

// undoing applies a batch, and returns the commands that the version before it gives for taking it back.
func (w *tester) undoing(batch ...string) (inverse []string, pages int, err error) {
	original := w.snapshot()
	before := opened(w.t, []byte(original))
	applied, err := w.try(batch...)
	if err != nil || applied.Empty() {
		return nil, 0, err
	}
	commands := make([]map[string]any, len(batch))
	for i, command := range batch {
		if err := json.Unmarshal([]byte(spell(command)), &commands[i]); err != nil {
			w.t.Fatal(err)
		}
		maps.DeleteFunc(commands[i], func(name string, _ any) bool { return !slices.Contains(strings.Fields(view.UndoFields), name) })
	}
	written := []map[string]abi.Region{}
	for _, region := range applied.Written {
		written = append(written, map[string]abi.Region{"region": region})
	}
	for from := 0; from > 0 || pages == 0; pages++ {
		var answer struct {
			Commands []json.RawMessage
			Next     int
		}
		text := before.ask(encoded(map[string]any{"kind": "undo", "commands": commands, "written": written, "from": from}))
		if err := json.Unmarshal([]byte(text), &answer); err != nil || len(text) > abi.MaxAnswerBytes {
			w.t.Fatalf("an answer of %d bytes: %v", len(text), err)
		}
		for _, command := range answer.Commands {
			inverse = append(inverse, string(command))
		}
		from = answer.Next
	}
	if before.snapshot() != original {
		w.t.Fatalf("asking how to undo %q changed the workbook", batch)
	}
	return inverse, pages, nil
}

// authored returns the native bytes without results, and without the active sheet, which hiding or deleting a sheet moves.
func (w *tester) authored() string {
	copied := opened(w.t, []byte(w.snapshot()))
	forgetResults(bookOf(copied))
	bookOf(copied).Settings.ActiveSheet = 0
	return copied.snapshot()
}

func TestUndoRestoresAllThatWasAuthored(t *testing.T) {
	undone := 0
	step := func(w *tester, batch []string) {
		for _, command := range batch {
			before := w.authored()
			inverse, _, err := w.undoing(command)
			if err != nil || len(inverse) == 0 {
				continue
			}
			if w.do(inverse...); w.authored() != before {
				t.Fatalf("undoing %s led from\n%s\nto\n%s", command, before, w.authored())
			}
			undone++
			_, _ = w.try(command) // The history goes on from here. A formula that reads chance may refuse it this time.
		}
	}
	eachBatch(t, false, step)
	if undone < 500 {
		t.Fatalf("only %d commands were undone", undone)
	}
}

func TestUndoOfALargeEditComesInPages(t *testing.T) {
	w := filled(t, "A1 "+strings.Repeat("long ", 200), "B1 =SUM(A2:A6000)")
	w.do(`range.fill "source":"A1","range":"A1:A6000","series":false`)
	before := w.snapshot()
	inverse, pages, err := w.undoing(`columns.delete "column":"A"`)
	if err != nil || pages < 2 {
		t.Fatal(pages, err)
	}
	if w.do(inverse...); w.snapshot() != before {
		t.Fatal("the workbook differs")
	}
}

func TestUndoReportsWhatOthersChangedSince(t *testing.T) {
	for _, each := range []struct{ mine, theirs string }{
		{`note.set "cell":"A1","text":"mine"`, `note.set "cell":"F9","text":"theirs"`},
		{`columns.set "column":"A","width":30`, `range.style "range":"F:F","style":{"font":{"bold":true}}`},
		{`rows.set "row":1,"hidden":true`, `rows.set "row":9,"height":30`},
		{`range.merge "range":"A1:B1"`, `range.merge "range":"F9:G9"`},
		{`validation.set "rule":{"ranges":["A1"]}`, `conditional.add "rule":{"ranges":["F9"],"type":"containsBlanks"}`},
		{`cell.set "cell":"A1","input":1`, `cell.set "cell":"A1","input":2`},
	} {
		w := filled(t, "C3 1")
		inverse, _, err := w.undoing(each.mine)
		if err != nil {
			t.Fatal(err)
		}
		theirs, met := w.do(each.theirs).Written[0], false
		written := w.do(inverse...).Written
		for _, region := range written {
			_, meets := region.Intersect(theirs)
			met = met || meets
		}
		if !met {
			t.Errorf("undoing %s wrote %s, which misses %s", each.mine, encoded(written), each.theirs)
		}
	}
}

func TestRestoreKeepsToProtection(t *testing.T) {
	w := filled(t, "A1 1")
	for _, command := range []string{`cell.set "cell":"A1","input":2`, `range.merge "range":"C1:D1"`} {
		inverse, _, _ := w.undoing(command)
		protect := func(on bool) { w.do(fmt.Sprintf(`protection.set "sheet":"Sheet1","protected":%t`, on)) }
		protect(true)
		w.refuses("protected", inverse...)
		protect(false)
	}
}

func TestUndoKeepsImportedValues(t *testing.T) {
	for _, command := range []string{`range.clear "range":"A60:E70"`, `rows.delete "row":65`, `range.style "range":"C62","style":{"unlocked":true}`} {
		w := opened(t, []byte(withKeptValues))
		before := w.snapshot()
		inverse, _, err := w.undoing(command)
		if err != nil {
			t.Fatal(err)
		}
		if w.do(inverse...); w.snapshot() != before {
			t.Errorf("undoing %s led from\n%s\nto\n%s", command, before, w.snapshot())
		}
	}
}

func TestUndoReachesTheFormulasThatOnlyFollowed(t *testing.T) {
	for _, batch := range []string{
		deleteTravel, `rows.delete "row":5`, insertAbove + "; B5 1; " + deleteFood, "B1 Price", "A6 Gym", sortByCost,
		`range.set "cell":"B1","inputs":[["Price","Paid"]]`,
		`table.set "name":"Costs","range":"A1:A5"`, `table.delete "name":"Costs"`, moveToOther, renameRate,
	} {
		w := withList(t)
		w.do(commands(deleteTotal + "; " + makeTable + "; " + defineRate + `; sheet.add "name":"Third"; sheet.add "name":"Locked"; ` +
			"Third!A1 =Sheet1!B4+SUM(Sheet1!B2:B5,Costs[Cost])+Rate; Locked!A1 =SUM(Sheet1!Z:Z); " +
			`name.set "name":"All","formula":"=Sheet1!$B$2:$B$5"; ` +
			`validation.set "sheet":"Other","rule":{"ranges":["A1"],"type":"list","formulas":["=Sheet1!$A$2:$A$5"]}`)...)
		if !strings.Contains(batch, ";") && batch != renameRate {
			w.do(`protection.set "sheet":"Locked","protected":true`) // Its formula does not change.
		}
		before := w.authored()
		inverse, _, err := w.undoing(commands(batch)...)
		if err != nil {
			t.Fatal(err)
		}
		w.do(inverse...)
		if w.authored() != before {
			t.Errorf("undoing %s led from\n%s\nto\n%s", batch, before, w.authored())
		}
	}
}
