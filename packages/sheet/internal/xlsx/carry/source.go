package carry

import (
	"errors"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/filesyntax"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// Source is a file that is being imported.
type Source struct {
	*ooxml.Source
	Book *book.Book
	// Strict says that the file's namespaces are those of strict SpreadsheetML.
	Strict bool

	context *calc.Context
	renamed map[string]string       // sheet names that had to change, by their folded form
	stored  map[string]book.Carried // the parts in blobs, which several sheets may carry
	carried int
}

// NewSource starts an import into a new workbook.
func NewSource(p *ooxml.Package, blobs guest.Blobs) *Source {
	b := book.New()
	return &Source{
		Source: ooxml.NewSource(p, blobs, &conversion.Report{}), Book: b, context: calc.NewContext(b, abi.Moment{}),
		renamed: map[string]string{}, stored: map[string]book.Carried{},
	}
}

// Tree claims and reads a part. It returns nil for one that is missing or was claimed before.
func (s *Source) Tree(part string) *markup.Element {
	if !s.Has(part) || !s.Claim(part) || s.Err() != nil {
		return nil
	}
	root, err := markup.ReadPart(s.Package, part)
	s.Fail(err)
	return root
}

// RenameSheet makes the formulas that are read from now on follow a sheet whose name had to change.
func (s *Source) RenameSheet(old, name string) { s.renamed[value.Fold(old)] = name }

// Formula reads a formula that calculates with arrays. It returns nil for an empty text.
func (s *Source) Formula(text string, at address.Cell, where string) *formula.Formula {
	if text = FormulaText(text); text == "" {
		return nil
	}
	f, err := filesyntax.Parse(text, at)
	if err != nil {
		return s.Unparsed(text, err, where)
	}
	return s.Renamed(f)
}

// FormulaText returns the text to parse, given that of an element. Some programs write the = too.
func FormulaText(text string) string {
	if text != "" && text[0] <= '=' {
		text = strings.TrimPrefix(strings.TrimLeft(text, " \t\n"), "=")
	}
	return markup.Decode(text)
}

// Unparsed keeps a formula that gave an error, or refuses the file if the formula is past a limit.
func (s *Source) Unparsed(text string, err error, where string) *formula.Formula {
	if errors.Is(err, formula.ErrLimit) {
		s.Fail(abi.Refuse(abi.TooLarge, "%s: %v", where, err))
	}
	return formula.Unparsed(strings.Clone(text))
}

// Renamed returns a formula with the names that its sheets have now.
func (s *Source) Renamed(f *formula.Formula) *formula.Formula {
	if len(s.renamed) == 0 {
		return f
	}
	refs := slices.Clone(f.Refs)
	for i := range refs {
		for _, sheet := range [...]*string{&refs[i].Sheet, &refs[i].LastSheet} {
			if name, found := s.renamed[value.Fold(*sheet)]; found && *sheet != "" && refs[i].Book == "" {
				*sheet = name
			}
		}
	}
	return f.WithRefs(refs)
}

// Finish lists the parts that were neither read nor carried.
func (s *Source) Finish() {
	for _, part := range s.Unused() {
		s.Drop(part, "a part of the file that nothing in the workbook uses")
	}
}

// Qualified names the table in a formula's structured references that leave it out, as they may inside that table.
func Qualified(f *formula.Formula, table *book.Table) *formula.Formula {
	return f.WithRoot(qualified(f.Root, table.Name))
}

func qualified(n *formula.Node, table string) *formula.Node {
	if n.Kind == formula.TableRef && n.Table.Name == "" {
		named, reference := *n, *n.Table
		named.Table, reference.Name = &reference, table
		return &named
	}
	return n.MapArgs(func(index int, arg *formula.Node) *formula.Node {
		if calc.Declares(n, index) {
			return arg // brackets there mark an optional parameter
		}
		return qualified(arg, table)
	})
}
