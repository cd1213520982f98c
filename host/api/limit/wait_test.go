package limit

import (
	"context"
	"runtime"
	"testing"
)

func TestSmallClaimsPassALargeOneButDoNotStarveIt(t *testing.T) {
	pool := newPool("bytes", 20, 10)
	first, large := pool.For("ada"), pool.For("ada")
	ended, end := context.WithCancel(t.Context())
	end()
	// With a context that has ended, a claim holds something only if it did not have to wait.
	passes := func(holder string) bool {
		claim := pool.For(holder)
		defer claim.Release()
		_ = claim.Await(ended, 2)
		return claim.Amount() == 2
	}
	_ = first.Await(ended, 5)
	granted := make(chan error)
	go func() { granted <- large.Await(t.Context(), 8) }()
	for waiters := 0; waiters == 0; runtime.Gosched() {
		pool.mutex.Lock()
		waiters = len(pool.waiters)
		pool.mutex.Unlock()
	}
	for range maxOvertaken {
		if !passes("ada") {
			t.Fatal("a claim that fits had to wait")
		}
	}
	if passes("ada") || !passes("bob") {
		t.Error("the large claim should hold back its own holder, and no other")
	}
	first.Settle(2)
	if err := <-granted; err != nil || large.Amount() != 8 {
		t.Errorf("got %d and %v", large.Amount(), err)
	}
}
