package notes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/value"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/richtext"
)

const (
	threadsSpace        = markup.MicrosoftRoot + "2018/threadedcomments"
	threadsType         = "application/vnd.ms-excel.threadedcomments+xml"
	threadsRelationship = "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment"
	// threadAuthor starts the author of the note that stands in for a thread, and the thread's id follows.
	threadAuthor = "tc="
)

// Writer writes the notes of each sheet in turn. The zero value is ready.
type Writer struct {
	copies          map[string]int // of each threaded comment, by id
	lastBlock       int            // of shape ids
	hasSeenControls bool
}

// Write adds a sheet's notes to the file, and returns its legacyDrawing element or nil.
func (w *Writer) Write(o *carry.Owner, related *ooxml.Relationships) *markup.Element {
	notes := slices.SortedStableFunc(slices.Values(o.Sheet.Notes), func(a, b book.Note) int {
		return cmp.Or(a.Cell.Row-b.Cell.Row, a.Cell.Column-b.Cell.Column)
	})
	notes = slices.CompactFunc(notes, func(a, b book.Note) bool { return a.Cell == b.Cell })
	authors, list, threads := markup.New("authors"), markup.New("commentList"), &markup.Element{Space: threadsSpace, Name: "ThreadedComments"}
	authorIDs := map[string]int{}
	var boxes []box
	for _, note := range notes {
		extra, where := markup.Restore(note.Extra, "note"), o.Sheet.Address(note.Cell.Area())
		if short := markup.Shorten(note.Text, value.MaxTextLength); short != note.Text {
			o.Drop(where, "the end of a note, which is longer than Excel's limit of 32,767 characters")
			note.Text = short
		}
		if thread := extra.Child("thread"); len(thread.List()) > 0 && thread.Get("digest") == richtext.Digest(note.Text) {
			threads.Add(w.place(thread, note)...)
			note.Author = threadAuthor + thread.Children[0].Get("id")
		} else if strings.HasPrefix(note.Author, threadAuthor+"{") {
			note.Author = ""
		}
		if _, known := authorIDs[note.Author]; !known {
			authorIDs[note.Author] = len(authors.Children)
			authors.Add(markup.New("author").WithText(o.Fit(note.Author, book.MaxShortText, where, "a note's author")))
		}
		list.Add(markup.New("comment", "ref", note.Cell.String(), "authorId", strconv.Itoa(authorIDs[note.Author])).
			Add(richtext.Join("text", note.Text, extra.Child("runs"))))
		boxes = append(boxes, box{note.Cell, extra.Get("look"), extra.Get("anchor")})
	}
	if len(notes) > 0 {
		related.Add("comments", o.AddTree("xl/comments1.xml", carry.ContentType("comments"), markup.New("comments").Add(authors, list)))
	}
	if len(threads.Children) > 0 {
		related.Add(threadsRelationship, o.AddTree("xl/threadedComments/threadedComment1.xml", threadsType, threads))
	}
	return w.writeDrawing(o, related, boxes)
}

// place puts a thread's comments in a note's cell. A copy of a thread gets ids of its own.
func (w *Writer) place(thread *markup.Element, note book.Note) []*markup.Element {
	if w.copies == nil {
		w.copies = map[string]int{}
	}
	first := thread.Children[0].Get("id")
	copies := w.copies[first]
	w.copies[first]++
	thread.Walk(func(e *markup.Element) {
		for _, name := range [...]string{"id", "parentId", "mentionId"} {
			if id, digits := e.Get(name), len("{01234567"); copies > 0 && len(id) > digits {
				e.Set(name, fmt.Sprintf("{%08X%s", copies, id[digits:]))
			}
		}
	})
	for _, comment := range thread.Children {
		comment.Set("ref", note.Cell.String())
	}
	return thread.Children
}
