package supply_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestSuppliers(t *testing.T) {
	const (
		getPet   = "/pets/{pet_id}: {get: {operationId: op}}"
		listPets = "/pets: {get: {operationId: listPets}}"
	)
	withQuery := func(parameter string) string {
		return "/x: {get: {operationId: op, parameters: [{in: query, " + parameter + "}]}}"
	}
	for _, c := range []struct {
		name  string
		paths []string
		want  string
	}{
		{"the collection first", []string{getPet, listPets, "/search/pets: {get: {operationId: findPets}}"}, "list_pets find_pets"},
		{
			"text that the caller writes",
			[]string{withQuery("name: content, description: Content in base64, schema: {type: string}"), "/contents: {get: {}}"},
			"",
		},
		{"a query", []string{getPet, "/pets/search: {post: {operationId: searchPets}}"}, "search_pets"},
		{"a query at the collection", []string{getPet, "/pets: {post: {operationId: listPets}}"}, "list_pets"},
		{"no other write", []string{getPet, "/pets: {put: {operationId: replacePets}, post: {operationId: createPet}}"}, ""},
		{"no write that mentions a search", []string{getPet, "/pets/search: {post: {operationId: saveSearch}}"}, ""},
		{"not one that needs the id", []string{getPet, "/pets/{pet_id}/pets: {get: {operationId: listYoung}}"}, ""},
		{
			"no deprecated list",
			[]string{getPet, "/old/pets: {get: {operationId: a, deprecated: true}}", "/all/pets: {get: {operationId: b}}"}, "b",
		},
		{
			"one that needs another id last",
			[]string{getPet, "/a/{a_id}/pets: {get: {operationId: a}}", "/all/the/many/pets: {get: {operationId: b}}"}, "b a",
		},
		{
			"a list in a reply",
			[]string{getPet, "/home: {get: {operationId: home, responses: {200: {content: {application/json: {schema: {properties: {pets: {items: {}}}}}}}}}}"},
			"home",
		},
		{"the current user", []string{withQuery("name: user_id"), "/me: {get: {operationId: me}}"}, "me"},
		{"an enum is no id", []string{withQuery("name: pet_id, schema: {enum: [a, b]}"), listPets}, ""},
		{"a property named enum", []string{withQuery("name: pet_id, schema: {properties: {enum: {}}}"), listPets}, "list_pets"},
		{"a number is no id in a query", []string{withQuery("name: pet_number"), listPets}, ""},
		{"a described id", []string{withQuery("name: pet, description: The ID to use."), listPets}, "list_pets"},
		{"a bare noun", []string{withQuery("name: pet, description: Pet to feed., schema: {type: string}"), listPets}, "list_pets"},
		{"a longer word", []string{withQuery("name: pet, description: Petrol to use., schema: {type: string}"), listPets}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			document := "openapi: 3.1.0\npaths:\n  " + strings.Join(c.paths, "\n  ")
			result, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(document), Prefix: "research"})
			if err != nil {
				t.Fatal(err)
			}
			op := result.Tools[slices.IndexFunc(result.Tools, func(tool *parse.Tool) bool { return tool.ID == "op" })]
			if got := strings.ReplaceAll(strings.Join(op.Arguments[0].Suppliers, " "), "research_", ""); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
