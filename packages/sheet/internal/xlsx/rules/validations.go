package rules

import (
	"strconv"

	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const (
	validationTypes = "whole decimal list date time textLength custom"
	comparisons     = "equal notEqual lessThan lessThanOrEqual greaterThan greaterThanOrEqual"
)

func (r *Reader) validations(list *markup.Element) {
	for e := range list.All("dataValidation") {
		text := func(name string) string { return markup.Decode(e.Take(name)) }
		flag := func(name string) bool { return markup.IsTrue(e.Take(name)) }
		v := book.Validation{
			Areas: takeAreas(e), Type: markup.OneOf(e.Take("type"), validationTypes),
			Operator: markup.OneOf(e.Take("operator"), "notBetween "+comparisons), Severity: markup.OneOf(e.Take("errorStyle"), "warning information"),
			AllowBlank: flag("allowBlank"), HideList: flag("showDropDown"), ShowPrompt: flag("showInputMessage"), ShowError: flag("showErrorMessage"),
			PromptTitle: text("promptTitle"), Prompt: text("prompt"), ErrorTitle: text("errorTitle"), ErrorMessage: text("error"),
		}
		if len(v.Areas) == 0 {
			r.Drop(carry.Where(r.Sheet), "a validation that has no valid range")
			continue
		}
		for _, name := range [...]string{"formula1", "formula2"} {
			if f := r.formula(e.Find(name).Content()+e.Find(name).Child("f").Content(), v.Areas); f != nil {
				v.Formulas = append(v.Formulas, f)
			}
			e.Cut(name)
		}
		v.Extra = markup.Leftover(e.Rename("dataValidation"))
		r.Sheet.Validations = append(r.Sheet.Validations, v)
	}
}

func (w *Writer) validations() *markup.Element {
	list := markup.New("dataValidations")
	for i := range w.Sheet.Validations {
		switch v := &w.Sheet.Validations[i]; {
		case len(v.Areas) == 0:
		case value.TextLength(v.TypedList()) > book.MaxShortText:
			w.Drop(w.Sheet.Address(v.Areas[0]), "a validation whose typed list is longer than Excel's limit of 255 characters; put the list in cells")
		case len(list.Children) == book.MaxValidations:
			w.Drop(w.Sheet.Address(v.Areas[0]), "a validation past Excel's limit of 65,534 on a sheet")
		case w.refusesRule("a validation", v.Areas, v.Formulas):
		default:
			list.Add(w.validation(v))
		}
	}
	return list.Counted()
}

func (w *Writer) validation(v *book.Validation) *markup.Element {
	text := func(text string, limit int) string {
		return w.Fit(text, limit, w.Sheet.Address(v.Areas[0]), "a validation's title or message")
	}
	e := markup.Restore(v.Extra, "dataValidation").
		Set("type", v.Type).Set("errorStyle", v.Severity).Set("operator", v.Operator).
		Set("allowBlank", markup.Flag(v.AllowBlank)).Set("showDropDown", markup.Flag(v.HideList)).
		Set("showInputMessage", markup.Flag(v.ShowPrompt)).Set("showErrorMessage", markup.Flag(v.ShowError)).
		Set("errorTitle", text(v.ErrorTitle, book.MaxTitle)).Set("error", text(v.ErrorMessage, book.MaxShortText)).
		Set("promptTitle", text(v.PromptTitle, book.MaxTitle)).Set("prompt", text(v.Prompt, book.MaxShortText)).
		Set("sqref", markup.AreasText(v.Areas))
	// A list whose items hold commas has a second spelling, which goes with the formula that it falls back to.
	quotedList := e.Child("AlternateContent")
	e.Children = nil
	for i, f := range v.Formulas[:min(2, len(v.Formulas))] {
		if spelled := w.spell(f, v.Areas); i == 0 && quotedList.Find("formula1").Content() == spelled {
			e.Add(quotedList)
		} else {
			e.Add(markup.New("formula" + strconv.Itoa(i+1)).WithText(spelled))
		}
	}
	return e
}
