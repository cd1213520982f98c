package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/word/internal/edit"
	"github.com/crafthost/crafthost/packages/word/internal/model"
)

// conflicts applies SPEC.md's "Conflicts by region" to regions without boxes.
func conflicts(theirs, mine abi.Applied) bool {
	relied := slices.Concat(scopes(mine.Written), scopes(mine.Aimed), mine.Uses)
	everywhere := len(mine.Written) == 0 || slices.Contains(relied, "")
	return slices.ContainsFunc(scopes(theirs.Written), func(scope string) bool {
		return everywhere || scope == "" || slices.Contains(relied, scope)
	})
}

// merged returns a copy with both batches, or nil if a host refuses the second. They run at the same moment, so that
// they draw the same new ids.
func (s *subject) merged(first, second []byte) *subject {
	head := s.reopened()
	theirs, err := guest.Apply(head.document, now, first)
	check(s.t, err)
	mine, err := guest.Apply(head.document, now, second)
	if err != nil || conflicts(theirs, mine) {
		return nil
	}
	return head.reopened() // which refuses an id that two blocks have
}

// addressedBatch draws commands that each name their blocks.
func (c chooser) addressedBatch() []byte {
	var commands []fields
	for range 1 + c.upTo(1) {
		kind := rapid.SampledFrom(slices.Sorted(maps.Keys(edit.Commands))).Draw(c.t, "kind")
		command := c.command(kind)
		switch kind {
		case "caret.docStart", "caret.docEnd", "caret.set", "text.insert":
			commands = append(commands, c.command("caret.set"))
			command = c.command("text.insert")
		case "text.replaceAll":
			command["blocks"] = []any{c.block(), c.block()}
		case "block.join":
			if next := c.doc.Find(command["block"].(string)).Sibling(1); next != nil && c.upTo(1) == 0 {
				command["next"] = next.ID
			}
		case "block.format":
			command["blocks"] = []any{c.id(model.Paragraph, model.Table, model.Cell)}
		case "text.format", "comment.add":
			if c.upTo(1) == 0 {
				command["endBlock"] = c.paragraph()
				delete(command, "to")
			}
		}
		commands = append(commands, command)
	}
	batch, err := json.Marshal(commands)
	check(c.t, err)
	return batch
}

// outline describes a node without what may depend on which batch came first: new ids, the numbers that new lists,
// comments and bookmarks are given, and the look and width that new blocks take from what is around them.
func outline(base *model.Document, node *model.Node) string {
	text := node.Type.String() + fmt.Sprint(node.Text, node.Marks)
	if node.ID == "" || base.Find(node.ID) != nil {
		text += node.ID
		for _, attr := range node.Attrs.Without(model.Number, model.List, model.ColumnWidths, model.Width) {
			if attr.Key.Rule().Kind != model.ReferenceKind || base.Find(attr.Text) != nil {
				text += fmt.Sprint(attr)
			}
		}
	} else if node.IsParagraph() {
		return node.InlineText()
	}
	var inner []string
	for _, child := range node.Content {
		inner = append(inner, outline(base, child))
	}
	// A new empty paragraph may only keep two tables apart, of which the other batch deletes one.
	inner = slices.DeleteFunc(inner, func(child string) bool { return child == "" })
	if node.Type == model.Group {
		slices.Sort(inner)
	}
	return text + "(" + strings.Join(inner, "\n") + ")"
}

func (s *subject) outline(base *model.Document) string {
	return outline(base, s.model.Body) + outline(base, s.model.Final) + outline(base, s.model.Stories)
}

// proposal is a batch, with what it does to its base alone.
type proposal struct {
	batch []byte
	abi.Applied
	result *subject
}

// drawProposal returns one that changes the base.
func drawProposal(t *rapid.T, base *subject, moment abi.Moment) proposal {
	p := proposal{result: base.reopened()}
	for len(p.Written) == 0 {
		p.batch = chooser{t, base.model}.addressedBatch()
		p.Applied, _ = guest.Apply(p.result.document, moment, p.batch) // A refused one is drawn again.
	}
	t.Logf("%s", p.batch)
	return p
}

// mayTie reports whether two batches may insert at one place. Both land, in the order in which they come.
func mayTie(a, b proposal) bool {
	places := regexp.MustCompile(`"(before|after)":"\w+"`)
	return slices.ContainsFunc(places.FindAll(a.batch, -1), func(at []byte) bool { return bytes.Contains(b.batch, at) })
}

func TestBatchesThatDoNotMeetCommute(t *testing.T) {
	original, compared := sample(t), 0
	seeded(t, 400, func(t *rapid.T) {
		base := drawProposal(t, &subject{t: t, document: original.document}, abi.Moment{Seed: 1}).result
		a, b := drawProposal(t, base, now), drawProposal(t, base, now)
		ab, ba := base.merged(a.batch, b.batch), base.merged(b.batch, a.batch)
		if ab == nil {
			return
		}
		theirs := scopes(slices.Concat(a.Written, a.Changed))
		for block := range ab.model.Root.Paragraphs() {
			if base.model.Find(block.ID) == nil || slices.Contains(theirs, block.ID) {
				continue
			}
			if alone := b.result.model.Find(block.ID); alone == nil || alone.InlineText() != block.InlineText() {
				t.Fatalf("after the other batch, this one does something else to %s: %q", block.ID, block.InlineText())
			}
		}
		if ba != nil && !mayTie(a, b) {
			compared++
			same(t, ab.outline(base.model), ba.outline(base.model))
		}
	})
	if compared < 100 {
		t.Errorf("only %d pairs landed in both orders", compared)
	}
}

