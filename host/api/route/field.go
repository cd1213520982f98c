package route

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Place is where a field travels.
type Place string

// The places.
const (
	InPath    Place = "path"
	InQuery   Place = "query"
	InHeader  Place = "header"
	InBody    Place = "body"
	InRawBody Place = "raw body"
)

// Field is one member of a route's input.
type Field struct {
	Name        string
	Place       Place
	Required    bool
	Description string
	Type        reflect.Type
	index       []int
}

// Of returns the field inside an input, which is a pointer.
func (f Field) Of(in any) reflect.Value { return reflect.ValueOf(in).Elem().FieldByIndex(f.index) }

// Set parses text into the field. A list takes items separated by commas, and grows with each call.
func (f Field) Set(in any, text string) error {
	if err := parse(f.Of(in), text); err != nil {
		return fmt.Errorf("%s must be %s", f.Name, Describe(f.Type))
	}
	return nil
}

func parse(value reflect.Value, text string) error {
	if custom, ok := value.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return custom.UnmarshalText([]byte(text))
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString(text)
		return nil
	case reflect.Bool:
		parsed, err := strconv.ParseBool(text)
		value.SetBool(parsed)
		return err
	case reflect.Int64:
		parsed, err := strconv.ParseInt(text, 10, 64)
		value.SetInt(parsed)
		return err
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return parse(value.Elem(), text)
	case reflect.Slice:
		for item := range strings.SplitSeq(text, ",") {
			value.Set(reflect.Append(value, reflect.ValueOf(item).Convert(value.Type().Elem())))
		}
		return nil
	}
	return errors.ErrUnsupported
}

// IsText reports whether Set can fill the field.
func (f Field) IsText() bool {
	switch f.Type.Kind() {
	case reflect.String, reflect.Bool, reflect.Int64, reflect.Pointer:
		return true
	case reflect.Slice:
		return f.Type.Elem().Kind() == reflect.String
	}
	return false
}

// ReadQuery fills the field from a query. A map takes every parameter that is named field.key.
func (f Field) ReadQuery(in any, query url.Values) error {
	if f.Type.Kind() != reflect.Map {
		for _, text := range query[f.Name] {
			if err := f.Set(in, text); err != nil {
				return err
			}
		}
		return nil
	}
	entries := map[string]string{}
	for name := range query {
		if key, found := strings.CutPrefix(name, f.Name+"."); found {
			entries[key] = query.Get(name)
		}
	}
	f.Of(in).Set(reflect.ValueOf(entries))
	return nil
}

// WriteQuery is the reverse of ReadQuery.
func (f Field) WriteQuery(in any, query url.Values) {
	value := f.Of(in)
	if entries, ok := value.Interface().(map[string]string); ok {
		for key, text := range entries {
			query.Set(f.Name+"."+key, text)
		}
	} else if !value.IsZero() {
		query.Set(f.Name, f.Text(in))
	}
}

// Text is the reverse of Set.
func (f Field) Text(in any) string {
	value := reflect.Indirect(f.Of(in)).Interface()
	switch value := value.(type) {
	case encoding.TextMarshaler:
		text, _ := value.MarshalText() // None of ours can fail.
		return string(text)
	case []string:
		return strings.Join(value, ",")
	}
	return fmt.Sprint(value)
}

// Describe says what a value of a type looks like, for an error message.
func Describe(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[lease.Number]():
		return `a positive decimal string, such as "1"`
	case reflect.TypeFor[quota.Bytes]():
		return `a size as a string, such as "1.5 GiB" or "1500 MiB"`
	case reflect.TypeFor[clock.Time]():
		return "a time in RFC 3339, such as 2027-01-31T00:00:00Z"
	case reflect.TypeFor[[]byte]():
		return "a string in base64"
	case reflect.TypeFor[json.RawMessage]():
		return "JSON"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return Describe(t.Elem())
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int64:
		return "a whole number"
	case reflect.Slice:
		return "an array"
	}
	return "an object"
}
