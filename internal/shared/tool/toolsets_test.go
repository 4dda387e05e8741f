package tool_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestGuideOfAToolset(t *testing.T) {
	c := &catalog.Catalog{Toolsets: []catalog.Toolset{{Name: "empty"}, {Name: "pets", Description: "All pets."}}}
	op := &catalog.Operation{Name: "t_feed", Title: "Feed", Toolset: "pets", Effect: catalog.Write, Arguments: []catalog.Argument{
		{Name: "id", Required: true, Suppliers: []string{"t_hidden", "t_list"}}, {Name: "food", Required: true}, {Name: "note"},
	}}
	toolsets := tool.Toolsets(c, []*catalog.Operation{op})
	if len(toolsets) != 1 {
		t.Fatalf("got %d toolsets", len(toolsets))
	}
	const want = "# pets\n\nAll pets.\n\n- t_feed(id from t_list, food), write: Feed\n"
	if got := toolsets[0].Guide(tool.Presenter{Offered: func(name string) bool { return name == "t_list" }}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
