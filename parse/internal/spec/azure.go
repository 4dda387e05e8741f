package spec

import (
	"cmp"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// parameterizedHost returns the server that x-ms-parameterized-host describes. A variable with no default stays in braces.
func (r *reader) parameterizedHost(node *tree.Node) string {
	host := node.Get("hostTemplate").String()
	for member := range node.Get("parameters").Items {
		p := r.Optional(member)
		if values := cmp.Or(p.Get("default"), p.Get("x-ms-client-default"), p.Get("enum")).Strings(); values != nil {
			host = strings.ReplaceAll(host, "{"+p.Get("name").String()+"}", values[0])
		}
	}
	if !node.Get("useSchemePrefix").False() && !strings.Contains(host, "://") {
		scheme := "https://"
		if schemes := r.Root.Get("schemes").Strings(); len(schemes) == 1 {
			scheme = schemes[0] + "://"
		}
		host = scheme + host
	}
	return strings.TrimSuffix(host, "/") + "/" + strings.TrimPrefix(r.Root.Get("basePath").String(), "/")
}

// onlyTellsPathsApart reports whether a pair of a query in x-ms-paths means nothing to the API: one that a tool made up,
// or a bare word beside a real pair, as in ?comp=lease&acquire. A word alone is sent, as it may select what is deleted.
func onlyTellsPathsApart(pair, query string) bool {
	key, _, hasValue := strings.Cut(pair, "=")
	madeUp := key == "_overload" || key == "disambiguation_dummy"
	return madeUp || !hasValue && strings.Contains(query, "=")
}

// withAzureSettings returns p with what AutoRest, which makes Azure's clients, would read from node.
func (r *reader) withAzureSettings(p Parameter, node *tree.Node) Parameter {
	prefix := node.Get("x-ms-header-collection-prefix").String()
	if p.In == catalog.Header && isToken(prefix) && strings.HasSuffix(prefix, "-") {
		p.Name = prefix
		p.Encoding = catalog.Encoding{Style: catalog.HeaderPrefix}
		p.Schema = schemaNode(node, "object", "additionalProperties", "string")
	}
	versions := node.Get("enum").Strings()
	switch clientDefault := node.Get("x-ms-client-default"); {
	case p.Name == "x-ms-version" && len(versions) == 1:
		p.Default = rawjson.Quote(versions[0]) // it is marked optional, as only calls with a credential need it
	case !p.Required:
	case clientDefault.Scalar() && p.In != catalog.Path:
		p.Default = clientDefault.JSON()
	case p.Name == "api-version" && p.In == catalog.Query:
		p.Default = r.azureVersion(r.Optional(p.Schema))
	}
	return p
}

// azureVersion returns, as JSON, the document's version if Azure's clients would send that as api-version, and otherwise "".
func (r *reader) azureVersion(schema *tree.Node) string {
	version := r.Optional(r.Root.Get("info")).Get("version").String()
	_, err := time.Parse(time.DateOnly, version[:min(len(version), len(time.DateOnly))])
	isAzure := err == nil || r.Root.Get("x-ms-parameterized-host") != nil
	saysOtherwise := schema.Get("default") != nil || schema.Get("enum") != nil
	if version == "" || !isAzure || saysOtherwise {
		return ""
	}
	return rawjson.Quote(version)
}

// schemaNode returns a schema of a type that holds values of another under keyword, as an array does under items.
func schemaNode(at *tree.Node, outer, keyword, inner string) *tree.Node {
	values := at.Derive(keyword, tree.Object, "", at.Derive("type", tree.String, inner))
	node := at.Derive("schema", tree.Object, "", at.Derive("type", tree.String, outer), values)
	return &node
}
