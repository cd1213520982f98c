package sandbox

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/crafthost/crafthost/abi"
)

// Purpose sets an instance's time budgets.
type Purpose int

// The purposes of an instance.
const (
	// Live serves an open document.
	Live Purpose = iota
	// Replay repeats what has succeeded once, for history, restore and reopening,
	// and has ReplayFactor times as long, so that a slower host does not lose a document.
	Replay
)

// ReplayFactor multiplies the time budgets of a Replay instance.
const ReplayFactor = 4

// Instance is one running module and its open document. One goroutine at a
// time makes its calls; any may close it.
type Instance struct {
	engine  *Engine
	purpose Purpose
	guest   guest
	spare   spare
	names   Reader
	context context.Context //nolint:containedctx // It carries only the guest, to its imports.

	running sync.Mutex // keeps the memory mapped while the guest runs
	process process    // nil once closed
	closed  bool
	// bloated is set once many blobs have passed through the guest's memory, which never shrinks.
	bloated bool
}

func (e *Engine) start(ctx context.Context, purpose Purpose, memoryUse use) (*Instance, error) {
	i := &Instance{engine: e, purpose: purpose, guest: guest{
		budget: e.sandbox.budget, abandoned: ctx.Done(), traffic: &e.sandbox.traffic, tally: e.tally,
		memoryLimit: e.limits.memory, memoryUse: memoryUse,
	}}
	i.ResumeFor(ctx)
	i.context = context.WithValue(context.Background(), guestKey{}, &i.guest)
	e.tally.hold(1, 0)
	if !e.instances.add(i) {
		i.Close()
		return nil, closedFault()
	}
	_, err := i.run("start", callState{deadline: e.limits.deadline(brief)}, func() (status uint32, err error) {
		if fault := i.guest.makeMemories(e); fault != nil {
			return 0, fault
		}
		i.process, err = e.program.start(i.context, &i.guest)
		if err != nil || e.initializer == "" {
			return 0, err
		}
		return i.process.call(i.context, e.initializer)
	})
	if err != nil {
		return nil, err
	}
	if _, err := i.call(abi.Ready, abi.Frame{}, nil, nil); err != nil {
		i.Close()
		return nil, err
	}
	// A Go guest clears up to 512 KiB to align its heap, which can be a third of all that a small document costs.
	i.guest.memory.region.Trim(int(e.initialMemory))
	i.guest.memoryUse = forGuest
	return i, nil
}

// SetPurpose changes the budgets of later calls.
func (i *Instance) SetPurpose(purpose Purpose) { i.purpose = purpose }

// Park ends the instance's job. The sandbox may then close it, the longest idle first, when memory runs short.
func (i *Instance) Park() {
	if i.bloated {
		i.Close()
		return
	}
	i.guest.borrowed, i.guest.abandoned = borrowed{}, nil
	i.guest.budget.park(i, false)
}

// Resume takes back a parked instance. It reports false if the instance was evicted or closed.
func (i *Instance) Resume() bool { return i.guest.budget.resume(&i.guest.holding, nil) }

// ResumeFor is Resume for the context's job.
func (i *Instance) ResumeFor(ctx context.Context) bool {
	return i.guest.budget.resume(&i.guest.holding, JobOf(ctx))
}

// Close stops any running call and returns the instance's memory. It may be called more than once.
func (i *Instance) Close() {
	i.guest.budget.retire(&i.guest.holding)
	i.guest.stopped.Store(true)
	i.running.Lock()
	defer i.running.Unlock()
	if i.closed {
		return
	}
	i.closed = true
	i.engine.tally.hold(-1, -i.guest.memoryUsed)
	var err error
	if i.process != nil {
		err = i.process.Close(context.Background())
		i.process = nil
	}
	err = errors.Join(err, i.guest.freeMemories())
	if err != nil {
		i.engine.log.Error("closing an instance failed", "cause", err)
	}
	i.engine.instances.remove(i)
}

// run is the one way into guest code. It returns what the guest replied, or closes the instance.
func (i *Instance) run(name string, call callState, enter func() (status uint32, err error)) ([]byte, error) {
	i.running.Lock()
	if !i.Resume() {
		i.running.Unlock()
		return nil, closedFault()
	}
	if i.purpose == Replay {
		call.limit *= ReplayFactor
		call.idleLimit *= ReplayFactor
		call.quotable = false // Others wrote what is replayed, and the caller may have no right to it.
	}
	call.started = time.Now()
	i.guest.call, i.guest.progress = call, i.guest.progress[:0]
	i.guest.traffic.started.Add(1)
	status, err := enter()
	if i.guest.call.looked > 0 {
		i.guest.call.used.Stop()
		i.guest.holding.job.show(noProgress)
	}
	i.guest.traffic.end(i.guest.call.pace)
	i.engine.tally.call(time.Since(call.started))
	call, i.guest.call = i.guest.call, callState{}
	i.running.Unlock()
	if err == nil && status != 0 {
		err = faultf(FaultTrap, "failed with status %d", status)
	}
	if err != nil {
		fault := faultOf(err)
		// A host whose memory is full of documents does without warm instances.
		wasSpare := fault.Kind == FaultHostMemory && i.guest.memoryUse == forWarming
		if !fault.displaced && !wasSpare {
			i.engine.report(name, &call.log, detailedFault{err, fault})
		}
		i.Close()
		return nil, fault
	}
	i.engine.report(name, &call.log, nil)
	return call.reply, nil
}

// faultOf keeps the runtime's text, which can hold the guest's names and the host's stack, out of the fault.
func faultOf(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		if cause.Error() == "stack overflow" { // The runtime does not export this error.
			return faultf(FaultStack, "passed the limit of its call stack")
		}
	}
	return faultf(FaultTrap, "crashed; a host logs the details with --log-engine-output")
}
