// Package limit bounds what callers can make a host hold. What does not fit is refused at once, with 429 when
// its sender has their share and 503 when the host is full. A large answer waits for room before it is built.
package limit

import (
	"cmp"
	"net/http"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/api/problem"
)

// Config holds an admin's limits. A zero stands for the default.
type Config struct {
	Connections, Requests, Streams, StreamsPerPerson int64
	// BodyMemory bounds the bytes of all large bodies in flight, and again those of whole documents on their way out.
	BodyMemory int64
	// Stall is how long a peer may take over each Step of a body.
	Stall time.Duration
}

// Defaults are the limits where an admin sets none.
var Defaults = Config{
	Connections: 8192, Requests: 1024, Streams: 4096, StreamsPerPerson: 2048, BodyMemory: 512 << 20,
	Stall: 30 * time.Second,
}

// Step is the size past which a body is large, and the part of it that must move within each Stall.
const Step = 64 << 10

// WholeAnswer is reserved for an answer that holds a document, a drawing or a blob, whose size is not known yet.
const WholeAnswer = 64 << 20

// Limits is what one host has in hand.
type Limits struct {
	Connections, Requests, Streams, Bodies, Answers *Pool
	Stall                                           time.Duration
}

// New returns Limits with nothing in hand. One credential may have half of the requests and of the bodies' bytes.
func New(config Config) *Limits {
	connections := cmp.Or(config.Connections, Defaults.Connections)
	requests, bodies := cmp.Or(config.Requests, Defaults.Requests), cmp.Or(config.BodyMemory, Defaults.BodyMemory)
	return &Limits{
		Connections: newPool("connections", connections, connections),
		Requests:    newPool("requests in hand", requests, (requests+1)/2),
		Streams: newPool("event streams", cmp.Or(config.Streams, Defaults.Streams),
			cmp.Or(config.StreamsPerPerson, Defaults.StreamsPerPerson)),
		Bodies:  newPool("large transfers", bodies, (bodies+1)/2),
		Answers: newPool("large answers", bodies, (bodies+1)/2),
		Stall:   cmp.Or(config.Stall, Defaults.Stall),
	}
}

// Pools returns each pool by its name in the metrics.
func (l *Limits) Pools() map[string]*Pool {
	return map[string]*Pool{
		"connections": l.Connections, "requests": l.Requests, "streams": l.Streams,
		"body_bytes": l.Bodies, "answer_bytes": l.Answers,
	}
}

// Pool is an amount of which each holder may have a share.
type Pool struct {
	Total, share  int64
	what          string
	mutex         sync.Mutex
	used, refused int64
	held          map[string]int64
	waiters       []*waiter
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

// Grow raises the claim to an amount.
// More than a whole share counts as one, so that whatever a route allows can pass alone.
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
		return problem.Unavailable("overloaded", "the server has as many %s as it allows; try again shortly", p.what).
			With(problem.RetryAfter, 1)
	case p.held[c.holder]+more > p.share:
		p.refused++
		return problem.New(http.StatusTooManyRequests, "too_many_at_once",
			"you have as many %s as the server allows; try again when one has ended", p.what).
			With(problem.RetryAfter, 1)
	}
	p.set(c, c.amount+more)
	return nil
}

// Settle makes the claim what its holder has turned out to use. The memory is taken, so that is never refused.
func (c *Claim) Settle(amount int64) {
	if c.amount == amount {
		return
	}
	p := c.pool
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.set(c, min(amount, p.share))
	p.grant()
}

// Release gives back all of the claim. It may be called again, and on the zero Claim.
func (c *Claim) Release() { c.Settle(0) }

// Amount returns what the claim holds.
func (c *Claim) Amount() int64 { return c.amount }

func (p *Pool) set(c *Claim, amount int64) {
	p.used += amount - c.amount
	p.held[c.holder] += amount - c.amount
	c.amount = amount
	if p.held[c.holder] == 0 {
		delete(p.held, c.holder)
	}
}
