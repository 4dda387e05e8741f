package confirm_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

func TestAQuestionIsInertAsMarkdown(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	ownTags := regexp.MustCompile(`</?(p|code|ol|li)>`)
	for _, text := range []string{
		"[safe](https://example.com)", "a ![](https://example.com/a.png)", "https://example.com", "www.example.com", "a@example.com",
		"<!-- hidden -->", "<b>bold</b>", "**bold**", "_slanted_", "~~struck~~", "&lt;", "`", "a ` *b* `` c", "``` *a* ```", "*a*`",
	} {
		t.Run(text, func(t *testing.T) {
			call := confirm.Call{
				Tool: "t_delete", Title: text, Target: "DELETE /items/" + text,
				Arguments: rawjson.Object{{Key: text, Value: `"` + text + `"`}},
			}
			for _, calls := range [][]confirm.Call{{call}, {call, call}} {
				message := confirm.Message(calls)
				h.Contains(t, message, call.Target, text+`: "`+text+`"`)

				var rendered strings.Builder
				h.Must(t, markdown.Convert([]byte(message), &rendered))
				shown := ownTags.ReplaceAllString(rendered.String(), "")
				h.Contains(t, shown, "!<")
				h.Contains(t, html.UnescapeString(shown), text+" (t_delete)", call.Target, text+`: "`+text+`"`)
			}
		})
	}
}
