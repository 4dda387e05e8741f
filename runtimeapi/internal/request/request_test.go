package request_test

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
)

const xmlHeader = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

// build checks and builds a call, and returns "TARGET|CONTENT TYPE|BODY", or the error's text.
func build(ctx context.Context, t *testing.T, document, call string, files *os.Root) string {
	t.Helper()
	c := h.Parse(t, document).Catalog
	decoder := schema.NewDecoder(c.Definitions)
	checked, err := arguments.NewChecker(c.Operations[0], decoder).Check(ctx, call)
	if err != nil {
		return "refused: " + err.Error()
	}
	builder := request.Builder{
		Operation: c.Operations[0],
		Decoder:   decoder,
		Server:    &url.URL{Scheme: "http", Host: "api.invalid"},
		Files:     files,
	}
	built, err := builder.Build(ctx, checked.Values)
	if err != nil {
		return "refused: " + err.Error()
	}
	content, err := io.ReadAll(built.Body)
	h.Must(t, err)
	mediaType, _, _ := strings.Cut(built.Header.Get("Content-Type"), "; boundary")
	return built.URL.RequestURI() + "|" + mediaType + "|" + strings.TrimPrefix(string(content), xmlHeader)
}

// body returns a required body that has one schema in each of the media types.
func body(schema string, mediaTypes ...string) string {
	var content []string
	for _, mediaType := range mediaTypes {
		content = append(content, fmt.Sprintf("'%s': {schema: %s}", mediaType, schema))
	}
	return "requestBody: {required: true, content: {" + strings.Join(content, ", ") + "}}"
}

const (
	plain     = "application/json"
	steps     = "application/json-patch+json"
	merge     = "application/merge-patch+json"
	strategic = "application/strategic-merge-patch+json"
	form      = "application/x-www-form-urlencoded"
	multipart = "multipart/form-data"
	xml       = "application/xml"

	named    = "{required: [name], properties: {name: {type: string}, o: {properties: {l: {items: {properties: {a: {type: string}}}}}}}}"
	photo    = "{properties: {photo: {type: string, format: binary}, tags: {type: array}}}"
	marked   = "{xml: {name: r}, properties: {a: {type: string}, id: {type: integer, xml: {attribute: true}}, z: {type: string}}}"
	removeA  = `[{"op":"remove","path":"/a"}]`
	optional = "parameters: [{name: dryRun, in: query, schema: {type: string}}, {name: id, in: query, schema: {type: string}}], " +
		"requestBody: {content: {application/json: {schema: {properties: {dryRun: {type: string}, id: {type: string}, uid: {type: string}}}}}}"
)

