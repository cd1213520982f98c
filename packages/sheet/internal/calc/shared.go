package calc

import (
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// A column of formulas that differ only in a number or a reference would take a program for each cell.
// So once a shape is common, its formulas share one, which takes those operands from the formula that is being run.
const (
	ownPrograms   = 4 // for each shape, since they are a little quicker
	maxShapes     = 4096
	maxShapeBytes = 1024
)

type shape struct {
	formulas int
	program  *Program // nil until the shape is common, and if it cannot have one
}

// sharing is what the compiler knows when it compiles a shared program.
type sharing struct {
	// paths leads from the root to each literal.
	paths map[*formula.Node][]int
	// failed says that the program depends on an operand.
	failed bool
}

// sharedProgram returns the program for formulas of f's shape, or nil if f should have its own.
func (c *Context) sharedProgram(f *formula.Formula, sheet int) *Program {
	names := c.names
	if names.key = f.AppendShape(append(names.key[:0], byte(sheet), byte(sheet>>8))); len(names.key) > maxShapeBytes {
		return nil
	}
	known := names.shapes[string(names.key)]
	if known == nil {
		if names.shapes == nil || len(names.shapes) == maxShapes {
			names.shapes = map[string]*shape{}
		}
		known = &shape{}
		names.shapes[string(names.key)] = known
	}
	if known.formulas++; known.formulas == ownPrograms+1 {
		s := &sharing{paths: map[*formula.Node][]int{}}
		if p := c.compile(f.WithRoot(s.locate(f.Root, nil)), sheet, asValue, s); !s.failed {
			known.program = p
		}
	}
	return known.program
}

// locate returns a tree in which each literal is a node of its own, with a path.
func (s *sharing) locate(n *formula.Node, path []int) *formula.Node {
	if n.Kind == formula.Literal {
		n = n.WithText(n.Text)
		s.paths[n] = slices.Clone(path)
	}
	return n.MapArgs(func(index int, arg *formula.Node) *formula.Node { return s.locate(arg, append(path, index)) })
}

// dependOnOperands must be called by whatever compiles in the coordinates of a reference.
func (k *compiler) dependOnOperands() {
	if k.sharing != nil {
		k.sharing.failed = true
	}
}

func (k *compiler) literal(n *formula.Node) expression {
	if k.sharing == nil {
		return constant(n.Value)
	}
	path := k.sharing.paths[n]
	return func(c *Context) value.Value {
		n := c.formula.Root
		for _, index := range path {
			n = n.Args[index]
		}
		return n.Value
	}
}

func (k *compiler) sharedArea(sheet int, index int32, use usage) expression {
	k.Reads = append(k.Reads, Read{Sheet: sheet, ref: &k.refs[index], operand: index + 1})
	if k.refs[index].Shape != formula.OneCell || use != asValue {
		return func(c *Context) value.Value { return value.Reference(sheet, c.formula.Refs[index].Area(c.Cell)) }
	}
	cells := k.context.Book.Sheets[sheet].Cells
	return func(c *Context) value.Value {
		ref := &c.formula.Refs[index]
		row, column := ref.Top.From(c.Cell.Row)&(address.MaxRows-1), ref.Left.From(c.Cell.Column)&(address.MaxColumns-1)
		return c.read(sheet, cells, address.Cell{Row: row, Column: column})
	}
}
