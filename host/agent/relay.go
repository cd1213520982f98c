package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crafthost/crafthost/host/api/problem"
)

// bearer signs requests. It keeps the host's refusal of the credential, which the SDK passes on only as text.
type bearer struct {
	token   string
	refusal atomic.Pointer[problem.Problem]
}

func (b *bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return response, err
	}
	defer response.Body.Close()
	refusal := &problem.Problem{Status: response.StatusCode}
	if err := json.NewDecoder(response.Body).Decode(refusal); err != nil {
		return nil, fmt.Errorf("the answer is %s", response.Status)
	}
	b.refusal.Store(refusal)
	return nil, refusal
}

// Connect opens an MCP session with a host, as one task.
func Connect(ctx context.Context, server, token string) (*mcp.ClientSession, error) {
	return (&bearer{token: token}).connect(ctx, server)
}

func (b *bearer) connect(ctx context.Context, server string) (*mcp.ClientSession, error) {
	return mcp.NewClient(implementation, nil).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: strings.TrimSuffix(server, "/") + Path, DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: b, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil)
}

// Relay offers a host's tools on another transport, such as standard input and output, until its client leaves.
func Relay(ctx context.Context, server, token string, transport mcp.Transport) error {
	credential := &bearer{token: token}
	host, err := credential.connect(ctx, server)
	if refusal := credential.refusal.Load(); refusal != nil {
		return refusal
	} else if err != nil {
		return fmt.Errorf("connect to %s: %w", server, err)
	}
	defer host.Close()
	// The tools are copied once, so there is no change to listen for, and a listen ends at once.
	fixedTools := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	local := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructions, Capabilities: fixedTools})
	for declared, err := range host.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		local.AddTool(declared, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, err := host.CallTool(ctx, &mcp.CallToolParams{Name: request.Params.Name, Arguments: request.Params.Arguments})
			if err != nil {
				return refusalResult(cmp.Or(credential.refusal.Load(), problem.New(http.StatusInternalServerError, "unreachable", "%v", err))), nil
			}
			return result, nil
		})
	}
	return local.Run(ctx, transport)
}
