package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

// Run runs the script in a file, or on Stdin if file is "" or "-", and prints its result as a model would get it.
// The script may only read, unless --allow says more. With --dry-run it may try everything, as no change is sent.
func (c *Commands) Run(ctx context.Context, api *catalog.Catalog, file string) error {
	allowed := catalog.Effect(c.allow)
	if !slices.Contains(catalog.Effects(), allowed) {
		return Usagef("--allow must be read, write or irreversible, not %q", c.allow)
	}
	if c.dryRun && !c.flags.Changed("allow") {
		allowed = catalog.Irreversible
	}
	options, err := c.options(api)
	if err != nil {
		return err
	}
	if options.NoScripts {
		return errors.New("this server runs no scripts: it has --scripts off, or was generated without them")
	}
	script, err := c.readScript(file)
	if err != nil {
		return err
	}
	server, err := runtimeapi.New(api, options)
	if err != nil {
		return err
	}
	defer server.WaitForRefreshes()
	tool, effect := server.ScriptTool(allowed)
	if tool == "" {
		return errors.New("each operation does more than " + string(allowed) + "; allow more with --allow")
	}

	arguments := map[string]any{"script": script}
	if c.dryRun && effect != catalog.Read {
		arguments["dry_run"] = true
	}
	if c.flags.Changed("at-most") && effect == catalog.Irreversible {
		arguments["at_most"] = c.atMost
	}
	// An interrupt ends the script and not the process, so that the account of what was sent is printed.
	ctx, stop := untilSignalled(ctx)
	defer stop()
	answer := server.Call(setting.FromRunCommand(ctx), nil, tool, arguments)
	if err := failureOf(answer); err != nil {
		return err
	}
	return c.print(answer)
}

func (c *Commands) readScript(file string) (string, error) {
	var script []byte
	var err error
	if file == "" || file == "-" {
		script, err = io.ReadAll(c.Stdin)
	} else {
		script, err = os.ReadFile(file)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the script: %w", err)
	}
	return string(script), nil
}
