// Package edit runs commands on a document, and reports which blocks they wrote.
package edit

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/word/internal/bound"
	"github.com/crafthost/crafthost/packages/word/internal/docx"
	"github.com/crafthost/crafthost/packages/word/internal/model"
	"github.com/crafthost/crafthost/packages/word/internal/props"
	"github.com/crafthost/crafthost/packages/word/internal/shown"
)

// Batch is one apply. Nothing in it outlasts the batch, so a result never depends on earlier ones.
type Batch struct {
	doc     *model.Document
	now     abi.Moment
	ids     *model.IDs
	library *props.Library
	caret   caret
	typed   strings.Builder // what text.insert has yet to put at the caret
	typist  string          // the author that it is tracked under, if any

	// Ids of blocks. Created and derived ones are reported as changed rather than written.
	written, aimed, created, derived, used, issued map[string]bool
	blobs                                          []string
	released                                       []string // stories that have lost a reference
	mayStrandParts                                 bool
	leftInObjects                                  int // matches that text.replaceAll could not replace
	openFields                                     int // field starts that the batch added, less field ends

	// Once the batch has touched a bound control: all of them, and what each showed before.
	unrecorded []*bound.Control
	controls   map[bound.Identity]string
}

// Begin starts a batch, and forgets how to undo the one before.
func Begin(d *model.Document, now abi.Moment) *Batch {
	d.Commit()
	return &Batch{
		doc: d, now: now, ids: model.NewIDs(^(uint64(now.Seed)<<11 ^ uint64(now.Time))), // Inverted, to stay off the sequence that imports use.
		written: map[string]bool{}, aimed: map[string]bool{}, created: map[string]bool{},
		derived: map[string]bool{}, used: map[string]bool{}, issued: map[string]bool{},
	}
}

// Commands holds the handler of each kind of command.
var Commands = map[string]func(*Batch, *guest.Args) error{
	"caret.docStart":     func(b *Batch, _ *guest.Args) error { return b.moveCaret(caret{}) },
	"caret.docEnd":       func(b *Batch, _ *guest.Args) error { return b.moveCaret(caret{atEnd: true}) },
	"caret.set":          (*Batch).setCaret,
	"text.insert":        (*Batch).insertText,
	"text.replace":       (*Batch).replaceText,
	"text.replaceAll":    (*Batch).replaceAll,
	"text.format":        (*Batch).formatText,
	"block.insert":       (*Batch).insertBlocks,
	"block.replace":      (*Batch).replaceBlock,
	"block.move":         (*Batch).moveBlocks,
	"block.delete":       (*Batch).deleteBlocks,
	"block.join":         (*Batch).joinBlocks,
	"block.format":       (*Batch).formatBlocks,
	"table.insert":       (*Batch).insertTable,
	"table.insertRow":    (*Batch).insertRow,
	"table.deleteRow":    (*Batch).deleteRow,
	"table.insertColumn": (*Batch).insertColumn,
	"table.deleteColumn": (*Batch).deleteColumn,
	"table.setCell":      (*Batch).setCell,
	"table.mergeCells":   (*Batch).mergeCells,
	"table.splitCell":    (*Batch).splitCell,
	"comment.add":        (*Batch).addComment,
	"comment.reply":      (*Batch).replyToComment,
	"comment.resolve":    (*Batch).resolveComment,
	"comment.delete":     (*Batch).deleteComment,
	"change.accept":      func(b *Batch, a *guest.Args) error { return b.decideChanges(a, true) },
	"change.reject":      func(b *Batch, a *guest.Args) error { return b.decideChanges(a, false) },
	"note.insert":        (*Batch).insertNote,
	"bookmark.add":       (*Batch).addBookmark,
	"break.insert":       (*Batch).insertBreak,
	"picture.set":        (*Batch).setPicture,
	"page.set":           (*Batch).setPage,
	"page.setHeader":     func(b *Batch, a *guest.Args) error { return b.setMargin(a, model.Header) },
	"page.setFooter":     func(b *Batch, a *guest.Args) error { return b.setMargin(a, model.Footer) },
}

// Run performs one command. After an error the caller rolls the document back.
func (b *Batch) Run(command *guest.Args) error {
	handle := Commands[command.Kind]
	if handle == nil {
		return abi.Refuse(abi.Unsupported, "Word has no such command")
	}
	if command.Kind != "text.insert" {
		b.finishTyping()
	}
	err := handle(b, command)
	if b.library != nil {
		b.library.Install()
	}
	return err
}

