package model

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/packages/internal/conversion"
)

// Hidden reports whether an inline node is itself formatted as hidden text, whatever its styles say.
func (n *Node) Hidden() bool {
	style, _ := n.Marks.Get(TextStyleMark)
	return FindTag(style.Text(XML), "vanish").On()
}

// Readable reports whether an inline node shows once the tracked changes are accepted.
func (n *Node) Readable() bool { return n.Characters() != "" && !n.Hidden() }

// Withdrawn reports whether a row or paragraph goes away once the tracked changes are accepted.
func (n *Node) Withdrawn() bool {
	return n.Attrs.Has(DeletedBy) && (n.Type == Row || !slices.ContainsFunc(n.Content, (*Node).Readable))
}

// TextBoxes returns the readable text boxes of a paragraph.
func (d *Document) TextBoxes(paragraph *Node) (boxes []*Node) {
	for _, inline := range paragraph.Content {
		if inline.Type == Shape && d.Readable(inline) {
			hidden := d.HiddenBoxes(inline)
			for _, box := range inline.Content {
				if !hidden[box] {
					boxes = append(boxes, box)
				}
			}
		}
	}
	return boxes
}

// Links yields each inline node of a paragraph with the link that it is in: its mark's, or that of a HYPERLINK field around it.
func (n *Node) Links(yield func(inline *Node, link Attrs) bool) {
	var fields []Attrs
	code := ""
	for _, inline := range n.Content {
		switch role := inline.Attrs.Text(Field); {
		case role == "begin":
			fields, code = append(fields, nil), ""
		case inline.Type == FieldCode && len(code) < maxFieldCode:
			code += inline.Attrs.Text(Content)
		case role == "separate" && len(fields) > 0:
			fields[len(fields)-1] = fieldLink(code)
		case role == "end" && len(fields) > 0:
			fields = fields[:len(fields)-1]
		}
		link, linked := inline.Marks.Get(LinkMark)
		if !linked && len(fields) > 0 {
			link = fields[0]
		}
		if !yield(inline, link) {
			return
		}
	}
}

const maxFieldCode = 4096

// fieldLink reads a code such as: HYPERLINK "address" \l "anchor" \o "tip".
func fieldLink(code string) (link Attrs) {
	parts := strings.Split(code, `"`)
	if words := strings.Fields(parts[0]); len(words) == 0 || words[0] != "HYPERLINK" {
		return nil
	}
	for i := 1; i+1 < len(parts); i += 2 {
		switch before := strings.TrimSpace(parts[i-1]); {
		case strings.HasSuffix(before, `\l`):
			link = link.With(Anchor.Text(parts[i]))
		case !strings.HasSuffix(before, `\o`) && !strings.HasSuffix(before, `\t`) && !link.Has(Href):
			link = link.With(Href.Text(parts[i]))
		}
	}
	return link
}

// Address returns where a link leads, with its anchor, or "" if following it could run something.
func Address(link Attrs) string {
	address := link.Text(Href)
	if !SafeLink(address) {
		return ""
	}
	if anchor := link.Text(Anchor); anchor != "" {
		return address + "#" + anchor
	}
	return address
}

// IsRaster reports whether a picture's type is one that browsers show and that cannot hold script.
func IsRaster(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/bmp", "image/webp"}, mediaType)
}

// ReportReading tells what is lost when a document is written as it reads: with its changes accepted,
// and without comments or hidden text. Margins says whether the format keeps headers and footers.
func (d *Document) ReportReading(report *conversion.Report, margins bool) {
	for _, story := range d.Stories.Content {
		if story.Type == Comment {
			report.Note(abi.NoteDropped, "A comment was left out")
		} else if !margins && (story.Type == Header || story.Type == Footer) && strings.TrimSpace(story.PlainText()) != "" {
			report.Note(abi.NoteDropped, "A "+story.Type.String()+" was left out")
		}
	}
	tracked := false
	for node := range d.Root.All() {
		tracked = tracked || node.Marks.Has(InsertionMark) || node.Marks.Has(DeletionMark) || node.Attrs.Has(DeletedBy)
		link, _ := node.Marks.Get(LinkMark)
		switch {
		case node.Type == Text && d.Hidden(node):
			report.Note(abi.NoteDropped, "Hidden text was left out")
		case !SafeLink(link.Text(Href)):
			report.Note(abi.NoteDropped, "A link that could run a program was written as plain text")
		case node.Type == Image && !IsRaster(node.Attrs.Text(MediaType)):
			report.Note(abi.NoteDropped, "A picture that browsers cannot show safely was left out")
		case node.Type == Shape:
			report.Note(abi.NoteDiffers, "A text box was written after its paragraph, without its shape")
		case node.Attrs.Text(Label) == "equation": // It is written as MathML or as linear text.
		case node.Attrs.Has(Label) && !IsRaster(node.Attrs.Text(MediaType)):
			report.Note(abi.NoteDropped, "An object ("+node.Attrs.Text(Label)+") was left out, but for any text in it")
		}
	}
	if tracked {
		report.Note(abi.NoteDiffers, "Tracked changes were written as if accepted")
	}
}

// RasterBlobs returns the sorted hashes of the pictures that browsers show.
func RasterBlobs(d *Document) []string {
	var pictures []*Node
	for _, root := range []*Node{d.Body, d.Stories} {
		for node := range root.All() {
			if IsRaster(node.Attrs.Text(MediaType)) {
				pictures = append(pictures, node)
			}
		}
	}
	return Blobs(pictures...)
}

// DataURI returns a raster picture as an address that holds it.
func DataURI(picture Attrs, content []byte) string {
	start := "data:" + picture.Text(MediaType) + ";base64,"
	var address strings.Builder
	address.Grow(len(start) + base64.StdEncoding.EncodedLen(len(content)))
	address.WriteString(start)
	encoder := base64.NewEncoder(base64.StdEncoding, &address)
	_, _ = encoder.Write(content) // A Builder takes all.
	_ = encoder.Close()
	return address.String()
}

// EmbeddingBuffer returns an empty buffer for a file that holds these pictures as addresses,
// so that it need not grow by copying them.
func EmbeddingBuffer(pictures map[string][]byte) []byte {
	const textShare = 16
	size := 0
	for _, content := range pictures {
		size += base64.StdEncoding.EncodedLen(len(content))
	}
	return make([]byte, 0, size+size/textShare)
}
