package hosttest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/server"
)

var (
	compiling sync.Mutex
	compiler  = sync.OnceValues(func() (*jsonschema.Compiler, error) {
		text, err := route.OpenAPI(server.Routes())
		if err != nil {
			return nil, err
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		c := jsonschema.NewCompiler()
		c.AssertFormat()
		return c, c.AddResource("mem:openapi", document)
	})
)

// RouteOf returns the route that serves a request such as "GET /pages/budget?x=1", or nil.
func RouteOf(request string) *route.Spec {
	method, path, _ := strings.Cut(request, " ")
	path, _, _ = strings.Cut(path, "?")
	var best *route.Spec
	for _, spec := range server.Routes() {
		matches := spec.Method == method && slices.EqualFunc(strings.Split(spec.Path, "/"), strings.Split(path, "/"),
			func(pattern, step string) bool { return pattern == step || strings.HasPrefix(pattern, "{") })
		if matches && (best == nil || strings.Count(spec.Path, "{") < strings.Count(best.Path, "{")) {
			best = spec
		}
	}
	return best
}

func checkAgainstOpenAPI(request string, reply *Reply) error {
	spec, response := RouteOf(request), "/components/responses/refusal"
	if reply.Status < http.StatusBadRequest {
		if spec == nil || reply.Status != spec.Status && reply.Status != spec.OtherStatus {
			return fmt.Errorf("it does not list the status %d", reply.Status)
		}
		path := url.PathEscape(strings.ReplaceAll(route.Prefix+spec.Path, "/", "~1"))
		response = fmt.Sprintf("/paths/%s/%s/responses/%d", path, strings.ToLower(spec.Method), reply.Status)
	}
	if reply.Header.Get("Cache-Control") != "no-store" {
		return errors.New("it may be cached")
	}
	if reply.Status == http.StatusNoContent || reply.Status == http.StatusOK && spec.SendsFile() {
		return nil
	}
	c, err := compiler()
	if err != nil {
		return err
	}
	compiling.Lock()
	schema, err := c.Compile("mem:openapi#" + response + "/content/application~1json/schema")
	compiling.Unlock()
	if err != nil {
		return err
	}
	body, err := jsonschema.UnmarshalJSON(bytes.NewReader(reply.Body))
	if err != nil {
		return err
	}
	return schema.Validate(body)
}
