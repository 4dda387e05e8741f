package catalog_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestCredentialVariables(t *testing.T) {
	for _, c := range []struct {
		schemes []catalog.Scheme
		want    string
	}{
		{nil, "TOKEN"},
		{[]catalog.Scheme{
			{Name: "query", Kind: catalog.APIKey, In: catalog.Query, Key: "key"},
			{Name: "basic", Kind: catalog.Basic},
			{Name: "header", Kind: catalog.APIKey, In: catalog.Header, Key: "X-Key"},
			{Name: "oauth", Kind: catalog.OAuth2},
			{Name: "raw", Kind: catalog.APIKey, In: catalog.Header, Key: "Authorization"},
			{Name: "bearer", Kind: catalog.Bearer},
		}, "AUTH_BEARER AUTH_RAW AUTH_OAUTH AUTH_HEADER AUTH_BASIC AUTH_QUERY"},
	} {
		var names []string
		for _, variable := range (&catalog.Catalog{Prefix: "pets", Schemes: c.schemes}).CredentialVariables() {
			names = append(names, strings.TrimPrefix(variable.Name, "PETS_MCP_"))
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
