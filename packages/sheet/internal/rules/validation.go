package rules

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/numfmt"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
)

// ValidationAt returns the validation of a cell, or nil.
func ValidationAt(s *book.Sheet, at address.Cell) *book.Validation {
	for i := range s.Validations {
		if covers(s.Validations[i].Areas, at) {
			return &s.Validations[i]
		}
	}
	return nil
}

// CheckValidation makes sure that a new rule has what its type needs.
func CheckValidation(rule *book.Validation) error {
	switch rule.Type {
	case "":
		return needFormulas(rule.Formulas, 0)
	case "list", "custom":
		return needFormulas(rule.Formulas, 1)
	}
	return needFormulas(rule.Formulas, boundsOf(rule.Operator))
}

// IsValid reports whether a cell's value meets a rule. So does any, if the rule uses something that the engine does not support.
func IsValid(c *calc.Context, sheet int, at address.Cell, rule *book.Validation) bool {
	p, v := place{c, sheet, at}, c.Book.Sheets[sheet].Cells.Value(at)
	if v.IsBlank() || len(rule.Formulas) == 0 || c.Compile(rule.Formulas[0], sheet).Unsupported != "" {
		return true
	}
	switch rule.Type {
	case "custom":
		return p.holds(rule.Formulas[0])
	case "list":
		for choice := range Choices(c, sheet, at, rule) {
			if choice.Value.Kind() == v.Kind() && value.Compare(choice.Value, v) == 0 {
				return true
			}
		}
		return false
	case "textLength":
		return p.compares(value.Int(value.TextLength(v.String())), rule.Operator, rule.Formulas)
	case "whole", "decimal", "date", "time":
		return v.IsNumber() && (rule.Type != "whole" || v.Number() == math.Trunc(v.Number())) && p.compares(v, rule.Operator, rule.Formulas)
	}
	return true
}

// Choice is one entry of a validation's list.
type Choice struct {
	Value value.Value
	// Format is the number format that it is shown in.
	Format string
}

// Choices yields the list of a rule that has one: the cells of a range, or a text's parts between commas.
func Choices(c *calc.Context, sheet int, at address.Cell, rule *book.Validation) iter.Seq[Choice] {
	return func(yield func(Choice) bool) {
		if rule.Type != "list" || len(rule.Formulas) == 0 {
			return
		}
		source := c.Locate(rule.Formulas[0], sheet, at)
		if source.IsText() {
			for part := range strings.SplitSeq(source.Text(), ",") {
				v, format := readChoice(c.Settings, strings.TrimSpace(part))
				if !v.IsBlank() && !yield(Choice{v, format}) {
					return
				}
			}
			return
		}
		r := c.Range(source)
		for position, v := range r.Values() {
			choice := Choice{Value: v}
			if owner, cell := c.Book.Sheets[r.Sheet], r.Origin.Offset(position.Row, position.Column); r.IsReference() && v.IsNumber() {
				choice.Format = c.Book.Style(owner, cell, owner.Cells.Cell(cell).Style).NumberFormat
			}
			if !v.IsError() && !yield(choice) {
				return
			}
		}
	}
}

// readChoice reads one part of a list as if it were typed, except that 1-2 or May 5, which lack a year, are no dates.
func readChoice(settings numfmt.Settings, text string) (value.Value, string) {
	v, format := entry.Constant(settings, text, "")
	numbers := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsDigit(c) })
	isYear := func(digits string) bool { return len(digits) == len("2024") }
	isFull := len(numbers) > 2 || strings.ContainsFunc(text, unicode.IsLetter) && slices.ContainsFunc(numbers, isYear)
	if numfmt.IsDate(format) && !isFull && !strings.Contains(format, "h") {
		return value.Text(text), ""
	}
	return v, format
}

// IsTextChoice reports whether the list of a cell offers this very text.
func IsTextChoice(c *calc.Context, sheet int, at address.Cell, text string) bool {
	rule := ValidationAt(c.Book.Sheets[sheet], at)
	if rule == nil {
		return false
	}
	for choice := range Choices(c, sheet, at, rule) {
		if choice.Value.IsText() && strings.EqualFold(choice.Value.Text(), text) {
			return true
		}
	}
	return false
}

// Requirement says what a rule wants of a cell.
func Requirement(rule *book.Validation, at address.Cell) string {
	bound := func(index int) string { return string(rule.Formulas[min(index, len(rule.Formulas)-1)].Append(nil, at)) }
	subject := map[string]string{
		"whole": "it must be a whole number", "decimal": "it must be a number", "date": "it must be a date",
		"time": "it must be a time", "textLength": "its length must be",
	}[rule.Type]
	switch {
	case rule.ErrorMessage != "":
		return rule.ErrorMessage
	case rule.Type == "list":
		return "it must be one of " + bound(0)
	case rule.Type == "custom":
		return "it must make " + bound(0) + " true"
	case rule.Operator == "notBetween":
		return subject + " outside " + bound(0) + " to " + bound(1)
	case boundsOf(rule.Operator) == 2:
		return subject + " from " + bound(0) + " to " + bound(1)
	}
	return subject + " " + comparisonOf(rule.Operator).words + " " + bound(0)
}
