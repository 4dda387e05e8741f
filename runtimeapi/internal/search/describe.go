package search

import (
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const mostPrunedShown = 30

// Describe returns a whole tool as JSON or, given a path, that part of whole, its unpruned arguments.
func Describe(c *catalog.Catalog, op *catalog.Operation, whole *schema.Schema, presenter tool.Presenter, path string) (string, error) {
	path = strings.ReplaceAll(path, "[]", "")
	if path != "" {
		part := whole.At(path)
		if part == nil {
			return "", fmt.Errorf("%s has no argument at %q; a path is property names joined by dots, as listed under pruned",
				op.Name, wording.Clip(path, 200))
		}
		fitted := schema.Fit([]*schema.Schema{part}, schema.MaxBytes)[0]
		return rawjson.Object{
			rawjson.TextMember("name", op.Name),
			rawjson.TextMember("path", path),
			{Key: "schema", Value: fitted.Text},
			pruned(fitted.OpenedBelow(path)),
		}.String(), nil
	}
	input, opened := presenter.Input(op)
	return append(
		heading(op),
		rawjson.TextMember("call", CallToolName(c, op.Effect)),
		rawjson.TextMember("title", op.Title),
		rawjson.TextMember("toolset", op.Toolset),
		rawjson.TextMember("description", op.Description),
		rawjson.Member{
			Key:   "inputSchema",
			Value: input,
		},
		pruned(opened),
		suppliers(op, presenter),
		rawjson.Member{Key: "outputSchema", Value: tool.Output(op)},
	).String(), nil
}

func pruned(paths []string) rawjson.Member {
	if len(paths) == 0 {
		return rawjson.Member{}
	}
	return rawjson.Member{Key: "pruned", Value: rawjson.Strings(paths[:min(len(paths), mostPrunedShown)])}
}

func suppliers(op *catalog.Operation, presenter tool.Presenter) rawjson.Member {
	var all rawjson.Object
	for _, argument := range tool.Arguments(op) {
		if offered := presenter.Suppliers(argument); len(offered) > 0 {
			all = append(all, rawjson.Member{Key: argument.Name, Value: rawjson.Strings(offered)})
		}
	}
	if all == nil {
		return rawjson.Member{}
	}
	return rawjson.Member{Key: "suppliers", Value: all.String()}
}
