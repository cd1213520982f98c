package docx

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/chunk"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/plaintext"
	"github.com/crafthost/crafthost/packages/word/internal/props"
	"github.com/crafthost/crafthost/packages/word/internal/shown"
)

// maxNestedFiles bounds .docx files inside each other.
const maxNestedFiles = 4

var chunkTypes = map[string]string{
	".htm": "text/html", ".html": "text/html", ".xhtml": "application/xhtml+xml", ".mht": "message/rfc822",
	".mhtml": "message/rfc822", ".txt": "text/plain", ".xml": "application/xml",
}

// partText returns the text of the chart, diagram or embedded document behind a relationship.
func (r *reader) partText(id string) string {
	related := r.relationships.ByID(id)
	if related.External || !r.file.Has(related.Target) {
		return ""
	}
	text, known := r.partTexts[related.Target]
	if known {
		return text
	}
	text, err := r.readPartText(related.Target)
	if err != nil {
		r.file.Note(abi.NoteUnsupported, "The text of an object cannot be shown, because "+
			"the part "+path.Base(related.Target)+" cannot be read: "+err.Error())
	}
	r.partTexts[related.Target] = text
	return text
}

func (r *reader) readPartText(part string) (string, error) {
	content, err := r.file.Read(part)
	if err != nil {
		return "", err
	}
	return textOfPart(part, r.file.ContentType(part), content, r.nesting)
}

// textPartOf returns the relationship id of the part that holds the text of the latest element, if it names one.
func textPartOf(s *ooxml.Scanner) string {
	switch s.Name() {
	case "relIds":
		return s.AttributeIn(ooxml.OfficeRelationships, "dm")
	case "chart", "altChunk":
		return s.AttributeIn(ooxml.OfficeRelationships, "id")
	}
	return ""
}

// TextlessObjects returns the objects that lack the text of their part, with that part.
func TextlessObjects(d *model.Document) map[*model.Node]*model.Node {
	parts, targets := map[string]*model.Node{}, map[string]string{}
	for _, node := range d.Package.Content {
		if node.Type == model.Part {
			parts[node.Attrs.Text(model.Name)] = node
		} else if node.Type == model.Relationship && !node.Attrs.Has(model.Source) && !node.Attrs.Bool(model.External) {
			targets[node.Attrs.Text(model.Name)] = node.Attrs.Text(model.Target)
		}
	}
	objects, codec := map[*model.Node]*model.Node{}, props.NewCodec(d)
	for node := range d.Root.All() {
		if node.Type != model.Opaque && node.Type != model.OpaqueBlock || node.Attrs.Has(model.Content) {
			continue
		}
		codec.Scan(node.Attrs.Text(model.XML), func(s props.Source) {
			for s.Descendant(0) {
				if part := parts[targets[textPartOf(s.Scanner)]]; part != nil {
					objects[node] = part
				}
			}
		})
	}
	return objects
}

// WithPartTexts returns a document in which charts, diagrams and embedded documents have their text.
// Word 1.0 imported them without it. The blobs must hold the parts of TextlessObjects.
func WithPartTexts(d *model.Document, blobs guest.Blobs) (*model.Document, error) {
	objects, texts := TextlessObjects(d), map[*model.Node]string{}
	return d.Rewritten(func(n *model.Node) *model.Node {
		part := objects[n]
		if part == nil {
			return n
		}
		if _, known := texts[part]; !known { // One that cannot be read stays without text, as in an import.
			content := blobs[part.Attrs.Text(model.Blob)]
			texts[part], _ = textOfPart(part.Attrs.Text(model.Name), part.Attrs.Text(model.MediaType), content, 0)
		}
		if texts[part] == "" {
			return n
		}
		return n.WithAttrs(n.Attrs.Without(model.Alt).WithText(model.Content, texts[part]))
	})
}

func textOfPart(part, mediaType string, content []byte, nesting int) (string, error) {
	text, err := rawTextOfPart(part, mediaType, content, nesting)
	return strings.TrimRight(model.Scrub(strings.ToValidUTF8(text, "\uFFFD")), "\n"), err
}

func rawTextOfPart(part, mediaType string, content []byte, nesting int) (string, error) {
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		if nesting == maxNestedFiles {
			return "", errors.New("it lies inside too many other documents")
		}
		var report conversion.Report
		inner, err := importNested(content, guest.Blobs{}, &report, nesting+1)
		if err != nil {
			return "", err
		}
		return string(plaintext.Export(inner, &report)), nil
	}
	if mediaType == "" || mediaType == "application/xml" || mediaType == unknownMediaType {
		mediaType = cmp.Or(chunkTypes[strings.ToLower(path.Ext(part))], mediaType)
	}
	if !strings.HasSuffix(mediaType, "xml") || strings.Contains(mediaType, "xhtml") {
		return chunk.Text(content, mediaType)
	}
	scanner, err := ooxml.ScanPart(part, content)
	if err != nil {
		return "", err
	}
	text := shown.PartText(scanner)
	return text, scanner.Err()
}
