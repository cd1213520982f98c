// Package client calls a host's HTTP API.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
)

// Client is one credential's connection to one host.
type Client struct {
	Server, Token, Workspace string
	// Admission and CSRFToken are sent in their headers when they are set.
	Admission, CSRFToken string
	// HTTP, when it is nil, is a client that follows no redirect, so that a token goes nowhere else.
	HTTP *http.Client
	// OnProgress, unless it is nil, is told a few times a second how far a slow request has come.
	OnProgress func(abi.Progress)
}

var withoutRedirects = &http.Client{CheckRedirect: refuseRedirect}

func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Call performs a route. A refusal comes back as a *problem.Problem whose Details are the whole answer.
func Call[In, Out any](ctx context.Context, c *Client, r route.Route[In, Out], in In) (out Out, err error) {
	response, err := c.Send(ctx, r.Spec, &in)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusNoContent {
		err = json.Unmarshal(answer, &out)
	}
	if err != nil {
		return out, fmt.Errorf("read the answer of %s: %w", c.Server, err)
	}
	return out, nil
}

// Send is Call for a caller that reads the answer itself, such as a stream. The input is a pointer.
func (c *Client) Send(ctx context.Context, spec *route.Spec, in any) (*http.Response, error) {
	request, err := c.request(ctx, spec, in)
	if err != nil {
		return nil, err
	}
	transport := c.HTTP
	if transport == nil {
		transport = withoutRedirects
	}
	response, err := transport.Do(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, fmt.Errorf("no server answers at %s; check the address, and that it is running: %w", c.Server,
			failure.Err)
	}
	if err != nil {
		return nil, err
	}
	if c.OnProgress != nil && response.Header.Get("Content-Type") == route.ProgressType {
		if err := c.skipProgress(response); err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, c.refusal(response)
	}
	return response, nil
}

func (c *Client) request(ctx context.Context, spec *route.Spec, in any) (*http.Request, error) {
	path, query := spec.Path, url.Values{}
	if c.Workspace != "" {
		query.Set(route.WorkspaceParameter, c.Workspace)
	}
	headers := map[string]string{route.AdmissionHeader: c.Admission, route.CSRFHeader: c.CSRFToken}
	body, contentType := io.Reader(nil), "application/json"
	for _, field := range spec.Fields {
		switch field.Place {
		case route.InPath:
			path = strings.Replace(path, "{"+field.Name+"}", url.PathEscape(field.Text(in)), 1)
		case route.InQuery:
			field.WriteQuery(in, query)
		case route.InHeader:
			headers[field.Name] = field.Text(in)
		case route.InRawBody:
			body, _ = field.Of(in).Interface().(io.Reader)
			contentType = "application/octet-stream"
		}
	}
	if spec.Has(route.InBody) {
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return nil, err
		}
		body = &encoded
	}
	address := strings.TrimSuffix(c.Server, "/") + route.Prefix + path
	request, err := http.NewRequestWithContext(ctx, spec.Method, address, body)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Content-Type", contentType)
	if c.OnProgress != nil {
		request.Header.Set("Accept", route.ProgressType)
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for name, value := range headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	return request, nil
}

func (c *Client) refusal(response *http.Response) error {
	refusal := &problem.Problem{Status: response.StatusCode}
	_ = json.NewDecoder(response.Body).Decode(&refusal.Details) // Anything else is reported below.
	refusal.Code, _ = refusal.Details["code"].(string)
	refusal.Message, _ = refusal.Details["message"].(string)
	if refusal.Code == "" {
		return fmt.Errorf("%s answered %s, and not as a Crafthost server does", c.Server, response.Status)
	}
	return refusal
}
