package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

const maxNameLength = 255

// nameScope is the names of one sheet or, if it has none, of the workbook.
type nameScope struct {
	sheet
	names *[]book.Name
}

func (e *Editor) readScope(fields request.Fields) nameScope {
	if !fields.Has("sheet") {
		return nameScope{names: &e.book.Names}
	}
	s := e.sheet(fields)
	return nameScope{s, &s.Names}
}

func (e *Editor) setNames(scope nameScope, names []book.Name) {
	if scope.Sheet == nil {
		e.changeBook()
	} else {
		e.changeSheet(scope.Sheet)
	}
	*scope.names = names
	e.outdate("")
	e.engine.Restructure()
}

func (e *Editor) checkNewName(name string, siblings []book.Name) error {
	if !formula.IsName(name) || value.TextLength(name) > maxNameLength {
		return fmt.Errorf("%.64q cannot be a name: use letters, digits, _ and . , starting with a letter, and nothing that reads as a cell", name)
	}
	if table, _ := e.book.Table(name); table != nil || book.NameIndex(siblings, name) >= 0 {
		return fmt.Errorf("the name %s is in use", name)
	}
	return nil
}

func (e *Editor) setName(fields request.Fields) error {
	scope, text := e.readScope(fields), fields.String("formula")
	name := book.Name{Name: fields.String("name")}
	index := book.NameIndex(*scope.names, name.Name)
	if index >= 0 {
		name = (*scope.names)[index]
	}
	before := name
	name.Comment = fields.TextOr("comment", name.Comment)
	if err := cmp.Or(fields.Err(), checkLength("the comment", fields.TextOr("comment", ""), book.MaxShortText)); err != nil {
		return err
	}
	if !entry.IsFormula(text, "") {
		return errors.New("a name's formula must start with =, as in =Sheet1!$A$1:$A$9")
	}
	home := request.SheetAt(e.book, scope.Index)
	f, err := e.parse(home, address.Cell{}, text)
	if err != nil {
		return err
	}
	if name.Formula, err = e.qualified(f, scope.Sheet); err != nil {
		return err
	}
	e.useSheetsOf(name.Formula)
	names := *scope.names
	switch {
	case index < 0:
		if err := e.checkNewName(name.Name, names); err != nil {
			return err
		}
		names = appended(names, name)
	case name.Comment != before.Comment || !formula.Equal(name.Formula, before.Formula):
		names = replaced(names, index, name)
	default:
		e.aimedAt(nameScopeOf(name.Name))
		return nil
	}
	e.setNames(scope, names)
	e.wroteScope(nameScopeOf(name.Name))
	return nil
}

// qualified gives a name's references a sheet: that of the name, or the workbook's only one.
func (e *Editor) qualified(f *formula.Formula, s *book.Sheet) (*formula.Formula, error) {
	if s == nil && len(e.book.Sheets) == 1 {
		s = e.book.Sheets[0]
	}
	refs := slices.Clone(f.Refs)
	for i := range refs {
		if ref := &refs[i]; ref.HasArea() && ref.Sheet == "" && ref.Book == "" {
			if s == nil {
				return nil, errors.New("a reference in a workbook's name needs its sheet, as in =Sheet1!$A$1")
			}
			ref.Sheet = s.Name
		}
	}
	return f.WithRefs(refs), nil
}

func (e *Editor) findName(fields request.Fields) (nameScope, int, error) {
	scope, name := e.readScope(fields), fields.String("name")
	index := book.NameIndex(*scope.names, name)
	if err := fields.Err(); err != nil || index >= 0 {
		return scope, index, err
	}
	return scope, 0, fmt.Errorf("there is no name %.64q here", name)
}

func (e *Editor) deleteName(fields request.Fields) error {
	scope, index, err := e.findName(fields)
	if err == nil {
		e.removedName((*scope.names)[index].Name)
		e.setNames(scope, slices.Delete(slices.Clone(*scope.names), index, index+1))
	}
	return err
}

func (e *Editor) renameName(fields request.Fields) error {
	to := fields.String("to")
	scope, index, err := e.findName(fields)
	if err != nil || (*scope.names)[index].Name == to {
		return err
	}
	old := (*scope.names)[index].Name
	if err := e.checkNewName(to, slices.Delete(slices.Clone(*scope.names), index, index+1)); err != nil {
		return err
	}
	e.rewrite(byTree(func(f *formula.Formula, holder *book.Sheet) *formula.Formula {
		return f.WithRoot(renamed(f.Root, old, to, func(n *formula.Node) bool {
			owner := holder
			if n.Ref != formula.NoRef {
				owner = e.book.Sheet(f.Refs[n.Ref].Sheet)
				if file := f.Refs[n.Ref].Book; file != "" && file != "0" { // a chart calls its own workbook [0]
					return false
				}
			}
			if owner != nil && book.NameIndex(owner.Names, old) < 0 {
				owner = nil
			}
			return owner == scope.Sheet
		}))
	}))
	e.renamedName(scope, old, to)
	name := (*scope.names)[index]
	name.Name = to
	e.setNames(scope, replaced(*scope.names, index, name))
	return nil
}

func (e *Editor) removedName(name string) {
	e.addMove(abi.Move{From: abi.Region{Scope: nameScopeOf(name)}}, nameDeleted)
}

// renamedName records a name's new spelling. Where a sheet has its own name like a workbook's, the mentions that
// follow cannot be told from those that stay, so the name is reported as gone.
func (e *Editor) renamedName(scope nameScope, old, to string) {
	shadows := func(s *book.Sheet) bool { return book.NameIndex(s.Names, old) >= 0 || book.NameIndex(s.Names, to) >= 0 }
	index := scope.Index
	if scope.Sheet == nil {
		index = -1
	}
	if scope.Sheet == nil && slices.ContainsFunc(e.book.Sheets, shadows) {
		e.removedName(old)
		e.wroteScope(nameScopeOf(to))
		return
	}
	e.movedScope(nameScopeOf(old), nameScopeOf(to), nameRenamed, strconv.Itoa(index))
	if slices.Contains(e.scopes, nameScopeOf(old)) {
		e.wroteScope(nameScopeOf(to))
	}
}

// renamed changes the mentions of a name that mean it, which those under a LET or LAMBDA that declares the same name do not.
func renamed(n *formula.Node, old, to string, means func(*formula.Node) bool) *formula.Node {
	declared := len(n.Args)
	n = n.MapArgs(func(index int, arg *formula.Node) *formula.Node {
		if name, _ := calc.Parameter(arg); calc.Declares(n, index) && strings.EqualFold(name, old) {
			declared = min(declared, index)
		}
		if index >= declared && (n.Text != "LET" || index != declared+1) {
			return arg
		}
		return renamed(arg, old, to, means)
	})
	isMention := n.Kind == formula.Name || n.Kind == formula.Call && calc.Lookup(n.Text) == nil
	if isMention && strings.EqualFold(n.Text, old) && means(n) {
		return n.WithText(to)
	}
	return n
}
