package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

const header = "\x00asm\x01\x00\x00\x00"

const (
	sectionCustom byte = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
)

var sectionOrder = []byte{
	sectionType, sectionImport, sectionFunction, sectionTable, sectionMemory, sectionGlobal,
	sectionExport, sectionStart, sectionElement, sectionDataCount, sectionCode, sectionData,
}

var sectionNames = [...]string{
	"custom", "type", "import", "function", "table", "memory", "global",
	"export", "start", "element", "code", "data", "data count",
}

const (
	functionTypeTag     = 0x60
	functionNamesTag    = 1
	segmentNotActive    = 1
	segmentExplicit     = 2 // names its table or memory; with segmentNotActive, is declarative
	segmentOfConstants  = 4
	highestElementFlags = 7
)

type parser struct {
	reader
	Module
	names                   []byte
	bodies, locals, entries int
}

// Parse decodes a module. It leaves each function's instructions to Scanner.
func Parse(binary []byte) (*Module, error) {
	if len(binary) > MaxModuleBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxModuleBytes>>20)
	}
	if !bytes.HasPrefix(binary, []byte(header)) {
		return nil, errors.New("it is not a WebAssembly 1 binary")
	}
	var p parser
	sections, allowed := reader{data: binary, pos: len(header)}, sectionOrder
	for sections.more() {
		id := sections.byte()
		p.reader = reader{data: sections.bytes(sections.unsigned())}
		if sections.err != nil {
			return nil, sections.err
		}
		if id != sectionCustom {
			place := slices.Index(allowed, id)
			if place < 0 {
				return nil, fmt.Errorf("section %d is unknown, repeated or out of order", id)
			}
			allowed = allowed[place+1:]
		}
		p.section(id)
		if p.more() {
			p.fail("%d bytes are left over", len(p.data)-p.pos)
		}
		if p.err != nil {
			return nil, fmt.Errorf("in the %s section, %w", sectionNames[id], p.err)
		}
	}
	if p.bodies != len(p.Functions) {
		return nil, fmt.Errorf("it declares %d functions and has no code for them", len(p.Functions))
	}
	p.functionNames()
	return &p.Module, nil
}

func (p *parser) section(id byte) {
	r := &p.reader
	switch id {
	case sectionCustom:
		p.custom()
	case sectionType:
		p.Types = vector(r, "types", MaxTypes, p.functionType)
	case sectionImport:
		p.Imports = vector(r, "imports", MaxImports, p.importedFunction)
	case sectionFunction:
		p.Functions = vector(r, "functions", MaxFunctions, func() Function { return Function{Type: p.index("type", len(p.Types))} })
	case sectionTable:
		p.Tables = vector(r, "tables", MaxTables, p.table)
		p.entries = 0
	case sectionMemory:
		if memories := vector(r, "memories", 1, p.memory); len(memories) == 1 {
			p.Memory = &memories[0]
		}
	case sectionGlobal:
		p.Globals = vector(r, "globals", MaxGlobals, func() Global { return Global{p.valueType(), p.flag("mutability"), p.constant()} })
	case sectionExport:
		p.Exports = vector(r, "exports", MaxExports, p.export)
	case sectionStart:
		p.Start = new(p.index("function", p.FunctionCount()))
	case sectionElement:
		p.Elements = vector(r, "element segments", MaxSegments, p.element)
	case sectionDataCount:
		p.unsigned()
		p.CountsData = true
	case sectionCode:
		p.code()
	case sectionData:
		p.Data = vector(r, "data segments", MaxSegments, p.segment)
	}
}

func (p *parser) custom() {
	switch p.name() {
	case "name":
		p.names = p.data[p.pos:]
	case "producers":
		p.Producers = p.data[p.pos:]
	}
	p.pos = len(p.data)
}

// functionNames ignores a damaged name section, as the specification asks.
func (p *parser) functionNames() {
	for parts := (reader{data: p.names}); parts.more(); {
		tag := parts.byte()
		r := &reader{data: parts.bytes(parts.unsigned())}
		if tag != functionNamesTag {
			continue
		}
		names := vector(r, "names", p.FunctionCount(), func() Name { return Name{r.index("function", p.FunctionCount()), r.name()} })
		if r.err == nil {
			p.Names = names
		}
		return
	}
}

func (p *parser) functionType() Type {
	if tag := p.byte(); tag != functionTypeTag {
		p.fail("it uses the unknown kind of type %#02x", tag)
	}
	params := vector(&p.reader, "parameters", MaxValues, p.valueType)
	return Type{string(params), string(vector(&p.reader, "results", MaxValues, p.valueType))}
}

func (p *parser) importedFunction() Import {
	module, name := p.name(), p.name()
	if p.byte() != KindFunction {
		p.fail("it imports %.64q from %.64q, which is not a function", name, module)
	}
	return Import{module, name, p.index("type", len(p.Types))}
}

