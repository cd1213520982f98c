package backup_test

import (
	"database/sql"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// Every table is in one of these lists. Whoever adds one must say here whether a restore may bring its rows back as they were.
var (
	kept = strings.Fields(`agents applications attempts blob_contents blobs checkpoints crew_members crews folder_grants folder_paths
		folders grants held_upgrades identities inherited_grants page_visits
		late_grantees members notices package_archives packages page_quotas page_versions pages panel_claims
		panel_payloads panel_webhooks panels proposals
		public_links retired_attempts revocations routines secrets signed_catalogs task_requests tasks users workspaces`)
	changed = strings.Fields(`audit_chains audit_entries credentials documents handoff_requests holds lease_clock leases revisions routine_runs sessions`)
)

func TestEveryTableAndColumnIsInABackup(t *testing.T) {
	t.Parallel()
	h := prepare(t, storetest.Database)
	h.Run()
	var dumped, tables []string
	pkgtest.Expect(t, store.ReadWhole(h.Config.Database, func(dump store.Dump) error {
		for _, table := range dump.Tables {
			tables = append(tables, table.Name)
			for _, column := range table.Columns {
				dumped = append(dumped, table.Name+"."+column)
			}
		}
		slices.Sort(dumped)
		if want := store.Column[string](dump.Query(`SELECT (table_name || '.' || column_name) COLLATE "C" FROM information_schema.columns
			WHERE table_schema = 'public' AND table_name <> 'goose_db_version' AND table_name NOT LIKE 'search%' ORDER BY 1`)); !slices.Equal(dumped, want) {
			t.Errorf("a backup has %v, and the database %v", dumped, want)
		}
		return nil
	}))
	if want := slices.Sorted(slices.Values(slices.Concat(kept, changed))); !slices.Equal(tables, want) {
		t.Errorf("the tables are %v, and the lists have %v", tables, want)
	}
}

func TestRowsSurviveAMoveToPostgreSQLAndBack(t *testing.T) {
	t.Parallel()
	s := start(t, sqlite)
	s.ada.Do("POST /pages/doc/craft/blobs", strings.Repeat("\x00\xff large", 300_000)).Want(201)
	s.Tamper(`INSERT INTO blobs (page_id, hash, size, referenced_by, stored_at) SELECT page_id, '', -9223372036854775807 - 1, 9223372036854775807, 0 FROM documents`)
	s.Tamper(`INSERT INTO blob_contents (page_id, hash, data) SELECT page_id, '', $1 FROM documents`, []byte{})
	s.Tamper(`UPDATE pages SET description = $1, name = '007', next_definition_seq = 9223372036854775807`, "\\N\t'\"\r\n\ufeff😀 ")
	// What an operator keeps beside the host's tables is not the host's.
	s.Tamper(`CREATE TABLE theirs AS SELECT 1.5 AS ratio; INSERT INTO theirs VALUES (2)`)
	s.Stop()
	from, want := s.Host, contents(t, locationOf(t, s.Host))
	for _, db := range []database{storetest.Database, storetest.Database, sqlite, sqlite} {
		to := prepare(t, db)
		_, err := restore(t, mustTake(t, from), to)
		pkgtest.Expect(t, err)
		got := contents(t, locationOf(t, to))
		for _, table := range kept {
			if !slices.Equal(got[table], want[table]) {
				t.Fatalf("%s has %.600s, want %.600s", table, strings.Join(got[table], "\n"), strings.Join(want[table], "\n"))
			}
		}
		if len(got["revisions"]) != 2 || !slices.Contains(got["revisions"], want["revisions"][0]) {
			t.Errorf("the revisions are %v, want %v", got["revisions"], want["revisions"])
		}
		from = to
	}
}

func TestForeignKeysAreInForceAfterARestore(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, sqlite)
		h, _ := s.revive(mustTake(t, s.Host), db)
		if h.Tamper(`DELETE FROM pages`); h.Count(`SELECT COUNT(*) FROM revisions`) != 0 {
			t.Error("the revisions outlived their page")
		}

		s.Stop()
		unguarded, err := sql.Open("sqlite", locationOf(t, s.Host))
		pkgtest.Expect(t, err)
		defer unguarded.Close()
		_, err = unguarded.Exec(`DELETE FROM crews`)
		pkgtest.Expect(t, err)
		target := prepare(t, db)
		_, err = restore(t, mustTake(t, s.Host), target)
		if err == nil || !strings.Contains(err.Error(), "crew") {
			t.Errorf("restoring rows that refer to nothing gave %v", err)
		}
		expectNothing(t, target)
	})
}

func TestABackupIsOneMomentOfAHostAtWork(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		var acknowledged atomic.Int64
		stop, stopped := make(chan struct{}), make(chan struct{})
		go func() {
			defer close(stopped)
			for acknowledged.Store(2); ; acknowledged.Add(1) {
				select {
				case <-stop:
					return
				default:
					toggle(s.ada).Want(200)
				}
			}
		}()
		files := map[int64][]byte{}
		for len(files) < 3 {
			least := acknowledged.Load()
			hosttest.Eventually(t, "more is written", func() bool { return acknowledged.Load() > least+3 })
			least = acknowledged.Load()
			if files[least] = mustTake(t, s.Host); len(files) == 2 {
				files[least] = s.Owner.Do("POST /backup", nil).Want(200).Body
			}
		}
		close(stop)
		<-stopped
		for least := range maps.Keys(files) {
			s.Clock.Advance(time.Second)
			h, _ := s.revive(files[least], sqlite)
			head := h.Count(`SELECT head FROM documents`)
			if head < least {
				t.Errorf("the backup has version %d, though %d was acknowledged before it", head, least)
			}
			exported(s.ada.On(h)).Holds([]string{lampOn, lampOff}[head%2])
			s.ada.On(h).Do("POST /pages/doc/craft/verify", nil).Has("ok", true, "revisions", head)
			h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
		}
	})
}

func TestAHostWritesWhileABackupIsUnderWay(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, db)
		pkgtest.Expect(t, store.ReadWhole(locationOf(t, s.Host), func(dump store.Dump) error {
			toggle(s.ada).Want(200).Has("version", "3")
			if heads := store.Column[int64](dump.Query(`SELECT head FROM documents`)); !slices.Equal(heads, []int64{2}) {
				t.Errorf("the backup sees the heads %v", heads)
			}
			return nil
		}))
	})
}
