package value

import (
	"cmp"
	"math"
	"unicode"
	"unicode/utf8"
)

// Compare orders two scalars as the comparison operators do: numbers, then
// texts without regard to case, then logicals, then errors. A blank counts as
// the other side's 0, "" or FALSE.
func Compare(a, b Value) int {
	if a.IsBlank() {
		a = Value{kind: b.kind}
	} else if b.IsBlank() {
		b = Value{kind: a.kind}
	}
	switch {
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.kind == KindText:
		return CompareText(a.Text(), b.Text())
	}
	return CompareNumbers(a.number, b.number)
}

// CompareNumbers orders numbers by their first 15 significant digits, so that 0.1+0.2 equals 0.3.
func CompareNumbers(a, b float64) int {
	if a != b && math.Abs(a-b) < math.Abs(a)*1e-14 {
		a, b = Round15(a), Round15(b)
	}
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return 0
}

// CompareText orders texts without regard to case: punctuation, then digits,
// then letters, with accented Latin letters beside their plain ones.
// It returns 0 exactly when the texts have the same Fold.
func CompareText(a, b string) int {
	accents := 0
	for a != "" && b != "" {
		if a[0] == b[0] && a[0] < utf8.RuneSelf {
			a, b = a[1:], b[1:]
			continue
		}
		x, xLength := utf8.DecodeRuneInString(a)
		y, yLength := utf8.DecodeRuneInString(b)
		x, y = unicode.ToLower(x), unicode.ToLower(y)
		if order := cmp.Compare(sortWeight(x), sortWeight(y)); order != 0 {
			return order
		}
		accents = cmp.Or(accents, cmp.Compare(x, y))
		a, b = a[xLength:], b[yLength:]
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), accents)
}

// RankBits is the size of a Rank.
const RankBits = 44

// Rank stands for a scalar that is not blank in a first, rough sort. Where two ranks are more than 1 apart,
// Compare puts their values in the same order. All errors have one rank.
func Rank(v Value) uint64 {
	const kindBits, sign = 3, 1 << 63
	var rank uint64
	switch v.kind {
	case KindText:
		rank = textRank(v.Text())
	case KindNumber, KindBool:
		if rank = math.Float64bits(v.number) ^ sign; v.number < 0 {
			rank = ^math.Float64bits(v.number)
		}
	default:
	}
	return uint64(v.kind)<<(RankBits-kindBits) | rank>>(64-RankBits+kindBits)
}

// textRank has a digit for each of a text's first characters, up to one that is no digit or Latin letter.
func textRank(text string) (rank uint64) {
	const digitBits, punctuation, firstDigit, firstLetter, other = 6, 1, 2, 12, 63
	shift := 64
	for _, c := range text {
		if shift -= digitBits; shift < 0 {
			break
		}
		switch weight := sortWeight(unicode.ToLower(c)); {
		case weight < 0:
			return rank | punctuation<<shift
		case weight <= '9':
			rank |= uint64(firstDigit+weight-'0') << shift
		case weight <= 'z':
			rank |= uint64(firstLetter+weight-'a') << shift
		default:
			return rank | other<<shift
		}
	}
	return rank
}

// plainLetters gives the unaccented letter of each character from U+00DF to U+017F, or a space.
const plainLetters = "saaaaaaaceeeeiiiidnooooo ouuuuy y" +
	"aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkkllllllllllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs"

func sortWeight(lower rune) rune {
	if index := int(lower) - 0xDF; index >= 0 && index < len(plainLetters) && plainLetters[index] != ' ' {
		lower = rune(plainLetters[index])
	}
	if lower < utf8.RuneSelf && uint32(lower-'0') >= 10 && uint32(lower-'a') >= 26 {
		return lower - utf8.RuneSelf
	}
	return lower
}
