// Package rules evaluates validations, conditional formats and filters on a calculated workbook.
package rules

import (
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// place is a cell at which a rule's formulas are evaluated.
type place struct {
	context *calc.Context
	sheet   int
	at      address.Cell
}

func (p place) evaluate(f *formula.Formula) value.Value {
	result, outcome := p.context.Evaluate(f, p.sheet, p.at)
	if outcome&calc.Halted != 0 {
		return value.ErrValue.Value()
	}
	return p.context.Scalar(result)
}

func (p place) holds(f *formula.Formula) bool {
	truth, _ := p.context.Bool(p.evaluate(f))
	return truth
}

// compares reports whether a value stands to the results of one or two formulas as the operator says.
func (p place) compares(v value.Value, operator string, bounds []*formula.Formula) bool {
	var orders [2]int
	needed := boundsOf(operator)
	for i := range needed {
		if i == len(bounds) {
			return false
		}
		bound := p.evaluate(bounds[i])
		if orders[i] = value.Compare(v, bound); bound.IsError() || v.IsError() {
			return false
		}
	}
	if needed == 2 {
		return (orders[0]*orders[1] <= 0) == (operator != "notBetween")
	}
	return comparisonOf(operator).passes[orders[0]+1]
}

type comparison struct {
	name, sign, words string
	passes            [3]bool // less, equal, greater
}

var comparisons = [...]comparison{
	{"equal", "=", "equal to", [3]bool{false, true, false}},
	{"notEqual", "<>", "other than", [3]bool{true, false, true}},
	{"lessThan", "<", "less than", [3]bool{true, false, false}},
	{"lessThanOrEqual", "<=", "at most", [3]bool{true, true, false}},
	{"greaterThan", ">", "more than", [3]bool{false, false, true}},
	{"greaterThanOrEqual", ">=", "at least", [3]bool{false, true, true}},
}

// comparisonOf returns the comparison with a name, or else equality.
func comparisonOf(operator string) *comparison {
	return &comparisons[max(slices.IndexFunc(comparisons[:], func(c comparison) bool { return c.name == operator }), 0)]
}

// boundsOf returns how many formulas an operator takes. No operator means between.
func boundsOf(operator string) int {
	if operator == "" || operator == "between" || operator == "notBetween" {
		return 2
	}
	return 1
}

func needFormulas(formulas []*formula.Formula, count int) error {
	if len(formulas) != count {
		return fmt.Errorf("this rule needs %d formulas, not %d", count, len(formulas))
	}
	return nil
}

func covers(areas []address.Area, at address.Cell) bool {
	return slices.ContainsFunc(areas, func(area address.Area) bool { return area.Contains(at) })
}
