package argument

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// parameters returns the path's arguments in the order of the template, and then the others.
func (f *Flattener) parameters(source *spec.Operation) ([]*draft, error) {
	var drafts []*draft
	op := catalog.Operation{Path: source.Template}
	for _, variable := range pathtemplate.Variables(op.Route()) {
		d, err := f.pathParameter(variable, source.Parameters)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, d)
	}
	for _, p := range source.Parameters {
		if p.In == catalog.Path {
			continue
		}
		d, err := f.parameter(p)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// pathParameter returns the argument for a variable of the path, whether or not a parameter declares it.
func (f *Flattener) pathParameter(variable pathtemplate.Variable, declared []spec.Parameter) (*draft, error) {
	p := spec.Parameter{In: catalog.Path}
	declares := func(p spec.Parameter) bool {
		return p.In == catalog.Path && (strings.EqualFold(p.Name, variable.Name) || p.Name == variable.Text)
	}
	if i := slices.IndexFunc(declared, declares); i >= 0 {
		p = declared[i]
	}
	p.Name = variable.Text
	p.Required = true
	p.Encoding.Reserved = p.Encoding.Reserved || variable.Wide
	d, err := f.parameter(p)
	if err != nil {
		return nil, err
	}
	d.Name = variable.Name
	resolved := d.schema.Resolved()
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

func (f *Flattener) parameter(p spec.Parameter) (*draft, error) {
	s, err := f.values.Root(p.Schema)
	if err != nil {
		return nil, err
	}
	s = described(s, f.description(p))
	// Outside a body null cannot be written, so it is not offered.
	if resolved := s.Resolved(); resolved.Nullable {
		s = described(resolved, "")
		s.Nullable = false
	}
	if p.In == catalog.Path || convert.NamesIdentifier(p.Name) {
		s = convert.Quotable(s)
	}

	d := &draft{catalog.Argument{Key: p.Name, In: p.In, Required: p.Required, Encoding: p.Encoding}, s}
	if p.In == catalog.QueryString {
		d.Name = cmp.Or(p.Name, "query")
	}
	resolved := s.Resolved()
	if p.Required && len(resolved.Enum) == 1 {
		d.Fixed = resolved.Enum[0]
	}
	d.Encoding = withoutDefaults(d.Encoding, p.In, resolved)
	return d, nil
}

// description is shorter the more operations share it, and never tells a model to encode what the server will.
func (f *Flattener) description(p spec.Parameter) string {
	const (
		everywhere  = 50  // uses from which only the first sentence is kept
		common      = 8   // uses from which a large API's description is shortened
		commonBytes = 160 // to this length
	)
	sentences := wording.Sentences(convert.Describe(f.cleaner, p.Description, p.Deprecated))
	if len(sentences) == 0 {
		return ""
	}
	rest := slices.DeleteFunc(sentences[1:], aboutURLEncoding)
	text := strings.Join(sentences[:1+len(rest)], " ")
	switch uses := f.descriptionUses[p.Description]; {
	case uses >= everywhere && !p.Deprecated:
		return strings.TrimPrefix(sentences[0], "The ")
	case uses >= common && len(f.api.Operations) > describe.ManyOperations:
		return wording.Shorten(text, max(commonBytes, len(sentences[0])))
	}
	return text
}

func aboutURLEncoding(sentence string) bool {
	words := wording.Words(sentence)
	for i := 1; i < len(words); i++ {
		if words[i-1] == "url" && slices.Contains([]string{"encode", "encoded", "encodes", "encoding"}, words[i]) {
			return true
		}
	}
	return strings.Contains(sentence, "%2F") || strings.Contains(sentence, "%2f")
}

// withoutDefaults leaves out of an encoding what is the default or makes no difference, to keep the table short.
func withoutDefaults(e catalog.Encoding, in catalog.Location, s *schema.Schema) catalog.Encoding {
	isDefault := e.Style == catalog.Form && e.Explode
	if in == catalog.Path || in == catalog.Header {
		isDefault = e.Style == catalog.Simple && !e.Explode
	}
	scalar := s.Type != "" && s.Type != schema.Array && s.Type != schema.Object
	changesScalars := e.Style == catalog.Label || e.Style == catalog.Matrix || e.Style == catalog.RawCookie
	if isDefault || scalar && !changesScalars {
		e.Style = ""
		e.Explode = false
	}
	return e
}
