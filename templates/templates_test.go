package templates

import (
	"encoding/json"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestSemver(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3": "1.2.3", "v2": "2.0.0", "1.4-beta": "1.4.0", "2024-01-02": "2024.0.0", "1.02": "1.0.0", "latest": "0.1.0", "": "0.1.0",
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
