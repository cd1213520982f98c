package jsonio

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// String reads a string into memory of its own.
func (r *Reader) String() string { return string(r.Bytes()) }

// Strings reads an array of strings.
func (r *Reader) Strings() (values []string) {
	for r.Array(); r.Element(); {
		values = append(values, r.String())
	}
	return values
}

// Bytes reads a string without copying it. The result lasts until the next string is read.
func (r *Reader) Bytes() []byte {
	if r.next() != '"' {
		r.expected(String)
		return nil
	}
	r.pos++
	plain := r.plainText()
	if r.pos < len(r.data) && r.data[r.pos] == '"' {
		r.pos++
		return plain
	}
	text := append(r.unescaped[:0], plain...)
	for r.pos < len(r.data) && r.data[r.pos] == '\\' {
		text = utf8.AppendRune(text, r.escape())
		text = append(text, r.plainText()...)
	}
	if r.pos == len(r.data) || r.data[r.pos] != '"' {
		r.Fail("a string is not closed, or holds a control character")
		return nil
	}
	r.pos++
	r.unescaped = text
	return text
}

// RawPlain is Raw for a string without escapes. It returns nil, and reads nothing, if another value comes next.
func (r *Reader) RawPlain() []byte {
	if r.next() != '"' {
		return nil
	}
	rest, n := r.data[r.pos:], 1
	for n < len(rest) && !needsEscape[rest[n]] {
		n++
	}
	if n == len(rest) || rest[n] != '"' {
		return nil
	}
	r.pos += n + 1
	return rest[: n+1 : n+1]
}

func (r *Reader) plainText() []byte {
	rest := r.data[r.pos:]
	n := 0
	for n < len(rest) && !needsEscape[rest[n]] {
		n++
	}
	r.pos += n
	return rest[:n:n]
}

func (r *Reader) escape() rune {
	if r.pos+1 < len(r.data) {
		if i := strings.IndexByte(`"\/bfnrt`, r.data[r.pos+1]); i >= 0 {
			r.pos += 2
			return rune("\"\\/\b\f\n\r\t"[i])
		}
	}
	unit := r.codeUnit()
	if !utf16.IsSurrogate(unit) {
		return unit
	}
	if r.pos+1 < len(r.data) && string(r.data[r.pos:r.pos+2]) == `\u` {
		if pair := utf16.DecodeRune(unit, r.codeUnit()); pair != utf8.RuneError {
			return pair
		}
	}
	r.Fail("a string holds half of a surrogate pair")
	return 0
}

func (r *Reader) codeUnit() rune {
	if rest := r.data[r.pos:]; len(rest) >= 6 && rest[1] == 'u' {
		if unit, err := strconv.ParseUint(string(rest[2:6]), 16, 16); err == nil {
			r.pos += 6
			return rune(unit)
		}
	}
	r.Fail("a string holds an unknown escape")
	return 0
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Float reads a finite number.
func (r *Reader) Float() float64 {
	r.next()
	start := r.pos
	if value, exact := r.scanNumber(); exact || r.err != nil {
		return value
	}
	value, err := strconv.ParseFloat(string(r.data[start:r.pos]), 64)
	if err != nil {
		r.Fail("a number is out of range")
		return 0
	}
	return value
}

// Int reads a whole number from low to high, which must be within ±2^53.
func (r *Reader) Int(low, high int64) int64 {
	const safeDigits = 18
	r.next()
	start := r.pos
	whole, count := r.digits(0)
	plain := count == 1 || count > 1 && count <= safeDigits && r.data[start] != '0'
	if plain && whole >= low && whole <= high && (r.pos == len(r.data) || r.data[r.pos] != '.' && r.data[r.pos]|0x20 != 'e') {
		return whole
	}
	r.pos = start
	value := r.Float()
	if r.err == nil && value == math.Trunc(value) && value >= float64(low) && value <= float64(high) {
		return int64(value)
	}
	r.Fail("expected a whole number from %d to %d", low, high)
	return low
}

// scanNumber steps over a number. A short one needs only one correctly
// rounded division, so its value comes back at once.
func (r *Reader) scanNumber() (value float64, exact bool) {
	negative := r.skip('-', '-')
	first := r.pos
	mantissa, whole := r.digits(0)
	if whole == 0 || whole > 1 && r.data[first] == '0' {
		r.pos = first
		r.Fail("expected a number")
		return 0, false
	}
	decimals := 0
	if r.skip('.', '.') {
		mantissa, decimals = r.digits(mantissa)
		if decimals == 0 {
			r.Fail("expected digits after the decimal point")
			return 0, false
		}
	}
	if r.skip('e', 'E') {
		r.skip('+', '-')
		if _, count := r.digits(0); count == 0 {
			r.Fail("expected digits in the exponent")
		}
		return 0, false
	}
	if whole+decimals > exactDigits {
		return 0, false
	}
	value = float64(mantissa) / powersOfTen[decimals]
	if negative {
		value = -value
	}
	return value, true
}

func (r *Reader) skip(a, b byte) bool {
	if r.pos < len(r.data) && (r.data[r.pos] == a || r.data[r.pos] == b) {
		r.pos++
		return true
	}
	return false
}

func (r *Reader) digits(value int64) (int64, int) {
	rest := r.data[r.pos:]
	n := 0
	for n < len(rest) && rest[n]-'0' < 10 {
		value = value*10 + int64(rest[n]-'0')
		n++
	}
	r.pos += n
	return value, n
}
