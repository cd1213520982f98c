// Package route describes HTTP routes as data, so that the server, the client,
// the command line and the OpenAPI document all follow one definition.
//
// A route's input is a struct. A field with a path tag is part of the address, one with
// a header tag is a header, and an io.Reader is a raw body. The others are named by their json tags, and
// travel in the JSON body, or in the query when there is none. A field without
// omitempty is required, and a jsonschema tag describes it.
package route

import (
	"cmp"
	"io"
	"net/http"
	"reflect"
	"strings"
)

// Prefix starts every route's path.
const Prefix = "/api/v1"

// Headers and parameters that are not part of any one route's input.
const (
	AdmissionHeader    = "X-Craft-Session"
	CSRFHeader         = "X-CSRF-Token"
	WorkspaceParameter = "workspace_id"
	Cookie             = "crafthost_signin"
)

const defaultLimit = 64 << 10

// Spec is one route.
type Spec struct {
	ID      string
	Method  string
	Path    string
	Summary string
	// Status is that of success; 200 when it is 0. OtherStatus is a second one that the route may give.
	Status, OtherStatus int
	// Limit bounds the request's body; 64 KiB when it is 0.
	Limit int64
	// Public routes need no credential. Admitted ones also need AdmissionHeader.
	Public, Admitted bool
	// Saves marks a route that a release of the same admission's lease waits for.
	Saves bool
	// Frequent routes are matched first, and a small request's credential is checked by the handler alone.
	Frequent bool
	// OnlyReads marks a route that changes nothing, though its method is not GET.
	OnlyReads bool
	// Whole marks a route whose answer holds a whole document or file.
	Whole bool

	In, Out reflect.Type
	Fields  []Field
}

// Route is a Spec whose input and output types are known to the compiler.
type Route[In, Out any] struct{ *Spec }

// None is the input of a route that takes nothing, and the output of one that answers 204.
type None struct{}

// Events is the output of a route that answers with server-sent events.
type Events struct{}

// File is the output of a route that answers with raw bytes, as FileType.
type File struct{}

// FileType is the media type of raw bytes.
const FileType = "application/octet-stream"

// New completes a Spec from its types and a pattern such as "GET /pages/{page}".
func New[In, Out any](id, pattern, summary string, spec Spec) Route[In, Out] {
	spec.ID, spec.Summary = id, summary
	spec.Method, spec.Path, _ = strings.Cut(pattern, " ")
	spec.In, spec.Out = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	if spec.Out == reflect.TypeFor[None]() {
		spec.Status = http.StatusNoContent
	}
	spec.Status, spec.Limit = cmp.Or(spec.Status, http.StatusOK), cmp.Or(spec.Limit, defaultLimit)
	spec.Fields = fieldsOf(spec.In, spec.Method)
	return Route[In, Out]{&spec}
}

// Has reports whether any of the route's fields travels in a place.
func (s *Spec) Has(place Place) bool {
	for _, field := range s.Fields {
		if field.Place == place {
			return true
		}
	}
	return false
}

// Streams reports whether the route answers with events.
func (s *Spec) Streams() bool { return s.Out == reflect.TypeFor[Events]() }

// SendsFile reports whether the route answers with raw bytes.
func (s *Spec) SendsFile() bool { return s.Out == reflect.TypeFor[File]() }

func fieldsOf(in reflect.Type, method string) (fields []Field) {
	rest := InBody
	if _, raw := in.FieldByName("Body"); raw || method == http.MethodGet || method == http.MethodDelete {
		rest = InQuery
	}
	for _, f := range reflect.VisibleFields(in) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		field := Field{
			Name: name, Place: rest, Required: options == "", Description: f.Tag.Get("jsonschema"), Type: f.Type,
			index: f.Index,
		}
		switch {
		case f.Tag.Get("path") != "":
			field.Name, field.Place = f.Tag.Get("path"), InPath
		case f.Tag.Get("header") != "":
			field.Name, field.Place, field.Required = f.Tag.Get("header"), InHeader, false
		case f.Type == reflect.TypeFor[io.Reader]():
			field.Name, field.Place, field.Required = "file", InRawBody, false
		case f.Anonymous || !f.IsExported() || name == "-":
			continue
		}
		fields = append(fields, field)
	}
	return fields
}
