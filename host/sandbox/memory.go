package sandbox

import (
	"github.com/tetratelabs/wazero/experimental"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/sandbox/internal/memory"
)

// linearMemory charges a region's growth to its guest's budgets.
type linearMemory struct {
	guest  *guest
	region *memory.Region
}

// makeMemories runs before the runtime asks for them, because there a failure cannot be returned.
func (g *guest) makeMemories(e *Engine) (fault *Fault) {
	fault = g.charge(e.tableMemory)
	if fault != nil {
		return fault
	}
	if e.manifest.Transfer == abi.TransferExtism {
		g.kernel.memory, fault = g.newMemory(kernelInitialMemory)
		if fault != nil {
			return fault
		}
	}
	g.memory, fault = g.newMemory(e.initialMemory)
	if fault == nil && e.image.Load(g.memory.region) != nil {
		return systemMemoryFault()
	}
	return fault
}

func (g *guest) newMemory(initial int64) (*linearMemory, *Fault) {
	region, err := memory.Reserve(int(g.memoryLimit))
	if err != nil {
		return nil, systemMemoryFault()
	}
	m := &linearMemory{guest: g, region: region}
	g.memories = append(g.memories, m)
	return m, m.grow(initial)
}

func (m *linearMemory) grow(size int64) *Fault {
	if fault := m.guest.charge(size - int64(len(m.region.Bytes()))); fault != nil {
		return fault
	}
	if m.region.Grow(int(size)) != nil {
		return systemMemoryFault()
	}
	return nil
}

func (g *guest) charge(size int64) *Fault {
	if g.memoryUsed+size > g.memoryLimit {
		return faultf(FaultMemory, "needs more memory than its limit of %s", sizeText(g.memoryLimit))
	}
	if fault := g.budget.take(g, size, g.memoryUse); fault != nil {
		return fault
	}
	g.memoryUsed += size
	g.tally.hold(0, size)
	return nil
}

// borrowed is the largest native stack and reply that the host has held for a guest since it was last parked.
// They count in the host's budget and not in the instance's, whose results must not depend on the processor.
type borrowed struct{ stack, reply int64 }

// borrow raises one of those to size.
func (g *guest) borrow(largest *int64, size int64) {
	if size <= *largest {
		return
	}
	if fault := g.budget.take(g, size-*largest, forHost); fault != nil {
		panic(fault)
	}
	*largest = size
}

func systemMemoryFault() *Fault {
	return faultf(FaultHostMemory, "needs more memory than the operating system gives; try again later")
}

// Reallocate implements experimental.LinearMemory. A guest never sees growth
// fail for want of budget, or its results would depend on the host's load.
func (m *linearMemory) Reallocate(size uint64) []byte {
	// The initial size is paid for already. The runtime asks for it where it would not recover from a panic.
	if size == uint64(len(m.region.Bytes())) {
		return m.region.Bytes()
	}
	if fault := m.grow(int64(size)); fault != nil {
		panic(fault)
	}
	return m.region.Bytes()
}

// Free implements experimental.LinearMemory. The runtime may call it too early or never, so freeMemories does the work.
func (*linearMemory) Free() {}

// allocator hands out the guest's memories in the order in which they were made.
func (g *guest) allocator() experimental.MemoryAllocator {
	waiting := g.memories
	return experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		next := waiting[0]
		waiting = waiting[1:]
		return next
	})
}

func (g *guest) freeMemories() (err error) {
	for _, m := range g.memories {
		if failed := m.region.Free(); failed != nil {
			err = failed
		}
	}
	g.budget.release(&g.holding)
	g.memories, g.memoryUsed = nil, 0
	return err
}
