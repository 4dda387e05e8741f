package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Main is the whole of a generated server's program. It returns the exit code.
func Main(c *catalog.Catalog, options runtimeapi.Options) int {
	return ExitCode(c.Binary(), Run(context.Background(), c, options, os.Args[1:], os.Stdout), os.Stderr)
}

// Run runs a generated server's command line.
func Run(ctx context.Context, c *catalog.Catalog, options runtimeapi.Options, arguments []string, stdout io.Writer) error {
	settings, flags := NewSettings(options), NewFlagSet()
	flags.AddFlagSet(settings.Flags)
	dryRun := flags.Bool("dry-run", false, "with call: print the request, and send nothing")
	asJSON := flags.Bool("json", false, "with tools: print their definitions")
	version := flags.Bool("version", false, "print the API's version")
	if err := Parse(flags, arguments, help(c), stdout); err != nil {
		return err
	}
	switch command, operands := flags.Arg(0), flags.NArg()-1; {
	case *version:
		_, err := fmt.Fprintln(stdout, c.Binary(), c.Version)
		return err
	case *dryRun && command != "call":
		return Usagef("--dry-run goes only with call")
	case command == "":
		return settings.Serve(ctx, c)
	case command == "tools" && operands == 0:
		return settings.listTools(c, *asJSON, stdout)
	case command == "call" && (operands == 1 || operands == 2):
		return settings.call(ctx, c, flags.Arg(1), flags.Arg(2), *dryRun, stdout)
	case command == "config" && operands == 1:
		return settings.printConfig(c, flags.Arg(1), stdout)
	default:
		return Usagef("expected tools, call NAME [JSON] or config CLIENT, not %q", strings.Join(flags.Args(), " "))
	}
}

func help(c *catalog.Catalog) string {
	var credentials strings.Builder
	for _, variable := range c.CredentialVariables() {
		fmt.Fprintf(&credentials, "  %s\n      %s\n", variable.Name, variable.Purpose)
	}
	return fmt.Sprintf(`An MCP server for %[2]s.

Usage:
  %[1]s [flags]                      serve over stdio, or over HTTP with --http
  %[1]s tools [--json]               list the operations
  %[1]s call NAME [JSON] [--dry-run] call one
  %[1]s config CLIENT                print the settings for claude, cursor, vscode or codex

Credentials:
%[3]s
Each flag has a variable, such as %[4]s for --base-url.
`, c.Binary(), c.Title, &credentials, c.Variable("base-url"))
}
