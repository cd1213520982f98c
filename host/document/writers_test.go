package document_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// Several writers edit one list in the real Sheet. Each row is a label, its amount, and an entry beside them.
// A writer reads a version, decides on a batch, and sends it some turns later, after others have written.
// An entry is a formula that names its own label and reads the amount of another, as in ="L3:"&B7.

type grid struct {
	version int64
	sheet   string
	// top and left count the rows and columns before the list. A row is its label, amount and entry, as shown.
	top, left int
	rows      [][3]string
}

func (g grid) cell(row, column int) string {
	return fmt.Sprintf("%c%d", 'A'+g.left+column, g.top+row+1)
}

func (g grid) find(label string) int {
	return slices.IndexFunc(g.rows, func(row [3]string) bool { return row[0] == label })
}

func (s site) readGrid() (g grid) {
	file, err := s.Documents.Export(s.t.Context(), refOf(s.ada), 0, "a.json", nil)
	pkgtest.Expect(s.t, err)
	var native struct{ Sheets []struct{ Name string } }
	pkgtest.Expect(s.t, json.Unmarshal(file.Bytes, &native))
	file, err = s.Documents.Export(s.t.Context(), refOf(s.ada), 0, "a.tsv", nil)
	pkgtest.Expect(s.t, err)
	g.version, g.sheet, g.top = int64(file.Version), native.Sheets[0].Name, -1
	for number, line := range strings.Split(strings.TrimPrefix(string(file.Bytes), "\ufeff"), "\n") {
		cells := append(strings.Split(strings.TrimSpace("." + line)[1:], "\t"), "", "", "")
		left := slices.IndexFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "L") })
		if left < 0 {
			continue
		}
		if g.top < 0 {
			g.top, g.left = number, left
		}
		if left != g.left || number != g.top+len(g.rows) {
			s.t.Fatalf("the list has come apart:\n%s", file.Bytes)
		}
		g.rows = append(g.rows, [3]string(cells[left:left+3]))
	}
	return g
}

// sent is a batch on its way. For an entry, label is the row that it was aimed at, and source the one that it reads.
type sent struct {
	base          int64
	commands      []J
	label, source string
	tag           string
	due           int
}

type simulation struct {
	site
	random *rand.Rand
	labels int
	// entries holds the latest accepted entry beside each label.
	entries map[string]sent
}

func (m *simulation) decide(g grid, turn int) sent {
	row, other := m.random.IntN(len(g.rows)), m.random.IntN(len(g.rows))
	batch := sent{base: g.version, due: turn + m.random.IntN(8)}
	command := func(kind string, fields J) J { return hosttest.With(fields, "kind", kind, "sheet", g.sheet) }
	list := g.cell(0, 0) + ":" + g.cell(len(g.rows)-1, 2)
	switch choice := m.random.IntN(20); {
	case choice < 2:
		m.labels++
		batch.commands = []J{
			command("rows.insert", J{"row": g.top + max(row, 1) + 1}),
			command("range.set", J{"cell": g.cell(max(row, 1), 0), "inputs": [][]any{{fmt.Sprint("L", m.labels), m.labels}}}),
		}
	case choice < 3 && len(g.rows) > 8:
		batch.commands = []J{command("rows.delete", J{"row": g.top + row + 1})}
	case choice < 4:
		batch.commands = []J{command("sheet.rename", J{"name": fmt.Sprint("Costs ", turn)})}
	case choice < 5 && g.left < 10:
		batch.commands = []J{command("columns.insert", J{"column": "A"})}
	case choice < 6:
		to := fmt.Sprintf("%c%d", 'A'+m.random.IntN(5), 1+m.random.IntN(5))
		batch.commands, batch.due = []J{command("range.move", J{"range": list, "to": to})}, turn
	case choice < 8:
		keys := []J{{"column": g.cell(0, 1)[:1], "descending": m.random.IntN(2) == 0}}
		batch.commands, batch.due = []J{command("range.sort", J{"range": list, "keys": keys})}, turn
	default:
		batch.label, batch.source, batch.tag = g.rows[row][0], g.rows[other][0], fmt.Sprint("e", turn)
		input := fmt.Sprintf(`="%s for %s: "&%s`, batch.tag, batch.label, g.cell(other, 1))
		batch.commands = []J{command("cell.set", J{"cell": g.cell(row, 2), "input": input})}
	}
	return batch
}

