package search

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crafthost/crafthost/abi"
)

// What counts towards a rank. Each outweighs all of those below it.
const (
	nameScore     = 1 << 30
	termScore     = 1 << 20 // for each term in one passage
	exactScore    = 1 << 14 // for each that is a whole word there
	neighborScore = 1 << 8  // for each that follows the term before it
	maxRepeats    = neighborScore - 1
)

// A snippet's bytes before its first match, and in all.
const (
	snippetLead  = 60
	snippetBytes = 240
)

// scored is a passage and the words in it that a search finds.
type scored struct {
	abi.Passage
	words []word
	score int
}

// bestPassage returns the first of the passages that match best. Its score also counts the matches in the others.
func bestPassage(in part, terms []term) (best scored) {
	repeats := 0
	for passage := range in.passages() {
		next := score(passage, terms)
		repeats += len(next.words)
		if next.score > best.score {
			best = next
		}
	}
	best.score += min(repeats, maxRepeats)
	return best
}

func score(passage abi.Passage, terms []term) scored {
	s := scored{Passage: passage}
	// Each has a bit for each term.
	var found, exact, neighbors uint32
	lastTerm, lastEnd := -1, 0
	for w := range words(passage.Text) {
		for i, t := range terms {
			if !t.finds(w) {
				continue
			}
			found |= 1 << i
			if w.text == t.text {
				exact |= 1 << i
			}
			if i > 0 && lastTerm == i-1 && w.from <= lastEnd+1 {
				neighbors |= 1 << i
			}
			lastTerm, lastEnd = i, w.to
			s.words = append(s.words, w)
		}
	}
	s.score = termScore*bits.OnesCount32(found) + exactScore*bits.OnesCount32(exact) +
		neighborScore*bits.OnesCount32(neighbors)
	return s
}

// snippet returns one line around the first match, and where its matches lie in code points.
func (s scored) snippet() (string, [][2]int) {
	first := s.words[0]
	from := runeStart(s.Text, first.from-snippetLead)
	if space := strings.IndexByte(s.Text[from:first.from], ' '); from > 0 && space >= 0 {
		from += space + 1
	}
	to := runeStart(s.Text, from+snippetBytes)
	if space := strings.LastIndexByte(s.Text[:to], ' '); to < len(s.Text) && space >= first.to {
		to = space
	}
	var before, after string
	if from > 0 {
		before = "…"
	}
	if to < len(s.Text) {
		after = "…"
	}
	place := func(at int) int { return utf8.RuneCountInString(before + s.Text[from:min(max(at, from), to)]) }
	var marks [][2]int
	for _, w := range s.words {
		if w.from >= to {
			break
		}
		mark := [2]int{place(w.from), place(w.to)}
		for len(marks) > 0 && marks[len(marks)-1][1] >= mark[0] {
			mark[0] = min(mark[0], marks[len(marks)-1][0])
			marks = marks[:len(marks)-1]
		}
		marks = append(marks, mark)
	}
	return before + strings.Map(onOneLine, s.Text[from:to]) + after, marks
}

func onOneLine(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
