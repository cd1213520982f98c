package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/sandbox/view"
)

// An engine reports the values that an upgrade changes. What it now reads differently it cannot know,
// so the host compares the text that the two engines draw.

const (
	maxTextNotes = 20
	// leadIn is how much of what two lines have in common a note quotes, in characters.
	leadIn = 30
)

// differences leaves out the notes on what is kept as it was.
func differences(notes []abi.Note) []abi.Note {
	return slices.DeleteFunc(slices.Clone(notes), func(note abi.Note) bool { return note.Kind == abi.NoteUnsupported })
}

// shownText returns the lines that the head's engine draws, or why it does not.
func (s *Service) shownText(ctx context.Context, at lease.Handle) (lines []string, err error) {
	err = s.withVersion(ctx, at, at.Content.Version, func(o *opened) (err error) {
		lines, err = o.lines()
		return err
	})
	return lines, err
}

func (o *opened) lines() ([]string, error) {
	tree, err := render(o)
	if err != nil {
		return nil, err
	}
	return view.Lines(tree)
}

// compareShown returns a note for each line that an instance draws otherwise than before.
func compareShown(before []string, notDrawn error, o *opened) (notes []abi.Note) {
	if _, failed := errors.AsType[*sandbox.Fault](notDrawn); failed {
		// An engine that refuses to draw, or may not run, showed nobody anything. One that ran out of room may have.
		return []abi.Note{{Kind: abi.NoteDiffers, Message: "it could not be drawn as it was, so the two were not compared"}}
	}
	if notDrawn != nil {
		return nil
	}
	after, err := o.lines()
	if err != nil {
		return []abi.Note{{Kind: abi.NoteDiffers, Message: "it can no longer be drawn: " + err.Error()}}
	}
	gone, fresh := lacking(before, after), lacking(after, before)
	if withoutSpace(gone) == withoutSpace(fresh) {
		return nil
	}
	count := max(len(gone), len(fresh))
	for i := range min(count, maxTextNotes) {
		notes = append(notes, abi.Note{Kind: abi.NoteDiffers, Message: describeLine(lineAt(gone, i), lineAt(fresh, i))})
	}
	if count > maxTextNotes {
		notes = append(notes, abi.Note{Kind: abi.NoteDiffers, Message: fmt.Sprintf("%d more lines read differently", count-maxTextNotes)})
	}
	return notes
}

// lacking returns the lines that others does not have, or not as often.
func lacking(lines, others []string) (lacked []string) {
	unmatched := make(map[string]int, len(others))
	for _, line := range others {
		unmatched[line]++
	}
	for _, line := range lines {
		unmatched[line]--
		if unmatched[line] < 0 {
			lacked = append(lacked, line)
		}
	}
	return lacked
}

func withoutSpace(lines []string) string { return strings.ReplaceAll(strings.Join(lines, ""), " ", "") }

func lineAt(lines []string, index int) []rune {
	if index < len(lines) {
		return []rune(lines[index])
	}
	return nil
}

func describeLine(was, now []rune) string {
	if was == nil {
		return fmt.Sprintf("“%.120s” now shows", string(now))
	}
	if now == nil {
		return fmt.Sprintf("“%.120s” no longer shows", string(was))
	}
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	start := max(same-leadIn, 0)
	return fmt.Sprintf("“%.120s” now reads “%.120s”", string(was[start:]), string(now[start:]))
}
