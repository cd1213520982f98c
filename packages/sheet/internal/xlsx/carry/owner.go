package carry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/filesyntax"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// Owner writes what one sheet, or the workbook itself, carries.
type Owner struct {
	*Target
	// Sheet is nil for the workbook.
	Sheet  *book.Sheet
	Syntax *filesyntax.Writer

	carried map[entry][]*book.Carried
	written map[string]string // new names by old, or "" for a part that is left out
	caches  map[string]bool   // the relationships to the caches of pivot tables
}

type entry struct{ kind, name string }

// Owner returns the Owner for a sheet.
func (t *Target) Owner(sheet *book.Sheet) *Owner {
	o := &Owner{Target: t, Sheet: sheet, Syntax: filesyntax.NewWriter(t.Book, sheet), carried: map[entry][]*book.Carried{}, written: map[string]string{}}
	list := t.Book.Carried
	if sheet != nil {
		list = sheet.Carried
	}
	for i := range list {
		key := entry{list[i].Kind, list[i].Name}
		o.carried[key] = append(o.carried[key], &list[i])
	}
	return o
}

// Spell returns a formula that calculates with arrays as the text of an element, or "" for nil.
func (o *Owner) Spell(f *formula.Formula, at address.Cell) string {
	if f == nil {
		return ""
	}
	return markup.Encode(string(o.Syntax.Append(nil, o.Linked(f), at)))
}

// Fit spells the start of a text as an attribute, with a note at where if Excel's limit cuts it short.
func (t *Target) Fit(text string, limit int, where, what string) string {
	short := markup.Shorten(text, limit)
	if short != text {
		t.Drop(where, "the end of "+what+", which is longer than Excel allows")
	}
	return markup.EncodeAttribute(short)
}

// Carried returns the entries of one kind and name.
func (o *Owner) Carried(kind, name string) []*book.Carried { return o.carried[entry{kind, name}] }

// Stored returns the first element with that name as it was imported, or nil.
func (o *Owner) Stored(name string) *markup.Element {
	for _, carried := range o.Carried(kindElement, name) {
		return o.parse(name, carried.XML)
	}
	return nil
}

// Elements returns the elements with that name as they should be now. Related has what they may refer to.
func (o *Owner) Elements(name string, related *ooxml.Relationships) (elements []*markup.Element) {
	for _, carried := range o.Carried(kindElement, name) {
		if e := o.parse(name, carried.XML); e != nil && rewrite(e, &substituter{o, carried.Links}) && resolves(e, related) && !e.IsEmpty() {
			elements = append(elements, e)
		}
	}
	return elements
}

// Element returns the first of Elements, or else an empty element with that name.
func (o *Owner) Element(name string, related *ooxml.Relationships) *markup.Element {
	if elements := o.Elements(name, related); len(elements) > 0 {
		return elements[0]
	}
	return markup.New(name)
}

// resolves removes what names a missing relationship, and reports whether e is left.
func resolves(e *markup.Element, related *ooxml.Relationships) bool {
	if lacks(related, e) && (e.Name != "pageSetup" || lacks(related, e.Set("r:id", ""))) {
		return false
	}
	return prune(e, func(child *markup.Element) bool { return resolves(child, related) })
}

func (o *Owner) parse(name, xml string) *markup.Element {
	e, err := markup.Parse("the carried "+name, xml)
	if o.Fail(err); err != nil {
		return nil
	}
	return e
}

// Tree reads the carried part that the first relationship of a kind leads to, or returns nil.
func (o *Owner) Tree(kind string) *markup.Element {
	if part := o.Part(kind); part != nil {
		return o.Open(part) // a damaged one is only carried
	}
	return nil
}

// Part returns the carried part that the first relationship of a kind leads to, or nil.
func (o *Owner) Part(kind string) *book.Carried {
	return o.partWhere(func(r ooxml.Relationship) bool { return r.Kind() == kind })
}

// PartByID is Part for the relationship with an id.
func (o *Owner) PartByID(id string) *book.Carried {
	return o.partWhere(func(r ooxml.Relationship) bool { return r.ID == id })
}

func (o *Owner) partWhere(test func(ooxml.Relationship) bool) *book.Carried {
	for _, carried := range o.Carried(kindRelationship, Self) {
		if r := Relationship(carried); test(r) {
			for _, part := range o.Carried(kindPart, r.Target) {
				return part
			}
		}
	}
	return nil
}

// BlobTree reads the XML in a blob.
func (o *Owner) BlobTree(carried *book.Carried) *markup.Element {
	return o.parse(cmp.Or(carried.Name, carried.Kind), string(o.blob(carried)))
}

