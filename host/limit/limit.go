// Package limit bounds what callers can make a host hold. What does not fit is refused
// at once, with 429 when its sender has their share and 503 when the host is full.
package limit

import (
	"cmp"
	"net/http"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/problem"
)

// Config holds an admin's limits. A zero stands for the default.
type Config struct {
	Connections, Requests, Streams, StreamsPerPerson int64
	// BodyMemory bounds the bytes of all large requests and answers that are in flight.
	BodyMemory int64
	// Stall is how long a peer may take over each Step of a body.
	Stall time.Duration
}

// Defaults are the limits where an admin sets none.
var Defaults = Config{Connections: 8192, Requests: 1024, Streams: 4096, StreamsPerPerson: 2048, BodyMemory: 512 << 20, Stall: 30 * time.Second}

// Step is the size past which a body is large, and the part of it that must move within each Stall.
const Step = 64 << 10

// bytesPerWholeRead is about the largest document, in base64.
const bytesPerWholeRead = 64 << 20

// Limits is what one host has in hand.
type Limits struct {
	Connections, Requests, Streams, Bodies *Pool
	// WholeReads are the turns at building an answer that holds a whole document or file.
	WholeReads *Turns
	Stall      time.Duration
}

// New returns Limits with nothing in hand. One credential may have half of the requests and of the bodies' bytes.
func New(config Config) *Limits {
	connections := cmp.Or(config.Connections, Defaults.Connections)
	requests, bodies := cmp.Or(config.Requests, Defaults.Requests), cmp.Or(config.BodyMemory, Defaults.BodyMemory)
	return &Limits{
		Connections: newPool("connections", connections, connections),
		Requests:    newPool("requests in hand", requests, (requests+1)/2),
		Streams:     newPool("event streams", cmp.Or(config.Streams, Defaults.Streams), cmp.Or(config.StreamsPerPerson, Defaults.StreamsPerPerson)),
		Bodies:      newPool("large transfers", bodies, (bodies+1)/2),
		WholeReads:  newTurns(max(2, bodies/bytesPerWholeRead)),
		Stall:       cmp.Or(config.Stall, Defaults.Stall),
	}
}

// Pools returns each pool by its name in the metrics.
func (l *Limits) Pools() map[string]*Pool {
	return map[string]*Pool{"connections": l.Connections, "requests": l.Requests, "streams": l.Streams, "body_bytes": l.Bodies}
}

// Pool is an amount of which each holder may have a share.
type Pool struct {
	Total, share  int64
	what          string
	mutex         sync.Mutex
	used, refused int64
	held          map[string]int64
}

func newPool(what string, total, share int64) *Pool {
	return &Pool{Total: total, share: share, what: what, held: map[string]int64{}}
}

// Usage returns how much is held now, and how many requests for it have been refused.
func (p *Pool) Usage() (used, refused int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.used, p.refused
}

// Claim is one request's part of a pool. It starts with nothing.
type Claim struct {
	pool   *Pool
	holder string
	amount int64
}

// For returns an empty claim of a holder.
func (p *Pool) For(holder string) Claim { return Claim{pool: p, holder: holder} }

// Grow raises the claim to an amount. More than a whole share counts as one, so that whatever a route allows can pass alone.
func (c *Claim) Grow(amount int64) error {
	p := c.pool
	more := min(amount, p.share) - c.amount
	if more <= 0 {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.used+more > p.Total:
		p.refused++
		return problem.Unavailable("overloaded", "the server has as many %s as it allows; try again shortly", p.what).With(problem.RetryAfter, 1)
	case p.held[c.holder]+more > p.share:
		p.refused++
		return problem.New(http.StatusTooManyRequests, "too_many_at_once", "you have as many %s as the server allows; try again when one has ended", p.what).
			With(problem.RetryAfter, 1)
	}
	p.used, c.amount = p.used+more, c.amount+more
	p.held[c.holder] += more
	return nil
}

// Release gives back all of the claim. It may be called again, and on the zero Claim.
func (c *Claim) Release() {
	if c.amount == 0 {
		return
	}
	p := c.pool
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.held[c.holder] -= c.amount; p.held[c.holder] == 0 {
		delete(p.held, c.holder)
	}
	p.used, c.amount = p.used-c.amount, 0
}
