package request_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func startWithBody(t *testing.T, version, mediaType, media string) *h.Rig {
	t.Helper()
	document := h.Operation("POST /x", `requestBody: {content: {"`+mediaType+`": {`+media+`}}}`) + `
components: {schemas: {
  HomeAddress: {type: object, properties: {zip: {type: string, xml: {attribute: true}}, city: {type: string}}},
  Flat: {type: object, xml: {nodeType: none}, properties: {id: {xml: {nodeType: attribute}}, n: {type: integer}}}}}`
	return h.Start(t, h.Setup{Document: strings.Replace(document, "3.1.0", version, 1)})
}

// sentBody returns the type and the body of the last request on one line, in which each boundary is B.
func sentBody(t *testing.T, rig *h.Rig) string {
	t.Helper()
	r := rig.API.Last(t)
	text := regexp.MustCompile(`[0-9a-f]{60}`).ReplaceAllString(r.Header.Get("Content-Type")+"\r\n"+r.Content, "B")
	for _, dropped := range []string{xmlHeader, "Content-Disposition: form-data; ", "Content-"} {
		text = strings.ReplaceAll(text, dropped, "")
	}
	return strings.ReplaceAll(text, "\r\n", "|")
}

func TestParts(t *testing.T) {
	const formData, urlEncoded = "multipart/form-data", "application/x-www-form-urlencoded"
	const start = formData + "; boundary=B|--B|"
	const address = `{$ref: "#/components/schemas/HomeAddress"}`
	const jsonList = `schema: {properties: {a: {type: array}}}, encoding: {a: {contentType: application/json}}`
	const exploded = `schema: {properties: {a: {type: object}}}, encoding: {a: {contentType: application/json, explode: true}}`
	for _, c := range []struct{ name, version, mediaType, media, call, want string }{
		{
			"a part for each item", "3.1.0", formData, jsonList, `{"a":[{"n":1},"s"]}`,
			start + `name="a"|Type: application/json||{"n":1}|--B|name="a"|Type: application/json||"s"|--B--|`,
		},
		{"a pair for each item", "3.1.0", urlEncoded, jsonList, `{"a":[[1],2]}`, urlEncoded + "|a=%5B1%5D&a=2"},
		{"a type wins in 3.0", "3.0.3", formData, exploded, `{"a":{"n":1}}`, start + `name="a"|Type: application/json||{"n":1}|--B--|`},
		{"a style wins in 3.1", "3.1.0", formData, exploded, `{"a":{"n":1}}`, start + `name="n"||1|--B--|`},
		{
			"XML", "3.1.0", formData,
			`schema: {properties: {a: {type: array, items: ` + address + `}}}, encoding: {a: {contentType: "application/xml, text/xml"}}`,
			`{"a":[{"city":"A&B","zip":"1"}]}`,
			start + `name="a"|Type: application/xml||<HomeAddress zip="1"><city>A&amp;B</city></HomeAddress>|--B--|`,
		},
		{
			"files last, and text for an untyped part", "3.1.0", formData, `schema: {properties: {a: {}, b: {}}}`,
			`{"a":{"text":"1"},"b":"2"}`,
			start + `name="b"||2|--B|name="a"; filename="a"|Type: application/octet-stream||1|--B--|`,
		},
		{
			"headers", "3.1.0", formData,
			`schema: {properties: {a: {type: string}, f: {type: string, format: binary}}}, encoding: {
			  a: {headers: {X-One: {schema: {const: 1}}, X-Two: {schema: {type: string}}, Content-Type: {schema: {default: x/y}}}},
			  f: {headers: {X-One: {schema: {default: d}}, X-Two: {schema: {default: d}}}}}`,
			`{"a":"1","a_headers":{"X-Two":"t"},"f":{"text":"2","headers":{"X-Two":"u"}}}`,
			start + `name="a"|X-One: 1|X-Two: t||1|--B|name="f"; filename="f"|Type: application/octet-stream|X-One: d|X-Two: u||2|--B--|`,
		},
		{
			"related parts keep their order", "3.0.3", "multipart/related",
			`schema: {properties: {f: {type: string, format: binary}, m: {type: object}}}, encoding: {f: {contentType: text/html}}`,
			`{"m":{},"f":{"text":"1"}}`,
			`multipart/related; boundary=B; type="text/html"|--B|name="f"; filename="f"|Type: text/html||1|--B|` +
				`name="m"|Type: application/json||{}|--B--|`,
		},
		{
			"by position", "3.2.0", "multipart/mixed",
			`schema: {type: array, prefixItems: [{type: object}, ` + address + `], items: {}},
			 prefixEncoding: [{}, {contentType: text/xml}], itemEncoding: {contentType: "image/*"}`,
			`{"body":[{"text":"t"},{"city":"c"},{"text":"1","filename":"a.png"},{"text":"2","content_type":"image/gif"}]}`,
			`multipart/mixed; boundary=B|--B|Type: application/json||{"text":"t"}|--B|Type: text/xml||<HomeAddress><city>c</city></HomeAddress>|` +
				`--B|Disposition: attachment; filename=a.png|Type: image/png||1|--B|Type: image/gif||2|--B--|`,
		},
		{
			"parts within a part", "3.2.0", "multipart/mixed",
			`itemSchema: {type: array, items: {type: string}},
			 itemEncoding: {contentType: multipart/alternative, prefixEncoding: [{contentType: text/html}]}`,
			`{"body":[["a","b"]]}`,
			`multipart/mixed; boundary=B|--B|Type: multipart/alternative; boundary=B||--B|Type: text/html||a|--B||b|--B--||--B--|`,
		},
		{
			"XML's node types", "3.2.0", "application/xml",
			`schema: {xml: {name: r}, properties: {flat: {$ref: "#/components/schemas/Flat"}, c: {xml: {nodeType: cdata}},
			  l: {type: array, xml: {nodeType: element}, items: {xml: {name: i}}}, t: {xml: {nodeType: text}}}}`,
			`{"flat":{"id":"7","n":1},"c":"<a>]]>","l":[1],"t":"<"}`,
			`application/xml|<r id="7"><n>1</n><![CDATA[<a>]]]]><![CDATA[>]]><l><i>1</i></l>&lt;</r>`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := startWithBody(t, c.version, c.mediaType, strings.ReplaceAll(c.media, "\t", "  "))
			rig.Succeed(t, "t_op", c.call)
			if diff := cmp.Diff(c.want, sentBody(t, rig)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAPartsHeaderIsChecked(t *testing.T) {
	rig := startWithBody(t, "3.1.0", "multipart/form-data",
		`schema: {properties: {file: {}}}, encoding: {file: {headers: {Content-ID: {required: true, schema: {type: string}}}}}`)
	rig.Fail(t, "t_op", `{"file":{"text":"1"}}`, "headers: is required")
	rig.Fail(t, "t_op", `{"file":{"text":"1","headers":{"Content-ID":"a\r\nX: b"}}}`, "line break")
}
