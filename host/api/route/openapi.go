package route

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store/clock"
)

type object = map[string]any

// OpenAPI returns the OpenAPI 3.1 document of the routes.
func OpenAPI(specs []*Spec) ([]byte, error) {
	paths := map[string]object{}
	for _, spec := range specs {
		operation, err := spec.operation()
		if err != nil {
			return nil, err
		}
		if paths[Prefix+spec.Path] == nil {
			paths[Prefix+spec.Path] = object{}
		}
		paths[Prefix+spec.Path][strings.ToLower(spec.Method)] = operation
	}
	return json.Marshal(object{
		"openapi":    "3.1.0",
		"info":       object{"title": "Crafthost", "version": "1"},
		"security":   []object{{"token": []string{}}, {"signIn": []string{}}},
		"paths":      paths,
		"components": components,
	})
}

var components = object{
	"securitySchemes": object{
		"token": object{"type": "http", "scheme": "bearer"},
		"signIn": object{
			"type": "apiKey", "in": "cookie", "name": Cookie,
			"description": "Any method but GET also needs the sign-in's csrf_token as " + CSRFHeader + ".",
		},
	},
	"parameters": object{
		"workspace": parameter(WorkspaceParameter, InQuery, false,
			"The workspace's id or slug. Someone with one workspace may leave it out.", object{"type": "string"}),
		"admission": parameter(AdmissionHeader, InHeader, true, "An admission's session_token.",
			object{"type": "string"}),
	},
	"responses": object{"refusal": object{
		"description": "A refusal. On a dialect's routes, error may repeat the code. Some codes bring further members.",
		"content": jsonContent(object{
			"type": "object", "required": []string{"error", "code", "message"},
			"properties": object{
				"error": object{"type": "string"}, "code": object{"type": "string"},
				"message": object{"type": "string"},
			},
		}),
	}},
}

func parameter(name string, place Place, required bool, description string, schema any) object {
	return object{"name": name, "in": place, "required": required, "description": description, "schema": schema}
}

func jsonContent(schema any) object { return object{"application/json": object{"schema": schema}} }

func reference(name string) object { return object{"$ref": "#/components/" + name} }

func (s *Spec) operation() (object, error) {
	operation := object{"operationId": s.ID, "summary": s.Summary}
	parameters := []object{}
	if s.Public {
		operation["security"] = []object{}
	} else {
		parameters = append(parameters, reference("parameters/workspace"))
	}
	if s.Admitted {
		parameters = append(parameters, reference("parameters/admission"))
	}
	for _, field := range s.Fields {
		if field.Place == InBody || field.Place == InRawBody {
			continue
		}
		schema, err := schemaOf(field.Type)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, parameter(field.Name, field.Place, field.Required, field.Description, schema))
	}
	in, err := schemaOf(s.In)
	if err != nil {
		return nil, err
	}
	if s.Has(InRawBody) {
		operation["requestBody"] = object{"content": object{FileType: object{}}}
	} else if s.Has(InBody) {
		operation["requestBody"] = object{"content": jsonContent(in)}
	}
	operation["parameters"] = parameters
	operation["responses"], err = s.responses()
	return operation, err
}

func (s *Spec) responses() (object, error) {
	success := object{"description": http.StatusText(s.Status)}
	if s.Streams() {
		success["content"] = object{"text/event-stream": object{}}
	} else if s.SendsFile() {
		success["content"] = object{FileType: object{}}
	} else if s.Status != http.StatusNoContent {
		out, err := schemaOf(s.Out)
		if err != nil {
			return nil, err
		}
		success["content"] = jsonContent(out)
	}
	responses := object{
		strconv.Itoa(s.Status): success, "4XX": reference("responses/refusal"), "5XX": reference("responses/refusal"),
	}
	if s.OtherStatus != 0 {
		responses[strconv.Itoa(s.OtherStatus)] = success
	}
	return responses, nil
}

func schemaOf(t reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[lease.Number]():    {Type: "string", Pattern: "^[1-9][0-9]*$"},
		reflect.TypeFor[quota.Bytes]():     {Type: "string"},
		reflect.TypeFor[clock.Time]():      {Type: "string", Format: "date-time"},
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[json.RawMessage](): {Description: "Any JSON value."},
	}})
	if err == nil {
		forbidNullArrays(schema)
	}
	return schema, err
}

// forbidNullArrays promises [] where Go would allow null.
func forbidNullArrays(schema *jsonschema.Schema) {
	if slices.Contains(schema.Types, "array") {
		schema.Type, schema.Types = "array", nil
	}
	if schema.Items != nil {
		forbidNullArrays(schema.Items)
	}
	for _, property := range schema.Properties {
		forbidNullArrays(property)
	}
}
