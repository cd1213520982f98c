package document

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
)

// labelled returns two sheets in which each cell of the generator's corner holds a label of its own.
func labelled(t *testing.T, g generator) *tester {
	w := opened(t, nil)
	batch := []string{`sheet.add "name":"Other"`}
	for _, sheet := range []string{"Sheet1", "Other"} {
		for at := range (address.Area{Top: 60, Bottom: 67, Right: 4}).Cells() {
			batch = append(batch, setCommand(fmt.Sprintf("%s!%s L%d_%d", sheet, at, g.IntN(100), len(batch))))
		}
	}
	w.do(batch...)
	return w
}

// spot is a labelled cell. An entry's label is the first text of its formula, and reads is what follows in its value.
type spot struct {
	region abi.Region
	reads  string
}

func (w *tester) labels() map[string]spot {
	labels := map[string]spot{}
	for _, s := range bookOf(w).Sheets {
		for at, cell := range s.Cells.ByColumn(address.Everything) {
			label, reads, _ := strings.Cut(cell.Value.String(), ">")
			if cell.Formula != nil {
				label = strings.TrimSuffix(strings.Split(cell.Formula.Text(at), `"`)[1], ">")
			}
			if label != "" {
				labels[label] = spot{cellRegion(s.Name, at), reads}
			}
		}
	}
	return labels
}

var ofRows = []string{
	`rows.insert "row":¶,"count":№`, `rows.delete "row":¶,"count":№`, `rows.insert "row":¶`, `rows.delete "row":¶`,
	`range.sort "range":"A61:K70","keys":[{"column":"©"}]`,
}

var rearrangements = append(slices.Clip(ofRows),
	`columns.insert "column":"©"`, `columns.delete "column":"©"`, `sheet.rename "name":"Name№"`,
	`range.move "range":"¤","to":"¢"`, `range.move "range":"¢","to":"¢","to_sheet":"Sheet1"`,
	`range.move "range":"¤","to":"H75"`, `range.sort "range":"¤","keys":[{"column":"©","descending":true}]`,
)

func isSort(command string) bool { return strings.HasPrefix(command, "range.sort") }

// writer makes commands for the workbook as it has it, and applies each there.
type writer struct {
	generator
	*tester
	name string
	made []string
}

func (w *writer) anySheet() string { return bookOf(w.tester).Sheets[w.IntN(4)/3].Name }

func (w *writer) attempt(command string) (abi.Applied, bool) {
	kind, fields, _ := strings.Cut(w.expand(command), " ")
	command = fmt.Sprintf(`%s "sheet":%q,%s`, kind, w.anySheet(), fields)
	applied, err := w.try(command)
	if err == nil {
		w.made = append(w.made, command)
	}
	return applied, err == nil
}

func (w *writer) entry() string {
	label := fmt.Sprint(w.name, len(w.made))
	return w.pick(
		fmt.Sprintf(`cell.set "cell":"¢","input":"%s"`, label),
		fmt.Sprintf(`cell.set "cell":"¢","input":"=\"%s>\"&%s¢"`, label, w.pick("", "$", w.anySheet()+"!")),
		fmt.Sprintf(`range.set "cell":"¢","inputs":[["%[1]sa","%[1]sb"],[null,"=\"%[1]sc>\"&¢"],["%[1]sd"]]`, label))
}

// others makes a few versions, and checks that their moves carry each label to where it is.
func (w *writer) others(t *testing.T, choices []string) (changes []abi.Change) {
	for range 1 + w.IntN(4) {
		before, command := w.labels(), w.pick(choices...)
		if w.IntN(4) == 0 {
			command = fmt.Sprintf(`cell.set "cell":"¢","input":"%s%d"`, w.name, len(w.made))
		}
		applied, done := w.attempt(command)
		if !done {
			continue
		}
		changes = append(changes, changeOf(t, len(changes)+2, applied))
		after := w.labels()
		for label, was := range before {
			carried := abi.Carry([]abi.Region{was.region}, applied.Moves)
			is, exists := after[label]
			overwritten := !exists && len(carried) == 1 && carried[0].Within(applied.Written)
			if !overwritten && (exists != (len(carried) == 1) || exists && brief(carried[0]) != brief(is.region)) {
				t.Fatalf("after %q, %s is at %s, but its moves lead to %s", w.made, label, brief(is.region),
					briefly(carried))
			}
		}
	}
	return changes
}

func twoWriters(t *testing.T, seed int) (me, they *writer) {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
	head := labelled(t, g)
	return &writer{g, opened(t, []byte(head.snapshot())), "mine", nil}, &writer{g, head, "theirs", nil}
}

