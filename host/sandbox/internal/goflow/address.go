package goflow

import (
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// address is an offset from a source.
type address struct {
	source, offset uint32
	length         int // of its instructions
}

var (
	widenedSP = pattern{{wasm.LocalGet, localSP}, {wasm.I64ExtendI32U, anyValue}}
	// Go loads an argument or a spilled value in this way at each use. No pointer leads to such a slot.
	slotValue = pattern{{wasm.LocalGet, localSP}, {wasm.I64Load, anyValue}}
	addition  = pattern{{wasm.I64Const, anyValue}, {wasm.I64Add, anyValue}}
)

// addressAt recognises an address at the start of code.
func (e *emitter) addressAt(code []instruction) (a address, found bool) {
	if len(code) == 0 {
		return a, false
	}
	switch op, value := code[0].op, uint64(code[0].value); {
	case op == wasm.I64Const && value < uint64(e.staticBytes):
		return narrowedAt(code, address{staticSource, uint32(value), 1})
	case op != wasm.LocalGet || value == localPC || value >= maxLocalSources:
		return a, false
	case value != localSP:
		return narrowedAt(code, address{uint32(value), 0, 1})
	case widenedSP.starts(code):
		return narrowedAt(code, e.frame(len(widenedSP)))
	case slotValue.starts(code):
		a, found = narrowedAt(code, address{length: len(slotValue)})
		if found {
			a.source, found = e.slotSource(e.frame(1).offset + uint32(code[1].value))
			if found {
				return a, true
			}
		}
	}
	return e.frame(1), true
}

// frame returns Go's stack pointer as an address.
func (e *emitter) frame(length int) address {
	return address{frameSource, uint32(e.raised + returnAddressBytes), length}
}

// narrowedAt completes an address whose source is an i64.
func narrowedAt(code []instruction, a address) (_ address, found bool) {
	if rest := code[a.length:]; addition.starts(rest) && uint64(rest[0].value) < marginBytes {
		a.length, a.offset = a.length+len(addition), a.offset+uint32(rest[0].value)
	}
	a.length++
	return a, a.length <= len(code) && code[a.length-1].op == wasm.I32WrapI64
}

func (e *emitter) slotSource(offset uint32) (source uint32, found bool) {
	if !slices.Contains(e.slots, offset) && len(e.slots) < maxSlotSources {
		e.slots = append(e.slots, offset)
	}
	place := slices.Index(e.slots, offset)
	return uint32(maxLocalSources + place), place >= 0
}

// userOf returns the load or store in code whose address is the operand just before it, or nil.
func userOf(code []instruction) *instruction {
	const largestOffset = 1 << 30
	height := 1
	for place := range min(len(code), maxLookAhead) {
		takes, gives := arity(code[place].op)
		if takes < 0 || takes > height {
			break
		}
		if takes == height {
			if op := code[place].op; op >= wasm.I32Load && op <= wasm.I64Store32 && code[place].value < largestOffset {
				return &code[place]
			}
			break
		}
		height += gives - takes
	}
	return nil
}

// arity counts the operands and results of a plain instruction. For any other, takes is negative.
func arity(op wasm.Opcode) (takes, gives int) {
	within := func(first, last wasm.Opcode) bool { return op >= first && op <= last }
	switch {
	case op == wasm.LocalGet, op == wasm.GlobalGet, within(wasm.I32Const, wasm.F64Const):
		return 0, 1
	case within(wasm.I32Store, wasm.I64Store32):
		return 2, 0
	case op == wasm.Select:
		return 3, 1
	case op == wasm.I32Eqz, op == wasm.I64Eqz, within(wasm.I32Load, wasm.I64Load32U), within(wasm.I32WrapI64, wasm.I64Extend32S),
		within(0x67, 0x69), within(0x79, 0x7b), within(0x8b, 0x91), within(0x99, 0x9f): // the unary operators of each type
		return 1, 1
	case within(wasm.I32Eq, wasm.I32WrapI64):
		return 2, 1
	}
	return -1, 0
}
