package hosttest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Reply is an answer, or an event. Its checks end the test when they fail, and return the reply.
type Reply struct {
	Status  int
	Header  http.Header
	Body    []byte
	t       testing.TB
	request string
}

func (r *Reply) fail(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("%s: %s\n%d %.1500s", r.request, fmt.Sprintf(format, args...), r.Status, r.Body)
}

// Want checks the status, and that the body holds each text.
func (r *Reply) Want(status int, texts ...string) *Reply {
	r.t.Helper()
	if r.Status != status {
		r.fail("want the status %d", status)
	}
	for _, text := range texts {
		if !strings.Contains(string(r.Body), text) {
			r.fail("want %q in the body", text)
		}
	}
	return r
}

// Lacks checks that the body holds none of the texts.
func (r *Reply) Lacks(texts ...string) *Reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(string(r.Body), text) {
			r.fail("want no %q in the body", text)
		}
	}
	return r
}

// Has checks members, given as path and value in turn. Values are compared as JSON, so "1" is not 1.
func (r *Reply) Has(pathsAndValues ...any) *Reply {
	r.t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		path := pathsAndValues[i].(string)
		got, _ := json.Marshal(r.Get(path))
		if want, _ := json.Marshal(pathsAndValues[i+1]); string(got) != string(want) {
			r.fail("%s is %s, want %s", path, got, want)
		}
	}
	return r
}

// Get returns the member at a path such as "grants.0.level", or nil. "#" is an array's length.
func (r *Reply) Get(path string) (value any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, &value); err != nil {
		r.fail("the body is not JSON")
	}
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		array, isArray := value.([]any)
		value = object[step]
		if index, err := strconv.Atoi(step); err == nil && index < len(array) {
			value = array[index]
		} else if isArray && step == "#" {
			value = len(array)
		}
	}
	return value
}

// Text returns a member that must be a string.
func (r *Reply) Text(path string) string {
	r.t.Helper()
	text, ok := r.Get(path).(string)
	if !ok {
		r.fail("%s is not a string", path)
	}
	return text
}

// Content returns what the member "bytes" holds.
func (r *Reply) Content() string {
	r.t.Helper()
	encoded, _ := r.Want(http.StatusOK).Get("bytes").(string)
	content, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		r.fail("bytes is not base64")
	}
	return string(content)
}

// Holds checks the member "bytes".
func (r *Reply) Holds(content string) *Reply {
	r.t.Helper()
	if got := r.Content(); got != content {
		r.fail("bytes holds %.500q, want %.500q", got, content)
	}
	return r
}
