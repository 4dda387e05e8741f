package runtimeapi

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/sdk"
)

// listLifetime is how long a client may keep a list, which changes only with a new deployment.
const listLifetime = 10 * time.Minute

// AddTo adds the server's tools, resources and prompts to an MCP server of your own, which you then run.
// Options.Access and Options.Identify do not apply there. A caller is named by the UserID that the SDK's
// auth.RequireBearerToken finds, and is otherwise told from others by their credential headers.
func (s *Server) AddTo(server *mcp.Server) {
	for _, definition := range s.whole.tools() {
		server.AddTool(definition, s.whole.callTool)
	}
	s.whole.addResources(server)
	s.whole.addPrompts(server)
}

// Instructions returns what the server tells a model about its tools. With AddTo, put it in your mcp.ServerOptions.
func (s *Server) Instructions() string { return s.whole.instructions() }

// Tools returns the tools that the server lists, in that order. The definitions are shared, so do not change them.
func (s *Server) Tools() []*mcp.Tool { return slices.Clone(s.whole.tools()) }

// newMCPServer returns the MCP server that ServeStdio and Handler run.
func (v *view) newMCPServer() *mcp.Server {
	c := v.server.catalog
	hasPrompts := len(v.prompts()) > 0
	capabilities := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}}
	if hasPrompts {
		capabilities.Prompts = &mcp.PromptCapabilities{}
	}
	implementation := &mcp.Implementation{Name: c.Binary(), Title: c.Title, Version: cmp.Or(c.Version, "0")}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{
		Instructions: v.instructions(),
		Capabilities: capabilities,
		SetCacheable: v.setCaching,
	})
	v.addPrompts(server)
	tools := sdk.Tools{
		List:        v.tools,
		Caching:     v.listCaching(),
		Call:        v.callTool,
		MayAsk:      v.mayAsk,
		HandWritten: v.server.isHandWritten,
	}
	tools.AddTo(server)

	// Resources are added when a client first asks for one, to keep start-up short.
	addResources := sync.OnceFunc(func() { v.addResources(server) })
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch feature, _, _ := strings.Cut(method, "/"); {
			case feature == "resources":
				addResources()
			case feature == "logging", feature == "prompts" && !hasPrompts:
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server does not offer " + feature}
			}
			return next(ctx, method, request)
		}
	})
	return server
}

func (s *Server) isHandWritten(name string) bool {
	return slices.ContainsFunc(s.options.Tools, func(t Tool) bool { return t.Definition.Name == name })
}

// setCaching lets a client keep a list, but not what it has read from the API.
func (v *view) setCaching(_ context.Context, request mcp.Request, cache *mcp.Cacheable) {
	if _, isRead := request.(*mcp.ReadResourceRequest); isRead {
		*cache = mcp.Cacheable{CacheScope: "private"}
	} else {
		*cache = v.listCaching()
	}
}

func (v *view) listCaching() mcp.Cacheable {
	cache := mcp.Cacheable{TTLMs: int(listLifetime.Milliseconds()), CacheScope: "public"}
	if options := &v.server.options; inbound.Access(options.Access).Authenticates() || options.Identify != nil {
		cache.CacheScope = "private"
	}
	return cache
}
