// Package docx reads and writes Word files. What the model does not interpret is carried as XML or as a blob.
package docx

import (
	"bytes"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
	"github.com/crafthost/crafthost/packages/word/internal/shown"
)

// importer holds what the parts of one file share.
type importer struct {
	file *ooxml.Source
	doc  *model.Document

	namespaces map[string]string
	codec      *props.Codec // for the namespaces so far, or nil

	carried   map[string]ooxml.Relationship // those that carried XML uses, by their id in the model
	partTexts map[string]string             // of charts, diagrams and embedded documents
	nodes     int
	nesting   int // how many .docx files this one lies in
	readers   []*reader
	stories   map[storyKey]*model.Node
	pointers  []pointer
	// commentsByParagraph knows each comment by the w14:paraId of its last paragraph.
	commentsByParagraph map[string]*model.Node
}

// Import reads a .docx file, and adds its pictures and other parts to blobs.
func Import(file []byte, blobs guest.Blobs, report *conversion.Report) (*model.Document, error) {
	return importNested(file, blobs, report, 0)
}

func importNested(file []byte, blobs guest.Blobs, report *conversion.Report, nesting int) (*model.Document, error) {
	opened, err := ooxml.Open(file)
	if err != nil {
		return nil, err
	}
	main, err := opened.Main()
	if err != nil {
		return nil, err
	}
	im := &importer{
		file: ooxml.NewSource(opened, blobs, report), doc: model.NewDocument(), nesting: nesting,
		partTexts: map[string]string{}, carried: map[string]ooxml.Relationship{},
		stories: map[storyKey]*model.Node{}, commentsByParagraph: map[string]*model.Node{},
	}
	document, err := im.read(main.Target, documentSource, (*reader).document)
	if err != nil {
		return nil, err
	}
	if err := im.readRelated(document); err != nil {
		return nil, err
	}
	im.connectStories()
	if err := im.carryPackage(); err != nil {
		return nil, err
	}
	if err := im.doc.Seal(); err != nil {
		return nil, err
	}
	shown.Refresh(im.doc)
	return im.doc, nil
}

type partReader struct {
	kind string
	read func(*reader)
}

// partReaders reads the parts that the model stands for, by the kind of their relationship.
func partReaders() []partReader {
	return []partReader{
		{"styles", (*reader).styles},
		{"numbering", (*reader).numbering},
		{"header", func(r *reader) { r.headerOrFooter(model.Header) }},
		{"footer", func(r *reader) { r.headerOrFooter(model.Footer) }},
		{"footnotes", func(r *reader) { r.notes(model.Footnote) }},
		{"endnotes", func(r *reader) { r.notes(model.Endnote) }},
		{"comments", (*reader).comments},
		{"commentsExtended", (*reader).commentThreads},
	}
}

func (im *importer) readRelated(document *reader) error {
	for _, part := range partReaders() {
		for _, related := range document.relationships.List {
			if related.Kind() != part.kind || related.External || !im.file.Has(related.Target) {
				continue
			}
			document.used[related.ID] = true
			if im.file.Claimed(related.Target) {
				continue
			}
			if _, err := im.read(related.Target, part.kind, part.read); err != nil {
				return err
			}
		}
	}
	for _, related := range document.relationships.List {
		if related.Kind() == "settings" && !related.External {
			// The export's own settings need no carrying.
			if content, err := im.file.Read(related.Target); err == nil && bytes.Equal(content, defaultSettings(im.doc.Strict)) {
				document.used[related.ID] = true
				im.file.Claim(related.Target)
			}
		}
	}
	for node := range im.doc.Body.Paragraphs() {
		node.Type, node.Attrs = im.doc.Classified(node.Attrs)
	}
	for node := range im.doc.Stories.Paragraphs() {
		node.Type, node.Attrs = im.doc.Classified(node.Attrs)
	}
	return nil
}

// reader reads one part.
type reader struct {
	*importer
	s             props.Source
	part          string
	source        string      // what the model calls the part, unless it is a header or footer
	story         *model.Node // the header or footer
	produced      []*model.Node
	relationships ooxml.Relationships
	used          map[string]bool

	rootBindings  int
	rootForeign   []ooxml.Binding
	preserveSpace bool
	knownRuns     map[string]model.Marks
	knownBlocks   map[string]model.Attrs
	nodeSlab      []model.Node
	inlines       []*model.Node // of the open paragraphs
	depth         int
	bodySection   *model.Node // the latest w:sectPr outside a paragraph
	flow
}

// flow tracks the paragraphs of one story, which take in the anchors that stand between blocks.
type flow struct {
	last       *model.Node
	lastParaID string
	waiting    []*model.Node
	// Where the open paragraph's nodes start in inlines, and how many wrappers are open in it.
	paragraphStart, wrappers int
}

func (im *importer) read(part, source string, content func(*reader)) (*reader, error) {
	scanner, err := im.file.Scan(part)
	if err != nil {
		return nil, err
	}
	r := &reader{
		importer: im, part: part, source: source, relationships: im.file.Related(part), used: map[string]bool{},
		knownRuns: map[string]model.Marks{}, knownBlocks: map[string]model.Attrs{},
		preserveSpace: scanner.AttributeIn(ooxml.XML, "space") == "preserve",
	}
	r.s = props.Source{Scanner: scanner, Foreign: r.foreign}
	if err := im.file.Err(); err != nil {
		return nil, err
	}
	if source != "commentsExtended" {
		r.adoptNamespaces()
	}
	if content(r); scanner.Err() != nil {
		return nil, scanner.Err()
	}
	r.shareRelationships()
	im.file.Claim(part)
	im.readers = append(im.readers, r)
	return r, nil
}

