package edit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/sheet/internal/entry"
	"github.com/crafthost/crafthost/packages/sheet/internal/numfmt"
	"github.com/crafthost/crafthost/packages/sheet/internal/request"
)

// spellBounds turns those of a rule's formulas that do not start with = from typed values into formulas.
// It reports whether there were any.
func (e *Editor) spellBounds(c request.Fields) (typed bool, err error) {
	var kind, operator string
	var bounds []string
	c.Read("rule", func(r *jsonio.Reader) {
		for r.Object(); r.Member(); {
			switch key := string(r.Key()); {
			case key == "type" && r.Peek() == jsonio.String:
				kind = r.String()
			case key == "operator" && r.Peek() == jsonio.String:
				operator = r.String()
			case key == "formulas" && r.Peek() != jsonio.Null:
				bounds = r.Strings()
			default:
				r.Raw()
			}
		}
	})
	isTyped := func(text string) bool { return !strings.HasPrefix(text, "=") }
	hasBounds := slices.Contains([]string{"cellIs", "whole", "decimal", "date", "time", "textLength"}, kind)
	if !hasBounds || !slices.ContainsFunc(bounds, isTyped) {
		return false, nil
	}
	spell := func(in *jsonio.Reader, w *jsonio.Writer) {
		text := in.String()
		if isTyped(text) {
			var failure error
			text, failure = boundFormula(e.Context().Settings, strings.TrimSpace(text), kind, operator)
			err = cmp.Or(err, failure)
		}
		w.String(text)
	}
	editField(c, "rule", inMembers(map[string]edit{"formulas": inElements(spell)}))
	return true, err
}

// boundFormula refuses a text where only a number can have been meant, since every number is less than any text.
func boundFormula(settings numfmt.Settings, text, kind, operator string) (string, error) {
	v, format := entry.Recognise(settings, text)
	if kind == "cellIs" && (operator == "equal" || operator == "notEqual" || strings.HasPrefix(text, "'")) {
		v, format = entry.Constant(settings, text, "")
	} else if !v.IsNumber() && text != "" && (kind != "cellIs" || !strings.ContainsFunc(text, unicode.IsLetter)) {
		return "", fmt.Errorf("%.64q is not a number, date or time in this workbook's locale", text)
	}
	if v.IsBlank() || text == "" {
		return "", errors.New("the value to compare with is empty")
	}
	if numfmt.IsDate(format) && v.Number() == math.Trunc(v.Number()) && !strings.Contains(format, "h") {
		day := settings.Dates().Date(int(v.Number()))
		return fmt.Sprintf("=DATE(%d,%d,%d)", day.Year, day.Month, day.Day), nil
	}
	return "=" + string(v.AppendLiteral(nil)), nil
}
