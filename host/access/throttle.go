package access

import (
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxThrottleKeys bounds a throttle's memory. When it is reached, new keys wait.
const maxThrottleKeys = 100_000

// throttle allows each key a burst of tries, and then one more for each interval.
type throttle struct {
	burst    int
	interval time.Duration
	mutex    sync.Mutex
	limiters map[string]*rate.Limiter
	sweptAt  time.Time
}

func newThrottle(burst int, interval time.Duration) *throttle {
	return &throttle{burst: burst, interval: interval, limiters: map[string]*rate.Limiter{}}
}

func (t *throttle) spend(key string, at clock.Time) error {
	now := time.UnixMilli(int64(at))
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if now.Sub(t.sweptAt).Abs() > time.Minute {
		t.sweptAt = now
		maps.DeleteFunc(t.limiters, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(t.burst) })
	}
	limiter := t.limiters[key]
	if limiter == nil && len(t.limiters) < maxThrottleKeys {
		limiter = rate.NewLimiter(rate.Every(t.interval), t.burst)
		t.limiters[key] = limiter
	}
	if limiter != nil && limiter.AllowN(now, 1) {
		return nil
	}
	seconds := int(t.interval.Seconds())
	return problem.New(http.StatusTooManyRequests, "too_many_attempts",
		"too many tries; wait %d seconds", seconds).With(problem.RetryAfter, seconds)
}

func (t *throttle) forget(key string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.limiters, key)
}
