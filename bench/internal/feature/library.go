package feature

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/sigv4"
)

// Library is a server inside this process.
type Library struct {
	server *runtimeapi.Server
	// Around is given each use of the library to run, and none of the work of reading its result.
	Around func(use func())
}

// NewLibrary returns a server for a case. It calls the API at apiURL, and saves to the folder files.
func NewLibrary(ctx context.Context, c Case, apiURL, files string) (*Library, error) {
	variables := map[string]string{}
	for _, credential := range c.Credentials {
		name, value, _ := strings.Cut(credential, "=")
		variables[name] = value
	}
	server, err := openapi2mcp.NewServer(ctx, parse.Options{Content: []byte(tracker.Document), Prefix: "api"}, runtimeapi.Options{
		BaseURL:   apiURL,
		Files:     files,
		RateLimit: -1,
		Getenv:    func(name string) string { return variables[name] },
		AWS:       runtimeapi.AWS{Region: tracker.AWSRegion, Sign: sigv4.Sign},
		Scripts:   script.Engine{},
		Logger:    slog.New(slog.DiscardHandler),
	})
	return &Library{server: server, Around: func(use func()) { use() }}, err
}

// Call calls a tool by Server.Call.
func (l *Library) Call(ctx context.Context, tool, arguments string) (Result, error) {
	given := json.RawMessage(arguments)
	var result *mcp.CallToolResult
	l.Around(func() { result = l.server.Call(ctx, nil, tool, given) })
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return Result{}, errors.New(text)
	}
	return ParseResult(text), nil
}

// Do calls an operation by Server.Do.
func (l *Library) Do(ctx context.Context, tool, arguments string) (Result, error) {
	given := json.RawMessage(arguments)
	var reply *runtimeapi.Reply
	var err error
	l.Around(func() { reply, err = l.server.Do(ctx, tool, given) })
	if err != nil {
		return Result{}, err
	}
	return Result{Data: reply.Data, Next: reply.Next}, nil
}
