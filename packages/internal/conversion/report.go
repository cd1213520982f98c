// Package conversion collects what an import or an export has to tell the user.
package conversion

import (
	"fmt"
	"slices"

	"github.com/crafthost/crafthost/abi"
)

// maxNotes leaves room in a reply for other notes, such as those of a recalculation.
const maxNotes = 300

// Report holds the notes of one conversion, and its first error. The zero value is ready.
type Report struct {
	notes  []abi.Note
	counts map[string]int // by message
	err    error
}

// Note says something about the file as a whole.
func (r *Report) Note(kind abi.NoteKind, message string) { r.NoteAt(kind, "", message) }

// Drop notes something at a place that is not in the result.
func (r *Report) Drop(where, message string) { r.NoteAt(abi.NoteDropped, where, message) }

// NoteAt says something at a place. The same message again only raises its count.
func (r *Report) NoteAt(kind abi.NoteKind, where, message string) {
	if r.counts == nil {
		r.counts = map[string]int{}
	}
	if len(r.notes) >= maxNotes && r.counts[message] == 0 {
		where, message = "", "more could not be kept than is listed here"
	}
	if r.counts[message] == 0 {
		r.notes = append(r.notes, abi.Note{Kind: kind, Where: where, Message: message})
	}
	r.counts[message]++
}

// Notes returns the notes in the order in which they first came up, each with its first place.
func (r *Report) Notes() []abi.Note {
	notes := slices.Clone(r.notes)
	for i, note := range notes {
		switch count := r.counts[note.Message]; {
		case count == 1:
		case note.Where == "":
			notes[i].Message += fmt.Sprintf(" (%d times)", count)
		default:
			notes[i].Message += fmt.Sprintf(" (and %d more like it)", count-1)
		}
	}
	return notes
}

// Fail records an error, unless it is nil or there is one already. After it, results may be incomplete.
func (r *Report) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Err returns the first error.
func (r *Report) Err() error { return r.err }
