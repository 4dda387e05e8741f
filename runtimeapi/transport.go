package runtimeapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/wire"
)

// ServeStdio serves one client that writes to in and reads from out, until
// in ends or ctx does. In the second case, it lets calls in flight finish.
func (s *Server) ServeStdio(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	ctx, shelf := wire.NewShelf(ctx, out)
	err := s.whole.mcp().Run(ctx, &mcp.IOTransport{Reader: in, Writer: shelf, MaxLineLength: s.options.MaxRequest})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// Handler returns the Streamable HTTP endpoint, to mount at a path such as /mcp. It admits whom Options.Access
// says. With an issuer there, mount it at /.well-known/oauth-protected-resource/ too; ctx bounds the issuer's discovery.
func (s *Server) Handler(ctx context.Context) (http.Handler, error) {
	guard, err := inbound.NewGuard(ctx, s.options.Access, s.sender.Elsewhere)
	if err != nil {
		return nil, err
	}
	return s.endpoint(guard), nil
}

func (s *Server) endpoint(guard *inbound.Guard) http.Handler {
	metadata := guard.Metadata()
	protected := guard.Protect(inbound.NewEndpoint(func(caller Caller) *mcp.Server { return s.viewFor(caller).mcp() }, s.options.MaxRequest))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, inbound.MetadataPath) {
			metadata.ServeHTTP(w, r)
		} else {
			protected.ServeHTTP(w, r)
		}
	})
}

// Metrics returns a handler of Prometheus metrics, which are counted from then on. It authenticates nobody.
func (s *Server) Metrics() http.Handler {
	metrics := observe.NewMetrics(s.gate.InFlight)
	s.metrics.CompareAndSwap(nil, &metrics)
	return s.metrics.Load()
}

// ListenAndServe serves /mcp, /metrics, /healthz and /readyz until ctx ends, and then lets calls in flight finish.
func (s *Server) ListenAndServe(ctx context.Context, on Listening) error {
	guard, err := inbound.NewGuard(ctx, s.options.Access, s.sender.Elsewhere)
	if err != nil {
		return err
	}
	listener, err := on.Listen(ctx, s.options.Access)
	if err != nil {
		return err
	}
	routes, endpoint := http.NewServeMux(), s.endpoint(guard)
	for _, path := range []string{"/mcp", "/mcp/{$}", inbound.MetadataPath, inbound.MetadataPath + "/"} {
		routes.Handle(path, endpoint)
	}
	routes.Handle("GET /metrics", guard.Protect(s.Metrics()))
	return on.Serve(ctx, listener, routes, s.options.Timeout+5*time.Second, s.options.Logger)
}
