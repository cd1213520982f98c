package clock

import "golang.org/x/sys/unix"

// On macOS this clock goes on during sleep; the one that Go uses does not.
const suspendAwareClock = unix.CLOCK_MONOTONIC
