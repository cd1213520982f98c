//go:build unix

package soak

import (
	"fmt"
	"maps"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// fault strikes the host of the lease's holder, or the database, and later mends it.
type fault struct {
	name         string
	strike, mend func(*host)
	// outlastsLease keeps the fault until an editor on another host has taken over and saved.
	outlastsLease bool
}

func faults(t *testing.T, database *storetest.Server) []fault {
	signal := func(s syscall.Signal) func(*host) {
		return func(h *host) { pkgtest.Expect(t, h.process.Process.Signal(s)) }
	}
	restart := func(h *host) { h.start() }
	return []fault{
		{"a host paused past its lease", signal(syscall.SIGSTOP), signal(syscall.SIGCONT), true},
		{"a host killed", (*host).kill, restart, false},
		{"the database crashed", func(*host) { database.Crash() }, func(*host) { pkgtest.Expect(t, database.Start()) }, false},
		{"a host killed past its lease", (*host).kill, restart, true},
	}
}

func TestThreeHostsAreLinearizable(t *testing.T) {
	t.Parallel()
	database, url := startPostgres(t)
	notes := hosttest.Notes(t)
	flags := []string{"--database", url, "--catalog", pkgtest.Catalog(t, notes)}
	hosts := []*host{newHost(t, t.TempDir(), flags...).start().install(notes)}
	for range 2 {
		other := newHost(t, t.TempDir(), flags...)
		other.token = hosts[0].token
		hosts = append(hosts, other.start())
	}
	all, dice, rounds := faults(t, database), newDice(t.Name()), scaled(40, 3)
	seen := map[string]int{}
	for round := range rounds {
		f := all[round%len(all)]
		seen["faults: "+f.name]++
		leased, free := startTraffic(t, hosts, fmt.Sprint("leased-", round), true), startTraffic(t, hosts, fmt.Sprint("free-", round), false)
		f.inflict(leased, free, dice)
		leased.end()
		free.end()
		leased.judge(f, seen)
		free.judge(f, seen)
	}
	t.Logf("seed %d: %d histories are linearizable, and the journal's %d entries verify", *seed, 2*rounds, hosts[1].owner().verifyJournal())
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%7d %s", seen[name], name)
	}
}

func (f fault) inflict(leased, free *traffic, dice dice) {
	leased.awaitWrites(save)
	free.awaitWrites(edit)
	var victim *host
	select {
	case victim = <-leased.volunteers:
	case <-time.After(patience):
		leased.t.Fatal("no editor got the lease")
	}
	dice.sleepUpTo(100 * time.Millisecond)
	f.strike(victim)
	if f.outlastsLease {
		free.awaitWrites(edit)
		leased.awaitWrites(save)
	} else {
		dice.sleepUpTo(500 * time.Millisecond)
	}
	f.mend(victim)
	leased.awaitWrites(save)
	free.awaitWrites(edit)
}

// judge closes the history with a read through each host, and checks it.
func (tr *traffic) judge(f fault, seen map[string]int) {
	t, logged := tr.t, map[string]lease.Number{}
	for _, commit := range tr.hosts[0].owner().commits(tr.OnPage) {
		logged[commit.AttemptID] = commit.Version
	}
	for _, h := range tr.hosts {
		h.owner().verifyDocuments(tr.OnPage)
		if tr.read(h).outcome != done {
			t.Fatalf("after %s, a host does not read %s", f.name, tr.Page)
		}
	}
	history := settle(tr.history, logged)
	if result := check(history); result != porcupine.Ok {
		for _, o := range tr.history {
			t.Logf("%+v", o)
		}
		t.Fatalf("with %s, the history of %s is %s", f.name, tr.Page, result)
	}
	if check(withLostWrite(history)) != porcupine.Illegal {
		t.Fatalf("the checker does not notice a write that is taken out of %s", tr.Page)
	}
	for _, o := range tr.history {
		seen[fmt.Sprint(o.action, " ", o.outcome)]++
	}
}
