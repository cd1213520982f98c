package goflow

import "github.com/crafthost/crafthost/host/sandbox/internal/wasm"

// opposites gives, for each of eq, ne, lt_s, lt_u, gt_s, gt_u, le_s, le_u, ge_s and ge_u, the place of its negation.
var opposites = [...]wasm.Opcode{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}

var (
	wideNegation = pattern{{wasm.I64ExtendI32U, anyValue}, {wasm.I64Eqz, anyValue}}
	roundTrip    = pattern{{wasm.I64ExtendI32U, anyValue}, {wasm.I32WrapI64, anyValue}}
)

// simplify writes the start of code, and returns how many instructions that took. It folds negations
// into the comparison before them, because the runtime joins only a plain comparison with its branch.
func simplify(out wasm.Code, code []instruction) (wasm.Code, int) {
	op := code[0].op
	switch op {
	case wasm.I32Eqz:
		out, op = out.Const(0), wasm.I32Eq
	case wasm.I64Eqz:
		out, op = out.Op(wasm.I64Const, 0), wasm.I64Eq
	default:
	}
	for _, equal := range [...]wasm.Opcode{wasm.I32Eq, wasm.I64Eq} {
		if op >= equal && int(op-equal) < len(opposites) {
			count, negated := negations(code[1:])
			if negated {
				op = equal + opposites[op-equal]
			}
			return out.Op(op), 1 + count
		}
	}
	return append(out, code[0].bytes...), 1
}

// negations counts the instructions at the start of code that leave a truth as it is or negate it.
func negations(code []instruction) (count int, negated bool) {
	for {
		switch rest := code[count:]; {
		case len(rest) > 0 && rest[0].op == wasm.I32Eqz:
			count, negated = count+1, !negated
		case wideNegation.starts(rest):
			count, negated = count+len(wideNegation), !negated
		case roundTrip.starts(rest):
			count += len(roundTrip)
		default:
			return count, negated
		}
	}
}
