package arguments

import (
	"maps"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// NewOwnChecker returns the Checker of one of the server's own tools.
func NewOwnChecker(own tool.Own, decoder *schema.Decoder) *Checker {
	op := &catalog.Operation{Arguments: own.Arguments, NoJSON: true}
	c := NewChecker(op, decoder)
	// No document describes these arguments, so their check cannot be waived.
	c.Strict = true
	delete(c.positions, tool.UncheckedArgument(op))
	return c
}

// acceptOnlyListed leaves a saved script none of the server's own arguments, as they are all about one request.
func (c *Checker) acceptOnlyListed() {
	c.Strict = true
	maps.DeleteFunc(c.positions, func(_ string, position int) bool { return position >= len(c.root.Properties) })
}
