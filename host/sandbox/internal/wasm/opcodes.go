package wasm

// Opcode identifies an instruction. One with a prefix has it in the high byte.
type Opcode uint16

// The instructions that this package or a rewriter treats specially.
const (
	Unreachable   Opcode = 0x00
	Nop           Opcode = 0x01
	Block         Opcode = 0x02
	Loop          Opcode = 0x03
	If            Opcode = 0x04
	Else          Opcode = 0x05
	End           Opcode = 0x0b
	Br            Opcode = 0x0c
	BrIf          Opcode = 0x0d
	BrTable       Opcode = 0x0e
	Return        Opcode = 0x0f
	Call          Opcode = 0x10
	CallIndirect  Opcode = 0x11
	Drop          Opcode = 0x1a
	Select        Opcode = 0x1b
	TypedSelect   Opcode = 0x1c
	LocalGet      Opcode = 0x20
	LocalSet      Opcode = 0x21
	LocalTee      Opcode = 0x22
	GlobalGet     Opcode = 0x23
	GlobalSet     Opcode = 0x24
	TableGet      Opcode = 0x25
	TableSet      Opcode = 0x26
	I32Load       Opcode = 0x28
	I64Load       Opcode = 0x29
	I32Load8U     Opcode = 0x2d
	I64Load32U    Opcode = 0x35
	I32Store      Opcode = 0x36
	I64Store      Opcode = 0x37
	I64Store32    Opcode = 0x3e
	MemorySize    Opcode = 0x3f
	MemoryGrow    Opcode = 0x40
	I32Const      Opcode = 0x41
	I64Const      Opcode = 0x42
	F32Const      Opcode = 0x43
	F64Const      Opcode = 0x44
	I32Eqz        Opcode = 0x45
	I32Eq         Opcode = 0x46
	I32Ne         Opcode = 0x47
	I32LtS        Opcode = 0x48
	I32GtU        Opcode = 0x4b
	I32LeU        Opcode = 0x4d
	I32GeS        Opcode = 0x4e
	I64Eqz        Opcode = 0x50
	I64Eq         Opcode = 0x51
	I64Ne         Opcode = 0x52
	I32Add        Opcode = 0x6a
	I32Sub        Opcode = 0x6b
	I32ShrU       Opcode = 0x76
	I64Add        Opcode = 0x7c
	I64ShrU       Opcode = 0x88
	I32WrapI64    Opcode = 0xa7
	I64ExtendI32U Opcode = 0xad
	I64Extend32S  Opcode = 0xc4
	RefNull       Opcode = 0xd0
	RefIsNull     Opcode = 0xd1
	RefFunc       Opcode = 0xd2

	bulkPrefix Opcode = 0xfc
	MemoryInit Opcode = 0xfc08
	DataDrop   Opcode = 0xfc09
	MemoryCopy Opcode = 0xfc0a
	MemoryFill Opcode = 0xfc0b
	TableInit  Opcode = 0xfc0c
	ElemDrop   Opcode = 0xfc0d
	TableCopy  Opcode = 0xfc0e
	TableGrow  Opcode = 0xfc0f
	TableSize  Opcode = 0xfc10
	TableFill  Opcode = 0xfc11

	vectorPrefix Opcode = 0xfd
	V128Const    Opcode = 0xfd0c
)

// EmptyBlock is the type of a block that takes and leaves nothing.
const EmptyBlock = 0x40

// unassignedVector lists the gaps among the vector opcodes.
const unassignedVector = "\x9a\xa2\xa5\xa6\xaf\xb0\xb2\xb3\xb4\xbb\xc2\xc5\xc6\xcf\xd0\xd2\xd3\xd4\xe2\xee"
