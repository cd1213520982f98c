package edit

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/packages/word/internal/limits"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/plaintext"
	"github.com/crafthost/crafthost/packages/word/internal/shown"
)

// The getters below record a wrong value as the field's error, so a handler reads all its fields and then asks Err once.

func checked(a *guest.Args, name string, check func(r *jsonio.Reader, value string) string) (value string) {
	a.Read(name, func(r *jsonio.Reader) { value = check(r, r.String()) })
	return value
}

func validText(r *jsonio.Reader, text string) string {
	if !model.Storable(strings.ReplaceAll(text, "\v", ""), true) {
		r.Fail("it holds a control character, which a document cannot")
	}
	if strings.Count(text, "\n")+strings.Count(text, "\r") > plaintext.MaxLines {
		r.Fail("it has more than the limit of %d lines", plaintext.MaxLines)
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// textField reads text in which a newline ends a paragraph and a vertical tab breaks a line.
func textField(a *guest.Args, name string) string { return checked(a, name, validText) }

// nameField reads one line that is not empty.
func nameField(a *guest.Args, name string) string { return checked(a, name, validName) }

func validName(r *jsonio.Reader, value string) string {
	if value == "" || !model.Storable(value, false) {
		r.Fail("expected one line of text")
	}
	return value
}

func authorField(a *guest.Args, name string) string {
	return checked(a, name, func(r *jsonio.Reader, value string) string {
		if limits.Length(value) > limits.MaxAuthor {
			r.Fail("Word takes an author's name of up to %d characters", limits.MaxAuthor)
		}
		return validName(r, value)
	})
}

// tracker reads the author under whose name a change is tracked, or "".
func tracker(a *guest.Args) string {
	if !a.Has("track") {
		return ""
	}
	return authorField(a, "track")
}

func flag(a *guest.Args, name string) bool { return a.Has(name) && a.Bool(name) }

func choiceField(a *guest.Args, name string, choices ...string) string {
	return checked(a, name, func(r *jsonio.Reader, value string) string {
		if !slices.Contains(choices, value) {
			r.Fail("expected one of %s", strings.Join(choices, ", "))
		}
		return value
	})
}

func (b *Batch) found(r *jsonio.Reader, wanted string, fits func(*model.Node) bool) *model.Node {
	block, err := b.doc.Block(r.String())
	if err != nil {
		r.Fail("%v", err)
	} else if !fits(block) {
		r.Fail("%q is a %s, not %s", block.ID, block.Type, wanted)
	}
	return block
}

func (b *Batch) nodeField(a *guest.Args, name, wanted string, fits func(*model.Node) bool) (block *model.Node) {
	a.Read(name, func(r *jsonio.Reader) { block = b.found(r, wanted, fits) })
	return block
}

func (b *Batch) typedField(a *guest.Args, name string, t model.Type) *model.Node {
	return b.nodeField(a, name, "a "+t.String(), func(n *model.Node) bool { return n.Type == t })
}

func (b *Batch) paragraphField(a *guest.Args, name string) *model.Node {
	return b.nodeField(a, name, "a paragraph or heading", (*model.Node).IsParagraph)
}

// standsAlone reports whether a node is a block among others, unlike a row, a cell, a story or the last section.
func standsAlone(n *model.Node) bool { return n.Parent.Type.Rule().Children == model.AmongBlocks }

func (b *Batch) blockField(a *guest.Args, name string) *model.Node {
	return b.nodeField(a, name, "a block in the flow of text", standsAlone)
}

// blockList reads "blocks", and leaves out repeats and those that lie inside others.
func (b *Batch) blockList(a *guest.Args, fits func(*model.Node) bool) (blocks []*model.Node) {
	listed := map[*model.Node]bool{}
	a.Read("blocks", func(r *jsonio.Reader) {
		for r.Array(); r.Element(); {
			if block := b.found(r, "a block in the flow of text", fits); block != nil && !listed[block] {
				blocks, listed[block] = append(blocks, block), true
			}
		}
	})
	return slices.DeleteFunc(blocks, func(block *model.Node) bool {
		for block = block.Parent; block != nil && !listed[block]; {
			block = block.Parent
		}
		return block != nil
	})
}

func anyBlock(*model.Node) bool { return true }

// scope reads the optional "blocks" that a command is limited to.
func (b *Batch) scope(a *guest.Args) []*model.Node {
	if a.Has("blocks") {
		return b.blockList(a, anyBlock)
	}
	return b.stories()
}

// stories returns the roots of all the document's blocks.
func (b *Batch) stories() []*model.Node { return []*model.Node{b.doc.Body, b.doc.Final, b.doc.Stories} }

// patch is a change to attributes.
type patch struct {
	set     model.Attrs
	cleared []model.Key
}

func (p patch) onto(attrs model.Attrs) model.Attrs { return attrs.Without(p.cleared...).With(p.set...) }

// keys returns those that the patch sets or clears.
func (p patch) keys() []model.Key {
	keys := slices.Clone(p.cleared)
	for _, attr := range p.set {
		keys = append(keys, attr.Key)
	}
	return keys
}

// patchFields reads the fields that are named after these keys. A null removes the attribute.
func patchFields(a *guest.Args, keys ...model.Key) (p patch) {
	for _, key := range keys {
		rule := key.Rule()
		if a.Null(rule.Name) {
			p.cleared = append(p.cleared, key)
		} else if a.Has(rule.Name) {
			a.Read(rule.Name, func(r *jsonio.Reader) { p.set = p.set.With(readAttr(r, key)) })
		}
	}
	return p
}

func readAttr(r *jsonio.Reader, key model.Key) (attr model.Attr) {
	switch rule := key.Rule(); rule.Kind {
	case model.BoolKind:
		attr = key.Bool(r.Bool())
	case model.IntKind:
		attr = key.Int(int(r.Int(int64(rule.Low), int64(rule.High))))
	case model.PointsKind:
		attr = key.Number(r.Float())
	case model.ColorKind:
		if attr = key.Text(strings.ToLower(r.String())); !attr.Valid() {
			r.Fail("expected a colour as #rrggbb")
		}
	default:
		if attr = key.Text(r.String()); !attr.Valid() {
			r.Fail("expected one of %s", strings.Join(rule.Choices, ", "))
		} else if !model.Storable(attr.Text, true) {
			r.Fail("it holds a control character")
		}
	}
	if _, limit := limits.Attr(model.TextStyleMark, attr); limit != "" {
		r.Fail("%s", limit)
	}
	return attr
}

const cutsObject = "would split an equation, form field or other object, which can only be replaced whole"

// offsetField reads an offset in code points and returns it in bytes, or fallback if the field is absent.
func (b *Batch) offsetField(a *guest.Args, name string, paragraph *model.Node, fallback int) int {
	offset, text := fallback, paragraph.InlineText()
	if a.Has(name) {
		if shown.HasCountedField(paragraph) {
			b.aimEverywhere()
		}
		a.Read(name, func(r *jsonio.Reader) {
			if offset = model.ByteOffset(text, int(r.Int(0, math.MaxInt32))); offset < 0 {
				r.Fail("the paragraph ends at offset %d", utf8.RuneCountInString(text))
			} else if !model.CharactersOf(text).Boundary(offset) {
				r.Fail("the offset would split a character")
			} else if (model.Span{From: offset, To: offset}).Cuts(paragraph.ObjectSpans()) {
				r.Fail("the offset %s", cutsObject)
			}
		})
	}
	return offset
}

// point is a place in a paragraph.
type point struct {
	paragraph *model.Node
	offset    int
}

// pointFields reads "block" and either "offset" or a "quote" that the point follows. Without either, the point is the paragraph's end.
func (b *Batch) pointFields(a *guest.Args) (point, error) {
	paragraph := b.paragraphField(a, "block")
	if paragraph == nil {
		return point{}, a.Err()
	}
	text := paragraph.InlineText()
	if a.Has("quote") {
		span, err := quoteFields(a, paragraph)
		return point{paragraph, span.To}, err
	}
	return point{paragraph, b.offsetField(a, "offset", paragraph, len(text))}, nil
}

// stretch is a range within one paragraph.
type stretch struct {
	paragraph *model.Node
	model.Span
}

// rangeFields reads "block" with "from" and "to" or with "quote". Where several is set, "endBlock" may carry the range into a later paragraph.
func (b *Batch) rangeFields(a *guest.Args, several bool) ([]stretch, error) {
	first := b.paragraphField(a, "block")
	last := first
	if several && a.Has("endBlock") {
		last = b.paragraphField(a, "endBlock")
	}
	if first == nil || last == nil {
		return nil, a.Err()
	}
	lastText := last.InlineText()
	if a.Has("quote") {
		if a.Has("from") || a.Has("to") || first != last {
			return nil, invalid(`give either "quote", or "from" and "to"`)
		}
		span, err := quoteFields(a, first)
		return []stretch{{first, span}}, err
	}
	from, to := b.offsetField(a, "from", first, 0), b.offsetField(a, "to", last, len(lastText))
	if first == last && from <= to {
		return []stretch{{first, model.Span{From: from, To: to}}}, nil
	}
	var all []stretch
	for node := range first.Onwards(first.Story()) {
		if node == last && len(all) > 0 {
			all[0].From = from
			return append(all, stretch{last, model.Span{To: to}}), nil
		}
		if node.IsParagraph() {
			all = append(all, stretch{node, model.Span{To: len(node.InlineText())}})
		}
	}
	return nil, invalid("the range ends before it starts")
}

func quoteFields(a *guest.Args, paragraph *model.Node) (model.Span, error) {
	quote, occurrence := a.String("quote"), 0
	if a.Has("occurrence") {
		occurrence = a.Int("occurrence", 1, math.MaxInt32)
	}
	var spans []model.Span
	for _, exact := range []bool{true, false} {
		if quote != "" && spans == nil {
			spans = model.Search{Text: quote, MatchCase: true, Exact: exact}.Matcher()(paragraph.InlineText())
		}
	}
	switch {
	case len(spans) == 0 || occurrence > len(spans):
		return model.Span{}, invalid("the paragraph holds %.80q %d times; read its text again", quote, len(spans))
	case len(spans) > 1 && occurrence == 0:
		return model.Span{}, abi.Refuse(abi.Ambiguous, `the paragraph holds %.80q %d times; say which with "occurrence", from 1`, quote, len(spans))
	case spans[max(occurrence, 1)-1].Cuts(paragraph.ObjectSpans()):
		return model.Span{}, invalid("the quote %.80q %s", quote, cutsObject)
	}
	return spans[max(occurrence, 1)-1], nil
}
