package cli

import (
	"fmt"
	"log/slog"
	"text/tabwriter"

	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Tools prints each tool's name, effect and title, or with --json its definition.
func (c *Commands) Tools(api *catalog.Catalog) error {
	options, err := c.settings.resolve(api)
	if err != nil {
		return err
	}
	if options.Mode == runtimeapi.ModeAuto {
		options.Mode = runtimeapi.ModeDirect
	}
	options.BaseURL = "http://localhost/unused" // listing needs no server
	// The server would log that its credentials go to that address.
	options.Logger = slog.New(slog.DiscardHandler)
	server, err := runtimeapi.New(api, options)
	if err != nil {
		return err
	}
	if c.asJSON {
		encoder := json.NewEncoder(c.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(server.Tools())
	}
	effects := map[string]catalog.Effect{}
	for _, op := range api.Operations {
		effects[op.Name] = op.Effect
	}
	table := tabwriter.NewWriter(c.Stdout, 0, 0, 2, ' ', 0)
	for _, tool := range server.Tools() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", tool.Name, effects[tool.Name], tool.Title)
	}
	return table.Flush()
}
