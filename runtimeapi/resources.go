package runtimeapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// addResources adds a guide for each toolset, and the reads that the document marks as resources.
func (v *view) addResources(server *mcp.Server) {
	c := v.server.catalog
	for _, toolset := range tool.Toolsets(c, v.ordered) {
		guide := &mcp.Resource{
			URI: c.URI("guides/" + toolset.Name), Name: toolset.Name + "_guide", MIMEType: "text/markdown",
			Description: fmt.Sprintf("The %d tools of the toolset %s.", len(toolset.Operations), toolset.Name),
		}
		server.AddResource(guide, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: toolset.Guide(v.presenter)}}}, nil
		})
	}
	for _, op := range v.ordered {
		if op.Resource != "" {
			v.addResource(server, op)
		}
	}
}

// addResource offers a read at its URI, with the arguments that the URI lacks as its query.
func (v *view) addResource(server *mcp.Server, op *catalog.Operation) {
	template := uritemplate.MustNew(op.Resource) // parse has checked it
	arguments := tool.Arguments(op)
	var optional []string
	for _, argument := range arguments {
		if !slices.Contains(template.Varnames(), argument.URIVariable()) {
			optional = append(optional, argument.URIVariable())
		}
	}
	read := func(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		address, rawQuery, _ := strings.Cut(request.Params.URI, "?")
		inPath := template.Match(address)
		inQuery, _ := url.ParseQuery(rawQuery)
		var values rawjson.Object
		for _, argument := range arguments {
			// Every value is a string here, which checking reads back into its type.
			if text := cmp.Or(inPath.Get(argument.URIVariable()).String(), inQuery.Get(argument.URIVariable())); text != "" {
				values = append(values, rawjson.Member{Key: argument.Name, Value: rawjson.Quote(text)})
			}
		}
		return v.readResource(ctx, request, op, values)
	}
	if len(template.Varnames()) == 0 {
		server.AddResource(&mcp.Resource{URI: op.Resource, Name: op.Name, Title: op.Title, Description: op.Description}, read)
	}
	query := ""
	if optional != nil {
		query = "{?" + strings.Join(optional, ",") + "}"
	}
	server.AddResourceTemplate(
		&mcp.ResourceTemplate{URITemplate: op.Resource + query, Name: op.Name, Title: op.Title, Description: op.Description},
		read)
}

func (v *view) readResource(
	ctx context.Context,
	request *mcp.ReadResourceRequest,
	op *catalog.Operation,
	values rawjson.Object,
) (*mcp.ReadResourceResult, error) {
	asCall := &mcp.CallToolRequest{
		Session: request.Session,
		Extra:   request.Extra,
		Params:  &mcp.CallToolParamsRaw{Meta: request.Params.Meta, Name: op.Name},
	}
	s := v.server
	answer, err := s.runTool(ctx, s.newInvocation(ctx, asCall), op.Name, operationTool{view: v, op: op, isResource: true}, values.String())
	var failure *Error
	if errors.As(err, &failure) && failure.Reply != nil && failure.Reply.Status == http.StatusNotFound {
		return nil, mcp.ResourceNotFoundError(request.Params.URI)
	}
	if err != nil {
		answer = s.failure(err)
	}
	contents := &mcp.ResourceContents{MIMEType: "application/json"}
	switch block := answer.Content[len(answer.Content)-1].(type) {
	case *mcp.TextContent:
		contents.Text = block.Text
	case *mcp.ImageContent:
		contents = &mcp.ResourceContents{MIMEType: block.MIMEType, Blob: block.Data}
	case *mcp.AudioContent:
		contents = &mcp.ResourceContents{MIMEType: block.MIMEType, Blob: block.Data}
	case *mcp.EmbeddedResource:
		contents = &mcp.ResourceContents{MIMEType: block.Resource.MIMEType, Blob: block.Resource.Blob}
	}
	if answer.IsError {
		return nil, errors.New(contents.Text)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}
