package runtimeapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/wire"
)

// listLifetime is how long a client may keep a list, which changes only with a new deployment.
const listLifetime = 10 * time.Minute

// AddTo adds the server's tools, resources and prompts to an MCP server of your own.
func (s *Server) AddTo(server *mcp.Server) {
	for _, definition := range s.whole.tools() {
		server.AddTool(definition, s.whole.callTool)
	}
	s.whole.addResources(server)
	s.whole.addPrompts(server)
}

// Tools returns the tools that the server lists.
func (s *Server) Tools() []*mcp.Tool { return slices.Clone(s.whole.tools()) }

// newMCPServer adds no tool: the SDK takes up to half a second for a thousand, so middleware answers for them.
func (v *view) newMCPServer() *mcp.Server {
	c := v.server.catalog
	capabilities := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}}
	if len(v.prompts()) > 0 {
		capabilities.Prompts = &mcp.PromptCapabilities{}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: c.Binary(), Title: c.Title, Version: cmp.Or(c.Version, "0")}, &mcp.ServerOptions{
		Instructions: v.instructions(), Capabilities: capabilities,
		SetCacheable: func(_ context.Context, request mcp.Request, cache *mcp.Cacheable) {
			*cache = v.listCaching()
			if isRead(request) {
				*cache = mcp.Cacheable{CacheScope: "private"}
			}
		},
	})
	v.addPrompts(server)
	addResources := sync.OnceFunc(func() { v.addResources(server) })

	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch feature, _, _ := strings.Cut(method, "/"); {
			case method == "tools/call":
				return v.answerCall(ctx, server, request.(*mcp.CallToolRequest), next)
			case method == "tools/list":
				return v.answerList(ctx, request.(*mcp.ListToolsRequest))
			case feature == "resources":
				addResources()
			case feature == "logging", feature == "prompts" && capabilities.Prompts == nil:
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server does not offer " + feature}
			}
			return next(ctx, method, request)
		}
	})
	return server
}

func isRead(request mcp.Request) bool {
	_, read := request.(*mcp.ReadResourceRequest)
	return read
}

func (v *view) listCaching() mcp.Cacheable {
	cache := mcp.Cacheable{TTLMs: int(listLifetime.Milliseconds()), CacheScope: "public"}
	if v.server.options.Access.Authenticates() {
		cache.CacheScope = "private"
	}
	return cache
}

// answerList gives every tool in one page, as some clients read no other.
func (v *view) answerList(ctx context.Context, request *mcp.ListToolsRequest) (mcp.Result, error) {
	if request.Params != nil && request.Params.Cursor != "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid cursor"}
	}
	tools, err := json.Append(nil, v.tools(), json.TrustRawMessage|json.SortMapKeys)
	if err != nil {
		return nil, err
	}
	cache := v.listCaching()
	return wire.Shelve(ctx, request.ProtocolVersion(), func(out []byte) []byte {
		out = fmt.Appendf(slices.Grow(out, len(tools)+512), `"ttlMs":%d,"cacheScope":%q,"tools":`, cache.TTLMs, cache.CacheScope)
		return append(out, tools...)
	}), nil
}

func (v *view) answerCall(
	ctx context.Context,
	server *mcp.Server,
	request *mcp.CallToolRequest,
	next mcp.MethodHandler,
) (mcp.Result, error) {
	// Only the SDK's own path can put a question to an older client.
	name := request.Params.Name
	if v.mayAsk(name) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: rawjson.Value(`{"type":"object"}`)}, v.callTool)
		return next(ctx, "tools/call", request)
	}
	answer, err := v.callTool(ctx, request)
	if err != nil {
		return nil, err
	}
	object, structured := answer.StructuredContent.(rawjson.Value)
	if !structured || len(answer.Content) > 1 {
		return answer, nil
	}
	return wire.Shelve(ctx, request.ProtocolVersion(), func(out []byte) []byte {
		out = rawjson.AppendQuote(append(out, `"content":[{"type":"text","text":`...), string(object))
		return append(append(out, `}],"structuredContent":`...), object...)
	}), nil
}
