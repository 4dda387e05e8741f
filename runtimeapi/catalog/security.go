package catalog

import (
	"slices"
	"strings"
)

// SchemeKind says how a credential travels.
type SchemeKind string

// The kinds of security scheme.
const (
	APIKey SchemeKind = "api key"
	Basic  SchemeKind = "basic"
	Bearer SchemeKind = "bearer"
	OAuth2 SchemeKind = "oauth2"
)

// Scheme is one way to authenticate to the API.
type Scheme struct {
	Name        string // in snake case, as in its variable
	Kind        SchemeKind
	In          Location // of an API key
	Key         string   // an API key's header, parameter or cookie
	Label       string   // what precedes a bearer credential, if not "Bearer"
	TokenURL    string
	Description string
}

// Requirement is a set of schemes that together authorize a call.
type Requirement struct {
	Schemes []string
	Scopes  []string
}

// SchemeVariable returns the name of the variable that holds a scheme's credential.
func (c *Catalog) SchemeVariable(scheme string) string { return c.Variable("auth_" + scheme) }

// CredentialVariable is a variable that holds a credential.
type CredentialVariable struct {
	Name    string
	Purpose string
}

// CredentialVariables lists the variables with which a person would start, the simplest first.
func (c *Catalog) CredentialVariables() (variables []CredentialVariable) {
	if len(c.Schemes) == 0 {
		return []CredentialVariable{{c.Variable("token"), "A bearer token, if the API needs one."}}
	}
	ease := func(s Scheme) int {
		easiestFirst := []bool{s.Kind == Bearer, s.Key == "Authorization", s.Kind == OAuth2, s.In == Header, s.Kind == Basic, true}
		return slices.Index(easiestFirst, true)
	}
	for _, scheme := range slices.SortedStableFunc(slices.Values(c.Schemes), func(a, b Scheme) int { return ease(a) - ease(b) }) {
		variables = append(variables,
			CredentialVariable{c.SchemeVariable(scheme.Name), strings.TrimSpace(scheme.purpose() + " " + scheme.Description)})
	}
	return variables
}

func (s Scheme) purpose() string {
	switch s.Kind {
	case APIKey:
		return "The value of " + s.Key + " in the " + string(s.In) + "."
	case Basic:
		return "user:password."
	case OAuth2:
		return "An OAuth 2 access token; or add _CLIENT_ID and _CLIENT_SECRET, or _REFRESH_TOKEN, to this name."
	default:
		return "A token."
	}
}
