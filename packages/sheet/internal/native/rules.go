package native

import (
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
)

const (
	comparisons      = "equal notEqual lessThan lessThanOrEqual greaterThan greaterThanOrEqual"
	ruleOperators    = "between notBetween " + comparisons
	conditionalTypes = "cellIs expression containsText notContainsText beginsWith endsWith containsBlanks notContainsBlanks " +
		"containsErrors notContainsErrors duplicateValues uniqueValues top10 aboveAverage timePeriod colorScale dataBar iconSet"
	periods  = "today yesterday tomorrow last7Days thisWeek lastWeek nextWeek thisMonth lastMonth nextMonth"
	iconSets = "3Arrows 3ArrowsGray 3Flags 3TrafficLights1 3TrafficLights2 3Signs 3Symbols 3Symbols2 4Arrows 4ArrowsGray " +
		"4RedToBlack 4Rating 4TrafficLights 5Arrows 5ArrowsGray 5Rating 5Quarters"
)

func origin(areas []address.Area) address.Cell {
	if len(areas) == 0 {
		return address.Cell{}
	}
	return book.Origin(areas)
}

func rebase(f **formula.Formula, to address.Cell) { *f = (*f).Rebased(address.Cell{}, to) }

func (c *Codec) finishRule(areas []address.Area, formulas []*formula.Formula) {
	c.require(len(areas) > 0, "a rule needs ranges")
	for i := range formulas {
		rebase(&formulas[i], origin(areas))
	}
}

// Conditional reads or writes a rule of conditional formatting.
func (c *Codec) Conditional(rule *book.Conditional) {
	if Object(c, rule, conditionalFields); c.hasRead() {
		c.finishRule(rule.Areas, rule.Formulas)
		for i := range rule.Stops {
			rebase(&rule.Stops[i].Value, origin(rule.Areas))
		}
	}
}

func conditionalFields(c *Codec, rule *book.Conditional) {
	c.areas("ranges", &rule.Areas)
	at := origin(rule.Areas)
	c.word("type", &rule.Type, conditionalTypes)
	c.word("operator", &rule.Operator, ruleOperators+" containsText notContains beginsWith endsWith")
	c.formulas("formulas", &rule.Formulas, at)
	group(c, "style", &rule.Style, StyleFields)
	c.flag("stop_if_true", &rule.StopIfTrue)
	c.text("text", &rule.Text)
	c.word("period", &rule.Period, periods)
	c.whole("rank", &rule.Rank, 1, 1000)
	c.whole("deviations", &rule.Deviations, 0, 3)
	c.flag("percent", &rule.Percent)
	c.flag("bottom", &rule.Bottom)
	c.flag("or_equal", &rule.OrEqual)
	list(c, "stops", &rule.Stops, func(c *Codec, stop *book.Stop) {
		Object(c, stop, func(c *Codec, stop *book.Stop) {
			c.word("type", &stop.Type, "min max num percent percentile formula")
			c.formula("value", &stop.Value, at)
			c.color("color", &stop.Color)
			c.flag("exclusive", &stop.Exclusive)
		})
	})
	c.word("icons", &rule.Icons, iconSets)
	c.flag("reverse", &rule.Reverse)
	c.flag("hide_value", &rule.HideValue)
	c.attributes("extra", &rule.Extra)
}

// Validation reads or writes a limit on what may be entered.
func (c *Codec) Validation(rule *book.Validation) {
	if Object(c, rule, validationFields); c.hasRead() {
		c.finishRule(rule.Areas, rule.Formulas)
	}
}

func validationFields(c *Codec, rule *book.Validation) {
	c.areas("ranges", &rule.Areas)
	c.word("type", &rule.Type, "whole decimal list date time textLength custom")
	c.word("operator", &rule.Operator, ruleOperators)
	c.formulas("formulas", &rule.Formulas, origin(rule.Areas))
	c.word("severity", &rule.Severity, "stop warning information")
	c.flag("allow_blank", &rule.AllowBlank)
	c.flag("hide_list", &rule.HideList)
	c.flag("show_prompt", &rule.ShowPrompt)
	c.flag("show_error", &rule.ShowError)
	c.text("prompt_title", &rule.PromptTitle)
	c.text("prompt", &rule.Prompt)
	c.text("error_title", &rule.ErrorTitle)
	c.text("error_message", &rule.ErrorMessage)
	c.attributes("extra", &rule.Extra)
}

func (c *Codec) filter(name string, filter **book.Filter) {
	if !field(c, name, filter, *filter == nil) {
		return
	}
	if c.r != nil {
		*filter = &book.Filter{}
	}
	Object(c, *filter, func(c *Codec, filter *book.Filter) {
		c.area("range", &filter.Area)
		list(c, "columns", &filter.Columns, (*Codec).FilterColumn)
		c.attributes("extra", &filter.Extra)
	})
}

// FilterColumn reads or writes the test on one column.
func (c *Codec) FilterColumn(column *book.FilterColumn) {
	Object(c, column, func(c *Codec, column *book.FilterColumn) {
		c.whole("offset", &column.Offset, 0, address.MaxColumns-1)
		list(c, "values", &column.Values, (*Codec).textItem)
		c.flag("blanks", &column.Blanks)
		list(c, "conditions", &column.Conditions, func(c *Codec, condition *book.Condition) { Object(c, condition, conditionFields) })
		c.flag("all", &column.All)
		c.attributes("extra", &column.Extra)
	})
}

func conditionFields(c *Codec, condition *book.Condition) {
	c.word("operator", &condition.Operator, comparisons)
	c.text("value", &condition.Value)
}

// Table reads or writes a table.
func (c *Codec) Table(table *book.Table) {
	if Object(c, table, tableFields); !c.hasRead() {
		return
	}
	c.require(table.Name != "" && len(table.Columns) == table.Area.Columns(), "a table needs a name, and one entry for each of its columns")
	for i := range table.Columns {
		rebase(&table.Columns[i].Formula, table.Data().First().Offset(0, i))
		rebase(&table.Columns[i].TotalsFormula, table.Data().First().Offset(0, i))
	}
}

func tableFields(c *Codec, table *book.Table) {
	c.text("name", &table.Name)
	c.area("range", &table.Area)
	c.flag("header", &table.Header)
	c.flag("totals", &table.Totals)
	at := table.Data().First()
	list(c, "columns", &table.Columns, func(c *Codec, column *book.TableColumn) {
		Object(c, column, func(c *Codec, column *book.TableColumn) {
			c.text("name", &column.Name)
			c.formula("formula", &column.Formula, at)
			c.formula("totals_formula", &column.TotalsFormula, at)
			c.attributes("extra", &column.Extra)
		})
		at.Column++
	})
	c.filter("filter", &table.Filter)
	c.attributes("extra", &table.Extra)
}
