package credential

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Setting is the name of one thing that a person can choose about a Provider. It is a flag of the login command,
// and the end of a variable: client-id is --client-id, and PETS_MCP_AUTH_OAUTH_CLIENT_ID.
type Setting string

// The settings. None is a secret. A Login stores them by these names.
const (
	ClientID         Setting = "client-id"
	Scopes           Setting = "scopes"
	Params           Setting = "params"
	MetadataURL      Setting = "metadata-url"
	AuthorizationURL Setting = "authorization-url"
	DeviceURL        Setting = "device-url"
	TokenURL         Setting = "token-url"
	RefreshURL       Setting = "refresh-url"
	RedirectURL      Setting = "redirect-url"
	Issuer           Setting = "issuer"
)

// Provider is an OAuth 2 authorization server, as a scheme and its variables describe it.
type Provider struct {
	// Scheme has no name if the document has no OAuth 2 scheme.
	Scheme catalog.Scheme
	// Chosen holds the settings that a person gave. They win over the document.
	Chosen map[Setting]string
	// ClientSecret is empty for a public client.
	ClientSecret string

	variable  string // how the name of each variable starts
	plainHTTP bool   // as in Config
}

// ReadProviders returns a Provider for each OAuth 2 scheme. A document with none gets one that only variables describe.
// plainHTTP is as in Config. A variable that is wrong is kept for env.Err.
func ReadProviders(c *catalog.Catalog, env *Environment, plainHTTP bool) []Provider {
	var providers []Provider
	for _, scheme := range c.Schemes {
		if scheme.Kind == catalog.OAuth2 {
			providers = append(providers, readProvider(env, plainHTTP, c.SchemeVariable(scheme.Name), scheme))
		}
	}
	if providers == nil {
		return []Provider{readProvider(env, plainHTTP, c.Variable("login"), catalog.Scheme{})}
	}
	return providers
}

func readProvider(env *Environment, plainHTTP bool, variable string, scheme catalog.Scheme) Provider {
	p := Provider{Scheme: scheme, Chosen: map[Setting]string{}, variable: variable, plainHTTP: plainHTTP}
	p.ClientSecret = env.Secret(p.secretVariable())
	for _, setting := range []Setting{
		ClientID, Scopes, Params, MetadataURL, AuthorizationURL, DeviceURL, TokenURL, RefreshURL, RedirectURL, Issuer,
	} {
		read := env.Secret
		if setting == Scopes {
			read = env.Getenv // a list, which may have a scope to a line
		}
		if value := read(p.Variable(setting)); value != "" {
			p.Chosen[setting] = value
		}
	}
	if _, err := ParseParams(p.Chosen[Params]); err != nil {
		env.fail("%s: %w", p.Variable(Params), err)
	}
	return p
}

// Variable returns the name of a setting's variable.
func (p Provider) Variable(setting Setting) string {
	return p.variable + "_" + strings.ToUpper(strings.ReplaceAll(string(setting), "-", "_"))
}

func (p Provider) secretVariable() string { return p.variable + "_CLIENT_SECRET" }

// With returns p with further settings, which win over its own.
func (p Provider) With(settings map[Setting]string) Provider {
	chosen := map[Setting]string{}
	maps.Copy(chosen, p.Chosen)
	maps.Copy(chosen, settings)
	p.Chosen = chosen
	return p
}

// OffersLogin reports whether anything says where a person can log in.
func (p Provider) OffersLogin() bool {
	documented := cmp.Or(p.Scheme.CodeFlow.StartURL, p.Scheme.DeviceFlow.StartURL, p.Scheme.MetadataURL)
	return cmp.Or(documented, p.Chosen[AuthorizationURL], p.Chosen[DeviceURL], p.Chosen[MetadataURL]) != ""
}

// ParseParams reads extra parameters for a provider, written as a query: audience=https://api.example.com&prompt=consent.
func ParseParams(text string) (url.Values, error) {
	params, err := url.ParseQuery(text)
	if err != nil {
		return nil, fmt.Errorf("write it as name=value&name=value: %w", err)
	}
	ofTheProtocol := []string{
		"client_id", "client_secret", "code", "code_challenge", "code_challenge_method", "code_verifier", "device_code",
		"grant_type", "redirect_uri", "refresh_token", "response_type", "scope", "state", "subject_token",
	}
	for name, values := range params {
		switch {
		case name == "" || values[0] == "":
			return nil, fmt.Errorf("write it as name=value&name=value, not %q", text)
		case len(values) > 1:
			return nil, fmt.Errorf("%s may be given only once", name)
		case slices.Contains(ofTheProtocol, name):
			return nil, fmt.Errorf("%s is not an extra parameter, but one that OAuth 2 itself sets", name)
		}
	}
	return params, nil
}
