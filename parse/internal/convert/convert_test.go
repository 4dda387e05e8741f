package convert_test

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// converted returns the schema of a body's field named id. In the schemas, @ starts the name of a named one.
func converted(t *testing.T, version, field, named string) string {
	t.Helper()
	body := "requestBody: {content: {application/json: {schema: {properties: {id: " + field + "}}}}}"
	document := h.Operation("POST /x", body) + "components: {schemas: {" + named + "}}"
	document = strings.NewReplacer("@", "#/components/schemas/", "3.1.0", version).Replace(document)
	return h.Parse(t, document).Catalog.Operations[0].Arguments[0].Schema
}

func TestKeywordsBesideAReference(t *testing.T) {
	const field, named = "{$ref: '@A', maximum: 3, description: Few}", "A: {type: integer, maximum: 9}"
	for version, want := range map[string]string{
		"3.1.0": `{"type":"integer","maximum":3,"description":"Few"}`,
		"3.0.3": `{"type":"integer","maximum":9,"description":"Few"}`,
	} {
		if got := converted(t, version, field, named); got != want {
			t.Errorf("in %s: got %s, want %s", version, got, want)
		}
	}
}

func TestConversion(t *testing.T) {
	const (
		digits   = `{"type":"string","pattern":"^-?[0-9]{16,}$"}`
		quotable = `{"anyOf":[{"type":"integer"},` + digits + `]}`
		long     = "L: {type: integer, format: int64}"
	)
	for _, c := range []struct{ name, field, named, want string }{
		{"the narrower type", "{allOf: [{type: integer}, {type: number}]}", "", `{"type":"integer"}`},
		{"common values", "{allOf: [{enum: [a, b]}, {enum: [b, c]}]}", "", `{"type":"string","enum":["b"]}`},
		{"no common value", "{allOf: [{enum: [a]}, {enum: [c]}]}", "", `{"type":"string","enum":["c"]}`},
		{
			"tighter bounds", "{allOf: [{minimum: 1, maximum: 5, exclusiveMinimum: 2}, {minimum: 2, maximum: 9, exclusiveMinimum: 0}]}", "",
			`{"minimum":2,"maximum":5,"exclusiveMinimum":2}`,
		},
		{"the later text keywords", "{allOf: [{pattern: a, default: a, format: date}, {pattern: b, default: b}]}", "", `{"format":"date","pattern":"b","default":"b"}`},
		{"merged items", "{allOf: [{items: {type: string}, uniqueItems: true}, {items: {maxLength: 1}}]}", "", `{"type":"array","uniqueItems":true,"items":{"type":"string","maxLength":1}}`},
		{
			"merged properties", "{allOf: [{required: [a], properties: {a: {$ref: '@S'}}}, {required: [b, a], properties: {b: {}, a: {minLength: 1}}}]}", "S: {type: string}",
			`{"type":"object","properties":{"a":{"type":"string","minLength":1},"b":{}},"required":["a","b"]}`,
		},
		{"a map opens a closed object", "{allOf: [{type: object, additionalProperties: false}, {additionalProperties: {type: string}}]}", "", `{"type":"object","additionalProperties":{"type":"string"}}`},
		{
			"two unions", "{oneOf: [{required: [a]}, {required: [b]}], anyOf: [{required: [c]}, {required: [d]}]}", "",
			`{"anyOf":[{"required":["a","c"]},{"required":["a","d"]},{"required":["b","c"]},{"required":["b","d"]}]}`,
		},
		{"a union in a union", "{anyOf: [{type: [string, boolean]}, {type: integer}]}", "", `{"anyOf":[{"type":"string"},{"type":"boolean"},{"type":"integer"}]}`},
		{"a type beside a union", "{type: string, anyOf: [{format: date}, {maxLength: 0}]}", "", `{"anyOf":[{"type":"string","format":"date"},{"type":"string","maxLength":0}]}`},
		{
			"a choice of fields", "{properties: {a: {}}, oneOf: [{required: [a]}, {required: [b]}]}", "",
			`{"type":"object","properties":{"a":{}},"anyOf":[{"required":["a"]},{"required":["b"]}],"description":"Give exactly one of: a; b."}`,
		},
		{
			"subtypes that only extend", "{$ref: '@P'}",
			"P: {properties: {k: {type: string}}, discriminator: {propertyName: k, mapping: {a: '@A'}}}, A: {allOf: [{$ref: '@P'}, {properties: {n: {}}}]}",
			`{"anyOf":[{"type":"object","properties":{"k":{"type":"string","enum":["a"]},"n":{}}},{"type":"object","properties":{"k":{"type":"string","pattern":"P$"}}}]}`,
		},

		{"an exclusive bound of 3.0", "{type: number, minimum: 1, exclusiveMinimum: true}", "", `{"type":"number","exclusiveMinimum":1}`},
		{"an id with no format may be large", "{type: integer}", "", quotable},
		{"bounds that say nothing", "{type: [integer, string], maximum: 2147483647, multipleOf: 0, minLength: 0, maxLength: 5000}", "", `{"anyOf":[{"type":"integer"},{"type":"string"}]}`},
		{"a default of the wrong type", "{type: int, default: '10'}", "", `{"type":"integer","default":10}`},
		{"a default outside the enum", "{enum: [a], default: b}", "", `{"type":"string","enum":["a"]}`},
		{"an example", "{type: string, example: en}", "", `{"type":"string","description":"Like \"en\"."}`},
		{"a placeholder", "{type: string, example: string}", "", `{"type":"string"}`},
		{"Unix time", "{type: integer, format: unix-time}", "", `{"type":"integer","description":"In Unix seconds."}`},
		{"base64", "{type: string, format: byte}", "", `{"type":"string","description":"In base64."}`},
		{"deprecated", "{deprecated: true, description: Lists undeprecated kinds.}", "", `{"description":"Deprecated. Lists undeprecated kinds."}`},
		{"deprecated, and said so", "{deprecated: true, description: 'DEPRECATED: use b.'}", "", `{"description":"DEPRECATED: use b."}`},

		{"a wide id", "{type: integer, format: int64}", "", quotable},
		{"a wide id by reference", "{allOf: [{$ref: '@L'}]}", long, quotable},
		{"a list of wide ids", "{items: {$ref: '@L'}}", long, `{"type":"array","items":` + quotable + `}`},
		{"a wide id or null", "{oneOf: [{$ref: '@L'}, {type: 'null'}]}", long, `{"anyOf":[{"type":"integer"},` + digits + `,{"type":"null"}]}`},
		{"an id that is wide by its maximum", "{type: integer, maximum: 18446744073709551615}", "", quotable},
		{"an id with a small maximum", "{type: integer, format: int64, maximum: 9}", "", `{"type":"integer","maximum":9}`},
		{"a narrow id", "{type: integer, format: int32}", "", `{"type":"integer"}`},
		{"a wide count", "{properties: {valid: {$ref: '@L'}}}", long, `{"type":"object","properties":{"valid":{"type":"integer"}}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := converted(t, "3.1.0", c.field, c.named); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
