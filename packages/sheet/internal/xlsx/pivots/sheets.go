package pivots

import (
	"slices"
	"strconv"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// OwnCaches returns the caches that both serve a sheet's pivot tables and read its cells.
// A copy of the sheet carries them itself, so that their links follow the copy.
func OwnCaches(b *book.Book, sheet *book.Sheet) (caches []book.Carried) {
	c, tables := calc.NewContext(b, abi.Moment{}), tablesOn(sheet)
	for _, cache := range b.Carried {
		isShared := isCache(&cache) && tables[cache.Name] != nil && partIndex(sheet.Carried, cache.Name) < 0
		if isShared && !isForeign(c, &cache) && locate(c, &cache, 0).sheet == sheet {
			caches = append(caches, cache)
		}
	}
	return caches
}

// DropLostCopies removes the caches that were stored with their data and have lost their source, with their tables.
// It calls prepare before it changes anything.
func DropLostCopies(b *book.Book, prepare func()) {
	c := calc.NewContext(b, abi.Moment{})
	var lost []string
	for _, cache := range b.Carried {
		if isCache(&cache) && carry.Checked(&cache) == "" && !isForeign(c, &cache) && !isResolved(c, &cache) {
			lost = append(lost, cache.Name)
		}
	}
	if len(lost) > 0 {
		prepare()
		remove(b, lost)
	}
}

// DropConnected removes the caches that read from some connections, with their tables.
// It reports whether there were any.
func DropConnected(t *carry.Target, connections []*markup.Element) bool {
	var lost []string
	tables := tablesOf(t.Book)
	for _, cache := range t.Book.Carried {
		if !isCache(&cache) {
			continue
		}
		source := t.Workbook.Open(&cache).Child("cacheSource")
		isRead := func(connection *markup.Element) bool {
			named := source.Find("sourceConnection")
			isNamed := named != nil && named.Get("name") == connection.Get("name")
			return isNamed || source.Get("connectionId") == connection.Get("id")
		}
		if source.Get("type") == "external" && slices.ContainsFunc(connections, isRead) {
			lost = append(lost, cache.Name)
			for _, each := range tables[cache.Name] {
				t.Drop(carry.Where(each.sheet), "a pivot table of the data model; its cells are kept")
			}
		}
	}
	// A pivot chart without cells has its table in the workbook's own list.
	gone := slices.Clone(lost)
	for _, c := range t.Book.Carried {
		if c.Name != carry.Self && slices.Contains(lost, carry.Relationship(&c).Target) {
			gone = append(gone, c.Name)
		}
	}
	remove(t.Book, gone)
	return len(lost) > 0
}

// hoist gives the workbook the caches that sheets carry, since a file lists them all there.
func hoist(t *carry.Target) {
	b, list := t.Book, markup.New("pivotCaches")
	if stored := t.Workbook.Stored(list.Name); stored != nil {
		list = stored
	}
	listed, id := len(list.Children), 0
	for _, cache := range list.Children {
		id = max(id, markup.Int(cache.Get("cacheId")))
	}
	for _, sheet := range b.Sheets {
		tables := tablesOn(sheet)
		for _, cache := range slices.Clone(sheet.Carried) {
			if !isCache(&cache) {
				continue
			}
			id++
			old, number := cache.Name, strconv.Itoa(id)
			cache.Name = "xl/pivotCache/pivotCacheDefinitionCopy" + number + ".xml"
			link := ooxml.Relationship{
				ID: "cache" + number, Type: markup.Relationships + "/" + cacheKind, Target: cache.Name,
			}
			change(t, table{sheet, &cache}, func(root *markup.Element) {
				root.Walk(func(e *markup.Element) { e.Take("pivotCacheId") }) // slicers know the original by it
			})
			b.Carried = append(b.Carried, cache, carry.NewRelationship(carry.Self, link))
			list.Add(markup.New("pivotCache", "cacheId", number, "r:id", link.ID))
			for _, each := range tables[old] {
				change(t, each, func(root *markup.Element) { root.Set("cacheId", number) })
			}
			retarget(sheet.Carried, old, cache.Name)
		}
	}
	if len(list.Children) > listed {
		carry.Remove(b, func(_ *book.Sheet, c *book.Carried) bool { return carry.ElementName(c) == list.Name })
		b.Carried = append(b.Carried, carry.NewElement(list))
	}
}

func retarget(list []book.Carried, old, name string) {
	for i := range list {
		if r := carry.Relationship(&list[i]); r.Target == old {
			r.Target = name
			list[i] = carry.NewRelationship(list[i].Name, r)
		}
	}
}

func change(t *carry.Target, each table, apply func(root *markup.Element)) {
	owner := t.Owner(each.sheet)
	if root := owner.Open(each.part); root != nil {
		apply(root)
		owner.Save(each.part, root)
	}
}
