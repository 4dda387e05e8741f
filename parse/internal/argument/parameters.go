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
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// parameters returns the path's arguments in the order of the template, and then the others.
func (f *Flattener) parameters(source *spec.Operation, op *catalog.Operation) ([]*draft, error) {
	declared := source.Parameters

	var drafts []*draft
	for _, variable := range pathtemplate.Variables(op.Route()) {
		p := spec.Parameter{In: catalog.Path} // if it is undeclared
		if i := slices.IndexFunc(declared, func(p spec.Parameter) bool {
			return p.In == catalog.Path && (strings.EqualFold(p.Name, variable.Name) || p.Name == variable.Text)
		}); i >= 0 {
			p = declared[i]
		}
		p.Name, p.Required, p.Encoding.Reserved = variable.Text, true, p.Encoding.Reserved || variable.Wide
		d, err := f.parameter(p)
		if err != nil {
			return nil, err
		}
		if p.Schema == nil {
			d.schema.AnyOf = []*schema.Schema{{Type: schema.String}, {Type: schema.Number}}
		}
		d.Name, drafts = variable.Name, append(drafts, d)
	}
	for _, p := range declared {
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
	s, err := f.json.Root(p.Schema)
	if err != nil {
		return nil, err
	}
	s = described(s, f.description(p))
	// Outside a body null cannot be written, so it is not offered.
	if resolved := s.Resolved(); resolved.Nullable {
		s = described(resolved, "")
		s.Nullable = false
	}

	d := &draft{catalog.Argument{Key: p.Name, In: p.In, Required: p.Required, Encoding: p.Encoding}, s}
	if p.In == catalog.QueryString {
		d.Name = cmp.Or(p.Name, "query")
	}
	resolved := s.Resolved()
	if p.Required && len(resolved.Enum) == 1 {
		d.Fixed = resolved.Enum[0]
	}
	d.Encoding = plainest(d.Encoding, p.In, resolved)
	return d, nil
}

// description is shorter the more operations share it, and never tells a model to encode what the server will.
func (f *Flattener) description(p spec.Parameter) string {
	const everywhere, common, commonBytes = 50, 8, 160
	sentences := wording.Sentences(convert.Describe(f.cleaner, p.Description, p.Deprecated))
	if len(sentences) == 0 {
		return ""
	}
	rest := slices.DeleteFunc(sentences[1:], func(sentence string) bool {
		plain := strings.ToLower(strings.ReplaceAll(sentence, "-", " "))
		return strings.Contains(plain, "url encod") || strings.Contains(plain, "%2f")
	})
	text := strings.Join(sentences[:1+len(rest)], " ")
	switch uses := f.shared[p.Description]; {
	case uses >= everywhere && !p.Deprecated:
		return strings.TrimPrefix(sentences[0], "The ")
	case uses >= common && len(f.api.Operations) > describe.ManyOperations:
		return wording.Shorten(text, max(commonBytes, len(sentences[0])))
	}
	return text
}

// plainest leaves out of an encoding what is the default or makes no difference, to keep the table short.
func plainest(e catalog.Encoding, in catalog.Location, s *schema.Schema) catalog.Encoding {
	scalar := s.Type != "" && s.Type != schema.Array && s.Type != schema.Object
	isDefault := e.Style == catalog.Form && e.Explode
	if in == catalog.Path || in == catalog.Header {
		isDefault = e.Style == catalog.Simple && !e.Explode
	}
	if isDefault || scalar && e.Style != catalog.Label && e.Style != catalog.Matrix && e.Style != catalog.RawCookie {
		e.Style, e.Explode = "", false
	}
	return e
}

// paging recognizes the common names of the arguments that choose a page.
func paging(d *draft) catalog.Paging {
	if d.In != catalog.Query && d.In != catalog.Field {
		return ""
	}
	s := d.schema.Resolved()
	switch strings.Join(naming.Words(d.Name), "") {
	case "cursor", "pagecursor", "nextcursor", "startcursor", "pagetoken", "nexttoken", "nextpagetoken",
		"paginationtoken", "continuationtoken", "skiptoken", "startingafter", "pageafter", "marker", "continue",
		"after", "afterid":
		about := strings.ToLower(s.Description)
		timeOrFlag := s.Format != "" || s.Type == schema.Boolean || strings.Contains(about, "time")
		if !timeOrFlag || strings.Contains(about, "pag") {
			return catalog.Cursor
		}
	case "before", "beforeid", "endingbefore", "pagebefore", "prevcursor", "previouscursor":
		if s.Format == "" && s.Type != schema.Boolean {
			return catalog.BackwardCursor
		}
	case "page", "offset", "pagenumber", "pagenum", "pageno", "pageindex", "pageoffset", "skip", "startat", "startindex":
		if s.Type == schema.String {
			return catalog.Cursor
		} else if d.In == catalog.Query && s.Type != schema.Boolean {
			return catalog.Position
		}
	}
	return ""
}
