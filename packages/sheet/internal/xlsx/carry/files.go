package carry

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/formula"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

// otherFiles numbers the workbooks that formulas name. A file spells each as its position in a list, from 1.
type otherFiles struct {
	imported int
	added    []otherFile
	numbers  map[string]int // positions in added
}

type otherFile struct {
	path   string
	sheets []string
}

// Linked returns a formula with a number for each file that someone typed by name.
func (t *Target) Linked(f *formula.Formula) *formula.Formula {
	isTyped := func(ref formula.Ref) bool {
		if ref.Book == "" {
			return false
		}
		number, err := strconv.Atoi(ref.Book)
		return err != nil || number > t.files.imported
	}
	if !slices.ContainsFunc(f.Refs, isTyped) {
		return f
	}
	refs := slices.Clone(f.Refs)
	for i, ref := range refs {
		if isTyped(ref) {
			refs[i].Book = strconv.Itoa(t.files.number(ref))
		}
	}
	return f.WithRefs(refs)
}

func (o *otherFiles) number(ref formula.Ref) int {
	index, found := o.numbers[ref.Book]
	if !found {
		if o.numbers == nil {
			o.numbers = map[string]int{}
		}
		index = len(o.added)
		o.numbers[ref.Book], o.added = index, append(o.added, otherFile{path: ref.Book})
	}
	file := &o.added[index]
	for _, sheet := range [...]string{ref.Sheet, ref.LastSheet} {
		if sheet != "" && !slices.Contains(file.sheets, sheet) {
			file.sheets = append(file.sheets, sheet)
		}
	}
	return o.imported + index + 1
}

// ExternalReferences returns the workbook's list of other files, or nil. All formulas must have been spelled.
func (t *Target) ExternalReferences(related *ooxml.Relationships) *markup.Element {
	list := markup.New("externalReferences")
	for _, reference := range t.Workbook.Stored("externalReferences").List() {
		// A lost link still takes its place, or later ones would get other numbers.
		if lacks(related, reference) {
			reference = t.linkTo(otherFile{path: "missing.xlsx"}, related)
		}
		list.Add(reference)
	}
	for _, file := range t.files.added {
		list.Add(t.linkTo(file, related))
	}
	return list.OrNil()
}

func (t *Target) linkTo(file otherFile, workbook *ooxml.Relationships) *markup.Element {
	var related ooxml.Relationships
	if strings.HasPrefix(file.path[1:], `:\`) || strings.HasPrefix(file.path, `\\`) {
		file.path = "file:///" + file.path
	}
	sheets := markup.New("sheetNames")
	for _, sheet := range file.sheets {
		sheets.Add(markup.New("sheetName", "val", markup.Encode(sheet)))
	}
	link := markup.New("externalBook", "r:id", related.AddExternal("externalLinkPath", file.path)).Add(sheets.OrNil())
	part := t.AddTree("xl/externalLinks/externalLink1.xml", ContentType("externalLink"), markup.New("externalLink").Add(link))
	t.Relate(part, related.List)
	return markup.New("externalReference", "r:id", workbook.Add("externalLink", part))
}
