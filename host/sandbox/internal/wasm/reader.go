package wasm

import (
	"fmt"
	"unicode/utf8"
)

// reader takes values from a byte slice. After its first error it returns
// zeros and is at its end, so callers check once.
type reader struct {
	data []byte
	pos  int
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	r.pos = len(r.data)
}

func (r *reader) more() bool { return r.pos < len(r.data) }

func (r *reader) byte() byte {
	if r.pos >= len(r.data) {
		r.fail("it ends too early")
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) bytes(count uint32) []byte {
	if uint64(count) > uint64(len(r.data)-r.pos) {
		r.fail("it ends too early")
		return nil
	}
	start := r.pos
	r.pos += int(count)
	return r.data[start:r.pos:r.pos]
}

func (r *reader) unsigned() uint32 {
	var value uint32
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if shift == 28 && b > 0x0f {
			r.fail("an integer is too large")
			return 0
		}
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

func (r *reader) signed(bits int) int64 {
	var value int64
	for shift := 0; shift < bits; shift += 7 {
		b := r.byte()
		value |= int64(b&0x7f) << shift
		if b >= 0x80 {
			continue
		}
		if used := shift + 7; used < 64 {
			value = value << (64 - used) >> (64 - used)
		} else if b != 0 && b != 0x7f {
			break
		}
		if value == value<<(64-bits)>>(64-bits) {
			return value
		}
		break
	}
	r.fail("an integer is too large")
	return 0
}

// count reads the length of a vector whose items take at least a byte each.
func (r *reader) count(what string, limit int) int {
	count := r.unsigned()
	if uint64(count) > uint64(limit) {
		r.fail("it declares %d %s, more than the limit of %d", count, what, limit)
		return 0
	}
	if int(count) > len(r.data)-r.pos {
		r.fail("it declares %d %s in %d bytes", count, what, len(r.data)-r.pos)
		return 0
	}
	return int(count)
}

func (r *reader) index(what string, count int) uint32 {
	index := r.unsigned()
	if uint64(index) >= uint64(count) {
		r.fail("it uses %s %d, which does not exist", what, index)
		return 0
	}
	return index
}

func (r *reader) name() string {
	name := r.bytes(uint32(r.count("bytes of a name", MaxNameBytes)))
	if !utf8.Valid(name) {
		r.fail("a name is not UTF-8")
	}
	return string(name)
}

func (r *reader) valueType() byte {
	t := r.byte()
	if !isValueType(t) {
		r.fail("it uses the unknown value type %#02x", t)
	}
	return t
}

func (r *reader) referenceType() byte {
	t := r.byte()
	if t != FuncRef && t != ExternRef {
		r.fail("it uses the unknown reference type %#02x", t)
	}
	return t
}

func (r *reader) flag(what string) bool {
	b := r.byte()
	if b > 1 {
		r.fail("it uses the unknown %s %#02x", what, b)
	}
	return b == 1
}

func isValueType(t byte) bool { return t >= V128 && t <= I32 || t == FuncRef || t == ExternRef }

func vector[T any](r *reader, what string, limit int, item func() T) []T {
	items := make([]T, r.count(what, limit))
	for i := 0; i < len(items) && r.err == nil; i++ {
		items[i] = item()
	}
	return items
}
