package parse_test

import (
	"fmt"
	"path/filepath"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestReferencesAsPeopleWriteThem(t *testing.T) {
	const root = `paths: {/x: {$ref: x.yaml}}
components: {schemas: {$ref: schemas.yaml}}
definitions: {Pet: {type: integer}, List<a/b>: {type: integer}}
x-loop: {$ref: '#/x-loop/a'}
`
	for _, c := range []struct{ name, ref, want string }{
		{"through another reference", "api.yaml#/components/schemas/Age", `"type":"integer"`},
		{"through itself", "api.yaml#/x-loop/a", "leads nowhere"},
		{"as if in the root file", "'#/definitions/Pet'", `"type":"integer"`},
		{"a bare name", "Pet", `"type":"integer"`},
		{"a name with a slash", "api.yaml#/definitions/List<a/b>", `"type":"integer"`},
		{"without quotes", "#/definitions/Pet", "x.yaml:6:7: warning: the reference is empty; in YAML it needs quotes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := h.Write(t, map[string]string{
				"api.yaml":     h.Document(root),
				"schemas.yaml": "Age: {type: integer}",
				"x.yaml":       "get:\n  parameters:\n  - name: a\n    in: query\n    schema:\n      $ref: " + c.ref,
			})
			result, err := parse.Parse(t.Context(), parse.Options{Spec: filepath.Join(folder, "api.yaml")})
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(result.Warnings, result.Tools[0].Arguments[0].Schema)
			}
			h.Contains(t, got, c.want)
		})
	}
}

func TestPartsOfASchemaInOtherFiles(t *testing.T) {
	folder := h.Write(t, map[string]string{
		"api.yaml":   h.Operation("GET /x", "parameters: [{name: a, in: query, schema: {$ref: Pet.yaml}}]"),
		"Pet.yaml":   "{properties: {kind: {type: string}}, discriminator: {propertyName: kind, mapping: {cat: Cat.yaml}}}",
		"Cat.yaml":   "allOf: [{$ref: Pet.yaml}, {required: {$ref: words.yaml}, properties: {coat: {enum: {$ref: words.yaml}}}}]",
		"words.yaml": "[coat]",
	})
	result, err := parse.Parse(t.Context(), parse.Options{Spec: filepath.Join(folder, "api.yaml")})
	h.Must(t, err)
	schemas := fmt.Sprint(result.Catalog.Definitions, result.Tools[0].Arguments[0].Schema)
	h.Contains(t, schemas, `["cat"]`, `"enum":["coat"]`, `"required":["coat"]`)
}
