package wasm

import (
	"encoding/binary"
	"slices"
)

// Code is encoded instructions. Its methods append, and chain.
type Code []byte

// Op appends an instruction whose immediates are unsigned: indexes, labels, or EmptyBlock.
func (c Code) Op(op Opcode, immediates ...uint32) Code {
	if op > 0xff {
		c = append(c, byte(op>>8)).unsigned(uint32(op & 0xff))
	} else {
		c = append(c, byte(op))
	}
	for _, immediate := range immediates {
		c = c.unsigned(immediate)
	}
	return c
}

// Const appends an i32.const.
func (c Code) Const(value int32) Code { return c.Op(I32Const).Signed(int64(value)) }

// Signed appends a signed immediate.
func (c Code) Signed(value int64) Code {
	for ; value < -64 || value > 63; value >>= 7 {
		c = append(c, byte(value)|0x80)
	}
	return append(c, byte(value)&0x7f)
}

// Table appends a br_table. The last label is the default.
func (c Code) Table(labels []uint32) Code {
	return appendVector(c.Op(BrTable), labels[:len(labels)-1], Code.unsigned).unsigned(labels[len(labels)-1])
}

func (c Code) unsigned(value uint32) Code { return binary.AppendUvarint(c, uint64(value)) }

func (c Code) sized(content []byte) Code { return append(c.unsigned(uint32(len(content))), content...) }

func (c Code) name(name string) Code { return append(c.unsigned(uint32(len(name))), name...) }

func (c Code) flag(set bool) Code {
	if set {
		return append(c, 1)
	}
	return append(c, 0)
}

func (c Code) limits(limits Limits) Code {
	c = c.flag(limits.Bounded).unsigned(limits.Min)
	if limits.Bounded {
		return c.unsigned(limits.Max)
	}
	return c
}

func (c Code) constant(constant Constant) Code {
	c = c.Op(constant.Op)
	switch constant.Op {
	case I32Const, I64Const:
		c = c.Signed(constant.Value)
	case RefFunc:
		c = c.unsigned(uint32(constant.Value))
	default:
		c = append(c, constant.Operand...)
	}
	return c.Op(End)
}

func (c Code) element(element Element) Code {
	switch {
	case element.Active:
		c = append(c, segmentOfConstants|segmentExplicit).unsigned(element.Table).constant(element.Offset)
	case element.Declarative:
		c = append(c, segmentOfConstants|segmentNotActive|segmentExplicit)
	default:
		c = append(c, segmentOfConstants|segmentNotActive)
	}
	return appendVector(append(c, element.Type), element.Items, Code.constant)
}

func (c Code) body(f Function) Code {
	locals := appendVector(nil, f.Locals, func(c Code, run Locals) Code { return append(c.unsigned(run.Count), run.Type) })
	return append(append(c.unsigned(uint32(len(locals)+len(f.Code))), locals...), f.Code...)
}

func (c Code) segment(data Data) Code {
	c = c.flag(!data.Active)
	if data.Active {
		c = c.Const(int32(data.Offset)).Op(End)
	}
	return c.sized(data.Bytes)
}

func appendVector[T any](c Code, items []T, item func(Code, T) Code) Code {
	c = c.unsigned(uint32(len(items)))
	for _, each := range items {
		c = item(c, each)
	}
	return c
}

func appendSection[T any](c Code, id byte, items []T, item func(Code, T) Code) Code {
	if len(items) == 0 {
		return c
	}
	return append(c, id).sized(appendVector(nil, items, item))
}

// Encode writes the module, with no custom section but its functions' names.
func (m *Module) Encode() []byte {
	c := appendSection(Code(header), sectionType, m.Types, func(c Code, t Type) Code {
		return append(c, functionTypeTag).name(t.Params).name(t.Results)
	})
	c = appendSection(c, sectionImport, m.Imports, func(c Code, i Import) Code {
		return append(c.name(i.Module).name(i.Name), KindFunction).unsigned(i.Type)
	})
	c = appendSection(c, sectionFunction, m.Functions, func(c Code, f Function) Code { return c.unsigned(f.Type) })
	c = appendSection(c, sectionTable, m.Tables, func(c Code, t Table) Code { return append(c, t.Type).limits(t.Limits) })
	if m.Memory != nil {
		c = appendSection(c, sectionMemory, []Limits{*m.Memory}, Code.limits)
	}
	c = appendSection(c, sectionGlobal, m.Globals, func(c Code, g Global) Code {
		return append(c, g.Type).flag(g.Mutable).constant(g.Value)
	})
	c = appendSection(c, sectionExport, m.Exports, func(c Code, e Export) Code {
		return append(c.name(e.Name), e.Kind).unsigned(e.Index)
	})
	if m.Start != nil {
		c = append(c, sectionStart).sized(Code(nil).unsigned(*m.Start))
	}
	c = appendSection(c, sectionElement, m.Elements, Code.element)
	if m.CountsData {
		c = append(c, sectionDataCount).sized(Code(nil).unsigned(uint32(len(m.Data))))
	}
	c = appendSection(c, sectionCode, m.Functions, Code.body)
	c = appendSection(c, sectionData, m.Data, Code.segment)
	if len(m.Names) > 0 {
		names := appendSection(Code(nil).name("name"), functionNamesTag, m.Names, func(c Code, n Name) Code {
			return c.unsigned(n.Function).name(n.Name)
		})
		c = append(c, sectionCustom).sized(names)
	}
	return slices.Clip(c)
}
