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

// Search returns a JSON object whose member "tools" has the best operations for a query. With no query it lists
// the toolsets, or the operations of the one that is given. It fails if there is no such toolset.
func (f *Finder) Search(a Arguments) (string, error) {
	chosen := slices.IndexFunc(f.toolsets, func(t tool.Toolset) bool { return t.Name == a.Toolset })
	isBlank := strings.TrimSpace(a.Query) == ""
	switch {
	case a.Toolset != "" && chosen < 0:
		return "", f.unknownToolset(a.Toolset)
	case isBlank && a.Toolset == "":
		return listToolsets(f.toolsets), nil
	case isBlank:
		return listOperations(f.toolsets[chosen].Operations, cmp.Or(a.Limit, mostBrowsed)), nil
	}
	var hits []string
	for _, op := range f.index.Rank(a.Query, a.Toolset, cmp.Or(a.Limit, defaultHits)) {
		hits = append(hits, f.hit(op))
	}
	if hits == nil {
		return answer(nil, "Nothing matches. Try other words, or an empty query to see the toolsets."), nil
	}
	return answer(hits, ""), nil
}

func (f *Finder) unknownToolset(name string) error {
	names := make([]string, len(f.toolsets))
	for i, toolset := range f.toolsets {
		names[i] = toolset.Name
	}
	return fmt.Errorf("there is no toolset %q. An empty query lists them; the nearest are %s",
		wording.Clip(name, 100), rawjson.Strings(wording.Nearest(name, names, 5)))
}

func answer(tools []string, note string) string {
	return rawjson.Object{{Key: "tools", Value: rawjson.Array(tools)}, rawjson.TextMember("note", note)}.String()
}
