package member_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func order() *schema.Schema {
	return schema.NewDecoder([]catalog.Definition{{Name: "order", Schema: `{"type":"object","required":["id"],"properties":{
		"id":{"type":"string"},"a.b":{"type":"string"},"open":{"type":"object"},"parent":{"$ref":"order"},
		"lines":{"type":"array","items":{"type":"object","properties":{"sku":{"type":"string"}}}},
		"payer":{"anyOf":[{"type":"string"},{"type":"object","properties":{"iban":{"type":"string"}}}]}}}`,
	}}).Decode(`{"$ref":"order"}`)
}

func TestFind(t *testing.T) {
	for path, want := range map[string]string{
		"lines.sku":        "lines/[]/sku",
		"lines.0.sku":      "lines/[]/sku",
		"a.b":              "a.b",
		"open.x.y":         "open/x/y",
		"parent.parent.id": "parent/parent/id",
		"*.iban":           "*/iban",
		"payer.ibna":       `there is no field "ibna"; did you mean "iban"?`,
		"lines.quantity":   `there is no field "quantity"; there are only sku`,
		"id.x":             `there is no field "x"`,
	} {
		found, err := member.Find(order(), strings.Split(path, "."))
		got := strings.Join(found.Path, "/")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestWithoutChangesOnlyOnePlaceInACopy(t *testing.T) {
	for path, kept := range map[string]string{"id": "parent.id", "parent.id": "id", "lines.sku": "parent.lines.sku", "payer.iban": "payer"} {
		original := order()
		steps := strings.Split(path, ".")
		edited := member.Without(original, steps)
		_, inOriginal := member.Find(original, steps)
		_, other := member.Find(edited, strings.Split(kept, "."))
		if edited.At(path) != nil || inOriginal != nil || other != nil {
			t.Errorf("without %s: it is %v, the original has %v, and %s has %v", path, edited.At(path), inOriginal, kept, other)
		}
	}
}
