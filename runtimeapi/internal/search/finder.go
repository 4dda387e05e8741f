package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search/rank"
)

const (
	echoedBytes    = 100 // of a query or a name that an answer repeats
	nothingMatches = "Nothing matches. Try the API's own word for the resource; an empty query lists the toolsets."
)

// Finder answers the search tool. Make one with [NewFinder]. It is safe for concurrent use.
type Finder struct {
	toolsets  []tool.Toolset
	index     *rank.Index
	presenter tool.Presenter
}

// NewFinder indexes those operations of c that one caller is offered. No other is ever a hit.
func NewFinder(c *catalog.Catalog, operations []*catalog.Operation, presenter tool.Presenter) *Finder {
	return &Finder{
		toolsets:  tool.Toolsets(c, operations),
		index:     rank.NewIndex(c.Prefix, operations),
		presenter: presenter,
	}
}

// Search returns a JSON object whose member "tools" has the best operations for a query. For several queries it has
// "results" instead, with the "query" and "tools" of each. With no query it lists the toolsets, or the operations of
// the one that is given. It fails if there is no such toolset.
func (f *Finder) Search(a Arguments) (string, error) {
	chosen := slices.IndexFunc(f.toolsets, func(t tool.Toolset) bool { return t.Name == a.Toolset })
	queries := a.distinctQueries()
	switch {
	case a.Toolset != "" && chosen < 0:
		return "", fmt.Errorf("there is no toolset %q. An empty query lists them; the nearest are %s",
			wording.Clip(a.Toolset, echoedBytes), rawjson.Strings(wording.Nearest(a.Toolset, toolsetNames(f.toolsets), 5)))
	case len(queries) == 0 && a.Toolset == "":
		return listToolsets(f.toolsets), nil
	case len(queries) == 0:
		return listOperations(f.toolsets[chosen].Operations, cmp.Or(a.Limit, mostBrowsed)), nil
	case len(queries) == 1:
		return f.searchOne(queries[0], a.Toolset, cmp.Or(a.Limit, defaultHits)), nil
	}
	limit := min(cmp.Or(a.Limit, defaultHitsOfSeveral), mostHits/len(queries))
	return f.searchSeveral(queries, a.Toolset, limit), nil
}

// distinctQueries returns each query that is not blank, once.
func (a Arguments) distinctQueries() []string {
	var queries []string
	for _, query := range append([]string{a.Query}, a.Queries...) {
		query = strings.TrimSpace(query)
		if query != "" && !slices.Contains(queries, query) {
			queries = append(queries, query)
		}
	}
	return queries
}

func (f *Finder) searchOne(query, toolset string, limit int) string {
	var hits []string
	for _, op := range f.index.Rank(query, toolset, limit) {
		hits = append(hits, f.hit(op))
	}
	if hits == nil {
		return answer(nil, nothingMatches)
	}
	return answer(hits, "")
}

// searchSeveral gives each hit in full once. Where a later query finds it again, its name holds its place in the order.
func (f *Finder) searchSeveral(queries []string, toolset string, limit int) string {
	isShown := map[*catalog.Operation]bool{}
	results := make([]string, len(queries))
	for i, query := range queries {
		var hits []string
		for _, op := range f.index.Rank(query, toolset, limit) {
			if isShown[op] {
				hits = append(hits, rawjson.Object{rawjson.TextMember("name", op.Name), rawjson.TextMember("see", "above")}.String())
			} else {
				hits = append(hits, f.hit(op))
			}
			isShown[op] = true
		}
		result := rawjson.Object{
			rawjson.TextMember("query", wording.Clip(query, echoedBytes)),
			{Key: "tools", Value: rawjson.Array(hits)},
		}
		if hits == nil {
			result = append(result, rawjson.TextMember("note", nothingMatches))
		}
		results[i] = result.String()
	}
	return rawjson.Object{{Key: "results", Value: rawjson.Array(results)}}.String()
}

func answer(tools []string, note string) string {
	return rawjson.Object{{Key: "tools", Value: rawjson.Array(tools)}, rawjson.TextMember("note", note)}.String()
}
