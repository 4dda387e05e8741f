package search

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const mostPrunedShown = 30

// usualWrapping is about the bytes of a description besides the operation's own text, its input schema and its reply.
const usualWrapping = 2000

// replyNote is needed because the catalog keeps only the outer fields of a large reply, and no list of required ones.
const replyNote = "reply is the shape of the data. Any field may be null or absent, and a large reply has more than are shown: call once to see them."

// Describe returns a JSON object with all that a model needs to call op and to use its reply. Given a path, it returns
// only that part of arguments, the operation's unpruned input schema, and fails if there is no such part.
func Describe(c *catalog.Catalog, op *catalog.Operation, arguments *schema.Schema, presenter tool.Presenter, path string) (string, error) {
	if path = strings.ReplaceAll(path, "[]", ""); path != "" {
		return describeArgument(op, arguments, path, presenter.RoomInResult(usualWrapping))
	}
	reply := ""
	if op.Output != "" {
		reply = shape(gjson.Parse(op.Output))
	}
	input, opened := presenter.InputInResult(op, usualWrapping+len(op.Description)+len(reply))
	description := append(
		heading(op),
		rawjson.TextMember("call", CallToolName(c, op.Effect)),
		rawjson.TextMember("title", op.Title),
		rawjson.TextMember("toolset", op.Toolset),
		rawjson.TextMember("description", op.Description),
		rawjson.Member{Key: "inputSchema", Value: input},
		pruned(opened),
		suppliers(op, presenter),
	)
	if op.Output != "" {
		description = append(description,
			rawjson.TextMember("reply", reply),
			rawjson.TextMember("note", replyNote))
	}
	return description.String(), nil
}

func describeArgument(op *catalog.Operation, arguments *schema.Schema, path string, room int) (string, error) {
	part := arguments.At(path)
	if part == nil {
		return "", fmt.Errorf("%s has no argument at %q; a path is property names joined by dots, as listed under pruned",
			op.Name, wording.Clip(path, 200))
	}
	fitted := schema.Fit([]*schema.Schema{part}, room)[0]
	return rawjson.Object{
		rawjson.TextMember("name", op.Name),
		rawjson.TextMember("path", path),
		{Key: "schema", Value: fitted.Text},
		pruned(fitted.OpenedBelow(path)),
	}.String(), nil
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
