package goflow

import "github.com/crafthost/crafthost/host/sandbox/internal/wasm"

// Go copies and clears every small struct with a bulk instruction, for which the runtime calls memmove, and for a fill
// several times. The two sides of such a copy are the same or apart, so words can be moved one by one.
const (
	wordBytes        = 8
	maxUnrolledBytes = 32 * wordBytes
)

var (
	fixedCopy  = pattern{{wasm.I32Const, anyValue}, {wasm.MemoryCopy, anyValue}}
	fixedClear = pattern{{wasm.I32Const, 0}, {wasm.I32Const, anyValue}, {wasm.MemoryFill, anyValue}}
)

func unrollable(length instruction) bool {
	return length.value%wordBytes == 0 && uint64(length.value) <= maxUnrolledBytes
}

// unroll writes a short copy or clear whose destination starts code, and returns how many instructions that took.
func (e *emitter) unroll(to address, code []instruction) int {
	code = code[to.length:]
	if fixedClear.starts(code) && unrollable(code[1]) {
		target := e.base(to.source)
		e.overwrite(to, uint32(code[1].value))
		for done := uint32(0); done < uint32(code[1].value); done += wordBytes {
			e.out = e.out.Op(wasm.LocalGet, target).Op(wasm.I64Const, 0).Op(wasm.I64Store, 0, to.offset+done)
		}
		return to.length + len(fixedClear)
	}
	from, found := e.addressAt(code)
	if !found || !fixedCopy.starts(code[from.length:]) || !unrollable(code[from.length]) {
		return 0
	}
	target, source := e.base(to.source), e.base(from.source)
	e.overwrite(to, uint32(code[from.length].value))
	for done := uint32(0); done < uint32(code[from.length].value); done += wordBytes {
		e.out = e.out.Op(wasm.LocalGet, target).Op(wasm.LocalGet, source).Op(wasm.I64Load, 0, from.offset+done).Op(wasm.I64Store, 0, to.offset+done)
	}
	return to.length + from.length + len(fixedCopy)
}
