package argument_test

import (
	"fmt"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func operation(t *testing.T, route, members string) *catalog.Operation {
	t.Helper()
	return h.Parse(t, h.Operation(route, members)).Catalog.Operations[0]
}

// content returns an optional body that has one schema in each of the media types.
func content(schema string, mediaTypes ...string) string {
	var media []string
	for _, mediaType := range mediaTypes {
		media = append(media, fmt.Sprintf("'%s': {schema: %s}", mediaType, schema))
	}
	return "requestBody: {content: {" + strings.Join(media, ", ") + "}}"
}

func TestNamesAndLocations(t *testing.T) {
	const query = "parameters: [{name: a, in: query, schema: {type: string}}], "
	object := content("{properties: {a: {}, b: {}}}", "application/json")
	needsB := content("{required: [b], properties: {a: {}, b: {}}}", "application/json")
	for _, c := range []struct{ name, route, members, want string }{
		{"an option of a POST", "POST /x", query + object, "a:field b:field"},
		{"an option of a GET", "GET /x", query + object, "a:query b:field"},
		{"an option of a whole body", "DELETE /x", query + content("{properties: {a: {}}, additionalProperties: true}", "application/json"), "body:body"},
		{"an option of a DELETE whose body requires more", "DELETE /x", query + needsB, "a:field b:field"},
		{"a query that can go without the required fields", "POST /x", query + needsB, "query_a:query a:field b:field"},
		{"a filter of a PUT", "PUT /x", query + object, "query_a:query a:field b:field"},
		{"a required query", "POST /x", "parameters: [{name: a, in: query, required: true}], " + object, "query_a:query a:field b:field"},
		{"a required body", "POST /x", query + strings.Replace(object, "{content", "{required: true, content", 1), "query_a:query a:field b:field"},
		{"a name that the path has too", "POST /{a}", query + object, "a:path query_a:query body_a:field b:field"},
		{"a page number", "POST /x", "parameters: [{name: page, in: query}], " + content("{properties: {page: {}, b: {}}}", "application/json"), "page:query b:field"},
		{"a required name that is not declared", "POST /x", content("{required: [b], properties: {a: {}}}", "application/json"), "a:field b:field"},
		{"a union that adds fields", "POST /x", content("{properties: {a: {}}, oneOf: [{properties: {b: {}}}, {properties: {c: {}}}]}", "application/json"), "body:body"},
		{"a body of read-only fields", "POST /x", content("{properties: {a: {readOnly: true}}}", "application/json"), ""},
		{"a safe name before an altered one", "GET /x", "parameters: [{name: $a, in: query}, {name: a, in: query}]", "query_a:query a:query"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, a := range operation(t, c.route, c.members).Arguments {
				got = append(got, a.Name+":"+string(a.In))
			}
			if got := strings.Join(got, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestMediaTypes(t *testing.T) {
	const object, file = "{properties: {a: {}}}", "{properties: {a: {type: string, format: binary}}}"
	for _, c := range []struct{ name, members, want string }{
		{"JSON first", content(object, "application/xml", "multipart/form-data", "application/json"), "json application/json, xml application/xml, multipart multipart/form-data"},
		{"a plain form before one in parts", content(object, "multipart/form-data", "application/x-www-form-urlencoded"), "urlencoded application/x-www-form-urlencoded, multipart multipart/form-data"},
		{"a form for a file", content(file, "application/json", "multipart/form-data"), "multipart multipart/form-data, json application/json if no file"},
		{
			"a form that JSON cannot stand in for",
			"requestBody: {content: {application/json: {schema: " + file + "}, multipart/form-data: {schema: {properties: {b: {format: binary}}}}}}",
			"multipart multipart/form-data, json application/json",
		},
		{"JSON Patch with a schema that is no patch", content(object, "application/json-patch+json", "text/json", "application/*+json"), "json text/json, json application/json-patch+json"},
		{
			"a real JSON Patch beside JSON",
			"requestBody: {content: {application/json: {schema: " + object + "}, application/json-patch+json: {schema: {type: array}}}}",
			"json application/json, json application/json-patch+json if list",
		},
		{"any type", content(object, "*/*"), "json application/json"},
		{"any text", content("{type: string}", "text/*"), "text text/plain"},
		{"any parts", content(file, "multipart/*"), "multipart multipart/form-data"},
		{"YAML", content(object, "application/yaml"), "json application/yaml"},
		{"CSV", content(object, "text/csv"), "text text/csv"},
		{"a file of JSON", content("{type: string, format: binary}", "application/json", "application/zip"), "bytes application/json, bytes application/zip"},
	} {
		t.Run(c.name, func(t *testing.T) {
			body := operation(t, "PATCH /x", c.members).Body
			var got []string
			for _, b := range append([]catalog.Body{*body}, body.Alternatives...) {
				got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s if %s", b.Format, b.MediaType, b.When), " if "))
			}
			if got := strings.Join(got, ", "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestDescriptionsOfPatches(t *testing.T) {
	const merge, steps = "application/merge-patch+json", "application/json-patch+json"
	for members, says := range map[string][]string{
		content("{properties: {o: {additionalProperties: {type: array}}}}", merge): {"Lists are replaced whole", "Null removes", "!JSON Patch"},
		content("{properties: {a: {type: string}}}", merge):                        {"!Lists", "Null removes"},
		content("{properties: {body: {type: string}}}", merge, steps):              {"give its steps as _body"},
		content("{type: object}", merge, "application/strategic-merge-patch+json"): {"merge key", "other lists are replaced whole"},
		content("{type: object}", "application/json"):                              {"!Lists", "!Null"},
	} {
		h.Contains(t, operation(t, "PATCH /x", members).Description, says...)
	}
	h.Contains(
		t,
		operation(t, "PATCH /x", content("{type: object}", merge, steps)).Arguments[0].Schema,
		`"anyOf"`,
		`"required":["op","path"]`,
	)
}

func TestAFormWithNoFieldsTakesAFile(t *testing.T) {
	for _, schema := range []string{"{}", "{type: string, format: binary}"} {
		op := operation(t, "POST /x", content(schema, "multipart/form-data"))
		if !op.Body.Part("file").File {
			t.Errorf("%s has the parts %v", schema, op.Body.Parts)
		}
		h.Contains(t, op.Arguments[0].Schema, `"file":{"type":"object"`, `"base64"`)
	}
}

func TestUntypedPartsThatAreFiles(t *testing.T) {
	for name, want := range map[string]bool{
		"file": true, "logFiles": true, "file2": true, "files[]": true, "file_data": true,
		"profile": false, "filename": false, "file_name": false, "data": false,
	} {
		document := h.Operation("POST /x", content("{properties: {'"+name+"': {}}}", "multipart/form-data"))
		before31 := strings.Replace(document, "3.1.0", "3.0.3", 1) // from which every untyped part may be one
		if got := h.Parse(t, before31).Catalog.Operations[0].Body.Part(name).File; got != want {
			t.Errorf("%s is a file: %t", name, got)
		}
	}
}

func TestAPartWithATypeIsNoFileByItsName(t *testing.T) {
	for _, schema := range []string{"{type: string}", "{enum: [a, 1]}", "{type: [string, integer]}"} {
		if operation(t, "POST /x", content("{properties: {file: "+schema+"}}", "multipart/form-data")).Body.Part("file").File {
			t.Errorf("%s is a file", schema)
		}
	}
}

func TestPaging(t *testing.T) {
	for parameter, want := range map[string]catalog.Paging{
		"name: pageToken, in: query":                                                   catalog.Cursor,
		"name: after, in: query, description: Sometimes the id of a runtime.":          catalog.Cursor,
		"name: after, in: query, description: A time; the filter propagates.":          "",
		"name: after, in: query, description: The time at which the next page starts.": catalog.Cursor,
		"name: after, in: query, schema: {type: string, format: date}":                 "",
		"name: ending_before, in: query":                                               catalog.BackwardCursor,
		"name: offset, in: query, schema: {type: integer}":                             catalog.Position,
		"name: page, in: query, schema: {type: string}":                                catalog.Cursor,
		"name: skip, in: query, schema: {type: boolean}":                               "",
		"name: homepage, in: query":                                                    "",
		"name: X-Cursor, in: header":                                                   catalog.Cursor,
	} {
		if got := operation(t, "GET /x", "parameters: [{"+parameter+"}]").Arguments[0].Paging; got != want {
			t.Errorf("%s: got %q, want %q", parameter, got, want)
		}
	}
}

func TestSchemasOfParameters(t *testing.T) {
	const quotable = `{"anyOf":[{"type":"integer"},{"type":"string","pattern":"^-?[0-9]{16,}$"}]}`
	for parameter, want := range map[string]string{
		"name: n, in: path, schema: {type: integer, format: int64}":           quotable,
		"name: since_id, in: query, schema: {type: integer, format: int64}":   quotable,
		"name: width, in: query, schema: {type: integer, format: int64}":      `{"type":"integer"}`,
		"name: n, in: path, schema: {type: string, pattern: 'a/[^/]+'}":       `{"type":"string","pattern":"^a/[^/]+$"}`,
		"name: n, in: path, schema: {type: string, pattern: '^a/'}":           `{"type":"string","pattern":"^a/"}`,
		"name: n, in: path, schema: {type: string, pattern: '[a-z]'}":         `{"type":"string","pattern":"[a-z]"}`,
		"name: q, in: query, schema: {type: string, pattern: 'a/b'}":          `{"type":"string","pattern":"a/b"}`,
		"name: q, in: query, schema: {type: [string, 'null']}":                `{"type":"string"}`,
		"name: q, in: query, description: A path. It must be URL-encoded.":    `{"description":"A path."}`,
		"name: q, in: query, description: A path. Note that curl encodes it.": `{"description":"A path. Note that curl encodes it."}`,
	} {
		route := "GET /x"
		if strings.Contains(parameter, "in: path") {
			route = "GET /{n}"
		}
		if got := operation(t, route, "parameters: [{"+parameter+"}]").Arguments[0].Schema; got != want {
			t.Errorf("%s: got %s, want %s", parameter, got, want)
		}
	}
}
