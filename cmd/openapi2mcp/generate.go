package main

import (
	"context"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/internal/console"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
)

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
