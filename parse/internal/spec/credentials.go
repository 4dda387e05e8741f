package spec

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// adoptCredentialParameters takes credentials out of the model's hands, also
// where a document declares them only as parameters.
func (api *API) adoptCredentialParameters() {
	queryUses := map[string]int{}
	for _, op := range api.Operations {
		for _, p := range op.Parameters {
			if p.In == catalog.Query {
				queryUses[p.Name]++
			}
		}
	}
	for _, op := range api.Operations {
		op.Parameters = slices.DeleteFunc(op.Parameters, func(p Parameter) bool {
			return api.adopt(op, p, 2*queryUses[p.Name] > len(api.Operations))
		})
	}
}

// adopt reports whether a parameter is a credential, and if so makes it part of the operation's security.
func (api *API) adopt(op *Operation, p Parameter, inMostQueries bool) bool {
	if i := slices.IndexFunc(api.Schemes, p.carries); i >= 0 {
		op.accept(api.Schemes[i].Name, p.Required)
		return true
	}
	isAuthorization := p.In == catalog.Header && strings.EqualFold(p.Name, "Authorization")
	if isAuthorization || p.In != catalog.Path && api.BearerStandsFor(p.Name, p.Description) {
		op.Anonymous = false
		return true
	}
	// In a query, a key that few operations take may be their subject and not the caller's own.
	isCallers := p.In == catalog.Header || p.In == catalog.Query && inMostQueries
	if !isCallers || !namesCredential(p.Name) {
		return false
	}
	scheme := catalog.Scheme{Name: schemeName(api.Schemes, p.Name), Kind: catalog.APIKey, In: p.In, Key: p.Name}
	api.Schemes = append(api.Schemes, scheme)
	op.accept(scheme.Name, p.Required)
	return true
}

// carries reports whether the parameter is where a scheme puts its credential.
func (p Parameter) carries(s catalog.Scheme) bool {
	if p.In == catalog.Header {
		return s.In == p.In && strings.EqualFold(s.Key, p.Name)
	}
	return s.In == p.In && s.Key == p.Name
}

// BearerStandsFor reports whether a parameter or field is another way to send the API's bearer token.
// A token that the operation acts on, as in "The token to revoke", is not.
func (api *API) BearerStandsFor(name, description string) bool {
	if !slices.Contains([]string{"access_token", "oauth_token", "token"}, name) {
		return false
	}
	isBearer := func(s catalog.Scheme) bool { return s.Kind == catalog.OAuth2 || s.Kind == catalog.Bearer }
	hasBearer := slices.ContainsFunc(api.Schemes, isBearer)
	sentences := wording.Sentences(description)
	if !hasBearer || sentences == nil {
		return false
	}
	words := wording.Words(sentences[0])
	token := slices.Index(words, "token")
	if token < 1 {
		return false
	}
	rest := strings.Join(words[token:], " ")
	if wording.ContainsWords(rest, "to", "being", "whose") && !wording.ContainsWords(rest, "to use", "to authenticate") {
		return false
	}
	// OAuth's own endpoints for introspection and revocation call their subject "token".
	isOAuth := (words[0] == "oauth" || words[0] == "oauth2") && name != "token"
	return isOAuth || words[0] == "authentication" && token == 1
}

// namesCredential reports whether a name ends as that of a secret does. The ending may start inside a word,
// as in X-RapidAPI-Key, because a secret that is missed would be asked of the model.
func namesCredential(name string) bool {
	letters := strings.Join(naming.Words(name), "")
	endings := []string{"apikey", "apitoken", "apisecret", "authtoken", "accesstoken", "privatetoken", "subscriptionkey"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(letters, ending) })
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