func (o *Owner) blob(carried *book.Carried) []byte {
	content, found := o.Blobs[carried.Blob]
	if !found {
		o.Fail(abi.Refuse(abi.Invalid, "the content of %.200q is missing from the document", carried.Name))
	}
	return content
}

// Follow writes all that a source's relationships lead to, and returns them for the source's new part.
func (o *Owner) Follow(source string) *ooxml.Relationships {
	related := &ooxml.Relationships{}
	for _, carried := range o.Carried(kindRelationship, source) {
		r := Relationship(carried)
		switch {
		case isPlace(r.Target):
			r.Target = "#" + markup.Decode((&substituter{o, carried.Links}).formula(markup.Encode(r.Target[1:])))
		case r.External:
		case o.WithoutSlicers && IsSlicer(r.Type), source == Self && o.isUnusedCache(r):
			continue
		default:
			r.Target = o.write(r.Target)
		}
		if r.Target != "" && r.ID != "" {
			related.Put(r)
		}
	}
	return related
}

// IsSlicer reports whether a relationship's type is that of slicers, timelines or their caches.
func IsSlicer(relationshipType string) bool {
	return markup.OneOf(ooxml.Relationship{Type: relationshipType}.Kind(), "slicer slicerCache timeline timelineCache") != ""
}

// isUnusedCache recognises the data of pivot tables that were all deleted. The sheets must have been written.
func (o *Owner) isUnusedCache(r ooxml.Relationship) bool {
	if o.Sheet != nil || r.Kind() != "pivotCacheDefinition" || o.written[r.Target] != "" {
		return false
	}
	if o.caches == nil {
		o.caches = map[string]bool{}
		for _, cache := range o.Stored("pivotCaches").List() {
			o.caches[cache.Get("r:id")] = true
		}
	}
	return o.caches[r.ID]
}

// write adds a carried part once, and returns its new name, or "" if it is left out.
func (o *Owner) write(old string) string {
	name, done := o.written[old]
	parts := o.Carried(kindPart, old)
	switch {
	case done || len(parts) == 0 && o.Sheet == nil:
		return name
	case len(parts) == 0:
		return o.Workbook.write(old)
	}
	part, contentType := parts[0], parts[0].Attributes.Get("type")
	// Pictures are the one kind of part that Excel lets sheets share.
	if key := old + " " + part.Blob; strings.HasPrefix(contentType, "image/") && len(o.Carried(kindRelationship, old)) == 0 {
		if o.leaves[key] == "" {
			o.leaves[key] = o.AddPart(old, contentType, o.blob(part))
		}
		return o.leaves[key]
	}
	o.written[old] = ""
	content := o.blob(part)
	var root *markup.Element
	if holdsReferences(contentType) {
		if root = o.BlobTree(part); root == nil {
			return ""
		}
		if !rewrite(root, &substituter{o, part.Links}) && root.Name != "wsDr" {
			o.Drop(Where(o.Sheet), "a pivot table or map whose cells were all deleted")
			return ""
		}
	}
	name = o.Name(old)
	o.written[old] = name
	related := o.Follow(old)
	if root != nil {
		o.bringUpToDate(root, related)
		content = root.Part()
	}
	o.Add(name, contentType, content)
	o.Relate(name, related.List)
	return name
}

func (o *Owner) keepsSlicers() bool {
	isSlicer := func(c *book.Carried) bool { return IsSlicer(Relationship(c).Type) }
	hasAny := slices.ContainsFunc(o.Carried(kindRelationship, Self), isSlicer)
	if !hasAny {
		o.Drop(Where(o.Sheet), "the slicers and timelines of a sheet's copy; those of the original are kept")
	}
	return hasAny && !o.WithoutSlicers
}

func (o *Owner) bringUpToDate(root *markup.Element, related *ooxml.Relationships) {
	renewCopies(root, o.points)
	switch root.Name {
	case "chartSpace":
		if !o.hasPivot(root.Child("pivotSource").Child("name").Content()) {
			root.Cut("pivotSource") // it becomes an ordinary chart, as in Excel
		}
		root.Walk(dropEmptyCaches)
	case "wsDr":
		root.Remove(func(drawing *markup.Element) (gone bool) {
			drawing.Walk(func(e *markup.Element) {
				gone = gone || lacks(related, e) || (e.Name == "slicer" || e.Name == "timeslicer") && !o.keepsSlicers()
			})
			return gone
		})
	}
}