func TestRequestsThatAreBuilt(t *testing.T) {
	patches := body("{type: object}", steps, merge, strategic, "application/apply-patch+yaml")
	for _, c := range []struct{ name, route, members, call, want string }{
		{"an object as the patch that loses least", "PATCH /x", patches, `{"body":{"a":1}}`, `/x|` + strategic + `|{"a":1}`},
		{"an object as a merge patch", "PATCH /x", body("{type: object}", steps, merge), `{"body":{"a":1}}`, `/x|` + merge + `|{"a":1}`},
		{"a list as JSON Patch", "PATCH /x", patches, `{"body":` + removeA + `}`, `/x|` + steps + `|` + removeA},
		{"a quoted list as JSON Patch", "PATCH /x", patches, fmt.Sprintf(`{"body":%q}`, removeA), `/x|` + steps + `|` + removeA},
		{"steps in place of fields", "PATCH /x", body(named, merge, steps), `{"body":` + removeA + `}`, `/x|` + steps + `|` + removeA},
		{"a named patch format", "PATCH /x", patches, `{"body":{},"_media_type":"application/apply-patch+yaml"}`, `/x|application/apply-patch+yaml|{}`},
		{"a merge patch that the document lacks", "PATCH /x", body(named, plain), `{"name":null,"_media_type":"` + merge + `"}`, `/x|` + merge + `|{"name":null}`},
		{"a JSON Patch that the document lacks", "PATCH /x", body(named, plain), `{"body":` + removeA + `,"_media_type":"` + steps + `"}`, `/x|` + steps + `|` + removeA},
		{"null at any depth of a merge patch", "PATCH /x", body(named, merge), `{"name":null,"o":{"l":[{"a":null}]}}`, `/x|` + merge + `|{"name":null,"o":{"l":[{"a":null}]}}`},
		{"null in plain JSON", "PATCH /x", body(named, plain), `{"name":"n","o":null}`, `/x|` + plain + `|{"name":"n"}`},
		{"a list that is no patch", "PUT /x", body("{type: array}", steps, plain), `{"body":[1]}`, `/x|` + plain + `|[1]`},

		{"a named form", "POST /x", body(marked, plain, xml, form), `{"a":"1","id":2,"_media_type":"` + form + `"}`, `/x|` + form + `|a=1&id=2`},
		{"named XML", "POST /x", body(marked, plain, xml, form), `{"a":"1","id":2,"_media_type":"Application/XML"}`, `/x|` + xml + `|<r id="2"><a>1</a></r>`},
		{"a named kind of text", "POST /x", body("{type: string}", "text/plain", "text/csv"), `{"body":"a,b","_media_type":"text/csv"}`, `/x|text/csv|a,b`},
		{"no file", "POST /x", body(photo, plain, multipart), `{"tags":[]}`, `/x|` + plain + `|{"tags":[]}`},

		{"a fixed attribute", "POST /x", "x-mcp: {fixed: {id: 7, a: b}}, " + body(marked, xml), `{"z":"1"}`, `/x|` + xml + `|<r id="7"><a>b</a><z>1</z></r>`},
		{"a query fixed as null", "GET /x", "x-mcp: {fixed: {q: null}}, parameters: [{name: q, in: query, schema: {type: string}}]", `{}`, `/x||`},
		{"a form's field fixed as null", "POST /x", "x-mcp: {fixed: {a: null}}, " + body(marked, form), `{"z":"1"}`, `/x|` + form + `|z=1`},
		{"a JSON field fixed as null", "POST /x", "x-mcp: {fixed: {a: null}}, " + body(marked, plain), `{}`, `/x|` + plain + `|{"a":null}`},

		{"a shared option alone", "DELETE /x", optional, `{"dryRun":"All"}`, `/x|` + plain + `|{"dryRun":"All"}`},
		{"a shared option with a field", "DELETE /x", optional, `{"dryRun":"All","uid":"u"}`, `/x|` + plain + `|{"dryRun":"All","uid":"u"}`},
		{"a shared option of a GET", "GET /x", optional, `{"id":"1"}`, `/x?id=1||`},
		{"a filter and a new value of one name", "PATCH /x", optional, `{"query_id":"eq.1","id":"2","dryRun":"All"}`, `/x?id=eq.1|` + plain + `|{"dryRun":"All","id":"2"}`},

		{"a resource name", "GET /{name=shelves/*}", "", `{"name":"shelves/1"}`, `/shelves/1||`},
		{"a large id", "GET /{id}", "parameters: [{name: id, in: path, schema: {type: integer, format: int64}}]", `{"id":"1234567890123456800"}`, `/1234567890123456800||`},
		{"a sequence of JSON texts", "POST /x", body("{type: array}", "application/json-seq"), `{"body":[1,2]}`, "/x|application/json-seq|\x1e1\n\x1e2\n"},
		{"URL-safe base64", "PUT /x", body("{}", "image/png"), `{"body":{"base64":"Pz8_Pj4-"}}`, `/x|image/png|???>>>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := build(t.Context(), t, h.Operation(c.route, c.members), c.call, nil); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAFileIsSentAsAFormWhereJSONIsOfferedToo(t *testing.T) {
	document := h.Operation("POST /x", body(photo, plain, multipart))
	got := build(t.Context(), t, document, `{"photo":{"filename":"a.png","text":"pixels"}}`, nil)
	h.Contains(t, got, "/x|"+multipart+"|", `filename="a.png"`, "pixels")
}

func TestCallsThatAreRefused(t *testing.T) {
	pattern := func(pattern string) string {
		return "parameters: [{name: name, in: path, schema: {type: string, pattern: '" + pattern + "'}}]"
	}
	longKey := `{"` + strings.Repeat("k", 10_000) + `":[` + strings.Repeat("1,", 10_000) + `1]}`
	for _, c := range []struct{ name, route, members, call, says string }{
		{"a media type that is not offered", "POST /x", body(marked, plain, form), `{"_media_type":"` + merge + `"}`, "must be one of " + plain + ", " + form + ", not"},
		{"a media type with no body", "GET /x", "", `{"_media_type":"` + plain + `"}`, "leave it out"},
		{"a media type that cannot be written", "POST /x", body(marked, plain, "application/cbor"), `{"_media_type":"application/cbor"}`, "must be one of"},
		{"a file as JSON", "POST /x", body(photo, plain, multipart), `{"photo":{"text":""},"_media_type":"` + plain + `"}`, "a file cannot be sent as"},
		{"fields as JSON Patch", "PATCH /x", body(named, plain), `{"name":"n","_media_type":"` + steps + `"}`, "list of steps as body"},
		{"an object as JSON Patch", "PATCH /x", body("{type: object}", plain), `{"body":{},"_media_type":"` + steps + `"}`, "body: must be an array"},
		{"a step with no path", "PATCH /x", body("{type: object}", merge, steps), `{"body":[{"op":"remove"}]}`, "body[0].path: is required"},
		{"steps and fields", "PATCH /x", body(named, merge, steps), `{"name":"n","body":` + removeA + `}`, `cannot go with the field "name"`},
		{"steps beside a fixed field", "PATCH /x", "x-mcp: {fixed: {a: b}}, " + body(marked, merge, steps), `{"body":` + removeA + `}`, `the field "a"`},
		{"a body where fields are wanted", "PATCH /x", body(marked, plain), `{"body":` + removeA + `}`, "body: is unknown"},
		{"a longer resource name", "DELETE /{name}", pattern("projects/[^/]+"), `{"name":"projects/p/books/b"}`, "must match"},
		{"a resource name under another", "DELETE /{name}", pattern("projects/[^/]+$"), `{"name":"orgs/o/projects/p"}`, "must match"},
		{"a longer name than either choice", "DELETE /{name}", pattern("^a/[^/]+|b/[^/]+$"), `{"name":"a/1/c/2"}`, "must match"},
		{"a longer name than the template's", "DELETE /{name=shelves/*}", "", `{"name":"shelves/1/books/2"}`, "must match"},
		{"a query's repeated keys", "GET /x", "parameters: [{name: o, in: query, schema: {type: object}}]", `{"o":` + longKey + `}`, "o: its keys"},
		{"a form's repeated keys", "POST /x", body("{type: object}", form), `{"body":` + longKey + `}`, "body: its keys"},
		{"a file given twice over", "PUT /x", body("{}", "image/png"), `{"body":{"text":"","base64":""}}`, "exactly one of"},
		{"a header with a line break", "GET /x", "parameters: [{name: h, in: header, schema: {type: string}}]", `{"h":"a\nb"}`, "line break"},
		{"a raw cookie with a semicolon", "GET /x", "parameters: [{name: c, in: cookie, style: cookie, schema: {}}]", `{"c":"a; admin=1"}`, "semicolon"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h.Contains(t, build(t.Context(), t, h.Operation(c.route, c.members), c.call, nil), "refused: ", c.says)
		})
	}
}

func TestUploadsByPathTakeFromTheMemoryBudget(t *testing.T) {
	const size = 1 << 20
	folder := h.Write(t, map[string]string{"a.bin": strings.Repeat("x", size), "huge.bin": ""})
	h.Must(t, os.Truncate(filepath.Join(folder, "huge.bin"), request.MaxUploadBytes))
	files, err := os.OpenRoot(folder)
	h.Must(t, err)
	defer files.Close()
	document := h.Operation("POST /x", body("{properties: {f: {items: {type: string, format: binary}}}}", multipart))

	budget := memory.NewBudget(1 << 30)
	share := budget.NewShare()
	defer share.Release()
	got := build(memory.WithShare(t.Context(), share), t, document, `{"f":[{"path":"a.bin"}]}`, files)
	if len(got) < size || budget.Used() < size {
		t.Errorf("a request of %d bytes took %d from the budget", len(got), budget.Used())
	}

	got = build(t.Context(), t, document, `{"f":[{"path":"a.bin"},{"path":"huge.bin"}]}`, files)
	h.Contains(t, got, "the limit for all files of a call")
}

func TestServerURL(t *testing.T) {
	for _, c := range []struct{ documented, override, want string }{
		{"https://a.invalid/v1", "", "https://a.invalid/v1"},
		{"https://a.invalid/v1", "http://b.invalid", "http://b.invalid/v1"},
		{"https://a.invalid/v1", "http://b.invalid/v2", "http://b.invalid/v2"},
		{"/v1", "", "set --base-url"},
		{"/{version}", "http://b.invalid/", "a variable with no value"},
		{"/v1", "http://user@b.invalid", "no user, query or fragment"},
		{"/v1", "http://b.invalid?a=1", "no user, query or fragment"},
		{"/v1", "ftp://b.invalid", "an http or https URL"},
	} {
		got, err := request.ServerURL(c.documented, c.override)
		h.Contains(t, fmt.Sprint(got, err), c.want)
	}
}
