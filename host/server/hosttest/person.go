package hosttest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/api/route"
)

// JSON is an object to send. Tests spell out the wire's names, so that renaming one fails them.
type JSON = map[string]any

// With returns a copy of an object with more members, given as name and value in turn.
func With(object JSON, namesAndValues ...any) JSON {
	extended := maps.Clone(object)
	for i := 0; i < len(namesAndValues); i += 2 {
		extended[namesAndValues[i].(string)] = namesAndValues[i+1]
	}
	return extended
}

var transport = &http.Transport{MaxIdleConnsPerHost: 32, ExpectContinueTimeout: patience}

// Person is a caller: a set of headers.
type Person struct {
	ID, Email string
	// Token is set for a person who came from one.
	Token   string
	host    *Host
	t       testing.TB
	headers map[string]string
}

// With returns the caller with one more header.
func (p *Person) With(name, value string) *Person {
	other := *p
	other.headers = map[string]string{}
	maps.Copy(other.headers, p.headers)
	other.headers[name] = value
	return &other
}

// In returns the caller for a subtest, which its failures then belong to.
func (p *Person) In(t testing.TB) *Person {
	other := *p
	other.t = t
	return &other
}

// Do sends a request such as "POST /pages". A body that is bytes, a string or a reader goes as it is, and any other as JSON.
func (p *Person) Do(request string, body any) *Reply {
	p.t.Helper()
	response := p.send(p.t.Context(), request, body)
	defer response.Body.Close()
	return p.read(request, response)
}

func (p *Person) send(ctx context.Context, request string, body any) *http.Response {
	p.t.Helper()
	var content io.Reader
	switch body := body.(type) {
	case nil:
	case []byte:
		content = bytes.NewReader(body)
	case string:
		content = strings.NewReader(body)
	case io.Reader:
		content = body
	default:
		encoded, err := json.Marshal(body)
		pkgtest.Expect(p.t, err)
		content = bytes.NewReader(encoded)
	}
	method, path, _ := strings.Cut(request, " ")
	outgoing, err := http.NewRequestWithContext(ctx, method, p.host.URL+route.Prefix+path, content)
	pkgtest.Expect(p.t, err)
	for name, value := range p.headers {
		outgoing.Header.Set(name, value)
	}
	response, err := transport.RoundTrip(outgoing)
	pkgtest.Expect(p.t, err)
	return response
}

func (p *Person) read(request string, response *http.Response) *Reply {
	p.t.Helper()
	body, err := io.ReadAll(response.Body)
	pkgtest.Expect(p.t, err)
	reply := &Reply{Status: response.StatusCode, Header: response.Header, Body: body, t: p.t, request: request}
	if err := checkAgainstOpenAPI(request, reply); err != nil {
		p.t.Errorf("%s: the answer breaks the OpenAPI document: %v\n%.500s", request, err, body)
	}
	return reply
}
