package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/console"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
)

// This file has the commands that a generated server also has. Here they take a document, and need no build.

const takesServerFlags = "\nIt also takes the flags and variables of serve.\n"

const toolsHelp = `List a document's tools.

Usage:
  openapi2mcp tools SPEC [flags]

Examples:
  openapi2mcp tools openapi.yaml --read-only
  openapi2mcp tools openapi.yaml --json
` + takesServerFlags

func tools(ctx context.Context, arguments []string, std streams) error {
	t, err := newTrial("tools", arguments, toolsHelp, std)
	if err != nil {
		return err
	}
	c, err := t.readCatalog(ctx)
	if err != nil {
		return err
	}
	return t.commands.Tools(c)
}

const callHelp = `Call one of a document's tools, and print its result as a model would get it.

Usage:
  openapi2mcp call SPEC NAME [JSON] [flags]

Examples:
  openapi2mcp call openapi.yaml notes_list_notes
  openapi2mcp call openapi.yaml notes_create_note '{"title": "Milk"}' --dry-run
` + takesServerFlags

func call(ctx context.Context, arguments []string, std streams) error {
	t, err := newTrial("call", arguments, callHelp, std, "NAME", "[JSON]")
	if err != nil {
		return err
	}
	c, err := t.readCatalog(ctx)
	if err != nil {
		return err
	}
	return t.commands.Call(ctx, c, t.operands[0], t.operands[1])
}

const runHelp = `Run a script against a document's API, from a file or standard input.

Usage:
  openapi2mcp run SPEC [FILE] [flags]

Examples:
  echo 'return (await pages("notes_list_notes")).length' | openapi2mcp run openapi.yaml
  openapi2mcp run openapi.yaml tidy.js --dry-run
  openapi2mcp run openapi.yaml tidy.js --allow irreversible
` + takesServerFlags

func runScript(ctx context.Context, arguments []string, std streams) error {
	t, err := newTrial("run", arguments, runHelp, std, "[FILE]")
	if err != nil {
		return err
	}
	file := cmp.Or(t.operands[0], "-")
	if file == "-" && t.document.Spec == "-" {
		return cli.Usagef("standard input cannot carry both the document and the script; name a file for one")
	}
	c, err := t.readCatalog(ctx)
	if err != nil {
		return err
	}
	return t.commands.Run(ctx, c, file)
}

const configHelp = `Print the settings with which a client runs openapi2mcp serve on a document.

Usage:
  openapi2mcp config SPEC CLIENT [flags]

Examples:
  openapi2mcp config openapi.yaml claude-code --read-only

CLIENT is claude-code, claude-desktop, codex, cursor, gemini or vscode. No secret is printed.
` + takesServerFlags

func config(ctx context.Context, arguments []string, std streams) error {
	t, err := newTrial("config", arguments, configHelp, std, "CLIENT")
	if err != nil {
		return err
	}
	if t.document.Spec == "-" {
		return cli.Usagef("a client cannot give the document on standard input; name a file or a URL")
	}
	c, err := t.readCatalog(ctx)
	if err != nil {
		return err
	}
	if err := t.commands.Config(c, t.operands[0]); err != nil {
		return err
	}
	for _, word := range loginArguments(t.document, c.Prefix) {
		if slices.Contains([]string{"SPEC", "OVERLAY", "PREFIX"}, word) {
			fmt.Fprintf(std.err, "Replace %s with its URL, which is not printed as it may hold a secret.\n", word)
		}
	}
	if strings.Contains(t.document.Spec, "://") && len(t.document.Header) > 0 {
		fmt.Fprintln(std.err, "These settings fetch the document without --header. If it needs that, save it to a file.")
	}
	return nil
}

// trial is the parsed command line of one of these commands.
type trial struct {
	settings *cli.Settings
	commands *cli.Commands
	document parse.Options
	// operands follow SPEC. One that is optional and left out is "".
	operands []string
}

func newTrial(command string, arguments []string, help string, std streams, operands ...string) (t trial, err error) {
	settings, flags := settingsWith("base-url", "read-only", "toolsets")
	t.settings = settings
	t.commands = cli.NewCommands(settings)
	t.commands.Stdin = std.in
	t.commands.Stdout = std.out
	t.commands.Stderr = std.err
	flags.AddFlagSet(t.commands.Flags(command))
	t.document, err = parseDocumentFlags(flags, settings, arguments, help, std, operands...)
	for i := range operands {
		t.operands = append(t.operands, flags.Arg(1+i))
	}
	return t, err
}

func (t trial) readCatalog(ctx context.Context) (*catalog.Catalog, error) {
	parsed, err := parseForServing(ctx, t.document, t.settings.Flags.Lookup("base-url").Value.String())
	if err != nil {
		return nil, err
	}
	console.Warnings(t.commands.Stderr, parsed)
	t.settings.SetLoginArguments(loginArguments(t.document, parsed.Catalog.Prefix))
	return parsed.Catalog, nil
}
