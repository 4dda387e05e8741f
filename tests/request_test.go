package tests

import (
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// The table of style examples in OpenAPI 3.2. An empty cell is one that the table leaves undefined,
// and "refused" an empty path value, which could change the route.
func TestStyleExamples(t *testing.T) {
	values := [4]string{`""`, `"blue"`, `["blue","black","brown"]`, `{"R":100,"G":200,"B":150}`}
	for _, row := range []struct {
		in, style string
		explode   bool
		want      [4]string
	}{
		{"path", "matrix", false, [4]string{"refused", ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"}},
		{"path", "matrix", true, [4]string{"refused", ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"}},
		{"path", "label", false, [4]string{"refused", ".blue", ".blue,black,brown", ".R,100,G,200,B,150"}},
		{"path", "label", true, [4]string{"refused", ".blue", ".blue.black.brown", ".R=100.G=200.B=150"}},
		{"path", "simple", false, [4]string{"refused", "blue", "blue,black,brown", "R,100,G,200,B,150"}},
		{"path", "simple", true, [4]string{"refused", "blue", "blue,black,brown", "R=100,G=200,B=150"}},
		{"header", "simple", false, [4]string{"", "blue", "blue,black,brown", "R,100,G,200,B,150"}},
		{"header", "simple", true, [4]string{"", "blue", "blue,black,brown", "R=100,G=200,B=150"}},
		{"query", "form", false, [4]string{"color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"}},
		{"query", "form", true, [4]string{"color=", "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"}},
		{"query", "spaceDelimited", false, [4]string{"", "", "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"}},
		{"query", "pipeDelimited", false, [4]string{"", "", "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"}},
		{"query", "deepObject", true, [4]string{"", "", "", "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"}},
		{"cookie", "form", false, [4]string{"color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"}},
		{"cookie", "cookie", false, [4]string{"color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"}},
		{"cookie", "cookie", true, [4]string{"color=", "color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"}},
	} {
		t.Run(fmt.Sprint(row.in, " ", row.style, " ", row.explode), func(t *testing.T) {
			route := "GET /x"
			if row.in == "path" {
				route += "/{color}"
			}
			members := fmt.Sprintf("parameters: [{name: color, in: %s, style: %s, explode: %t, schema: {}}]",
				row.in, row.style, row.explode)
			rig := h.Start(t, h.Setup{Document: h.Operation(route, members)})
			for i, want := range row.want {
				switch arguments := `{"color":` + values[i] + `}`; want {
				case "":
				case "refused":
					rig.Fail(t, "t_op", arguments, "color", "empty")
				default:
					rig.Succeed(t, "t_op", arguments)
					r := rig.API.Last(t)
					got := map[string]string{
						"path":   strings.TrimPrefix(r.RequestURI, "/x/"),
						"query":  r.URL.RawQuery,
						"header": r.Header.Get("Color"),
						"cookie": r.Header.Get("Cookie"),
					}[row.in]
					if got != want {
						t.Errorf("%s is sent as %q, want %q", values[i], got, want)
					}
				}
			}
		})
	}
}

func TestRequests(t *testing.T) {
	const (
		form   = "application/x-www-form-urlencoded"
		object = "{type: object, properties: {a: {}, b: {}}}"
	)
	for _, c := range []struct{ name, route, members, call, target, content string }{
		{"an integer written as a float", "GET /x", "parameters: [{name: n, in: query, schema: {type: array, items: {type: integer}}}]", `{"n":[7.0,7e2,-120e-1]}`, "/x?n=7&n=700&n=-12", ""},
		{"digits of a number", "POST /x", body("application/json", "{properties: {n: {type: number}}}"), `{"n":0.10000000000000000001}`, "/x", `{"n":0.10000000000000000001}`},
		{"allowReserved", "GET /x", "parameters: [{name: u, in: query, allowReserved: true, schema: {type: string}}]", `{"u":"a/b?c&d#e%2F%"}`, "/x?u=a/b?c%26d%23e%2F%25", ""},
		{"the whole query", "GET /x", "parameters: [{name: q, in: querystring, content: {" + form + ": {schema: " + object + "}}}]", `{"q":{"a":"1 2","b":[3,4]}}`, "/x?a=1%202&b=3&b=4", ""},
		{"a greedy variable", "GET /x/{key+}", "", `{"key":"a/b c"}`, "/x/a/b%20c", ""},
		{"a colon variable", "GET /x/:id", "parameters: [{name: id, in: path, required: true, schema: {type: integer}}]", `{"id":7}`, "/x/7", ""},
		{"a variable with a pattern", "GET /x/{id:[0-9]{2}}/y", "", `{"id":12}`, "/x/12/y", ""},
		{"a query expression", "GET /x{?a,b}", "parameters: [{name: a, in: query, schema: {type: string}}]", `{"a":"1"}`, "/x?a=1", ""},
		{"a variable in the path key's query", "GET /x?acl&q={q}", "parameters: [{name: q, in: path, required: true, schema: {type: string}}]", `{"q":"a&b"}`, "/x?acl&q=a%26b", ""},
		{"an API's own _fields", "GET /x", "parameters: [{name: _fields, in: query, schema: {type: string}}]", `{"_fields":"id","__fields":["id"]}`, "/x?_fields=id", ""},
		{"arguments as a string", "GET /x", "parameters: [{name: n, in: query, schema: {type: integer}}]", `"{\"n\":1}"`, "/x?n=1", ""},
		{"a string stays one where allowed", "POST /x", body("application/json", "{properties: {n: {type: [integer, string]}}}"), `{"n":"5"}`, "/x", `{"n":"5"}`},
		{"a nested null that cannot be sent", "POST /x", body("application/json", "{properties: {o: {properties: {a: {type: string}, b: {type: [string, 'null']}}}}}"), `{"o":{"a":null,"b":null}}`, "/x", `{"o":{"b":null}}`},
		{"an empty object in a form is not an unset", "POST /x", body(form, object), `{"a":{},"b":[[],{"c":1}]}`, "/x", "b%5B0%5D=&b%5B1%5D%5Bc%5D=1"},
		{"a form field in JSON", "POST /x", "requestBody: {content: {" + form + ": {schema: " + object + ", encoding: {a: {contentType: application/json}}}}}", `{"a":{"k":1}}`, "/x", "a=%7B%22k%22%3A1%7D"},
		{"JSON Lines", "POST /x", "requestBody: {content: {application/jsonl: {itemSchema: {type: object}}}}", `{"body":[{"a":1},{"a":2}]}`, "/x", "{\"a\":1}\n{\"a\":2}\n"},
		{"JSON for any type", "POST /x", body("*/*", object), `{"a":1}`, "/x", `{"a":1}`},
		{"a fixed field of a map", "POST /x", "x-mcp: {fixed: {tenant: acme}}, " + body("application/json", "{type: object, additionalProperties: true}"), `{"body":{"a":1}}`, "/x", `{"a":1,"tenant":"acme"}`},
		{
			"XML lists, namespaces and order", "POST /x",
			body("application/xml", `{type: object, xml: {name: pet, prefix: p, namespace: 'urn:p'}, properties: {
				tags: {type: array, xml: {wrapped: true}, items: {type: string, xml: {name: tag}}}, urls: {type: array, items: {type: string}},
				owner: {properties: {first: {type: string}, id: {type: integer, xml: {attribute: true}}, last: {type: string}}}}}`),
			`{"owner":{"last":"]]>","first":"a","id":1},"urls":["u","v"],"tags":["x"]}`, "/x",
			`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<p:pet xmlns:p="urn:p"><tags><tag>x</tag></tags><urls>u</urls><urls>v</urls><owner id="1"><first>a</first><last>]]&gt;</last></owner></p:pet>`,
		},
	} {
		document := h.Operation(c.route, oneLine(c.members))
		t.Run(c.name, func(t *testing.T) { wantSent(t, document, c.call, c.target, c.content) })
	}
}

func TestRefusedArguments(t *testing.T) {
	const (
		open  = "parameters: [{name: o, in: query, schema: {type: object}}, {name: tenant, in: query, schema: {type: string}}]"
		keyed = "components: {securitySchemes: {k: {type: apiKey, in: query, name: key}}}"
		pet   = "{oneOf: [{required: [kind], properties: {kind: {const: cat}, lives: {type: integer}}}, {required: [kind], properties: {kind: {const: dog}, barks: {type: boolean}}}]}"
	)
	for _, c := range []struct {
		name, document, call string
		says                 []string
	}{
		{"a credential in an open object", h.Operation("GET /x", open) + keyed, `{"o":{"KEY":"x"}}`, []string{"KEY", "set by the server"}},
		{"a fixed value in an open object", h.Operation("GET /x", "x-mcp: {fixed: {tenant: a}}, "+open), `{"o":{"tenant":["b"]}}`, []string{"tenant"}},
		{"a method override", h.Operation("GET /x", open), `{"o":{"_method":"DELETE"}}`, []string{"_method"}},
		{"a fixed field of a map", h.Operation("POST /x", "x-mcp: {fixed: {tenant: a}}, "+body("application/json", "{type: object, additionalProperties: true}")), `{"body":{"tenant":"b"}}`, []string{"tenant"}},
		{"the mask", h.Operation("POST /x", body("application/json", "{properties: {a: {}}}")), `{"a":["\u005f_MASKED_SECRET__"]}`, []string{"credential"}},
		{"dots made of two values", h.Operation("GET /x/.{a}", ""), `{"a":"."}`, []string{`".."`}},
		{"dots behind a backslash", h.Operation("GET /x/{a}", ""), `{"a":"..\\admin"}`, []string{`".."`}},
		{"another operation's path", h.Operation("DELETE /x/{id}", "") + "  /x/all: {delete: {x-mcp: false}}", `{"id":"all"}`, []string{"DELETE /x/all"}},
		{"another's path through a wide value", h.Operation("DELETE /b/{name+}", "") + "  /b/{name}/protection: {delete: {}}", `{"name":"main/protection"}`, []string{"/b/{name}/protection"}},
		{"an XML name", h.Operation("POST /x", body("application/xml", "{type: object}")), `{"body":{"a><b":1}}`, []string{"XML name"}},
		{"a filename with a line break", h.Operation("POST /x", body("multipart/form-data", "{properties: {f: {type: string, format: binary}}}")), `{"f":{"filename":"a\r\nX: y","text":""}}`, []string{"line break"}},
		{"the fault in the branch that was meant", h.Operation("POST /x", body("application/json", pet)), `{"body":{"kind":"dog","barks":3}}`, []string{"body.barks: must be a boolean", "!cat"}},
		{"an optional body once it is used", h.Operation("POST /x", "requestBody: {content: {application/json: {schema: {required: [a], properties: {a: {type: string}, b: {}}}}}}"), `{"b":1}`, []string{"a: is required"}},
		{
			"every bound at once",
			h.Operation("POST /x", body("application/json", "{properties: {n: {type: integer, maximum: 9007199254740992}, m: {multipleOf: 0.1}, s: {type: string, pattern: '^a', maxLength: 1}, l: {type: array, uniqueItems: true}}}")),
			`{"n":9007199254740993,"m":0.35,"s":"bb","l":[1,1]}`, []string{"n: must be at most", "m: must be a multiple", "must match ^a", "at most 1 characters", "l[1]: repeats"},
		},
	} {
		t.Run(c.name, func(t *testing.T) { wantRefused(t, c.document, c.call, c.says...) })
	}
}

func TestMultipart(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: h.Operation("POST /x", `requestBody: {content: {multipart/form-data: {
      schema: {properties: {files: {type: array, items: {type: string, format: binary}}, icon: {contentMediaType: image/png}, tags: {type: array}, csv: {type: array}, meta: {type: object}}},
      encoding: {icon: {contentType: image/png}, csv: {style: form, explode: false}, meta: {contentType: application/vnd.meta+json}}}}}`)})
	rig.Succeed(t, "t_op", `{"files":[{"filename":"a\".json","text":"1"},{"base64":"Mg","content_type":"text/x-b"}],
		"icon":{"text":"3"},"tags":["x",2],"csv":["p","q"],"meta":{"k":1}}`)

	r := rig.API.Last(t)
	_, parameters, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	h.Must(t, err)
	var got []string
	for reader := multipart.NewReader(strings.NewReader(r.Content), parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			break
		}
		content, _ := io.ReadAll(part)
		got = append(got, strings.Join([]string{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), string(content)}, "|"))
	}
	want := []string{
		"tags|||x",
		"tags|||2",
		"csv|||p,q",
		`meta||application/vnd.meta+json|{"k":1}`,
		`files|a".json|application/json|1`,
		"files|files|text/x-b|2",
		"icon|icon|image/png|3",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUploadsByPathStayInTheirFolder(t *testing.T) {
	root := h.Write(t, map[string]string{"shared/a.txt": "public", "private.txt": "private"})
	h.Must(t, os.Symlink(filepath.Join(root, "private.txt"), filepath.Join(root, "shared", "link")))
	rig := h.Start(t, h.Setup{
		Document: h.Operation("PUT /x", body("application/octet-stream", "{}")),
		Options:  runtimeapi.Options{Files: filepath.Join(root, "shared")},
	})
	upload := func(path string) string { return `{"body":{"path":` + rawjson.Quote(path) + `}}` }

	for _, path := range []string{"../private.txt", filepath.Join(root, "private.txt"), "link", "."} {
		rig.Fail(t, "t_op", upload(path))
		if rig.API.Requests() != nil {
			t.Fatalf("%s was sent", path)
		}
	}
	for _, path := range []string{"a.txt", filepath.Join(root, "shared", "a.txt")} {
		rig.Succeed(t, "t_op", upload(path))
		if rig.API.Last(t).Content != "public" {
			t.Errorf("%s was sent as %q", path, rig.API.Last(t).Content)
		}
	}
}
