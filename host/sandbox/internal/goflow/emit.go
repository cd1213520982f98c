package goflow

import (
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

type emitter struct {
	*function
	out   wasm.Code
	depth int32
	// routes says how to reach each segment from the code being written.
	routes []route
	// detours lists the functions that detours call. Each has a block just inside the one that unwinds.
	detours []detour
	// returnAddress is the added local that tells a detour where it came from.
	returnAddress uint32
	// firstNarrow starts the added locals that hold each pointer as an i32.
	firstNarrow uint32
	// slots lists the offsets in the frame that are sources.
	slots []uint32
	// staticBytes is the size of the memory at the start.
	staticBytes uint32
	narrowed    narrowings
	// arrivals has, for each segment, what holds on all the branches to it that have been written.
	arrivals []*narrowings
	// raised is how far Go's stack pointer is above its place in the function's body.
	raised int32
	// looseFrame says that the frame has been addressed by an access that was not recognised.
	looseFrame bool
	// calling says that a return address has been pushed for the next call.
	calling bool
}

type route struct {
	depth int32 // of the block to leave or the loop to repeat
	// dispatched says that a loop's dispatch lies on the way, which reads localPC.
	dispatched bool
}

type detour struct {
	function uint32
	raised   int32
}

// newUnwindDepth is the depth of the block that unwinds, in the new code.
const newUnwindDepth = 2

func (e *emitter) emit(items []item) []byte {
	e.depth, e.routes, e.arrivals = 1, make([]route, len(e.segments)), make([]*narrowings, len(e.segments))
	var entries []int
	for index, s := range e.segments {
		if s.resumable {
			entries = append(entries, index)
		}
	}
	e.enterFrame(len(entries) > 1)
	for range 1 + maxDetours {
		e.open(wasm.Block)
	}
	e.sequence(items, entries, 0)
	for _, callee := range e.detours {
		e.out = e.out.Op(wasm.Unreachable)
		e.close()
		e.raised = callee.raised
		e.pushReturnAddress(wasm.Code(nil).Op(wasm.LocalGet, e.returnAddress))
		e.out = e.out.Const(0).Op(wasm.Call, callee.function).Op(wasm.BrIf, uint32(e.depth-newUnwindDepth))
	}
	for e.depth > 1 {
		e.out = e.out.Op(wasm.Unreachable)
		e.close()
	}
	return e.out.Const(1).Op(wasm.End)
}

// detourAt recognises a call inside an if, and returns the depth of its block. Only morestack and sigpanic are
// called so, and they always unwind, so all the calls of each can share one copy that lies off the usual path.
func (e *emitter) detourAt(code []instruction) (depth int32, found bool) {
	if !detourCall.starts(code) || !e.unwinds(code[len(detourCall)-2]) {
		return 0, false
	}
	callee := detour{uint32(code[len(directCall)].value), e.raised}
	if !slices.Contains(e.detours, callee) && len(e.detours) < maxDetours {
		e.detours = append(e.detours, callee)
	}
	place := slices.Index(e.detours, callee)
	return newUnwindDepth + maxDetours - int32(place), place >= 0
}

func (e *emitter) open(op wasm.Opcode) {
	e.out = e.out.Op(op, wasm.EmptyBlock)
	e.depth++
}

func (e *emitter) close() {
	e.out = e.out.Op(wasm.End)
	e.depth--
}

// closeIf writes an empty else, without which the runtime forgets the bounds that it has checked.
func (e *emitter) closeIf() { e.out = e.out.Op(wasm.Else).Op(wasm.End) }

// sequence writes each item after the end of a block of its own, so that leaving that block leads to it.
// It is entered at one of entries, usually at header.
func (e *emitter) sequence(items []item, entries []int, header int) {
	outer := e.routes[header]
	for _, it := range slices.Backward(items) {
		e.open(wasm.Block)
		for _, index := range it.members {
			e.routes[index] = route{e.depth, it.dispatches()}
		}
	}
	e.dispatch(entries, header)
	for place, it := range items {
		e.close()
		if it.body != nil {
			e.narrowed = narrowings{}
			e.join()
			e.open(wasm.Loop)
			e.routes[it.header] = route{e.depth, it.dispatches()}
			if it.dispatches() {
				e.base(frameSource)
			}
			e.arrivals[it.header] = &narrowings{}
			e.sequence(it.body, it.entries, it.header)
			e.close()
			continue
		}
		if place == 0 && outer.depth != 0 {
			e.routes[header] = outer
		}
		e.segment(it.header)
	}
}

// dispatch branches to the entry that localPC names.
func (e *emitter) dispatch(entries []int, header int) {
	label := func(index int) uint32 { return uint32(e.depth - e.routes[index].depth) }
	compare := func(op wasm.Opcode, index int) {
		e.out = e.out.Op(wasm.LocalGet, localPC).Const(e.segments[index].lastPC).Op(op)
	}
	if entries[0] != header {
		compare(wasm.I32Eq, header)
		e.out = e.out.Op(wasm.BrIf, label(header))
	}
	last := len(entries) - 1
	for place, index := range entries[:last] {
		if label(index) == label(entries[place+1]) {
			continue
		}
		compare(wasm.I32LeU, index)
		if index == header {
			e.out = e.out.Op(wasm.BrIf, label(index))
		} else { // Inside an if, the branch is laid out here and not just before its target.
			e.out = e.out.Op(wasm.If, wasm.EmptyBlock).Op(wasm.Br, label(index)+1)
			e.closeIf()
		}
	}
	if label(entries[last]) != 0 {
		e.out = e.out.Op(wasm.Br, label(entries[last]))
	}
}

// branch writes a br or br_if to a segment, from inside nesting blocks of the current one.
func (e *emitter) branch(op wasm.Opcode, index int, nesting int32) {
	route := e.routes[index]
	if route.dispatched {
		e.out = e.out.Const(e.segments[index].lastPC).Op(wasm.LocalSet, localPC)
	}
	e.out = e.out.Op(op, uint32(e.depth+nesting-route.depth))
	if e.arrivals[index] == nil {
		e.arrivals[index] = new(e.narrowed)
	}
	e.arrivals[index].meet(&e.narrowed)
	if route.dispatched {
		*e.arrivals[index] = narrowings{}
	}
}

func (e *emitter) segment(index int) {
	s := &e.segments[index]
	e.narrowed, e.raised = (narrowings{}), 0
	if index == 0 {
		e.raised = e.frameBytes
	}
	if !s.resumable && e.arrivals[index] != nil {
		e.narrowed = *e.arrivals[index]
	}
	if s.isJoin() {
		e.join()
	}
	for code := s.code; len(code) > 0; {
		code = code[e.instructions(code, code[0].depth-s.depth):]
	}
	if s.fallsThrough {
		e.branch(wasm.Br, index+1, 0)
	} else {
		e.out = e.out.Op(wasm.Unreachable)
	}
}

// instructions writes the start of code, and returns how many instructions that took.
func (e *emitter) instructions(code []instruction, nesting int32) (count int) {
	if target, isJump := e.target(code); isJump {
		e.branch(wasm.Br, target, nesting)
		return len(jump)
	}
	if target, isJump := e.target(code[1:]); isJump && conditionalJump.starts(code) {
		if e.segments[target].isJoin() {
			e.out = e.out.Op(wasm.If, wasm.EmptyBlock)
			e.branch(wasm.Br, target, nesting)
			e.closeIf()
		} else {
			e.branch(wasm.BrIf, target, nesting-1)
		}
		return len(conditionalJump)
	}
	if depth, found := e.detourAt(code[1:]); found && code[0].op == wasm.I64Eqz {
		// The runtime lays out the first arm first, and joins a comparison only with a branch that no other shares.
		e.out = e.out.Op(wasm.I64Const, 0).Op(wasm.I64Ne).Op(wasm.If, wasm.EmptyBlock).Op(wasm.Else)
		e.out = append(e.out, code[2+returnAddressPlace].bytes...).Op(wasm.LocalSet, e.returnAddress)
		e.out = e.out.Op(wasm.Br, uint32(e.depth+nesting+1-depth)).Op(wasm.End)
		return 1 + len(detourCall)
	}
	if depth, found := e.detourAt(code); found {
		e.out = append(e.out, code[1+returnAddressPlace].bytes...).Op(wasm.LocalSet, e.returnAddress)
		e.out = e.out.Op(wasm.BrIf, uint32(e.depth+nesting-1-depth))
		return len(detourCall)
	}
	if e.unwinds(code[0]) {
		e.out = e.out.Op(wasm.BrIf, uint32(e.depth+nesting-newUnwindDepth))
		return 1
	}
	count = e.rewriteAccess(code)
	if count == 0 {
		count = e.rewriteStack(code)
	}
	if count == 0 {
		e.out, count = simplify(e.out, code)
	}
	return count
}
