package runtimeapi

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/sdk"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

const (
	// leastUnanswered is how many requests a client over stdio can always send before it reads an answer.
	leastUnanswered = 2048
	// memoryWait is the longest that a request over HTTP waits for memory.
	// With the default timeout after it, the answer still comes within the minute that clients allow.
	memoryWait = 8 * time.Second
)

// ServeStdio serves one client that writes to in and reads from out, with a message on each line, and closes in.
//
// When in ends, calls in flight get a second to finish. When ctx ends, new requests are refused, open questions
// are withdrawn, and calls in flight finish first. Neither is an error.
func (s *Server) ServeStdio(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	defer s.WaitForRefreshes()
	stdio := sdk.Stdio{
		MaxRequest:         s.options.MaxRequest,
		MaxUnanswered:      max(leastUnanswered, 2*s.options.MaxInFlight),
		MaxUnansweredBytes: max(s.options.MaxMemory/memory.RequestCost, s.options.MaxRequest),
		MaxWaitingBytes:    max(s.options.MaxMemory/4, s.options.MaxRequest),
		Memory:             s.memory,
		Grace:              s.grace(),
	}
	return stdio.Serve(ctx, s.whole.mcp(), in, out)
}

// grace is how long a stopping server waits for its calls.
func (s *Server) grace() time.Duration { return s.options.Timeout + 5*time.Second }

// Handler returns the Streamable HTTP endpoint, to mount at a path such as /mcp. It admits whom Options.Access
// says. With an issuer there, mount it at /.well-known/oauth-protected-resource/ too; ctx bounds the issuer's discovery.
func (s *Server) Handler(ctx context.Context) (http.Handler, error) {
	guard, err := s.newGuard(ctx)
	if err != nil {
		return nil, err
	}
	return s.endpoint(guard), nil
}

func (s *Server) newGuard(ctx context.Context) (*inbound.Guard, error) {
	guard, err := inbound.NewGuard(ctx, inbound.Access(s.options.Access), s.users(), s.sender.Elsewhere, s.options.Logger)
	if err != nil {
		return nil, s.options.naming().Error(err)
	}
	guard.Naming = s.options.naming()
	return guard, nil
}

func (s *Server) users() inbound.Users {
	return inbound.Users{Identify: s.options.Identify, Header: s.options.UserHeader, Forwarded: s.options.ForwardHeaders}
}

func (s *Server) endpoint(guard *inbound.Guard) http.Handler {
	metadata := guard.Metadata()
	serverFor := func(caller inbound.Caller) *mcp.Server { return s.viewFor(caller).mcp() }
	limits := inbound.Limits{MaxRequest: s.options.MaxRequest, Memory: s.memory, MemoryWait: min(memoryWait, s.options.Timeout)}
	endpoint := inbound.NewEndpoint(serverFor, limits)
	endpoint.Refuses = guard.RefusesWritesOfReaders(s.asksForWrite)
	protected := guard.Protect(endpoint)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, inbound.MetadataPath) {
			metadata.ServeHTTP(w, r)
		} else {
			protected.ServeHTTP(w, r)
		}
	})
}

// asksForWrite reports whether a call of a tool is one that only a caller who may write can make.
// operation is the call's argument "name", by which the tools of search mode name an operation.
func (s *Server) asksForWrite(tool, operation string) bool {
	if s.whole.searches && tool == search.CallToolName(s.catalog, Read) {
		op, err := s.whole.findOperation(operation)
		return err == nil && op.Effect != Read
	}
	if op := s.whole.operations[tool]; op != nil {
		return op.Effect != Read
	}
	listed := s.whole.listedTool(tool)
	return listed != nil && listed.effect() != Read
}

// Metrics returns a handler of Prometheus metrics, which are counted from then on. It authenticates nobody.
func (s *Server) Metrics() http.Handler {
	metrics := observe.NewMetrics(s.gate.InFlight)
	s.metrics.CompareAndSwap(nil, &metrics)
	return s.metrics.Load()
}

// ListenAndServe serves /mcp, /metrics, /healthz and /readyz until ctx ends, and then lets calls in flight finish.
func (s *Server) ListenAndServe(ctx context.Context, on Listening) error {
	defer s.WaitForRefreshes()
	guard, err := s.newGuard(ctx)
	if err != nil {
		return err
	}
	listening := inbound.Listening(on)
	listener, err := listening.Listen(ctx, inbound.Access(s.options.Access))
	if err != nil {
		return s.options.naming().Error(err)
	}
	routes := http.NewServeMux()
	endpoint := s.endpoint(guard)
	for _, path := range []string{"/mcp", "/mcp/{$}", inbound.MetadataPath, inbound.MetadataPath + "/"} {
		routes.Handle(path, endpoint)
	}
	routes.Handle("GET /metrics", guard.Protect(s.Metrics()))
	return s.options.naming().Error(listening.Serve(ctx, listener, routes, s.grace(), s.options.Logger))
}
