package spec_test

import (
	"path/filepath"
	"slices"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestSecurityNamedByURI(t *testing.T) {
	folder := h.Write(t, map[string]string{
		"shared.yaml": "partner: {type: apiKey, in: header, name: X-Partner}",
		"api.yaml": `openapi: 3.2.0
components: {securitySchemes: {own: {type: http, scheme: bearer}}}
security: [{'#/components/securitySchemes/own': []}]
paths:
  /a: {get: {}}
  /b: {get: {security: [{'shared.yaml#/partner': [], own: []}]}}
`,
	})
	result, err := parse.Parse(t.Context(), parse.Options{Spec: filepath.Join(folder, "api.yaml"), Prefix: "t"})
	h.Must(t, err)
	if schemes := result.Catalog.Schemes; len(schemes) != 2 || schemes[1].Key != "X-Partner" {
		t.Errorf("the schemes are %v", schemes)
	}
	for i, want := range [][]string{{"own"}, {"partner", "own"}} {
		if got := result.Catalog.Operations[i].Security; len(got) != 1 || !slices.Equal(got[0].Schemes, want) {
			t.Errorf("operation %d needs %v, want %v", i, got, want)
		}
	}
}
