// Package jsonio reads and writes JSON without reflection, which runs about
// sixteen times slower inside WebAssembly.
package jsonio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"
)

// MaxDepth is the deepest nesting that a Reader accepts.
const MaxDepth = 512

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. None means that no value starts here.
const (
	None Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "a string", "an array", "an object"}[k]
}

// Reader pulls values from strict JSON. After the first error every method
// returns a zero value and every loop ends, so callers check once, with End.
//
//	for r.Object(); r.Member(); {
//		switch string(r.Key()) {
//		case "rows":
//			for r.Array(); r.Element(); { … }
//		default:
//			r.FailUnknown()
//		}
//	}
type Reader struct {
	data      []byte
	pos       int
	depth     int
	opened    bool // the last token was { or [
	key       []byte
	unescaped []byte
	cause     string
	err       error
}

// NewReader returns a Reader over data.
func NewReader(data []byte) *Reader {
	r := new(Reader)
	r.Reset(data)
	return r
}

// Reset makes r a new Reader over data.
func (r *Reader) Reset(data []byte) {
	*r = Reader{data: data}
	if !utf8.Valid(data) {
		r.cause = "the JSON is not valid UTF-8"
		r.data, r.err = nil, errors.New(r.cause)
	}
}

// Revisit makes r a new Reader over a value that Raw returned, whose encoding needs no second check.
func (r *Reader) Revisit(raw []byte) { *r = Reader{data: raw} }

// Err returns the first error so far.
func (r *Reader) Err() error { return r.err }

// Cause returns the first error's text without its position.
func (r *Reader) Cause() string { return r.cause }

// End checks that only white space remains, and returns the first error.
func (r *Reader) End() error {
	r.next()
	if r.pos < len(r.data) {
		r.Fail("unexpected text after the JSON value")
	}
	return r.err
}

// Fail records an error at the current position, unless there is one already.
func (r *Reader) Fail(format string, args ...any) {
	if r.err == nil {
		r.cause = fmt.Sprintf(format, args...)
		r.err = fmt.Errorf("%s (at byte %d)", r.cause, r.pos)
	}
	r.pos = len(r.data)
}

// FailUnknown records that the current member is not one that the caller knows.
func (r *Reader) FailUnknown() { r.Fail("unknown field %.64q", r.key) }

// Peek returns the kind of the next value without reading it.
func (r *Reader) Peek() Kind {
	switch c := r.next(); {
	case c == '"':
		return String
	case c == '-' || c-'0' < 10:
		return Number
	case c == '{':
		return Object
	case c == '[':
		return Array
	case c == 't' || c == 'f':
		return Bool
	case c == 'n':
		return Null
	}
	return None
}

// Object enters an object. Call Member until it returns false.
func (r *Reader) Object() { r.enter('{', Object) }

// Array enters an array. Call Element until it returns false.
func (r *Reader) Array() { r.enter('[', Array) }

// Element reports whether the array has another value, which the caller must then read.
func (r *Reader) Element() bool { return r.more(']') }

// Member reports whether the object has another member, whose value the caller must then read.
func (r *Reader) Member() bool {
	if !r.more('}') {
		return false
	}
	// An escaped key keeps its buffer, so that reading the value cannot overwrite it.
	buffer := r.unescaped
	r.unescaped = nil
	r.key = r.Bytes()
	r.unescaped = buffer
	if r.next() != ':' {
		r.Fail("expected a colon")
		return false
	}
	r.pos++
	return true
}

// Key returns the name of the latest member.
func (r *Reader) Key() []byte { return r.key }

// Null reads a null if one comes next, and reports whether it did.
func (r *Reader) Null() bool { return r.next() == 'n' && r.word("null") }

// Bool reads true or false.
func (r *Reader) Bool() bool {
	switch r.next() {
	case 't':
		return r.word("true")
	case 'f':
		r.word("false")
	default:
		r.expected(Bool)
	}
	return false
}

// Raw checks and skips the next value, and returns its text.
func (r *Reader) Raw() []byte {
	kind := r.Peek()
	start := r.pos
	switch kind {
	case Object:
		for r.Object(); r.Member(); {
			r.Raw()
		}
	case Array:
		for r.Array(); r.Element(); {
			r.Raw()
		}
	case String:
		r.Bytes()
	case Number:
		r.scanNumber()
	case Bool:
		r.Bool()
	case Null:
		r.Null()
	case None:
		r.Fail("expected a JSON value")
	}
	if r.err != nil {
		return nil
	}
	return r.data[start:r.pos:r.pos]
}

// Skip skips the next value if its text is known, an object or array that Raw has returned. It is much quicker than Raw.
func (r *Reader) Skip(known []byte) bool {
	r.next()
	rest := r.data[r.pos:]
	if len(known) == 0 || len(known) > len(rest) {
		return false
	}
	// In wasm, bytes.Equal takes one byte at a time.
	const word = 8
	same := 0
	for same+word <= len(known) && binary.LittleEndian.Uint64(known[same:]) == binary.LittleEndian.Uint64(rest[same:]) {
		same += word
	}
	if string(known[same:]) != string(rest[same:len(known)]) {
		return false
	}
	r.pos += len(known)
	return true
}

// next skips white space and returns the byte there, or 0 at the end.
func (r *Reader) next() byte {
	for r.pos < len(r.data) {
		c := r.data[r.pos]
		if c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
		r.pos++
	}
	return 0
}

func (r *Reader) enter(bracket byte, kind Kind) {
	if r.next() != bracket {
		r.expected(kind)
		return
	}
	r.pos++
	r.opened = true
	r.depth++
	if r.depth > MaxDepth {
		r.Fail("the JSON nests deeper than the limit of %d levels", MaxDepth)
	}
}

func (r *Reader) more(closing byte) bool {
	c, opened := r.next(), r.opened
	r.opened = false
	switch {
	case c == closing:
		r.pos++
		r.depth--
		return false
	case opened && c != 0:
		return true
	case c == ',':
		r.pos++
		return true
	}
	r.Fail("expected a comma or %c", closing)
	return false
}

func (r *Reader) word(word string) bool {
	end := r.pos + len(word)
	if end > len(r.data) || string(r.data[r.pos:end]) != word {
		r.Fail("expected %s", word)
		return false
	}
	r.pos = end
	return true
}

func (r *Reader) expected(kind Kind) { r.Fail("expected %s, found %s", kind, r.Peek()) }
