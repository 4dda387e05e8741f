// Command openapi2mcp turns an OpenAPI document into an MCP server.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/buildinfo"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
)

// version is set by the linker in a release.
var version string

const help = `openapi2mcp turns an OpenAPI document into an MCP server.

Usage:
  openapi2mcp generate SPEC --out DIR   write the server as Go source
  openapi2mcp serve    SPEC             run the same server, with no Go toolchain
  openapi2mcp inspect  SPEC             list the tools, their cost, and what to improve
  openapi2mcp tools    SPEC             list only the tools
  openapi2mcp call     SPEC NAME [JSON] call one
  openapi2mcp run      SPEC [FILE]      run a script that calls them
  openapi2mcp config   SPEC CLIENT      print the settings with which a client runs serve
  openapi2mcp login    SPEC             log in to the API by OAuth 2, and store the tokens
  openapi2mcp logout   SPEC             delete them
  openapi2mcp --version

SPEC is a file, a URL, or - for standard input. Each command has --help.

Examples:
  openapi2mcp generate openapi.yaml --out ./server --build
  openapi2mcp serve https://example.com/openapi.json --read-only
  openapi2mcp inspect openapi.yaml
`

// streams are the process's standard ones.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr}))
}

func run(ctx context.Context, arguments []string, std streams) int {
	if len(arguments) == 0 {
		fmt.Fprint(std.err, help)
		return 2
	}
	var err error
	rest := arguments[1:]
	switch command := arguments[0]; command {
	case "generate":
		err = generate(ctx, rest, std)
	case "serve":
		err = serve(ctx, rest, std)
	case "inspect":
		err = inspectDocument(ctx, rest, std)
	case "tools":
		err = tools(ctx, rest, std)
	case "call":
		err = call(ctx, rest, std)
	case "run":
		err = runScript(ctx, rest, std)
	case "config":
		err = config(ctx, rest, std)
	case "login":
		err = login(ctx, rest, std)
	case "logout":
		err = logout(ctx, rest, std)
	case "--version", "version":
		fmt.Fprintln(std.out, "openapi2mcp", buildVersion())
	case "--help", "-h", "help":
		if len(rest) > 0 && !slices.Contains([]string{"--help", "-h", "help"}, rest[0]) {
			return run(ctx, []string{rest[0], "--help"}, std)
		}
		fmt.Fprint(std.out, help)
	default:
		err = unknownCommand(command)
	}
	return cli.ExitCode("openapi2mcp", err, std.err)
}

func unknownCommand(typed string) error {
	commands := []string{"generate", "serve", "inspect", "tools", "call", "run", "config", "login", "logout"}
	message := fmt.Sprintf("the commands are %s, not %q", strings.Join(commands, ", "), typed)
	if nearest := wording.Nearest(typed, append(commands, "--version", "--help"), 1); len(nearest) > 0 {
		message += "; did you mean " + nearest[0] + "?"
	}
	return cli.Usagef("%s", message)
}

func buildVersion() string { return cmp.Or(version, buildinfo.Version()) }
