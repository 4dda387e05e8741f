package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/rawjson"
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

func (s *Settings) listTools(c *catalog.Catalog, asJSON bool, stdout io.Writer) error {
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	if options.Mode == runtimeapi.ModeAuto {
		options.Mode = runtimeapi.ModeDirect
	}
	options.BaseURL = "http://localhost/unused" // listing needs no server
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return err
	}
	if asJSON {
		encoder := json.NewEncoder(stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(server.Tools())
	}
	effects := map[string]catalog.Effect{}
	for _, op := range c.Operations {
		effects[op.Name] = op.Effect
	}
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	for _, tool := range server.Tools() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", tool.Name, effects[tool.Name], tool.Title)
	}
	return table.Flush()
}

func (s *Settings) call(ctx context.Context, c *catalog.Catalog, name, arguments string, dryRun bool, stdout io.Writer) error {
	if arguments == "" {
		arguments = "{}"
	}
	if !json.Valid([]byte(arguments)) {
		return Usagef(`the arguments must be JSON, like '{"id": 7}'`)
	}
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	var printed bool
	if dryRun {
		options.Confirm = runtimeapi.ConfirmOff
		options.Middleware = append(options.Middleware, func(runtimeapi.Handler) runtimeapi.Handler {
			return func(_ context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
				printed = true
				return &runtimeapi.Result{Status: http.StatusOK}, printRequest(call.Request, stdout)
			}
		})
	}
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return err
	}
	answer := server.Call(ctx, nil, name, rawjson.Value(arguments))
	for _, block := range answer.Content {
		text, isText := block.(*mcp.TextContent)
		switch {
		case answer.IsError && isText:
			return errors.New(text.Text)
		case printed:
		case isText:
			fmt.Fprintln(stdout, text.Text)
		default:
			err = json.NewEncoder(stdout).Encode(block)
		}
	}
	return err
}

// printRequest shows a request as it is before credentials are added.
func printRequest(request *http.Request, stdout io.Writer) error {
	var header strings.Builder
	err := request.Header.Write(&header)
	fmt.Fprintf(stdout, "%s %s\n%s", request.Method, request.URL, strings.ReplaceAll(header.String(), "\r\n", "\n"))
	if err == nil && request.ContentLength != 0 {
		fmt.Fprintln(stdout)
		_, err = io.Copy(stdout, request.Body)
		fmt.Fprintln(stdout)
	}
	return err
}
