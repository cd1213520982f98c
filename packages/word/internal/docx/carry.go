package docx

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

// leftOut says why the relationships of some kinds are not carried.
var leftOut = map[string]string{
	"vbaProject":           "The macros were left out, because a .docx file cannot hold them",
	"keyMapCustomizations": "The keyboard customizations were left out, because a .docx file cannot hold them",
	"attachedToolbars":     "The custom toolbars were left out, because a .docx file cannot hold them",
	"origin":               "The digital signature was left out, because it holds only for the original file",
}

// keeper makes nodes of the relationships and parts that the model does not stand for.
type keeper struct {
	file  *ooxml.Source
	nodes []*model.Node
	kept  map[[2]string]bool // relationships, by source and id
}

func (im *importer) carryPackage() error {
	k := &keeper{file: im.file, kept: map[[2]string]bool{}}
	collector := ooxml.NewCollector(im.file, k, nil)
	byID := func(a, b ooxml.Relationship) int { return cmp.Compare(a.ID, b.ID) }
	collector.Follow("", slices.SortedFunc(maps.Values(im.carried), byID))
	for _, r := range im.readers {
		source := r.source
		if r.story != nil {
			source = r.story.ID
		}
		isUsed := func(related ooxml.Relationship) bool { return r.used[related.ID] }
		collector.Follow(source, slices.DeleteFunc(slices.Clone(r.relationships.List), isUsed))
	}
	collector.Follow(packageSource, im.file.Related("").List)
	for _, part := range im.file.Unused() {
		im.file.Drop("", "The part "+strconv.Quote(part)+" was left out, because nothing that is kept refers to it")
	}
	slices.SortFunc(k.nodes, func(a, b *model.Node) int {
		return cmp.Or(
			cmp.Compare(a.Attrs.Text(model.Source), b.Attrs.Text(model.Source)),
			cmp.Compare(a.Attrs.Text(model.Name), b.Attrs.Text(model.Name)),
		)
	})
	im.doc.Package.Holding(k.nodes...)
	slices.SortStableFunc(im.doc.Package.Content, func(a, b *model.Node) int { return cmp.Compare(a.Type, b.Type) })
	return im.file.Err()
}

func (k *keeper) LeavesOut(source string, related ooxml.Relationship) bool {
	if reason := leftOut[related.Kind()]; reason != "" {
		k.file.Note(abi.NoteDropped, reason)
		return true
	}
	return k.kept[[2]string{source, related.ID}] || source == packageSource && related.Kind() == "officeDocument"
}

func (k *keeper) KeepPart(name string) (source string) {
	if !k.file.Has(name) || !model.ValidPartName(strings.ToLower(name)) {
		return ""
	}
	hash, err := k.file.Blob(name)
	k.file.Fail(err)
	mediaType := model.MediaType.Text(cmp.Or(model.Scrub(k.file.ContentType(name)), mediaTypeOf(name)))
	k.nodes = append(k.nodes, model.New(model.Part, model.Name.Text(name), model.Blob.Text(hash), mediaType))
	return packageSource + name
}

func (k *keeper) KeepRelationship(source string, related ooxml.Relationship, broken bool) {
	xmlMayNameIt := source == "" || source != packageSource && strings.HasPrefix(source, packageSource)
	if broken && !xmlMayNameIt {
		return
	}
	target := model.Target.Text(model.Scrub(related.Target))
	attrs := model.NewAttrs(model.Name.Text(related.ID), model.URI.Text(related.Type), target)
	if related.External {
		attrs = attrs.With(model.External.Bool(true))
	}
	k.kept[[2]string{source, related.ID}] = true
	k.nodes = append(k.nodes, &model.Node{Type: model.Relationship, Attrs: attrs.WithText(model.Source, source)})
}
