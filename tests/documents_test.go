package tests

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

const jsonType = "application/json"

// body returns an operation's member for a required request body.
func body(mediaType, schema string) string {
	return "requestBody: {required: true, content: {'" + mediaType + "': {schema: " + schema + "}}}"
}

func optionalJSONBody(schema string) string {
	return "requestBody: {content: {application/json: {schema: " + schema + "}}}"
}

// oneLine lets an operation's members be written on several lines.
func oneLine(members string) string { return strings.NewReplacer("\n", " ", "\t", "").Replace(members) }

func withParameters(route, parameters string) string {
	return h.Operation(route, "parameters: ["+parameters+"]")
}

func withJSONBody(route, schema string) string {
	return h.Operation(route, body(jsonType, schema))
}

// withField returns a POST whose body has the one field v.
func withField(schema string) string { return withJSONBody("POST /x", "{properties: {v: "+schema+"}}") }

// withSchemas adds named schemas to a document. In both, "$ref: Pet'" is short for a reference to the schema Pet.
func withSchemas(document, named string) string {
	return strings.ReplaceAll(document+"components: {schemas: {"+named+"}}", "$ref: ", "$ref: '#/components/schemas/")
}

// curated returns a document whose one operation has the given x-mcp settings and other members.
func curated(route, settings, rest string) string {
	return h.Operation(route, "x-mcp: {"+settings+"}, "+oneLine(rest))
}

// securedBy returns a document with a read, a write and one scheme, which is named s.
func securedBy(scheme string) string {
	return h.Document(`security: [{s: []}]
components: {securitySchemes: {s: ` + scheme + `}}
paths:
  /x:
    parameters: [{name: X-Amz-Date, in: header}, {name: X-Amz-Security-Token, in: header}, {name: X-Amz-Acl, in: header}]
    get: {operationId: get}
    post: {operationId: add, requestBody: {content: {application/json: {schema: {type: object, properties: {a: {type: string}}}}}}}`)
}

// problemsOf returns the warnings and errors of a document, each with its severity.
func problemsOf(t *testing.T, document string) string {
	t.Helper()
	_, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(document), Strict: true})
	if err == nil {
		return ""
	}
	return err.Error()
}
