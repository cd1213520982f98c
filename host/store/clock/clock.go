// Package clock tells the host the time.
package clock

import (
	"sync/atomic"
	"time"
)

// Clock is a source of time.
type Clock interface {
	// Wall is the calendar time, which may step either way.
	Wall() Time
	// Steady counts from some fixed moment. It includes suspend and never steps back.
	Steady() time.Duration
}

// Time is a moment in Unix milliseconds, written as RFC 3339 in JSON. Zero means "never".
type Time int64

// Add returns the moment d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns the time from earlier to t.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t-earlier) * time.Millisecond }

func (t Time) String() string {
	return time.UnixMilli(int64(t)).UTC().Format("2006-01-02T15:04:05.000Z")
}

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	*t = Time(parsed.UnixMilli())
	return err
}

// System is the machine's clock.
type System struct{}

// Wall implements Clock.
func (System) Wall() Time { return Time(time.Now().UnixMilli()) }

// Manual is a Clock that moves only when it is told to.
type Manual struct{ steady, step atomic.Int64 }

const manualStart Time = 1_800_000_000_000

// Advance lets time pass.
func (m *Manual) Advance(d time.Duration) { m.steady.Add(int64(d)) }

// StepWall moves the calendar alone, as an administrator or a time server can.
func (m *Manual) StepWall(d time.Duration) { m.step.Add(int64(d)) }

// Wall implements Clock.
func (m *Manual) Wall() Time { return manualStart.Add(m.Steady() + time.Duration(m.step.Load())) }

// Steady implements Clock.
func (m *Manual) Steady() time.Duration { return time.Duration(m.steady.Load()) }
