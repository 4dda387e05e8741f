package arguments

import (
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// NewOwnChecker returns the Checker of one of the server's own tools.
func NewOwnChecker(own tool.Own, decoder *schema.Decoder) *Checker {
	return NewChecker(&catalog.Operation{Arguments: own.Arguments, NoJSON: true}, decoder)
}
