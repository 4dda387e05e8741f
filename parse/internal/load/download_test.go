package load_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
)

func TestHeaderStaysAtItsOrigin(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "x: key=%s.", r.Header.Get("X-Key")) }
	other := httptest.NewServer(http.HandlerFunc(echo))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", echo)
	mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "x: {$ref: %q}", r.FormValue("ref")) })
	mux.Handle("/here", http.RedirectHandler("/echo", http.StatusFound))
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	origin := httptest.NewServer(mux)
	defer origin.Close()

	for path, want := range map[string]string{
		"/echo":                 "key=secret.",
		"/here":                 "key=secret.",
		"/api?ref=echo":         "key=secret.",
		"/away":                 "key=.",
		"/api?ref=away":         "key=.",
		"/api?ref=" + other.URL: "key=.",
	} {
		source := load.Source{Spec: origin.URL + path, Header: http.Header{"X-Key": {"secret"}}, AllowRefs: []string{other.URL}}
		wantText(t, resolveX(load.Open(t.Context(), source)), want)
	}
}

func TestCauseIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"<!DOCTYPE html>\n<html><style>a: b: c</style></html>": "api: this is a web page",
		"\n<html><body>Sign in</body></html>":                  "api: this is a web page",
		"<html>caf\xe9</html>":                                 "api: this is a web page",
		`<?xml version="1.0"?><definitions/>`:                  "this is XML",
		"a:\n\tb: 1":                                           "api:2:1: broken YAML: a tab indents",
		"a:\n  b: 1\n\tc: 2":                                   "api:3:1: broken YAML: a tab indents",
		"a:\n  b: |\n    text\n\tc: 2":                         "a tab indents",
		"{\n  // note\n  \"a\": 1\n}":                          "api:2:3: broken JSON: a comment",
		"{\"x\": 1 // note\n}":                                 "api:1:9: broken JSON: a comment",
		"{\"x\": /* note */ 1}":                                "a comment",
		"// note: this\n/* and\nthis */ {\"x\": 1}":            "api:1:1: broken JSON: a comment",
		"/*: {}\nx: found":                                     `"found"`,
	} {
		wantText(t, resolveX(open(t, files{"api": content}, load.Source{Spec: "api"})), want)
	}
}

func TestSelf(t *testing.T) {
	const self = "https://example.invalid/v1/openapi"
	for _, c := range []struct{ self, ref, want string }{
		{self, self + "#/a", `"own"`},
		{self, "openapi#/a", `"own"`},
		{"urn:example:api", "urn:example:api#/a", `"own"`},
		{"urn:example:api", "parts/b.yaml#/b", `"beside"`},
		{self, "parts/b.yaml#/b", `"beside"`},
		{self, "/v1/parts/b.yaml#/b", `"beside"`},
		{"/v1/openapi", "/v1/parts/b.yaml#/b", `"beside"`},
		{self, "https://example.invalid/v1/parts/b.yaml#/back", `"own"`},
		{self, "https://example.invalid/v1/schemas/s", `"identified"`},
		{self, "missing.yaml", "--allow-ref https://example.invalid/v1"},
		{self, "../outside.yaml", "leaves the document's repository or origin"},
	} {
		content := files{
			"api/root.yaml":    fmt.Sprintf("$self: %q\nx: {$ref: %q}\na: own\ns: {$id: schemas/s, title: identified}", c.self, c.ref),
			"api/parts/b.yaml": "b: beside\nback: {$ref: '" + self + "#/a'}",
			"outside.yaml":     "secret",
		}
		wantText(t, resolveX(open(t, content, load.Source{Spec: "api/root.yaml"})), c.want)
	}
}
