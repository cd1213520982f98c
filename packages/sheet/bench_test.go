package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox"
)

// trial is a loaded workbook.
type trial struct {
	*sandbox.Instance
	workbook
	b *testing.B
}

// works lists what is timed. Each prepares a trial, and returns one turn of the work.
var works = []struct {
	name    string
	prepare func(t trial) func()
}{
	{"load", func(t trial) func() { return func() { load(t.b, t.Instance, t.file) } }},
	{"recalc", func(t trial) func() { return t.setting(t.root) }},
	{"leaf", func(t trial) func() { return t.setting(t.leaf) }},
	{"viewport", func(t trial) func() {
		return func() { must(t.Query(fmt.Appendf(nil, `{"kind":"viewport","range":%q}`, t.viewport))) }
	}},
	{"snapshot", func(t trial) func() { return func() { must(t.Snapshot()) } }},
	{"open", func(t trial) func() {
		native := must(t.Snapshot())
		return func() { must(t.Open(native)) }
	}},
	{"export", func(t trial) func() {
		return func() {
			_, _, err := t.Export(abi.Conversion{Format: "csv"}, nil)
			must(0, err)
		}
	}},
	{"insert", func(t trial) func() { return t.trying([]byte(`[{"kind":"rows.insert","sheet":"Sheet1","row":1}]`)) }},
	{"sort", func(t trial) func() { return t.trying(t.sorting()) }},
	{"undo-sort", trial.undoingSort},
	{"diff", func(t trial) func() {
		older := must(t.Snapshot())
		must(t.Apply(moment, set(t.root, "7")))
		return func() { must(t.Diff(older)) }
	}},
}

func (t trial) setting(cell string) func() {
	batches := [2][]byte{set(cell, "1.3"), set(cell, "1.4")}
	return func() {
		batches[0], batches[1] = batches[1], batches[0]
		must(t.Apply(moment, batches[0]))
	}
}

func (t trial) trying(batch []byte) func() {
	return func() {
		must(t.Apply(moment, batch))
		must(0, t.Rollback())
	}
}

func (t trial) sorting() []byte {
	return fmt.Appendf(nil, `[{"kind":"range.sort","sheet":"Sheet1","range":%q,"keys":[{"column":"B","descending":true}]}]`, t.sorted)
}

// undoingSort asks the version before a sort for the way back, and takes it from the version after.
func (t trial) undoingSort() func() {
	after := start(t.b)
	must(after.Open(must(t.Snapshot())))
	must(after.Apply(moment, t.sorting()))
	const question = `{"kind":"undo","commands":%s,"written":[{"region":{"scope":"Sheet1"}}],"from":%d}`
	return func() {
		var lists [][]byte
		for from := 0; from > 0 || lists == nil; {
			answer := must(t.Query(fmt.Appendf(nil, question, t.sorting(), from)))
			var page struct {
				Commands json.RawMessage
				Next     int
			}
			must(0, json.Unmarshal(answer, &page))
			lists, from = append(lists, page.Commands[1:len(page.Commands)-1]), page.Next
		}
		batch := fmt.Appendf(nil, "[%s]", bytes.Join(lists, []byte(",")))
		if len(batch) > abi.MaxBatchBytes {
			t.b.Skip("the way back is larger than a batch may be")
		}
		trial{Instance: after}.trying(batch)()
	}
}

func benchmark(b *testing.B, build func(cells int) workbook) {
	sizes := []int{100_000, 1_000_000}
	books := []workbook{build(sizes[0]), build(sizes[1])}
	for _, work := range works {
		for i, cells := range sizes {
			b.Run(fmt.Sprintf("%s/%d", work.name, cells), func(b *testing.B) {
				t := trial{start(b), books[i], b}
				load(b, t.Instance, t.file)
				loaded := compiled.box.Usage().Used
				turn := work.prepare(t)
				turn()
				for b.Loop() {
					turn()
				}
				b.ReportMetric(float64(loaded)/(1<<20), "MiB-loaded")
				b.ReportMetric(float64(compiled.box.Usage().Used)/(1<<20), "MiB-after")
			})
		}
	}
}

func BenchmarkLedger(b *testing.B)    { benchmark(b, ledger) }
func BenchmarkWide(b *testing.B)      { benchmark(b, wide) }
func BenchmarkTexts(b *testing.B)     { benchmark(b, texts) }
func BenchmarkChainDown(b *testing.B) { benchmark(b, chainDown) }
func BenchmarkChainUp(b *testing.B)   { benchmark(b, chainUp) }
func BenchmarkDistinct(b *testing.B)  { benchmark(b, distinct) }

func BenchmarkFirstEdit(b *testing.B) {
	start(b).Close()
	var used int64
	for b.Loop() {
		instance := must(compiled.engine.Instance(sandbox.Live))
		must(instance.Open(nil))
		must(instance.Apply(moment, []byte(`[{"kind":"cell.set","sheet":"Sheet1","cell":"A1","input":"=SUM(1,2)"}]`)))
		used = compiled.box.Usage().Used
		instance.Close()
	}
	b.ReportMetric(float64(used)/(1<<20), "MiB")
}
