package application

import (
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Mode says how much of an application people may use.
type Mode string

// The modes. As a requirement, each names the least that a request needs.
const (
	// Open allows everything.
	Open Mode = "open"
	// Draining lets those who are editing finish.
	Draining Mode = "draining"
	// Closed allows reads, release and reconcile.
	Closed Mode = "closed"
)

// Switch is an admin's setting for one application.
type Switch struct {
	Enabled    bool
	DrainUntil clock.Time
}

// Mode returns the mode at a moment.
func (s Switch) Mode(now clock.Time) Mode {
	switch {
	case !clock.CountsSuspend:
		return Closed
	case s.Enabled:
		return Open
	case now < s.DrainUntil:
		return Draining
	}
	return Closed
}

// Require is the first fence: it refuses unless the application is at least as open as need.
func (s Switch) Require(id string, need Mode, now clock.Time) error {
	switch mode := s.Mode(now); {
	case need == Closed || mode == Open || mode == need:
		return nil
	case !clock.CountsSuspend:
		return problem.Unavailable("clock_unsupported", "this system has no clock that counts suspend, which leases need; use Linux or macOS")
	case mode == Draining:
		return problem.Unavailable("app_draining", "the application %s is being turned off; open editors can save until %s", id, s.DrainUntil)
	}
	return problem.Unavailable("app_disabled", "the application %s is turned off; an admin can run `crafthost applications enable %s`", id, id)
}
