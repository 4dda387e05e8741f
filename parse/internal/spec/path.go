package spec

import (
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// readPath sets Template and Query from Path, and adds the parameters that only a query in Path declares.
func (o *Operation) readPath() {
	o.Template = plainTemplate(o.Path, o.Parameters)
	withoutFragment, _, _ := strings.Cut(o.Template, "#")
	_, query, _ := strings.Cut(withoutFragment, "?")
	var constants []string
	for pair := range strings.SplitSeq(query, "&") {
		if o.overloads && onlyTellsPathsApart(pair, query) {
			continue
		}
		if constant := o.readQueryPair(pair); constant != "" {
			constants = append(constants, constant)
		}
	}
	o.Query = strings.Join(constants, "&")
}

// plainTemplate rewrites /pets/:id, /pets/{id:[0-9]{2}} and /pets/{id}{?fields} as /pets/{id}.
func plainTemplate(path string, declared []Parameter) string {
	path = pathtemplate.Fill(path, nil, func(text string) string {
		switch {
		case strings.HasPrefix(text, "?"), strings.HasPrefix(text, "&"):
			return ""
		case strings.Contains(text, ":") && strings.ContainsAny(text, "{?#"):
			return "{" + pathtemplate.ParseVariable(text).Name + "}"
		}
		return "{" + text + "}"
	})
	if !strings.Contains(path, ":") {
		return path
	}
	var segments []string
	for _, segment := range pathtemplate.Segments(path) {
		name, hasColon := strings.CutPrefix(segment.Text, ":")
		if hasColon && indexOf(declared, catalog.Path, name) >= 0 {
			segment.Text = "{" + name + "}"
		}
		segments = append(segments, segment.Text)
	}
	return strings.Join(segments, "/")
}

// readQueryPair reads one pair of a query that is written into a path. A pair with a variable is a query parameter.
// Any other is returned encoded, for every call to send, unless a required parameter has its name.
func (o *Operation) readQueryPair(pair string) (constant string) {
	key, value, hasValue := strings.Cut(pair, "=")
	if key == "" || strings.ContainsAny(key, "{}") {
		return ""
	}
	variables := pathtemplate.Variables(value)
	if declared := indexOf(o.Parameters, catalog.Query, key); declared >= 0 {
		if variables != nil || o.Parameters[declared].Required {
			return ""
		}
		o.Parameters = slices.Delete(o.Parameters, declared, declared+1)
	}
	switch {
	case variables != nil:
		p := Parameter{Required: true}
		if i := indexOf(o.Parameters, catalog.Path, variables[0].Name); i >= 0 {
			p = o.Parameters[i]
		}
		p.Name = key
		p.In = catalog.Query
		p.Encoding = catalog.Encoding{}
		o.Parameters = append(o.Parameters, p)
		return ""
	case hasValue:
		return escapeOnce(key) + "=" + escapeOnce(value)
	}
	return escapeOnce(key)
}

func indexOf(parameters []Parameter, in catalog.Location, name string) int {
	return slices.IndexFunc(parameters, func(p Parameter) bool { return p.In == in && p.Name == name })
}

// escapeOnce escapes text for a query, whether or not the document already has.
func escapeOnce(text string) string {
	return url.QueryEscape(unescaped(text))
}

// unescaped returns part of a query as a server reads it, or as it is if it has a malformed escape.
func unescaped(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}
