package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
)

// withField returns a document whose body has one field, v, beside the named schemas.
func withField(field, named string) string {
	document := h.Operation("POST /x",
		"requestBody: {content: {application/json: {schema: {properties: {v: "+field+"}}}}}") + "components: {schemas: {" + named + "}}"
	return strings.ReplaceAll(document, "@", "#/components/schemas/")
}

func input(t testing.TB, document string) string {
	t.Helper()
	c := h.Parse(t, document).Catalog
	text, _ := tool.Presenter{Decoder: schema.NewDecoder(c.Definitions), Offered: func(string) bool { return false }}.Input(c.Operations[0])
	return text
}

func TestSchemas(t *testing.T) {
	for _, c := range []struct{ name, field, named, want string }{
		{"a list of types", "{type: [string, integer, 'null'], minimum: 1, maxLength: 2}", "", `{"anyOf":[{"type":"string","maxLength":2},{"type":"integer","minimum":1},{"type":"null"}]}`},
		{"const null", "{const: null}", "", `{"type":"null"}`},
		{"a nullable reference", "{nullable: true, allOf: [{$ref: '@A'}]}", "A: {enum: [a]}", `{"anyOf":[{"type":"string","enum":["a"]},{"type":"null"}]}`},
		{"keywords beside a reference", "{$ref: '@A', maximum: 3}", "A: {type: integer, maximum: 9, minimum: 1}", `{"type":"integer","maximum":3,"minimum":1}`},
		{"closed objects unite", "{allOf: [{additionalProperties: false, properties: {a: {}}}, {additionalProperties: false, properties: {b: {}}}]}", "", `{"type":"object","properties":{"a":{},"b":{}},"additionalProperties":false}`},
		{"a read-only field that another part requires", "{allOf: [{properties: {a: {$ref: '@A'}, b: {}}}, {required: [a, b]}]}", "A: {readOnly: true}", `{"type":"object","properties":{"b":{}},"required":["b"]}`},
		{"enum values of the wrong type", "{type: string, enum: [1, 007, true, 2020-01-01]}", "", `{"type":"string","enum":["1","007","true","2020-01-01"]}`},
		{"an enum beside items", "{type: array, items: {type: string}, enum: [a]}", "", `{"type":"array","items":{"type":"string","enum":["a"]}}`},
		{"a union of constants", "{oneOf: [{const: 1, title: Low}, {const: 2, title: High}]}", "", `{"type":"integer","enum":[1,2],"description":"1: Low; 2: High."}`},
		{"a tuple", "{prefixItems: [{type: string}, true, {type: number}], type: array}", "", `{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{}]}}`},
		{"a cycle", "{$ref: '@A'}", "A: {properties: {a: {allOf: [{$ref: '@A'}], description: Again}}}", `{"type":"object","properties":{"a":{"type":"object","description":"Again"}}}`},
		{"local definitions", "{$ref: '@A'}", "A: {items: {$ref: '#/$defs/B'}, $defs: {B: {type: boolean}}}", `{"type":"array","items":{"type":"boolean"}}`},
		{"an anchor", "{$ref: '#flag'}", "A: {$anchor: flag, type: boolean}", `{"type":"boolean"}`},
		{"an id", "{$ref: 'https://schemas.invalid/a'}", "A: {$id: 'https://schemas.invalid/a', items: {$ref: b}}, B: {$id: 'https://schemas.invalid/b', type: boolean}", `{"type":"array","items":{"type":"boolean"}}`},
		{"a property named like a keyword", "{properties: {$ref: {type: string}, xml: {type: string}}}", "", `{"type":"object","properties":{"$ref":{"type":"string"},"xml":{"type":"string"}}}`},
		{
			"subtypes that extend their own union", "{$ref: '@P'}",
			"P: {properties: {k: {type: string}}, oneOf: [{$ref: '@A'}], discriminator: {propertyName: k, mapping: {a: A}}}, A: {allOf: [{$ref: '@P'}, {properties: {n: {}}}]}",
			`{"type":"object","properties":{"k":{"type":"string","enum":["a"]},"n":{}}}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := gjson.Get(input(t, withField(c.field, c.named)), "properties.v").Raw; got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestOnlyPatternsOfBothDialectsAreKept(t *testing.T) {
	for pattern, kept := range map[string]bool{
		`^[a-z\d_-]{1,5}(?:\.\w+)*$`: true, `^\p{L}+\/[\-\]]\x41`: true, `[\w-]`: true,
		`(?=a)`: false, `(?i)a`: false, `\Aa`: false, `a\-b`: false, `[\w-.]`: false, `[a-\d]`: false, `[[:alpha:]]`: false, `a{,2}`: false, `a]`: false,
		`\p{Greek}`: false, `\pL`: false, `^*a`: false, `[]a]`: false, `\x{41}`: false, `/^a$/`: false, `\_`: false,
	} {
		if got := gjson.Get(
			input(t, withField("{type: string, pattern: '"+pattern+"'}", "")),
			"properties.v.pattern",
		).Exists(); got != kept {
			t.Errorf("%s is kept: %t", pattern, got)
		}
	}
}

// If any of these took exponential time, the test would never end.
func TestSchemasThatDoubleAtEachLevel(t *testing.T) {
	for _, level := range []string{
		"{properties: {a: N, b: N}}", "{required: [a, b], properties: {a: N, b: N}}", "{allOf: [N, N]}", "{oneOf: [N, N]}", "{anyOf: [N, {items: N}]}",
		"{allOf: [{properties: {a: N}}, {properties: {a: {allOf: [N, {required: [a]}]}}}]}", "{allOf: [{oneOf: [N, N]}, {anyOf: [N, N]}]}",
	} {
		var named strings.Builder
		for i := range 60 {
			fmt.Fprintf(&named, "L%d: %s, ", i, strings.ReplaceAll(level, "N", fmt.Sprintf("{$ref: '@L%d'}", i+1)))
		}
		document := withField("{$ref: '@L0'}", named.String()+"L60: {properties: {end: {type: integer}}}")
		if size := len(input(t, document)); size > schema.MaxBytes {
			t.Errorf("%s gives %d bytes", level, size)
		}
		h.Start(t, h.Setup{Document: document}).Fail(t, "t_op", `{"v":{"end":"x"},"w":1}`, "w: is unknown")
	}
}

func TestPruningKeepsEveryArgumentAndWhatIsRequired(t *testing.T) {
	var wide []string
	for i := range 900 {
		wide = append(wide, fmt.Sprintf("field%d: {type: string}", i))
	}
	needed := "needed: {required: [deep], properties: {deep: {type: integer}}}, "
	small := "small: {properties: {kept: {type: string}}}"
	got := input(t, withField("{required: [needed], properties: {"+needed+strings.Join(wide, ", ")+"}}, "+small, ""))
	h.Contains(t, got, `"deep":{"type":"integer"}`, `"kept"`, "!field1")
}
