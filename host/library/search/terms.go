package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/api/problem"
)

// The limits of a search.
const (
	maxQueryBytes = 1000
	maxTerms      = 32
	// minPrefix is how many letters a term needs before it also finds the words that it begins.
	minPrefix = 3
)

// term is a word to look for.
type term struct {
	text   string
	prefix bool
}

func (t term) finds(w word) bool {
	return w.text == t.text || t.prefix && strings.HasPrefix(w.text, t.text)
}

func (t term) isIn(text string) bool {
	for w := range words(text) {
		if t.finds(w) {
			return true
		}
	}
	return false
}

// parse takes the words of a search. No character has a special meaning.
func parse(query string) ([]term, error) {
	if len(query) > maxQueryBytes {
		return nil, problem.BadRequest("the search is longer than the limit of %d bytes", maxQueryBytes)
	}
	var kept []word
	for w := range words(query) {
		// A pair of characters, or a whole number, stands for its parts.
		kept = slices.DeleteFunc(kept, func(part word) bool { return part.from >= w.from && part.to <= w.to })
		kept = append(kept, w)
	}
	var terms []term
	for _, w := range kept {
		prefix := !w.unspaced && !isDigits(w.text) && utf8.RuneCountInString(w.text) >= minPrefix
		if t := (term{w.text, prefix}); !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	switch {
	case len(terms) == 0:
		return nil, problem.BadRequest("a search needs a letter or a digit; it looks for words, and has no operators")
	case len(terms) > maxTerms:
		return nil, problem.BadRequest("the search has more than the limit of %d words", maxTerms)
	}
	return terms, nil
}
