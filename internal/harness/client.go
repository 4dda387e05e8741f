package harness

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// Client is the official Go client.
type Client struct{ *mcp.ClientSession }

// Connect returns a client that speaks a revision, or the newest.
func Connect(t testing.TB, transport mcp.Transport, options *mcp.ClientOptions, revision string) Client {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return Client{session}
}

// Answer is a tool's result, with its text blocks joined.
type Answer struct {
	*mcp.CallToolResult
	Text string
}

// Get returns a part of the result's JSON, by gjson path.
func (a Answer) Get(path string) gjson.Result { return gjson.Get(a.Text, path) }

// Call calls a tool with JSON arguments.
func (c Client) Call(t testing.TB, name, arguments string) Answer {
	t.Helper()
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	Must(t, err)
	answer := Answer{CallToolResult: result}
	for _, block := range result.Content {
		if text, ok := block.(*mcp.TextContent); ok {
			answer.Text += text.Text
		}
	}
	return answer
}

// Succeed is Call for a call that must succeed.
func (c Client) Succeed(t testing.TB, name, arguments string) Answer {
	t.Helper()
	answer := c.Call(t, name, arguments)
	if answer.IsError {
		t.Fatalf("%s %.300s: %s", name, arguments, answer.Text)
	}
	return answer
}

// Fail calls a tool that must answer with an error that Contains the pieces.
func (c Client) Fail(t testing.TB, name, arguments string, pieces ...string) {
	t.Helper()
	answer := c.Call(t, name, arguments)
	if !answer.IsError {
		t.Errorf("%s %.300s succeeded: %.300s", name, arguments, answer.Text)
	}
	Contains(t, answer.Text, pieces...)
}

// ToolNames returns the names that the server lists.
func (c Client) ToolNames(t testing.TB) (names []string) {
	t.Helper()
	for tool, err := range c.Tools(t.Context(), nil) {
		Must(t, err)
		names = append(names, tool.Name)
	}
	return names
}
