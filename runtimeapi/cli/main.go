// Package cli is the command line of a server, whether generated or started by "openapi2mcp serve".
//
// A generated program is one call of [Main]. A command with flags of its own adds those of [NewSettings]
// to a [NewFlagSet], calls [Parse] and [Settings.Serve], and ends with [ExitCode].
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

// Main is the whole of a generated server's program: it serves c, or runs the tools, call, run, config, login or logout command,
// as os.Args says. options holds the defaults of the flags, and what no flag sets. Pass the result to os.Exit.
//
// Unless options.Getenv is set, a variable that has the server's prefix and that the server does not read is refused.
func Main(c *catalog.Catalog, options runtimeapi.Options) int {
	err := run(context.Background(), c, options, os.Args[1:], os.Stdout, openTerminal())
	return ExitCode(c.Binary(), err, os.Stderr)
}

// run runs a generated server's command line. person is nil if nobody can be asked.
func run(
	ctx context.Context,
	c *catalog.Catalog,
	options runtimeapi.Options,
	arguments []string,
	stdout io.Writer,
	person *terminal,
) error {
	settings := NewSettings(options)
	flags := NewFlagSet()
	flags.AddFlagSet(settings.Flags)
	commands := newCommands(settings, person)
	commands.Stdout = stdout
	flags.AddFlagSet(commands.flags)
	version := flags.Bool("version", false, "print the API's version")
	login := newLogin(settings, person)
	flags.AddFlagSet(login.Flags)
	if err := Parse(flags, arguments, help(c), stdout); err != nil {
		return err
	}
	command := flags.Arg(0)
	operands := flags.NArg() - 1
	if err := commands.checkFlagsOf(command); err != nil {
		return err
	}
	switch {
	case *version:
		_, err := fmt.Fprintln(stdout, c.Binary(), c.Version)
		return err
	case login.givenFlag() != "" && command != "login":
		return Usagef("--%s goes only with login", login.givenFlag())
	case command == "":
		return settings.Serve(ctx, c)
	case command == "tools" && operands == 0:
		return commands.Tools(c)
	case command == "call" && (operands == 1 || operands == 2):
		return commands.Call(ctx, c, flags.Arg(1), flags.Arg(2))
	case command == "run" && operands <= 1:
		return commands.Run(ctx, c, flags.Arg(1))
	case command == "config" && operands == 1:
		return commands.Config(c, flags.Arg(1))
	case command == "login" && operands == 0:
		return login.Run(ctx, c, stdout)
	case command == "logout" && operands == 0:
		return settings.Logout(ctx, c, stdout)
	default:
		return Usagef(
			"expected tools, call NAME [JSON], run [FILE], config CLIENT, login or logout, not %q",
			strings.Join(flags.Args(), " "),
		)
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
  %[1]s call NAME [JSON] [--dry-run] call one; an irreversible one asks first, unless --yes
  %[1]s run [FILE] [--dry-run]       run a script; it may only read, unless --allow says more
  %[1]s config CLIENT                print the settings for claude-code, claude-desktop, codex, cursor, gemini or vscode
  %[1]s login [--device]             log in to the API by OAuth 2, and store the tokens
  %[1]s logout                       delete them

Credentials:
%[3]s
Each flag has a variable, such as %[4]s for --base-url.
`, c.Binary(), c.Title, &credentials, c.Variable("base-url"))
}
