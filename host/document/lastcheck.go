package document

import (
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// checkLifetime bounds how long a credential or lease that runs out by the clock alone can still reach the engine.
const checkLifetime = time.Second

// lastChecks remembers who has just passed the fences in an edit's commit. While the database has taken
// nothing but edits since, checking them before the next edit's engine would give the same answer.
type lastChecks struct {
	mutex  sync.Mutex
	stamp  store.Stamp
	since  time.Time
	passed map[checkKey]*passed
}

type checkKey struct {
	lease.Ref
	lease.Claim
}

// find returns nil unless the last check still holds.
func (c *lastChecks) find(s *store.Store, key checkKey) *passed {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !s.Unchanged(c.stamp) || time.Since(c.since) >= checkLifetime {
		return nil
	}
	return c.passed[key]
}

func (c *lastChecks) keep(stamp store.Stamp, key checkKey, at *passed) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stamp != stamp || time.Since(c.since) >= checkLifetime {
		c.stamp, c.since, c.passed = stamp, time.Now(), map[checkKey]*passed{}
	}
	c.passed[key] = at
}
