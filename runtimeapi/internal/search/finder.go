package search

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search/rank"
)

const (
	hitBytes       = 480 // five hits cost about 600 tokens
	summaryBytes   = 100
	mostToolsets   = 200
	mostBrowsed    = 100
	describedUnder = 60 // toolsets; more are listed without their descriptions
)

// Finder answers the search tool. It is safe for concurrent use.
type Finder struct {
	toolsets  []tool.Toolset
	index     *rank.Index
	presenter tool.Presenter
}

// NewFinder indexes operations.
func NewFinder(c *catalog.Catalog, operations []*catalog.Operation, presenter tool.Presenter) *Finder {
	return &Finder{tool.Toolsets(c, operations), rank.NewIndex(c.Prefix, operations), presenter}
}

// Search returns, as JSON, the best operations for a query, or what there is to browse for an empty one.
func (f *Finder) Search(a Arguments) (string, error) {
	query := a.Query
	toolset := a.Toolset
	limit := a.Limit
	chosen := slices.IndexFunc(f.toolsets, func(t tool.Toolset) bool { return t.Name == toolset })
	switch blank := strings.TrimSpace(query) == ""; {
	case toolset != "" && chosen < 0:
		names := make([]string, len(f.toolsets))
		for i, t := range f.toolsets {
			names[i] = t.Name
		}
		return "", fmt.Errorf("there is no toolset %q. An empty query lists them; the nearest are %s",
			wording.Clip(toolset, 100), rawjson.Strings(wording.Nearest(toolset, names, 5)))
	case blank && toolset == "":
		return f.browseToolsets(), nil
	case blank:
		return browse(f.toolsets[chosen].Operations, cmp.Or(limit, mostBrowsed)), nil
	}
	var hits []string
	for _, op := range f.index.Rank(query, toolset, cmp.Or(limit, defaultHits)) {
		hits = append(hits, f.hit(op))
	}
	if hits == nil {
		return answer(nil, "Nothing matches. Try other words, or an empty query to see the toolsets."), nil
	}
	return answer(hits, ""), nil
}

func answer(tools []string, note string, more ...rawjson.Member) string {
	return slices.Concat(
		rawjson.Object{{Key: "tools", Value: rawjson.Array(tools)}},
		more,
		rawjson.Object{rawjson.TextMember("note", note)},
	).String()
}

func (f *Finder) browseToolsets() string {
	shown, note := f.toolsets, "Search with a toolset and an empty query to list its operations."
	if len(shown) > mostToolsets {
		shown = slices.SortedStableFunc(slices.Values(shown), func(a, b tool.Toolset) int { return cmp.Compare(len(b.Operations), len(a.Operations)) })[:mostToolsets]
		note = fmt.Sprintf("These are the largest %d of %d toolsets. %s", mostToolsets, len(f.toolsets), note)
	}
	entries := make([]string, len(shown))
	for i, toolset := range shown {
		entry := rawjson.Object{rawjson.TextMember("name", toolset.Name), {Key: "tools", Value: strconv.Itoa(len(toolset.Operations))}}
		if len(shown) < describedUnder {
			entry = append(entry, rawjson.TextMember("description", wording.Shorten(toolset.Description, 100)))
		}
		entries[i] = entry.String()
	}
	return answer(nil, note, rawjson.Member{Key: "toolsets", Value: rawjson.Array(entries)})
}

func browse(operations []*catalog.Operation, limit int) string {
	var entries []string
	for _, op := range operations[:min(limit, len(operations))] {
		entries = append(entries, append(heading(op), rawjson.TextMember("summary", op.Title)).String())
	}
	if len(operations) > limit {
		return answer(entries, fmt.Sprintf("Showing %d of %d. Add a query to find the others.", limit, len(operations)))
	}
	return answer(entries, "")
}

// hit says enough of an operation for a simple call: all that it requires, and what else fits.
func (f *Finder) hit(op *catalog.Operation) string {
	var required rawjson.Object
	var optional []string
	for _, argument := range tool.Arguments(op) {
		switch {
		case argument.In == "":
		case argument.Required:
			kind := brief(f.presenter.Decoder.Decode(argument.Schema))
			if suppliers := f.presenter.Suppliers(argument); len(suppliers) > 0 {
				kind += " from " + suppliers[0]
			}
			required = append(required, rawjson.TextMember(argument.Name, kind))
		default:
			optional = append(optional, argument.Name)
		}
	}
	summary := wording.Shorten(wording.Sentences(op.Description)[0], summaryBytes)
	if op.Deprecated {
		summary += " (deprecated)"
	}
	hit := append(heading(op), rawjson.TextMember("summary", summary))
	if required != nil {
		hit = append(hit, rawjson.Member{Key: "required", Value: required.String()})
	}
	room := hitBytes - len(hit.String()) - len(`,"optional":""`)
	return append(hit, rawjson.TextMember("optional", wording.Shorten(strings.Join(optional, ", "), max(room, len("a…"))))).String()
}

// brief names a schema's type, or its values if they are few.
func brief(s *schema.Schema) string {
	s = s.Resolved()
	var options []string
	for _, value := range s.Enum {
		options = append(options, rawjson.Text(gjson.Parse(value)))
	}
	if choice := strings.Join(options, "|"); choice != "" && len(choice) <= 80 {
		return choice
	}
	if items := s.Items.Resolved(); items.Type != "" {
		return string(items.Type) + "[]"
	}
	options = nil
	for _, t := range s.Types() {
		options = append(options, string(t))
	}
	return cmp.Or(strings.Join(options, " or "), "any")
}
