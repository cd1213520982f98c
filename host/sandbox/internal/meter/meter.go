// Package meter rewrites a module so that it calls the host at short
// intervals, whatever it runs. Native code cannot be preempted, so these calls
// are where a deadline is enforced and where Go gets to schedule and collect.
package meter

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/host/sandbox/internal/wasm"
)

// The import that a metered module calls when its fuel has run out. It takes
// nothing, and returns new fuel as a positive i32. Each check uses one unit.
const (
	RefuelModule = "crafthost:meter"
	RefuelName   = "refuel"
)

const (
	// maxUnchecked is the most instructions that run between two checks in one function.
	maxUnchecked = 1024
	// hostWeight is how many instructions one that may leave native code counts as.
	hostWeight = 64
	// smallBulkBytes is the longest constant length that needs no charge of its own.
	smallBulkBytes = 1024
)

// additions holds the indexes of what metering adds.
type additions struct {
	fuel                       uint32 // a global
	refuel, charge, fill, copy uint32 // functions
}

// Apply meters m, whose code must have passed CheckCode.
func Apply(m *wasm.Module) {
	first := uint32(m.FunctionCount()) + 1
	added := additions{fuel: uint32(len(m.Globals)), refuel: uint32(len(m.Imports)), charge: first, fill: first + 1, copy: first + 2}
	for i := range m.Functions {
		m.Functions[i].Code = added.meterFunction(m, uint32(len(m.Imports)+i), &m.Functions[i])
	}
	added.renumberSections(m)
	m.Globals = append(m.Globals, wasm.Global{Type: wasm.I32, Mutable: true, Value: wasm.Constant{Op: wasm.I32Const}})
	m.Imports = append(m.Imports, wasm.Import{Module: RefuelModule, Name: RefuelName, Type: m.AddType(nil, []byte{wasm.I32})})
	m.Functions = append(m.Functions, added.helpers(m)...)
}

// renumber gives a function's index once the refuel import stands before it.
func (a additions) renumber(function uint32) uint32 {
	if function >= a.refuel {
		return function + 1
	}
	return function
}

func (a additions) renumberSections(m *wasm.Module) {
	constant := func(c *wasm.Constant) {
		if c.Op == wasm.RefFunc {
			c.Value = int64(a.renumber(uint32(c.Value)))
		}
	}
	for i := range m.Globals {
		constant(&m.Globals[i].Value)
	}
	for _, element := range m.Elements {
		for i := range element.Items {
			constant(&element.Items[i])
		}
	}
	for i, export := range m.Exports {
		if export.Kind == wasm.KindFunction {
			m.Exports[i].Index = a.renumber(export.Index)
		}
	}
	for i, name := range m.Names {
		m.Names[i].Function = a.renumber(name.Function)
	}
	if m.Start != nil {
		*m.Start = a.renumber(*m.Start)
	}
}

// take appends code that takes from the fuel what cost leaves on the stack, and compares the rest with zero.
func (a additions) take(c, cost wasm.Code, comparison wasm.Opcode) wasm.Code {
	c = append(c.Op(wasm.GlobalGet, a.fuel), cost...).Op(wasm.I32Sub).Op(wasm.GlobalSet, a.fuel)
	return c.Op(wasm.GlobalGet, a.fuel).Const(0).Op(comparison)
}

func (a additions) refuelling(c wasm.Code) wasm.Code {
	return c.Op(wasm.Call, a.refuel).Op(wasm.GlobalSet, a.fuel)
}

// spend appends code that takes cost from the fuel, and refuels when none is left.
func (a additions) spend(c, cost wasm.Code) wasm.Code {
	return a.refuelling(a.take(c, cost, wasm.I32LtS).Op(wasm.If, wasm.EmptyBlock)).Op(wasm.End)
}

// meterFunction adds a check at the entry, at each loop header, and wherever
// some path has gone maxUnchecked instructions without one.
//
// The body of a function or loop becomes the first arm of an if, whose second arm refuels and starts again.
// That keeps the call off the usual path, and keeps it from forcing values out of registers.
func (a additions) meterFunction(m *wasm.Module, index uint32, f *wasm.Function) []byte {
	one := wasm.Code(nil).Const(1)
	check, ifFuelled := a.spend(nil, one), a.take(nil, one, wasm.I32GeS).Op(wasm.If)
	orRefuel := slices.Clip(a.refuelling(wasm.Code(nil).Op(wasm.Else)))
	out, ending := slices.Clone(check), wasm.Code(nil)
	if signature := m.Types[f.Type]; len(signature.Results) <= 1 {
		out, ending = append(slices.Clone(ifFuelled), cmp.Or(signature.Results, string(rune(wasm.EmptyBlock)))...), orRefuel
		for parameter := range uint32(len(signature.Params)) {
			ending = ending.Op(wasm.LocalGet, parameter)
		}
		ending = ending.Op(wasm.Call, a.renumber(index)).Op(wasm.End)
	}
	out = slices.Grow(out, len(f.Code)+len(f.Code)/8)
	paths := paths{open: []block{{}}}
	smallLength := false
	for s := m.Scan(f); s.Next(); {
		if paths.unchecked >= maxUnchecked {
			out, paths.unchecked = append(out, check...), 0
		}
		if s.Op == wasm.End && s.Depth == 0 {
			out = append(out, ending...)
		} else if s.Op == wasm.End && paths.innermost().guarded {
			out = append(out, orRefuel...).Op(wasm.Br, 1).Op(wasm.End)
		}
		out = a.rewrite(out, s, &paths, smallLength)
		paths.step(s, a.weight(s))
		if s.Op == wasm.Loop && paths.innermost().guarded {
			out, paths.unchecked = append(append(out, ifFuelled...), wasm.EmptyBlock), 0
		} else if s.Op == wasm.Loop {
			out, paths.unchecked = append(out, check...), 0
		}
		smallLength = s.Op == wasm.I32Const && uint64(s.Value) <= smallBulkBytes
	}
	return out
}

func (a additions) rewrite(out wasm.Code, s *wasm.Scanner, paths *paths, smallLength bool) wasm.Code {
	switch op := s.Op; {
	case op == wasm.Br, op == wasm.BrIf:
		return out.Op(op, paths.relabel(uint32(s.Value)))
	case op == wasm.BrTable:
		labels := slices.Clone(s.Labels)
		for i, label := range labels {
			labels[i] = paths.relabel(label)
		}
		return out.Table(labels)
	case op == wasm.Call:
		return out.Op(wasm.Call, a.renumber(uint32(s.Value)))
	case op == wasm.MemoryFill && !smallLength:
		return out.Op(wasm.Call, a.fill)
	case op == wasm.MemoryCopy && !smallLength:
		return out.Op(wasm.Call, a.copy)
	case op == wasm.MemoryInit, op == wasm.TableInit, op == wasm.TableCopy, op == wasm.TableFill, op == wasm.TableGrow:
		out = out.Op(wasm.Call, a.charge)
	}
	return append(out, s.Bytes()...)
}

func (a additions) weight(s *wasm.Scanner) int {
	switch s.Op {
	case wasm.CallIndirect, wasm.MemoryGrow, wasm.TableGrow, wasm.MemoryFill, wasm.MemoryCopy:
		return hostWeight
	case wasm.Call:
		if uint32(s.Value) < a.refuel {
			return hostWeight
		}
	default:
	}
	return 1
}
