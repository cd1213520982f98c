package jsonio

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	wordBytes = 8
	// shortBytes is the longest string that is quicker to check and copy in one pass.
	shortBytes = 32
)

// Writer appends compact JSON to Buffer and places the commas. The zero value is ready.
// It may write anywhere in the capacity of Buffer.
type Writer struct{ Buffer []byte }

// BeginObject writes {.
func (w *Writer) BeginObject() { w.Buffer = append(w.separated(), '{') }

// EndObject writes }.
func (w *Writer) EndObject() { w.Buffer = append(w.Buffer, '}') }

// BeginArray writes [.
func (w *Writer) BeginArray() { w.Buffer = append(w.separated(), '[') }

// EndArray writes ].
func (w *Writer) EndArray() { w.Buffer = append(w.Buffer, ']') }

// Key writes a member's name and returns w, so that the value can follow on the same line.
func (w *Writer) Key(name string) *Writer {
	w.String(name)
	w.Buffer = append(w.Buffer, ':')
	return w
}

// Null writes null.
func (w *Writer) Null() { w.Buffer = append(w.separated(), "null"...) }

// Bool writes true or false.
func (w *Writer) Bool(value bool) { w.Buffer = strconv.AppendBool(w.separated(), value) }

// Int writes a whole number.
func (w *Writer) Int(value int64) {
	out := w.separated()
	if uint64(value) >= 1e8 || cap(out)-len(out) < wordBytes {
		w.Buffer = strconv.AppendInt(out, value, 10)
		return
	}
	// The digits are gathered in one word, because a short copy is slow in a guest.
	digits, count := uint64(value%10+'0'), 1
	for rest := uint32(value) / 10; rest > 0; rest /= 10 {
		digits, count = digits<<8|uint64(rest%10+'0'), count+1
	}
	binary.LittleEndian.PutUint64(out[len(out):len(out)+wordBytes], digits)
	w.Buffer = out[:len(out)+count]
}

// Raw writes a value that is JSON already.
func (w *Writer) Raw(value []byte) { w.Buffer = append(w.separated(), value...) }

// Float writes the shortest text that reads back as value, which must be finite.
// Negative zero is written as 0.
func (w *Writer) Float(value float64) {
	switch size := math.Abs(value); {
	case size < 1e15 && value == math.Trunc(value):
		w.Int(int64(value))
	case size >= 1e-6 && size < 1e15:
		w.Buffer = strconv.AppendFloat(w.separated(), value, 'f', -1, 64)
	case size <= math.MaxFloat64:
		w.Buffer = strconv.AppendFloat(w.separated(), value, 'e', -1, 64)
	default:
		panic("jsonio: JSON has no infinity or NaN")
	}
}

// Strings writes an array of strings.
func (w *Writer) Strings(values []string) {
	w.BeginArray()
	for _, value := range values {
		w.String(value)
	}
	w.EndArray()
}

// String writes a string. Bytes that are not UTF-8 become U+FFFD.
func (w *Writer) String(value string) {
	out := append(w.separated(), '"')
	if len(value) <= shortBytes && len(value) < cap(out)-len(out) {
		room, i := out[len(out):len(out)+len(value)+1], 0
		for ; i < len(value) && isPlain(value[i]); i++ {
			room[i] = value[i]
		}
		if i == len(value) {
			room[i], w.Buffer = '"', out[:len(out)+len(room)]
			return
		}
	}
	w.escaped(out, value)
}

func isPlain(c byte) bool { return c-' ' < utf8.RuneSelf-' ' && c != '"' && c != '\\' }

func (w *Writer) escaped(out []byte, value string) {
	if !utf8.ValidString(value) {
		value = strings.ToValidUTF8(value, "\uFFFD")
	}
	start := 0
	for i := range len(value) {
		c := value[i]
		if !needsEscape[c] {
			continue
		}
		out = append(out, value[start:i]...)
		start = i + 1
		if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else {
			out = append(out, '\\', 'u', '0', '0', '0'+c>>4, "0123456789abcdef"[c&15])
		}
	}
	w.Buffer = append(append(out, value[start:]...), '"')
}

func (w *Writer) separated() []byte {
	if n := len(w.Buffer); n > 0 {
		if last := w.Buffer[n-1]; last != '{' && last != '[' && last != ':' {
			return append(w.Buffer, ',')
		}
	}
	return w.Buffer
}

var needsEscape = func() (table [256]bool) {
	for c := range ' ' {
		table[c] = true
	}
	table['"'], table['\\'] = true, true
	return table
}()
