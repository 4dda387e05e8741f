package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func inProcess(t testing.TB, c *catalog.Catalog, maxResult int, api http.HandlerFunc) h.Direct {
	t.Helper()
	options := runtimeapi.Options{BaseURL: "http://localhost/v1", APIHandler: api, Mode: runtimeapi.ModeDirect, MaxResult: maxResult}
	return h.NewDirect(t, c, options)
}

// checkDocument holds whatever parses to the promise of valid tools that can be called.
func checkDocument(t *testing.T, document string) {
	t.Chdir(t.TempDir()) // a reference may reach only this empty folder
	parsed, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(document)})
	if err != nil {
		return
	}
	server := inProcess(t, parsed.Catalog, 0, func(http.ResponseWriter, *http.Request) {})
	for _, tool := range server.Tools() {
		_, err := json.Marshal(tool)
		isDescribed := tool.Title != "" && tool.Description != ""
		fits := len(tool.Description) <= 1024 && len(tool.Name) <= 48
		if err != nil || !isDescribed || !fits {
			t.Errorf("%+v: %v", tool, err)
		}
		for _, value := range []string{`"a"`, `1`, `{"a":[null]}`} {
			var arguments rawjson.Object
			for name := range gjson.GetBytes(tool.InputSchema.(json.RawMessage), "properties").Keys() {
				arguments = append(arguments, rawjson.Member{Key: name.Str, Value: value})
			}
			server.CallAs(t, "ann", tool.Name, arguments.Without("_fields").Without("_skip").String())
		}
	}
}

func FuzzLoading(f *testing.F) {
	documents, _ := filepath.Glob("../testdata/*.*")
	for _, name := range documents {
		content, err := os.ReadFile(name)
		h.Must(f, err)
		f.Add(string(content))
	}
	f.Add(`{"openapi":"3","paths":{"/{a}?b={c}":{"get":{"parameters":[{"$ref":"#/x/0"}]}}},"x":[{"name":"a","in":"path"}]}`)
	f.Fuzz(checkDocument)
}

func FuzzSchemaConversion(f *testing.F) {
	f.Add(`{allOf: [{$ref: '#/x'}]}`, `{}`) // a loop of references, which is refused
	f.Add(`{allOf: [{required: [a]}, {oneOf: [{const: 1}, {$ref: '#/y'}]}], nullable: true}`,
		`{properties: {a: {$ref: '#/x'}}, discriminator: {propertyName: a, mapping: {b: '#/x'}}}`)
	f.Add(`{type: [array, string], pattern: '^[\w-]{2}\p{L}', enum: [a, [1]], items: [{multipleOf: 0.5}], minItems: 1.0}`,
		`{anyOf: [{$ref: '#/y'}, {type: 'null'}], xml: {name: a}}`)
	f.Fuzz(func(t *testing.T, x, y string) {
		checkDocument(t, h.Document(`paths:
  /x:
    put:
      parameters: [{name: a, in: query, schema: {$ref: '#/y'}}]
      requestBody: {content: {application/json: &x {schema: {$ref: '#/x'}}}}
      responses: {200: {content: {application/json: *x}}}
  /form:
    put: {requestBody: {content: {multipart/form-data: *x}}}
    post: {requestBody: {content: {text/xml: *x}}}
x: `+x+"\ny: "+y))
	})
}

func FuzzRequestBuilding(f *testing.F) {
	f.Add(`"a/../b"`, `{"k":["\r\n",{"":1e2}]}`)
	f.Add(`["."]`, `{"key":"x","filename":"a","text":""}`)
	document := h.Document("components: {securitySchemes: {k: {type: apiKey, in: query, name: key}}}\npaths:\n")
	formats := []string{"application/json", "application/x-www-form-urlencoded", "multipart/form-data", "application/xml"}
	for i, mediaType := range formats {
		const parameters = "parameters: [{name: q, in: query}, {name: h, in: header}, {name: c, in: cookie}]"
		document += fmt.Sprintf("  /%c/{p}/end: {post: {%s, %s}}\n", 'a'+i, parameters, body(mediaType, "{properties: {f: {}}}"))
	}
	c := h.Parse(f, document).Catalog
	f.Fuzz(func(t *testing.T, inPath, elsewhere string) {
		if !json.Valid([]byte(inPath)) || !json.Valid([]byte(elsewhere)) {
			return
		}
		server := inProcess(t, c, 0, func(_ http.ResponseWriter, r *http.Request) {
			segments := strings.Split(r.URL.EscapedPath(), "/")
			keepsRoute := len(segments) == 5 && !slices.Contains([]string{"", ".", ".."}, segments[3])
			splitsHeader := strings.ContainsAny(r.Header.Get("H")+r.Header.Get("Cookie"), "\r\n")
			if !keepsRoute || splitsHeader || r.URL.Query().Has("key") {
				t.Errorf("sent %s with %v", r.RequestURI, r.Header)
			}
		})
		for _, op := range c.Operations {
			for _, name := range []string{"q", "h", "c", "f"} {
				server.CallAs(t, "ann", op.Name, rawjson.Object{{Key: "p", Value: inPath}, {Key: name, Value: elsewhere}}.String())
			}
		}
	})
}

func FuzzResultCutting(f *testing.F) {
	f.Add(seeded().value(900), "items.0.id", uint8(1))
	f.Add(`{"a":"`+strings.Repeat(`\u2028é`, 200)+`","b":[`+strings.Repeat("[1],", 200)+`2]}`, "*", uint8(0))
	c := h.Parse(f, h.Operation("GET /x", "parameters: [{name: cursor, in: query}]")).Catalog
	f.Fuzz(func(t *testing.T, reply, field string, skip uint8) {
		const limit = 500
		arguments := fmt.Sprintf(`{"_fields":[%s],"_skip":%d}`, rawjson.Quote(field), skip)
		answer := inProcess(t, c, limit, h.Reply(jsonType, reply)).CallAs(t, "ann", "t_op", arguments)
		text := answer.Text
		isWellFormed := utf8.ValidString(text) && (answer.IsError || json.Valid([]byte(text)))
		if len(text) > limit || !isWellFormed {
			t.Errorf("%d bytes: %s", len(text), text)
		}
	})
}
