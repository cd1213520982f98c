package sandbox

import "errors"

const (
	// maxLogBytes is the most that a guest may print in one call.
	maxLogBytes = 1 << 20
	// keptLogBytes is how much of that reaches the host's log.
	keptLogBytes = 8 << 10
	// An engine may log a burst of logBurst entries, and then logsPerSecond.
	logBurst      = 20
	logsPerSecond = 2
)

// guestLog collects what a guest prints during one call.
type guestLog struct {
	kept    []byte
	written int
}

func (l *guestLog) write(text []byte) {
	l.kept = append(l.kept, text[:min(len(text), keptLogBytes-len(l.kept))]...)
	l.written += len(text)
	if l.written > maxLogBytes {
		panic(faultf(FaultFlood, "logged more than the limit of %s in one call", sizeText(maxLogBytes)))
	}
}

// report counts and logs a call's failure, and logs its output if that is wanted.
// A cause that holds no Fault is what was wrong with a reply.
func (e *Engine) report(export string, output *guestLog, cause error) {
	detailed := e.sandbox.config.LogOutput
	if cause == nil {
		if detailed && output.written > 0 && e.logRate.Allow() {
			e.log.Info("the application printed", "call", export, "output", string(output.kept), "output_bytes", output.written)
		}
		return
	}
	kind := FaultMalformed
	if fault, ok := errors.AsType[*Fault](cause); ok {
		kind = fault.Kind
	}
	e.tally.fault(kind)
	if !e.logRate.Allow() {
		return
	}
	log := e.log.With("call", export, "fault", kind, "output_bytes", output.written)
	if text := cause.Error(); detailed {
		log = log.With("output", string(output.kept), "cause", text[:min(len(text), keptLogBytes)])
	}
	log.Warn("the application failed")
}
