package search

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	mostToolsets          = 200
	mostDescribedToolsets = 59 // more are listed without their descriptions
	mostBrowsed           = 100
)

// listToolsets answers an empty query.
func listToolsets(toolsets []tool.Toolset) string {
	shown := toolsets
	note := "Search with a toolset and an empty query to list its operations."
	if len(toolsets) > mostToolsets {
		shown = largest(toolsets, mostToolsets)
		note = fmt.Sprintf("These are the largest %d of %d toolsets. %s", mostToolsets, len(toolsets), note)
	}
	entries := make([]string, len(shown))
	for i, toolset := range shown {
		entry := rawjson.Object{
			rawjson.TextMember("name", toolset.Name),
			{Key: "tools", Value: strconv.Itoa(len(toolset.Operations))},
		}
		if len(shown) <= mostDescribedToolsets {
			entry = append(entry, rawjson.TextMember("description", wording.Shorten(toolset.Description, summaryBytes)))
		}
		entries[i] = entry.String()
	}
	return rawjson.Object{
		{Key: "tools", Value: "[]"},
		{Key: "toolsets", Value: rawjson.Array(entries)},
		rawjson.TextMember("note", note),
	}.String()
}

// largest returns up to count of the toolsets with the most operations, largest first.
func largest(toolsets []tool.Toolset, count int) []tool.Toolset {
	sorted := slices.SortedStableFunc(slices.Values(toolsets), func(a, b tool.Toolset) int {
		return cmp.Compare(len(b.Operations), len(a.Operations))
	})
	return sorted[:min(count, len(sorted))]
}

func toolsetNames(toolsets []tool.Toolset) []string {
	names := make([]string, len(toolsets))
	for i, toolset := range toolsets {
		names[i] = toolset.Name
	}
	return names
}

// listOperations answers an empty query within one toolset.
func listOperations(operations []*catalog.Operation, limit int) string {
	var entries []string
	for _, op := range operations[:min(limit, len(operations))] {
		entry := append(heading(op), rawjson.TextMember("summary", op.Title))
		entries = append(entries, entry.String())
	}
	if len(operations) > limit {
		return answer(entries, fmt.Sprintf("Showing %d of %d. Add a query to find the others.", limit, len(operations)))
	}
	return answer(entries, "")
}
