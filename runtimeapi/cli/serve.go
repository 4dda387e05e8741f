package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Serve serves a catalog as the parsed flags and their variables say: over HTTP with --http, and otherwise over
// standard input and output. It returns when the client leaves, ctx ends, or an interrupt or SIGTERM comes,
// after the calls in flight have finished. A second signal ends the process at once.
func (s *Settings) Serve(ctx context.Context, c *catalog.Catalog) error {
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	overHTTP := s.listening.Address != ""
	verifiesTokens := overHTTP && options.Access.Issuer != ""
	switch {
	case options.UserHeader != "" && !overHTTP:
		return Usagef("--user-header needs --http")
	case len(options.ForwardHeaders) > 0 && !overHTTP:
		return Usagef("--forward-header needs --http")
	case options.Exchange.URL != "" && !verifiesTokens:
		return Usagef("--exchange-url needs --http and --oidc-issuer")
	}
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	if !overHTTP {
		return serveStdio(ctx, server)
	}
	// The live heap is tiny and each request allocates, so the collector would run all
	// the time. Memory that is never touched spaces its runs out, and is not resident.
	defer runtime.KeepAlive(make([]byte, 24<<20))
	return server.ListenAndServe(ctx, s.listening)
}

func serveStdio(ctx context.Context, server *runtimeapi.Server) error {
	// A write to a client that has gone would otherwise end the process, with calls in flight.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	in := polled(os.Stdin)
	if in == nil {
		return server.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		// A call passes through five goroutines. For one client, waking another
		// thread at each step costs a third of the CPU and gains nothing.
		runtime.GOMAXPROCS(1)
	}
	return server.ServeStdio(ctx, in, os.Stdout)
}

// untilSignalled returns a context that the first interrupt or SIGTERM ends. A second one ends the process.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
