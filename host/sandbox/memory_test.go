package sandbox_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox"
)

// parrotMemory is all that parrot.wat ever has.
const parrotMemory = 129 * 64 << 10

func loadParrots(t *testing.T, room int64, warm int) (*sandbox.Sandbox, *sandbox.Engine) {
	box := newSandbox(t, sandbox.Config{TotalMemory: room * parrotMemory, Warm: warm})
	return box, must(box.Load(manifestOf(abi.TransferStdio, abi.Open), assemble("parrot.wat")))
}

func TestEvictsTheLongestIdle(t *testing.T) {
	box, engine := loadParrots(t, 3, 0)
	start := func() *sandbox.Instance { return must(engine.Instance(sandbox.Live)) }
	busy, recent, oldest := start(), start(), start()
	_, err := engine.Instance(sandbox.Live)
	wantFault(t, err, sandbox.FaultHostMemory, "host's limit of 24768 KiB")

	recent.Park()
	oldest.Park()
	must(recent.Open(nil))
	recent.Park()
	start()
	if oldest.Resume() || !recent.Resume() || !busy.Resume() {
		t.Error("the wrong instance was evicted")
	}
	_, err = oldest.Open(nil)
	wantFault(t, err, sandbox.FaultClosed, "closed")
	recent.Park()
	recent.Close()
	recent.Close()
	if got, want := box.Usage(), (sandbox.Usage{Used: 2 * parrotMemory, Total: 3 * parrotMemory, Evictions: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestGrowthEvictsAndThenFails(t *testing.T) {
	_, engine := loadNotes(t, sandbox.Config{TotalMemory: 64 << 20})
	hog, idle, busy := openNotes(engine, ""), openNotes(engine, ""), openNotes(engine, oneNote)
	for range 3 {
		openNotes(engine, "")
	}
	idle.Park()
	wantFault(t, misbehave(hog, "hog"), sandbox.FaultHostMemory, "64 MiB")
	if wantText(t, must(busy.Snapshot()), oneNote); idle.Resume() {
		t.Error("the guest failed while an idle instance had memory")
	}
}

func TestWarmInstancesYieldToDocuments(t *testing.T) {
	box, engine := loadParrots(t, 3, 2)
	waitForParked := func(count int) {
		for box.Usage().Parked != count {
			time.Sleep(time.Millisecond)
		}
	}
	waitForParked(2)
	document := must(engine.Instance(sandbox.Live))
	waitForParked(2)
	document.Park()
	other := must(box.Load(manifestOf(abi.TransferStdio), assemble("parrot.wat")))
	must(other.Instance(sandbox.Live))
	if !document.Resume() || box.Usage().Evictions != 1 {
		t.Errorf("want one warm instance evicted, and the document kept: %+v", box.Usage())
	}
}

func TestHavingNoRoomForAWarmInstanceIsNoFault(t *testing.T) {
	box, _ := loadParrots(t, 1, 2)
	// The first instance takes two calls to start. The second fails in its first, and is closed.
	for now := box.Activities()["test"]; now.Calls < 3 || now.Instances > 1; now = box.Activities()["test"] {
		time.Sleep(time.Millisecond)
	}
	if faults := box.Activities()["test"].Faults; len(faults) > 0 {
		t.Errorf("the application was blamed for %v", faults)
	}
}

func TestInstancesComeAndGoAtOnce(t *testing.T) {
	box, engine := loadParrots(t, 12, 2)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 100 {
				instance, err := engine.Instance(sandbox.Live)
				if err == nil {
					_, err = instance.Open(nil)
					instance.Park()
				}
				if usage := box.Usage(); err != nil || usage.Used > usage.Total {
					t.Errorf("got %v with %+v", err, usage)
				}
			}
		})
	}
	group.Wait()
}

func TestShortCallsDoNotGrowAGoGuest(t *testing.T) {
	_, engine := loadNotes(t, sandbox.Config{InstanceMemory: 16 << 20})
	doc := openNotes(engine, "")
	for i := range 20_000 { // Each leaves kibibytes of garbage.
		must(doc.Apply(abi.Moment{}, fmt.Appendf(nil, `[{"kind":"set","key":"a","text":"%1000d"}]`, i)))
	}
}

func TestInstancesShareNoMemory(t *testing.T) {
	_, engine := loadNotes(t, sandbox.Config{})
	first := openNotes(engine, oneNote)
	_, err := must(engine.Instance(sandbox.Live)).Snapshot()
	wantRefusal(t, err, abi.Unsupported, "no open document")
	wantText(t, must(first.Snapshot()), oneNote)
}
