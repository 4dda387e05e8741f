package spec

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// server returns the base URL from the first of the levels that names one, and apart from it any query that it has.
// The URL is only a path if the host cannot be known.
func (r *reader) server(levels ...*tree.Node) (base, query string) {
	base, query, _ = strings.Cut(r.preferredServer(levels), "?")
	return base, query
}

func (r *reader) preferredServer(levels []*tree.Node) string {
	var candidates []string
	for _, level := range levels {
		candidates = r.rootServers
		if level != r.Root {
			candidates = r.servers(level)
		}
		if candidates != nil {
			break
		}
	}
	if candidates == nil {
		candidates = []string{r.absolute("/")}
	}
	for _, scheme := range []string{"https://", "http://"} {
		if i := slices.IndexFunc(candidates, func(c string) bool { return strings.HasPrefix(c, scheme) }); i >= 0 {
			return candidates[i]
		}
	}
	return candidates[0]
}

func (r *reader) servers(level *tree.Node) (candidates []string) {
	if host := level.Get("x-ms-parameterized-host"); host != nil && level.Get("servers") == nil {
		return []string{r.absolute(r.parameterizedHost(host))}
	}
	if r.swagger {
		return r.swaggerServers(level)
	}
	for node := range r.Optional(level.Get("servers")).Items {
		node = r.Optional(node)
		server := openapi3.Server{URL: strings.TrimSpace(cmp.Or(node.Get("url"), node).String())}
		names, _ := server.ParameterNames() // unbalanced braces leave it unusable, as they should
		for _, name := range names {
			variable := node.Get("variables", name)
			if values := append(variable.Get("default").Strings(), variable.Get("enum").Strings()...); values != nil {
				server.URL = strings.ReplaceAll(server.URL, "{"+name+"}", values[0])
			}
		}
		candidates = append(candidates, r.absolute(server.URL))
	}
	return candidates
}

func (r *reader) swaggerServers(level *tree.Node) (candidates []string) {
	if level != r.Root && (level.Get("schemes") == nil || r.Root.Get("x-ms-parameterized-host") != nil) {
		return nil
	}
	host := r.Root.Get("host").String()
	path := "/" + strings.TrimPrefix(r.Root.Get("basePath").String(), "/")
	if host == "" {
		return []string{r.absolute(path)}
	}
	host = strings.TrimSuffix(host, "/")
	if strings.Contains(host, "://") {
		return []string{r.absolute(host + path)}
	}
	for _, scheme := range level.Get("schemes").Strings() {
		candidates = append(candidates, r.absolute(scheme+"://"+host+path))
	}
	if candidates == nil {
		return []string{r.absolute("//" + host + path)}
	}
	return candidates
}

// absolute resolves a server against the document's own URL, if it has one. It keeps only the server's own query.
func (r *reader) absolute(server string) string {
	server, _, _ = strings.Cut(server, "#")
	if base, query, found := strings.Cut(server, "?"); found {
		return r.absolute(base) + "?" + query
	}
	if first, _, _ := strings.Cut(server, "/"); strings.Contains(strings.Trim(first, "."), ".") && !strings.Contains(server, "://") {
		server = "//" + server // api.example.com/v1
	}
	parsed, err := url.Parse(server)
	if err != nil || strings.HasPrefix(server, "{") {
		_, rest, _ := strings.Cut(server, "//")
		_, path, _ := strings.Cut(cmp.Or(rest, server), "/")
		return strings.TrimSuffix("/"+path, "/")
	}
	if base := r.Root.File.Location; base.Scheme != "file" {
		parsed = base.ResolveReference(parsed)
	} else if parsed.Host != "" {
		parsed.Scheme = cmp.Or(parsed.Scheme, "https")
	} else {
		parsed.Path = path.Clean("/" + parsed.Path)
	}
	// The user, and the query of the document's URL, may be credentials, which must not reach generated code.
	clean := url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}
	return strings.TrimSuffix(clean.String(), "/")
}

// addServerQuery makes each call of op send the query of its server's URL. OpenAPI forbids one, but an API version is
// often given so. A pair that a parameter declares is that parameter's default.
func (r *reader) addServerQuery(api *API, op *Operation) {
	if op.serverQuery == "" {
		return
	}
	inPath, _ := url.ParseQuery(op.Query)
	for pair := range strings.SplitSeq(op.serverQuery, "&") {
		key, value, _ := strings.Cut(pair, "=")
		p := Parameter{Name: unescaped(key), In: catalog.Query}
		declared := indexOf(op.Parameters, catalog.Query, p.Name)
		switch {
		case key == "", inPath.Has(p.Name), slices.ContainsFunc(api.Schemes, p.carries):
		case mayBeSecret(p.Name, value):
			r.Problems.Warn(r.Root.Errorf("%q in the query of a server's URL may be a credential", p.Name),
				"it is not sent; declare it as a security scheme or as a parameter")
		case declared < 0:
			op.Query = strings.Trim(op.Query+"&"+op.readQueryPair(pair), "&")
		case !strings.Contains(value, "{"):
			op.Parameters[declared].Default = rawjson.Quote(unescaped(value))
		}
	}
}

// mayBeSecret reports whether a pair of a query must stay out of generated code.
func mayBeSecret(key, value string) bool {
	const longestPlainValue = 24
	secretWords := []string{"key", "token", "secret", "password", "pass", "pwd", "sig", "signature", "code", "auth", "credential"}
	named := slices.ContainsFunc(naming.Words(key), func(word string) bool { return slices.Contains(secretWords, word) })
	return named || namesCredential(key) || len(value) > longestPlainValue
}