// mergeable has the paragraphs $0 to $2, a table $3, tracked changes in $4, and the numbered captions $5 and $6.
func mergeable(t tester) *subject {
	paragraph := func(inlines string) string { return "<w:p>" + inlines + "</w:p>" }
	run := func(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }
	cell := "<w:tc>" + paragraph(run("a")) + paragraph(run("b")) + "</w:tc>"
	caption := paragraph(`<w:fldSimple w:instr="SEQ Figure \* roman"/>` + run("Map"))
	tracked := `<w:ins w:id="1" w:author="A">` + run("new") + "</w:ins>" + run("old") +
		`<w:del w:id="2" w:author="A"><w:r><w:delText>gone</w:delText></w:r></w:del>`
	body := paragraph(run("one two")) + paragraph(run("three two")) + paragraph(run("four")) +
		"<w:tbl><w:tr>" + cell + cell + "</w:tr><w:tr>" + cell + cell + "</w:tr></w:tbl>" +
		paragraph(tracked) + caption + caption + paragraph(run("end"))
	return imported(t, "docx", zipped(t, withBody(t, body)))
}

func (s *subject) mergedCommands(theirs, mine string) *subject {
	return s.merged([]byte("["+s.expanded(theirs)+"]"), []byte("["+s.expanded(mine)+"]"))
}

const (
	splitFirst   = `{"kind":"text.replace","block":"$0","from":3,"to":4,"text":"\n"}`
	deleteSecond = `{"kind":"block.delete","blocks":["$1"]}`
	joinFirst    = `{"kind":"block.join","block":"$0"}`
	joinNamed    = `{"kind":"block.join","block":"$0","next":"$1"}`
	typeInFirst  = `{"kind":"text.replace","block":"$0","from":1,"to":2,"text":"x"}`
	typeInSecond = `{"kind":"text.replace","block":"$1","from":1,"to":2,"text":"x"}`
	trackedRow   = `{"kind":"table.insertRow","table":"$3","row":0,"cells":["c"],"track":"B"}`
)

func TestStaleBatchesAreRefused(t *testing.T) {
	const ownID = `"nodes":[{"type":"paragraph","attrs":{"id":"mine"}}]}`
	for name, test := range map[string]struct{ theirs, mine string }{
		"offsets after a split":    {splitFirst, typeInFirst},
		"an anchor after a split":  {splitFirst, `{"kind":"block.insert","after":"$0","text":"x"}`},
		"an id after a join":       {joinFirst, typeInSecond},
		"an id after a deletion":   {deleteSecond, typeInSecond},
		"a join after a deletion":  {deleteSecond, joinFirst},
		"a join after a move":      {`{"kind":"block.move","blocks":["$1"],"at":"end"}`, joinFirst},
		"a named join after a gap": {`{"kind":"block.insert","after":"$0","text":"x"}`, joinNamed},
		"a cell after a new row":   {trackedRow, `{"kind":"table.setCell","table":"$3","row":1,"column":0,"text":"x"}`},
		"a format of a new row":    {trackedRow, `{"kind":"block.format","blocks":["$3"],"align":"end"}`},
		"a verdict on a new row":   {trackedRow, `{"kind":"change.accept"}`},
		"an index after a verdict": {
			`{"kind":"change.accept","block":"$4","index":0}`, `{"kind":"change.reject","block":"$4","index":0}`,
		},
		"a match that was split off": {
			splitFirst, `{"kind":"text.replaceAll","find":"two","replace":"2","blocks":["$0","$1"]}`,
		},
		"offsets after a renumbering": {
			`{"kind":"block.delete","blocks":["$5"]}`, `{"kind":"text.replace","block":"$6","from":2,"to":3,"text":"C"}`,
		},
		"an id that was taken": {
			`{"kind":"block.insert","after":"$0",` + ownID, `{"kind":"block.insert","after":"$2",` + ownID,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := mergeable(t)
			if len(s.reopened().apply(test.mine).Written) == 0 {
				t.Fatal("alone, it changes nothing")
			}
			if merged := s.mergedCommands(test.theirs, test.mine); merged != nil {
				t.Errorf("it landed, and gave %q", merged.exported("txt"))
			}
		})
	}
}

func TestOffsetsAreStaleOnceABoundControlHasFollowedAnother(t *testing.T) {
	merged := withBoundData(t).mergedCommands(
		`{"kind":"text.replaceAll","blocks":["$1"],"find":"ACME","replace":"The ACME"}`,
		`{"kind":"text.replace","block":"$0","from":5,"to":9,"text":"Beta"}`,
	)
	if merged != nil {
		t.Errorf("it landed, and gave %q", merged.exported("txt"))
	}
}

func TestBatchesOnDifferentParagraphsBothLand(t *testing.T) {
	for _, test := range []struct{ theirs, mine, want string }{
		{typeInFirst, typeInSecond, "oxe two\ntxree two\nfour\n"},
		{splitFirst, typeInSecond, "one\ntwo\ntxree two\nfour\n"},
		{splitFirst, `{"kind":"text.replace","block":"$1","from":5,"to":6,"text":"\n"}`, "one\ntwo\nthree\ntwo\nfour\n"},
		{deleteSecond, typeInFirst, "oxe two\nfour\n"},
		{`{"kind":"block.delete","blocks":["$2"]}`, joinNamed, "one twothree two\na b"},
		{typeInFirst, `{"kind":"text.replaceAll","find":"four","replace":"4"}`, "oxe two\nthree two\n4\n"},
		{`{"kind":"change.accept"}`, typeInFirst, "oxe two\nthree two\n"},
	} {
		merged := mergeable(t).mergedCommands(test.theirs, test.mine)
		if merged == nil {
			t.Fatalf("%s is refused after %s", test.mine, test.theirs)
		}
		holds(t, merged.exported("txt"), test.want)
	}
}
