package guest

import (
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

// Args is one command or query, or an object inside one. Its getters return a
// zero value for a missing or wrong field; Err then names the first such field.
// For an optional field, ask Has first. A null counts as present.
type Args struct {
	Kind string
	// Actor is who sent it. Its ID is empty when the host itself asks.
	Actor  *abi.Actor
	fields []field
	nested []*Args
	path   string // how an error names this object's fields, such as "style."
	err    error
	spare  *jsonio.Reader // for the next Read
}

type field struct {
	name, value []byte
	used        bool
	plain       bool // the value is a string without escapes
}

const maxFields = 64

// Err returns the first wrong field, or else one that no getter asked for.
func (a *Args) Err() error {
	if a.err != nil {
		return a.err
	}
	for _, f := range a.fields {
		if !f.used {
			return abi.Refuse(abi.Invalid, "unknown field %.64q", a.path+string(f.name))
		}
	}
	for _, object := range a.nested {
		if err := object.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether the field is present.
func (a *Args) Has(name string) bool { return a.find(name) != nil }

// Null reports whether the field is present and null, which counts as reading it.
func (a *Args) Null(name string) bool {
	f := a.find(name)
	if f == nil || string(f.value) != "null" {
		return false
	}
	f.used = true
	return true
}

// Read passes a required field's value to read, for shapes that no getter covers.
func (a *Args) Read(name string, read func(*jsonio.Reader)) {
	f := a.find(name)
	if f == nil {
		a.fail("the field %q is missing", a.path+name)
		return
	}
	f.used = true
	r := a.spare
	a.spare = nil
	if r == nil {
		r = new(jsonio.Reader)
	}
	r.Revisit(f.value)
	read(r)
	a.spare = r
	if r.End() != nil {
		a.Fail(name, "%s", r.Cause())
	}
}

// Fail records what is wrong with a field, unless another was wrong before.
func (a *Args) Fail(name, format string, args ...any) {
	a.fail("the field %q: %s", a.path+name, fmt.Sprintf(format, args...))
}

// Plain returns a field without copying it, if it is a string that has no escapes.
func (a *Args) Plain(name string) (text []byte, ok bool) {
	f := a.find(name)
	if f == nil || !f.plain {
		return nil, false
	}
	f.used = true
	return f.value[1 : len(f.value)-1 : len(f.value)-1], true
}

// Bytes returns a string field, which it copies only if it must.
func (a *Args) Bytes(name string) []byte {
	text, ok := a.Plain(name)
	if !ok {
		a.Read(name, func(r *jsonio.Reader) { text = r.Bytes() })
	}
	return text
}

// String returns a string field.
func (a *Args) String(name string) string { return string(a.Bytes(name)) }

// Strings returns a field that is an array of strings.
func (a *Args) Strings(name string) (values []string) {
	a.Read(name, func(r *jsonio.Reader) { values = r.Strings() })
	return values
}

// Bool returns a field that is true or false.
func (a *Args) Bool(name string) (value bool) {
	a.Read(name, func(r *jsonio.Reader) { value = r.Bool() })
	return value
}

// Float returns a number field.
func (a *Args) Float(name string) (value float64) {
	a.Read(name, func(r *jsonio.Reader) { value = r.Float() })
	return value
}

// Int returns a field that is a whole number from low to high.
func (a *Args) Int(name string, low, high int) int {
	value := low
	a.Read(name, func(r *jsonio.Reader) { value = int(r.Int(int64(low), int64(high))) })
	return value
}

// Object returns a field that is an object. Its errors are also a's.
func (a *Args) Object(name string) *Args {
	object := a.child(name)
	a.Read(name, object.readFields)
	return object
}

// Objects returns a field that is an array of objects. Their errors are also a's.
func (a *Args) Objects(name string) (objects []*Args) {
	a.Read(name, func(r *jsonio.Reader) {
		for r.Array(); r.Element(); {
			object := a.child(name)
			object.readFields(r)
			objects = append(objects, object)
		}
	})
	return objects
}

// Region returns a field that is a region.
func (a *Args) Region(name string) (region abi.Region) {
	a.Read(name, func(r *jsonio.Reader) { region = readRegion(r, r.FailUnknown) })
	return region
}

// read replaces a with the next command or query of r.
func (a *Args) read(r *jsonio.Reader) error {
	*a = Args{Kind: a.Kind, Actor: a.Actor, fields: a.fields[:0], spare: a.spare}
	a.readFields(r)
	if r.Err() != nil {
		return r.Err()
	}
	if kind := a.Bytes("kind"); string(kind) != a.Kind {
		a.Kind = string(kind)
	}
	return a.err
}

func (a *Args) readFields(r *jsonio.Reader) {
	for r.Object(); r.Member(); {
		name := r.Key()
		if a.Has(string(name)) {
			r.Fail("the field %.64q appears twice", name)
		} else if len(a.fields) == maxFields {
			r.Fail("an object has more than the limit of %d fields", maxFields)
		}
		value := r.RawPlain()
		plain := value != nil
		if !plain {
			value = r.Raw()
		}
		a.fields = append(a.fields, field{name: name, value: value, plain: plain})
	}
}

func (a *Args) child(name string) *Args {
	object := &Args{path: a.path + name + "."}
	a.nested = append(a.nested, object)
	return object
}

func (a *Args) find(name string) *field {
	for i := range a.fields {
		if string(a.fields[i].name) == name {
			return &a.fields[i]
		}
	}
	return nil
}

func (a *Args) fail(format string, args ...any) {
	if a.err == nil {
		a.err = abi.Refuse(abi.Invalid, format, args...)
	}
}
