package parse_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestErrorListsProblems(t *testing.T) {
	for _, c := range []struct {
		document, message string
		line              int
	}{
		{"info: {}\nopenapi: 9.0.0", `version "9.0.0"`, 2},
		{h.Operation("GET /a", "x-mcp: {effect: none}"), "effect must be", 5},
	} {
		_, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(c.document)})
		var failure *parse.Error
		if !errors.As(err, &failure) || len(failure.Problems) != 1 {
			t.Fatalf("got %#v", err)
		}
		p := failure.Problems[0]
		if !p.Fatal || p.Position.Line != c.line {
			t.Errorf("got %+v, want a fatal problem on line %d", p, c.line)
		}
		h.Contains(t, p.Message, c.message)
		h.Contains(t, err.Error(), p.Position.String(), p.Message)
	}
}

func TestEffectsAndSettings(t *testing.T) {
	type outcome struct {
		effect                      catalog.Effect
		additive, isQuery, searches bool
	}
	for _, c := range []struct {
		route, members string
		want           outcome
	}{
		{"POST /search", "", outcome{catalog.Write, false, true, true}},
		{"POST /search", "x-mcp: {effect: read}", outcome{catalog.Read, false, false, true}},
		{"POST /search", "x-mcp: {effect: write}", outcome{effect: catalog.Write}},
		{"POST /a", "summary: List a filter, responses: {201: {}}", outcome{effect: catalog.Write}},
		{"POST /a", "summary: Add a pet, x-mcp: {effect: write}", outcome{effect: catalog.Write, additive: true}},
		{"POST /a", "summary: Add a pet, x-speakeasy-mcp: {destructiveHint: true}", outcome{effect: catalog.Write}},
		{"GET /a", "x-speakeasy-mcp: {readOnlyHint: false}", outcome{effect: catalog.Write}},
		{"POST /a", "summary: Void it, description: This *cannot* be undone.", outcome{effect: catalog.Irreversible}},
	} {
		op := h.Parse(t, h.Operation(c.route, c.members)).Tools[0]
		if got := (outcome{op.Effect, op.Additive, op.IsQuery, op.Searches}); got != c.want {
			t.Errorf("%s {%s}: got %+v, want %+v", c.route, c.members, got, c.want)
		}
	}
}

func TestAnotherMethodsWordsRaiseNoEffect(t *testing.T) {
	result := h.Parse(t, h.Document(`paths:
  /roles:
    get: {operationId: read-role, summary: Create a role.}
    post: {operationId: write-role, summary: Create a role.}
  /users:
    description: Deletes users. This cannot be undone.
    get: {operationId: users}`))
	for _, tool := range result.Tools {
		if tool.Method == http.MethodGet && tool.Effect != catalog.Read {
			t.Errorf("%s is %s", tool.Label, tool.Effect)
		}
	}
}