// TestRebasedBatchesReachTheSameLabels compares what a batch did to the labels that its author saw with what it
// does to those of the head. It must take away the same ones, and so none that another has written since.
func TestRebasedBatchesReachTheSameLabels(t *testing.T) {
	accepted, rounds := 0, 60**histories
	for seed := range rounds {
		me, they := twoWriters(t, seed)
		base := me.labels()
		// Every other round keeps to rows, so that the two sides' insertions, deletions and sorts cross often.
		choices := [][]string{rearrangements, ofRows}[seed%2]
		for range 1 + me.IntN(5) {
			rearrangement := me.pick(choices...)
			me.attempt(me.pick(me.entry(), me.entry(), `range.clear "range":"¤"`, rearrangement, rearrangement))
		}
		changes := they.others(t, choices)
		meant, head := me.labels(), they.labels()
		batch, clashes, err := they.rebased(changes, me.made...)
		story := fmt.Sprintf("seed %d: %q after %q became %s", seed, me.made, they.made, batch)
		if err != nil {
			t.Fatalf("%s: %v", story, err)
		}
		if len(clashes) > 0 {
			continue
		}
		if _, err := they.try(batch...); err != nil {
			t.Fatalf("%s: %v", story, err)
		}
		accepted++
		got, want := they.labels(), maps.Clone(head)
		maps.DeleteFunc(want, func(label string,
			_ spot) bool {
			return base[label] != spot{} && meant[label] == spot{}
		})
		sorts := slices.ContainsFunc(me.made, isSort)
		for label, entry := range meant {
			if base[label] != (spot{}) {
				continue
			}
			want[label] = entry
			// A sort moves a formula as a copy would, and others may have replaced the label that it reads.
			if !sorts && head[entry.reads] != (spot{}) && got[label].reads != entry.reads {
				t.Fatalf("%s: %s reads %s, not %s", story, label, got[label].reads, entry.reads)
			}
		}
		if got, want := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
			t.Fatalf("%s: the labels are\n%s, not\n%s", story, got, want)
		}
	}
	if accepted < rounds/3 {
		t.Errorf("only %d of %d batches were accepted", accepted, rounds)
	}
}

// TestRebasedEntriesEqualEarlierOnes leaves out sorts, after which a formula follows its labels and not its row.
func TestRebasedEntriesEqualEarlierOnes(t *testing.T) {
	unsorted := slices.DeleteFunc(slices.Clone(rearrangements), isSort)
	accepted, rounds := 0, 10**histories
	for seed := range rounds {
		me, they := twoWriters(t, seed)
		me.attempt(me.pick(me.entry(), `cell.set "cell":"¢","input":"=SUM(§,®,Sheet1:Other!¢)"`,
			`name.set "name":"Rate","formula":"=SUM(§,®)"`, `note.set "cell":"¢","text":"x"`,
			`link.set "range":"¢","location":"®"`))
		batch, clashes, err := they.rebased(they.others(t, unsorted), me.made...)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if len(clashes) > 0 {
			continue
		}
		accepted++
		they.do(batch...)
		me.do(they.made...)
		if me.authored() != they.authored() {
			t.Fatalf("seed %d: %q after %q became %s, and gave\n%s\nnot\n%s", seed, me.made, they.made, batch,
				they.authored(), me.authored())
		}
	}
	if accepted < rounds/3 {
		t.Errorf("only %d of %d batches were accepted", accepted, rounds)
	}
}

// TestRebaseTakesEveryCommand has no oracle for a batch that others came before, but one for a batch that none did.
func TestRebaseTakesEveryCommand(t *testing.T) {
	var older *tester
	var changes []abi.Change
	eachBatch(t, true, func(w *tester, batch []string) {
		if len(changes) == 4 || older == nil || older.doc != w.doc {
			older, changes = w, nil
		}
		_, clashes, _ := w.rebased(changes, batch...)
		for _, clash := range clashes {
			if clash.Version < 2 || clash.Version > int64(len(changes)+1) || clash.Region == nil && clash.Message == "" {
				t.Fatalf("a clash is malformed: %s", encoded(clash))
			}
		}
		same, clashes, rebaseErr := w.rebased(nil, batch...)
		copied := opened(t, []byte(w.snapshot()))
		applied, err := w.try(batch...)
		if err != nil {
			return
		}
		changes = append(changes, changeOf(t, len(changes)+2, applied))
		if rebaseErr != nil || len(clashes) > 0 {
			t.Fatalf("with no changes, the rebase gave %v %s", rebaseErr, encoded(clashes))
		}
		if _, err := copied.try(same...); err != nil || copied.snapshot() != w.snapshot() {
			t.Fatalf("with no changes, the batch became %s: %v", same, err)
		}
	})
}
