package inspect_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// inspectFiles reports on api.yaml under an overlay, which may be empty. Any warning fails the test.
func inspectFiles(t *testing.T, files map[string]string, overlay string) *inspect.Report {
	t.Helper()
	options := parse.Options{Spec: filepath.Join(h.Write(t, files), "api.yaml"), Prefix: "t", Strict: true}
	if overlay != "" {
		options.Overlays = []string{filepath.Join(h.Write(t, map[string]string{"o.yaml": overlay}), "o.yaml")}
	}
	parsed, err := parse.Parse(t.Context(), options)
	h.Must(t, err)
	r, err := inspect.New(parsed)
	h.Must(t, err)
	return r
}

func describeTools(r *inspect.Report) (lines []string) {
	for _, t := range r.Tools {
		lines = append(lines, fmt.Sprintf("%s %s: %s", t.Name, t.Effect, t.Description))
	}
	return lines
}

func TestSuggestionsOnlyRenameUntilUncommented(t *testing.T) {
	files := map[string]string{"api.yaml": h.Document(`paths:
  /a: {put: {operationId: ` + strings.Repeat("x", 60) + `, summary: Feed the pets}}
  /b: {post: {operationId: find, summary: Search pets, x-mcp: true}}
  /c: {put: {operationId: vague, summary: Pets, x-mcp: {title: Kept}}}
  /d: {get: {operationId: fine, summary: List the pets}}`)}
	overlay := inspectFiles(t, files, "").Overlay()

	want := []string{
		"t_feed_pets write: Feed the pets.", "t_find write: Search pets.", "t_vague write: Pets.", "t_fine read: List the pets.",
	}
	if diff := cmp.Diff(want, describeTools(inspectFiles(t, files, overlay))); diff != "" {
		t.Errorf("as written: %s\n%s", diff, overlay)
	}

	want[1] = "t_find read: Search pets."
	want[2] = "t_vague write: What it does, and when to choose it."
	decided := inspectFiles(t, files, regexp.MustCompile(`# (effect|description):`).ReplaceAllString(overlay, "$1:"))
	if diff := cmp.Diff(want, describeTools(decided)); diff != "" || len(decided.Findings) > 0 {
		t.Errorf("uncommented: %s\n%v", diff, decided.Findings)
	}
	inspectFiles(t, files, decided.Overlay()) // one with no suggestion is an overlay too
}

func TestATargetSelectsOnlyItsOperation(t *testing.T) {
	files := map[string]string{
		"api.yaml": strings.Replace(h.Document(`paths:
  "/it's": {get: {}, PUT: {}}
  '/back\slash/"q"': {get: {}}
  "/a\tb\nc": {get: {}}
  "/é😀\u2028": {get: {}}
  "/$x/*/[0]/!~": {get: {}, additionalOperations: {PURGE: {}, LINK: {$ref: "other.yaml#/operation"}}}
  no-slash: {get: {}}
  /item: {$ref: "other.yaml#/item"}
  /again: {$ref: "#/paths/~1item"}
  /operation: {get: {$ref: "other.yaml#/operation"}}
x-ms-paths:
  /item?op=a: {get: {}}
  /item?op=b: {$ref: "other.yaml#/item"}`), "3.1.0", "3.2.0", 1),
		"other.yaml": "item: {get: {}, put: {}}\noperation: {summary: Get it}",
	}
	before := inspectFiles(t, files, "")
	overlay := "overlay: 1.0.0\nactions:\n"
	for i, tool := range before.Tools {
		overlay += fmt.Sprintf("- {target: %q, update: {x-mcp: {title: T%d}}}\n", inspect.Target(tool.Parsed), i)
	}
	after := inspectFiles(t, files, overlay)
	if len(after.Tools) != 17 {
		t.Errorf("%d tools", len(after.Tools))
	}
	for i, tool := range after.Tools {
		if tool.Title != fmt.Sprintf("T%d", i) {
			t.Errorf("%s missed %q", inspect.Target(before.Tools[i].Parsed), tool.Parsed.Label)
		}
	}
	inspectFiles(t, files, before.Overlay())
}

func TestOnlyKeptToolsAreConfusable(t *testing.T) {
	for hidden, want := range map[string]string{"": "a b c", "a": "b c", "b": "a c", "c": "a b", "ab": "", "ac": "", "bc": ""} {
		var paths, got []string
		for _, name := range []string{"a", "b", "c"} {
			paths = append(paths,
				fmt.Sprintf("/%s: {put: {operationId: %[1]s, summary: Feed pets, x-mcp: %t}}", name, !strings.Contains(hidden, name)))
		}
		for _, finding := range report(t, strings.Join(paths, ", ")).Findings {
			got = append(got, strings.TrimPrefix(finding.Tool, "t_"))
			if strings.ContainsAny(finding.Message[len(finding.Message)-1:], hidden) {
				t.Errorf("without %s: %s", hidden, finding.Message)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("without %q: got %v, want %q", hidden, got, want)
		}
	}
}

func TestTheSummaryFitsAScreen(t *testing.T) {
	paths := "/x: {put: {operationId: x}, patch: {operationId: x, summary: Pets}, get: {summary: Benutzer löschen}, head: {x-mcp: false}}"
	for i := range 200 {
		paths += fmt.Sprintf(", /set%d: {post: {operationId: %s%[1]d, summary: Search pets}}", i, strings.Repeat("x", 60))
	}
	r := report(t, paths)
	var summary, whole strings.Builder
	h.Must(t, r.WriteSummary(&summary))
	h.Must(t, r.WriteText(&whole))
	if strings.Count(summary.String(), "\n") > 20 || !strings.HasPrefix(whole.String(), summary.String()) {
		t.Errorf("the summary is:\n%s", &summary)
	}
	h.Contains(t, summary.String(), "203 tools", "Left out: 1 ", "(5 of 201)", "200 post-looks-like-read")
}

func TestANameInUseIsNotChanged(t *testing.T) {
	paths := "paths: {/a: {put: {operationId: x, summary: Feed pets}, patch: {operationId: x, summary: Wash pets}}}\n"
	script := "x-mcp: {tools: [{name: s, description: Does it., effect: write, script: 'call(\"x_patch\")'}]}"
	parsed, err := parse.Parse(t.Context(), parse.Options{
		Spec: "-", Stdin: strings.NewReader(h.Document(paths + script)), Prefix: "t", Include: []string{"t_x_put", "patch", "s"},
	})
	h.Must(t, err)
	r, err := inspect.New(parsed)
	h.Must(t, err)
	h.Contains(t, r.Overlay(), "--include t_x_put too", "# name: feed_pets", "the saved script t_s too", "# name: wash_pets")
}
