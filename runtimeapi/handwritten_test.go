package runtimeapi_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

type handler = func(context.Context, *runtimeapi.Server, *mcp.CallToolRequest) (*mcp.CallToolResult, error)

func tidyDefinition() *mcp.Tool {
	return &mcp.Tool{Name: "tidy", InputSchema: json.RawMessage(`{"type":"object"}`)}
}

// approving is a client that ticks the box, and counts its questions.
func approving(asked *atomic.Int32) mcp.ClientOptions {
	return mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		asked.Add(1)
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": true}}, nil
	}}
}

func argumentsOf(name string) any {
	if name == "t_delete" {
		return map[string]int{"id": 7}
	}
	return nil
}

// doing returns a handler that calls operations with Do, and stops at an error.
func doing(names ...string) handler {
	return func(ctx context.Context, server *runtimeapi.Server, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		for _, name := range names {
			if _, err := server.Do(ctx, name, argumentsOf(name)); err != nil {
				return nil, err
			}
		}
		return &mcp.CallToolResult{}, nil
	}
}

// calling returns a careless handler: it drops its context, and goes on after a question or an error, which it then returns.
func calling(names ...string) handler {
	return func(_ context.Context, server *runtimeapi.Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		first := &mcp.CallToolResult{}
		for _, name := range names {
			answer := server.Call(context.Background(), request, name, argumentsOf(name))
			if (answer.IsError || answer.InputRequests != nil) && first.InputRequests == nil {
				first = answer
			}
		}
		return first, nil
	}
}

func writeThenAskItself(ctx context.Context, server *runtimeapi.Server, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	_, err := server.Do(ctx, "t_create", nil)
	form := &mcp.ElicitParams{Message: "Name?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"name": form}}, err
}

func TestAHandlerNeverRunsAgainAfterItHasWritten(t *testing.T) {
	const list, create, remove = "GET /items", "POST /items", "DELETE /items/7"
	all := func(ctx context.Context, server *runtimeapi.Server, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_, err := server.DoAll(ctx, append([]runtimeapi.Step{{Name: "t_create"}}, deletions(7, 7)...))
		return &mcp.CallToolResult{}, err
	}
	for _, c := range []struct {
		name         string
		handler      handler
		irreversible bool
		asked        int32
		refused      bool
		sent         []string
	}{
		{"a read, a delete and a write", doing("t_list", "t_delete", "t_create"), false, 1, false, []string{list, list, remove, create}},
		{"a write, then a delete", doing("t_create", "t_delete"), false, 0, true, []string{create}},
		{"the same through Call", calling("t_create", "t_delete"), false, 0, true, []string{create}},
		{"a write after a question", calling("t_delete", "t_create"), false, 1, false, []string{remove, create}},
		{"two deletes", doing("t_delete", "t_delete"), false, 1, true, []string{remove}},
		{"a question of its own", writeThenAskItself, false, 0, true, []string{create}},
		{"declared irreversible", doing("t_create", "t_delete", "t_delete"), true, 1, false, []string{create, remove, remove}},
		{"a set of calls", all, false, 1, false, []string{create, remove, remove}},
	} {
		for _, revision := range []string{"2026-07-28", "2025-11-25"} {
			t.Run(c.name+" "+revision, func(t *testing.T) {
				var asked atomic.Int32
				options := runtimeapi.Options{Tools: []runtimeapi.Tool{
					{Definition: tidyDefinition(), Handler: c.handler, Irreversible: c.irreversible},
				}}
				rig := h.Start(t, h.Setup{Document: items, Options: options, Client: approving(&asked), Revision: revision})
				answer := rig.Call(t, "tidy", `{}`)
				refused := answer.IsError && strings.Contains(answer.Text, "Tool.Irreversible")
				if asked.Load() != c.asked || refused != c.refused || answer.IsError != c.refused {
					t.Errorf("asked %d times, and got %q", asked.Load(), answer.Text)
				}
				wantSent(t, rig, c.sent...)
			})
		}
	}
}

func TestAHandlerOnAnotherMCPServerIsNotRunAgainEither(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: items})
	own := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	own.AddTool(tidyDefinition(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return calling("t_create", "t_delete")(ctx, rig.Server, request)
	})
	serverSide, clientSide := mcp.NewInMemoryTransports()
	_, err := own.Connect(t.Context(), serverSide, nil)
	h.Must(t, err)
	options := approving(new(atomic.Int32))
	h.Connect(t, clientSide, &options, "").Fail(t, "tidy", `{}`, "already made a write")
	wantSent(t, rig, "POST /items")
}

func TestHandWrittenToolsAreValidated(t *testing.T) {
	named := func(name string) runtimeapi.Tool {
		return runtimeapi.Tool{Definition: &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{}`)}, Handler: doing()}
	}
	both := named("a")
	both.Irreversible = true
	both.Definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	broken := named("a")
	broken.Definition.InputSchema = json.RawMessage(`{"type":`)
	for want, tools := range map[string][]runtimeapi.Tool{
		"a is not JSON":                  {broken},
		"needs a definition":             {{}},
		"both read-only and":             {both},
		"a has the name of another":      {named("a"), named("a")},
		"t_list has the name of another": {named("t_list")},
	} {
		_, err := runtimeapi.New(h.Parse(t, items).Catalog, runtimeapi.Options{BaseURL: "http://localhost", Tools: tools})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
