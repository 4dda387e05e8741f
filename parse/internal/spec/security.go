package spec

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func (r *reader) readSchemes() (schemes []catalog.Scheme) {
	r.schemes = map[string]string{}
	r.mutualTLS = map[string]bool{}
	cleaner := prose.NewCleaner()
	declared := cmp.Or(r.Optional(r.Root.Get("components")).Get("securitySchemes"), r.Root.Get("securityDefinitions"))
	for member := range r.withSchemesByURI(r.Optional(declared)).Members {
		scheme, usable := fromKin(decodeScheme(r.Optional(member)))
		scheme = r.withProof(scheme, r.Optional(member))
		r.mutualTLS[member.Key] = strings.EqualFold(r.Optional(member).Get("type").String(), "mutualTLS")
		if usable {
			scheme.Name = schemeName(schemes, member.Key)
			scheme.Description = wording.Shorten(cleaner.Plain(r.text(r.Optional(member).Get("description"))), 120)
			schemes = append(schemes, scheme)
			r.schemes[member.Key] = scheme.Name
		}
	}
	return schemes
}

func schemeName(taken []catalog.Scheme, declared string) string {
	base := cmp.Or(naming.Snake(declared), "scheme")
	name := base
	for n := 2; slices.ContainsFunc(taken, func(s catalog.Scheme) bool { return s.Name == name }); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

// decodeScheme returns a scheme of either version in its OpenAPI 3 form.
func decodeScheme(node *tree.Node) *openapi3.SecurityScheme {
	if node == nil {
		return &openapi3.SecurityScheme{}
	}
	var old openapi2.SecurityScheme
	content := []byte(withoutScopes(*node).JSON())
	if (node.Get("flow") != nil || node.Get("type").String() == "basic") && json.Unmarshal(content, &old) == nil {
		if converted, err := openapi2conv.ToV3SecurityScheme(&old); err == nil {
			return converted.Value
		}
	}
	var scheme openapi3.SecurityScheme
	if json.Unmarshal(content, &scheme) != nil {
		return &openapi3.SecurityScheme{Type: node.Get("type").String()}
	}
	return &scheme
}

// withoutScopes prunes what we do not need and documents often get wrong.
func withoutScopes(node tree.Node) *tree.Node {
	node.Children = slices.DeleteFunc(slices.Clone(node.Children),
		func(n tree.Node) bool { return n.Key == "scopes" || n.Key == "description" })
	for i, child := range node.Children {
		node.Children[i] = *withoutScopes(child)
	}
	return &node
}

func fromKin(source *openapi3.SecurityScheme) (scheme catalog.Scheme, usable bool) {
	kind := strings.ToLower(source.Type)
	label := strings.ToLower(source.Scheme)
	switch {
	case kind == "apikey":
		in := catalog.Location(strings.ToLower(source.In))
		scheme = catalog.Scheme{Kind: catalog.APIKey, In: in, Key: source.Name}
		if in == catalog.Query {
			return scheme, source.Name != "" && source.Name == wording.Line(source.Name)
		}
		return scheme, (in == catalog.Header || in == catalog.Cookie) && isToken(source.Name)
	case kind == "http" && label == "basic":
		return catalog.Scheme{Kind: catalog.Basic}, true
	case kind == "http" && (label == "bearer" || !isToken(label)):
		return catalog.Scheme{Kind: catalog.Bearer}, true
	case kind == "http":
		return catalog.Scheme{Kind: catalog.Bearer, Label: source.Scheme}, true
	case kind == "oauth2", kind == "openidconnect":
		return oauthScheme(source), true
	}
	return scheme, false // mutual TLS is set by flags
}

// security returns the alternatives, less the schemes that need no variable or do not exist.
// An operation is anonymous if the list asks for nothing, or only for a client certificate.
func (r *reader) security(node *tree.Node) (alternatives []catalog.Requirement, anonymous bool) {
	anonymous = node.Is(tree.Array)
	for item := range node.Items {
		var requirement catalog.Requirement
		for member := range item.Members {
			key := cmp.Or(r.schemeKeys[member.Key], member.Key)
			anonymous = anonymous && r.mutualTLS[key]
			if name := r.schemes[key]; name != "" {
				requirement.Schemes = append(requirement.Schemes, name)
				requirement.Scopes = append(requirement.Scopes, member.Strings()...)
			}
		}
		if requirement.Schemes != nil {
			alternatives = append(alternatives, requirement)
		}
	}
	return alternatives, anonymous
}
