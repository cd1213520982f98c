package craftpkgtool

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/internal/yamlfile"
)

// checkShape finds unknown fields and values of the wrong kind. The aliases under root must be known to end.
func checkShape(root *yaml.Node) craftpkg.Problems {
	fields := fieldsOf(reflect.TypeFor[craftpkg.Manifest]())
	maps.Copy(fields, fieldsOf(reflect.TypeFor[sources]()))
	var check shapeCheck
	check.mapping("", root, fields)
	return check.problems
}

func fieldsOf(structure reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range structure.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[name] = field.Type
	}
	return fields
}

type shapeCheck struct{ problems craftpkg.Problems }

func (s *shapeCheck) mapping(prefix string, node *yaml.Node, fields map[string]reflect.Type) {
	for key, value := range yamlfile.Members(node) {
		if wanted, known := fields[key.Value]; known {
			s.value(prefix+key.Value, value, wanted)
		} else {
			s.problems.Add(prefix+key.Value, "unknown field; the fields here are %s", strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
	}
}

// yamlForms gives, for each kind of Go value, its YAML tag and how to ask for it.
var yamlForms = map[reflect.Kind]struct{ tag, words string }{
	reflect.String: {"!!str", "text, in quotes if it looks like a number"},
	reflect.Int:    {"!!int", "a whole number"},
	reflect.Bool:   {"!!bool", "true or false"},
	reflect.Slice:  {"!!seq", "a list"},
	reflect.Struct: {"!!map", "a set of fields"},
}

func (s *shapeCheck) value(where string, node *yaml.Node, wanted reflect.Type) {
	switch form := yamlForms[wanted.Kind()]; {
	case wanted == reflect.TypeFor[json.RawMessage](), node.ShortTag() == "!!null":
	case node.ShortTag() != form.tag:
		s.problems.Add(where, "must be %s", form.words)
	case wanted.Kind() == reflect.Struct:
		s.mapping(where+".", node, fieldsOf(wanted))
	case wanted.Kind() == reflect.Slice:
		for i, item := range node.Content {
			s.value(fmt.Sprintf("%s[%d]", where, i), yamlfile.Resolved(item), wanted.Elem())
		}
	}
}
