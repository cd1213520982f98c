package value

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Fold returns the form in which texts that differ only in case are equal.
func Fold(text string) string { return strings.ToLower(text) }

// TextLength returns a text's length in UTF-16 code units, as Excel counts it.
func TextLength(text string) (length int) {
	for _, character := range text {
		length += utf16.RuneLen(character)
	}
	return length
}

// TooLong reports whether a text has more than MaxTextLength characters.
func TooLong(text string) bool { return len(text) > MaxTextLength && TextLength(text) > MaxTextLength }

// Shortened returns a text's first characters, with an ellipsis if it has more.
func Shortened(text string, characters int) string {
	for index := range text {
		if characters == 0 {
			return text[:index] + "…"
		}
		characters--
	}
	return text
}

// Round15 rounds to the 15 significant digits that a spreadsheet shows.
func Round15(number float64) float64 {
	if math.Abs(number) < 1e15 && number == math.Trunc(number) {
		return number
	}
	var buffer [32]byte
	rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], number, 'e', 14, 64)), 64)
	if err != nil {
		return number
	}
	return rounded
}

// maxPlainLength is the longest that a number gets before it is written with an exponent.
const maxPlainLength = 20

// AppendNumber appends a number as the & operator writes it: up to 15
// significant digits, with a point, and with an exponent when it would be long.
func AppendNumber(text []byte, number float64) []byte {
	if math.Abs(number) < 1e15 && number == math.Trunc(number) {
		return strconv.AppendInt(text, int64(number), 10)
	}
	if number < 0 {
		text, number = append(text, '-'), -number
	}
	var buffer [32]byte
	scientific := strconv.AppendFloat(buffer[:0], number, 'E', 14, 64) // d.ddddddddddddddE±dd
	exponent, _ := strconv.Atoi(string(scientific[17:]))
	scientific[1] = scientific[0]
	digits := bytes.TrimRight(scientific[1:16], "0")
	const zeros = "00000000000000000000"
	switch whole := exponent + 1; {
	case whole > maxPlainLength || whole <= 0 && len("0.")-whole+len(digits) > maxPlainLength:
		return append(appendPointed(text, digits, 1), scientific[16:]...)
	case whole <= 0:
		return append(append(append(text, "0."...), zeros[:-whole]...), digits...)
	case whole >= len(digits):
		return append(append(text, digits...), zeros[:whole-len(digits)]...)
	default:
		return appendPointed(text, digits, whole)
	}
}

func appendPointed(text, digits []byte, whole int) []byte {
	if text = append(text, digits[:whole]...); whole < len(digits) {
		text = append(append(text, '.'), digits[whole:]...)
	}
	return text
}

// Append appends a scalar as plain text: nothing for a blank, TRUE or FALSE, an error's name.
func (v Value) Append(text []byte) []byte {
	if v.kind == KindNumber {
		return AppendNumber(text, v.number)
	}
	return append(text, v.String()...)
}

// String returns a scalar as Append writes it.
func (v Value) String() string {
	switch v.kind {
	case KindNumber:
		var buffer [32]byte
		return string(AppendNumber(buffer[:0], v.number))
	case KindBool:
		if v.Bool() {
			return "TRUE"
		}
		return "FALSE"
	case KindError:
		return v.Err().String()
	default:
		return v.Text()
	}
}

// AppendLiteral appends a scalar or array as a formula spells it, with quotes around text.
func (v Value) AppendLiteral(text []byte) []byte {
	switch v.kind {
	case KindText:
		return append(append(append(text, '"'), strings.ReplaceAll(v.Text(), `"`, `""`)...), '"')
	case KindArray:
		array, separator := v.Array(), byte('{')
		for row := range array.Rows {
			for column := range array.Columns {
				text = array.At(row, column).AppendLiteral(append(text, separator))
				separator = ','
			}
			separator = ';'
		}
		return append(text, '}')
	default:
		return v.Append(text)
	}
}

// ParseBool reads TRUE or FALSE in either case.
func ParseBool(text string) (truth, ok bool) {
	truth = len(text) == 4 && strings.EqualFold(text, "TRUE")
	return truth, truth || len(text) == 5 && strings.EqualFold(text, "FALSE")
}
