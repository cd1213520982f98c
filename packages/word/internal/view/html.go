package view

import (
	"cmp"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// The policy lets the page load nothing and run nothing, whatever it holds.
const head = `<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 11pt/1.45 Calibri, system-ui, sans-serif; color: #111; background: #fff; }
p, li, blockquote, h1, h2, h3, h4, h5, h6 { white-space: pre-wrap; overflow-wrap: break-word; }
p { margin: 0 0 .6em; min-height: 1em; }
pre { padding: .6em; background: #f3f3f3; overflow-x: auto; }
blockquote { margin: 0 0 .6em; padding-left: 1em; border-left: 3px solid #d0d0d0; }
table { border-collapse: collapse; margin: 0 0 .8em; }
td, th { border: 1px solid #bbb; padding: .2em .5em; vertical-align: top; text-align: start; }
td p, th p { margin: .15em 0; }
img { max-width: 100%; height: auto; }
.small-caps { font-variant-caps: small-caps; }
.text-box { margin: 0 0 .8em; padding: .5em; border: 1px solid #bbb; }
.header, .footer, .notes { font-size: 90%; color: #555; }
</style>
`

// HTML returns the document as one page that holds its own pictures.
func HTML(d *model.Document, blobs guest.Blobs, report *conversion.Report) ([]byte, error) {
	if err := blobs.Require(model.RasterBlobs(d)); err != nil {
		return nil, err
	}
	d.ReportReading(report, true)
	p := painter{doc: d, numbering: d.Numbering(), file: true, blobs: blobs, codec: props.NewCodec(d)}
	root := p.document()
	w := ooxml.XMLWriter{Buffer: model.EmbeddingBuffer(blobs)}
	w.Raw(head).Start("title").Text(title(d)).End("title").Raw("\n</head>\n<body>\n")
	for i := range root.Children {
		writeHTML(&w, &root.Children[i])
		w.Raw("\n")
	}
	return w.Raw("</body>\n</html>\n").Buffer, nil
}

func title(d *model.Document) string {
	for paragraph := range d.ReadableBlocks(d.Body) {
		if !paragraph.IsParagraph() || tagOf(d, paragraph)[0] != 'h' {
			continue
		}
		var text strings.Builder
		for _, inline := range paragraph.Content {
			if d.Readable(inline) && inline.Type != model.Image {
				text.WriteString(d.Shown(inline))
			}
		}
		return cmp.Or(shortened(text.String()), "Document")
	}
	return "Document"
}

// declarations turns the presentation attributes into CSS. Their values are all of a checked form.
var declarations = map[string][2]string{
	"align": {"text-align:", ";"}, "color": {"color:", ";"}, "background": {"background:", ";"}, "size": {"font-size:", "pt;"}, "font": {"font-family:'", "',sans-serif;"},
}

func writeHTML(w *ooxml.XMLWriter, node *abi.Node) {
	if node.Tag == "" {
		w.Text(node.Text)
		return
	}
	w.Start(node.Tag)
	style := ""
	for _, attribute := range node.Attributes {
		if around, found := declarations[attribute.Name]; found {
			style += around[0] + attribute.Value + around[1]
		} else {
			w.Attribute(attribute.Name, attribute.Value)
		}
	}
	if w.OptionalAttribute("style", style); node.Tag != "br" && node.Tag != "hr" && node.Tag != "img" {
		w.Text("") // HTML closes no other element by a slash.
	}
	for i := range node.Children {
		writeHTML(w, &node.Children[i])
	}
	w.End(node.Tag)
}
