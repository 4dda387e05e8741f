// Package search lets a model find and read about operations that are too many to list.
package search

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	defaultHits          = 5
	defaultHitsOfSeveral = 3  // for each query
	mostHits             = 50 // in one answer
	mostQueries          = 10
	namedToolsets        = 12 // in the instructions
)

// Arguments are those of the search tool.
type Arguments struct {
	// Query says what to find. Without one, the search lists what there is.
	Query string `json:"query"`
	// Queries are several things to find at once, beside Query or in its place.
	Queries []string `json:"queries"`
	// Toolset keeps the search to one toolset, unless it is "".
	Toolset string `json:"toolset"`
	// Limit is the most hits to return for each query, or 0 for the default.
	Limit int `json:"limit"`
}

// Instructions returns the sentences of the server's instructions that say how to reach operations, those of c
// that one caller is offered. They name the largest toolsets, which tell a model the API's own words.
func Instructions(c *catalog.Catalog, operations []*catalog.Operation) string {
	text := fmt.Sprintf("Find operations with %[1]s_search, then run each with the %[1]s_call tool for its effect.", c.Prefix)
	toolsets := tool.Toolsets(c, operations)
	if len(toolsets) < 2 {
		return text
	}
	names := strings.Join(toolsetNames(largest(toolsets, namedToolsets)), ", ")
	if len(toolsets) > namedToolsets {
		return fmt.Sprintf("%s The largest of the %d toolsets are %s.", text, len(toolsets), names)
	}
	return fmt.Sprintf("%s The toolsets are %s.", text, names)
}

// FindTool returns the search tool, which [Finder.Search] answers. Its description gives the number of operations.
func FindTool(c *catalog.Catalog, operations int) tool.Own {
	const queriesSchema = `{"type":"array","items":{"type":"string"},"maxItems":%d,"description":"One for each step of a job"}`
	return tool.Own{
		Name:   c.Prefix + "_search",
		Title:  "Search operations",
		Effect: catalog.Read,
		Description: fmt.Sprintf("Find which of %d operations to call. ", operations) +
			`Give the action and the resource in the API's likely words, like "list invoices", not the user's. No query lists the toolsets.`,
		Arguments: []catalog.Argument{
			{Name: "query", Schema: `{"type":"string"}`},
			{Name: "queries", Schema: fmt.Sprintf(queriesSchema, mostQueries)},
			{Name: "toolset", Schema: `{"type":"string"}`},
			{Name: "limit", Schema: fmt.Sprintf(`{"type":"integer","minimum":1,"maximum":%d}`, mostHits)},
		},
	}
}

// DescribeArguments are those of the describe tool.
type DescribeArguments struct {
	// Name is the operation's, with or without the prefix.
	Name string `json:"name"`
	// Path is a part of the arguments to show alone, as property names joined by dots.
	Path string `json:"path"`
}

// DescribeTool returns the tool that shows one operation in full, which [Describe] answers.
func DescribeTool(c *catalog.Catalog) tool.Own {
	return tool.Own{
		Name:        c.Prefix + "_describe",
		Title:       "Describe an operation",
		Effect:      catalog.Read,
		Description: "Get an operation's full arguments and the shape of its reply, when its search hit is not enough.",
		Arguments: []catalog.Argument{
			nameArgument(),
			{Name: "path", Schema: `{"type":"string","description":"A pruned part of the arguments to open, like spec.template"}`},
		},
	}
}

// CallArguments are those of a call tool.
type CallArguments struct {
	// Name is the operation's, with or without the prefix.
	Name string `json:"name"`
	// Arguments are the operation's own, not yet checked.
	Arguments json.RawMessage `json:"arguments"`
}

// CallToolName returns the name of the tool that calls the operations of an effect.
func CallToolName(c *catalog.Catalog, effect catalog.Effect) string {
	return c.Prefix + "_call_" + string(effect)
}

// CallTool returns the tool that calls the operations of an effect. There is one for each, so that its annotations are true.
func CallTool(c *catalog.Catalog, effect catalog.Effect) tool.Own {
	own := tool.Own{
		Name:        CallToolName(c, effect),
		Description: "Call an operation whose effect is " + string(effect) + ". ",
		Effect:      effect,
		ReachesAPI:  true,
		Arguments: []catalog.Argument{
			nameArgument(),
			{Name: "arguments", Schema: `{"type":"object"}`},
		},
	}
	switch effect {
	case catalog.Read:
		own.Title = "Read"
		own.Description += `It changes nothing. Add _fields, like ["items.id"], to arguments to keep only those paths of the reply.`
	case catalog.Write:
		own.Title = "Write"
		own.Description += "It creates or changes something."
	case catalog.Irreversible:
		own.Title = "Delete, send or pay"
		own.Description += "It deletes, sends or pays, so be sure that the user wants it."
	}
	return own
}

func nameArgument() catalog.Argument {
	return catalog.Argument{Name: "name", Required: true, Schema: `{"type":"string","description":"From search"}`}
}
