package goflow

import (
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// Go passes arguments and spills values through a frame in linear memory, and loads its stack pointer again after
// each call. But a call that does not unwind leaves the frame where it was. So the rewritten code sets localSP once,
// to where its calls put their return address, and stores the global only when another function will read it.
const returnAddressBytes = 8

var (
	raiseSP  = pattern{{wasm.LocalGet, localSP}, {wasm.I32Const, anyValue}, {wasm.I32Add, anyValue}, storeSP[0], storeSP[1]}
	lowerSP  = pattern{{wasm.LocalGet, localSP}, {wasm.I32Const, anyValue}, {wasm.I32Sub, anyValue}, storeSP[0], storeSP[1]}
	result   = pattern{{wasm.I32Const, anyValue}, {wasm.Return, anyValue}}
	tailCall = slices.Concat(pattern{{wasm.I32Const, 0}, {wasm.Call, anyValue}}, loadSP, pattern{{wasm.Return, anyValue}})
)

func startsCall(code []instruction) bool { return directCall.starts(code) || indirectCall.starts(code) }

// measureFrame finds the frame's size. It reports false unless the function sets localSP
// only as compiled Go does, unlike the runtime's stack switches.
func (f *function) measureFrame() bool {
	for index, s := range f.segments {
		for code := s.code; len(code) > 0; {
			length := 1
			switch {
			case loadSP.starts(code):
				length = len(loadSP)
			case startsCall(code):
				length = len(pushCall)
			case lowerSP.starts(code) && index == 0 && f.frameBytes == 0 && code[0].depth == s.depth:
				length, f.frameBytes = len(lowerSP), int32(code[1].value)
			case raiseSP.starts(code):
				length = len(raiseSP)
				if rest := code[length:]; !raiseSP.starts(rest) && !result.starts(rest) && !tailCall.starts(rest) {
					return false
				}
			case code[0].setsLocal() && code[0].value == localSP:
				return false
			}
			code = code[length:]
		}
	}
	return f.frameBytes >= 0 && f.frameBytes < marginBytes && (f.frameBytes == 0 || len(f.segments[0].predecessors) == 0)
}

// enterFrame sets localSP. A function that resumes has its frame already.
func (e *emitter) enterFrame(resumes bool) {
	e.out = e.out.Op(wasm.GlobalGet, 0).Const(returnAddressBytes + e.frameBytes)
	if resumes && e.frameBytes > 0 {
		e.out = e.out.Const(returnAddressBytes).Op(wasm.LocalGet, localPC).Const(e.segments[0].lastPC).Op(wasm.I32LeU).Op(wasm.Select)
	}
	e.out = e.out.Op(wasm.I32Sub).Op(wasm.LocalSet, localSP)
	e.touch(localSP, marginBytes)
}

// stackPointer writes Go's stack pointer, plus offset.
func (e *emitter) stackPointer(offset int32) {
	e.out = e.out.Op(wasm.LocalGet, localSP)
	if e.raised+returnAddressBytes+offset != 0 {
		e.out = e.out.Const(e.raised + returnAddressBytes + offset).Op(wasm.I32Add)
	}
}

func (e *emitter) storeStackPointer(offset int32) {
	e.stackPointer(offset)
	e.out = e.out.Op(wasm.GlobalSet, 0)
}

func (e *emitter) pushReturnAddress(address []byte) {
	e.storeStackPointer(-returnAddressBytes)
	e.out = append(e.out.Op(wasm.LocalGet, localSP), address...).Op(wasm.I64Store, 0, uint32(e.raised))
}

// rewriteStack writes the start of code if it concerns the stack pointer, and returns how many instructions that took.
func (e *emitter) rewriteStack(code []instruction) int {
	switch op := code[0].op; {
	case loadSP.starts(code):
		return len(loadSP)
	case op == wasm.Call || op == wasm.CallIndirect:
		if !e.calling {
			e.storeStackPointer(0)
		}
		e.calling = false
		return 0
	case op == wasm.Return:
		e.raised = 0
		return 0
	case op != wasm.LocalGet || code[0].value != localSP:
		return 0
	case startsCall(code):
		e.base(frameSource)
		e.pushReturnAddress(code[returnAddressPlace].bytes)
		e.calling = true
		e.forgetSlots()
		return len(pushCall)
	case lowerSP.starts(code):
		e.raised = 0
		return len(lowerSP)
	case raiseSP.starts(code):
		e.raised += int32(code[1].value)
		if result.starts(code[len(raiseSP):]) {
			e.storeStackPointer(0)
		}
		return len(raiseSP)
	}
	e.looseFrame = e.looseFrame || !widenedSP.starts(code)
	e.stackPointer(0)
	return 1
}
