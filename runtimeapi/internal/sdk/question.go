package sdk

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// latestResultKey finds, in a context, where the tool's handler leaves its latest result.
type latestResultKey struct{}

// callThroughSDK runs a tool that may have a question. Only the SDK's own path can put one to an older client,
// and that path takes only a registered tool.
func (t Tools) callThroughSDK(
	ctx context.Context,
	server *mcp.Server,
	request *mcp.CallToolRequest,
	next mcp.MethodHandler,
) (mcp.Result, error) {
	name := request.Params.Name
	server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, t.callAndKeep)
	var latest *mcp.CallToolResult
	answer, err := next(context.WithValue(ctx, latestResultKey{}, &latest), "tools/call", request)

	questionFailed := err != nil && latest != nil && latest.InputRequests != nil
	if !questionFailed || t.HandWritten(name) {
		return answer, err
	}
	// The SDK makes that a protocol error, which would hide what a script has already sent. The tool gets "cancel" instead.
	parameters := *request.Params
	parameters.RequestState = latest.RequestState
	parameters.InputResponses = mcp.InputResponseMap{}
	for key := range latest.InputRequests {
		parameters.InputResponses[key] = &mcp.ElicitResult{Action: "cancel"}
	}
	unanswered := *request
	unanswered.Params = &parameters
	refusal, callErr := t.Call(ctx, &unanswered)
	if callErr != nil || !refusal.IsError {
		return nil, err
	}
	refusal.Content = append(refusal.Content, &mcp.TextContent{Text: fmt.Sprintf("The question failed: %.300v", err)})
	return refusal, nil
}

func (t Tools) callAndKeep(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	answer, err := t.Call(ctx, request)
	if latest, found := ctx.Value(latestResultKey{}).(**mcp.CallToolResult); found {
		*latest = answer
	}
	return answer, err
}
