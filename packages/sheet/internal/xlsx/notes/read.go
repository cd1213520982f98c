// Package notes converts a sheet's notes and threaded comments, and the VML drawing that has their boxes and any form controls.
// A note's formatting, box and thread stay in its Extra, so that they go wherever the note goes.
package notes

import (
	"github.com/crafthost/crafthost/packages/internal/ooxml"
	"github.com/crafthost/crafthost/packages/sheet/internal/address"
	"github.com/crafthost/crafthost/packages/sheet/internal/book"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/carry"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/markup"
	"github.com/crafthost/crafthost/packages/sheet/internal/xlsx/richtext"
)

// Reader reads the notes of each sheet in turn. The zero value is ready.
type Reader struct {
	looks map[string]bool // the digests of those that the workbook carries
}

// Read reads a sheet's notes. The drawing is the part that its legacyDrawing element names, or "".
func (r *Reader) Read(c *carry.Collector, sheet *book.Sheet, related *ooxml.Relationships, drawing string) {
	boxes := r.readDrawing(c, drawing)
	threads, threaded := readThreads(c.Tree(related.Target("threadedComment")))
	comments := c.Tree(related.Target("comments"))
	authors, seen := comments.Child("authors").List(), map[address.Cell]bool{}
	add := func(at address.Cell, author, text string, layout *markup.Element) {
		if seen[at] {
			return
		}
		extra := markup.New("note", "look", boxes[at].look, "anchor", boxes[at].anchor).Add(layout)
		if thread := threads[at]; thread != nil {
			extra.Add(thread.Set("digest", richtext.Digest(text)))
		}
		seen[at], sheet.Notes = true, append(sheet.Notes, book.Note{Cell: at, Author: author, Text: text, Extra: markup.Leftover(extra)})
	}
	for comment := range comments.Child("commentList").All("comment") {
		area, ok := address.ParseArea(comment.Get("ref"))
		if !ok {
			c.Drop(carry.Where(sheet), "a note that names no valid cell")
			continue
		}
		author := ""
		if index := markup.Int(comment.Get("authorId")); uint(index) < uint(len(authors)) {
			author = markup.Decode(authors[index].Text)
		}
		text, layout := richtext.Split(comment.Child("text"))
		add(area.First(), author, text, layout)
	}
	for _, at := range threaded {
		add(at, "", markup.Decode(threads[at].Find("text").Content()), nil)
	}
}

// readThreads groups threaded comments by cell, and lists those cells in order.
func readThreads(root *markup.Element) (threads map[address.Cell]*markup.Element, cells []address.Cell) {
	threads = map[address.Cell]*markup.Element{}
	for comment := range root.All("threadedComment") {
		if at, ok := address.ParseCell(comment.Take("ref")); ok {
			if threads[at] == nil {
				threads[at], cells = markup.New("thread"), append(cells, at)
			}
			threads[at].Add(comment)
		}
	}
	return threads, cells
}
