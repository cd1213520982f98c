package limit

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Turns lets only a few requests at a time do work whose size is not known until it is done. The others wait in order.
type Turns struct {
	all     *semaphore.Weighted
	share   int64
	mutex   sync.Mutex
	holders map[string]*queue
}

// queue is one holder's requests, which wait for each other before they wait for anyone else.
type queue struct {
	*semaphore.Weighted
	members int
}

func newTurns(total int64) *Turns {
	return &Turns{all: semaphore.NewWeighted(total), share: total / 2, holders: map[string]*queue{}}
}

// Await returns when it is the holder's turn, which lasts until end is first called.
func (t *Turns) Await(ctx context.Context, holder string) (end func(), err error) {
	own := t.join(holder)
	if err = own.Acquire(ctx, 1); err == nil {
		if err = t.all.Acquire(ctx, 1); err != nil {
			own.Release(1)
		}
	}
	if err != nil {
		t.leave(holder, own)
		return nil, err
	}
	return sync.OnceFunc(func() {
		t.all.Release(1)
		own.Release(1)
		t.leave(holder, own)
	}), nil
}

func (t *Turns) join(holder string) *queue {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	own := t.holders[holder]
	if own == nil {
		own = &queue{Weighted: semaphore.NewWeighted(t.share)}
		t.holders[holder] = own
	}
	own.members++
	return own
}

func (t *Turns) leave(holder string, own *queue) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if own.members--; own.members == 0 {
		delete(t.holders, holder)
	}
}
