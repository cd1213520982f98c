package hosttest

import (
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crafthost/crafthost/host/agent"
)

// Agent is an MCP client with one task's credential.
type Agent struct {
	*mcp.ClientSession
	TaskID, Token string
	t             testing.TB
}

// Agent connects to the task that a reply has started.
func (h *Host) Agent(started *Reply) *Agent {
	started.t.Helper()
	a := &Agent{TaskID: started.Want(http.StatusAccepted).Text("id"), Token: started.Text("token"), t: started.t}
	var err error
	if a.ClientSession, err = agent.Connect(a.t.Context(), h.URL, a.Token); err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { _ = a.Close() })
	return a
}

// Call calls a tool. The reply's status is 200, or that of the refusal.
func (a *Agent) Call(tool string, arguments JSON) *Reply {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatalf("%s: %v", tool, err)
	}
	reply := &Reply{
		Status: http.StatusOK, Body: []byte(result.Content[0].(*mcp.TextContent).Text), t: a.t, request: tool,
	}
	if result.IsError {
		reply.Status = int(reply.Get("status").(float64))
	}
	return reply
}
