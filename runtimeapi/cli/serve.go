package cli

import (
	"context"
	"os"
	"runtime"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Serve serves a catalog as the parsed flags say, until the client leaves or a signal comes.
func (s *Settings) Serve(ctx context.Context, c *catalog.Catalog) error {
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	overHTTP := s.listening.Address != ""
	switch {
	case !overHTTP && options.UserHeader != "":
		return Usagef("--user-header needs --http")
	case options.Exchange.URL != "" && (!overHTTP || options.Access.Issuer == ""):
		return Usagef("--exchange-url needs --http and --oidc-issuer")
	}
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	if overHTTP {
		// The live heap is tiny and each request allocates, so the collector would run all
		// the time. Memory that is never touched spaces its runs out, and is not resident.
		defer runtime.KeepAlive(make([]byte, 24<<20))
		return server.ListenAndServe(ctx, s.listening)
	}
	in := pollable(os.Stdin)
	if in != os.Stdin && os.Getenv("GOMAXPROCS") == "" {
		// A call passes through five goroutines. For one client, waking another
		// thread at each step costs a third of the CPU and gains nothing.
		runtime.GOMAXPROCS(1)
	}
	return server.ServeStdio(ctx, in, pollable(os.Stdout))
}
