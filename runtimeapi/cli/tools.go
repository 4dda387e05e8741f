package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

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
