//go:build e2e

package main

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// These are the suite's tools that no operation of an API can be.
func init() {
	name := form("name")
	color := form("color")
	sample := &mcp.CreateMessageParams{MaxTokens: 100, Messages: []*mcp.SamplingMessage{
		{Role: "user", Content: &mcp.TextContent{Text: "What is the capital of France?"}},
	}}
	roots := &mcp.ListRootsParams{}
	askModel := needSampling(ask(mcp.InputRequestMap{"capital_question": sample}))

	options.Tools = append(options.Tools,
		tool("test_multiple_content_types", gather("test_simple_text", "test_image_content", "test_embedded_resource")),
		tool("test_input_required_result_elicitation", ask(mcp.InputRequestMap{"user_name": name})),
		tool("test_input_required_result_sampling", askModel),
		tool("test_input_required_result_capabilities", askModel),
		tool("test_missing_capability", askModel),
		tool("test_input_required_result_list_roots", ask(mcp.InputRequestMap{"client_roots": roots})),
		tool("test_input_required_result_multiple_inputs", ask(mcp.InputRequestMap{"user_name": name, "greeting": sample, "client_roots": roots})),
		tool("test_input_required_result_multi_round", ask(mcp.InputRequestMap{"step1": name}, mcp.InputRequestMap{"step2": color})),
	)
}

type handler = func(context.Context, *Server, *mcp.CallToolRequest) (*mcp.CallToolResult, error)

func tool(name string, h handler) Tool {
	return Tool{Definition: &mcp.Tool{Name: name, Description: "Written by hand.", InputSchema: json.RawMessage(`{"type":"object"}`)}, Handler: h}
}

func form(field string) *mcp.ElicitParams {
	return &mcp.ElicitParams{
		Message:         "What is your " + field + "?",
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{"` + field + `":{"type":"string"}}}`),
	}
}

// gather joins the content of generated tools.
func gather(tools ...string) handler {
	return func(ctx context.Context, server *Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		all := &mcp.CallToolResult{}
		for _, name := range tools {
			all.Content = append(all.Content, server.Call(ctx, request, name, struct{}{}).Content...)
		}
		return all, nil
	}
}

// needSampling refuses a client that lacks it, with the protocol's own error.
func needSampling(next handler) handler {
	return func(ctx context.Context, server *Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if client := request.ClientCapabilities(); client == nil || client.Sampling == nil {
			return nil, &jsonrpc.Error{
				Code: mcp.CodeMissingRequiredClientCapabilities, Message: "this tool needs sampling",
				Data: json.RawMessage(`{"requiredCapabilities":{"sampling":{}}}`),
			}
		}
		return next(ctx, server, request)
	}
}

// ask puts each round of questions until it is answered in full. The state is the round's number.
func ask(rounds ...mcp.InputRequestMap) handler {
	return func(_ context.Context, _ *Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		round, _ := strconv.Atoi(request.Params.RequestState) // no state is round 0
		unanswered := func(key string) bool { return request.Params.InputResponses[key] == nil }
		if !slices.ContainsFunc(slices.Collect(maps.Keys(rounds[round])), unanswered) {
			round++
		}
		if round < len(rounds) {
			return &mcp.CallToolResult{InputRequests: rounds[round], RequestState: strconv.Itoa(round)}, nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Thank you."}}}, nil
	}
}