// Finish removes what the batch left without a use, and reports on it.
func (b *Batch) Finish() (abi.Applied, error) {
	b.finishTyping()
	b.removeReleased()
	if b.openFields != 0 {
		return abi.Applied{}, errHalfField
	}
	if len(b.written) == 0 || b.doc.Unchanged() {
		b.doc.Rollback() // It may have defined a style that nothing came to use.
		maps.Copy(b.aimed, b.written)
		maps.DeleteFunc(b.aimed, func(id string, _ bool) bool { return b.created[id] })
		return abi.Applied{Aimed: regions(b.aimed), Size: b.doc.Size(), Result: b.result()}, nil
	}
	for _, id := range shown.RefreshChanged(b.doc) {
		b.derived[id] = true
	}
	b.settleControls()
	if b.mayStrandParts {
		for _, node := range slices.Backward(docx.Unused(b.doc)) {
			b.doc.Remove(node)
		}
	}
	maps.DeleteFunc(b.used, func(id string, _ bool) bool { return b.created[id] })
	maps.Copy(b.derived, b.created)
	maps.DeleteFunc(b.derived, func(id string, _ bool) bool { return b.written[id] })
	maps.DeleteFunc(b.aimed, func(id string, _ bool) bool { return b.written[id] || b.created[id] })
	slices.Sort(b.blobs)
	applied := abi.Applied{
		Written: regions(b.written), Aimed: regions(b.aimed), Changed: regions(b.derived),
		Uses: slices.Sorted(maps.Keys(b.used)), Blobs: slices.Compact(b.blobs), Size: b.doc.Size(),
	}
	applied.Result = b.result()
	if len(applied.Uses) > abi.MaxRegions {
		applied.Written, applied.Uses = []abi.Region{{}}, nil
	}
	return applied, nil
}

func regions(ids map[string]bool) (all []abi.Region) {
	if ids[wholeDocument] || len(ids) > abi.MaxRegions {
		return []abi.Region{{}}
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		all = append(all, abi.Region{Scope: id})
	}
	return all
}

const wholeDocument = ""

var errHalfField = invalid("this would part a field that spans several blocks, such as a table of contents; delete or move all its blocks together")

func invalid(format string, args ...any) error { return abi.Refuse(abi.Invalid, format, args...) }

func (b *Batch) lib() *props.Library {
	if b.library == nil {
		b.library = props.NewLibrary(b.doc)
	}
	return b.library
}

func (b *Batch) date() string { return time.UnixMilli(b.now.Time).UTC().Format(time.RFC3339) }

func (b *Batch) newID() string {
	id := b.ids.Next(func(id string) bool { return b.issued[id] || b.written[id] || b.doc.Find(id) != nil })
	b.issued[id] = true
	return id
}

// identified gives ids to the new blocks at or inside the node.
func (b *Batch) identified(root *model.Node) *model.Node {
	for node := range root.All() {
		if node.ID == "" && node.Type.Rule().HasID {
			node.ID = b.newID()
		}
	}
	return root
}

// write records a change to a block. One that this batch made is nobody else's yet, so it needs no one's leave.
func (b *Batch) write(block *model.Node) {
	if !b.created[block.ID] {
		b.written[block.ID] = true
	}
}

// aim records that a command was to set something in these blocks, whether or not it is there already.
// The body and the groups have no id, and so stand for the whole document.
func (b *Batch) aim(blocks ...*model.Node) {
	for _, block := range blocks {
		b.aimed[block.ID] = true
	}
}

// aimEverywhere makes the batch stale after any other change. It is for a command whose meaning someone else can
// change without writing a block that it touches, as by deleting the paragraph that it was to join.
func (b *Batch) aimEverywhere() { b.aimed[wholeDocument] = true }

// aimWithin aims at all that the blocks hold, for a command whose author chose by what they saw there.
func (b *Batch) aimWithin(roots []*model.Node) {
	b.aim(roots...)
	if !b.aimed[wholeDocument] {
		b.aim(blocksIn(roots)...)
	}
}