// adoptNamespaces makes the root's prefixes those of the document, where they are still free.
func (r *reader) adoptNamespaces() {
	bindings := r.s.Bindings()
	if r.namespaces == nil {
		r.doc.Strict = slices.ContainsFunc(bindings, func(b ooxml.Binding) bool { return b.URI == ooxml.Wordprocessing.URI(true) })
		r.namespaces = map[string]string{}
		for _, fixed := range model.FixedBindings(r.doc.Strict) {
			r.namespaces[fixed.Prefix] = fixed.URI
		}
	}
	for _, b := range bindings {
		if _, taken := r.namespaces[b.Prefix]; !taken && b.URI != "" && !strings.HasPrefix(b.Prefix, "xml") && len(r.namespaces) < model.MaxNamespaces {
			r.namespaces[b.Prefix], r.codec = b.URI, nil
			r.doc.Package.Holding(model.New(model.Namespace, model.Prefix.Text(b.Prefix), model.URI.Text(b.URI)))
		}
	}
	ignorable := strings.Fields(r.s.AttributeIn(ooxml.MarkupCompatibility, "Ignorable"))
	for _, node := range r.doc.Package.Content {
		if node.Type == model.Namespace && slices.Contains(ignorable, node.Attrs.Text(model.Prefix)) {
			node.Attrs = node.Attrs.With(model.Ignorable.Bool(true))
		}
	}
	r.rootForeign, r.rootBindings = r.foreign(), len(bindings)
}

func (r *reader) foreign() (foreign []ooxml.Binding) {
	if r.s.BindingCount() == r.rootBindings {
		return r.rootForeign
	}
	for _, b := range r.s.Bindings() {
		foreign = slices.DeleteFunc(foreign, func(outer ooxml.Binding) bool { return outer.Prefix == b.Prefix })
		if r.namespaces[b.Prefix] != b.URI && b.Prefix != "xml" {
			foreign = append(foreign, b)
		}
	}
	return foreign
}

func (im *importer) properties() *props.Codec {
	if im.codec == nil {
		im.codec = props.NewCodec(im.doc)
	}
	return im.codec
}

// attribute returns a WordprocessingML attribute of the latest start tag.
func (r *reader) attribute(name string) string { return r.s.AttributeIn(ooxml.Wordprocessing, name) }

// textAttributes reads the attributes that are present, given as pairs of a name and a key, and carries the rest.
func (r *reader) textAttributes(names []string, keys ...model.Key) (attrs model.Attrs) {
	for i, key := range keys {
		if text, found := r.s.Lookup(ooxml.Wordprocessing, names[i]); found {
			attrs = attrs.With(key.Text(model.Scrub(text)))
		}
	}
	return attrs.WithText(model.XMLAttributes, r.s.OtherAttributes(names...))
}

// identity reads the id that Word or an earlier export gave the element, and whether the export only added it to please Word.
func (r *reader) identity() (id, paraID string, filler bool) {
	for i := range r.s.AttributeCount() {
		switch a := r.s.AttributeAt(i); {
		case a.Name == "paraId":
			paraID = strings.ToUpper(a.Value)
		case a.Prefix == "craft" && a.Name == "id" && model.ValidID(a.Value):
			id = a.Value
		case a.Prefix == "craft" && a.Name == "filler":
			filler = true
		}
	}
	if id == "" && model.IsWordID(paraID) {
		id = paraID
	}
	return id, paraID, filler
}

// node allocates in slabs, because allocation is slow in WebAssembly.
func (r *reader) node(t model.Type, attrs model.Attrs) *model.Node {
	if r.nodes++; r.nodes > abi.MaxNativeBytes/model.LeastNodeBytes {
		r.s.Abort(model.ErrTooLarge)
	}
	if len(r.nodeSlab) == 0 {
		r.nodeSlab = make([]model.Node, min(len(r.s.Input())/256+4, 512))
	}
	node := &r.nodeSlab[0]
	node.Type, node.Attrs, r.nodeSlab = t, attrs, r.nodeSlab[1:]
	return node
}

func (r *reader) document() {
	if !r.s.Is(ooxml.Wordprocessing, "document") {
		r.s.Abort(abi.Refuse(abi.Invalid, "the file is an Office package, but not a Word document: its main part holds <%.64s>", r.s.Name()))
	}
	body := r.doc.Body
	for r.s.Child(1) {
		if r.s.Local() == "body" {
			body.Holding(r.blocks(nil)...)
		} else {
			extra := model.New(model.PartExtra, model.XML.Text(r.s.Carry()))
			r.doc.Package.Holding(extra)
			r.produced = append(r.produced, extra)
		}
	}
	if last := len(body.Content) - 1; last >= 0 && body.Content[last] == r.bodySection {
		r.doc.Final.Content, body.Content = []*model.Node{r.bodySection}, body.Content[:last]
	}
	body.Content = r.finished(body.Content)
	r.produced = append(r.produced, body, r.doc.Final)
}
