package docx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/bound"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// exporter holds what the parts of one file share.
type exporter struct {
	doc      *model.Document
	blobs    guest.Blobs
	library  *props.Library
	mentions mentions
	data     bound.Data
	file     ooxml.Builder

	pictures map[string]string
	bySource map[string][]ooxml.Relationship
	usedIDs  map[string]bool   // of all carried relationships
	names    map[string]string // for the id of each story, its number or its part
	kinds    map[string]string // of the relationships that lead to carried parts
	written  [][]byte          // the parts so far
	deleted  map[string]bool   // the keys of the stored values whose fields are gone
	// complexScripts says that some text so far is in a complex script.
	complexScripts bool
}

// writer writes one part.
type writer struct {
	*exporter
	ooxml.XMLWriter
	relationships []ooxml.Relationship
	related       map[ooxml.Relationship]string
	inComments    bool
}

// Export writes the document as a .docx file, strict if it came from one.
func Export(d *model.Document, blobs guest.Blobs, report *conversion.Report) ([]byte, error) {
	if err := blobs.Require(model.Blobs(d.Root)); err != nil {
		return nil, err
	}
	d, err := prepared(d, report)
	if err != nil {
		return nil, err
	}
	ex := &exporter{
		doc: d, blobs: blobs, library: props.NewLibrary(d), pictures: map[string]string{},
		bySource: map[string][]ooxml.Relationship{}, usedIDs: map[string]bool{}, names: map[string]string{}, kinds: map[string]string{},
	}
	ex.deleted = deletedValues(d)
	ex.mentions = newMentions(d, ex.library.Codec)
	if ex.data, err = bound.Update(d, ex.library.Codec, blobs); err != nil {
		return nil, err
	}
	parts, extras := ex.sortPackage(report)
	stories := ex.nameStories()
	name := ex.freeName("word/document", ".xml")
	w := ex.begin("w:document")
	w.Buffer = slices.Grow(w.Buffer, estimate(d.Body))
	if d.Strict {
		w.Attribute("w:conformance", "strict")
	}
	for _, extra := range extras {
		w.Raw(extra.Attrs.Text(model.XML))
	}
	w.Start("w:body")
	w.blocks(d.Body.Content, false)
	for _, section := range d.Final.Content {
		w.Raw(w.section(section))
	}
	w.End("w:body").End("w:document")
	w.writeStories(stories)
	w.writeDefinitions()
	w.finish(name, "document.main", documentSource, append(extras, d.Body, d.Final)...)
	for _, part := range parts {
		name := part.Attrs.Text(model.Name)
		ex.file.Add(name, part.Attrs.Text(model.MediaType), ex.partContent(part))
		ex.file.Relate(name, ex.bySource[packageSource+name])
	}
	root := writer{exporter: ex}
	root.relate("officeDocument", name, false)
	ex.file.Relate("", append(root.relationships, ex.bySource[packageSource]...))
	return ex.file.Bytes()
}

// estimate guesses the length of a tree's XML, so that its buffer seldom grows.
func estimate(root *model.Node) (size int) {
	for node := range root.All() {
		size += len(node.Text) + 64 + 48*(len(node.Attrs)+len(node.Marks))
	}
	return size
}

// sortPackage files the relationships that are still in use by their source, and returns the parts and the document's extras.
func (ex *exporter) sortPackage(report *conversion.Report) (parts, extras []*model.Node) {
	unused := map[*model.Node]bool{}
	for _, node := range Unused(ex.doc) {
		unused[node] = true
	}
	for _, node := range ex.doc.Package.Content {
		switch attrs := node.Attrs; {
		case KindOf(node) == "thumbnail":
			report.Note(abi.NoteDropped, "The thumbnail was left out, because it shows the first page as it once was")
		case unused[node] || bound.IsRecord(node) || model.FieldValues.In(node) || model.AnnotatedPictures.In(node):
		case node.Type == model.PartExtra:
			extras = append(extras, node)
		case node.Type == model.Part:
			parts = append(parts, node)
			ex.file.Reserve(attrs.Text(model.Name))
		case node.Type == model.Relationship:
			related := ooxml.Relationship{ID: attrs.Text(model.Name), Type: attrs.Text(model.URI), Target: attrs.Text(model.Target), External: attrs.Bool(model.External)}
			ex.bySource[attrs.Text(model.Source)], ex.usedIDs[related.ID] = append(ex.bySource[attrs.Text(model.Source)], related), true
			ex.kinds[related.Target] = related.Kind()
		}
	}
	return parts, extras
}

