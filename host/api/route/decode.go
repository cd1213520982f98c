package route

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/crafthost/crafthost/host/api/problem"
)

// Decode fills an input, which is a pointer, from a request and the variables of its path.
func (s *Spec) Decode(in any, r *http.Request, path map[string]string) error {
	if r.ContentLength > s.Limit {
		return tooLarge(s.Limit)
	}
	var body io.Reader = http.MaxBytesReader(nil, r.Body, s.Limit)
	if !s.Public && r.ContentLength > 0 {
		body = announced{body, r.ContentLength}
	}
	if !s.Has(InRawBody) && r.ContentLength != 0 {
		content, err := ReadAll(body)
		if err == nil {
			err = s.DecodeJSON(in, content)
		}
		if err != nil {
			return err
		}
	}
	for _, field := range s.Fields {
		var err error
		switch field.Place {
		case InPath:
			err = field.Set(in, path[field.Name])
		case InQuery:
			err = field.ReadQuery(in, r.URL.Query())
		case InHeader:
			err = field.Set(in, r.Header.Get(field.Name))
		case InRawBody:
			field.Of(in).Set(reflect.ValueOf(body))
		}
		if err != nil {
			return problem.BadRequest("%v", err)
		}
		if field.Required && field.Of(in).IsZero() {
			return problem.BadRequest("%s is required", field.Name)
		}
		if err := checkText(field, in); err != nil {
			return err
		}
	}
	return nil
}

// checkText refuses what a database cannot hold as text.
func checkText(field Field, in any) error {
	if field.Type.Kind() == reflect.String {
		if text := field.Of(in).String(); strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
			return problem.BadRequest("%s must be UTF-8 text with no NUL", field.Name)
		}
	}
	return nil
}

// announced is a known caller's body, whose length has been charged to the host's limits.
type announced struct {
	io.Reader
	length int64
}

// ReadAll reads a request's body, and explains a failure to its sender.
func ReadAll(body io.Reader) (content []byte, err error) {
	if known, ok := body.(announced); ok {
		content = make([]byte, known.length)
		_, err = io.ReadFull(known, content)
	} else {
		content, err = io.ReadAll(body)
	}
	if limited, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(limited.Limit)
	}
	if err != nil {
		return nil, problem.BadRequest("the request's body did not arrive whole")
	}
	return content, nil
}

func tooLarge(limit int64) error {
	return problem.TooLarge("the request's body is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// DecodeJSON reads a JSON body strictly, and names the field that is wrong.
func (s *Spec) DecodeJSON(in any, content []byte) error {
	if !utf8.Valid(content) {
		return problem.BadRequest("the body is not UTF-8")
	}
	if !s.Has(InBody) {
		in = &None{}
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(in)
	if errors.Is(err, io.EOF) {
		return nil // No body is the same as {}.
	}
	if err == nil && len(bytes.TrimSpace(content[decoder.InputOffset():])) > 0 {
		err = errors.New("more follows its JSON value")
	}
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return problem.BadRequest("%s must be %s", name, Describe(wrong.Type))
	} else if ok {
		return problem.BadRequest("the body must be a JSON object")
	}
	if _, ok := errors.AsType[base64.CorruptInputError](err); ok {
		return problem.BadRequest("%s must be a string in base64", s.binaryField())
	}
	return problem.BadRequest("the body is not what this route takes: %.200s",
		strings.TrimPrefix(err.Error(), "json: "))
}

func (s *Spec) binaryField() (name string) {
	for _, field := range s.Fields {
		if field.Type == reflect.TypeFor[[]byte]() {
			name = field.Name
		}
	}
	return name
}
