package tests

import (
	"encoding/json"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func inVersion(version, document string) string {
	return strings.Replace(document, "3.1.0", version, 1)
}

func swagger(root string) string {
	return "swagger: '2.0'\ninfo: {title: T, version: '2024-05-01'}\n" + root
}

func TestRetypedParameters(t *testing.T) {
	text := withParameters("GET /x", "{name: v, in: query, schema: {type: string}}")
	list := withParameters("GET /x", "{name: v, in: query, schema: {type: array, items: {type: string}}}")
	brackets := withParameters("GET /x", "{name: 'v[]', in: query, schema: {type: string, enum: [a, b]}}")
	runCallCases(t, []callCase{
		{name: "an integer for a string", document: text, call: `{"v":-3}`, sends: "/x?v=-3"},
		{name: "a boolean for a string", document: text, call: `{"v":true}`, sends: "/x?v=true"},
		{name: "a fraction may have lost a zero", document: text, call: `{"v":1.1}`, refusal: "must be a string"},
		{name: "a long integer may be rounded", document: text, call: `{"v":9007199254740992}`, refusal: "must be a string"},
		{name: "one value for a list", document: list, call: `{"v":7}`, sends: "/x?v=7"},
		{name: "integers for strings", document: list, call: `{"v":[1,"b"]}`, sends: "/x?v=1&v=b"},
		{name: "a list in a string", document: list, call: `{"v":"[\"a\",\"b\"]"}`, sends: "/x?v=a&v=b"},
		{name: "commas may mean several", document: list, call: `{"v":"a,b"}`, refusal: "must be an array"},
		{name: "JSON shows the type", document: withField("{type: string}"), call: `{"v":3}`, refusal: "must be a string"},
		{name: "brackets take several", document: brackets, call: `{"v":["a","b"]}`, sends: "/x?v%5B%5D=a&v%5B%5D=b"},
		{name: "brackets take one", document: brackets, call: `{"v":"a"}`, sends: "/x?v%5B%5D=a"},
		{name: "brackets keep the enum", document: brackets, call: `{"v":["c"]}`, refusal: "must be one of"},
	})
}

func TestRequiredDefaults(t *testing.T) {
	required := func(route, name, in, value string) string {
		return withParameters(route, "{name: "+name+", in: "+in+", required: true, schema: {type: string, default: '"+value+"'}}")
	}
	runCallCases(t, []callCase{
		{name: "a read's", document: required("GET /u/{user}", "user", "path", "me"), call: `{}`, sends: "/u/me"},
		{name: "a given value wins", document: required("GET /u/{user}", "user", "path", "me"), call: `{"user":"b"}`, sends: "/u/b"},
		{name: "not a write's", document: required("PUT /u/{user}", "user", "path", "me"), call: `{}`, refusal: "user: is required"},
		{name: "not a record's version", document: required("PUT /x", "version", "query", "latest"), call: `{}`, refusal: "is required"},
		{name: "not a placeholder", document: required("GET /x", "q", "query", "<text>"), call: `{}`, refusal: "is required"},
		{name: "a write's API version", document: required("PUT /x", "api-version", "query", "7"), call: `{}`, sends: "/x?api-version=7"},
		{name: "the document's version", document: required("PUT /x", "Version", "query", "1"), call: `{}`, sends: "/x?Version=1"},
		{name: "a write's header", document: required("PUT /x", "X-Mode", "header", "a"), call: `{}`, sends: "/x", header: "X-Mode: a"},
		{
			name: "Accept", document: required("PUT /x", "Accept", "header", "application/vnd.a+json;version=2"),
			call: `{}`, sends: "/x", header: "Accept: application/vnd.a+json;version=2",
		},
		{
			name:    "not a GET that changes something",
			call:    `{}`,
			refusal: "is required",
			document: h.Operation(
				"GET /x",
				"x-mcp: {effect: write}, parameters: [{name: q, in: query, required: true, schema: {default: a}}]",
			),
		},
	})
}

func TestEmptyPathValue(t *testing.T) {
	const other = "  '%s': {get: {x-mcp: false}}\n"
	files := h.Operation("GET /u/{user}/{path}", "")
	call := `{"user":"me","path":""}`
	runCallCases(t, []callCase{
		{name: "a read's last path", document: files, call: call, sends: "/u/me/"},
		{name: "a slash", document: files, call: `{"user":"me","path":"/"}`, sends: "/u/me/"},
		{name: "marked as a path", document: h.Operation("GET /f/{key+}", ""), call: `{"key":""}`, sends: "/f/"},
		{name: "not an earlier value", document: files, call: `{"user":"","path":"a"}`, refusal: "cannot be empty"},
		{name: "not an id", document: h.Operation("GET /f/{path_id}", ""), call: `{"path_id":""}`, refusal: "cannot be empty"},
		{name: "not a write's", document: h.Operation("PUT /u/{user}/{path}", ""), call: call, refusal: "cannot be empty"},
		{name: "not another's URL", document: files + strings.Replace(other, "%s", "/u/{id}", 1), call: call, refusal: "cannot be empty"},
		{name: "nor with a slash", document: files + strings.Replace(other, "%s", "/u/me/", 1), call: call, refusal: "cannot be empty"},
	})
}

func TestAzure(t *testing.T) {
	overload := func(path, parameters string) string {
		return swagger("x-ms-paths: {'" + path + "': {put: {operationId: op, parameters: [" + parameters + "]}}}")
	}
	host := func(members string) string {
		return swagger("basePath: /b\nx-ms-parameterized-host: {" + members + "}\npaths: {/x: {get: {operationId: op}}}")
	}
	metadata := overload("/x", "{name: x-ms-meta, in: header, type: string, x-ms-header-collection-prefix: x-ms-meta-}")
	enum := func(extension string) string { return withField("{type: string, enum: [a, b], " + extension + "}") }
	runCallCases(t, []callCase{
		{name: "a query in the path", document: overload("/x?comp=stats", ""), call: `{}`, sends: "/x?comp=stats"},
		{
			name:     "keys that only tell paths apart",
			document: overload("/x?comp=lease&renew&_overload=b", ""),
			call:     `{}`,
			sends:    "/x?comp=lease",
		},
		{name: "a word alone", document: overload("/x?policy", ""), call: `{}`, sends: "/x?policy"},
		{
			name: "the version of Azure Storage", call: `{}`, sends: "/x", header: "x-ms-version: 2019-02-02",
			document: overload("/x", "{name: x-ms-version, in: header, type: string, enum: ['2019-02-02']}"),
		},
		{
			name: "a declared pair is sent once", call: `{}`, sends: "/x?comp=list",
			document: overload("/x?comp=list", "{name: comp, in: query, required: true, type: string, enum: [list]}"),
		},
		{
			name: "api-version is the document's", call: `{}`, sends: "/x?api-version=2024-05-01",
			document: overload("/x", "{name: api-version, in: query, required: true, type: string}"),
		},
		{
			name: "a client's default", call: `{}`, sends: "/x?n=5",
			document: overload("/x", "{name: n, in: query, required: true, type: integer, x-ms-client-default: 5}"),
		},
		{name: "a host's path", document: host("hostTemplate: '{endpoint}/v3', useSchemePrefix: false"), call: `{}`, sends: "/v3/b/x"},
		{
			name: "a host's defaults", call: `{}`, sends: "/v2/b/x",
			document: host("hostTemplate: '{a}.a.test/{v}', parameters: [{name: a, in: path}, {name: v, in: path, default: v2}]"),
		},
		{name: "prefixed headers", document: metadata, call: `{"x-ms-meta":{"owner":"a"}}`, sends: "/x", header: "x-ms-meta-owner: a"},
		{name: "a name that no header can have", document: metadata, call: `{"x-ms-meta":{"a: b":"c"}}`, refusal: "name of a header"},
		{name: "an open enum", document: enum("x-ms-enum: {modelAsString: true}"), call: `{"v":"c"}`, sends: `/x {"v":"c"}`},
		{name: "open by default", document: enum("x-ms-enum: {name: E}"), call: `{"v":"c"}`, sends: `/x {"v":"c"}`},
		{name: "an open enum keeps its type", document: enum("x-ms-enum: {name: E}"), call: `{"v":1}`, refusal: "must be a string"},
		{name: "a closed enum", document: enum("x-ms-enum: {modelAsString: false}"), call: `{"v":"c"}`, refusal: "must be one of"},
		{
			name: "a field that is only read", call: `{"b":1}`, refusal: "b: is unknown",
			document: withJSONBody("PUT /x", "{properties: {a: {}, b: {x-ms-mutability: [read]}}}"),
		},
	})
}

func TestOData(t *testing.T) {
	const entity = "{properties: {'@odata.type': {type: string}, owner: {x-ms-navigationProperty: true}, site: {}}}"
	team := h.Operation("POST /x", "x-mcp: {fixed: {site: a}}, requestBody: {content: {application/json: {schema: "+entity+"}}}")
	runCallCases(t, []callCase{
		{name: "a quoted key", document: h.Operation("GET /p(n=''{n}'')", ""), call: `{"n":"O'N)/a"}`, sends: "/p(n='O''N%29%2Fa')"},
		{name: "a key with no quotes", document: h.Operation("GET /p({n})", ""), call: `{"n":"O'N"}`, sends: "/p(O%27N)"},
		{
			name:     "a field's annotation",
			document: team,
			call:     `{"owner@odata.bind":"p(7)"}`,
			sends:    `/x {"site":"a","owner@odata.bind":"p(7)"}`,
		},
		{name: "the body's annotation", document: team, call: `{"@odata.id":"p(7)"}`, sends: `/x {"site":"a","@odata.id":"p(7)"}`},
		{name: "a declared annotation", document: team, call: `{"@odata.type":"#t"}`, sends: `/x {"@odata.type":"#t","site":"a"}`},
		{name: "not of an unknown field", document: team, call: `{"boss@odata.bind":"p(7)"}`, refusal: "is unknown"},
		{name: "not of a fixed field", document: team, call: `{"Site@odata.bind":"s(7)"}`, refusal: "is unknown"},
		{name: "not outside OData", document: withField("{}"), call: `{"v@odata.bind":"p(7)"}`, refusal: "is unknown"},
	})
}

func TestGRPCGateway(t *testing.T) {
	named := func(pattern string) string {
		return withParameters("GET /v1/{name}", "{name: name, in: path, schema: {type: string, pattern: '"+pattern+"'}}")
	}
	counted := h.Operation("GET /v1/{name_1}", "")
	digits := withField("{type: string, format: int64}")
	runCallCases(t, []callCase{
		{name: "a resource name", document: named("users/[^/]+"), call: `{"name":"users/a@b:c"}`, sends: "/v1/users/a@b%3Ac"},
		{name: "a class with a slash", document: named("^[a-z/]+$"), call: `{"name":"a/b"}`, sends: "/v1/a%2Fb"},
		{name: "an ARN", document: named("arn:.+:role/.+"), call: `{"name":"arn:a:role/b"}`, sends: "/v1/arn%3Aa%3Arole%2Fb"},
		{name: "any segments", document: withSchemas(named(".+"), "rpcStatus: {}"), call: `{"name":"a/b"}`, sends: "/v1/a/b"},
		{name: "any text elsewhere", document: named(".+"), call: `{"name":"a/b"}`, sends: "/v1/a%2Fb"},
		{name: "a counter leaves the name", document: counted + "  '/v1/{name}': {get: {}}\n", call: `{"name":"a"}`, sends: "/v1/a"},
		{name: "a number that is the name's own", document: counted, call: `{"name_1":"a"}`, sends: "/v1/a"},
		{name: "int64 as a number", document: digits, call: `{"v":42}`, sends: `/x {"v":"42"}`},
		{name: "int64 as a string", document: digits, call: `{"v":"9007199254740993"}`, sends: `/x {"v":"9007199254740993"}`},
		{name: "int64 that may be rounded", document: digits, call: `{"v":9007199254740992}`, refusal: "must be a string"},
		{name: "an empty body", document: withJSONBody("POST /x:stop", "{type: object}"), call: `{}`, sends: "/x:stop {}"},
		{name: "not one that replaces", document: withJSONBody("PUT /x", "{type: object}"), call: `{}`, refusal: "body: is required"},
	})
}

func TestKubernetes(t *testing.T) {
	list := func(item string) string { return withField("{type: array, items: " + item + "}") }
	const call = `{"v":[80,"http","81"]}`
	runCallCases(t, []callCase{
		{name: "by format", document: list("{type: string, format: int-or-string}"), call: call, sends: "/x " + call},
		{name: "by extension", document: list("{x-kubernetes-int-or-string: true}"), call: call, sends: "/x " + call},
		{
			name:     "nothing else",
			document: list("{x-kubernetes-int-or-string: true}"),
			call:     `{"v":[true]}`,
			refusal:  "an integer or a string",
		},
		{
			name: "unknown fields are kept", call: `{"body":{"kind":"A","spec":{}}}`, sends: `/x {"kind":"A","spec":{}}`,
			document: withJSONBody("POST /x", "{x-kubernetes-preserve-unknown-fields: true, properties: {kind: {type: string}}}"),
		},
	})
}

func TestSpringPageable(t *testing.T) {
	object := func(properties string) string {
		return withSchemas(withParameters("GET /x", "{name: pageable, in: query, required: true, schema: {$ref: P'}}"),
			"P: {type: object, properties: {"+properties+"}}")
	}
	documented := object("page: {type: integer, minimum: 0}, size: {type: integer}, sort: {type: array}")
	getters := withParameters("GET /x", "{name: pageNumber, in: query}, {name: unpaged, in: query}, {name: sort.sorted, in: query}")
	const (
		call  = `{"page":1,"size":5,"sort":["a,desc","b"]}`
		query = "/x?page=1&size=5&sort=a%2Cdesc&sort=b"
	)
	runCallCases(t, []callCase{
		{name: "an object", document: documented, call: call, sends: query},
		{name: "none is needed", document: documented, call: `{}`, sends: "/x"},
		{name: "its bounds hold", document: documented, call: `{"page":-1}`, refusal: "at least 0"},
		{name: "an object of getters", document: object("pageNumber: {}, pageSize: {}, paged: {}"), call: call, sends: query},
		{name: "getters", document: getters, call: call, sends: query},
		{name: "another object", document: object("page: {}, q: {}"), call: `{"pageable":{"q":"a"}}`, sends: "/x?q=a"},
	})
}

func TestReadOnlyAndRequiredFields(t *testing.T) {
	const named = `Base: {properties: {id: {type: string, readOnly: true}, kind: {type: string, readOnly: true}}},
  Pointer: {allOf: [{$ref: Base'}, {required: [id, kind]}]},
  ToSensor: {allOf: [{$ref: Pointer'}, {properties: {kind: {enum: [sensor]}}}]},
  Alarm: {allOf: [{$ref: Pointer'}, {properties: {name: {type: string}}}]},
  Tag: {allOf: [{$ref: Base'}, {required: [kind], properties: {kind: {enum: [tag]}, name: {}}}]}`
	field := func(name string) string { return withSchemas(withField("{$ref: "+name+"'}"), named) }
	patch := h.Operation("PATCH /x", "requestBody: {required: true, content: {application/json: {schema: {required: [a], properties: "+
		"{a: {}, o: &o {required: [b], properties: {b: {}, c: {}}}, l: {items: *o}}}}}}")
	mergePatch := strings.Replace(patch, "application/json", "application/merge-patch+json", 1)
	runCallCases(t, []callCase{
		{name: "a pointer needs its fields", document: field("ToSensor"), call: `{"v":{"kind":"sensor"}}`, refusal: "v.id: is required"},
		{name: "with their enums", document: field("ToSensor"), call: `{"v":{"id":"1","kind":"a"}}`, refusal: `must be "sensor"`},
		{name: "what extends it does not", document: field("Alarm"), call: `{"v":{"name":"a"}}`, sends: `/x {"v":{"name":"a"}}`},
		{
			name:     "nor does a whole body",
			document: withSchemas(withJSONBody("POST /x", "{$ref: Pointer'}"), named),
			call:     `{}`,
			sends:    "/x {}",
		},
		{name: "declared anew and required", document: field("Tag"), call: `{"v":{}}`, refusal: "v.kind: is required"},
		{name: "a merge patch needs none", document: mergePatch, call: `{"o":{"c":1}}`, sends: `/x {"o":{"c":1}}`},
		{name: "but gives items whole", document: mergePatch, call: `{"l":[{"c":1}]}`, refusal: "l[0].b: is required"},
		{
			name:     "one that is asked for",
			document: patch,
			call:     `{"o":{},"_media_type":"application/merge-patch+json"}`,
			sends:    `/x {"o":{}}`,
		},
		{name: "plain JSON needs them", document: patch, call: `{"o":{"b":1}}`, refusal: "a: is required"},
	})
}

func TestTuplesAndDefaultMapping(t *testing.T) {
	tuple := func(rest string) string { return withField("{prefixItems: [{type: string}], " + rest + "}") }
	const longer = `{"v":["a",1]}`
	pets := withSchemas(withField("{oneOf: [{$ref: Cat'}, {$ref: Other'}], "+
		"discriminator: {propertyName: kind, mapping: {cat: Cat, other: Other}, defaultMapping: Other}}"),
		"Cat: {required: [kind], properties: {kind: {type: string}}}, Other: {properties: {kind: {type: string}}}")
	runCallCases(t, []callCase{
		{name: "any items may follow", document: tuple("type: array"), call: longer, sends: "/x " + longer},
		{name: "described items follow", document: tuple("items: {type: integer}"), call: longer, sends: "/x " + longer},
		{name: "and no others", document: tuple("items: {type: integer}"), call: `{"v":["a",true]}`, refusal: "v[1]"},
		{name: "none may follow", document: tuple("items: false"), call: `{"v":["a","b"]}`, refusal: "at most 1 items"},
		{name: "a fixed length", document: tuple("maxItems: 1"), call: `{"v":[1]}`, refusal: "must be a string"},
		{
			name:     "additionalItems",
			document: withField("{items: [{type: string}], additionalItems: true}"),
			call:     longer,
			sends:    "/x " + longer,
		},
		{name: "an unknown tag", document: pets, call: `{"v":{"kind":"newt"}}`, sends: `/x {"v":{"kind":"newt"}}`},
	})
}

func TestAllowReservedInPath(t *testing.T) {
	document := withParameters("GET /f/{v}", "{name: v, in: path, allowReserved: true, schema: {type: string}}") + "  /f/me: {get: {}}\n"
	current := inVersion("3.2.0", document)
	runCallCases(t, []callCase{
		{name: "keeps what a segment may hold", document: current, call: `{"v":"a:b,c%20d/e?f#g%"}`, sends: "/f/a:b,c%20d%2Fe%3Ff%23g%25"},
		{name: "escaped dots", document: current, call: `{"v":"%2e%2E"}`, refusal: `".." segment`},
		{name: "dots before a semicolon", document: current, call: `{"v":"..;a"}`, refusal: `".." segment`},
		{name: "another's path, escaped", document: current, call: `{"v":"%6De"}`, refusal: "another operation"},
		{name: "before 3.2 it keeps slashes", document: document, call: `{"v":"a/b"}`, sends: "/f/a/b"},
	})
}

func TestServerQuery(t *testing.T) {
	served := func(query, route, parameters string) string {
		return withParameters(route, parameters) + "servers: [{url: 'https://a.test/v1?" + query + "'}]"
	}
	declared := served("v=2", "POST /x", "{name: v, in: query, required: true, schema: {type: string}}")
	runCallCases(t, []callCase{
		{name: "is sent", document: served("v=2&raw", "GET /x", "{name: q, in: query}"), call: `{"q":"a"}`, sends: "/v1/x?v=2&raw&q=a"},
		{name: "gives way to the path's", document: served("v=2", "GET /x?v=3", ""), call: `{}`, sends: "/v1/x?v=3"},
		{name: "is a parameter's default", document: declared, call: `{}`, sends: "/v1/x?v=2"},
		{name: "which a call may replace", document: declared, call: `{"v":"3"}`, sends: "/v1/x?v=3"},
		{
			name:     "but for credentials",
			document: served("v=2&apiKey=a&k="+strings.Repeat("a", 32), "GET /x", ""),
			call:     `{}`,
			sends:    "/v1/x?v=2",
		},
	})
}

func TestOpenEnumShowsItsValues(t *testing.T) {
	for _, field := range []string{"{type: string, enum: [a, b], x-ms-enum: {}}", "{type: string, x-extensible-enum: [a, b]}"} {
		tools, err := h.Start(t, h.Setup{Document: withField(field)}).ListTools(t.Context(), nil)
		h.Must(t, err)
		listed, err := json.Marshal(tools)
		h.Must(t, err)
		h.Contains(t, string(listed), `"examples":["a","b"]`)
	}
}
