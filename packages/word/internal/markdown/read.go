// Package markdown reads and writes CommonMark with tables, strikethrough and footnotes.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/plaintext"
	"github.com/crafthost/crafthost/packages/word/internal/props"
)

// Import reads a Markdown file.
func Import(file []byte, encoding string, blobs guest.Blobs, report *conversion.Report) (*model.Document, error) {
	source, err := plaintext.Decode(file, encoding, report)
	if err != nil {
		return nil, err
	}
	blank, err := props.Blank()
	if err != nil {
		return nil, err
	}
	ids, given := model.NewIDs(1), map[string]bool{}
	r := Reader{Library: props.NewLibrary(blank), Blobs: blobs, Report: report, NewID: func() string {
		id := ids.Next(func(id string) bool { return given[id] || blank.Find(id) != nil })
		given[id] = true
		return id
	}}
	blocks, err := r.Read(fenceFrontMatter(strings.ReplaceAll(source, "\f", " ")))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(r.Notes, model.CompareStories)
	return r.Library.Fill(blocks, r.Notes)
}

// fenceFrontMatter turns leading YAML into a code block, since CommonMark would make a heading of it.
func fenceFrontMatter(source string) string {
	rest, opened := strings.CutPrefix(source, "---\n")
	matter, body, closed := strings.Cut(rest, "\n---\n")
	if key, _, found := strings.Cut(matter, ":"); !opened || !closed || !found || !model.ValidID(key) {
		return source
	}
	return fenced(matter, "yaml") + "\n" + body
}

// Reader turns Markdown into blocks without ids.
type Reader struct {
	Library *props.Library
	Report  *conversion.Report
	NewID   func() string
	// Blobs takes embedded pictures. With nil, they are refused.
	Blobs guest.Blobs
	// Objects are the inline nodes that a picture with the address object:N stands for.
	Objects []*model.Node
	// Notes holds the footnotes that the blocks refer to.
	Notes []*model.Node

	source    []byte
	footnotes map[int]*footnote
	bullets   int
	depth     int
	err       error
	inlineState
}

type footnote struct {
	definition ast.Node
	reference  *model.Node
}

// place is where in quotes and lists a block stands.
type place struct {
	quotes, lists int
	// item is the list attributes that the next paragraph takes, until one has.
	item *model.Attrs
}

// Read parses text that holds only characters that a document can.
func (r *Reader) Read(source string) ([]*model.Node, error) {
	r.source, r.footnotes = []byte(source), map[int]*footnote{}
	root, err := parse(r.source)
	if err != nil {
		return nil, err
	}
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if definition, isFootnote := node.(*extended.Footnote); isFootnote {
			r.footnotes[definition.Index] = &footnote{definition: definition}
		}
		if node.Type() == ast.TypeInline {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	blocks := r.blocks(nil, root, place{})
	return blocks, r.err
}

func (r *Reader) enter() bool {
	if r.depth++; r.depth > MaxNesting && r.err == nil {
		r.err = errTooDeep
	}
	return r.err == nil
}

func (r *Reader) blocks(blocks []*model.Node, parent ast.Node, at place) []*model.Node {
	if r.enter() {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			blocks = r.block(blocks, node, at)
		}
	}
	r.depth--
	return blocks
}

func (r *Reader) block(blocks []*model.Node, node ast.Node, at place) []*model.Node {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		if node.HasChildren() {
			paragraph := r.paragraph(at, "", r.inlinesOf(node, nil))
			if len(blocks) > 0 && blocks[len(blocks)-1].Type == model.Table { // A table has no space of its own below it.
				paragraph.Attrs = paragraph.Attrs.With(model.SpaceBefore.Int(8))
			}
			return append(blocks, paragraph)
		}
	case *ast.Heading:
		heading := r.paragraph(at, "heading "+string(rune('0'+node.Level)), r.inlinesOf(node, nil))
		heading.Type, heading.Attrs = model.Heading, r.Library.WithHeading(heading.Attrs, node.Level).With(model.Level.Int(node.Level))
		return append(blocks, heading)
	case *ast.ThematicBreak:
		return append(blocks, r.paragraph(at, props.RuleStyle, nil))
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
		return append(blocks, r.verbatim(node, at))
	case *ast.Blockquote:
		if at.quotes++; at.quotes > 1 {
			r.Report.Note(abi.NoteDiffers, "A quote inside a quote became an indented quote")
		}
		return r.blocks(blocks, node, at)
	case *ast.List:
		return r.list(r.withItem(blocks, at), node, at)
	case *extended.Table:
		if blocks = r.withItem(blocks, at); len(blocks) > 0 && blocks[len(blocks)-1].Type == model.Table {
			blocks = append(blocks, model.New(model.Paragraph)) // Word would join the two.
		}
		return append(blocks, r.table(node))
	case *extended.FootnoteList:
		return r.blocks(blocks, node, at)
	case *extended.Footnote:
		if node.Index < 0 {
			r.Report.Note(abi.NoteDiffers, "A footnote that nothing refers to became body text")
			return r.blocks(blocks, node, at)
		}
	}
	return blocks
}