func (ex *exporter) freeName(stem, extension string) string {
	for !ex.file.Reserve(stem + extension) {
		stem += "_"
	}
	return stem + extension
}

// begin starts a part whose root declares all the document's namespaces.
func (ex *exporter) begin(root string) *writer {
	w := &writer{exporter: ex}
	w.Raw(ooxml.Declaration).Start(root)
	for _, binding := range ex.doc.Bindings() {
		w.Bind(binding)
	}
	ignorable := "w14 craft"
	for _, node := range ex.doc.Package.Content {
		if node.Type == model.Namespace && node.Attrs.Bool(model.Ignorable) {
			ignorable += " " + node.Attrs.Text(model.Prefix)
		}
	}
	w.Attribute("mc:Ignorable", ignorable)
	return w
}

// relate returns the id of a relationship from this part, which it adds if need be.
func (w *writer) relate(kind, target string, external bool) string {
	related := ooxml.Relationship{Type: ooxml.OfficeRelationships.URI(w.doc.Strict) + "/" + kind, Target: target, External: external}
	if kind == "commentsExtended" {
		related.Type = "http://schemas.microsoft.com/office/2011/relationships/" + kind
	}
	if w.related == nil {
		w.related = map[ooxml.Relationship]string{}
	}
	id := w.related[related]
	if id == "" {
		for id = "rId" + strconv.Itoa(len(w.related)+1); w.usedIDs[id]; {
			id += "0000"
		}
		w.related[related], related.ID = id, id
		w.relationships = append(w.relationships, related)
	}
	return id
}

// finish adds the part to the file, with the carried relationships of its source and of the nodes that it holds.
func (w *writer) finish(name, kind, source string, nodes ...*model.Node) {
	var mentioned map[string]bool
	if len(w.bySource[""]) > 0 {
		mentioned = w.mentions.ids(nodes...)
	}
	present := map[string]bool{}
	for _, related := range w.bySource[""] {
		if mentioned[related.ID] {
			w.relationships, present[related.ID] = append(w.relationships, related), true
		}
	}
	for _, related := range w.bySource[source] {
		for present[related.ID] {
			related.ID += "_"
		}
		w.relationships = append(w.relationships, related)
	}
	w.file.Add(name, "application/vnd.openxmlformats-officedocument.wordprocessingml."+kind+"+xml", w.Buffer)
	w.file.Relate(name, w.relationships)
	w.written = append(w.written, w.Buffer)
}

// adopt adds a finished part that the document relates to by this kind.
func (w *writer) adopt(part *writer, kind string, nodes ...*model.Node) {
	name := w.freeName("word/"+kind, ".xml")
	part.finish(name, kind, kind, nodes...)
	w.relate(kind, name, false)
}

// writeDefinitions comes last, because the text may have needed built-in styles.
func (w *writer) writeDefinitions() {
	styles := w.begin("w:styles")
	for _, node := range w.doc.Styles.Content {
		if node.Type == model.Defaults {
			styles.Raw(w.library.Children(props.Defaults, w.styleAttrs(node), ""))
		}
	}
	for _, node := range slices.Concat(w.doc.Styles.Content, w.library.Styles) {
		if node.Type == model.StyleDefinition {
			styles.Raw(w.library.Element(props.Style, w.styleAttrs(node), ""))
		}
	}
	styles.End("w:styles")
	w.adopt(styles, "styles")
	if lists := slices.Clone(w.doc.Lists.Content); len(lists) > 0 {
		numbering := w.begin("w:numbering")
		slices.SortStableFunc(lists, func(a, b *model.Node) int { return props.ListRank(a) - props.ListRank(b) })
		numbering.Raw(w.listParts(lists)).End("w:numbering")
		w.adopt(numbering, "numbering", lists...)
	}
	if !w.hasSettings() {
		w.adopt(&writer{exporter: w.exporter, XMLWriter: ooxml.XMLWriter{Buffer: defaultSettings(w.doc.Strict)}}, "settings")
	}
}

func (w *writer) listParts(nodes []*model.Node) string {
	var xml strings.Builder
	for _, node := range nodes {
		if node.Type == model.ListExtra {
			xml.WriteString(node.Attrs.Text(model.XML))
		} else {
			xml.WriteString(w.library.Element(props.Of(node.Type), node.Attrs, w.listParts(node.Content)))
		}
	}
	return xml.String()
}

// defaultSettings keeps Word from opening a new document in its compatibility mode.
func defaultSettings(strict bool) []byte {
	return []byte(ooxml.Declaration + `<w:settings xmlns:w="` + ooxml.Wordprocessing.URI(strict) + `"><w:compat>` +
		`<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>`)
}
