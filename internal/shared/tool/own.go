package tool

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Own describes a tool that the server answers itself, such as its search.
type Own struct {
	Name        string
	Title       string
	Description string
	Effect      catalog.Effect
	// ReachesAPI says that a call may lead to a request.
	ReachesAPI bool
	// Arguments have only a Name, a Schema and Required.
	Arguments []catalog.Argument
}

// Definition returns the tool as MCP lists it.
func (o Own) Definition() *mcp.Tool {
	var properties rawjson.Object
	var required []string
	for _, argument := range o.Arguments {
		properties = append(properties, rawjson.Member{Key: argument.Name, Value: argument.Schema})
		if argument.Required {
			required = append(required, argument.Name)
		}
	}
	readOnly := o.Effect == catalog.Read
	destructive := !readOnly
	return &mcp.Tool{
		Name:        o.Name,
		Title:       o.Title,
		Description: o.Description,
		InputSchema: json.RawMessage(objectSchema(properties, required)),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    readOnly,
			DestructiveHint: &destructive,
			IdempotentHint:  readOnly,
			OpenWorldHint:   &o.ReachesAPI,
		},
	}
}

func objectSchema(properties rawjson.Object, required []string) string {
	if required == nil {
		return `{"type":"object","properties":` + properties.String() + `}`
	}
	return `{"type":"object","properties":` + properties.String() + `,"required":` + rawjson.Strings(required) + `}`
}
