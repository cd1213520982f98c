package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
)

const (
	metadataElement = "metadata"
	metadataOrder   = "metadataTypes metadataStrings mdxMetadata futureMetadata cellMetadata valueMetadata extLst"
	// The types of metadata: that a formula is a dynamic array, and that a value is richer than its cell says.
	dynamicType   = "XLDAPR"
	richValueType = "XLRICHVALUE"
)

// metadata says what each vm attribute means, from 1.
type metadata []richValue

// richValue is an error that is newer than the file format, or something that is only carried, such as a picture in a cell.
type richValue struct {
	code    value.Error
	carried bool
}

func (m metadata) at(vm int) richValue {
	return itemAt(m, vm-1)
}

func itemAt[T any](list []T, index int) (item T) {
	if uint(index) < uint(len(list)) {
		item = list[index]
	}
	return item
}

func (r *reader) readMetadata(related *ooxml.Relationships) {
	root := r.Tree(related.Target("sheetMetadata"))
	peek := func(kind string) []*markup.Element {
		part, _ := markup.ReadPart(r.Package, related.Target(kind)) // without it, a value is only carried
		return part.List()
	}
	types, values, structures := root.Child("metadataTypes").List(), peek("rdRichValue"), peek("rdRichValueStructure")
	var blocks []*markup.Element
	for future := range root.All("futureMetadata") {
		if future.Get("name") == richValueType {
			blocks = future.Children
		}
	}
	for _, block := range root.Child("valueMetadata").List() {
		record, meaning := block.Child("rc"), richValue{}
		if itemAt(types, markup.Int(record.Get("t"))-1).Get("name") == richValueType {
			rich := itemAt(values, markup.Int(itemAt(blocks, markup.Int(record.Get("v"))).Find("rvb").Get("i")))
			meaning = readRichValue(rich, itemAt(structures, markup.Int(rich.Get("s"))))
		}
		r.metadata = append(r.metadata, meaning)
	}
	if slices.ContainsFunc(r.metadata, func(v richValue) bool { return v.carried }) {
		r.Element(metadataElement, root)
		return
	}
	for _, link := range related.List {
		if carry.IsRichData(link.Kind()) {
			r.Discard(link.Target)
		}
	}
}

func readRichValue(rich, structure *markup.Element) richValue {
	if structure.Get("t") != "_error" {
		return richValue{carried: true}
	}
	key := slices.IndexFunc(structure.Children, func(key *markup.Element) bool { return key.Get("n") == "errorType" })
	// The types count from 0 where ERROR.TYPE counts from 1.
	if code := markup.Int(itemAt(slices.Collect(rich.All("v")), key).Content()) + 1; code > int(value.ErrNA) && code <= int(value.ErrCalc) {
		return richValue{code: value.Error(code)}
	}
	return richValue{}
}

// metadataWriter builds the metadata part, or adds to the one that is carried.
type metadataWriter struct {
	root *markup.Element // nil until a cell needs it
	// carriedValues counts the vm attributes that the carried part explains.
	carriedValues        int
	hasArrays, hasErrors bool
}

// richErrors are the newer errors that a file can tell from #VALUE!. Their vm attributes count from 1.
var richErrors = [...]value.Error{value.ErrSpill, value.ErrCalc}

func (w *writer) openMetadata() {
	w.metadata.root = w.Workbook.Stored(metadataElement)
	w.metadata.carriedValues = len(w.metadata.root.Child("valueMetadata").List())
}

// valueIndex returns the vm attribute for an error in a cell with that mark, or 0.
func (m *metadataWriter) valueIndex(code value.Error, mark int) int {
	if m.carriedValues == 0 {
		index := slices.Index(richErrors[:], code) + 1
		m.hasErrors = m.hasErrors || index > 0
		return index
	}
	if code == value.ErrValue && mark > 0 && mark <= m.carriedValues {
		return mark
	}
	return 0
}

// describe replaces all that the part says of one type, given its block for each cm or vm attribute.
func (m *metadataWriter) describe(kind, list, extension string, blocks ...*markup.Element) {
	m.root = cmp.Or(m.root, markup.New(metadataElement))
	types, isKind := m.root.Ensure("metadataTypes"), func(e *markup.Element) bool { return e.Get("name") == kind }
	if !slices.ContainsFunc(types.Children, isKind) {
		e := markup.New("metadataType", "name", kind, "minSupportedVersion", "120000", "cellMeta", markup.Flag(kind == dynamicType))
		for flag := range strings.FieldsSeq("copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign coerce") {
			e.Set(flag, "1")
		}
		types.Add(e).Counted()
	}
	future, records := markup.New("futureMetadata", "name", kind), markup.New(list)
	for i, block := range blocks {
		future.Add(markup.New("bk").Add(markup.New("extLst").Add(markup.New("ext", "uri", extension).Add(block))))
		records.Add(markup.New("bk").Add(markup.New("rc", "t", strconv.Itoa(slices.IndexFunc(types.Children, isKind)+1), "v", strconv.Itoa(i))))
	}
	m.root.Remove(func(e *markup.Element) bool { return isKind(e) || e.Name == list })
	m.root.Declare(blocks[0].Prefix).Add(future.Counted(), records.Counted()).Order(metadataOrder)
}

func (w *writer) writeMetadata(related *ooxml.Relationships) {
	m := &w.metadata
	if m.hasArrays {
		m.describe(dynamicType, "cellMetadata", "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}", markup.New("xda:dynamicArrayProperties", "fDynamic", "1", "fCollapsed", "0"))
	}
	if m.hasErrors {
		m.describe(richValueType, "valueMetadata", "{3e2802c4-a4d2-4d8b-9148-e3be6c30e623}", w.writeRichErrors(related)...)
	}
	if m.root != nil {
		related.Add("sheetMetadata", w.AddTree("xl/metadata.xml", carry.ContentType("sheetMetadata"), m.root))
	}
}

// writeRichErrors adds the parts that define richErrors, and returns a block of metadata for each.
func (w *writer) writeRichErrors(related *ooxml.Relationships) (blocks []*markup.Element) {
	values := markup.New("rvData")
	for i, code := range richErrors {
		values.Add(markup.New("rv", "s", "0").Add(markup.New("v").WithText(strconv.Itoa(int(code)-1)), markup.New("v").WithText("0")))
		blocks = append(blocks, markup.New("xlrd:rvb", "i", strconv.Itoa(i)))
	}
	structure := markup.New("s", "t", "_error").Add(markup.New("k", "n", "errorType", "t", "i"), markup.New("k", "n", "subType", "t", "i"))
	add := func(kind string, root *markup.Element) {
		root.Walk(func(e *markup.Element) { e.Space = blocks[0].Space })
		name := strings.ToLower(kind)
		part := w.AddTree("xl/richData/"+name+".xml", "application/vnd.ms-excel."+name+"+xml", root.Counted())
		related.Add("http://schemas.microsoft.com/office/2017/06/relationships/"+kind, part)
	}
	add("rdRichValue", values)
	add("rdRichValueStructure", markup.New("rvStructures").Add(structure))
	return blocks
}
