package store_test

import (
	"slices"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/storetest"
)

func TestEveryConnectionFollowsThePrimary(t *testing.T) {
	t.Parallel()
	first, err := storetest.NewServer("fsync=off")
	pkgtest.Expect(t, err)
	t.Cleanup(func() { pkgtest.Expect(t, first.Close()) })
	second, err := first.NewStandby("fsync=off", "wal_retrieve_retry_interval=50ms")
	pkgtest.Expect(t, err)
	t.Cleanup(func() { pkgtest.Expect(t, second.Close()) })
	pkgtest.Expect(t, first.Exec(`ALTER SYSTEM SET synchronous_standby_names = '*'`))
	pkgtest.Expect(t, first.Exec(`SELECT pg_reload_conf()`))

	inOrder, reversed := first.URL("postgres", second), second.URL("postgres", first)
	hosts := []*store.Store{open(t, inOrder), open(t, reversed+"&target_session_attrs=prefer-standby")}
	var stored []string
	add := func(s *store.Store, id string) error {
		return s.Write(t.Context(), func(tx *store.Tx) error { addUser(tx, id); return nil })
	}
	allServe := func(stage string) {
		t.Helper()
		for i, host := range hosts {
			id := stage + string(rune('a'+i))
			pkgtest.Expect(t, add(host, id))
			stored = append(stored, id)
			next := hosts[(i+1)%len(hosts)]
			awaitNotice(t, host, next, id)
			for range 16 { // Readers take turns.
				if got := users(t, next); !slices.Equal(got, stored) {
					t.Fatalf("read %v, want %v", got, stored)
				}
			}
			for range 16 {
				pkgtest.Expect(t, next.Read(t.Context(), func(tx *store.Tx) error {
					if tx.Query(`SELECT 1 WHERE pg_is_in_recovery()`).Exists() {
						t.Error("a reader is on the standby")
					}
					return nil
				}))
			}
		}
	}
	allServe("1")

	first.Crash()
	for _, host := range hosts {
		for _, err := range []error{add(host, "lost"), host.Read(t.Context(), func(*store.Tx) error { return nil })} {
			if !problem.Is(err, store.Unavailable) {
				t.Errorf("with only a standby, got %v", err)
			}
		}
	}
	_, err = store.Open(reversed, clock.System{})
	pkgtest.Expect(t, err, "not the primary")
	pkgtest.Expect(t, first.Start())
	allServe("2")

	// The former primary comes back before most connections have looked for the new one.
	first.Crash()
	pkgtest.Expect(t, second.Promote())
	users(t, hosts[0])
	pkgtest.Expect(t, first.Start())
	hosts = append(hosts, open(t, inOrder))
	allServe("3")
}