// send reports whether the batch was accepted. Any other answer must be a conflict with a true cause.
func (m *simulation) send(writer *hosttest.Person, batch sent) bool {
	before := m.readGrid()
	_, err := m.edit(rebased(refOf(writer), batch.base), batch.commands...)
	after := m.readGrid()
	if err != nil {
		m.checkConflict(err, batch, before, after)
		return false
	}
	if batch.label == "" {
		return true
	}
	row := after.find(batch.label)
	if row < 0 || m.entries[batch.label].base > batch.base {
		m.t.Fatalf("%v was accepted, though its row was gone or written", batch)
	}
	// The amount beside each label is its number.
	want := fmt.Sprintf("%s for %s: %s", batch.tag, batch.label, batch.source[1:])
	if after.rows[row][2] != want {
		m.t.Fatalf("%v gave %v, want %q", batch, after.rows, want)
	}
	m.entries[batch.label] = sent{base: after.version, tag: batch.tag}
	return true
}

func (m *simulation) checkConflict(err error, batch sent, before, after grid) {
	refused(m.t, err, "precondition_failed", `"snapshot_required":false`)
	if conflicts, _ := problem.Of(err).Details["conflicts"].([]document.Conflict); len(conflicts) == 0 || after.version != before.version {
		m.t.Fatalf("%v was refused without a conflict, or changed the document: %v", batch, err)
	}
	isFree := before.find(batch.label) >= 0 && before.find(batch.source) >= 0 && m.entries[batch.label].base <= batch.base
	if isFree {
		m.t.Fatalf("%v clashes with nothing, and was refused: %v", batch, err)
	}
}

func TestEveryEntryLandsBesideItsLabelOrIsAConflict(t *testing.T) {
	t.Parallel()
	const turns, startingRows = 240, 12
	var list strings.Builder
	for label := 1; label <= startingRows; label++ {
		fmt.Fprintf(&list, "L%d,%d\n", label, label)
	}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := furnish(t, hosttest.Start(t, hosttest.Build(t, "packages/sheet")), "sheet&fileName=a.csv", list.String())
			m := simulation{site: s, random: rand.New(rand.NewPCG(seed, 1)), labels: startingRows, entries: map[string]sent{}}
			writers := []*hosttest.Person{s.ada, s.bob, s.grant(s.Add("cy", "member"), "write"), s.grant(s.Add("di", "member"), "write")}
			pending := map[*hosttest.Person]sent{}
			late, conflicts := 0, 0
			for turn := range turns {
				writer := writers[m.random.IntN(len(writers))]
				batch, isPending := pending[writer]
				if !isPending {
					batch = m.decide(m.readGrid(), turn)
					pending[writer] = batch
				}
				if batch.due > turn {
					continue
				}
				delete(pending, writer)
				isLate := batch.base < m.readGrid().version
				if !m.send(writer, batch) {
					conflicts++
				} else if isLate && batch.label != "" {
					late++
				}
			}
			for _, row := range m.readGrid().rows {
				entry, has := m.entries[row[0]]
				// An entry whose source was deleted, or sorted out from under it, shows an error.
				isIntact := strings.HasPrefix(row[2], entry.tag+" for "+row[0]+":") || row[2] == "#REF!"
				if has && !isIntact || !has && row[2] != "" {
					t.Errorf("%v should have the entry %q", row, entry.tag)
				}
			}
			if late < 20 || conflicts == 0 {
				t.Errorf("only %d entries were rebased, and %d batches refused", late, conflicts)
			}
			s.verify()
			live := m.readGrid()
			s.Run()
			if replayed := m.readGrid(); !slices.Equal(replayed.rows, live.rows) {
				t.Errorf("replay gives %v, and the live document held %v", replayed.rows, live.rows)
			}
		})
	}
}
