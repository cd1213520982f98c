package page

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainLetters covers what Unicode does not split into a letter and a mark, and the quotes that keyboards lack.
var plainLetters = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th",
	"‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-",
)

// Fold takes away what people leave out when they search: case, accents and width.
func Fold(text string) string {
	folded := cases.Fold().String(norm.NFKD.String(text))
	unmarked := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, folded)
	return plainLetters.Replace(unmarked)
}

// hasWords reports whether each folded word is in the page's name or slug.
func (s *Summary) hasWords(words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := Fold(s.Name) + " " + s.Slug
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