func (p *parser) limits() (limits Limits) {
	limits.Bounded, limits.Min = p.flag("kind of limits"), p.unsigned()
	if limits.Bounded {
		limits.Max = p.unsigned()
	}
	return limits
}

func (p *parser) table() Table {
	table := Table{p.referenceType(), p.limits()}
	p.addEntries(max(table.Min, table.Max))
	return table
}

func (p *parser) addEntries(count uint32) {
	p.entries += int(min(count, MaxTableEntries+1))
	if p.entries > MaxTableEntries {
		p.fail("it declares more than the limit of %d table entries", MaxTableEntries)
	}
}

func (p *parser) memory() Limits {
	limits := p.limits()
	if max(limits.Min, limits.Max) > MaxPages {
		p.fail("it declares more than the limit of %d pages", MaxPages)
	}
	return limits
}

func (p *parser) constant() Constant {
	c := Constant{Op: Opcode(p.byte())}
	switch c.Op {
	case I32Const:
		c.Value = p.signed(32)
	case I64Const:
		c.Value = p.signed(64)
	case F32Const:
		c.Operand = p.bytes(4)
	case F64Const:
		c.Operand = p.bytes(8)
	case RefNull:
		c.Operand = []byte{p.referenceType()}
	case RefFunc:
		c.Value = int64(p.index("function", p.FunctionCount()))
	case vectorPrefix:
		c.Operand = p.bytes(1 + 16)
		if c.Operand != nil && c.Operand[0] != byte(V128Const&0xff) {
			p.fail("a vector constant is not v128.const")
		}
	default:
		p.fail("a constant uses the opcode %#02x", c.Op)
	}
	if Opcode(p.byte()) != End {
		p.fail("a constant has more than one instruction")
	}
	return c
}

func (p *parser) export() Export {
	export := Export{Name: p.name(), Kind: p.byte()}
	switch export.Kind {
	case KindFunction:
		export.Index = p.index("function", p.FunctionCount())
	case KindTable:
		export.Index = p.index("table", len(p.Tables))
	case KindMemory:
		export.Index = p.index("memory", 1)
	case KindGlobal:
		export.Index = p.index("global", len(p.Globals))
	default:
		p.fail("it uses the unknown kind of export %#02x", export.Kind)
	}
	return export
}

func (p *parser) element() Element {
	flags := p.index("the kind of segment", highestElementFlags+1)
	element := Element{Active: flags&segmentNotActive == 0, Type: FuncRef}
	if element.Active {
		if flags&segmentExplicit != 0 {
			element.Table = p.index("table", len(p.Tables))
		}
		element.Offset = p.constant()
	} else {
		element.Declarative = flags&segmentExplicit != 0
	}
	item := func() Constant { return Constant{Op: RefFunc, Value: int64(p.index("function", p.FunctionCount()))} }
	typed := flags&(segmentNotActive|segmentExplicit) != 0
	if flags&segmentOfConstants != 0 {
		item = p.constant
		if typed {
			element.Type = p.referenceType()
		}
	} else if typed {
		p.index("the kind of element", 1)
	}
	element.Items = vector(&p.reader, "table entries", MaxTableEntries, item)
	p.addEntries(uint32(len(element.Items)))
	return element
}

func (p *parser) code() {
	p.bodies = p.count("functions", MaxFunctions)
	if p.bodies != len(p.Functions) {
		p.fail("it has code for %d of %d functions", p.bodies, len(p.Functions))
	}
	for i := 0; i < p.bodies && p.err == nil; i++ {
		body := &reader{data: p.bytes(uint32(p.count("bytes of one function", MaxFunctionBytes)))}
		var count uint64
		p.Functions[i].Locals = vector(body, "runs of locals", MaxLocals, func() Locals {
			run := Locals{body.unsigned(), body.valueType()}
			count += uint64(run.Count)
			return run
		})
		p.locals += int(min(count, MaxLocals))
		if count > MaxLocals || p.locals > MaxModuleLocals {
			body.fail("it declares more locals than the limit of %d a function and %d in all", MaxLocals, MaxModuleLocals)
		}
		if body.err != nil {
			p.fail("%w", body.err)
		}
		p.Functions[i].Code = body.data[body.pos:]
	}
}

func (p *parser) segment() Data {
	flags := p.index("the kind of segment", segmentExplicit+1)
	data := Data{Active: flags != segmentNotActive}
	if flags == segmentExplicit {
		p.index("memory", 1)
	}
	if data.Active {
		offset := p.constant()
		data.Offset = uint32(offset.Value)
		if offset.Op != I32Const {
			p.fail("an offset is not an i32")
		}
	}
	data.Bytes = p.bytes(p.unsigned())
	if data.Active && (p.Memory == nil || uint64(data.Offset)+uint64(len(data.Bytes)) > uint64(p.Memory.Min)*PageBytes) {
		p.fail("a segment lies outside the initial memory")
	}
	return data
}
