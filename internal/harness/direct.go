package harness

import (
	"encoding/json"
	"log/slog"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Direct is a server that is called with no client and no socket. It is cheap enough to make for each input of a fuzz target.
type Direct struct{ *runtimeapi.Server }

// NewDirect returns a server whose API is options.APIHandler. It has no rate limit and no log.
func NewDirect(t testing.TB, c *catalog.Catalog, options runtimeapi.Options) Direct {
	t.Helper()
	options.RateLimit = -1
	options.Logger = slog.New(slog.DiscardHandler)
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	server, err := runtimeapi.New(c, options)
	Must(t, err)
	return Direct{server}
}

// CallAs calls a tool as a user. It fails the test on a panic, which the server would otherwise survive.
func (d Direct) CallAs(t testing.TB, user, name, arguments string) Answer {
	t.Helper()
	request := &mcp.CallToolRequest{
		Params: &mcp.CallToolParamsRaw{},
		Extra:  &mcp.RequestExtra{TokenInfo: &auth.TokenInfo{UserID: user}},
	}
	answer := Answer{CallToolResult: d.Call(t.Context(), request, name, json.RawMessage(arguments))}
	if block, isText := answer.Content[0].(*mcp.TextContent); isText {
		answer.Text = block.Text
	}
	Contains(t, answer.Text, "!The server failed on this call")
	return answer
}
