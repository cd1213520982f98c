package engine

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/word/internal/edit"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

// seeded runs a property with a fixed seed, unless the command line has flags for rapid.
func seeded(t *testing.T, checks int, property func(*rapid.T)) {
	if !slices.ContainsFunc(os.Args, func(argument string) bool { return len(argument) > 7 && argument[:7] == "-rapid." }) {
		for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
			check(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

type fields = map[string]any

// chooser draws the fields of commands from a document.
type chooser struct {
	t   *rapid.T
	doc *model.Document
}

func (c chooser) among(values ...any) any { return rapid.SampledFrom(values).Draw(c.t, "value") }

func (c chooser) upTo(high int) int { return rapid.IntRange(0, high).Draw(c.t, "number") }

func (c chooser) id(types ...model.Type) any {
	var ids []any
	for node := range c.doc.Root.All() {
		if slices.Contains(types, node.Type) {
			ids = append(ids, node.ID)
		}
	}
	if len(ids) == 0 {
		return "missing"
	}
	return c.among(ids...)
}

func (c chooser) paragraph() any { return c.id(model.Paragraph, model.Heading) }

func (c chooser) block() any {
	return c.id(model.Paragraph, model.Heading, model.Table, model.ContentControl, model.Section, model.OpaqueBlock)
}

func (c chooser) text() any { return c.among("", "a", " é\t<&> ", "two\nlines", "a\vb", "\n") }

func (c chooser) some(all fields) fields {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if c.upTo(2) > 0 {
			delete(all, name)
		}
	}
	return all
}

func (c chooser) span() fields {
	id := c.paragraph()
	length := len([]rune(c.doc.Find(id.(string)).InlineText()))
	from := c.upTo(length)
	return fields{"block": id, "from": from, "to": from + c.upTo(length-from)}
}

func (c chooser) point() fields {
	span := c.span()
	return fields{"block": span["block"], "offset": span["to"]}
}

func (c chooser) track() fields { return c.some(fields{"track": c.among("A", "B")}) }

func (c chooser) position() fields { return fields{c.among("before", "after").(string): c.block()} }

func (c chooser) content() fields {
	if c.upTo(1) == 0 {
		return fields{"text": c.text()}
	}
	return fields{"markdown": c.among("", "# h", "1. a\n   - `b`", "[a](b)[^n]\n\n[^n]: c", "|a|\n|-|\n|b|", "x ![](object:0)")}
}

func (c chooser) slot() fields {
	return fields{"table": c.id(model.Table), "row": c.upTo(2), "column": c.upTo(2)}
}

func (c chooser) fieldsOf(kind string) []fields {
	comment := fields{"author": "A B", "text": c.text()}
	switch kind {
	case "caret.docStart", "caret.docEnd":
		return nil
	case "caret.set":
		return []fields{c.point()}
	case "text.insert":
		return []fields{{"text": c.text()}, c.track()}
	case "text.replace":
		return []fields{c.span(), {"text": c.text()}, c.track()}
	case "text.replaceAll":
		return []fields{{"find": c.among("a", "days", " ", "e"), "replace": c.text()}, c.track()}
	case "text.format":
		return []fields{c.span(), c.some(fields{
			"bold": c.among(true, false, nil), "underline": c.among(true, false), "code": c.among(true, false), "clear": true, "script": "subscript",
			"color": c.among("#123456", nil), "fontSize": 9.3, "fontFamily": "Serif", "highlight": "#00ff00", "link": c.among("#terms", "https://example.com", nil),
		})}
	case "block.insert":
		return []fields{c.position(), c.content(), c.track()}
	case "block.replace":
		return []fields{{"block": c.block()}, c.content(), c.track()}
	case "block.move":
		return []fields{{"blocks": []any{c.block(), c.block()}}, c.position()}
	case "block.delete":
		return []fields{{"blocks": []any{c.block(), c.block()}}, c.track()}
	case "block.join":
		return []fields{{"block": c.paragraph()}}
	case "block.format":
		return []fields{{"blocks": []any{c.id(model.Paragraph, model.Heading, model.Cell)}}, c.some(fields{
			"heading": c.upTo(3), "style": c.among("Quote", "heading 1", nil), "align": c.among("end", nil), "direction": "rtl", "spaceAfter": c.among(1.234, nil),
			"list": c.among("bullet", "number", "none"), "listLevel": c.upTo(2), "background": "#abcdef",
		})}
	case "table.insert":
		return []fields{c.position(), {"rows": [][]any{{c.text(), "b", "c"}, {"d"}, {}}, "header": true}, c.track()}
	case "table.insertRow", "table.deleteRow":
		return []fields{{"table": c.id(model.Table), "row": c.upTo(2)}, c.track()}
	case "table.insertColumn", "table.deleteColumn":
		return []fields{{"table": c.id(model.Table), "column": c.upTo(3)}}
	case "table.setCell":
		return []fields{c.slot(), {"text": c.text()}, c.track()}
	case "table.mergeCells":
		return []fields{c.slot(), {"rows": 1 + c.upTo(1), "columns": 1 + c.upTo(2)}}
	case "table.splitCell":
		return []fields{c.slot()}
	case "comment.add":
		return []fields{c.span(), comment}
	case "comment.reply":
		return []fields{{"comment": c.id(model.Comment)}, comment}
	case "comment.resolve", "comment.delete":
		return []fields{{"comment": c.id(model.Comment)}}
	case "change.accept", "change.reject":
		return []fields{c.among(fields{}, fields{"author": "A"}, fields{"block": c.paragraph(), "index": c.upTo(1)}).(fields)}
	case "note.insert":
		return []fields{c.point(), {"text": c.text(), "endnote": c.among(true, false)}}
	case "bookmark.add":
		return []fields{c.span(), {"name": c.among("one", "two")}}
	case "break.insert":
		return []fields{c.point(), {"break": c.among("line", "page")}}
	case "picture.set":
		return []fields{{"block": "0000000B"}, c.some(fields{"alt": c.among("", "a\nb"), "width": 33.333333})}
	case "page.set":
		return []fields{{"section": c.id(model.Section)}, c.some(fields{"orientation": "landscape", "columns": c.among(2, nil), "marginTop": 10.01})}
	default:
		return []fields{{"section": c.id(model.Section), "text": c.among("a {page}", "")}, c.some(fields{"firstPage": true})}
	}
}

func (c chooser) command(kind string) fields {
	command := fields{"kind": kind}
	for _, more := range c.fieldsOf(kind) {
		maps.Copy(command, more)
	}
	return command
}

func (c chooser) batch() []byte {
	var commands []fields
	for range 1 + c.upTo(2) {
		kind := rapid.SampledFrom(slices.Sorted(maps.Keys(edit.Commands))).Draw(c.t, "kind")
		commands = append(commands, c.command(kind))
	}
	batch, err := json.Marshal(commands)
	check(c.t, err)
	return batch
}

// ownValues describes each block with only the ids of the blocks inside it.
func ownValues(d *model.Document) map[string]model.Node {
	values := map[string]model.Node{}
	for node := range d.Root.All() {
		if node.ID == "" {
			continue
		}
		own := model.Node{Type: node.Type, Attrs: node.Attrs}
		for _, inline := range node.Content {
			if node.IsParagraph() {
				own.Holding(&model.Node{Type: inline.Type, Text: inline.Text, Attrs: inline.Attrs, Marks: inline.Marks})
			} else {
				own.Text += inline.ID + " "
			}
		}
		values[node.ID] = own
	}
	return values
}

func TestRandomCommands(t *testing.T) {
	file := zipped(t, sampleParts(t))
	seeded(t, 300, func(t *rapid.T) {
		s := imported(t, "docx", file)
		for step := range 1 + rapid.IntRange(0, 11).Draw(t, "batches") {
			before, fresh, values := s.native(), s.reopened(), ownValues(s.model)
			batch, moment := chooser{t, s.model}.batch(), now
			moment.Seed += int64(step)
			t.Logf("%s", batch)
			applied, err := guest.Apply(s.document, moment, batch)
			if err != nil {
				same(t, s.native(), before)
				continue
			}
			after := s.native()
			if size := int64(len(after)); applied.Size < size || applied.Size > size+size/4 {
				t.Fatalf("the size is %d, and its bound %d", size, applied.Size)
			}
			if (len(applied.Written) == 0) != (after == before) {
				t.Fatalf("wrote %v, and the bytes changed: %v", applied.Written, after != before)
			}
			reported, current := slices.Concat(scopes(applied.Written), scopes(applied.Changed)), ownValues(s.model)
			for id := range maps.Keys(values) {
				if was, is := values[id], current[id]; !was.Equal(&is) && !slices.Contains(reported, id) && !slices.Contains(reported, "") {
					t.Fatalf("%s changed, but only %v are reported", id, reported)
				}
			}
			replayed, err := guest.Apply(fresh.document, moment, batch)
			if check(t, err); !reflect.DeepEqual(replayed, applied) {
				t.Fatalf("a fresh instance reports %+v, not %+v", replayed, applied)
			}
			same(t, fresh.native(), after)
			fresh.Rollback()
			same(t, fresh.native(), before)
			same(t, s.ask(`{"kind":"text"}`), s.reopened().ask(`{"kind":"text"}`))
			if rapid.IntRange(0, 4).Draw(t, "rollback") == 4 {
				s.Rollback()
			}
		}
		s.checkRoundTrips()
		s.preview()
	})
}
