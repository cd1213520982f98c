package panel

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/store/clock"
)

// An editor asks for a document in many small reads, and counting a view is a durable write.
// So each view pays for some reads. They lapse, so that a link that is only queried still reaches the journal.
const (
	readsPerView = 100
	readsLast    = 5 * time.Minute
)

// paidReads has the queries and pictures that each link's last view on this host has left.
type paidReads struct {
	mutex  sync.Mutex
	byLink map[string]allowance
}

type allowance struct {
	left  int
	until clock.Time
}

func (p *paidReads) renew(linkID string, now clock.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.byLink == nil {
		p.byLink = map[string]allowance{}
	}
	maps.DeleteFunc(p.byLink, func(_ string, a allowance) bool { return a.until <= now })
	p.byLink[linkID] = allowance{left: readsPerView, until: now.Add(readsLast)}
}

// take reports whether a read was left.
func (p *paidReads) take(linkID string, now clock.Time) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	a := p.byLink[linkID]
	if a.left == 0 || a.until <= now {
		return false
	}
	a.left--
	p.byLink[linkID] = a
	return true
}

func (s *Service) spendView(ctx context.Context, r PublicRequest, linkID string) error {
	if err := s.store.Write(ctx, r.count); err != nil {
		return err
	}
	s.reads.renew(linkID, s.store.Now())
	return nil
}

// spendRead spends a view when the last one has no reads left.
func (s *Service) spendRead(ctx context.Context, r PublicRequest, linkID string) error {
	for !s.reads.take(linkID, s.store.Now()) {
		if err := s.spendView(ctx, r, linkID); err != nil {
			return err
		}
	}
	return nil
}
