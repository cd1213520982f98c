package store_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestHostsStartTogetherAndWriteInTurn(t *testing.T) {
	const hosts, writers, writes = 3, 4, 10
	url := storetest.Database(t)
	var all sync.WaitGroup
	for range hosts {
		all.Go(func() {
			s := open(t, url)
			for range writers {
				all.Go(func() {
					for range writes {
						// Two writers at once would choose the same id.
						pkgtest.Expect(t, s.Write(t.Context(), func(tx *store.Tx) error {
							var count int
							tx.Query(`SELECT COUNT(*) FROM users`).First(&count)
							addUser(tx, strings.Repeat("x", count+1))
							return nil
						}))
					}
				})
			}
		})
	}
	all.Wait()
	if got := len(users(t, open(t, url))); got != hosts*writers*writes {
		t.Errorf("%d writes were stored", got)
	}
}

// awaitNotice announces a subject on one host until another hears of it.
func awaitNotice(t *testing.T, from, to *store.Store, subject string) {
	listener := to.Listen("topic")
	defer listener.Close()
	for heard := false; !heard; heard = slices.Contains(listener.Take(), subject) {
		pkgtest.Expect(t, from.Write(t.Context(), func(tx *store.Tx) error { tx.Announce("topic", subject); return nil }))
		<-listener.Ready
	}
}

func TestNoticesCrossHostsAndSurviveADroppedConnection(t *testing.T) {
	url := storetest.Database(t)
	here, there := open(t, url), open(t, url)
	listener := there.Listen("topic")
	awaitNotice(t, here, there, `a "quoted" subject`)
	listener.Take()
	run(t, here, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	for !slices.Contains(listener.Take(), "") {
		<-listener.Ready
	}
	awaitNotice(t, here, there, "another")
	run(t, there, `DELETE FROM users`)
}

func TestAHostThatStopsInItsTurnLosesIt(t *testing.T) {
	t.Parallel()
	url := storetest.Database(t)
	stalled, other := open(t, url), open(t, url)
	err := stalled.Write(t.Context(), func(tx *store.Tx) error {
		tx.Change(`INSERT INTO users (id, name, created_at) VALUES ('stalled', '', 0)`)
		return other.Write(t.Context(), func(tx *store.Tx) error { addUser(tx, "other"); return nil })
	})
	if got := users(t, stalled); err == nil || !slices.Equal(got, []string{"other"}) {
		t.Errorf("the stalled write got %v, and %v were stored", err, got)
	}
}

func TestServiceResumesWhenTheDatabaseIsBack(t *testing.T) {
	t.Parallel()
	server, err := storetest.NewServer("synchronous_commit=off")
	pkgtest.Expect(t, err)
	t.Cleanup(func() { pkgtest.Expect(t, server.Close()) })
	url, err := server.Create("crafthost")
	pkgtest.Expect(t, err)
	s := open(t, url)
	add := func(id string) error {
		return s.Write(t.Context(), func(tx *store.Tx) error { addUser(tx, id); return nil })
	}
	pkgtest.Expect(t, add("before"))
	server.Crash()
	for _, err := range []error{s.Read(t.Context(), func(*store.Tx) error { return nil }), add("during")} {
		if !problem.Is(err, "database_unavailable") {
			t.Errorf("got %v", err)
		}
	}
	pkgtest.Expect(t, server.Start())
	pkgtest.Expect(t, add("later"))
	if got := users(t, s); !slices.Equal(got, []string{"before", "later"}) {
		t.Errorf("stored %v", got)
	}
}

func TestTheLeaseClockIsTheDatabasesAndNeverStepsBack(t *testing.T) {
	s, err := store.Open(storetest.Database(t), clock.System{})
	pkgtest.Expect(t, err)
	defer s.Close()
	// As if the last write had been an hour later than now.
	ahead := s.Now().Add(time.Hour)
	run(t, s, `UPDATE lease_clock SET seen = $1`, ahead)
	check := func(tx *store.Tx) error {
		if lead := tx.LeaseTime().Sub(ahead); lead < 0 || lead > time.Minute || tx.Now() >= ahead {
			t.Errorf("the lease clock is %s past its last reading, at %s", lead, tx.Now())
		}
		return nil
	}
	pkgtest.Expect(t, s.Read(t.Context(), check))
	pkgtest.Expect(t, s.Write(t.Context(), check))
	pkgtest.Expect(t, s.Read(t.Context(), check))
}

func TestAHostStopsWritingOnceANewerReleaseHasMigrated(t *testing.T) {
	s := open(t, storetest.Database(t))
	run(t, s, newerSchema)
	pkgtest.Expect(t, s.Write(t.Context(), func(tx *store.Tx) error { addUser(tx, "late"); return nil }), "must be upgraded")
}

func TestAPasswordStaysOutOfErrors(t *testing.T) {
	database := storetest.Database(t)
	for _, url := range []string{database + "&password=hunter2", database + "&password=hunter2&connect_timeout=soon", "postgres://ada:hunter2%zz@/"} {
		if _, err := store.Open(url, clock.System{}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}
