package tests

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestResourcesAndPrompts(t *testing.T) {
	rig := library(t, runtimeapi.Options{})
	read := func(uri string) string {
		result, err := rig.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		h.Must(t, err)
		return result.Contents[0].Text
	}
	h.Contains(t, read("t://guides/reviews"), "t_delete_review(book_id from t_search_books, review_id from t_list_reviews), irreversible")
	h.Contains(t, read("t://api/get_book/7?lang=fr%20CA")+rig.API.Last(t).RequestURI, `{"status":200,"data":{}}`, "/books/7?lang=fr%20CA")
	h.Contains(t, read("library://branches")+rig.API.Last(t).RequestURI, "/branches")
	prompt, err := rig.GetPrompt(t.Context(),
		&mcp.GetPromptParams{Name: "t_review", Arguments: map[string]string{"title": "{{stars}}", "stars": "5"}})
	h.Must(t, err)
	h.Contains(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, "Find {{stars}} and give it 5 stars with t_create_review.")

	filtered := library(t, runtimeapi.Options{Toolsets: []string{"branches"}})
	if _, err := filtered.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "t://api/get_book/7"}); err == nil {
		t.Error("a resource outside the toolsets was read")
	}
	if _, err := filtered.ListPrompts(t.Context(), nil); err == nil || filtered.InitializeResult().Capabilities.Prompts != nil {
		t.Error("prompts are offered, though the only one needs a tool that is not")
	}
}
