package carry

import (
	"cmp"
	"errors"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// maxCarried bounds the parts, relationships, elements and links of a workbook. Sheets may share parts, so the file's size does not.
const maxCarried = 1 << 20

// Collector gathers what one sheet, or the workbook itself, carries.
type Collector struct {
	*Source
	*ooxml.Collector
	list *[]book.Carried
	// workbook has the parts that sheets share, such as pivot caches. It is nil for the workbook itself.
	workbook *Collector
}

// Collector returns the workbook's own Collector.
func (s *Source) Collector() *Collector {
	c := &Collector{Source: s, list: &s.Book.Carried}
	c.Collector = ooxml.NewCollector(s.Source, c, nil)
	return c
}

// For returns a sheet's Collector. The workbook's own should have followed its relationships.
func (c *Collector) For(sheet *book.Sheet) *Collector {
	inner := &Collector{Source: c.Source, list: &sheet.Carried, workbook: c}
	inner.Collector = ooxml.NewCollector(c.Source.Source, inner, c.Collector)
	return inner
}

// Workbook returns the workbook's own Collector.
func (c *Collector) Workbook() *Collector { return cmp.Or(c.workbook, c) }

// Add carries something of the caller's own kind.
func (c *Collector) Add(carried book.Carried) {
	if c.carried += 1 + len(carried.Links); c.carried > maxCarried {
		c.Fail(abi.Refuse(abi.TooLarge, "the file has more than the limit of %d objects and references beside its cells", maxCarried))
	}
	*c.list = append(*c.list, carried)
}

// Element carries an element under a name, unless it is empty.
func (c *Collector) Element(name string, e *markup.Element) {
	if !e.IsEmpty() {
		links := c.links(e, name)
		c.Add(book.Carried{Kind: kindElement, Name: strings.Clone(name), XML: e.String(), Links: links})
	}
}

// isPlace recognises a target that names cells and no part.
func isPlace(target string) bool { return strings.HasPrefix(target, "#") }

// KeepRelationship carries a relationship that leads somewhere.
func (c *Collector) KeepRelationship(source string, r ooxml.Relationship, broken bool) {
	if broken && !isPlace(r.Target) {
		return
	}
	place := recorder{source: c.Source, where: source}
	if isPlace(r.Target) && len(r.Target) > 1 {
		r.Target = "#" + place.formula(r.Target[1:])
	}
	carried := NewRelationship(source, r)
	carried.Links = place.links
	c.Add(carried)
}

// KeepPart carries a part that was not claimed. One that cannot be read is dropped with a note.
func (c *Collector) KeepPart(name string) (source string) {
	if isPlace(name) || c.Claimed(name) {
		return ""
	}
	if c.stored[name].Blob == "" {
		part, err := c.store(name)
		if err != nil {
			c.Claim(name)
			c.Drop(name, err.Error())
			return ""
		}
		c.stored[name] = part
	}
	c.Add(c.stored[name])
	return name
}

func (s *Source) store(name string) (book.Carried, error) {
	if !s.Has(name) {
		return book.Carried{}, errors.New("a part that the file refers to but does not hold")
	}
	contentType := s.ContentType(name)
	content, root, err := s.content(name, contentType)
	if err != nil {
		return book.Carried{}, err
	}
	part := NewPart(name, contentType, "")
	if holdsReferences(contentType) {
		part.Links = s.links(root, name)
		content = root.Part()
	}
	isBare := IsPhoto(&part) && len(ooxml.WithoutMetadata(content)) == len(content)
	if isBare || IsDrawn(&part) && !holdsHidden(root) {
		SetChecked(&part, Imported)
	}
	part.Blob, err = s.Store(name, content)
	return part, err
}

// content returns a part's bytes, and its tree if it may hold references. Only a part that must change is written anew.
func (s *Source) content(name, contentType string) ([]byte, *markup.Element, error) {
	isStrict, listsSheets := s.Strict && strings.HasSuffix(contentType, "+xml"), strings.HasSuffix(contentType, "extended-properties+xml")
	content, err := s.Read(name)
	if err != nil || !isStrict && !listsSheets && !holdsReferences(contentType) {
		return content, nil, err
	}
	root, err := markup.ReadPart(s.Package, name)
	if err != nil {
		return nil, nil, err
	}
	if isStrict {
		root.Walk(func(e *markup.Element) { e.Set("uri", markup.Transitional(e.Get("uri"))) })
	}
	if listsSheets {
		root.Cut("HeadingPairs")
		root.Cut("TitlesOfParts")
	}
	if isStrict || listsSheets || len(content) > 0 && content[0] > 0xEF { // the last is UTF-16
		content = root.Part()
	}
	return content, root, nil
}

// LeavesOut claims the target of a relationship that is never kept, and lists it unless Excel rebuilds it.
func (c *Collector) LeavesOut(_ string, r ooxml.Relationship) bool {
	if r.External || isPlace(r.Target) {
		return false
	}
	what := ""
	switch r.Kind() {
	case "calcChain", "volatileDependencies":
	case "vbaProject":
		what = "the macros (VBA)"
	case "origin":
		what = "the digital signatures, which hold only for the original file"
	case "extensibility", "userCustomization", "attachedToolbars":
		what = "the workbook's own ribbon or toolbars"
	case "revisionHeaders", "usernames":
		what = "the change history of a shared workbook"
	case "thumbnail":
		what = "the file's preview picture"
	default:
		return false
	}
	c.Discard(r.Target)
	if what != "" && c.Has(r.Target) {
		c.Drop(r.Target, what)
	}
	return true
}

// Discard claims a part and all that it leads to, unless they are carried already.
func (s *Source) Discard(part string) {
	if s.stored[part].Blob != "" || !s.Claim(part) {
		return
	}
	for _, r := range s.Related(part).List {
		if !r.External && r.Kind() != "image" {
			s.Discard(r.Target)
		}
	}
}
