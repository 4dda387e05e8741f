package argument

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// pathParameter returns the argument for a variable of the path, whether or not a parameter declares it.
func (f *Flattener) pathParameter(variable pathtemplate.Variable, source *spec.Operation) (*draft, error) {
	declared := source.Parameters
	p := spec.Parameter{In: catalog.Path}
	declares := func(p spec.Parameter) bool {
		return p.In == catalog.Path && (strings.EqualFold(p.Name, variable.Name) || p.Name == variable.Text)
	}
	if i := slices.IndexFunc(declared, declares); i >= 0 {
		p = declared[i]
	}
	p.Name = variable.Text
	p.Required = true
	p.Encoding.Quoted = isQuoted(variable, source.Template)
	d, err := f.parameter(p)
	if err != nil {
		return nil, err
	}
	d.Name = f.withoutCounter(variable, source)
	resolved := d.schema.Resolved()
	if variable.Wide || !p.Encoding.Quoted && f.spansSegments(resolved.Pattern) {
		d.Encoding.Slashes = true
	}
	switch pattern := resourcePattern(variable, resolved); {
	case pattern != resolved.Pattern:
		d.schema = described(resolved, "")
		d.schema.Type = schema.String
		d.schema.Pattern = pattern
	case p.Schema == nil:
		d.schema.AnyOf = []*schema.Schema{{Type: schema.String}, {Type: schema.Number}}
	}
	return d, nil
}

// resourcePattern returns the pattern for a variable of the path. A pattern with a slash describes a whole resource name,
// so it is anchored: projects/[^/]+ would otherwise admit projects/p/books/b, which is another operation's path.
func resourcePattern(variable pathtemplate.Variable, s *schema.Schema) string {
	if s.Type != "" && s.Type != schema.String {
		return s.Pattern
	}
	if s.Pattern == "" {
		return globPattern(variable)
	}
	inner := strings.TrimPrefix(s.Pattern, "^")
	if !strings.HasSuffix(inner, `\$`) {
		inner = strings.TrimSuffix(inner, "$")
	}
	onlyPrefix := strings.HasSuffix(s.Pattern, "/") // such as ^projects/
	switch {
	case !strings.Contains(inner, "/"), onlyPrefix:
		return s.Pattern
	case strings.Contains(inner, "|"):
		return "^(?:" + inner + ")$"
	}
	return "^" + inner + "$"
}

// globPattern returns the pattern that a template such as {name=shelves/*/books/**} gives its variable, or "".
func globPattern(variable pathtemplate.Variable) string {
	_, glob, _ := strings.Cut(variable.Text, "=")
	if !strings.Contains(glob, "/") {
		return ""
	}
	segments := strings.Split(glob, "/")
	for i, segment := range segments {
		switch segment {
		case "*":
			segments[i] = "[^/]+"
		case "**":
			segments[i] = ".+"
		default:
			segments[i] = regexp.QuoteMeta(segment)
		}
	}
	return "^" + strings.Join(segments, "/") + "$"
}

// isQuoted reports whether a variable is a string of OData, as in /people(surname='{surname}').
func isQuoted(variable pathtemplate.Variable, template string) bool {
	before, _, found := strings.Cut(template, "'{"+variable.Text+"}'")
	return found && strings.Count(before, "(") > strings.Count(before, ")")
}

// withoutCounter returns the name of a variable less the counter that grpc-gateway appends to keep two paths apart:
// "name" for /v1/{name_1}, if the document also has /v1/{name}.
func (f *Flattener) withoutCounter(variable pathtemplate.Variable, source *spec.Operation) string {
	end := strings.LastIndexByte(variable.Name, '_')
	if end < 1 || !rawjson.IsDigits(variable.Name[end+1:]) {
		return variable.Name
	}
	name := variable.Name[:end]
	if f.paths()[strings.Replace(source.Path, "{"+variable.Name+"}", "{"+name+"}", 1)] && !strings.Contains(source.Path, "{"+name+"}") {
		return name
	}
	return variable.Name
}

// spansSegments reports whether a pattern is that of a resource name such as shelves/[^/]+, whose slashes are the path's own.
func (f *Flattener) spansSegments(pattern string) bool {
	if pattern == ".+" {
		return f.values.FromProtobuf() // it stands for {name=**}
	}
	if !strings.Contains(pattern, "/") {
		return false
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	// An ARN or a URL has slashes too, and is one segment.
	literals := requiredLiterals(parsed)
	return strings.Contains(literals, "/") && !strings.Contains(literals, ":")
}

// requiredLiterals joins the literal text of a pattern that is neither optional nor repeated.
func requiredLiterals(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpAlternate:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(requiredLiterals(part))
		}
		return text.String()
	default:
		return ""
	}
}
