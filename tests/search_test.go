package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func library(t *testing.T, options runtimeapi.Options) *h.Rig {
	t.Helper()
	document, err := os.ReadFile("../testdata/library.yaml")
	h.Must(t, err)
	return h.Start(t, h.Setup{Document: string(document), Options: options})
}

func TestSearch(t *testing.T) {
	rig := library(t, runtimeapi.Options{Mode: runtimeapi.ModeSearch})
	for query, want := range map[string]string{
		"contributors of Middlemarch":           "t_list_contributors t_search_books",
		"get rid of the review with id 4711":    "t_delete_review",
		`add a review "list all the branches"`:  "t_create_review",
		"show me the reviews of book 12345":     "t_list_reviews",
		"fetch the book with id 12345":          "t_get_book",
		"which branches are open on Sundays":    "t_list_branches",
		"what is the isbn of book 12345":        "t_get_book",
		"t_create_review":                       "t_create_review",
		"a picture of the cover of Middlemarch": "t_get_cover t_search_books",
	} {
		var hits []string
		for name := range rig.Succeed(t, "t_search", `{"query":`+rawjson.Quote(query)+`}`).Get("tools.#.name").Values() {
			hits = append(hits, name.Str)
		}
		if got := strings.Join(hits, " "); !strings.HasPrefix(got, want) {
			t.Errorf("%q finds %s, want %s first", query, got, want)
		}
	}
	h.Contains(t, rig.Succeed(t, "t_search", `{"query":"delete review","limit":1}`).Text, `"method":"DELETE"`,
		`"review_id":"integer from t_list_reviews"`)
	h.Contains(t, rig.Succeed(t, "t_search", `{"query":"zxqv"}`).Text, `"tools":[]`)
	h.Contains(t, rig.Succeed(t, "t_search", `{}`).Text, `{"name":"reviews","tools":3`)
	h.Contains(t, rig.Succeed(t, "t_search", `{"toolset":"reviews"}`).Text, "t_delete_review", "!t_get_book")
	rig.Fail(t, "t_search", `{"toolset":"review"}`, `"reviews"`)
	rig.Fail(t, "t_describe", `{"name":"t_get_books"}`, "t_get_book")
	rig.Fail(t, "t_call_read", `{"name":"t_get_book","arguments":{"book_id":"x"}}`, "book_id: must be an integer")
	h.Contains(t,
		rig.Succeed(t, "t_call_read", `{"name":"get_book","arguments":"{\"book_id\":7}"}`).Text+rig.API.Last(t).RequestURI,
		"/books/7")
}

func TestSearchTakesSeveralQueries(t *testing.T) {
	rig := library(t, runtimeapi.Options{Mode: runtimeapi.ModeSearch})
	answer := rig.Succeed(t, "t_search", `{"queries":["list reviews","delete review"]}`)
	h.Contains(t, answer.Get("results.#.tools.0.name").Raw, `["t_list_reviews","t_delete_review"]`)
	rig.Fail(t, "t_search", `{"queries":["a","b","c","d","e","f","g","h","i","j","k"]}`, "queries")
	h.Contains(t, rig.InitializeResult().Instructions, "t_search", "The toolsets are ", "reviews")
}

func TestAnOperationThatIsDeprecatedInProseRanksLower(t *testing.T) {
	rig := h.Start(t, h.Setup{Options: runtimeapi.Options{Mode: runtimeapi.ModeSearch}, Document: h.Document(`paths:
  /old/pods: {get: {operationId: oldPods, summary: List pods, description: "Deprecated: use the other."}}
  /new/pods: {get: {operationId: newPods, summary: List pods}}
`)})
	summaries := rig.Succeed(t, "t_search", `{"query":"list pods"}`).Get("tools.#.summary")
	h.Contains(t, summaries.Raw, `["List pods.","List pods. (deprecated)"]`)
}

func TestDescribeOpensWhatWasPruned(t *testing.T) {
	rig := h.Start(t, h.Setup{
		Document: doubling(40, "properties: {left: %[1]s, right: %[1]s}"),
		Options:  runtimeapi.Options{Mode: runtimeapi.ModeSearch},
	})
	answer := rig.Succeed(t, "t_describe", `{"name":"t_op"}`)
	if size := len(answer.Get("inputSchema").Raw); size > 16000 {
		t.Errorf("the schema has %d bytes", size)
	}
	for range 10 {
		if path := answer.Get("pruned.0"); path.Exists() {
			answer = rig.Succeed(t, "t_describe", `{"name":"t_op","path":`+path.Raw+`}`)
		}
	}
	h.Contains(t, answer.Text, "the last level")
	rig.Fail(t, "t_describe", `{"name":"t_op","path":"left.up"}`, "left.up")
}

// doubling returns a document whose body refers to each level twice, so that it is exponential when inlined.
func doubling(levels int, level string) string {
	var schemas strings.Builder
	for i := range levels {
		fmt.Fprintf(&schemas, "    L%d: {%s}\n", i, fmt.Sprintf(level, fmt.Sprintf("{$ref: '#/components/schemas/L%d'}", i+1)))
	}
	const top = "{$ref: '#/components/schemas/L0'}"
	return h.Operation("POST /x", body(jsonType, top)+", responses: {200: {content: {application/json: {schema: "+top+"}}}}") +
		fmt.Sprintf("components:\n  schemas:\n%s    L%d: {properties: {end: {type: integer, description: the last level}}}\n",
			&schemas, levels)
}

func TestAutoModeCountsAfterFilters(t *testing.T) {
	document := h.Document("paths:\n  /extra: {post: {}}\n")
	for i := range runtimeapi.MostDirectTools {
		document += fmt.Sprintf("  /thing%d: {get: {}}\n", i)
	}
	diff := cmp.Diff([]string{"t_search", "t_describe", "t_call_read", "t_call_write", "t_more"},
		h.Start(t, h.Setup{Document: document}).ToolNames(t))
	if diff != "" {
		t.Error(diff)
	}
	reads := h.Start(t, h.Setup{Document: document, Options: runtimeapi.Options{ReadOnly: true}})
	if names := reads.ToolNames(t); len(names) != runtimeapi.MostDirectTools+1 {
		t.Errorf("%d tools", len(names))
	}
}
