package book

import (
	"iter"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

// OwnFormulas yields the formulas that lie on no sheet, as LayoutFormulas does.
func (b *Book) OwnFormulas() iter.Seq2[*formula.Formula, address.Cell] {
	return (&Sheet{Names: b.Names, Carried: b.Carried}).LayoutFormulas()
}

// LayoutFormulas yields the formulas that a sheet holds outside its cells, each with the cell that it is written for.
func (s *Sheet) LayoutFormulas() iter.Seq2[*formula.Formula, address.Cell] {
	return func(yield func(*formula.Formula, address.Cell) bool) {
		more := true
		s.listFormulas(func(at address.Cell, formulas ...*formula.Formula) {
			for _, f := range formulas {
				more = more && (f == nil || yield(f, at))
			}
		})
	}
}

func (s *Sheet) listFormulas(emit func(address.Cell, ...*formula.Formula)) {
	for _, name := range s.Names {
		emit(address.Cell{}, name.Formula)
	}
	for _, link := range s.Hyperlinks {
		emit(address.Cell{}, link.Location)
	}
	for _, carried := range s.Carried {
		for _, link := range carried.Links {
			emit(address.Cell{}, link.Formula)
		}
	}
	for _, rule := range s.Conditionals {
		emit(Origin(rule.Areas), rule.Formulas...)
		for _, stop := range rule.Stops {
			emit(Origin(rule.Areas), stop.Value)
		}
	}
	for _, rule := range s.Validations {
		emit(Origin(rule.Areas), rule.Formulas...)
	}
	for _, table := range s.Tables {
		for i, column := range table.Columns {
			emit(table.Data().First().Offset(0, i), column.Formula, column.TotalsFormula)
		}
	}
}
