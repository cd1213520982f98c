package document

import (
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// regularFor bounds how long a credential or lease that runs out by the clock alone can still reach the engine.
const regularFor = time.Second

// regulars remembers who has just passed the fences in a commit. While the database has taken nothing
// but edits since, reading the fences before their next edit's engine would give the same answer.
// The commit checks them in SQL all the same.
type regulars struct {
	mutex  sync.Mutex
	stamp  store.Stamp
	since  time.Time
	handle map[regular]lease.Handle
}

type regular struct {
	lease.Ref
	lease.Claim
}

func (rs *regulars) find(s *store.Store, who regular) (at lease.Handle, found bool) {
	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	at, found = rs.handle[who]
	return at, found && s.Unchanged(rs.stamp) && time.Since(rs.since) < regularFor
}

func (rs *regulars) keep(stamp store.Stamp, who regular, at lease.Handle) {
	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	if rs.stamp != stamp || time.Since(rs.since) >= regularFor {
		rs.stamp, rs.since, rs.handle = stamp, time.Now(), map[regular]lease.Handle{}
	}
	rs.handle[who] = at
}
