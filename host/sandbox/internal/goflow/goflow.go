// Package goflow gives functions compiled by Go real branches and loops.
//
// Go's back end cuts a function into segments and sends every jump between them
// through one loop around a br_table, which also lets a goroutine resume after a call.
// That costs an indirect jump each time, and hides the flow of values from the
// register allocator. This pass recovers the graph of segments and nests it properly.
// It also spares the runtime most of its checks of bounds.
//
// It is only an optimisation: its output is metered and validated like any other code.
package goflow

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// toolchain is the release of Go whose conventions this package follows, as a module's producers section names it.
const toolchain = "go1.26"

var goRelease = regexp.MustCompile(`go1\.\d+`)

// These keep the work linear in the size of a function, whoever wrote it.
const (
	maxLoopDepth = 32
	maxGrowth    = 8
	maxDetours   = 2
	maxLookAhead = 256 // instructions
)

// maxStaticPages keeps an offset into static data within 32 bits.
const maxStaticPages = 1 << 14

// The first two locals of a Go function.
const (
	// localPC is the parameter that says where to start, by a number that rises through the segments.
	localPC = 0
	localSP = 1
)

// Apply rewrites m, whose code must have passed CheckCode. It leaves alone whatever it does not recognise.
// When that is a Go module or much of one, it says why. The module is still right then, only slower.
func Apply(m *wasm.Module) (warning string) {
	switch release := string(goRelease.Find(m.Producers)); {
	case release == "":
		return ""
	case release != toolchain:
		return fmt.Sprintf("it was built with %s, and this host knows the code of %s", release, toolchain)
	case m.Memory == nil || m.Memory.Bounded || m.Memory.Min >= maxStaticPages:
		return "its memory is not declared as Go's linker does it"
	}
	addMargin(m)
	recognised, total := rewriteFunctions(m)
	if recognised < total*9/10 {
		return fmt.Sprintf("only %d of its %d functions have the shape that Go gives them", recognised, total)
	}
	return ""
}

func rewriteFunctions(m *wasm.Module) (recognised, total int) {
	neverReturns, exported := make([]bool, m.FunctionCount()), make([]bool, m.FunctionCount())
	for _, export := range m.Exports {
		if export.Kind == wasm.KindFunction {
			exported[export.Index] = true
		}
	}
	var code []instruction
	for i := range m.Functions {
		code = decode(m, &m.Functions[i], code[:0])
		neverReturns[len(m.Imports)+i] = onlyUnwinds(code)
	}
	for i := range m.Functions {
		rewritten := &m.Functions[i]
		// An export's wrapper outlasts unwinding, so its frame can move.
		if m.Types[rewritten.Type] != goSignature || exported[len(m.Imports)+i] {
			continue
		}
		total++
		code = decode(m, rewritten, code[:0])
		if f := recognise(code, neverReturns); f != nil {
			recognised++
			f.rewrite(m, rewritten)
		}
	}
	return recognised, total
}

var goSignature = wasm.Type{Params: string(wasm.I32), Results: string(wasm.I32)}

func (f *function) rewrite(m *wasm.Module, rewritten *wasm.Function) {
	items := f.nest(f.reachable(), -1, 0)
	if f.tooDeep || !f.measureFrame() {
		return
	}
	locals := uint32(m.LocalCount(rewritten))
	e := &emitter{function: f, returnAddress: locals, firstNarrow: locals + 1, staticBytes: m.Memory.Min * wasm.PageBytes}
	code := e.emit(items)
	if len(code) > maxGrowth*len(rewritten.Code) {
		return
	}
	rewritten.Code = code
	rewritten.Locals = append(rewritten.Locals, wasm.Locals{Count: 1, Type: wasm.I64}, wasm.Locals{Count: uint32(maxLocalSources + len(e.slots)), Type: wasm.I32})
}

type instruction struct {
	op    wasm.Opcode
	depth int32 // the blocks open after it
	value int64
	bytes []byte
	// labels is a br_table's.
	labels []uint32
	// address is a load's or store's, if only its base has been written.
	address address
}

func (i *instruction) stores() bool { return i.op >= wasm.I32Store && i.op <= wasm.I64Store32 }

func (i *instruction) setsLocal() bool { return i.op == wasm.LocalSet || i.op == wasm.LocalTee }

func decode(m *wasm.Module, f *wasm.Function, code []instruction) []instruction {
	for s := m.Scan(f); s.Next(); {
		next := instruction{op: s.Op, depth: int32(s.Depth), value: s.Value, bytes: s.Bytes()}
		if s.Op == wasm.BrTable {
			next.labels, s.Labels = s.Labels, nil
		}
		code = append(code, next)
	}
	return code
}

// anyValue matches every immediate in a pattern.
const anyValue = -1 << 63

type pattern []struct {
	op    wasm.Opcode
	value int64
}

func (p pattern) starts(code []instruction) bool {
	if len(code) < len(p) {
		return false
	}
	for i, want := range p {
		if code[i].op != want.op || want.value != anyValue && code[i].value != want.value {
			return false
		}
	}
	return true
}

func (p pattern) ends(code []instruction) bool {
	return len(code) >= len(p) && p.starts(code[len(code)-len(p):])
}

var (
	loadSP          = pattern{{wasm.GlobalGet, 0}, {wasm.LocalSet, localSP}}
	dispatch        = pattern{{wasm.LocalGet, localPC}, {wasm.BrTable, anyValue}, {wasm.End, anyValue}}
	jump            = pattern{{wasm.I32Const, anyValue}, {wasm.LocalSet, localPC}, {wasm.Br, anyValue}}
	conditionalJump = slices.Concat(pattern{{wasm.If, -wasm.EmptyBlock}}, jump, pattern{{wasm.End, anyValue}})
	callStart       = pattern{{wasm.LocalGet, localSP}, {wasm.I32Const, 8}, {wasm.I32Sub, anyValue}}
	storeSP         = pattern{{wasm.LocalTee, localSP}, {wasm.GlobalSet, 0}}
	pushCall        = slices.Concat(callStart, storeSP, pattern{{wasm.LocalGet, localSP}, {wasm.I64Const, anyValue}, {wasm.I64Store, 0}})
	directCall      = slices.Concat(pushCall, pattern{{wasm.I32Const, 0}, {wasm.Call, anyValue}})
	indirectCall    = slices.Concat(pushCall, pattern{{wasm.I64Const, 16}, {wasm.I64ShrU, anyValue}, {wasm.I32WrapI64, anyValue}})
	detourCall      = slices.Concat(pattern{{wasm.If, -wasm.EmptyBlock}}, directCall, callEnd, pattern{{wasm.End, anyValue}})
	callEnd         = pattern{{wasm.GlobalGet, 0}, {wasm.LocalSet, localSP}, {wasm.BrIf, anyValue}}
	unwindingEnd    = pattern{{wasm.Unreachable, anyValue}, {wasm.End, anyValue}, {wasm.I32Const, 1}, {wasm.End, anyValue}}
)

// returnAddressPlace is where pushCall has its return address.
const returnAddressPlace = 6

// onlyUnwinds reports whether a Go function has no way back but to unwind the stack, as one that always panics.
func onlyUnwinds(code []instruction) bool {
	for _, each := range code {
		if each.op == wasm.Return {
			return false
		}
	}
	return loadSP.starts(code) && unwindingEnd.ends(code)
}
