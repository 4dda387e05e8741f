package parse_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestTheEndpointsOfAnOAuthScheme(t *testing.T) {
	const (
		version3 = "openapi: 3.2.0\ncomponents:\n securitySchemes:\n  o: "
		version2 = "swagger: '2.0'\nsecurityDefinitions:\n o: "
		rest     = "\ninfo: {title: T, version: '1'}\npaths: {/x: {get: {}}}"
	)
	for document, want := range map[string]catalog.Scheme{
		version3 + "{type: openIdConnect, openIdConnectUrl: /meta}":  {MetadataURL: "/meta"},
		version3 + "{type: oauth2, oauth2MetadataUrl: /meta}":        {MetadataURL: "/meta"},
		version3 + "{type: oauth2, flows: {deviceAuthorization: 7}}": {},
		version3 + "{type: oauth2, flows: {deviceAuthorization: {deviceAuthorizationUrl: /d, tokenUrl: /t, refreshUrl: /r}}}": {
			TokenURL: "/t", RefreshURL: "/r", DeviceFlow: catalog.Flow{StartURL: "/d", TokenURL: "/t", RefreshURL: "/r"},
		},
		version3 + "{type: oauth2, flows: {clientCredentials: {tokenUrl: /c}, authorizationCode: {authorizationUrl: /a, tokenUrl: /t}}}": {
			TokenURL: "/c", RefreshURL: "/t", CodeFlow: catalog.Flow{StartURL: "/a", TokenURL: "/t"},
		},
		version2 + "{type: oauth2, flow: accessCode, authorizationUrl: /a, tokenUrl: /t}": {
			TokenURL: "/t", CodeFlow: catalog.Flow{StartURL: "/a", TokenURL: "/t"},
		},
	} {
		want.Name = "o"
		want.Kind = catalog.OAuth2
		if diff := cmp.Diff([]catalog.Scheme{want}, h.Parse(t, document+rest).Catalog.Schemes); diff != "" {
			t.Errorf("%s: %s", document, diff)
		}
	}
}
