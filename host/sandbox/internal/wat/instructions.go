package wat

import (
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// plain gives the encoding of each instruction that is written without an immediate.
var plain = map[string]string{
	"unreachable": "\x00", "drop": "\x1a", "memory.grow": "\x40\x00",
	"i32.load": "\x28\x00\x00", "i32.store": "\x36\x00\x00",
	"i32.eqz": "\x45", "i64.eqz": "\x50", "i32.add": "\x6a", "i32.sub": "\x6b", "i64.add": "\x7c", "i64.sub": "\x7d",
	"i32.mul":     "\x6c",
	"memory.copy": "\xfc\x0a\x00\x00", "memory.fill": "\xfc\x0b\x00", "table.grow": "\xfc\x0f\x00", "table.fill": "\xfc\x11\x00",
}

var opcodes = map[string]wasm.Opcode{
	"block": wasm.Block, "loop": wasm.Loop, "br": wasm.Br, "br_if": wasm.BrIf, "call": wasm.Call, "ref.func": wasm.RefFunc,
	"local.get": wasm.LocalGet, "local.set": wasm.LocalSet, "i32.const": wasm.I32Const, "i64.const": wasm.I64Const, "ref.null": wasm.RefNull,
}

func (a *assembler) instructions(c wasm.Code, forms []form) wasm.Code {
	for _, f := range forms {
		if encoding, found := plain[f.head]; found {
			c = append(a.instructions(c, f.items), encoding...)
		} else {
			c = a.instruction(c, lookUp(opcodes, f.head), f.items[0], f.items[1:])
		}
	}
	return c
}

func (a *assembler) instruction(c wasm.Code, op wasm.Opcode, immediate form, operands []form) wasm.Code {
	if op == wasm.Block || op == wasm.Loop {
		a.labels = append([]string{immediate.head}, a.labels...)
		c = a.instructions(c.Op(op, wasm.EmptyBlock), operands).Op(wasm.End)
		a.labels = a.labels[1:]
		return c
	}
	c = a.instructions(c, operands)
	switch op {
	case wasm.Br, wasm.BrIf:
		return c.Op(op, uint32(slices.Index(a.labels, immediate.head)))
	case wasm.Call, wasm.RefFunc:
		return c.Op(op, lookUp(a.functions, immediate.head))
	case wasm.LocalGet, wasm.LocalSet:
		return c.Op(op, lookUp(a.locals, immediate.head))
	case wasm.RefNull:
		return c.Op(op, uint32(wasm.FuncRef))
	default:
		return c.Op(op).Signed(immediate.number())
	}
}
