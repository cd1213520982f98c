package sandbox

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// A call is long once it has run for longCall, and then looks at the traffic after each slice.
	longCall = 50 * time.Millisecond
	slice    = 2 * time.Millisecond
	// wayPerCall is about what a small request costs the whole host.
	wayPerCall = 500 * time.Microsecond
)

// traffic counts a sandbox's calls, so that long ones leave the processors to short ones when there are too few.
type traffic struct{ started, long atomic.Int64 }

// pace is one call's part in the traffic.
type pace struct {
	long bool
	// looked is how long the call had run when it last counted the calls that had started.
	looked time.Duration
	seen   int64
}

// giveWay sleeps for about half of the time at most, and only while other calls keep starting.
func (t *traffic) giveWay(call *callState, ran time.Duration) {
	p := &call.pace
	if ran < longCall || ran-p.looked < slice {
		return
	}
	if !p.long {
		p.long = true
		t.long.Add(1)
	} else if others := t.started.Load() - p.seen; 2*t.long.Load() >= int64(runtime.GOMAXPROCS(0)) {
		time.Sleep(min(time.Duration(others)*wayPerCall, slice))
	}
	p.looked, p.seen = time.Since(call.started), t.started.Load()
}

func (t *traffic) end(p pace) {
	if p.long {
		t.long.Add(-1)
	}
}
