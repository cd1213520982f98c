package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/library/page"
)

// maxWordBytes is how much of a word counts.
const maxWordBytes = 64

// word is folded text of letters and digits only, and the bytes of the text that it came from.
type word struct {
	text     string
	from, to int
	// unspaced is one or two characters of a script that leaves no space between its words.
	unspaced bool
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isUnspaced(r rune) bool {
	// Unicode gives the marks for a long vowel to no script.
	return r >= 0xE00 && (r == 'ー' || r == 'ｰ' || unicode.In(r, unspacedScripts...))
}

// isMark includes the half-width voicing marks, which Unicode counts as letters, and the soft hyphen.
func isMark(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ' || r == '\u00AD')
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// words splits text in the same way for both databases. A pair of unspaced characters,
// and a number without its thousands separators, follow their parts as words of their own.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		var previous, number word
		for at := 0; at < len(text); {
			next := wordAt(text, at)
			at = next.to
			if next.text == "" {
				continue
			}
			if !yield(next) {
				return
			}
			pairs := previous.unspaced && next.unspaced && previous.to == next.from
			if pairs && !yield(word{previous.text + next.text, previous.from, next.to, true}) {
				return
			}
			previous = next
			if !continuesNumber(text, number, next) {
				number = next
				continue
			}
			number = word{text: number.text + next.text, from: number.from, to: next.to}
			if !yield(number) {
				return
			}
		}
	}
}

// wordAt returns the word that starts at an offset, or an empty one for any other character.
func wordAt(text string, from int) word {
	first, size := utf8.DecodeRuneInString(text[from:])
	w := word{from: from, to: from + size}
	if !isLetterOrDigit(first) {
		return w
	}
	w.unspaced = isUnspaced(first)
	ascii := first < utf8.RuneSelf
	for w.to < len(text) {
		r, size := utf8.DecodeRuneInString(text[w.to:])
		if !isMark(r) && (w.unspaced || isUnspaced(r) || !isLetterOrDigit(r)) {
			break
		}
		w.to += size
		ascii = ascii && r < utf8.RuneSelf
	}
	if ascii {
		w.text = strings.ToLower(text[from:w.to])
	} else {
		w.text = strings.Map(keepInWord, page.Fold(text[from:w.to]))
	}
	w.text = w.text[:runeStart(w.text, maxWordBytes)]
	return w
}

// keepInWord drops what folding can bring in, such as the stroke of ½.
func keepInWord(r rune) rune {
	if isLetterOrDigit(r) || unicode.IsMark(r) {
		return r
	}
	return -1
}

func continuesNumber(text string, number, next word) bool {
	if len(next.text) != 3 || !isDigits(next.text) || !isDigits(number.text) || len(number.text)+3 > maxWordBytes {
		return false
	}
	switch text[number.to:next.from] {
	case ",", ".", "'", "’", "\u00A0", "\u202F":
		return true
	}
	return false
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// runeStart returns the last offset up to at where a character starts or the text ends.
func runeStart(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return max(at, 0)
}
