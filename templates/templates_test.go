package templates

import (
	"encoding/json"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestSemver(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3": "1.2.3", "v2": "2.0.0", "1.4-beta": "1.4.0", "1.02": "1.0.0", "latest": "0.1.0", "": "0.1.0",
		"2024-01-02": "2024.1.2", "2024.01.03": "2024.1.3", "2024-10": "2024.10.0", "v20240102": "20240102.0.0", "2024": "2024.0.0",
		"2024-01-02-preview": "2024.1.2-preview", "2024-09-30.acacia": "2024.9.30-acacia", "2024-01-02.01": "2024.1.2-1",
		"2024-01-02T03:04:05Z": "2024.1.2-T03-04-05Z", "1.0.0-2024-01-02": "1.0.0-2024-01-02", "beta 2024/01": "0.1.0-beta-2024-01",
	} {
		if got := (Data{Catalog: &catalog.Catalog{Version: version}}).Semver(); got != want {
			t.Errorf("%q: got %s, want %s", version, got, want)
		}
	}
}

func TestOwner(t *testing.T) {
	for importPath, want := range map[string]string{"github.com/a-b/c": "a-b", "example.com/github.com/a/b": "example", "shop": "example"} {
		if got := (Data{ImportPath: importPath}).Owner(); got != want {
			t.Errorf("%s: got %s, want %s", importPath, got, want)
		}
	}
}

func TestMarkdownStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"a|b\nc": `a\|b c`, "[x](https://a)": `\[x\](https\://a)`, "<b>`": "\\<b\\>\\`", "a\u202eb": "a b",
	} {
		if got := markdown(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestJSONFilesAreJSON(t *testing.T) {
	for _, name := range []string{"server.json", "manifest.json"} {
		content, err := Render(name, Data{Catalog: &catalog.Catalog{Prefix: "a", Title: "\"\\\n", Description: "\""}})
		if err != nil || !json.Valid(content) {
			t.Errorf("%s: %v\n%s", name, err, content)
		}
	}
}
