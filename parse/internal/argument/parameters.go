package argument

import (
	"cmp"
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
		d, err := f.pathParameter(variable, source)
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

	d := &draft{
		Argument: catalog.Argument{Key: p.Name, In: p.In, Required: p.Required, Encoding: p.Encoding},
		schema:   s,
		setting:  f.with(setting{}, p.Settings),
	}
	if p.In == catalog.QueryString {
		d.Name = cmp.Or(p.Name, "query")
	}
	if p.Encoding.Style == catalog.HeaderPrefix {
		d.Name = strings.TrimSuffix(p.Name, "-")
	}
	d.Fixed = cmp.Or(p.Fixed, onlyValue(p, s.Resolved()))
	if d.Fixed == "" {
		d.schema = withBracketsAsList(p, s)
		f.applyDefault(d, p)
	}
	d.Encoding = withoutDefaults(d.Encoding, p.In, d.schema.Resolved())
	return d, nil
}

// onlyValue returns the one value that a required parameter is known to take, or "".
func onlyValue(p spec.Parameter, s *schema.Schema) string {
	values := s.Enum
	if values == nil {
		values = s.Examples
	}
	if !p.Required || len(values) != 1 {
		return ""
	}
	return values[0]
}

// withBracketsAsList returns a list of s for a parameter such as state[], whose document describes only one of its values.
func withBracketsAsList(p spec.Parameter, s *schema.Schema) *schema.Schema {
	repeats := p.In == catalog.Query && p.Encoding.MediaType == "" && strings.HasSuffix(p.Name, "[]")
	if !repeats || !isScalar(s.Resolved()) {
		return s
	}
	item := *s.Resolved()
	list := &schema.Schema{Type: schema.Array, Description: item.Description, Items: &item}
	if item.Default != "" {
		list.Default = "[" + item.Default + "]"
	}
	item.Description = ""
	item.Default = ""
	return list
}

func isScalar(s *schema.Schema) bool {
	return s.Type != "" && s.Type != schema.Array && s.Type != schema.Object
}

// parameterText is all that a parameter's description is made from.
type parameterText struct {
	Description string
	Deprecated  bool
}

// description returns what a model reads of a parameter.
func (f *Flattener) description(p spec.Parameter) string {
	source := parameterText{p.Description, p.Deprecated}
	text, isKnown := f.descriptions[source]
	if !isKnown {
		text = f.rewrite(source)
		f.descriptions[source] = text
	}
	return text
}

// rewrite makes a description shorter the more operations share it, and never tells a model to encode what the server will.
func (f *Flattener) rewrite(p parameterText) string {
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
	changesScalars := e.Style == catalog.Label || e.Style == catalog.Matrix || e.Style == catalog.RawCookie
	if isDefault || isScalar(s) && !changesScalars {
		e.Style = ""
		e.Explode = false
	}
	return e
}
