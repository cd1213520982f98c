package agent

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi/craftpkg"
)

// Schema is a JSON Schema.
type Schema = map[string]any

// Object takes its optional properties with a ? after their names.
func Object(properties Schema) Schema {
	named, required := Schema{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		bare, optional := strings.CutSuffix(name, "?")
		named[bare] = properties[name]
		if !optional {
			required = append(required, bare)
		}
	}
	return Schema{"type": "object", "properties": named, "required": required, "additionalProperties": false}
}

func typed(kind any, description string) Schema {
	return Schema{"type": kind, "description": description}
}

// Text is a string.
func Text(description string) Schema { return typed("string", description) }

// Integer is a whole number.
func Integer(description string) Schema { return typed("integer", description) }

// decimal is a version or a generation, which is given as a string and also taken as a number.
func decimal(description string) Schema { return typed([]string{"string", "integer"}, description) }

// ListOf is an array of limited length.
func ListOf(items Schema, most int, description string) Schema {
	return Schema{"type": "array", "items": items, "maxItems": most, "description": description}
}

// anyOf is the choice among a manifest's operations for agents.
func anyOf(operations []craftpkg.Operation) Schema {
	var choices []Schema
	for _, operation := range operations {
		if operation.Agent {
			choices = append(choices, withKind(operation))
		}
	}
	if choices == nil {
		return typed("object", "This application offers agents none.")
	}
	return Schema{"type": "object", "anyOf": choices}
}

// withKind adds the member "kind", which a manifest's schemas leave out.
func withKind(operation craftpkg.Operation) Schema {
	var fields Schema
	_ = json.Unmarshal(operation.Schema, &fields) // The package's reader has checked that it is an object.
	properties := Schema{}
	if own, ok := fields["properties"].(Schema); ok {
		properties = own
	}
	properties["kind"] = Schema{"const": operation.Kind}
	required, _ := fields["required"].([]any)
	fields["properties"], fields["required"], fields["description"] = properties, append([]any{"kind"}, required...), operation.Description
	// With an id of its own, its references go on pointing inside it.
	if bytes.Contains(operation.Schema, []byte(`"$ref"`)) {
		fields["$id"] = "urn:crafthost:" + operation.Kind
	}
	return fields
}

// needsNoField reports whether an operation can be sent as its kind alone.
func needsNoField(operation craftpkg.Operation) bool {
	var fields struct{ Required []string }
	return json.Unmarshal(operation.Schema, &fields) == nil && len(fields.Required) == 0
}
