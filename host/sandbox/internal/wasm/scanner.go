package wasm

import "strings"

// Scanner steps through a function's instructions. It refuses unknown opcodes,
// indexes out of range and unbalanced blocks.
type Scanner struct {
	Op Opcode
	// Value is the first immediate: an index, a label or an integer constant.
	Value int64
	// Labels holds the targets of a br_table, the default last, until the next one.
	Labels []uint32
	// Start is the instruction's offset in the code.
	Start int
	// Depth counts the blocks that are open after the instruction, the function's own included.
	Depth int

	reader
	module *Module
	locals int
}

// Scan returns a Scanner before the first instruction of f.
func (m *Module) Scan(f *Function) *Scanner {
	return &Scanner{reader: reader{data: f.Code}, module: m, locals: m.LocalCount(f), Depth: 1}
}

// Err returns why Next stopped before the function's end.
func (s *Scanner) Err() error { return s.err }

// Bytes returns the instruction as it is encoded.
func (s *Scanner) Bytes() []byte { return s.data[s.Start:s.pos] }

// Next reads one instruction, and reports whether there was one.
func (s *Scanner) Next() bool {
	if s.Depth == 0 {
		if s.more() {
			s.fail("code follows its end")
		}
		return false
	}
	s.Start = s.pos
	s.Op = Opcode(s.byte())
	if s.Op < I32Eqz || s.Op > I64Extend32S {
		s.immediates()
	}
	return s.err == nil
}

func (s *Scanner) immediates() {
	switch m := s.module; s.Op {
	case Unreachable, Nop, Else, Return, Drop, Select, RefIsNull:
	case LocalGet, LocalSet, LocalTee:
		s.indexed("local", s.locals)
	case GlobalGet, GlobalSet:
		s.indexed("global", len(m.Globals))
	case I32Const:
		s.Value = s.signed(32)
	case I64Const:
		s.Value = s.signed(64)
	case F32Const:
		s.bytes(4)
	case F64Const:
		s.bytes(8)
	case Block, Loop, If:
		s.openBlock()
	case End:
		s.Depth--
	case Br, BrIf:
		s.indexed("label", s.Depth)
	case BrTable:
		s.Labels = s.Labels[:0]
		for range s.count("labels", MaxFunctionBytes) + 1 {
			s.Labels = append(s.Labels, s.index("label", s.Depth))
		}
	case Call:
		s.indexed("function", m.FunctionCount())
	case CallIndirect:
		s.indexed("type", len(m.Types))
		s.index("table", len(m.Tables))
	case TypedSelect:
		if s.byte() != 1 {
			s.fail("a select does not have one type")
		}
		s.valueType()
	case TableGet, TableSet:
		s.indexed("table", len(m.Tables))
	case MemorySize, MemoryGrow:
		s.onlyMemory()
	case RefNull:
		s.referenceType()
	case RefFunc:
		// The runtime keeps a host object for each execution, outside every budget.
		s.fail("it uses ref.func, which is allowed only in globals and element segments")
	case bulkPrefix:
		s.bulk(s.prefixed())
	case vectorPrefix:
		s.vector(s.prefixed())
	default:
		if s.Op < I32Load || s.Op > I64Store32 {
			s.unknown()
		}
		s.memoryArgument()
	}
}

func (s *Scanner) indexed(what string, count int) { s.Value = int64(s.index(what, count)) }

func (s *Scanner) unknown() { s.fail("it uses the unknown opcode %#02x", s.Op) }

func (s *Scanner) openBlock() {
	s.Depth++
	if s.Depth > MaxNesting {
		s.fail("its blocks nest deeper than the limit of %d", MaxNesting)
	}
	if s.more() && (s.data[s.pos] == EmptyBlock || isValueType(s.data[s.pos])) {
		s.Value = -int64(s.byte())
	} else if s.Value = s.signed(33); s.Value < 0 || s.Value >= int64(len(s.module.Types)) {
		s.fail("it uses block type %d, which does not exist", s.Value)
	}
}

// prefixed reads the rest of a two-part opcode. It demands the shortest
// encoding, because the runtime reads a padded one as other instructions.
func (s *Scanner) prefixed() byte {
	low := s.byte()
	s.Op = s.Op<<8 | Opcode(low)
	if low >= 0x80 && s.byte() != 1 {
		s.unknown()
	}
	return low
}

func (s *Scanner) onlyMemory() {
	if s.byte() != 0 || s.module.Memory == nil {
		s.fail("it uses a memory that does not exist")
	}
}

func (s *Scanner) memoryArgument() {
	const widestAlignment = 4
	if s.unsigned() > widestAlignment {
		s.fail("a memory access has an impossible alignment")
	}
	s.Value = int64(s.unsigned())
}

func (s *Scanner) bulk(low byte) {
	switch m := s.module; s.Op {
	case MemoryInit:
		s.indexed("data segment", len(m.Data))
		s.onlyMemory()
	case DataDrop:
		s.indexed("data segment", len(m.Data))
	case MemoryCopy:
		s.onlyMemory()
		s.onlyMemory()
	case MemoryFill:
		s.onlyMemory()
	case TableInit:
		s.indexed("element segment", len(m.Elements))
		s.index("table", len(m.Tables))
	case ElemDrop:
		s.indexed("element segment", len(m.Elements))
	case TableCopy:
		s.indexed("table", len(m.Tables))
		s.index("table", len(m.Tables))
	case TableSize, TableFill:
		s.indexed("table", len(m.Tables))
	case TableGrow:
		s.indexed("table", len(m.Tables))
		if s.err == nil && !m.Tables[s.Value].Bounded {
			s.fail("it grows table %d, which declares no maximum", s.Value)
		}
	default:
		const lastSaturatingTruncation = 7
		if low > lastSaturatingTruncation {
			s.unknown()
		}
	}
}

func (s *Scanner) vector(low byte) {
	switch {
	case low <= 0x0b, low == 0x5c, low == 0x5d: // loads and stores
		s.memoryArgument()
	case low <= 0x0d: // v128.const and i8x16.shuffle
		s.bytes(16)
	case low >= 0x15 && low <= 0x22: // one lane
		s.byte()
	case low >= 0x54 && low <= 0x5b: // loads and stores of one lane
		s.memoryArgument()
		s.byte()
	case strings.IndexByte(unassignedVector, low) >= 0:
		s.unknown()
	}
}
