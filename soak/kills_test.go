package soak

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/datadir"
)

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { survive(t, scaled(160, 5)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		_, url := startPostgres(t)
		survive(t, scaled(40, 5), "--database", url)
	})
}

// A host is also killed as it starts, with its compiled code deleted, once in this many kills.
const coldStartEvery = 5

func survive(t *testing.T, kills int, flags ...string) {
	notes, next := hosttest.Notes(t), hosttest.Build(t, "testdata/guests/notes-2")
	spare := sparePackage(t)
	h := newHost(t, t.TempDir(), append(flags, "--catalog", pkgtest.Catalog(t, notes, next, spare))...).start().install(notes, next)
	writers, dice := hire(h, next, spare), newDice(t.Name())
	backups := &backups{host: h, folder: t.TempDir(), witness: api.OnPage{Page: "edited"}}
	workers := append(writers, &worker{name: "backups", work: backups})
	for kill := range kills {
		killDuring(h, workers, workers[kill%len(workers)], dice)
		if kill%coldStartEvery == coldStartEvery-1 {
			pkgtest.Expect(t, os.RemoveAll(h.data.Path(datadir.CompiledCode)))
			h.launch()
			dice.sleepUpTo(time.Second)
			h.kill()
		}
		h.start()
		for _, w := range workers {
			w.checkSurvived(h.owner())
		}
	}
	t.Logf("seed %d: %d kills during work, and %d during a start", *seed, kills, kills/coldStartEvery)
	for _, w := range workers {
		pkgtest.Expect(t, w.step(t.Context(), h.owner()))
		t.Logf("%-8s cut off by %d kills; %s", w.name, w.cutOff, w.checkWhole(h.owner()))
	}
	t.Logf("the journal's %d entries verify", h.owner().verifyJournal())
	backups.restore(backups.written, func(restored caller) {
		for _, w := range writers {
			w.checkWhole(restored)
		}
	})
}

// sparePackage is a later Notes with enough files that a kill can fall between them.
func sparePackage(t *testing.T) *craftpkg.Package {
	notes, dice := hosttest.Notes(t), newDice("spare")
	manifest, files := *notes.Manifest, map[string][]byte{craftpkg.ModuleName: notes.Module(), craftpkg.EditorIndexName: []byte("<p>Notes</p>")}
	manifest.Version = "3.0.0"
	for i := range 20 {
		files[fmt.Sprintf("editor/%d.js", i)] = []byte(dice.text(20_000))
	}
	pkg, err := craftpkg.New(manifest, files)
	pkgtest.Expect(t, err)
	return pkg
}

type worker struct {
	name string
	work
	cutOff int
}

func hire(h *host, next, spare *craftpkg.Package) []*worker {
	c := h.owner()
	edited, saved, upgraded := c.create("notes", "edited"), c.create("notes", "saved"), c.create("notes", "upgraded")
	return []*worker{
		{name: "edits", work: &edits{ledger{OnPage: edited}}},
		{name: "saves", work: &saves{ledger: ledger{OnPage: saved}, editor: c.admit(saved), dice: newDice(h.t.Name(), "texts")}},
		{name: "installs", work: newInstalls(c, spare)},
		{name: "upgrades", work: &upgrades{ledger{OnPage: upgraded}, next.Pin}},
	}
}

// killDuring runs every worker, and kills the host at a random moment of the target's third or fourth step.
// The others rest between steps, so that the quick ones do not bury the run in history.
func killDuring(h *host, workers []*worker, target *worker, dice dice) {
	commands, killCommands := context.WithCancel(h.t.Context())
	defer killCommands()
	var working sync.WaitGroup
	pace, killed := make(chan time.Duration, 1), make(chan struct{})
	for _, w := range workers {
		rests := newDice(dice.Uint64())
		working.Go(func() {
			if w == target {
				defer close(pace)
			}
			for steps, began := 1, time.Now(); !isClosed(killed); steps++ {
				if err := w.step(commands, h.owner()); err != nil {
					w.noteFailure(h.t, err, isClosed(killed))
					return
				}
				if w != target {
					rests.sleepUpTo(40 * time.Millisecond)
				} else if steps == 2 {
					pace <- time.Since(began)
				}
			}
		})
	}
	dice.sleepUpTo(<-pace)
	close(killed)
	h.kill()
	if dice.IntN(2) == 0 {
		killCommands()
	}
	if working.Wait(); h.t.Failed() {
		h.t.FailNow()
	}
}

func (w *worker) noteFailure(t *testing.T, err error, killed bool) {
	if w.cutOff++; !killed || problem.Of(err) != nil {
		t.Errorf("%s failed, and not because of a kill: %v", w.name, err)
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
