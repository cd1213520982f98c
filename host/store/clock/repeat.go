package clock

import (
	"sync"
	"time"
)

// Repeat does work in the background after a delay, and then after each interval. Once stop returns, none is under way.
func Repeat(delay, interval time.Duration, work func()) (stop func()) {
	stopped := make(chan struct{})
	var repeating sync.WaitGroup
	repeating.Go(func() {
		for pause := delay; ; pause = interval {
			select {
			case <-stopped:
				return
			case <-time.After(pause):
				work()
			}
		}
	})
	return func() {
		close(stopped)
		repeating.Wait()
	}
}
