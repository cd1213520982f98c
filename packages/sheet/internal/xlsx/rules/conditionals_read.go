package rules

import (
	"cmp"
	"slices"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const (
	conditionalTypes = "expression cellIs colorScale dataBar iconSet top10 uniqueValues duplicateValues containsText notContainsText " +
		"beginsWith endsWith containsBlanks notContainsBlanks containsErrors notContainsErrors timePeriod aboveAverage"
	// maxSharedAreas bounds the copies that are made of ranges which several rules share.
	maxSharedAreas = 1 << 20
)

// listedRule is a cfRule element with what its parent says of it.
type listedRule struct {
	*markup.Element
	areas    []address.Area
	priority int
}

// conditionals merges the ordinary rules with those of Excel 2010's extension.
// One there that has no priority only adds detail to the data bar with its id.
func (r *Reader) conditionals(worksheet, extension *markup.Element) {
	var rules []listedRule
	details, copies := map[string]*markup.Element{}, 0
	for _, parent := range [...]*markup.Element{worksheet, extension} {
		for group := range parent.All("conditionalFormatting") {
			areas := takeAreas(group)
			for rule := range group.All("cfRule") {
				id, priority := rule.Take("id"), rule.Take("priority")
				switch copies += len(areas); {
				case parent == extension && priority == "":
					details[id] = rule
				case len(areas) == 0 || copies > maxSharedAreas || markup.OneOf(rule.Get("type"), conditionalTypes) == "":
					r.Drop(carry.Where(r.Sheet), "a conditional format that has no valid type or range")
				default:
					if rule.Set("extended", markup.Flag(parent == extension)); markup.IsTrue(group.Get("pivot")) {
						rule.Set("pivot", "1").Set("priority", priority) // a pivot table names its rules by priority
					}
					rules = append(rules, listedRule{rule, slices.Clone(areas), markup.Int(priority)})
				}
			}
		}
	}
	worksheet.Cut("conditionalFormatting")
	slices.SortStableFunc(rules, func(a, b listedRule) int { return a.priority - b.priority })
	r.Sheet.Conditionals = slices.Grow(r.Sheet.Conditionals, len(rules))
	for _, rule := range rules {
		rule.Add(barDetail(details[rule.Cut("extLst").Find("id").Content()]))
		r.Sheet.Conditionals = append(r.Sheet.Conditionals, r.conditional(rule.Rename("cfRule"), rule.areas))
	}
}

// barDetail returns an extension's data bar without the formulas, which are those of the rule's own stops.
func barDetail(rule *markup.Element) *markup.Element {
	bar := rule.Child("dataBar")
	if bar == nil {
		return nil
	}
	for stop := range bar.All("cfvo") {
		stop.Cut("f")
	}
	return markup.New("detail").Add(bar)
}

func (r *Reader) conditional(e *markup.Element, areas []address.Area) book.Conditional {
	rule := book.Conditional{
		Areas: areas, Type: e.Take("type"), Operator: e.Take("operator"), StopIfTrue: markup.IsTrue(e.Take("stopIfTrue")),
		Text: markup.Decode(e.Take("text")), Period: e.Take("timePeriod"),
		Rank: markup.Int(e.Take("rank")), Deviations: markup.Int(e.Take("stdDev")),
		Percent: markup.IsTrue(e.Take("percent")), OrEqual: markup.IsTrue(e.Take("equalAverage")),
	}
	bottom, below := markup.IsTrue(e.Take("bottom")), markup.IsFalse(e.Take("aboveAverage"))
	rule.Bottom = bottom && rule.Type == "top10" || below && rule.Type == "aboveAverage" // LibreOffice writes both on every rule
	e.Remove(func(child *markup.Element) bool {
		if child.Name != "formula" && child.Name != "f" {
			return false
		}
		if f := r.formula(child.Text, areas); f != nil {
			rule.Formulas = append(rule.Formulas, f)
		}
		return true
	})
	dxf := e.Cut("dxf")
	if id := e.Take("dxfId"); id != "" {
		dxf = r.Styles.DifferentialAt(markup.Int(id))
	}
	if rule.Style = r.Styles.Differential(dxf); dxf != nil && dxf.Rename("dxf").String() != r.Styles.DifferentialElement(rule.Style).String() {
		e.Add(dxf)
	}
	if scale := e.Cut(rule.Type); scale != nil {
		r.scale(&rule, scale)
		e.Add(scale.OrNil())
	}
	rule.Extra = markup.Leftover(e)
	return rule
}

func (r *Reader) scale(rule *book.Conditional, scale *markup.Element) {
	colors := slices.AppendSeq(slices.Collect(scale.All("color")), scale.All("fillColor"))
	for e := range scale.All("cfvo") {
		stop := book.Stop{Type: e.Get("type"), Value: r.formula(e.Get("val")+e.Child("f").Content(), rule.Areas), Exclusive: markup.IsFalse(e.Get("gte"))}
		switch stop.Type {
		case "min", "autoMin":
			stop.Type, stop.Value = "min", nil
		case "max", "autoMax":
			stop.Type, stop.Value = "max", nil
		}
		if index := len(rule.Stops); index < len(colors) {
			stop.Color = r.Styles.Color(colors[index])
		}
		rule.Stops = append(rule.Stops, stop)
	}
	scale.Remove(func(child *markup.Element) bool { return markup.OneOf(child.Name, "cfvo color fillColor") != "" })
	rule.Reverse, rule.HideValue = markup.IsTrue(scale.Take("reverse")), markup.IsFalse(scale.Take("showValue"))
	if rule.Type == "iconSet" {
		rule.Icons = cmp.Or(scale.Take("iconSet"), "3TrafficLights1")
	}
}
