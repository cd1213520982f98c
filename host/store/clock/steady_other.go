//go:build !linux && !darwin

package clock

import "time"

// CountsSuspend reports whether System's steady clock is fit for leases.
const CountsSuspend = false

var started = time.Now()

// Steady implements Clock.
func (System) Steady() time.Duration { return time.Since(started) }
