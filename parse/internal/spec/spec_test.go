package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

func read(t *testing.T, text string) *spec.API {
	t.Helper()
	document, err := load.Open(t.Context(), load.Source{Spec: "-", Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	api, err := spec.Read(document)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

// operation reads a GET with some YAML members, in a document that has a bearer scheme, a key and mutual TLS.
func operation(t *testing.T, path, members string) *spec.Operation {
	t.Helper()
	return read(t, `openapi: 3.1.0
components: {securitySchemes: {b: {type: http, scheme: bearer}, k: {type: apiKey, in: header, name: X-Key}, m: {type: mutualTLS}}}
paths: {"`+path+`": {get: {`+members+`}}}`).Operations[0]
}

func parameterNames(op *spec.Operation) string {
	var names []string
	for _, p := range op.Parameters {
		names = append(names, string(p.In)+":"+p.Name)
	}
	return strings.Join(names, " ")
}

func TestPaths(t *testing.T) {
	for _, c := range []struct{ path, declared, template, query, parameters string }{
		{"pets/:id", "{name: id, in: path}", "/pets/{id}", "", "path:id"},
		{"/pets/:all", "", "/pets/:all", "", ""},
		{"/pets/{id}", "{name: id}", "/pets/{id}", "", "path:id"},
		{"/pets/{id:[0-9]{2}}{?fields}", "", "/pets/{id}", "", ""},
		{"/pets/{id:a?}/x", "", "/pets/{id}/x", "", ""},
		{"/x?a=b c&flag&d=%20#e=f", "", "/x?a=b c&flag&d=%20#e=f", "a=b+c&flag&d=+", ""},
		{"/x?a=b", "{name: a, in: query}", "/x?a=b", "a=b", ""},
		{"/x?a=b", "{name: a, in: query, required: true}", "/x?a=b", "", "query:a"},
		{"/x?a={v}&{w}", "", "/x?a={v}&{w}", "", "query:a"},
	} {
		op := operation(t, c.path, "parameters: ["+c.declared+"]")
		if op.Template != c.template || op.Query != c.query || parameterNames(op) != c.parameters {
			t.Errorf("%+v: got %q, %q and %q", c, op.Template, op.Query, parameterNames(op))
		}
	}
}

func TestSecurity(t *testing.T) {
	for members, want := range map[string]string{
		"":                                 "[] false",
		"security: []":                     "[] true",
		"security: [{m: []}]":              "[] true",
		"security: [{m: []}, {b: [x]}]":    "[{[b] [x]}] false",
		"security: [{m: [], b: []}]":       "[{[b] []}] false",
		"security: [{missing: [], m: []}]": "[] false",
		"security: [], parameters: [{name: authorization, in: header}]":                "[] false",
		"security: [{b: []}], parameters: [{name: x-key, in: header, required: true}]": "[{[b k] []}] false",
		"security: [{b: []}], parameters: [{name: X-Api-Key, in: header}]":             "[{[b x_api_key] []} {[b] []} {[x_api_key] []}] false",
	} {
		op := operation(t, "/", members)
		if got := fmt.Sprint(op.Security, op.Anonymous); got != want || len(op.Parameters) > 0 {
			t.Errorf("%s: got %s and the parameters %q, want %s", members, got, parameterNames(op), want)
		}
	}
}

func TestBearerStandsFor(t *testing.T) {
	api := read(t, "{openapi: 3.1.0, components: {securitySchemes: {b: {type: http, scheme: bearer}}}}")
	for _, c := range []struct {
		name, description string
		want              bool
	}{
		{"token", "Authentication token. Required to read.", true},
		{"access_token", "OAuth access token.", true},
		{"oauth_token", "OAuth 2.0 token to use for the current user.", true},
		{"token", "OAuth token to look up.", false},
		{"token", "OAuth access token.", false},
		{"token", "Authentication token to revoke.", false},
		{"access_token", "OAuth tokenizer.", false},
		{"access_token", "", false},
		{"code", "Authentication token.", false},
	} {
		if got := api.BearerStandsFor(c.name, c.description); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
	if read(t, "{openapi: 3.1.0}").BearerStandsFor("token", "Authentication token.") {
		t.Error("a token stands for a bearer scheme that the document does not have")
	}
}

func TestServer(t *testing.T) {
	for root, want := range map[string]string{
		`openapi: 3.0.0, servers: [{url: "http://a.test"}, {url: "https://u:p@b.test/v1/?k=1"}]`:   "https://b.test/v1",
		`openapi: 3.0.0, servers: [{url: "https://{r}.a.test", variables: {r: {enum: [eu, us]}}}]`: "https://eu.a.test",
		`openapi: 3.0.0, servers: [{url: "https://{unknown}/v2"}]`:                                 "/v2",
		`openapi: 3.0.0, servers: [{url: "api.a.test/v1"}]`:                                        "https://api.a.test/v1",
		`swagger: "2.0", host: a.test, basePath: v1`:                                               "https://a.test/v1",
		`swagger: "2.0", host: a.test/, schemes: [http]`:                                           "http://a.test",
		`swagger: "2.0", basePath: /v1`:                                                            "/v1",
	} {
		if got := read(t, "{"+root+"}").Server; got != want {
			t.Errorf("%s: got %q, want %q", root, got, want)
		}
	}
}

func TestSwaggerOperationTakesTheRootsSchemesUnlessItHasItsOwn(t *testing.T) {
	api := read(t, `{swagger: "2.0", host: a.test, schemes: [http], paths: {/a: {get: {}, put: {schemes: [https]}}}}`)
	if got := api.Operations[0].Server + " " + api.Operations[1].Server; got != "http://a.test https://a.test" {
		t.Errorf("got %s", got)
	}
}
