package harness

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse"
)

// Document returns an OpenAPI 3.1 document with the given YAML at its root.
func Document(root string) string { return "openapi: 3.1.0\ninfo: {title: T, version: '1'}\n" + root }

// Operation returns a document whose one operation, "METHOD /path", is named op and has the given YAML members.
func Operation(route, members string) string {
	method, path, _ := strings.Cut(route, " ")
	return Document("paths:\n  '" + path + "':\n    " + strings.ToLower(method) + ": {operationId: op, " + members + "}\n")
}

// Parse parses a document with the prefix t.
func Parse(t testing.TB, document string) *parse.Result {
	t.Helper()
	parsed, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(document), Prefix: "t"})
	Must(t, err)
	return parsed
}
