package openapi2mcp

import (
	"context"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// NewServer makes a server from a document at run time, and generates no code. It suits an API that builds its document
// in code: give that as document.Content or document.Model. The document's warnings go to options.Logger,
// unless document.Strict makes them an error.
//
// The server has no optional part that options does not give it: see Options.Scripts and Options.AWS.
func NewServer(ctx context.Context, document parse.Options, options runtimeapi.Options) (*runtimeapi.Server, error) {
	parsed, err := parse.Parse(ctx, document)
	if err != nil {
		return nil, err
	}
	options = options.WithDefaults()
	for _, warning := range parsed.Warnings {
		options.Logger.WarnContext(ctx, "the OpenAPI document has a fault", "fault", warning.String())
	}
	return runtimeapi.New(parsed.Catalog, options)
}
