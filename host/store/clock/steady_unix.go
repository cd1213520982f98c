//go:build linux || darwin

package clock

import (
	"time"

	"golang.org/x/sys/unix"
)

// CountsSuspend reports whether System's steady clock is fit for leases.
const CountsSuspend = true

// Steady implements Clock.
func (System) Steady() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(suspendAwareClock, &now); err != nil {
		panic(err) // Only an unknown clock id fails.
	}
	return time.Duration(now.Nano())
}
