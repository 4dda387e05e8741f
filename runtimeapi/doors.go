package runtimeapi

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

// openDoor answers one of search mode's tools.
func (v *view) openDoor(ctx context.Context, in *invocation, door *catalog.Operation) *mcp.CallToolResult {
	c := v.server.catalog
	checked, err := v.prepare(door).checker.Check(ctx, string(in.request.Params.Arguments))
	if err != nil {
		return v.server.failure(fmt.Errorf("nothing was sent; %w", err))
	}
	argument := func(name string) gjson.Result { return gjson.Parse(checked.Values.Get(name)) }
	if !argument("name").Exists() {
		return v.server.structured(v.finder().Search(argument("query").Str, argument("toolset").Str, int(argument("limit").Int())))
	}

	name := argument("name").Str
	op := v.operations[name]
	if op == nil {
		op = v.operations[c.Prefix+"_"+name]
	}
	switch {
	case op == nil:
		return result.Failure(v.unknown(name) + ". Find tools with " + c.Prefix + "_search.")
	case door.Local:
		return v.server.structured(search.Describe(c, op, v.prepare(op).checker.Schema(), v.presenter, argument("path").Str))
	case op.Effect != door.Effect:
		return result.Failure(
			fmt.Sprintf("Nothing was sent: the effect of %s is %s, so call it with %s.", op.Name, op.Effect, search.Door(c, op.Effect)))
	}
	in.record.Tool = op.Name
	return v.invoke(ctx, in, op, argument("arguments").Raw)
}

func (s *Server) structured(object string, err error) *mcp.CallToolResult {
	if err != nil {
		return s.failure(err)
	}
	return result.Structured(object)
}
