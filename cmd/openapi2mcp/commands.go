package main

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/internal/console"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/sigv4"
)

// connectionFlags gives a command that serves nothing the server's flags for a connection, which it uses to fetch SPEC.
func connectionFlags(flags *pflag.FlagSet) *cli.Settings {
	settings := cli.NewSettings(runtimeapi.Options{})
	share := func(name, usage string) {
		flag := settings.Flags.Lookup(name)
		flag.Usage = usage
		flags.AddFlag(flag)
	}
	share("header", "send this `'Name: value'` to the origin of SPEC; may be repeated")
	share("ca-file", "PEM `file` of further authorities to trust for that origin")
	share("client-cert", "PEM `file` of a client certificate for that origin")
	share("client-key", "PEM `file` of that certificate's key")
	return settings
}

// parseDocumentFlags adds the flags that every command has, and parses the command line. flags has those of settings for a connection.
// operands name the words that follow SPEC, in brackets if they are optional.
func parseDocumentFlags(
	flags *pflag.FlagSet, settings *cli.Settings, arguments []string, help string, std streams, operands ...string,
) (o parse.Options, err error) {
	flags.StringVar(&o.Prefix, "prefix", "", "`word` that starts each tool's name (default: from the title)")
	flags.StringArrayVar(&o.Overlays, "overlay", nil, "apply this OpenAPI Overlay `file`; may be repeated")
	flags.StringSliceVar(&o.Include, "include", nil,
		"keep only operations that match these `patterns`: a tag, operation id, toolset, tool name, method, path glob or deprecated")
	flags.StringSliceVar(&o.Exclude, "exclude", nil, "leave out operations that match these `patterns`")
	flags.StringArrayVar(&o.AllowRefs, "allow-ref", nil, "let references reach this URL `prefix` or folder; may be repeated")
	flags.BoolVar(&o.Strict, "strict", false, "fail on warnings")
	if err := cli.Parse(flags, arguments, help, std.out); err != nil {
		return o, err
	}
	if err := checkOperands(flags.NArg(), operands); err != nil {
		return o, err
	}
	if err := parse.CheckPrefix(cmp.Or(o.Prefix, "api")); err != nil {
		return o, cli.Usagef("--prefix: %w", err)
	}
	o.Spec = flags.Arg(0)
	o.Stdin = std.in
	o.Header, o.Transport, err = settings.Connection()
	return o, err
}

const generateHelp = `Write an MCP server as Go source.

Usage:
  openapi2mcp generate SPEC --out DIR [flags]

Examples:
  openapi2mcp generate openapi.yaml --out ./server --build
  openapi2mcp generate openapi.yaml --out ./apimcp --package apimcp
  openapi2mcp generate openapi.yaml --out ./apimcp --package apimcp --runtime import
  openapi2mcp generate openapi.yaml --out ./server --check
`

func generate(ctx context.Context, arguments []string, std streams) (err error) {
	var o openapi2mcp.Options
	flags := cli.NewFlagSet()
	flags.StringVarP(&o.Output.Out, "out", "o", "", "the output `folder`")
	flags.StringVar(&o.Output.Module, "module", "", "give the output its own go.mod with this `path`, even inside a module")
	flags.StringVar(&o.Output.Package, "package", "", "write an importable package with this `name`, in place of a main")
	flags.BoolVar(&o.Output.Main, "main", false, "write a main, even if DIR holds a package")
	flags.StringVar((*string)(&o.Output.Runtime), "runtime", "",
		"`how` the output gets the runtime: copy (the default), or import from this module")
	flags.StringSliceVar(&o.Output.With, "with", nil, "add these optional `parts` of the runtime: scripts, aws")
	flags.StringSliceVar(&o.Output.Without, "without", nil, "leave out these optional `parts` of the runtime: scripts, aws")
	flags.BoolVar(&o.Build, "build", false, "also compile it, to DIR/<prefix>-mcp")
	flags.BoolVar(&o.Check, "check", false, "write nothing, and fail if DIR is out of date")
	if o.Document, err = parseDocumentFlags(flags, connectionFlags(flags), arguments, generateHelp, std); err != nil {
		return err
	}
	if err := checkGenerateFlags(o); err != nil {
		return err
	}

	o.Output.Generator = buildVersion()
	var stopProgress func()
	o.Progress, stopProgress = console.ShowProgress(std.err)
	done, err := openapi2mcp.Generate(ctx, o)
	stopProgress()
	if done != nil {
		console.Warnings(std.err, done.Parsed)
	}
	// The lock file has the new names even if the build then fails, so no later run would print them.
	if done != nil && done.Plan != nil && !o.Check {
		console.Renames(std.out, done.Plan)
	}
	if err == nil {
		console.Summary(std.out, o, done)
	}
	return err
}

func checkGenerateFlags(o openapi2mcp.Options) error {
	if o.Output.Out == "" {
		return cli.Usagef("generate needs --out DIR")
	}
	if o.Output.Package != "" {
		if err := gen.CheckPackage(o.Output.Package); err != nil {
			return cli.Usagef("--package: %w", err)
		}
		if o.Output.Module != "" || o.Build || o.Output.Main {
			return cli.Usagef("--package cannot go with --module, --build or --main")
		}
	}
	if err := o.Output.Runtime.Check(); err != nil {
		return cli.Usagef("--runtime: %w", err)
	}
	if err := o.Output.CheckParts(); err != nil {
		return cli.Usagef("--with, --without: %w", err)
	}
	if o.Check && o.Build {
		return cli.Usagef("--check writes nothing, so it cannot go with --build")
	}
	return nil
}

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
