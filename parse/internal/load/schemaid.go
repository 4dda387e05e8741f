package load

import (
	"net/url"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// bySchemaID resolves ref as JSON Schema would: against the $id, or among the $defs, of a schema around it.
func (d *Document) bySchemaID(file *tree.File, ref *tree.Node) *tree.Node {
	if d.schemaTargets[file] == nil {
		d.schemaTargets[file] = d.indexSchemaIDs(file)
	}
	return d.schemaTargets[file][ref]
}

// indexSchemaIDs returns the target of each reference in file that a schema around it resolves.
func (d *Document) indexSchemaIDs(file *tree.File) map[*tree.Node]*tree.Node {
	type scope struct {
		base   *url.URL
		schema *tree.Node
	}
	byID := map[string]*tree.Node{}
	scopes := map[*tree.Node]scope{}
	var walk func(*tree.Node, scope)
	walk = func(n *tree.Node, in scope) {
		if id := n.Get("$id"); id.Is(tree.String) {
			if base, err := in.base.Parse(id.Text); err == nil {
				in = scope{base: base, schema: n}
				byID[base.String()] = n
			}
		} else if n != file.Root && in.schema == nil && hasDefinitions(n) {
			in.schema = n
		}
		if ref := Ref(n); ref != nil {
			scopes[ref] = in
		}
		for i := range n.Children {
			walk(&n.Children[i], in)
		}
	}
	walk(file.Root, scope{base: baseOf(file)})

	targets := map[*tree.Node]*tree.Node{}
	for ref, in := range scopes {
		address, fragment, _ := strings.Cut(ref.Text, "#")
		if id, err := in.base.Parse(address); err == nil && address != "" {
			in.schema = byID[id.String()]
		}
		if in.schema != nil {
			targets[ref] = d.find(in.schema, fragment, d.child)
		}
	}
	return targets
}

func hasDefinitions(schema *tree.Node) bool {
	return schema.Get("$defs") != nil || schema.Get("definitions") != nil
}
