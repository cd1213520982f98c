package hosttest

import (
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// StartShared is Start on PostgreSQL, for a host that others will Join.
func StartShared(t testing.TB, packages ...*craftpkg.Package) *Host {
	t.Helper()
	h := New(t, packages...)
	if h.Config.Database == "" {
		h.Config.Database = storetest.Database(t)
		t.Cleanup(h.Stop)
	}
	return h.runWith(packages)
}

// Join runs another host on the same database, with a data folder of its own and no catalog.
// It has no heartbeat, so that only a notice wakes its streams.
func (h *Host) Join() *Host {
	h.t.Helper()
	other := New(h.t)
	other.Clock, other.Config.Clock = h.Clock, h.Clock
	other.Config.Database, other.Config.Heartbeat = h.Config.Database, time.Hour
	other.Owner = h.Owner.On(other)
	other.Run()
	return other
}

// On returns the same caller at another host.
func (p *Person) On(h *Host) *Person {
	other := *p
	other.host = h
	return &other
}
