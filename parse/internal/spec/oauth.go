package spec

import (
	"cmp"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// oauthScheme returns a scheme of the type oauth2 or openIdConnect, with its endpoints.
// kin-openapi keeps the members that OpenAPI 3.2 added among the extensions.
func oauthScheme(source *openapi3.SecurityScheme) catalog.Scheme {
	flows := cmp.Or(source.Flows, &openapi3.OAuthFlows{})
	device, _ := flows.Extensions["deviceAuthorization"].(map[string]any)
	scheme := catalog.Scheme{
		Kind:        catalog.OAuth2,
		MetadataURL: cmp.Or(source.OpenIdConnectUrl, textMember(source.Extensions, "oauth2MetadataUrl")),
		CodeFlow:    flowOf(flows.AuthorizationCode),
		DeviceFlow: catalog.Flow{
			StartURL:   textMember(device, "deviceAuthorizationUrl"),
			TokenURL:   textMember(device, "tokenUrl"),
			RefreshURL: textMember(device, "refreshUrl"),
		},
	}

	forProgram := flowOf(flows.ClientCredentials)
	forPerson := cmp.Or(scheme.CodeFlow, flowOf(flows.Password), scheme.DeviceFlow)
	issuing := cmp.Or(forProgram, forPerson)
	scheme.TokenURL = cmp.Or(issuing.TokenURL, issuing.RefreshURL)
	// A refresh token nearly always comes from a person's login.
	refreshing := cmp.Or(forPerson, forProgram)
	if refreshURL := cmp.Or(refreshing.RefreshURL, refreshing.TokenURL); refreshURL != scheme.TokenURL {
		scheme.RefreshURL = refreshURL
	}
	return scheme
}

func flowOf(source *openapi3.OAuthFlow) catalog.Flow {
	if source == nil {
		return catalog.Flow{}
	}
	return catalog.Flow{StartURL: source.AuthorizationURL, TokenURL: source.TokenURL, RefreshURL: source.RefreshURL}
}

func textMember(object map[string]any, name string) string {
	text, _ := object[name].(string)
	return text
}
