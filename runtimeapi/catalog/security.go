package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// SchemeKind says how a credential travels.
type SchemeKind string

// The kinds of security scheme.
const (
	APIKey SchemeKind = "api key" // a value in a header, the query or a cookie
	Basic  SchemeKind = "basic"   // a user and a password, in the Authorization header
	Bearer SchemeKind = "bearer"  // a token, in the Authorization header
	OAuth2 SchemeKind = "oauth2"  // a bearer token that the server can also fetch and refresh
	Digest SchemeKind = "digest"  // a user and a password, proved by HTTP Digest and never sent
	AWS    SchemeKind = "aws"     // an access key, with which each request gets an AWS Signature Version 4
	// Unsupported is a scheme, such as NTLM, whose handshake or signature the server cannot make. Label names it.
	Unsupported SchemeKind = "unsupported"
)

// Scheme is one way to authenticate to the API. Its credential comes from the variable that [Catalog.SchemeVariable] names.
type Scheme struct {
	// Name is the document's name for the scheme, in snake case. It is unique in the catalog.
	Name string
	Kind SchemeKind
	// In is where an API key goes: Header, Query or Cookie.
	In Location
	// Key is the name of an API key's header, query parameter or cookie.
	Key string
	// Label is what precedes a token in the Authorization header, if that is not "Bearer".
	Label string
	// Service is the name that AWS requests are signed for, if the document says.
	Service string
	// TokenURL is where OAuth 2 tokens are fetched, if the document says.
	TokenURL string
	// RefreshURL is where a refresh token is traded, if that is not TokenURL.
	RefreshURL string
	// MetadataURL is where the provider lists its endpoints, by OpenID Connect Discovery or RFC 8414.
	MetadataURL string
	// CodeFlow is how a person logs in with a browser on the same machine, and DeviceFlow with one on any device.
	CodeFlow   Flow
	DeviceFlow Flow
	// Description is the start of the document's description, as plain text.
	Description string
}

// Flow holds the endpoints of one way for a person to log in by OAuth 2. Each may be relative to the API's base URL.
// It is the zero value if the document does not offer that way.
type Flow struct {
	// StartURL is the authorization endpoint, or the device authorization endpoint.
	StartURL string
	// TokenURL issues the first tokens.
	TokenURL string
	// RefreshURL issues the later ones, if TokenURL does not.
	RefreshURL string
}

// Requirement is a set of schemes that together authorize a call.
type Requirement struct {
	// Schemes holds the Name of each scheme whose credential must be sent.
	Schemes []string
	// Scopes are asked for when an OAuth 2 token is fetched.
	Scopes []string
}

// SchemeVariable returns the name of the environment variable that holds the credential of the scheme with a name.
// For the prefix "pets" and the scheme "api_key", it is PETS_MCP_AUTH_API_KEY.
func (c *Catalog) SchemeVariable(scheme string) string { return c.Variable("auth_" + scheme) }

// CredentialVariable is an environment variable that holds a credential.
type CredentialVariable struct {
	Name string
	// Purpose tells a person what value to give it.
	Purpose string
}

// CredentialVariables lists a variable for each scheme, with the easiest to set up first.
// If there is no scheme it lists the variable for a plain bearer token, so the list is never empty.
func (c *Catalog) CredentialVariables() []CredentialVariable {
	if len(c.Schemes) == 0 {
		return []CredentialVariable{{Name: c.Variable("token"), Purpose: "A bearer token, if the API needs one."}}
	}
	schemes := slices.Clone(c.Schemes)
	slices.SortStableFunc(schemes, func(a, b Scheme) int { return cmp.Compare(a.difficulty(), b.difficulty()) })
	variables := make([]CredentialVariable, len(schemes))
	for i, scheme := range schemes {
		name := c.SchemeVariable(scheme.Name)
		purpose := strings.TrimSpace(scheme.purpose(name) + " " + scheme.Description)
		variables[i] = CredentialVariable{Name: name, Purpose: purpose}
	}
	return variables
}

// difficulty ranks schemes by how hard they are for a person to set up well.
func (s Scheme) difficulty() int {
	switch {
	case s.Kind == Bearer, s.Kind == AWS:
		return 0
	case s.Key == "Authorization":
		return 1
	case s.Kind == OAuth2:
		return 2
	case s.In == Header:
		return 3
	case s.Kind == Basic, s.Kind == Digest:
		return 4
	case s.Kind == Unsupported:
		return 6
	default:
		return 5
	}
}

// purpose says what to put in the variable of a name.
func (s Scheme) purpose(variable string) string {
	switch s.Kind {
	case APIKey:
		return "The value of " + s.Key + " in the " + string(s.In) + "."
	case Basic, Digest:
		return "user:password."
	case AWS:
		return "ACCESS_KEY_ID:SECRET_ACCESS_KEY, and then :SESSION_TOKEN if there is one."
	case Unsupported:
		return "Leave it unset: this server cannot sign in by " + s.Label + "."
	case OAuth2:
		return fmt.Sprintf("An OAuth 2 access token. Or set %[1]s_CLIENT_ID and %[1]s_CLIENT_SECRET, or %[1]s_REFRESH_TOKEN.", variable)
	default:
		return "A token."
	}
}
