//go:build e2e

// Package client puts the official MCP clients, in Go and in TypeScript, behind one interface.
package client

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Client is a connected client.
type Client interface {
	ListTools(context.Context, *mcp.ListToolsParams) (*mcp.ListToolsResult, error)
	Caller
}

// Caller is what a test needs that only calls tools.
type Caller interface {
	CallTool(context.Context, *mcp.CallToolParams) (*mcp.CallToolResult, error)
}

// Endpoint is where a client finds its server: at URL, or else by running Command.
type Endpoint struct {
	URL     string
	Tokens  oauth2.TokenSource // for the Go client; may be nil
	Header  http.Header        // for the Go client; may be nil
	Command process.Command
}

// Object is a JSON object.
type Object = map[string]any

// Envelope is the result of a call that succeeded.
type Envelope[Data any] struct {
	Status int
	Data   Data
	// Untyped is in place of Data if the reply does not fit the document.
	Untyped Data
	Next    Object
	Held    string
}

// Tools returns the sorted names of the tools on the list's first page, which is all that some clients read.
func Tools(t *testing.T, c Client) []string {
	t.Helper()
	list, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatalf("listing the tools: %v", err)
	}
	names := make([]string, len(list.Tools))
	for i, tool := range list.Tools {
		names[i] = tool.Name
	}
	slices.Sort(names)
	return names
}

// Call makes a call that must succeed.
func Call[Data any](t *testing.T, c Caller, tool string, arguments Object) (envelope Envelope[Data]) {
	t.Helper()
	result := call(t, c, tool, arguments)
	if result.IsError {
		t.Fatalf("%s failed: %s", tool, Text(result))
	}
	structured, err := json.Marshal(result.StructuredContent)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(structured, &envelope); err != nil || envelope.Status == 0 {
		t.Fatalf("%s gave %s, which is not the expected envelope: %v", tool, structured, err)
	}
	return envelope
}

// WantError makes a call that must end in a tool error with each of the phrases in it.
func WantError(t *testing.T, c Caller, tool string, arguments Object, phrases ...string) {
	t.Helper()
	result := call(t, c, tool, arguments)
	if !result.IsError {
		t.Fatalf("%s succeeded with %s, want a tool error", tool, Text(result))
	}
	for _, phrase := range phrases {
		if !strings.Contains(Text(result), phrase) {
			t.Errorf("%s failed with %q, want %q in it", tool, Text(result), phrase)
		}
	}
}

// Text returns the text blocks of a result.
func Text(result *mcp.CallToolResult) string {
	var text strings.Builder
	for _, block := range result.Content {
		if block, ok := block.(*mcp.TextContent); ok {
			text.WriteString(block.Text)
		}
	}
	return text.String()
}

func call(t *testing.T, c Caller, tool string, arguments Object) *mcp.CallToolResult {
	t.Helper()
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return result
}
