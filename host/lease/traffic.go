package lease

import (
	"context"
	"sync"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
)

// closeGrace is how long a reopened editor waits for this process to notice that the old one has gone.
const closeGrace = 300 * time.Millisecond

// Traffic knows which admissions have an event stream or a write under way in
// this process. It only decides who waits for whom; safety never rests on it.
type Traffic struct {
	mutex   sync.Mutex
	streams map[string]*activity
	writes  map[string]*activity
}

// activity is one admission's requests of one kind. Done closes when the last ends.
type activity struct {
	count int
	done  chan struct{}
}

func newTraffic() *Traffic {
	return &Traffic{streams: map[string]*activity{}, writes: map[string]*activity{}}
}

// BeginWrite notes a write from the moment that its request starts to arrive, until end is called.
func (t *Traffic) BeginWrite(admission string) (end func()) {
	end, _ = t.begin(t.writes, access.HashSecret(admission))
	return end
}

// BeginStream notes an admission's one event stream, until end is called.
func (t *Traffic) BeginStream(ctx context.Context, admission string) (end func(), err error) {
	secretHash := access.HashSecret(admission)
	t.awaitStreamEnd(ctx, secretHash)
	end, alone := t.begin(t.streams, secretHash)
	if !alone {
		end()
		return nil, problem.Conflict("stream_open", "this admission has an event stream open already")
	}
	return end, nil
}

func (t *Traffic) begin(activities map[string]*activity, secretHash string) (end func(), alone bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	a := activities[secretHash]
	if a == nil {
		a = &activity{done: make(chan struct{})}
		activities[secretHash] = a
	}
	a.count++
	return func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		a.count--
		if a.count == 0 {
			delete(activities, secretHash)
			close(a.done)
		}
	}, a.count == 1
}

func (t *Traffic) find(activities map[string]*activity, secretHash string) *activity {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return activities[secretHash]
}

// mayBeLeaving reports whether waiting for the holder could change the answer to its own person.
func (t *Traffic) mayBeLeaving(secretHash string, abandoned bool) bool {
	return t.find(t.streams, secretHash) != nil || abandoned && t.find(t.writes, secretHash) != nil
}

func (t *Traffic) awaitStreamEnd(ctx context.Context, secretHash string) (ended bool) {
	return t.find(t.streams, secretHash).await(ctx, closeGrace)
}

func (t *Traffic) awaitWrites(ctx context.Context, secretHash string) {
	// The wait outlasts its caller: a closing tab sends its release and does not stay for the answer.
	t.find(t.writes, secretHash).await(context.WithoutCancel(ctx), Duration)
}

func (a *activity) await(ctx context.Context, limit time.Duration) (ended bool) {
	if a == nil {
		return true
	}
	select {
	case <-a.done:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}
