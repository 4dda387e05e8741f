package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/search"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/tool"
)

// addResources adds a guide for each toolset, and the reads that the document marks as resources.
func (v *view) addResources(server *mcp.Server) {
	c := v.server.catalog
	scheme := strings.ReplaceAll(c.Prefix, "_", "-") + "://"
	for _, toolset := range search.Toolsets(c, v.ordered) {
		guide := &mcp.Resource{
			URI: scheme + "guides/" + toolset.Name, Name: toolset.Name + "_guide", MIMEType: "text/markdown",
			Description: fmt.Sprintf("The %d tools of the toolset %s.", len(toolset.Operations), toolset.Name),
		}
		server.AddResource(guide, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: toolset.Guide(v.presenter)}}}, nil
		})
	}
	for _, op := range v.ordered {
		if !op.Resource {
			continue
		}
		base := scheme + "api/" + strings.TrimPrefix(op.Name, c.Prefix+"_")
		var required, optional []string
		for _, argument := range tool.Arguments(op) {
			if op.Needs(argument) {
				required = append(required, argument.Name)
			} else {
				optional = append(optional, argument.Name)
			}
		}
		read := func(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return v.readResource(ctx, request, op, uriArguments(strings.TrimPrefix(request.Params.URI, base), required, optional))
		}
		if required == nil {
			server.AddResource(&mcp.Resource{URI: base, Name: op.Name, Title: op.Title, Description: op.Description}, read)
		}
		server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: base + uriTemplate(required, optional), Name: op.Name, Title: op.Title, Description: op.Description}, read)
	}
}

// variable returns an argument's name as RFC 6570 allows it.
func variable(name string) string { return strings.NewReplacer("-", "_", ".", "_").Replace(name) }

func uriTemplate(required, optional []string) (template string) {
	for _, name := range required {
		template += "/{" + variable(name) + "}"
	}
	return template + "{?" + variable(strings.Join(optional, ",")) + "}"
}

// uriArguments reads what uriTemplate describes. Every value is a string, which checking reads back.
func uriArguments(tail string, required, optional []string) rawjson.Object {
	path, query, _ := strings.Cut(tail, "?")
	var values rawjson.Object
	segments := strings.Split(path, "/")[1:]
	for i := range min(len(required), len(segments)) {
		if text, err := url.PathUnescape(segments[i]); err == nil {
			values = values.With(required[i], rawjson.Quote(text))
		}
	}
	given, _ := url.ParseQuery(query)
	for _, name := range optional {
		if given.Has(variable(name)) {
			values = values.With(name, rawjson.Quote(given.Get(variable(name))))
		}
	}
	return values
}

func (v *view) readResource(ctx context.Context, request *mcp.ReadResourceRequest, op *catalog.Operation, values rawjson.Object) (*mcp.ReadResourceResult, error) {
	asCall := &mcp.CallToolRequest{Session: request.Session, Extra: request.Extra, Params: &mcp.CallToolParamsRaw{Meta: request.Params.Meta, Name: op.Name}}
	status := 0
	answer := v.run(ctx, asCall, op.Effect, func(ctx context.Context, in *invocation) *mcp.CallToolResult {
		defer func() { status = in.record.Status }()
		return v.invoke(ctx, in, op, values.String())
	})
	if status == http.StatusNotFound {
		return nil, mcp.ResourceNotFoundError(request.Params.URI)
	}
	contents := &mcp.ResourceContents{MIMEType: "application/json"}
	switch block := answer.Content[len(answer.Content)-1].(type) {
	case *mcp.TextContent:
		contents.Text = block.Text
	case *mcp.ImageContent:
		contents.MIMEType, contents.Blob = block.MIMEType, block.Data
	case *mcp.AudioContent:
		contents.MIMEType, contents.Blob = block.MIMEType, block.Data
	case *mcp.EmbeddedResource:
		contents.MIMEType, contents.Blob = block.Resource.MIMEType, block.Resource.Blob
	}
	if answer.IsError {
		return nil, errors.New(contents.Text)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}
