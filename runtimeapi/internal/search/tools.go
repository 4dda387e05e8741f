// Package search lets a model find and read about operations that are too many to list.
package search

import (
	"fmt"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	defaultHits = 5
	mostHits    = 50
)

// Door returns the name of the tool that calls the operations of an effect.
func Door(c *catalog.Catalog, effect catalog.Effect) string {
	return c.Prefix + "_call_" + string(effect)
}

// Tools returns search mode's tools. A door with nothing behind it is left out.
func Tools(c *catalog.Catalog, operations []*catalog.Operation) []*catalog.Operation {
	name := catalog.Argument{Name: "name", Required: true, Schema: `{"type":"string","description":"The operation's name, from search"}`}
	tools := []*catalog.Operation{
		{
			Name:   c.Prefix + "_search",
			Title:  "Search operations",
			Effect: catalog.Read,
			Local:  true,
			NoJSON: true,
			Description: fmt.Sprintf(
				"Find which of the %d operations of %s to call. Each hit has its effect and arguments, and which operation supplies an id. An empty query lists the toolsets.",
				len(operations),
				c.Title,
			),
			Arguments: []catalog.Argument{
				{Name: "query", Schema: `{"type":"string","description":"What you want to do, in plain words"}`},
				{Name: "toolset", Schema: `{"type":"string"}`},
				{Name: "limit", Schema: fmt.Sprintf(`{"type":"integer","minimum":1,"maximum":%d,"default":%d}`, mostHits, defaultHits)},
			},
		},
		{
			Name:        c.Prefix + "_describe",
			Title:       "Describe an operation",
			Effect:      catalog.Read,
			Local:       true,
			NoJSON:      true,
			Description: "Get an operation's full description and schemas, when its search hit is not enough to call it.",
			Arguments: []catalog.Argument{
				name,
				{Name: "path", Schema: `{"type":"string","description":"A pruned part of the arguments to open, like spec.template"}`},
			},
		},
	}
	for _, effect := range catalog.Effects() {
		if !slices.ContainsFunc(operations, func(op *catalog.Operation) bool { return op.Effect == effect }) {
			continue
		}
		about := map[catalog.Effect]struct{ title, description string }{
			catalog.Read:         {"Read", "Call an operation whose effect is read. It changes nothing. Add _fields, like [\"items.id\"], to arguments to keep only those paths of the reply."},
			catalog.Write:        {"Write", "Call an operation whose effect is write. It creates or changes something."},
			catalog.Irreversible: {"Delete, send or pay", "Call an operation whose effect is irreversible. It deletes, sends or pays, so be sure that the user wants it."},
		}[effect]
		tools = append(tools, &catalog.Operation{
			Name: Door(c, effect), Title: about.title, Description: about.description, Effect: effect, NoJSON: true,
			Arguments: []catalog.Argument{name, {Name: "arguments", Schema: `{"type":"object","description":"The operation's arguments"}`}},
		})
	}
	return tools
}
