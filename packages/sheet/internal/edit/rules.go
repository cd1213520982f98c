package edit

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/native"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
	"github.com/crafthost/crafthost/packages/sheet/internal/rules"
)

func (e *Editor) addConditional(fields request.Fields) error {
	s := e.sheet(fields)
	if _, err := e.spellBounds(fields); err != nil {
		return err
	}
	var rule book.Conditional
	fields.Read("rule", func(r *jsonio.Reader) { native.Reading(r).Conditional(&rule) })
	index := fields.IntOr("priority", 1, len(s.Conditionals)+1, 1) - 1
	if err := cmp.Or(fields.Err(), permit(s, formatCells)); err != nil {
		return err
	}
	if err := cmp.Or(checkConditionalLimits(&rule), rules.CompleteConditional(&rule), e.checkFormulas(rule.Formulas)); err != nil {
		return err
	}
	for _, stop := range rule.Stops {
		if err := e.checkFormulas([]*formula.Formula{stop.Value}); err != nil {
			return err
		}
	}
	e.changeSheet(s.Sheet)
	s.Conditionals = slices.Insert(slices.Clone(s.Conditionals), index, rule)
	e.wroteAreas(s, rule.Areas)
	return nil
}

func (e *Editor) checkFormulas(formulas []*formula.Formula) error {
	for i, f := range formulas {
		if f == nil {
			continue
		}
		resolved, err := e.resolved(f)
		if err != nil {
			return err
		}
		if err := calc.CheckEntry(e.book, resolved, calc.InRule); err != nil {
			return err
		}
		formulas[i] = resolved
	}
	return nil
}

func (e *Editor) wroteAreas(s sheet, areas []address.Area) {
	for _, area := range areas {
		e.wrote(s.Sheet, area)
	}
}

// clearConditionals takes an area out of every rule, or of the one with a given priority.
func (e *Editor) clearConditionals(fields request.Fields) error {
	s, area := e.sheet(fields), fields.AreaOr("range", address.Everything)
	index := fields.IntOr("priority", 1, len(s.Conditionals), 0) - 1
	if err := cmp.Or(fields.Err(), permit(s, formatCells)); err != nil {
		return err
	}
	defer e.aimed(s.Sheet, area)
	if index < 0 {
		e.cutConditionals(s, area)
		return nil
	}
	e.changeSheet(s.Sheet)
	rest := cutRules(e, s, s.Conditionals[index:index+1], conditionalAreas, area)
	s.Conditionals = slices.Concat(s.Conditionals[:index], rest, s.Conditionals[index+1:])
	return nil
}

func conditionalAreas(rule *book.Conditional) *[]address.Area { return &rule.Areas }

func validationAreas(rule *book.Validation) *[]address.Area { return &rule.Areas }

func (e *Editor) cutConditionals(s sheet, areas ...address.Area) {
	s.Conditionals = cutRules(e, s, s.Conditionals, conditionalAreas, areas...)
}

func (e *Editor) cutValidations(s sheet, areas ...address.Area) {
	s.Validations = cutRules(e, s, s.Validations, validationAreas, areas...)
}

// cutRules returns the rules without some areas. If any had some of them, the sheet is ready to be changed.
func cutRules[T any](e *Editor, s sheet, list []T, areasOf func(*T) *[]address.Area, areas ...address.Area) []T {
	holes := address.NewIndex(areas)
	isCut := func(area address.Area) bool {
		_, found := holes.Find(area)
		return found
	}
	if !slices.ContainsFunc(list, func(rule T) bool { return slices.ContainsFunc(*areasOf(&rule), isCut) }) {
		return list
	}
	e.changeSheet(s.Sheet)
	return mapped(list, func(rule *T) bool {
		own := areasOf(rule)
		e.wroteAreas(s, holes.Inside(*own))
		*own = holes.Outside(*own)
		return len(*own) > 0
	})
}

func (e *Editor) setValidation(fields request.Fields) error {
	s := e.sheet(fields)
	if _, err := e.spellBounds(fields); err != nil {
		return err
	}
	rule := book.Validation{AllowBlank: true, ShowPrompt: true, ShowError: true}
	fields.Read("rule", func(r *jsonio.Reader) { native.Reading(r).Validation(&rule) })
	if err := cmp.Or(fields.Err(), permit(s, anyOtherChange)); err != nil {
		return err
	}
	if err := cmp.Or(checkValidationLimits(s, &rule), rules.CheckValidation(&rule), e.checkFormulas(rule.Formulas)); err != nil {
		return err
	}
	e.cutValidations(s, rule.Areas...)
	for _, area := range rule.Areas {
		e.ruled = append(e.ruled, box{s.Sheet, area})
	}
	e.changeSheet(s.Sheet)
	s.Validations = appended(s.Validations, rule)
	e.wroteAreas(s, rule.Areas)
	return nil
}

func (e *Editor) clearValidations(fields request.Fields) error {
	s, area := e.sheet(fields), fields.AreaOr("range", address.Everything)
	if err := cmp.Or(fields.Err(), permit(s, anyOtherChange)); err != nil {
		return err
	}
	e.cutValidations(s, area)
	e.aimed(s.Sheet, area)
	return nil
}
