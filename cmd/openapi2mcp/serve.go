package main

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/internal/console"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/sigv4"
)

const serveHelp = `Run an MCP server straight from a document, over stdio or HTTP.

Usage:
  openapi2mcp serve SPEC [flags]

Examples:
  PETS_MCP_TOKEN=... openapi2mcp serve openapi.yaml --prefix pets
  openapi2mcp serve openapi.yaml --http :8080 --read-only

Each server flag has a variable, such as <PREFIX>_MCP_BASE_URL for --base-url.
If SPEC is a URL, the flags --header, --ca-file and --client-cert also hold for its origin.
`

// serverSettings returns the settings of a server that has every optional part.
func serverSettings() *cli.Settings {
	return cli.NewSettings(runtimeapi.Options{Scripts: script.Engine{}, AWS: runtimeapi.AWS{Sign: sigv4.Sign}})
}

func serve(ctx context.Context, arguments []string, std streams) error {
	settings := serverSettings()
	flags := cli.NewFlagSet()
	flags.AddFlagSet(settings.Flags)
	options, err := parseDocumentFlags(flags, settings, arguments, serveHelp, std)
	if err != nil {
		return err
	}
	if options.Spec == "-" && !flags.Changed("http") {
		return cli.Usagef("standard input cannot carry both the document and the protocol; name a file, or add --http")
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200) // a server's heap is small, so by default it would be collected every few calls
	}
	parsed, err := parseForServing(ctx, options, flags.Lookup("base-url").Value.String())
	if err != nil {
		return err
	}
	console.Warnings(std.err, parsed)
	c := parsed.Catalog
	settings.SetLoginArguments(loginArguments(options, c.Prefix))
	freeDocument()
	return settings.Serve(ctx, c)
}

// freeDocument returns the memory that reading a large document took, as a server lives long.
// For a small one that would only delay the start: the first calls need as much again.
func freeDocument() {
	const smallHeap = 8 << 20
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.TotalAlloc > smallHeap {
		debug.FreeOSMemory()
	}
}

// settingsWith returns the settings of serve, and its flags. All are accepted, and help shows those that are named.
func settingsWith(shown ...string) (*cli.Settings, *pflag.FlagSet) {
	settings := serverSettings()
	settings.Flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !slices.Contains(shown, flag.Name) })
	flags := cli.NewFlagSet()
	flags.AddFlagSet(settings.Flags)
	return settings, flags
}

// parseForServing reads the document of a server. There, --header is first of all for the API, and the document may be
// on another party's host. So that host gets the header only if it gives no document without it, or is the API's own.
func parseForServing(ctx context.Context, options parse.Options, baseURL string) (*parse.Result, error) {
	document, err := url.Parse(options.Spec)
	isFetched := err == nil && document.Host != ""
	isAtTheAPI := isFetched && baseURL != "" && isAtOriginOf(document, baseURL)
	if !isFetched || isAtTheAPI || len(options.Header) == 0 {
		return parse.Parse(ctx, options)
	}
	withoutHeader := options
	withoutHeader.Header = nil
	parsed, err := parse.Parse(ctx, withoutHeader)
	// An API's own host may show a signed-in caller more operations.
	if err != nil || isAtOriginOf(document, cmp.Or(baseURL, parsed.Catalog.Server)) {
		return parse.Parse(ctx, options)
	}
	return parsed, nil
}

// isAtOriginOf reports whether an address, which may be relative to document, has that document's scheme and host.
func isAtOriginOf(document *url.URL, address string) bool {
	other, err := document.Parse(address)
	return err == nil && other.Scheme == document.Scheme && strings.EqualFold(other.Host, document.Host)
}
