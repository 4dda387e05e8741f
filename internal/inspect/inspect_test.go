package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func report(t *testing.T, paths string) *inspect.Report {
	t.Helper()
	r, err := inspect.New(h.Parse(t, h.Document("paths: {"+paths+"}")))
	h.Must(t, err)
	return r
}

func TestFindings(t *testing.T) {
	for paths, want := range map[string]string{
		"/a: {get: {summary: List the pets}}":                                                "",
		"/a: {put: {}}":                                                                      "missing-description",
		"/a: {put: {x-mcp: {description: Feeds the pets.}}}":                                 "",
		"/a: {put: {summary: Pets}}":                                                         "vague-description",
		"/a: {put: {summary: Feed pets}, patch: {summary: Feed pets}}":                       "confusable confusable",
		"/a: {post: {summary: Search pets}}":                                                 "post-looks-like-read",
		"/a: {post: {summary: Search pets, x-mcp: {effect: write}}}":                         "",
		"/a: {post: {operationId: SearchIndex_Delete, summary: Search index}}":               "",
		"/a: {post: {summary: Check out and charge the card}}":                               "",
		"/a: {get: {summary: Benutzer löschen}}":                                             "get-not-understood",
		"/a: {get: {summary: Benutzer anzeigen, x-mcp: {effect: read}}}":                     "",
		"/a: {put: {operationId: x, summary: Do it}, patch: {operationId: x, summary: B c}}": "clashing-name clashing-name",
		"/a: {put: {operationId: " + strings.Repeat("x", 60) + ", summary: Feed the pets}}":  "shortened-name",
	} {
		var kinds []string
		for _, finding := range report(t, paths).Findings {
			kinds = append(kinds, finding.Kind)
			if strings.Contains(finding.Fix, "effect: read") != (finding.Kind == "post-looks-like-read") {
				t.Errorf("%s: the fix for %s is %s", paths, finding.Kind, finding.Fix)
			}
			if finding.Kind == "shortened-name" && finding.Fix != "x-mcp: {name: feed_pets}" {
				t.Errorf("the suggested name is in %s", finding.Fix)
			}
		}
		if got := strings.Join(kinds, " "); got != want {
			t.Errorf("%s: got %q, want %q", paths, got, want)
		}
	}
}

func TestTotals(t *testing.T) {
	for _, c := range []struct {
		tools    int
		mode     runtimeapi.Mode
		findings int
	}{
		{runtimeapi.MostDirectTools, runtimeapi.ModeDirect, 0},
		{128, runtimeapi.ModeSearch, 0},
		{129, runtimeapi.ModeSearch, 1},
		{130, runtimeapi.ModeSearch, 2},
	} {
		paths := "/alone: {get: {summary: Get one}}"
		for i := range c.tools - 1 {
			paths += fmt.Sprintf(", /many/%d: {get: {summary: Get thing %d}}", i, i)
		}
		r := report(t, paths)
		if r.Mode != c.mode || len(r.Findings) != c.findings {
			t.Errorf("%+v: got %s and %v", c, r.Mode, r.Findings)
		}
		if r.Toolsets[1].Tools != c.tools-1 || r.Toolsets[0].Tokens+r.Toolsets[1].Tokens != r.Tokens {
			t.Errorf("%+v: the toolsets are %v, of %d tokens", c, r.Toolsets, r.Tokens)
		}
		if r.ListedTokens == 0 || (r.ListedTokens == r.Tokens) != (c.mode == runtimeapi.ModeDirect) {
			t.Errorf("%+v: %d of %d tokens are listed", c, r.ListedTokens, r.Tokens)
		}
	}
}
