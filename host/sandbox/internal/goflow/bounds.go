package goflow

import (
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// The runtime checks the bounds of each access, unless it has checked a higher offset from the very same value.
// So the memory gets a margin at its end that the module does not know of, and the rewritten code narrows each pointer
// once and touches the byte that lies a margin above it. That one check stands for all the accesses that follow.
const marginBytes = wasm.PageBytes

// A source of addresses is a local or a slot of the frame. The places of localPC and localSP stand for static data and the frame.
const (
	maxLocalSources = 24 // covers the locals that Go keeps pointers in
	maxSlotSources  = 24
	staticSource    = localPC
	frameSource     = localSP
)

// narrowings identifies, for each source, the place where its present value was narrowed, or is zero.
type narrowings [maxLocalSources + maxSlotSources]int32

// meet keeps what also holds on another path.
func (n *narrowings) meet(other *narrowings) {
	for source := range n {
		if n[source] != other[source] {
			n[source] = 0
		}
	}
}

// addMargin adds a page, and takes it off each size that the module is told.
func addMargin(m *wasm.Module) {
	m.Memory.Min++
	less := wasm.Code(nil).Const(1).Op(wasm.I32Sub)
	for i := range m.Functions {
		f := &m.Functions[i]
		var out wasm.Code
		copied, size := 0, uint32(m.LocalCount(f))
		for s := m.Scan(f); s.Next(); {
			if s.Op != wasm.MemorySize && s.Op != wasm.MemoryGrow {
				continue
			}
			end := s.Start + len(s.Bytes())
			out, copied = append(out, f.Code[copied:end]...), end
			// A failure stays -1.
			out = slices.Concat(out.Op(wasm.LocalTee, size), less).Const(-1).Op(wasm.LocalGet, size).Const(-1).Op(wasm.I32Ne).Op(wasm.Select)
		}
		if copied > 0 {
			f.Code, f.Locals = append(out, f.Code[copied:]...), append(f.Locals, wasm.Locals{Count: 1, Type: wasm.I32})
		}
	}
}

// overwrite forgets the slots that a store to some bytes of an address may change.
func (e *emitter) overwrite(a address, bytes uint32) {
	for place, slot := range e.slots {
		if a.source == frameSource && slot+wordBytes > a.offset && slot < a.offset+bytes {
			e.narrowed[maxLocalSources+place] = 0
		}
	}
}

// narrow returns the i32 local that holds a source. That of static data stays zero.
func (e *emitter) narrow(source uint32) uint32 {
	if source == frameSource {
		return localSP
	}
	return e.firstNarrow + source
}

// base returns the local that holds a source, once it is set and touched.
func (e *emitter) base(source uint32) uint32 {
	narrow, checked := e.narrow(source), uint32(marginBytes)
	switch {
	case e.narrowed[source] != 0:
		return narrow
	case source == staticSource:
		checked = e.staticBytes
	case source >= maxLocalSources:
		frame := e.base(frameSource)
		e.out = e.out.Op(wasm.LocalGet, frame).Op(wasm.I32Load, 0, e.slots[source-maxLocalSources]).Op(wasm.LocalSet, narrow)
	case source != frameSource:
		e.out = e.out.Op(wasm.LocalGet, source).Op(wasm.I32WrapI64).Op(wasm.LocalSet, narrow)
	}
	e.touch(narrow, checked)
	e.narrowed[source] = int32(len(e.out))
	return narrow
}

// join starts a place where paths meet. There the runtime knows a local for the same value as before only when it is first read.
func (e *emitter) join() {
	e.narrowed[frameSource] = 0
	for source, place := range e.narrowed {
		if local := e.narrow(uint32(source)); place != 0 || source == frameSource {
			e.out = e.out.Op(wasm.LocalGet, local).Op(wasm.LocalSet, local)
		}
	}
}

// touch has the runtime check the given number of bytes. It drops the load itself.
func (e *emitter) touch(local, bytes uint32) {
	e.out = e.out.Op(wasm.LocalGet, local).Op(wasm.I32Load8U, 0, bytes-1).Op(wasm.Drop)
}

// rewriteAccess writes the start of code if it is part of an access to memory, and returns how many instructions that took.
func (e *emitter) rewriteAccess(code []instruction) int {
	if first := &code[0]; first.address.length != 0 {
		first.address.offset += uint32(first.value)
		e.out = e.out.Op(first.op, 0, first.address.offset)
		if first.stores() {
			e.overwrite(first.address, wordBytes)
		}
		return 1
	}
	e.forget(&code[0])
	a, found := e.addressAt(code)
	if !found {
		return 0
	}
	if count := e.access(a, code); count > 0 || a.source < maxLocalSources {
		return count
	}
	return e.access(e.frame(1), code) // The slot holds no address.
}

// forget drops the narrowings that may not hold after an instruction that is written as it is.
func (e *emitter) forget(i *instruction) {
	switch {
	case i.setsLocal() && i.value > localSP && i.value < maxLocalSources:
		e.narrowed[i.value] = 0
	case i.op == wasm.Loop, i.op == wasm.Else, i.op == wasm.End:
		e.narrowed = narrowings{}
	case i.op == wasm.MemoryCopy, i.op == wasm.MemoryFill, i.stores() && e.looseFrame:
		e.forgetSlots()
	}
}

func (e *emitter) forgetSlots() { clear(e.narrowed[maxLocalSources:]) }

// access writes the address at the start of code, if it can tell what uses it.
func (e *emitter) access(a address, code []instruction) int {
	user := userOf(code[a.length:])
	if user == nil {
		return e.unroll(a, code)
	}
	base := e.base(a.source)
	e.out, user.address = e.out.Op(wasm.LocalGet, base), a
	return a.length
}
