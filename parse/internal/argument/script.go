package argument

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// OfScript returns the arguments of a saved script, given an object with a JSON Schema for each. That may be nil.
// An argument is optional unless its schema has "required: true".
func (f *Flattener) OfScript(schemas *tree.Node) ([]catalog.Argument, error) {
	if schemas != nil && !schemas.Is(tree.Object) {
		return nil, schemas.Errorf("a script's arguments must be an object with a JSON Schema for each, like {id: {type: string}}")
	}
	var arguments []catalog.Argument
	for node := range schemas.Members {
		if naming.Argument(node.Key) != node.Key {
			return nil, node.Errorf("%q cannot be an argument's name, which has up to 64 letters, digits, _, - and .", node.Key)
		}
		if slices.Contains([]string{"type", "required"}, node.Key) && !node.Is(tree.Object) && schemas.Get("properties") != nil {
			return nil, node.Errorf("a script's arguments are listed by name, with no type and properties around them")
		}
		s, err := f.values.Root(node)
		if err != nil {
			return nil, err
		}
		argument := catalog.Argument{Name: node.Key, In: catalog.ScriptInput, Required: node.Get("required").True()}
		if value := f.document.Optional(node).Get("default"); value != nil {
			argument.Default = value.JSON()
			argument.Required = false
		}
		argument.Schema, argument.Linked = f.encode(s)
		arguments = append(arguments, argument)
	}
	return arguments, nil
}
