package conversion

import (
	"slices"
	"strconv"
	"testing"

	"github.com/crafthost/crafthost/abi"
)

func TestRepeatsAreCounted(t *testing.T) {
	var r Report
	r.Drop("A1", "a link")
	r.Note(abi.NoteDiffers, "A font changed")
	r.Drop("B2", "a link")
	r.Note(abi.NoteDiffers, "A font changed")
	r.Drop("C3", "a note")
	want := []abi.Note{
		{Kind: abi.NoteDropped, Where: "A1", Message: "a link (and 1 more like it)"},
		{Kind: abi.NoteDiffers, Message: "A font changed (2 times)"},
		{Kind: abi.NoteDropped, Where: "C3", Message: "a note"},
	}
	if got := r.Notes(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNotesPastTheLimitBecomeOne(t *testing.T) {
	var r Report
	for i := range maxNotes + 5 {
		r.Drop("A1", strconv.Itoa(i))
	}
	want := []abi.Note{{Kind: abi.NoteDropped, Message: "more could not be kept than is listed here (5 times)"}}
	if got := r.Notes()[maxNotes:]; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
