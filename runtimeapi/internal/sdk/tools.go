package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	fastjson "github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Tools answers tools/list and tools/call in middleware, as the SDK takes up to half a second to register a thousand tools.
// Every field must be set.
type Tools struct {
	// List returns the tools. It is called once, when a client first asks for them.
	List func() []*mcp.Tool
	// Caching says how clients may keep the list.
	Caching mcp.Cacheable
	// Call runs any tool, and refuses a name that it does not know.
	Call mcp.ToolHandler
	// MayAsk reports whether a tool may answer with a question for the person.
	MayAsk func(name string) bool
	// HandWritten reports whether a tool's definition is the user's. Any other must hold only valid JSON with no line break.
	HandWritten func(name string) bool
}

// AddTo makes server offer the tools, and no others.
func (t Tools) AddTo(server *mcp.Server) {
	encodedList := sync.OnceValues(t.encodeList)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch request := request.(type) {
			case *mcp.ListToolsRequest:
				return t.answerList(ctx, request, encodedList)
			case *mcp.CallToolRequest:
				growStack(0)
				restoreArguments(ctx, request)
				if !t.MayAsk(request.Params.Name) {
					return t.answerCall(ctx, request)
				}
				return t.callThroughSDK(ctx, server, request, next)
			}
			return next(ctx, method, request)
		}
	})
}

// encodeList returns the tools as a JSON array on one line.
func (t Tools) encodeList() ([]byte, error) {
	list := []byte{'['}
	for _, tool := range t.List() {
		var err error
		list, err = t.appendTool(rawjson.AppendComma(list), tool)
		if err != nil {
			return nil, fmt.Errorf("the definition of the tool %s is not JSON: %w", tool.Name, err)
		}
	}
	return append(list, ']'), nil
}

func (t Tools) appendTool(out []byte, tool *mcp.Tool) ([]byte, error) {
	if !t.HandWritten(tool.Name) {
		return fastjson.Append(out, tool, fastjson.TrustRawMessage|fastjson.SortMapKeys)
	}
	encoded, err := json.Marshal(tool) // which checks and compacts raw JSON
	return append(out, encoded...), err
}

// answerList gives every tool in one page, as some clients read no other.
func (t Tools) answerList(ctx context.Context, request *mcp.ListToolsRequest, encodedList func() ([]byte, error)) (mcp.Result, error) {
	if request.Params != nil && request.Params.Cursor != "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid cursor"}
	}
	list, err := encodedList()
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	writer := rawResultWriterOf(ctx)
	if writer == nil {
		return &mcp.ListToolsResult{Cacheable: t.Caching, Tools: t.List()}, nil
	}
	return writer.placeholderFor(request.ProtocolVersion(), func(out []byte) []byte {
		const roomForTheRest = 512
		out = slices.Grow(out, len(list)+roomForTheRest)
		out = fmt.Appendf(out, `"ttlMs":%d,"cacheScope":%q,"tools":`, t.Caching.TTLMs, t.Caching.CacheScope)
		return append(out, list...)
	}), nil
}

func (t Tools) answerCall(ctx context.Context, request *mcp.CallToolRequest) (mcp.Result, error) {
	answer, err := t.Call(ctx, request)
	if err != nil {
		return nil, err
	}
	if answer == nil {
		answer = &mcp.CallToolResult{}
	}
	if answer.Content == nil {
		withContent := *answer
		withContent.Content = []mcp.Content{} // clients refuse null
		return &withContent, nil
	}
	writer := rawResultWriterOf(ctx)
	object, isRaw := rawObjectOf(answer)
	if writer == nil || !isRaw {
		return answer, nil
	}
	return writer.placeholderFor(request.ProtocolVersion(), func(out []byte) []byte {
		out = append(out, `"content":[{"type":"text","text":`...)
		out = rawjson.AppendQuoteJSON(out, object)
		out = append(out, `}],"structuredContent":`...)
		return append(out, object...)
	}), nil
}

// rawObjectOf returns the JSON of a result that is nothing but one line of the runtime's own JSON, as text and as
// structured content. Any other result is left to the SDK, which checks and compacts it.
func rawObjectOf(answer *mcp.CallToolResult) (object string, isRaw bool) {
	value, isValue := answer.StructuredContent.(rawjson.Value)
	hasMore := answer.IsError || answer.Meta != nil || answer.InputRequests != nil
	if !isValue || hasMore || len(answer.Content) != 1 {
		return "", false
	}
	object = string(value)
	text, isText := answer.Content[0].(*mcp.TextContent)
	if !isText || text.Meta != nil || text.Annotations != nil {
		return "", false
	}
	hasControl := strings.Contains(object, "\n") || strings.Contains(object, "\r") || strings.Contains(object, "\t")
	return object, !hasControl && text.Text == object
}
