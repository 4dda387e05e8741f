package tool

import (
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Toolset is a toolset with its operations.
type Toolset struct {
	catalog.Toolset
	Operations []*catalog.Operation
}

// Toolsets groups operations, and leaves out the toolsets that have none of them.
func Toolsets(c *catalog.Catalog, operations []*catalog.Operation) []Toolset {
	byName := map[string][]*catalog.Operation{}
	for _, op := range operations {
		byName[op.Toolset] = append(byName[op.Toolset], op)
	}
	var toolsets []Toolset
	for _, toolset := range c.Toolsets {
		if members := byName[toolset.Name]; members != nil {
			toolsets = append(toolsets, Toolset{toolset, members})
		}
	}
	return toolsets
}

// Guide returns a page of Markdown with a line for each tool.
func (t Toolset) Guide(presenter Presenter) string {
	var page strings.Builder
	page.WriteString(strings.TrimSpace("# "+t.Name+"\n\n"+t.Description) + "\n\n")
	for _, op := range t.Operations {
		var needs []string
		for _, argument := range Arguments(op) {
			if suppliers := presenter.Suppliers(argument); op.Needs(argument) && len(suppliers) > 0 {
				needs = append(needs, argument.Name+" from "+suppliers[0])
			} else if op.Needs(argument) {
				needs = append(needs, argument.Name)
			}
		}
		fmt.Fprintf(&page, "- %s(%s), %s: %s\n", op.Name, strings.Join(needs, ", "), op.Effect, op.Title)
	}
	return page.String()
}
