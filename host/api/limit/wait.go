package limit

import (
	"context"
	"slices"
)

// maxOvertaken is how many later claims may go ahead of one that does not fit yet.
const maxOvertaken = 64

// waiter is a claim that waits for an amount.
type waiter struct {
	claim     *Claim
	amount    int64
	overtaken int
	granted   chan struct{}
}

// Await gives back what the claim holds, so that no two wait for each other, and returns once it holds the amount.
// More than a whole share counts as one.
func (c *Claim) Await(ctx context.Context, amount int64) error {
	p := c.pool
	w := &waiter{claim: c, amount: min(amount, p.share), granted: make(chan struct{})}
	p.mutex.Lock()
	p.set(c, 0)
	p.waiters = append(p.waiters, w)
	p.grant()
	p.mutex.Unlock()
	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waiters = slices.DeleteFunc(p.waiters, func(other *waiter) bool { return other == w })
	p.grant()
	return ctx.Err()
}

// grant serves the waiters that fit, in order.
func (p *Pool) grant() {
	left := p.waiters[:0]
	for _, w := range p.waiters {
		if !p.fits(w) || slices.ContainsFunc(left, func(earlier *waiter) bool { return p.holdsBack(earlier, w) }) {
			left = append(left, w)
			continue
		}
		for _, earlier := range left {
			earlier.overtaken++
		}
		p.set(w.claim, w.amount)
		close(w.granted)
	}
	clear(p.waiters[len(left):])
	p.waiters = left
}

func (p *Pool) fits(w *waiter) bool { return p.used+w.amount <= p.Total && p.withinShare(w) }

func (p *Pool) withinShare(w *waiter) bool { return p.held[w.claim.holder]+w.amount <= p.share }

// holdsBack keeps a large claim from starving. One that waits for its own holder delays no other holder.
func (p *Pool) holdsBack(earlier, later *waiter) bool {
	return earlier.overtaken >= maxOvertaken && (earlier.claim.holder == later.claim.holder || p.withinShare(earlier))
}

// AnswerKey is the key of a context's *Claim on the memory for its answer.
type AnswerKey struct{}

// ReserveAnswer waits until the context's request has room to build an answer of this size.
// It comes before the request takes an engine or a document's turn.
func ReserveAnswer(ctx context.Context, size int64) error {
	claim, _ := ctx.Value(AnswerKey{}).(*Claim)
	if claim == nil || claim.amount >= min(size, claim.pool.share) {
		return nil
	}
	return claim.Await(ctx, size)
}
