package argument

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// body sets op.Body, and returns the body's top-level fields, or the one argument that is all of it.
func (f *Flattener) body(source *spec.Operation, op *catalog.Operation) ([]*draft, error) {
	if source.Body == nil {
		return nil, nil
	}
	media := f.chooseMedia(source.Body.Media)
	converter := f.json
	if catalog.FormatOf(media.Type) == catalog.XML {
		converter = f.xml
	}
	root, err := converter.Root(media.Schema)
	if err != nil {
		return nil, err
	}
	s := root.Resolved()
	body := &catalog.Body{Required: source.Body.Required}
	body.Format, body.MediaType = format(media.Type, s)
	op.Body = body

	switch body.Format {
	case catalog.Bytes:
		root = fileSchema(s.Description)
	case catalog.Text:
		root = cmp.Or(ofType(root, schema.String), &schema.Schema{Type: schema.String, Description: s.Description})
	case catalog.JSONLines:
		root = cmp.Or(ofType(root, schema.Array), ofType(root, schema.String), &schema.Schema{Type: schema.Array, Items: root})
	case catalog.XML:
		body.Root = xmlRoot(media, s)
	case catalog.URLEncoded, catalog.Multipart:
		root = form(body, media, root, 0)
	}
	s = root.Resolved()

	switch {
	case s.Type == schema.Object && len(s.Properties) == 0 && s.AnyOf == nil && s.Additional == nil && (s.Closed || s.Omitted != nil):
		if !body.Required || op.Method == http.MethodGet {
			op.Body = nil
		}
		return nil, nil
	case plain(s) && body.Format != catalog.Bytes:
		body.Rule = convert.Rule(s)
		return f.fields(s, body), nil
	}
	root = described(root, convert.Describe(f.cleaner, source.Body.Description, false))
	return []*draft{{catalog.Argument{Key: "body", In: catalog.WholeBody, Required: body.Required}, root}}, nil
}

func ofType(s *schema.Schema, t schema.Type) *schema.Schema {
	if s.Resolved().Type == t {
		return s
	}
	return nil
}

// chooseMedia prefers JSON, then what else can carry the most structure.
func (f *Flattener) chooseMedia(offered []spec.Media) spec.Media {
	rank := func(m spec.Media) int {
		bare := catalog.BareMediaType(m.Type)
		switch format := catalog.FormatOf(bare); {
		case bare == "application/json":
			return 0
		case bare == "application/merge-patch+json":
			return 1
		case strings.Contains(bare, "json-patch"):
			return 3 // .NET lists it beside plain JSON, with a schema that is not a patch
		case spec.MayBeJSON(bare):
			return 2
		case format == catalog.Multipart && f.hasFile(m):
			return 4
		default:
			return 5 + slices.Index(
				[]catalog.Format{catalog.URLEncoded, catalog.Multipart, catalog.XML, catalog.JSONLines, catalog.Text, catalog.Bytes},
				format)
		}
	}
	best := slices.MinFunc(offered, func(a, b spec.Media) int { return cmp.Compare(rank(a), rank(b)) })
	// JSON cannot carry a file, so where one is required the form is the only way.
	i := slices.IndexFunc(offered, func(m spec.Media) bool { return catalog.FormatOf(m.Type) == catalog.Multipart })
	if i >= 0 && len(offered) > 1 && f.hasFile(best) {
		return offered[i]
	}
	return best
}

func (f *Flattener) hasFile(m spec.Media) bool {
	root, err := f.json.Root(m.Schema)
	return err == nil &&
		slices.ContainsFunc(root.Resolved().Properties, func(p schema.Property) bool { return withFiles(p.Schema, 0) != nil })
}

// format decides how a body is written. The schema has the last word where the media type is vague or at odds with it.
func format(mediaType string, s *schema.Schema) (catalog.Format, string) {
	declared, bare := catalog.FormatOf(mediaType), catalog.BareMediaType(mediaType)
	structured := s.Properties != nil || s.Type == schema.Array && !s.Items.Resolved().Binary ||
		s.AnyOf != nil && slices.Contains(s.Types(), schema.Object)
	concrete := strings.Contains(bare, "/") && !strings.Contains(bare, "*") && !strings.ContainsFunc(mediaType, unicode.IsControl)
	switch {
	case s.Binary && declared != catalog.Text && declared != catalog.Multipart && declared != catalog.URLEncoded:
		return catalog.Bytes, ifConcrete(mediaType, concrete)
	case declared == catalog.Multipart:
		return declared, cmp.Or(ifConcrete(bare, concrete), "multipart/form-data")
	case !concrete && (spec.MayBeJSON(bare) || structured || !strings.Contains(bare, "/")):
		return catalog.JSON, "application/json"
	case !concrete && declared == catalog.Text:
		return declared, "text/plain"
	case structured && mayCarryJSON(bare):
		return catalog.JSON, mediaType // which is YAML too
	}
	return declared, ifConcrete(mediaType, concrete)
}

// mayCarryJSON reports whether an object sent under a media type of no known syntax is best written as JSON.
func mayCarryJSON(bare string) bool {
	switch catalog.FormatOf(bare) {
	case catalog.Text:
		return bare != "text/csv"
	case catalog.Bytes:
		return strings.HasPrefix(bare, "application/") && bare != "application/octet-stream"
	}
	return false
}

func ifConcrete(mediaType string, concrete bool) string {
	if concrete {
		return strings.TrimSpace(mediaType)
	}
	return ""
}

func xmlRoot(media spec.Media, s *schema.Schema) (name catalog.XMLName) {
	if s.XML != nil {
		name = s.XML.XMLName
	}
	ref := load.Ref(media.Schema).String()
	name.Name = cmp.Or(name.Name, ref[strings.LastIndexByte(ref, '/')+1:], "root")
	return name
}

// plain reports whether an object's fields can be arguments: it has some, and any union beside them only constrains them.
func plain(s *schema.Schema) bool {
	if s.Type != schema.Object || len(s.Properties) == 0 || s.Additional != nil {
		return false
	}
	return !slices.ContainsFunc(s.Alternatives()[1:], func(branch *schema.Schema) bool {
		return branch.Type != "" && branch.Type != schema.Object ||
			slices.ContainsFunc(branch.Properties, func(p schema.Property) bool { return s.Property(p.Name) == nil })
	})
}

func (f *Flattener) fields(s *schema.Schema, body *catalog.Body) (drafts []*draft) {
	properties, required, declared := slices.Clip(s.Properties), map[string]bool{}, map[string]bool{}
	for _, property := range properties {
		declared[property.Name] = true
	}
	for _, name := range s.Required {
		required[name] = true
		if !declared[name] && !s.Closed {
			properties = append(properties, schema.Property{Name: name, Schema: &schema.Schema{}})
		}
	}
	for _, property := range properties {
		description := property.Schema.Resolved().Description
		if f.api.BearerStandsFor(property.Name, description) {
			continue
		}
		d := &draft{catalog.Argument{Key: property.Name, In: catalog.Field, Required: required[property.Name]}, property.Schema}
		if d.Required && !body.Required {
			d.schema = described(d.schema, strings.TrimSpace("Required if a body is sent. "+description))
		}
		drafts = append(drafts, d)
	}
	return drafts
}
