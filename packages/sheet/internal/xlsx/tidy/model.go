package tidy

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/pivots"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/rules"
)

// modelKind is the relationship to Power Pivot's store, which is binary and cannot be filled in from the cells.
const modelKind = "powerPivotData"

// What the hidden name that a model's connection reads stands for.
const (
	sourceTable = "table"
	sourceRange = "range"
	sourceNone  = "none"
)

func isSourceName(name book.Name) bool { return strings.HasPrefix(name.Name, "_xlcn.") }

func sourceOf(c *calc.Context, name *book.Name) string {
	switch {
	case name == nil || c.Locate(name.Formula, 0, address.Cell{}).Ref() == nil:
		return sourceNone
	case name.Formula.Root.Kind == formula.Reference:
		return sourceRange
	}
	return sourceTable
}

// NoteModelSources records on an imported model's part what each of its sources is.
// A source that the file came without was not deleted here, and the model is all there is of it.
func NoteModelSources(b *book.Book) {
	t := carry.NewTarget(b, nil)
	model := t.Workbook.Part(modelKind)
	if model == nil {
		return
	}
	carry.SetChecked(model, carry.Imported)
	for _, name := range b.Names {
		if source := sourceOf(t.Context, &name); isSourceName(name) && source != sourceNone {
			model.Attributes = append(model.Attributes, book.Attribute{Name: name.Name, Value: source})
		}
	}
}

// hasLostSource reports whether a connection reads a table or range that was deleted.
func hasLostSource(t *carry.Target, model *book.Carried, connection *markup.Element) bool {
	name := markup.Decode(connection.Find("rangePr").Get("sourceName"))
	was, is := model.Attributes.Get(name), sourceOf(t.Context, t.Book.Name(nil, name))
	if carry.Checked(model) == "" { // stored without a record of its sources
		return name != "" && is == sourceNone
	}
	return was != "" && is != was && is != sourceTable
}

// servesModel recognises the connections that fill the model, and those that read it.
func servesModel(connection *markup.Element) bool {
	detail := connection.Child("extLst").Find("connection")
	return detail.Get("id") != "" || markup.IsTrue(detail.Get("model")) || detail.Child("rangePr") != nil
}

// dataModel leaves out a model that has lost a source, and warns of any other.
func dataModel(t *carry.Target) {
	owner := t.Owner(nil)
	model, list := owner.Part(modelKind), owner.Tree("connections")
	if model == nil {
		return
	}
	if !slices.ContainsFunc(list.List(), func(e *markup.Element) bool { return hasLostSource(t, model, e) }) {
		t.Note(abi.NoteUnsupported,
			"the data model keeps its own copy of its data, edited or not, until Excel refreshes it")
		return
	}
	t.Drop("", "the data model and its connections, since it has a copy of a table or range that was deleted")
	gone := slices.DeleteFunc(slices.Clone(list.Children), func(e *markup.Element) bool { return !servesModel(e) })
	list.Remove(servesModel)
	unwanted := modelSettings(owner)
	unwanted[model.Name], unwanted[owner.Part("connections").Name] = true, len(list.Children) == 0
	owner.Save(owner.Part("connections"), list)
	forgetModel(t)
	carry.Remove(t.Book, func(sheet *book.Sheet, c *book.Carried) bool {
		return sheet == nil && unwanted[carry.Relationship(c).Target]
	})
	t.WithoutSlicers = pivots.DropConnected(t, gone) || t.WithoutSlicers
	detachTables(t.Book, gone)
}

// modelSettings returns the parts in which Power Pivot's window lists the model's tables and columns.
func modelSettings(owner *carry.Owner) map[string]bool {
	parts := map[string]bool{}
	for _, c := range owner.Book.Carried {
		if r := carry.Relationship(&c); r.Kind() == "customXml" && owner.PartByID(r.ID) != nil {
			root := owner.Open(owner.PartByID(r.ID))
			parts[r.Target] = root != nil && root.Name == "Gemini"
		}
	}
	return parts
}

// forgetModel takes the model's sources and tables out of the workbook's own part.
func forgetModel(t *carry.Target) {
	t.Book.Names = slices.DeleteFunc(slices.Clone(t.Book.Names), isSourceName)
	for i := range t.Book.Carried {
		c := &t.Book.Carried[i]
		if carry.ElementName(c) != "extLst" {
			continue
		}
		if list := t.Workbook.Open(c); list != nil {
			list.Remove(func(ext *markup.Element) bool { return ext.Child("dataModel") != nil })
			t.Workbook.Save(c, list)
		}
	}
}

// detachTables leaves their cells to the tables that some connections filled.
func detachTables(b *book.Book, connections []*markup.Element) {
	for _, sheet := range b.Sheets {
		sheet.Tables = slices.Clone(sheet.Tables)
		for i := range sheet.Tables {
			table := &sheet.Tables[i]
			id := markup.Restore(table.Extra, "table").Get("connectionId")
			if id != "" && slices.ContainsFunc(connections, func(e *markup.Element) bool { return e.Get("id") == id }) {
				table.Columns = slices.Clone(table.Columns)
				rules.Detach(table)
			}
		}
	}
}
