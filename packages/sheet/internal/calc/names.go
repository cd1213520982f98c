package calc

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// nameUnits holds the defined names, compiled for each sheet that uses them.
type nameUnits struct {
	compiled map[nameKey]*unit
	programs int // how many formulas of cells were compiled with them
	shapes   map[string]*shape
	key      []byte // of the latest shape
}

type nameKey struct {
	definition *formula.Formula
	sheet      int
}

func (k *compiler) name(n *formula.Node) expression {
	if resolved := k.resolve(n); resolved != nil {
		return resolved
	}
	if table, _ := k.context.Book.Table(n.Text); table != nil {
		return k.table(&formula.Node{Ref: formula.NoRef, Table: &formula.Table{Name: n.Text}}, asReference)
	}
	if function := Lookup(n.Text); function != nil && function.Call != nil {
		k.Traits |= function.Traits &^ Subtotal
		return func(c *Context) value.Value { return c.builtInLambda(function) }
	}
	return constant(value.ErrName.Value())
}

// callName compiles the call of a lambda by its name.
func (k *compiler) callName(n *formula.Node) expression {
	callee := k.resolve(n)
	if callee == nil {
		callee = k.unsupported("the function "+strings.TrimPrefix(n.Text, "_xlfn."), value.ErrName)
	}
	return k.invoke(callee, n.Args)
}

// resolve compiles a local or defined name. It returns nil if there is none.
func (k *compiler) resolve(n *formula.Node) expression {
	if depth, index, found := k.locals.find(n.Text); found && n.Ref == formula.NoRef {
		return local(depth, index)
	}
	b := k.context.Book
	owner := b.Sheets[k.sheet]
	if n.Ref != formula.NoRef {
		prefix := &k.refs[n.Ref]
		if isExternal(prefix) {
			return k.external()
		}
		if owner = b.Sheet(prefix.Sheet); owner == nil && prefix.Sheet != "" {
			return constant(value.ErrRef.Value())
		}
	}
	if name := b.Name(owner, n.Text); name != nil {
		return k.defined(name)
	}
	return nil
}

func (k *compiler) defined(name *book.Name) expression {
	names, key := k.context.names, nameKey{name.Formula, k.sheet}
	definition := names.compiled[key]
	if definition == nil {
		if names.compiled == nil {
			names.compiled = map[nameKey]*unit{}
		}
		// It is listed before it is compiled, because it may mention itself.
		definition = &unit{}
		names.compiled[key] = definition
		k.context.compileUnit(definition, name.Formula, k.sheet, asReference)
	}
	k.uses = append(k.uses, definition)
	return func(c *Context) value.Value { return c.enter(nil, definition.run) }
}

// builtInLambda wraps a function that is passed by name, as in BYROW(A1:C3,SUM).
func (c *Context) builtInLambda(function *Function) value.Value {
	least, most := function.Arity()
	return (&value.Lambda{Name: function.Name, Required: least, Parameters: most, Call: func(args []value.Value) value.Value {
		if !c.Spend(callSteps) {
			return value.ErrNum.Value()
		}
		return newCallSite(function, len(args)).apply(c, slices.Clone(args))
	}}).Value()
}
