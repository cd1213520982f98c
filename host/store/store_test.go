package store_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestMain(m *testing.M) {
	defer storetest.Stop()
	m.Run()
}

func open(t *testing.T, path string) *store.Store {
	t.Helper()
	s, err := store.Open(path, &clock.Manual{})
	pkgtest.Expect(t, err)
	t.Cleanup(func() { pkgtest.Expect(t, s.Close()) })
	return s
}

func temporary(t *testing.T) string { return filepath.Join(t.TempDir(), "a ?#% name.db") }

func onBothDatabases(t *testing.T, test func(t *testing.T, location string)) {
	t.Run("SQLite", func(t *testing.T) { test(t, temporary(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, storetest.Database(t)) })
}

func run(t *testing.T, s *store.Store, statement string, args ...any) {
	t.Helper()
	pkgtest.Expect(t, s.Write(t.Context(), func(tx *store.Tx) error { tx.Exec(statement, args...); return nil }))
}

func addUser(tx *store.Tx, id string) {
	tx.Exec(`INSERT INTO users (id, name, created_at) VALUES ($1, '', 0)`, id)
}

func users(t *testing.T, s *store.Store) []string {
	t.Helper()
	ids, err := store.Reading(t.Context(), s, func(tx *store.Tx) ([]string, error) {
		return store.Column[string](tx.Query(`SELECT id FROM users ORDER BY id`)), nil
	})
	pkgtest.Expect(t, err)
	return ids
}

func TestCommitsAreSynced(t *testing.T) {
	pkgtest.Expect(t, open(t, temporary(t)).Write(t.Context(), func(tx *store.Tx) error {
		var mode string
		var synchronous, foreignKeys int
		tx.Query(`SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys`).First(&mode, &synchronous, &foreignKeys)
		if mode != "wal" || synchronous != 2 || foreignKeys != 1 {
			return fmt.Errorf("journal_mode %s, synchronous %d, foreign_keys %d", mode, synchronous, foreignKeys)
		}
		return nil
	}))
}

func TestAGroupRefusesEachMemberSeparately(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		s := open(t, location)
		listener := s.Listen("topic")
		refused := errors.New("refused")
		endings := []struct {
			end   func(*store.Tx) error
			cause []string
		}{
			{func(*store.Tx) error { return nil }, nil},
			{func(*store.Tx) error { return refused }, []string{"refused"}},
			{func(tx *store.Tx) error { tx.Exec(`INSERT INTO nowhere VALUES (1)`); return refused }, []string{"nowhere"}},
			{func(*store.Tx) error { panic("a bug") }, []string{"a bug"}},
		}
		var want []string
		var writers sync.WaitGroup
		errs := make([]error, 60)
		for i := range errs {
			id := fmt.Sprintf("%02d", i)
			if i%len(endings) == 0 {
				want = append(want, id)
			}
			writers.Go(func() {
				errs[i] = s.Write(t.Context(), func(tx *store.Tx) error {
					addUser(tx, id)
					tx.Announce("topic", id)
					return endings[i%len(endings)].end(tx)
				})
			})
		}
		writers.Wait()
		for i, err := range errs {
			pkgtest.Expect(t, err, endings[i%len(endings)].cause...)
		}
		if got, announced := users(t, s), slices.DeleteFunc(slices.Sorted(slices.Values(listener.Take())), func(subject string) bool { return subject == "" }); !slices.Equal(got, want) || !slices.Equal(announced, want) {
			t.Errorf("stored %v and announced %v, want %v", got, announced, want)
		}
	})
}

func TestReadersSeeOnlyWhatIsCommitted(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		s := open(t, location)
		pkgtest.Expect(t, s.Write(t.Context(), func(tx *store.Tx) error {
			if addUser(tx, "early"); len(users(t, s)) > 0 {
				return errors.New("a reader saw an uncommitted row")
			}
			return nil
		}))
		pkgtest.Expect(t, s.Read(t.Context(), func(tx *store.Tx) error { addUser(tx, "by a reader"); return nil }), "read", "only")
	})
}

func TestFullDiskFailsClearlyAndRecovers(t *testing.T) {
	s := open(t, temporary(t))
	limit := func(pages int) { run(t, s, fmt.Sprint(`PRAGMA max_page_count = `, pages)) }
	large := func(tx *store.Tx) error { addUser(tx, fmt.Sprintf("%100000d", 1)); return nil }
	limit(1)
	if err := s.Write(t.Context(), large); !problem.Is(err, "disk_full") || len(users(t, s)) > 0 {
		t.Fatalf("got %v", err)
	}
	limit(1 << 20)
	pkgtest.Expect(t, s.Write(t.Context(), large))
}

const newerSchema = `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`

func TestDatabaseOfANewerReleaseIsRefused(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		run(t, open(t, location), newerSchema)
		_, err := store.Open(location, &clock.Manual{})
		pkgtest.Expect(t, err, "9999", "newer release")
	})
}

func TestBothDatabasesRefuseTheSameText(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		s := open(t, location)
		for _, text := range []string{"a\x00b", "caf\xe9"} {
			pkgtest.Expect(t, s.Write(t.Context(), func(tx *store.Tx) error { addUser(tx, text); return nil }), "NUL", "UTF-8")
		}
	})
}

func TestAStampOutlastsOnlyWritesOfContent(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		s := open(t, location)
		stamp, err := store.Writing(t.Context(), s, func(tx *store.Tx) (store.Stamp, error) {
			addUser(tx, "content")
			return tx.OnlyContent(), nil
		})
		pkgtest.Expect(t, err)
		if s.Unchanged(stamp) == s.Shared() {
			t.Errorf("after a write of content, unchanged is %t", s.Unchanged(stamp))
		}
		if run(t, s, `DELETE FROM users`); s.Unchanged(stamp) {
			t.Error("the stamp outlasted another write")
		}
	})
}
