package spec

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// adoptCredentialParameters takes credentials out of the model's hands, also
// where a document declares them only as parameters.
func (api *API) adoptCredentialParameters() {
	uses := map[string]int{}
	for _, op := range api.Operations {
		for _, p := range op.Parameters {
			if p.In == catalog.Query {
				uses[p.Name]++
			}
		}
	}
	for _, op := range api.Operations {
		op.Parameters = slices.DeleteFunc(op.Parameters, func(p Parameter) bool {
			i := slices.IndexFunc(api.Schemes, func(s catalog.Scheme) bool {
				return s.In == p.In && (s.Key == p.Name || p.In == catalog.Header && strings.EqualFold(s.Key, p.Name))
			})
			switch {
			case i >= 0:
			case p.In == catalog.Header && strings.EqualFold(p.Name, "Authorization"),
				api.BearerStandsFor(p.Name, p.Description) && p.In != catalog.Path:
				op.Anonymous = false
				return true
			// In a query, a key that few operations take may be their subject and not the caller's own.
			case namesCredential(p.Name) && (p.In == catalog.Header || p.In == catalog.Query && 2*uses[p.Name] > len(api.Operations)):
				i = len(api.Schemes)
				api.Schemes = append(api.Schemes,
					catalog.Scheme{Name: schemeName(api.Schemes, p.Name), Kind: catalog.APIKey, In: p.In, Key: p.Name})
			default:
				return false
			}
			op.accept(api.Schemes[i].Name, p.Required)
			return true
		})
	}
}

// BearerStandsFor reports whether a parameter or field is another way to send the API's bearer token.
func (api *API) BearerStandsFor(name, description string) bool {
	description = strings.ToLower(description)
	return (name == "access_token" || name == "oauth_token" || name == "token") &&
		(strings.HasPrefix(description, "authentication token") || strings.HasPrefix(description, "oauth") && strings.Contains(description, "token")) &&
		slices.ContainsFunc(api.Schemes, func(s catalog.Scheme) bool { return s.Kind == catalog.OAuth2 || s.Kind == catalog.Bearer })
}

func namesCredential(name string) bool {
	plain := strings.ReplaceAll(naming.Snake(name), "_", "")
	return slices.ContainsFunc(
		[]string{"apikey", "apitoken", "apisecret", "authtoken", "accesstoken", "privatetoken", "subscriptionkey"},
		func(ending string) bool {
			return strings.HasSuffix(plain, ending)
		},
	)
}

// accept adds a scheme to the operation's security: to every alternative if it is required, and else as one more.
func (o *Operation) accept(scheme string, required bool) {
	o.Anonymous = false
	if slices.ContainsFunc(o.Security, func(r catalog.Requirement) bool { return slices.Contains(r.Schemes, scheme) }) {
		return
	}
	var with []catalog.Requirement
	for _, requirement := range o.Security {
		with = append(with, catalog.Requirement{Schemes: append(slices.Clip(requirement.Schemes), scheme), Scopes: requirement.Scopes})
	}
	if with == nil || !required {
		with = append(append(with, o.Security...), catalog.Requirement{Schemes: []string{scheme}})
	}
	o.Security = with
}