// withItem adds an empty paragraph for a list item that has not had one.
func (r *Reader) withItem(blocks []*model.Node, at place) []*model.Node {
	if at.item != nil && *at.item != nil {
		return append(blocks, r.paragraph(at, "", nil))
	}
	return blocks
}

const quoteIndent = 18

func (r *Reader) paragraph(at place, style string, content []*model.Node) *model.Node {
	var attrs model.Attrs
	listed := at.item != nil && *at.item != nil
	switch {
	case style != "":
	case at.quotes > 0:
		style = props.QuoteStyle
	case listed:
		style = props.ListStyle
	}
	if listed {
		attrs, *at.item = *at.item, nil
	} else if at.lists > 0 || at.quotes > 1 {
		attrs = model.NewAttrs(model.Indent.Int(props.ListIndent*min(at.lists, model.MaxLevels) + quoteIndent*at.quotes))
	}
	if style != "" {
		attrs = attrs.With(model.Style.Text(r.Library.Style(style)))
	}
	return &model.Node{Type: model.Paragraph, Attrs: attrs, Content: content}
}

func (r *Reader) verbatim(node ast.Node, at place) *model.Node {
	code, language := string(node.Lines().Value(r.source)), ""
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		language = r.unescaped(node.Language(r.source))
	case *ast.HTMLBlock:
		r.Report.Note(abi.NoteDiffers, htmlNote)
		if language = "html"; node.HasClosure() {
			code += string(node.ClosureLine.Value(r.source))
		}
	}
	paragraph := r.paragraph(at, props.CodeBlockStyle, model.Inlines(strings.TrimSuffix(code, "\n"), nil))
	paragraph.Attrs = paragraph.Attrs.WithText(model.Language, language)
	return paragraph
}

const htmlNote = "HTML was kept as text"

func (r *Reader) list(blocks []*model.Node, list *ast.List, at place) []*model.Node {
	level := min(at.lists, model.MaxLevels-1)
	if level < at.lists {
		r.Report.Note(abi.NoteDiffers, "A list that nests deeper than nine levels was put on the ninth")
	}
	if !list.IsOrdered() && r.bullets == 0 {
		r.bullets = r.Library.List(true, 0, 1)
	}
	number := r.bullets
	if list.IsOrdered() {
		number = r.Library.List(false, level, list.Start)
	}
	at.lists++
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		at.item = new(model.NewAttrs(model.List.Int(number), model.ListLevel.Int(level)))
		blocks = r.withItem(r.blocks(blocks, item, at), at)
	}
	return blocks
}

var alignments = map[extended.Alignment]string{extended.AlignLeft: "start", extended.AlignCenter: "center", extended.AlignRight: "end"}

func (r *Reader) table(table *extended.Table) *model.Node {
	var rows [][]*model.Node
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var marks model.Marks
		if rows == nil {
			marks = marks.With(model.BoldMark)
		}
		var cells []*model.Node
		r.inTable = true
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			attrs := model.Attrs{}.WithText(model.Align, alignments[table.Alignments[len(cells)]])
			cells = append(cells, &model.Node{Type: model.Paragraph, Attrs: attrs, Content: r.inlinesOf(cell, marks)})
		}
		r.inTable = false
		if excess := r.excessCells(row.LastChild()); excess != "" {
			r.Report.Note(abi.NoteDiffers, "A table row has more cells than the header; the rest are in its last cell")
			last := cells[len(cells)-1]
			last.Content = model.Coalesce(append(last.Content, model.Inlines(" | "+excess, nil)...))
		}
		rows = append(rows, cells)
	}
	return r.Library.Table(rows, true)
}

// excessCells returns what follows the last cell on its line, which the parser leaves out.
func (r *Reader) excessCells(last ast.Node) string {
	if last.Lines().Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(r.source[last.Lines().At(0).Stop:], []byte("\n"))
	return string(bytes.Trim(rest, "| \t"))
}
