package goflow

import (
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// function is a Go function as a graph of segments.
type function struct {
	segments []segment
	// segmentAt maps a value of localPC to its segment.
	segmentAt []uint32
	// The depths, in the original, of the block that unwinds and the loop that jumps. Zero means that there is none.
	unwindDepth, loopDepth int32
	frameBytes             int32
	// tooDeep says that nest gave up.
	tooDeep bool
}

// segment is code that is entered only at its start, with nothing on the operand stack.
type segment struct {
	code  []instruction
	depth int32 // of its outermost instructions
	// lastPC is the highest value of localPC that leads here.
	lastPC int32
	// resumable says that the function can be entered here.
	resumable    bool
	fallsThrough bool
	successors   []int
	predecessors []int
}

func (s *segment) isJoin() bool { return s.resumable || len(s.predecessors) > 1 }

// recognise returns nil unless code has the shape that Go gives a function:
//
//	[block [loop]] block… local.get PC br_table end SEGMENT end SEGMENT… [end] unreachable [end i32.const 1] end
//
// A function of one segment has no br_table, nor blocks for it.
func recognise(code []instruction, neverReturns []bool) *function {
	if !loadSP.starts(code) {
		return nil
	}
	code = code[len(loadSP):]
	opened := slices.IndexFunc(code, func(i instruction) bool {
		return i.op != wasm.Block && i.op != wasm.Loop || i.value != -wasm.EmptyBlock
	})
	f := &function{segmentAt: []uint32{0}}
	wrappers, body, depth := opened, code[opened:], int32(opened+1)
	if dispatch.starts(body) {
		f.segmentAt, body, depth = body[1].labels, body[len(dispatch):], depth-1
		wrappers -= int(f.segmentAt[len(f.segmentAt)-1]) + 1
	}
	count := int(f.segmentAt[len(f.segmentAt)-1]) + 1
	if wrappers < 0 || !slices.IsSorted(f.segmentAt) || f.segmentAt[0] != 0 || !f.readWrappers(code[:wrappers]) || !f.split(body, count, depth) {
		return nil
	}
	for pc, index := range f.segmentAt {
		f.segments[index].lastPC = int32(pc)
	}
	for index := range f.segments {
		if !f.link(index, neverReturns) {
			return nil
		}
	}
	return f
}

func (f *function) readWrappers(wrappers []instruction) bool {
	if len(wrappers) > 0 && wrappers[0].op == wasm.Block {
		f.unwindDepth, wrappers = wrappers[0].depth, wrappers[1:]
	}
	if len(wrappers) > 0 && wrappers[0].op == wasm.Loop {
		f.loopDepth, wrappers = wrappers[0].depth, wrappers[1:]
	}
	return len(wrappers) == 0
}

// split cuts code, which starts at depth, into count segments.
func (f *function) split(code []instruction, count int, depth int32) bool {
	var tail pattern
	if f.loopDepth != 0 {
		tail = pattern{{wasm.End, anyValue}}
	}
	if f.unwindDepth != 0 {
		tail = append(tail, unwindingEnd...)
	} else {
		tail = append(tail, unwindingEnd[:2]...)
	}
	if !tail.ends(code) {
		return false
	}
	code = code[:len(code)-len(tail)]
	for ; len(f.segments) < count; depth-- {
		length := slices.IndexFunc(code, func(i instruction) bool { return i.depth < depth })
		if last := len(f.segments) == count-1; last != (length < 0) {
			return false
		} else if last {
			length = len(code)
		}
		f.segments = append(f.segments, segment{code: code[:length], depth: depth})
		code = code[min(length+1, len(code)):]
	}
	return true
}

// target returns the segment to which the jump at the start of code leads.
func (f *function) target(code []instruction) (index int, isJump bool) {
	if !jump.starts(code) || code[2].depth-int32(code[2].value) != f.loopDepth || uint64(code[0].value) >= uint64(len(f.segmentAt)) {
		return 0, false
	}
	return int(f.segmentAt[code[0].value]), true
}

// unwinds reports whether i is a branch to the block that unwinds.
func (f *function) unwinds(i instruction) bool {
	return i.op == wasm.BrIf && i.depth-int32(i.value) == f.unwindDepth
}

// link finds where a segment leads. It reports false for a branch that Go would not have written.
func (f *function) link(index int, neverReturns []bool) bool {
	s := &f.segments[index]
	for code := s.code; len(code) > 0; code = code[1:] {
		if target, isJump := f.target(code); isJump {
			s.successors, code = append(s.successors, target), code[len(jump)-1:]
			continue
		}
		branches := code[0].op == wasm.Br || code[0].op == wasm.BrIf
		if code[0].op == wasm.BrTable || branches && code[0].depth-int32(code[0].value) <= s.depth && !f.unwinds(code[0]) {
			return false
		}
	}
	// The runtime enters at the start, after a call, and, once a panic is recovered, at the call of deferreturn.
	start := max(0, slices.IndexFunc(s.code, func(i instruction) bool { return i.op != wasm.Nop }))
	s.resumable = s.resumable || index == 0 || callStart.starts(s.code[start:])
	s.fallsThrough = index+1 < len(f.segments) && !endsFlow(s.code, neverReturns)
	if s.fallsThrough {
		s.successors = append(s.successors, index+1)
		f.segments[index+1].resumable = callEnd.ends(s.code)
	}
	return true
}

func endsFlow(code []instruction, neverReturns []bool) bool {
	if len(code) > len(callEnd) && callEnd.ends(code) {
		call := code[len(code)-len(callEnd)-1]
		return call.op == wasm.Call && neverReturns[call.value]
	}
	return len(code) > 0 && slices.Contains([]wasm.Opcode{wasm.Br, wasm.Return, wasm.Unreachable}, code[len(code)-1].op)
}

// reachable returns the segments that can run, in order, and fills in their predecessors.
func (f *function) reachable() (found []int) {
	seen := make([]bool, len(f.segments))
	for index := range f.segments {
		seen[index] = f.segments[index].resumable
		if seen[index] {
			found = append(found, index)
		}
	}
	for i := 0; i < len(found); i++ {
		for _, next := range f.segments[found[i]].successors {
			f.segments[next].predecessors = append(f.segments[next].predecessors, found[i])
			if !seen[next] {
				seen[next], found = true, append(found, next)
			}
		}
	}
	slices.Sort(found)
	return found
}
