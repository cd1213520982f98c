package engine

import (
	"slices"
	"testing"

	"github.com/crafthost/crafthost/abi"
)

func TestPassages(t *testing.T) {
	s := sample(t)
	s.apply(`{"kind":"block.delete","blocks":["00000005","00000006"]}`)
	all := slices.Collect(s.Passages(""))
	var texts []string
	for i, passage := range all {
		texts = append(texts, passage.Text)
		holds(t, s.ask(`{"kind":"regions","address":"`+passage.Address+`"}`), `{"scope":"`+passage.Address+`"}`)
		if rest := slices.Collect(s.Passages(passage.Address)); !slices.Equal(rest, all[i:]) {
			t.Errorf("from %s come %q", passage.Address, rest)
		}
	}
	want := []string{
		"Terms", "Pay in thirty days.", "New words", "joined.", "tall", "wide", "left", "inner", "Contents",
		"Name, page 1‑", "x=1\nA dot", "Boxed days", "y=2", "Confidential", "Calendar days.", "Too few days?",
	}
	if !slices.Equal(texts, want) {
		t.Errorf("got %q, want %q", texts, want)
	}
}

func TestADeletedPictureHasNoPassage(t *testing.T) {
	s := fromMarkdown(t, "![Dot](data:image/gif;base64,R0lGODlhAQABAAAAADs=)\n\nKept")
	s.apply(`{"kind":"block.delete","blocks":["$0"],"track":"A"}`)
	want := []abi.Passage{{Address: s.expanded("$1"), Text: "Kept"}}
	if got := slices.Collect(s.Passages("")); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