// splice is the one way in which commands add and remove nodes. It writes every block that goes away.
func (b *Batch) splice(parent *model.Node, from, to int, nodes ...*model.Node) {
	removed := slices.Clone(parent.Content[from:to])
	b.noteControls(parent, removed)
	for _, root := range nodes {
		for node := range b.identified(root).All() {
			b.count(node, 1)
			if node.ID != "" && b.doc.Find(node.ID) == nil && !b.written[node.ID] {
				b.created[node.ID] = true
			}
		}
	}
	if parent.ID != "" { // Whoever read it has not seen what it holds now.
		b.derived[parent.ID] = true
	}
	b.doc.Splice(parent, from, to, nodes...)
	for _, root := range removed {
		for node := range root.All() {
			if b.count(node, -1); node.ID != "" && b.doc.Find(node.ID) != node {
				b.write(node)
			}
			if node.Type != model.CommentStart && node.Type != model.CommentEnd && node.Type != model.Comment {
				b.released = append(b.released, node.References()...)
			}
		}
	}
	b.noteStrandedParts(removed, nodes)
}

func (b *Batch) count(node *model.Node, sign int) {
	switch role := node.Attrs.Text(model.Field); {
	case role == "begin":
		b.openFields += sign
	case role == "end":
		b.openFields -= sign
	case node.Type == model.Section: // It lays out the blocks around it.
		b.written[wholeDocument] = true
	}
}

func (b *Batch) noteStrandedParts(removed, added []*model.Node) {
	if b.mayStrandParts || len(b.doc.Package.Content) == 0 {
		return
	}
	kept := map[*model.Node]bool{}
	for _, node := range added {
		if node.Attrs.Has(model.XML) {
			kept[node] = true
		}
	}
	removed = slices.DeleteFunc(removed, func(node *model.Node) bool {
		return kept[node] || node.ID == "" && !node.Attrs.Has(model.XML) && !node.Marks.Has(model.WrapperMark)
	})
	b.mayStrandParts = len(removed) > 0 && docx.Mentions(b.doc, b.lib().Codec, removed...)
}

func (b *Batch) remove(node *model.Node) {
	i := node.Index()
	b.splice(node.Parent, i, i+1)
}

// setInlines replaces a paragraph's content, unless it would stay the same.
func (b *Batch) setInlines(paragraph *model.Node, inlines []*model.Node) {
	b.aim(paragraph)
	inlines = model.Coalesce(model.WithoutBareLinks(model.WithoutEmptyLinks(inlines)))
	if !slices.EqualFunc(inlines, paragraph.Content, (*model.Node).Equal) {
		b.write(paragraph)
		b.splice(paragraph, 0, len(paragraph.Content), inlines...)
	}
}

// setAttrs changes a block's attributes, unless they would stay the same. A paragraph's style decides whether it is a heading.
func (b *Batch) setAttrs(block *model.Node, attrs model.Attrs) {
	b.aim(block)
	if attrs.Equal(block.Attrs) {
		return
	}
	t := block.Type
	if container := props.Of(t); container != nil {
		attrs = b.lib().Settle(container, attrs)
	}
	if block.IsParagraph() {
		attrs = b.lib().WithHeading(attrs, attrs.Int(model.Level))
		b.library.Install()
		t, attrs = b.doc.Classified(attrs)
	}
	if !attrs.Equal(block.Attrs) {
		b.write(block)
		b.doc.SetAttrs(block, t, attrs)
	}
}

func (b *Batch) addStory(story *model.Node) {
	at, _ := slices.BinarySearchFunc(b.doc.Stories.Content, b.identified(story), model.CompareStories)
	b.splice(b.doc.Stories, at, at, story)
}

// removeReleased removes the notes, comments, headers and footers that nothing refers to any more.
func (b *Batch) removeReleased() {
	for ; len(b.released) > 0; b.released = b.released[1:] {
		story := b.doc.Find(b.released[0])
		if story != nil && !slices.ContainsFunc(b.doc.Referrers(story.ID), func(referrer *model.Node) bool {
			return referrer.Type == model.NoteReference || referrer.Type == model.CommentReference || referrer.Type == model.Section
		}) {
			b.removeStory(story)
		}
	}
}

// removeStory also removes a comment's anchors and replies.
func (b *Batch) removeStory(story *model.Node) {
	b.remove(story)
	for referrers := b.doc.Referrers(story.ID); len(referrers) > 0; referrers = b.doc.Referrers(story.ID) {
		if referrer := referrers[0]; referrer.Type == model.Comment {
			b.removeStory(referrer)
		} else {
			b.setInlines(referrer.Parent, slices.DeleteFunc(slices.Clone(referrer.Parent.Content), func(inline *model.Node) bool { return inline == referrer }))
		}
	}
}
